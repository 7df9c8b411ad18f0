"""Stage 4: where each paragraph's sentences start."""

from __future__ import annotations

from lexchunk.config import Config
from lexchunk.model.stages import Paragraph, Rescued, Split
from lexchunk.sentences.splitter import Splitter, splitter_for
from lexchunk.stages.rows import rows_in
from lexchunk.text.language import language_of


def detect_sentences(document: Rescued, config: Config) -> Split:
    splitter = splitter_for(config.abbreviations, language_of(document.frame.source.text))
    starts = [_starts(paragraph, splitter) for paragraph in document.paragraphs]
    return Split(document.frame, document.paragraphs, starts, ["rules"] * len(starts))


def _starts(paragraph: Paragraph, splitter: Splitter) -> list[int]:
    starts = splitter.starts(paragraph.text)
    if paragraph.rows:  # A table counts as one sentence, so only the size cap divides it.
        starts = [start for start in starts if not start or not rows_in(paragraph, start, start + 1)]
    return sorted({*starts, *paragraph.breaks}) if paragraph.breaks else starts
