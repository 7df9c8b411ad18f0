"""Tables that have no grid of rules, and what all tables share: rows, headers, and what must not pass for one."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from lexchunk.readers.pdf.gutters import LABEL, Band, Row, close_pitch, strips
from lexchunk.readers.pdf.lines import Line, line_of, shifted
from lexchunk.readers.pdf.words import BOLD, UNDERLINED, Layer, Piece, baseline_of, rows_of, text_of
from lexchunk.text.dictionary import english

Cells = list[list[Piece]]
"""The pieces in each column of one row."""

_AMOUNT = re.compile(r"[(−–-]?(?:[A-Z]{0,3}[$£€¥₹]|[A-Z]{3}|Rs\.?)? ?\(?\d[\d,./ -]*[%)]{0,2}(?: ?[a-zA-Z]{1,8}\.?)?")
_CURRENCIES = frozenset("$£€¥₹")
_YEAR = re.compile(r"(?:19|20)\d\d")
_PAGES = re.compile(r"(?:(?:[A-Z]-)?\d{1,3}a?|[ivxl]{1,5}|passim)(?:(?:, ?|[-–])\d{1,3})*,?", re.IGNORECASE)
_PAGE_HEADER = re.compile(r"(?:page|para|pg)", re.IGNORECASE)
_CITATION = re.compile(r" v\.? |§")
_PAGE_AND_LINE = re.compile(r"\d{1,4}[:/](?:[1-9]|[12]\d)(?:,\d\d?)*[,;]?")
_LEADER = re.compile(r"(?:[.…] ?){4}")
_VERSUS = re.compile(r"[-–— ]*(?:vs?\.?|versus|against|and)[-–— ]*", re.IGNORECASE)
_PARTY_ROLE = re.compile(
    r"(?:[\w-]+[ /-]){0,2}(?:plaintiff|defendant|appell(?:ant|ee)|respondent|claimant|petitioner|applicant|debtor)"
    r"(?:s|\(s\))?[.,;]?(?:\W{0,2}\d\W?)?",
    re.IGNORECASE,
)
_LONGEST_CELL = 1500
"""A table with a longer cell only lays a text out, and its clauses are read as paragraphs."""
_LONGEST_HEADER = 60
_MOST_HEADER_ROWS = 3


class Table(NamedTuple):
    first: int
    stop: int
    """Which rows of its band it takes."""
    lines: list[Line]


def is_caption(texts: Sequence[str]) -> bool:
    """The lines name the sides of a case: `Plaintiff,` and `v.`"""
    texts = [text.strip(" ):§") for text in texts if len(text) < 50]
    roles = [text for text in texts if _PARTY_ROLE.fullmatch(text)]
    return bool(roles) and (any(map(_VERSUS.fullmatch, texts)) or any(role[-1] in ".," for role in roles))


def is_contents(rows: Sequence[Row]) -> bool:
    """Entries that end in page numbers, and hold no other figures."""
    paged = [row for row in rows if len(row) > 1 and _PAGES.fullmatch(row[-1].text.lstrip(". …"))]
    led = sum(_LEADER.search(row[-1].text) is not None and row[-1].text[-1].isalnum() for row in rows)
    if 2 * (len(paged) + led) < sum(len(row) > 1 for row in rows):
        return False
    if 3 * sum(any(_AMOUNT.fullmatch(piece.text) for piece in row[1:-1]) for row in paged) > len(paged):
        return False
    head = next((row for row in rows if len(row) > 1), None)
    if led or head is None or _PAGE_HEADER.match(head[-1].text):
        return True
    numbers = [int(row[-1].text) for row in paged if row[-1].text.isdigit()]
    rises = 5 * sum(before > after for before, after in pairwise(numbers)) <= len(numbers)
    cites = 3 * sum(_CITATION.search(text_of(row)) is not None for row in rows) > len(paged)
    has_header = head is not paged[0] and len(head[-1].text) < 30 and head[-1].text[0].isupper()
    return cites or (rises and not has_header)


def open_table(layer: Layer, band: Band) -> Table | None:
    """The table in the band, if its text lines up in one."""
    across = [index for index, row in enumerate(band.rows) if len(row) > 1]
    if len(across) < 2 or band.width < 0.9:
        return None
    columns = _columns([band.rows[index] for index in across])
    first, stop = _with_wrapped_lines(band.rows, across[0], across[-1] + 1, columns)
    rows = band.rows[first:stop]
    lines = [_cells(row, columns) for row in rows]
    left, right = columns[0][0], columns[-1][1]
    rules = [rule.at for rule in layer.level_rules if min(rule.end, right) - max(rule.start, left) > (right - left) / 2]
    rules = [at for at in rules if baseline_of(rows[0]) < at < baseline_of(rows[-1])]
    grid = group_rows(lines, rules)
    sizes = sorted(piece.size for row in rows for piece in row if len(piece.text) > 3)
    is_masthead = bool(sizes) and sizes[-1] > 1.5 * sizes[len(sizes) // 2] and not layer.is_rough
    if is_masthead or not _is_table(grid, bool(rules)):
        return None
    return Table(first, stop, table_lines(layer, grid, [left for left, _ in columns]))


def _columns(rows: Sequence[Row]) -> list[tuple[float, float]]:
    """A header may span several columns, so the rows below it decide."""
    head = 2 if len(rows) > 5 else 1 if len(rows) > 3 else 0
    body = [piece for row in rows[head:] for piece in row]
    columns = strips(body)
    free = (p for row in rows[:head] for p in row if not any(p.left < x1 and x0 < p.right for x0, x1 in columns))
    columns = sorted(columns + strips(free))
    for index in reversed(range(len(columns) - 1)):  # A currency sign stands at the far left of its amount's cell.
        texts = [piece.text for piece in body if columns[index][0] <= piece.left <= columns[index][1]]
        if 2 * sum(len(text) == 1 for text in texts) > len(texts) and not _CURRENCIES.isdisjoint(texts):
            columns[index : index + 2] = [(columns[index][0], columns[index + 1][1])]
    return columns


def _with_wrapped_lines(
    rows: Sequence[Row], first: int, stop: int, columns: Sequence[tuple[float, float]]
) -> tuple[int, int]:
    """The range with the lines before and after it that belong to a cell of its first or last row."""

    def belongs(index: int, neighbour: int) -> bool:
        piece = rows[index][0]
        is_close = abs(piece.baseline - baseline_of(rows[neighbour])) < 1.45 * piece.size
        return is_close and sum(piece.left < x1 and x0 < piece.right for x0, x1 in columns) == 1

    while first and belongs(first - 1, first) and not rows[first - 1][0].text.endswith((".", ":")):
        first -= 1
    while stop < len(rows) and belongs(stop, stop - 1):
        stop += 1
    return first, stop


def _cells(row: Row, columns: Sequence[tuple[float, float]]) -> Cells:
    cells: Cells = [[] for _ in columns]
    borders = [(before[1] + after[0]) / 2 for before, after in pairwise(columns)]
    for piece in row:
        overlapped = (n for n, (x0, x1) in enumerate(columns) if piece.left < x1 and x0 < piece.right)
        cells[next(overlapped, bisect_right(borders, piece.left))].append(piece)
    return cells


def group_rows(lines: Sequence[Cells], rules: Sequence[float] = ()) -> list[Cells]:
    """Joins the printed lines that wrapped cells take into rows."""
    flat = [[piece for cell in line for piece in cell] for line in lines]
    heights, size = [baseline_of(row) for row in flat], flat[0][0].size
    pitch = min(close_pitch(flat), 1.45 * size)
    parted = [
        below - above > 1.2 * pitch + 0.5 or bisect_right(rules, above) < bisect_right(rules, below)
        for above, below in pairwise(heights)
    ]
    is_spaced = sum(parted) >= max(2, len(lines) / 6)
    rows = [[list(cell) for cell in lines[0]]]
    for line, is_parted, (above, below) in zip(lines[1:], parted, pairwise(heights), strict=True):
        if is_parted or (below - above > 0.9 * size and _opens_row(rows[-1], line, is_spaced)):
            rows.append([[] for _ in line])
        for cell, more in zip(rows[-1], line, strict=True):
            cell += more
    return rows


def _opens_row(row: Cells, line: Cells, is_spaced: bool) -> bool:
    """Whether a line at the cells' own spacing is a row of its own."""
    pairs = [(above[-1].text, cell[-1].text) for above, cell in zip(row, line, strict=True) if above and cell]
    if any(_AMOUNT.fullmatch(above) and _AMOUNT.fullmatch(below) for above, below in pairs):
        return True
    if not line[0] or line[0][0].text[0].islower():
        return False
    if is_spaced:
        return bool(row[0]) and (row[0][-1].text.endswith(":") or _has_amounts([text_of(cell) for cell in line[1:]]))
    if pairs and all(_is_bold(cell) for cell in (*row, *line) if cell):
        return False
    return not row[0] or not row[0][-1].text.endswith((",", "-", " of", " and", " or", " the", " for", " to"))


