"""Stage 5: overlapping windows of sentences, within each paragraph and under the cap."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from lexchunk.config import Config
from lexchunk.model.stages import Paragraph, Split, Window, Windowed, WindowedParagraph
from lexchunk.stages.cap import Cap


def window_sentences(document: Split, config: Config) -> Windowed:
    cap = Cap(document.frame, config)
    paragraphs = []
    for paragraph, starts, split_by in zip(document.paragraphs, document.starts, document.split_by, strict=True):
        edges, count = [*starts, len(paragraph.text)], len(starts)
        if count <= config.window and (whole := cap.window(paragraph, edges, 0, count)):
            paragraphs.append(WindowedParagraph(paragraph, edges, range(count), (whole,), split_by))
        else:
            edges, sentences = _units(paragraph, edges, cap)
            windows = list(_windows(paragraph, edges, cap, config))
            paragraphs.append(WindowedParagraph(paragraph, edges, sentences, windows, split_by))
    return Windowed(document.frame, paragraphs)


def _units(paragraph: Paragraph, sentence_edges: list[int], cap: Cap) -> tuple[list[int], list[int]]:
    """Divide the sentences that are over the cap. A run of whole list items or rows counts as a sentence."""
    edges, sentences, sentence = [], [], -1
    for start, end in pairwise(sentence_edges):
        sentence += 1
        edges.append(start)
        sentences.append(sentence)
        if not cap.fits(paragraph, start, end):
            for edge, at_item in cap.divide(paragraph, start, end):
                sentence += at_item
                edges.append(edge)
                sentences.append(sentence)
    return [*edges, sentence_edges[-1]], sentences


def _windows(paragraph: Paragraph, edges: list[int], cap: Cap, config: Config) -> Iterator[Window]:
    count = len(edges) - 1
    first = covered = 0
    while covered < count:
        stop = min(first + config.window, count)
        # Text can lose much of its length in runs of spaces, but a window isn't tried far beyond the cap.
        while stop > covered + 1 and edges[stop] - edges[first] > 4 * config.max_chars:
            stop -= 1
        while (window := cap.window(paragraph, edges, first, stop)) is None:
            if stop > covered + 1:
                stop -= 1
            elif first < covered:
                first += 1  # the shared sentences make way for the new one
            else:
                raise AssertionError(f"a piece that was cut to fit is over the cap, at {paragraph.origins[0]}")
        yield window
        first, covered = max(stop - config.overlap, first + 1), stop
