"""Runs stages 3 to 6 on structure that a test states, whatever stage 2 would make of the text."""

from lexchunk import Config
from lexchunk.families import family_of
from lexchunk.model.rows import Section
from lexchunk.model.source import SourceDocument
from lexchunk.model.stages import Block, Caption, Frame, Habits, Place, Stripped
from lexchunk.stages.detect import detect_sentences
from lexchunk.stages.rescue import rescue_fragments
from lexchunk.stages.validate import validate_chunks
from lexchunk.stages.window import window_sentences


def chunks_of(text, blocks, settings, marks=(), caption=None, pages=(), **known):
    config = Config(**settings)
    known["habits"] = family_of(text, known["doc_type"]).habits if known.get("doc_type") else Habits()
    frame = Frame(SourceDocument("d", text, marks=tuple(marks)), caption or Caption(), pages, [], (), **known)
    split = detect_sentences(rescue_fragments(Stripped(frame, text, blocks, [], []), config), config)
    return validate_chunks(window_sentences(split, config), config).chunks


def lines_of(texts):
    """The texts as one, with a block for each."""
    blocks, start = [], 0
    for text in texts:
        blocks.append(Block(start, start + len(text), Place()))
        start += len(text) + 1
    return "\n".join(texts), blocks


def outlined(*lines, **settings):
    """Each line is its depth, its citation and its text. One with no citation is more text at that depth."""
    text, blocks = lines_of([line[2] for line in lines])
    sections, citations = [], []
    for at, (depth, citation, words) in enumerate(lines):
        if citation:
            ends = (n for n in range(at + 1, len(lines)) if lines[n][0] < depth + bool(lines[n][1]))
            end = blocks[next(ends, len(lines)) - 1].end
            sections.append(Section("d", citation, None, depth, words.split()[0], None, (), blocks[at].start, end))
            citations.append(citation)
    return chunks_of(text, blocks, settings, sections=sections, citations=citations)
