"""Runs the reviser on bare paragraphs."""

from collections import Counter
from contextlib import closing
from typing import NamedTuple

from lexchunk.llm.reviser import Reviser
from lexchunk.model.rows import Span
from lexchunk.model.source import SourceDocument
from lexchunk.model.stages import Paragraph, Place, Rescued
from lexchunk.stages.detect import detect_sentences
from lexchunk.stages.normalize import normalize
from lexchunk.stages.strip import strip_headers


class Revised(NamedTuple):
    sentences: list[str]
    """The first paragraph's."""
    split_by: list[str]
    counts: Counter


def paragraph(text, **layout):
    return Paragraph(text, [0], [0], [Span(0, len(text))], Place(), **layout)


def split_of(config, *paragraphs):
    frame = strip_headers(normalize(SourceDocument("doc", "")), config).frame
    return detect_sentences(Rescued(frame, [paragraph(p) if isinstance(p, str) else p for p in paragraphs]), config)


def revise(config, *paragraphs, **options):
    with closing(Reviser(config, **options)) as reviser:
        split = reviser.revise(split_of(config, *paragraphs))
        text, starts = split.paragraphs[0].text, split.starts[0]
        sentences = [text[start:end].rstrip() for start, end in zip(starts, [*starts[1:], None], strict=True)]
        return Revised(sentences, list(split.split_by), reviser.take_counts())
