"""Stage 4: where each paragraph's sentences start."""

from __future__ import annotations

from bisect import bisect_left

from lexchunk.config import Config
from lexchunk.sentences.splitter import splitter_for
from lexchunk.sentences.stops import other_terminators
from lexchunk.stages.records import Paragraph, Rescued, Split


def detect_sentences(document: Rescued, config: Config) -> Split:
    splitter = splitter_for(config.abbreviations)
    terminators = other_terminators(document.frame.source.text)
    starts = [splitter.starts(paragraph.text, terminators) for paragraph in document.paragraphs]
    for index, paragraph in enumerate(document.paragraphs):
        if paragraph.rows or paragraph.breaks:
            starts[index] = _fit_to_layout(starts[index], paragraph)
    return Split(document.frame, document.paragraphs, starts, ["rules"] * len(starts))


def _fit_to_layout(starts: list[int], paragraph: Paragraph) -> list[int]:
    if paragraph.rows:
        starts = [start for start in starts if not _inside_row(paragraph, start)]
    return sorted({*starts, *paragraph.breaks}) if paragraph.breaks else starts


def _inside_row(paragraph: Paragraph, position: int) -> bool:
    index = bisect_left(paragraph.rows, (position, 0))
    return index > 0 and position < paragraph.rows[index - 1].end_char
