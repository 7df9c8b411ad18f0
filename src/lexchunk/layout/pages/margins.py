"""Cuts the margins off numbered paper, and says which printed line each piece of text is on."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from lexchunk.layout.lines import Line, Sheet, blank_out, without
from lexchunk.layout.pages import forms
from lexchunk.model.source import Mark
from lexchunk.model.stages import Cut, MarginLine

MARGIN_REASONS = ("line_number", "time_stamp")
_START = attrgetter("start")
_LINE_END = re.compile(r"[\n\f]")
_SPACING_DOTS = re.compile(r"·(?:[ ·]*·)?")
_DOTTED = re.compile(r"·(?:(?<=\d·)| · ·)")
_FEWEST_DOTTED = 10
_SHORTEST_PAGE = 5
"""A count that falls back by this many lines has started a new page."""


def strip_spacing_dots(sheets: Sequence[Sheet], text: str) -> list[Cut]:
    """Some reporters' software keeps its columns with dots that are printed white: `·1· · · Q.· ·Did you`."""
    if "·" not in text or len(_DOTTED.findall(text)) < _FEWEST_DOTTED:
        return []
    return blank_out(sheets, [Cut(*dots.span(), "rule") for dots in _SPACING_DOTS.finditer(text)], keep_columns=True)


def cut_margins(sheets: Sequence[Sheet], marks: Sequence[Mark]) -> list[Cut]:
    """A mark is empty where a line's number is known but not printed."""
    cuts = [Cut(mark.start, mark.end, mark.label or "") for mark in marks if mark.start < mark.end]
    opening = {cut.start: cut for cut in cuts}
    taken = []
    for sheet in sheets if cuts else ():
        for line in sheet.lines:
            while line.text and (cut := opening.pop(line.start, None)):
                taken.append(line.drop_prefix(cut.end - cut.start, cut.reason))
        sheet.lines = without(sheet.lines, set())
    return taken + blank_out(sheets, list(opening.values()), keep_columns=True)


def number_lines(sheets: Sequence[Sheet], marks: Sequence[Mark], text: str) -> tuple[list[Sheet], list[MarginLine]]:
    """A sheet for each printed page, and the line that each offset is on.

    A number holds until the next. The last of a page holds for its own line only, since a footer may follow.
    """
    divided: list[Sheet] = []
    lines: list[MarginLine] = []
    for sheet, pages in _numbered_pages(sheets, marks):
        parts = _split_pages(sheet, pages, text) if len(pages) > 1 and _are_pages(pages, sheet) else [sheet]
        for part, numbers in zip(parts, pages, strict=False):
            part.label = _label_in_margin(numbers, text)
        for numbers in pages:
            lines += [MarginLine(mark.start, mark.level or None) for mark in numbers]
            lines.append(MarginLine(_line_end(text, numbers[-1].end), None))
        divided += parts
    return divided, lines


def number_edges(sheets: Sequence[Sheet], margins: Sequence[MarginLine]) -> list[MarginLine]:
    """With the furniture gone, a line left just above a page's first number, or just under its last, shares it."""
    numbers = dict(margins)
    for sheet in sheets:
        if len(lines := sheet.lines) < 2:
            continue
        if number_of(lines[0], margins) is None and number_of(lines[1], margins) in ((2,) if lines[1].gap else (1, 2)):
            numbers[lines[0].start] = 1
        last = number_of(lines[-2], margins)
        if last and not lines[-1].gap and number_of(lines[-1], margins) is None:
            numbers |= {lines[-1].start: last, lines[-1].end: None}
    return [MarginLine(*item) for item in sorted(numbers.items())]


def _numbered_pages(sheets: Sequence[Sheet], marks: Sequence[Mark]) -> Iterator[tuple[Sheet, list[list[Mark]]]]:
    """Each sheet, with the line numbers of each page that is printed on it."""
    numbers = [mark for mark in marks if mark.label == "line_number"]
    edges = [*(bisect_left(numbers, sheet.start, key=_START) for sheet in sheets), len(numbers)]
    for sheet, (first, stop) in zip(sheets, pairwise(edges), strict=True):
        pages: list[list[Mark]] = []
        last = 0
        for mark in numbers[first:stop]:
            if not pages or (mark.level and last - mark.level >= _SHORTEST_PAGE):
                pages.append([])
            last = mark.level or last
            pages[-1].append(mark)
        yield sheet, pages


def _are_pages(pages: Sequence[Sequence[Mark]], sheet: Sheet) -> bool:
    """Footnotes may have a count of their own, and a text with no form feeds may only quote some numbered pages."""
    if sheet.number is None:
        return 2 * sum(map(len, pages)) >= len(sheet.lines)
    return abs(pages[0][-1].level - pages[1][-1].level) <= 1


def number_of(line: Line, margins: Sequence[MarginLine]) -> int | None:
    index = bisect_right(margins, line.start, key=_START)
    return margins[index - 1].number if index else None


def _split_pages(sheet: Sheet, pages: Sequence[Sequence[Mark]], text: str) -> list[Sheet]:
    """A sheet for each page: a condensed transcript prints four to a sheet, and a text file may have no form feeds."""
    lines = sheet.lines

    def index_of(offset: int) -> int:
        return bisect_left(lines, offset, key=_START)

    above, below = lines[: index_of(pages[0][0].start)], lines[index_of(_line_end(text, pages[-1][-1].end)) :]
    numbered_at_foot = not any(map(_is_page_number, above)) and any(map(_is_page_number, below[:4]))
    edges, starts = [0], [sheet.start]
    for before, page in pairwise(pages):
        first, stop = index_of(_line_end(text, before[-1].end)), index_of(page[0].start)
        printed = [index for index in range(first, stop) if _is_page_number(lines[index])]
        edge = (printed[0] + 1 if numbered_at_foot else printed[-1]) if printed else stop
        edges.append(edge)
        starts.append(lines[edge].start if edge < stop else page[0].start)
    bounds = pairwise([*edges, len(lines)])
    return [Sheet(start, lines[first:stop], sheet.number) for start, (first, stop) in zip(starts, bounds, strict=True)]


def _label_in_margin(numbers: Sequence[Mark], text: str) -> str | None:
    """The page of `00012:01`."""
    page, colon, _ = text[numbers[0].start : numbers[0].end].partition(":")
    return str(int(page)) if colon and page.isdecimal() else None


def _is_page_number(line: Line) -> bool:
    return forms.page_number(line.text) is not None


def _line_end(text: str, offset: int) -> int:
    end = _LINE_END.search(text, offset)
    return end.start() if end else len(text)