def _is_bold(cell: Sequence[Piece]) -> bool:
    return cell[0].style > 0 and bool(cell[0].style & (BOLD | UNDERLINED))


def _is_table(grid: Sequence[Cells], has_rules: bool) -> bool:
    texts = [[text_of(cell) for cell in row] for row in grid]
    full = [row for row in texts if sum(map(bool, row)) > 1]
    columns = [filled for column in zip(*full, strict=True) if len(filled := [text for text in column if text]) > 1]
    if len(full) < 2 or 2 * len(full) < len(texts) or not holds_data(texts):
        return False
    while columns and all(LABEL.fullmatch(text) for text in columns[0][1:]) and len(columns) < 4:
        del columns[0]
    columns = [column for column in columns if any(any(map(str.isalnum, text)) for text in column)]
    if len(columns) < 2 or 2 * sum(text.endswith(":") for text in columns[0]) > len(columns[0]):
        return False
    has_amounts = any(2 * sum(_AMOUNT.fullmatch(text) is not None for text in column) > len(full) for column in columns)
    has_header = all(_is_bold(cell) for cell in grid[0] if cell) and not all(_is_bold(c) for c in grid[1] if c)
    if len(full) == 2:
        return len(columns) > 2 and (has_amounts or has_header) and all(map(all, full))
    is_full = 3 * sum(map(len, columns)) > 2 * len(full) * len(columns)
    defines = (
        2 * sum(text[0].islower() for text in columns[1]) > len(full) > 2 * sum(t[0].islower() for t in columns[0])
    )
    wraps = any(len(rows_of(row[0])) > 1 for row in grid)
    return has_amounts or has_header or has_rules or (len(columns) > 2 and is_full) or (defines and wraps)


