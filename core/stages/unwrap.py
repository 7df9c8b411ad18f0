"""Turns a block's lines into one line, keeping the way back to the source."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence

from lexchunk.records import Span
from lexchunk.stages.hyphens import Seam, Speller
from lexchunk.stages.records import Block, Paragraph

_CONTEXT = 40
# The line breaks that may stand for no space. Any other becomes a space without a look at the words round it.
_AFTER_HYPHEN = r"(?<=[-‐‑—–\xad\u3001-\u9fff\uff01-\uff1f]\n) | (?<=[-‐‑—–\xad]\ \n)"
_DOUBTFUL_BREAK = re.compile(rf"\n (?:{_AFTER_HYPHEN}) \s*", re.VERBOSE)
_DOUBTFUL_OR_IN_WORD = re.compile(rf"\n (?:{_AFTER_HYPHEN} | (?<=[a-z]{{2}}\n) (?=\s*[a-z]{{2}})) \s*", re.VERBOSE)


class Joiner:
    """Builds a paragraph's text from runs of the source, mending the seams between them."""

    def __init__(self, speller: Speller) -> None:
        self._speller = speller
        self._parts: list[str] = []
        self.length = 0
        self.anchors: list[int] = []
        self.origins: list[int] = []

    def close(self, seam: Seam) -> None:
        if seam is Seam.SPACE:
            self._parts.append(" ")
            self.length += 1
        elif seam is Seam.MEND:
            self._parts[-1] = self._parts[-1][:-1]
            self.length -= 1

    def seam_before(self, text: str) -> Seam:
        return self._speller.seam(self._parts[-1][-_CONTEXT:], text[:_CONTEXT])

    def add(self, text: str, anchors: Sequence[int], origins: Sequence[int]) -> None:
        self.anchors += [self.length + anchor for anchor in anchors]
        self.origins += origins
        self._parts.append(text)
        self.length += len(text)

    def text(self) -> str:
        return "".join(self._parts)


def unwrap(block: Block, text: str, holes: Sequence[Span], speller: Speller) -> Paragraph | None:
    """The block as one line, or None if its holes leave nothing."""
    spans = _spans(block, text, holes)
    if not spans:
        return None
    runs = [run for span in spans for run in _runs(span, text, speller)]
    if len(runs) == 1:
        start, end = runs[0]
        return Paragraph(_one_line(text[start:end]), (0,), (start,), spans, block.place)
    joiner, previous_end = Joiner(speller), None
    for start, end in runs:
        run = _one_line(text[start:end])
        if previous_end is not None:
            joiner.close(_seam(joiner, run, text, previous_end, start))
        joiner.add(run, (0,), (start,))
        previous_end = end
    return Paragraph(joiner.text(), joiner.anchors, joiner.origins, spans, block.place)


def _seam(joiner: Joiner, run: str, text: str, previous_end: int, start: int) -> Seam:
    if not text[previous_end].isspace() and not text[start - 1].isspace():
        return Seam.GLUE  # a star page inside a word
    return (
        joiner.seam_before(run)
        if text.find("\n", previous_end, start) >= 0 or "\f" in text[previous_end:start]
        else Seam.SPACE
    )


def _one_line(text: str) -> str:
    return text.replace("\n", " ").replace("\t", " ").replace("\f", " ")


def _spans(block: Block, text: str, holes: Sequence[Span]) -> list[Span]:
    """The block less its holes, each piece without white space at its ends."""
    start, end = block.start, block.end
    index = bisect_right(holes, (start, len(text)))
    if index and holes[index - 1].end_char > start:
        index -= 1
    spans: list[Span] = []
    while start < end:
        stop, resume = holes[index] if index < len(holes) and holes[index].start_char < end else (end, end)
        if stop > start and (piece := text[start:stop].lstrip()):
            first = stop - len(piece)
            spans.append(Span(first, first + len(piece.rstrip())))
        start, index = resume, index + 1
    return spans


def _runs(span: Span, text: str, speller: Speller) -> list[tuple[int, int]]:
    """The span, divided at each line break that stands for no space."""
    start, end = span
    runs = []
    pattern = _DOUBTFUL_OR_IN_WORD if speller.may_have_lost_hyphens else _DOUBTFUL_BREAK
    for match in pattern.finditer(text, start, end):
        stop, resume = match.span()
        stop -= text[stop - 1] == " "
        before = text[max(start, stop - _CONTEXT) : stop]
        if before and speller.seam(before, text[resume : min(end, resume + _CONTEXT)]) is not Seam.SPACE:
            runs.append((start, stop))
            start = resume
    runs.append((start, end))
    return runs


def source_spans(paragraph: Paragraph, start: int, end: int, source: str) -> tuple[Span, ...]:
    """The pieces of the source behind `paragraph.text[start:end]`."""
    spans = paragraph.spans
    if start == 0 and end == len(paragraph.text):
        return tuple(spans)
    # The range runs up to the next character, so that a hyphen mended at its end is in some span.
    first = _origin(paragraph, start)
    stop = _origin(paragraph, end) if end < len(paragraph.text) else spans[-1].end_char
    pieces = []
    for index in range(max(0, bisect_right(spans, (first, stop)) - 2), len(spans)):
        if spans[index].start_char >= stop:
            break
        left, right = max(first, spans[index].start_char), min(stop, spans[index].end_char)
        while right > left and source[right - 1].isspace():
            right -= 1
        if left < right:
            pieces.append(Span(left, right))
    return tuple(pieces)


def _origin(paragraph: Paragraph, position: int) -> int:
    index = bisect_right(paragraph.anchors, position) - 1
    return paragraph.origins[index] + position - paragraph.anchors[index]
