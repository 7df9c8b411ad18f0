"""Stage 5: overlapping windows of sentences, within each paragraph and under the cap."""

from collections.abc import Iterator
from itertools import pairwise

from lexchunk.config import Config
from lexchunk.model.stages import Paragraph, Split, Window, Windowed
from lexchunk.stages.cap import Cap


def window_sentences(document: Split, config: Config) -> Windowed:
    cap, windows = Cap(document.frame, config), list[Window]()
    for number, (paragraph, starts) in enumerate(zip(document.paragraphs, document.starts, strict=True)):
        edges, count = [*starts, len(paragraph.text)], len(starts)
        if count <= config.window and (contents := cap.contents(paragraph, 0, edges[-1])):
            windows.append(Window(number, edges, range(count), 0, count, *contents))
        else:
            windows += _windows(number, paragraph, *_units(paragraph, edges, cap), cap, config)
    return Windowed(document.frame, document, windows)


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


def _windows(
    number: int, paragraph: Paragraph, edges: list[int], sentences: list[int], cap: Cap, config: Config
) -> Iterator[Window]:
    count = len(edges) - 1
    first = covered = 0
    while covered < count:
        stop = min(first + config.window, count)
        # Text can lose much of its length in runs of spaces, but a window isn't tried far beyond the cap.
        while stop > covered + 1 and edges[stop] - edges[first] > 4 * config.max_chars:
            stop -= 1
        while (contents := cap.contents(paragraph, edges[first], edges[stop])) is None:
            if stop > covered + 1:
                stop -= 1
            elif first < covered:
                first += 1  # the shared sentences make way for the new one
            else:
                raise AssertionError(f"a piece that was cut to fit is over the cap, at {paragraph.origins[0]}")
        yield Window(number, edges, sentences, first, stop, *contents)
        first, covered = max(stop - config.overlap, first + 1), stop
