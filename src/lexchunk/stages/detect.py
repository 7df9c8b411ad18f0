"""Stage 4: where each paragraph's sentences start."""

from lexchunk.config import Config
from lexchunk.model.stages import Repaired, Rescued, Split
from lexchunk.sentences.splitter import splitter_for
from lexchunk.sentences.stops import OTHER_TERMINATORS
from lexchunk.stages.rows import rows_in
from lexchunk.text.language import language_of


def detect_sentences(document: Rescued, config: Config) -> Split:
    paragraphs, language = document.paragraphs, language_of(document.frame.source.text)
    splitter, repaired = splitter_for(config.abbreviations, language), Repaired(paragraphs)
    marks = [mark for mark in OTHER_TERMINATORS if mark in (repaired.text if mark.isascii() else repaired.unusual)]
    starts = [splitter.starts(paragraph.text, marks) for paragraph in paragraphs]
    for paragraph, own in zip(paragraphs, starts, strict=True):
        if paragraph.rows:  # A table counts as one sentence, so only the size cap divides it.
            own[1:] = [start for start in own[1:] if not rows_in(paragraph, start, start + 1)]
        if paragraph.breaks:
            own[:] = sorted({*own, *paragraph.breaks})
    return Split(document.frame, paragraphs, starts, ["rules"] * len(starts), language, repaired)
