"""Turns blocks' lines into single lines, keeping the way back to the source."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain

from lexchunk.model.rows import Span
from lexchunk.model.stages import Block, Paragraph, Stripped
from lexchunk.stages.hyphens import GLUE, MEND, SPACE, Speller

CONTEXT = 32
"""How much text on each side of a seam decides it."""
# The line breaks that may stand for no space. Any other becomes a space without a look at the words round it.
_AFTER_SIGN = r"""(?<=[-‐‑—–/@_\xad\u3001-\u9fff\uff01-\uff1f]\n) | (?<=[-‐‑—–/@_\xad]\ \n)
    | (?<=[a-z]\.\n) (?=\ *+[a-z][\w.]{0,30}+/)"""
_DOUBTFUL_BREAK = re.compile(rf"\n (?<![A-Za-z\d,\n]\n) (?:{_AFTER_SIGN}) \s*", re.VERBOSE)
_BETWEEN_LETTERS = r"(?<=[a-z]{2}\n) (?<!\ and\n) (?=\s*+(?!(?:the|and|that|of)\ )([a-z]{2,}+))"
_DOUBTFUL_OR_IN_WORD = re.compile(rf"\n (?:{_AFTER_SIGN} | {_BETWEEN_LETTERS}) \s*", re.VERBOSE)


class Unwrapper:
    def __init__(self, document: Stripped, speller: Speller) -> None:
        self._text = text = document.text
        self._with_tabs = text.replace("\n", " ").replace("\f", " ")
        self._flat = self._with_tabs.replace("\t", " ")
        self._seam, self._are_two_words = speller.seam, speller.are_two_words
        self._next_break = (_DOUBTFUL_OR_IN_WORD if speller.may_have_lost_hyphens else _DOUBTFUL_BREAK).search
        self._holes = {"body": _edges(document.body_holes), "footnote": _edges(document.note_holes)}

    def unwrap(self, block: Block) -> Paragraph | None:
        """The block as one line, or None if its holes leave nothing. A row keeps the tabs between its cells."""
        flat = self._with_tabs if block.kind == "row" else self._flat
        start, end, edges = block.start, block.end, self._holes[block.place.role]
        index = bisect_right(edges, start)
        if index % 2 or (index < len(edges) and edges[index] < end):
            spans = self._around_holes(start, end, edges, index)
            return self._join(spans, block, flat) if spans else None
        if self._next_break(self._text, start, end):
            return self._join([Span(start, end)], block, flat)
        return Paragraph(flat[start:end], (0,), (start,), (Span(start, end),), block.place)

    def _around_holes(self, start: int, end: int, edges: Sequence[int], index: int) -> list[Span]:
        """The block less its holes, each piece without white space at its ends."""
        inner = edges[index : bisect_right(edges, end - 1, index)]
        bounds = [*inner, end] if index % 2 else [start, *inner, end]
        spans = []
        for left, right in zip(bounds[::2], bounds[1::2], strict=False):
            if piece := self._flat[left:right].lstrip():
                first = right - len(piece)
                spans.append(Span(first, first + len(piece.rstrip())))
        return spans

    def _join(self, spans: Sequence[Span], block: Block, flat: str) -> Paragraph:
        text = self._text
        parts: list[str] = []
        anchors: list[int] = []
        origins: list[int] = []
        length = previous_end = 0
        for start, end in spans:
            if parts:
                if block.kind == "row" and (tabs := text.count("\t", previous_end, start)):
                    parts[-1] += "\t" * tabs  # a cell whose words were all removed is still a cell
                    length += tabs
                else:
                    length += close(parts, self._seam_over_hole(parts[-1], previous_end, start, end))
            resume = start
            while match := self._next_break(text, resume, end):
                stop, resume = match.span()
                stop -= text[stop - 1] == " "
                before = flat[stop - CONTEXT if stop - CONTEXT > start else start : stop]
                if match.lastindex and self._are_two_words(before.rpartition(" ")[2], match[1]):
                    continue
                seam = self._seam(before, flat[resume : resume + CONTEXT]) if before else SPACE
                if seam is not SPACE:
                    stop -= seam is MEND
                    parts.append(flat[start:stop])
                    anchors.append(length)
                    origins.append(start)
                    length, start = length + stop - start, resume
            parts.append(flat[start:end])
            anchors.append(length)
            origins.append(start)
            length, previous_end = length + end - start, end
        return Paragraph("".join(parts), anchors, origins, tuple(spans), block.place)

    def _seam_over_hole(self, before: str, previous_end: int, start: int, end: int) -> str:
        text = self._text
        if text.find("\n", previous_end, start) >= 0 or text.find("\f", previous_end, start) >= 0:
            return self._seam(before[-CONTEXT:], self._flat[start : min(end, start + CONTEXT)])
        return SPACE if text[previous_end].isspace() or text[start - 1].isspace() else GLUE  # a star page in a word


def close(parts: list[str], seam: str) -> int:
    """End the last part as the seam says. Returns by how much it grew."""
    if seam is SPACE:
        parts[-1] += " "
        return 1
    if seam is MEND:
        parts[-1] = parts[-1][:-1]
        return -1
    return 0


def _edges(holes: Sequence[tuple[int, int]]) -> list[int]:
    """Starts and ends in turn, so that an odd index into them means inside a hole."""
    return list(chain.from_iterable(holes))


def source_spans(paragraph: Paragraph, start: int, end: int, source: str) -> tuple[Span, ...]:
    """The pieces of the source behind `paragraph.text[start:end]`."""
    spans = paragraph.spans
    if start == 0 and end == len(paragraph.text):
        return spans
    # The range runs up to the next character, so that a hyphen mended at its end is in some span.
    first = origin(paragraph, start)
    stop = origin(paragraph, end) if end < len(paragraph.text) else spans[-1].end_char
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


def origin(paragraph: Paragraph, position: int) -> int:
    """The offset in the source of that character of the paragraph."""
    index = bisect_right(paragraph.anchors, position) - 1
    return paragraph.origins[index] + position - paragraph.anchors[index]
