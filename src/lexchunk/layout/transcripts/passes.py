"""The passes that a transcript has in place of those for paragraphs and headings."""

from __future__ import annotations

from lexchunk.layout.draft import Draft
from lexchunk.layout.paragraphs.passes import passages_of
from lexchunk.layout.passage import Passage
from lexchunk.layout.transcripts.turns import find_stretches
from lexchunk.layout.transcripts.word_index import strip_word_index
from lexchunk.model.stages import Block, Cut, Place, Turn


def take_word_index(draft: Draft) -> list[Cut]:
    return strip_word_index(draft.sheets, draft.margin_lines)


def group_turns(draft: Draft) -> None:
    """One passage and block for each turn. What no one speaks, such as the cover, is grouped as any text is."""
    turns, place, was_spoken = [], Place(), False
    for stretch in find_stretches(draft.sheets, draft.margin_lines):
        is_spoken = stretch.speaker is not None
        if stretch.after_gap or is_spoken != was_spoken:
            place, was_spoken = place._replace(section=place.section + 1), is_spoken
        turns.append(Turn(stretch.lines[0].start, stretch.speaker))
        passages = [Passage(stretch.lines)] if is_spoken else passages_of([stretch.lines], draft, draft.style)
        for passage in () if is_spoken else passages:
            if any(start <= passage.start < end for start, end in draft.caption_zones):
                passage.kind = "line"
        draft.passages += passages
        draft.blocks += [Block(passage.start, passage.end, place, passage.kind) for passage in passages]
    draft.turns = turns
