"""Puts each cell of a table of data in its column, so that a figure stays under its header."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lexchunk.readers.markup.elements import Element
from lexchunk.readers.markup.numerals import whole_number
from lexchunk.readers.markup.roles import Role

# Filings give the `$` of `$(1,200)`, its closing bracket and the sign of `5%` cells of their own, to line digits up.
_STARTS_A_FIGURE = re.compile(r"\(?(?:US|C|A)?[$€£¥]\(?|\(")
_ENDS_A_FIGURE = re.compile(r"\)|\)?%|%\)")
_GLUED = Role("cell", "glued")
_WIDEST_SPAN = 60
_AFTER_COLUMNS = [Role("cell", level=columns) for columns in range(_WIDEST_SPAN + 1)]

Extent = tuple[int, int]
"""How many columns and rows a cell covers."""


def extent_of(cell: Element) -> Extent:
    get = cell.get
    width = min(whole_number(get("colspan") or get("COLSPAN"), 1) or 1, _WIDEST_SPAN)
    return width, whole_number(get("rowspan") or get("ROWSPAN"), 1) + whole_number(get("morerows"), 0)


def cell_roles(
    grid: Sequence[dict[Element, Extent]], rows: Sequence[Sequence[tuple[Element, str | None]]]
) -> dict[Element, Role]:
    """`grid` has every cell of every row, and `rows` the cells of data that hold text, with that text."""
    spans = _spans(grid)
    roles = {}
    values: list[list[tuple[Element, range]]] = []
    for row in rows:
        values.append([])
        for (_, before), (cell, text) in pairwise([(None, None), *row]):
            if _continues_figure(before or "", text or ""):
                roles[cell] = _GLUED
                first, span = values[-1].pop()
                values[-1].append((first, range(span.start, spans[cell].stop)))
            else:
                values[-1].append((cell, spans[cell]))
    numbers = _column_numbers([[span for _, span in row] for row in values])
    for placed in values:
        last = 0
        for cell, span in placed:
            roles[cell] = _AFTER_COLUMNS[min(numbers[span.start] - last, _WIDEST_SPAN)]
            last = numbers[span.start]
    return roles


def _continues_figure(before: str, text: str) -> bool:
    if _STARTS_A_FIGURE.fullmatch(before):
        return text.lstrip("(.-−")[:1].isdigit() or text == "—"
    return before.removesuffix(")")[-1:].isdigit() and bool(_ENDS_A_FIGURE.fullmatch(text))


def _spans(grid: Sequence[dict[Element, Extent]]) -> dict[Element, range]:
    """The columns that each cell covers."""
    spans = {}
    last_rows: dict[int, int] = {}
    for index, cells in enumerate(grid):
        column = 0
        for cell, (width, height) in cells.items():
            while last_rows.get(column, -1) >= index:
                column += 1
            spans[cell] = range(column, column + width)
            if height > 1 and column < _WIDEST_SPAN:
                last_rows.update(dict.fromkeys(spans[cell], index + height - 1))
            column += width
    return spans


def _column_numbers(rows: list[list[range]]) -> dict[int, int]:
    """Numbers the columns that a reader sees.

    One in which no text starts is only a gap. Two are one if some cell covers both, and no row has text in each.
    """
    users: dict[int, set[int]] = {}
    reach: dict[int, int] = {}
    for index, spans in enumerate(rows):
        for span in spans:
            users.setdefault(span.start, set()).add(index)
            if len(spans) > 1:  # A caption across the table joins nothing.
                reach[span.start] = max(reach.get(span.start, 0), span.stop)
    numbers, number, stop = {}, -1, 0
    taken: set[int] = set()
    for column in sorted(users):
        if column >= stop or not taken.isdisjoint(users[column]):
            number, stop, taken = number + 1, 0, set()
        numbers[column], stop = number, max(stop, reach.get(column, 0))
        taken |= users[column]
    return numbers
