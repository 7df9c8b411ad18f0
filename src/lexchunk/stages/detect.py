"""Stage 4: where each paragraph's sentences start."""

from __future__ import annotations

from bisect import bisect_left

from lexchunk.config import Config
from lexchunk.model.stages import Paragraph, Rescued, Split
from lexchunk.sentences.splitter import Splitter, splitter_for


def detect_sentences(document: Rescued, config: Config) -> Split:
    splitter = splitter_for(config.abbreviations)
    starts = [_starts(paragraph, splitter) for paragraph in document.paragraphs]
    return Split(document.frame, document.paragraphs, starts, ["rules"] * len(starts))


def _starts(paragraph: Paragraph, splitter: Splitter) -> list[int]:
    starts = splitter.starts(paragraph.text)
    if paragraph.rows:
        starts = [start for start in starts if not _inside_row(paragraph, start)]
    return sorted({*starts, *paragraph.breaks}) if paragraph.breaks else starts


def _inside_row(paragraph: Paragraph, position: int) -> bool:
    index = bisect_left(paragraph.rows, (position, 0))
    return index > 0 and position < paragraph.rows[index - 1].end_char