def holds_data(texts: Sequence[Sequence[str]]) -> bool:
    """The cells are not a caption, the clauses of a text, or a transcript's word index."""
    cells = [text for row in texts for text in row if text]
    words = " ".join(cells).split()
    if sum(_PAGE_AND_LINE.fullmatch(word) is not None for word in words) > max(30, len(words) / 4):
        return False
    return max(map(len, cells), default=0) < _LONGEST_CELL and not (
        any(map(_VERSUS.fullmatch, cells)) and is_caption(cells)
    )


def table_lines(layer: Layer, grid: Sequence[Cells], columns: Sequence[float]) -> list[Line]:
    cells = [[[line_of(layer, row) for row in rows_of(cell)] for cell in row] for row in grid]
    lines = [_row_line(row, columns) for row in cells]
    for line in lines[: _header_rows(lines)]:
        line.is_header = True
    return lines


def _row_line(cells: Sequence[Sequence[Line]], columns: Sequence[float]) -> Line:
    text, marks = "", []
    for cell in cells:
        for index, line in enumerate(cell):
            text = _ready_for(text, line.text) if index else text
            own = [mark for mark in line.marks if mark.kind != "emphasis" and not mark.level]
            marks += shifted(own, len(text))
            text += line.text if own else " ".join(line.text.split())
        text += "\t"
    lines = [line for cell in cells for line in cell]
    style = BOLD * all(line.style & (BOLD | UNDERLINED) for line in lines)
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    top, bottom = min(line.baseline for line in lines), max(line.baseline for line in lines)
    return Line(text.rstrip("\t"), left, right, top, bottom, lines[0].size, style, marks, columns=columns)


def _ready_for(before: str, after: str) -> str:
    """A cell's text so far, ready for its next line. A word that was hyphenated there is closed up."""
    if not (before.endswith("-") and before[-2:-1].isalnum()):
        return before + " "
    word = (before[-30:-1].split() or [""])[-1] + after.split()[0].rstrip(".,;:)")
    return before[:-1] if word.lower() in english() else before


def _header_rows(lines: Sequence[Line]) -> int:
    if len(lines) < 2:
        return 0
    rows = [[cell for cell in line.text.split("\t") if cell] for line in lines]
    bold = next((index for index, line in enumerate(lines) if not line.style or _has_amounts(rows[index])), 0)
    while bold and len(rows[bold - 1]) < 2:  # A bold line across the table heads only the rows below it.
        bold -= 1
    if 0 < bold <= _MOST_HEADER_ROWS:
        return bold
    are_names = all(len(cell) < _LONGEST_HEADER and cell[-1] not in ":;" and not cell[0].islower() for cell in rows[0])
    has_columns = len(rows[0]) > 2 or (len(rows[0]) == 2 and all(map(_has_amounts, rows[1:3])))
    return int(are_names and has_columns and not _has_amounts(rows[0]))


def _has_amounts(cells: Sequence[str]) -> bool:
    return any(_AMOUNT.fullmatch(cell) and not _YEAR.fullmatch(cell) for cell in cells)
