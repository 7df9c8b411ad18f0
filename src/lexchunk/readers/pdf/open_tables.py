"""Tables that have no grid of rules, and are known by how their text lines up."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from lexchunk.readers.pdf.grids import are_same_columns
from lexchunk.readers.pdf.gutters import LABEL, Band, Edges, Row, strips
from lexchunk.readers.pdf.lines import PdfLine
from lexchunk.readers.pdf.tables import AMOUNT, Cells, group_rows, has_amounts, holds_data, is_bold, table_lines
from lexchunk.readers.pdf.words import PAGE_EDGE, Layer, Piece, baseline_of, rows_of, text_of

_CURRENCIES = "$£€¥₹"
_NARROWEST_GUTTER, _WIDEST_BREAK = 0.25, 3.6
"""In type sizes: between two columns, and between two rows."""
_SHORTEST_SENTENCE = 50
_MOST_HEADER_LINES = 7


class OpenTable(NamedTuple):
    first: int
    stop: int
    """Which rows of its band it takes."""
    lines: list[PdfLine]


def open_table(layer: Layer, band: Band, open_columns: Sequence[float]) -> OpenTable | None:
    """The longest table in the band, if its text lines up in one."""
    across = _longest_stretch(band.rows, layer.view.height) if band.width > 0.9 else []
    if len(across) < 2:
        return None
    rows = [_with_signs_apart(layer, row) for row in band.rows]
    columns = _columns([rows[index] for index in across])
    first, stop = _with_wrapped_lines(rows, across[0], across[-1] + 1, columns)
    rows = rows[first:stop]
    sizes = sorted(piece.size for row in rows for piece in row if len(piece.text) > 3)
    if len(columns) < 2 or (sizes and sizes[-1] > 1.5 * median_low(sizes) and not layer.is_rough):
        return None  # A masthead.
    left, right = columns[0][0], columns[-1][1]
    rules = [rule.at for rule in layer.level_rules if min(rule.end, right) - max(rule.start, left) > (right - left) / 2]
    rules = [at for at in rules if baseline_of(rows[0]) < at < baseline_of(rows[-1])]
    grid = group_rows([_cells(row, columns) for row in rows], rules)
    lefts = [left for left, _ in columns]
    resumes = baseline_of(rows[0]) < layer.view.height / 4 and are_same_columns(lefts, open_columns)
    return OpenTable(first, stop, table_lines(layer, grid, lefts)) if _is_table(grid, bool(rules) or resumes) else None


def _longest_stretch(rows: Sequence[Row], page_height: float) -> list[int]:
    """The rows with several cells that no sentence or wide gap parts from one another."""
    across = [index for index, row in enumerate(rows) if len(row) > 1]
    drops = [baseline_of(below) - baseline_of(above) for above, below in pairwise(rows)]
    widest = max(_WIDEST_BREAK * rows[0][0].size, 1.5 * median_low(drops))
    stretches = [across[:1]]
    for above, below in pairwise(across):
        is_head = below > above + 1 and baseline_of(rows[above]) < PAGE_EDGE * page_height / 2
        has_sentence = any(_is_sentence(rows[n], drops[n - 1], rows[above][0].left) for n in range(above + 1, below))
        if is_head or has_sentence or max(drops[above:below]) > widest:
            stretches.append([])
        stretches[-1].append(below)
    longest = max(stretches, key=len)
    cells = [index for index in longest if not _is_labelled_paragraph(rows[index])]
    return [index for index in longest if cells[0] <= index <= cells[-1]] if cells else longest


def _is_labelled_paragraph(row: Row) -> bool:
    """A note or heading beside the table: `(1)  Includes interest.`"""
    has_label = row[0].text[0] == "(" and bool(LABEL.fullmatch(row[0].text))
    is_close = row[1].left < row[0].right + 3 * row[0].size
    return has_label and is_close and len(row) < 4 and not has_amounts([row[-1].text])


def _is_sentence(row: Row, drop: float, left: float) -> bool:
    """`The following table gives the fees:`, set off from the rows above."""
    text, is_set_off = row[-1].text, drop > 1.7 * row[0].size and row[0].left < left + row[0].size
    return is_set_off and len(text) > _SHORTEST_SENTENCE and text[-1] in ".:"


def _with_signs_apart(layer: Layer, row: Row) -> Row:
    """A currency sign stands at the far left of its cell, and so often right after the cell before."""
    pieces: Row = []
    for piece in row:
        if len(piece.text) > 2 and piece.text[-1] in _CURRENCIES and piece is not row[-1]:
            pieces += layer.divide(piece, layer.edges(piece, len(piece.text) - 1, len(piece.text))[:1])
        else:
            pieces.append(piece)
    return pieces


def _is_sign(piece: Piece) -> bool:
    """OCR often takes `$` for an `S`."""
    return len(piece.text) == 1 and piece.text in _CURRENCIES + "sS"


def _columns(rows: Sequence[Row]) -> list[Edges]:
    """A header may span several columns, so the rows below it decide."""
    figures = (n for n, row in enumerate(rows[:_MOST_HEADER_LINES]) if n and has_amounts([p.text for p in row[1:]]))
    head = next(figures, 2 if len(rows) > 5 else 1 if len(rows) > 3 else 0)
    columns = strips((piece for row in rows[head:] for piece in row if not _is_sign(piece)), _NARROWEST_GUTTER)
    widest = max(rows[:head], key=len, default=[])
    if len(widest) > len(columns):  # Some columns are empty.
        free = (piece for piece in widest if not any(piece.left < x1 and x0 < piece.right for x0, x1 in columns))
        columns = sorted(columns + strips(free))
    return columns


def _with_wrapped_lines(rows: Sequence[Row], first: int, stop: int, columns: Sequence[Edges]) -> tuple[int, int]:
    """The range with the lines before and after it that belong to a cell of its first or last row."""

    def belongs(index: int, neighbour: int) -> bool:
        piece = rows[index][0]
        is_close = abs(piece.baseline - baseline_of(rows[neighbour])) < (1.7 if is_bold([piece]) else 1.45) * piece.size
        return is_close and sum(piece.left < x1 and x0 < piece.right for x0, x1 in columns) < 2

    while first and belongs(first - 1, first) and not rows[first - 1][0].text.endswith((".", ":")):
        first -= 1
    while stop < len(rows) and belongs(stop, stop - 1):
        stop += 1
    return first, stop


def _cells(row: Row, columns: Sequence[Edges]) -> Cells:
    """Each piece is in the first column that it overlaps, or else the nearest. A sign is in the next."""
    cells: Cells = [[] for _ in columns]
    for piece in row:
        if _is_sign(piece):
            distances = [0.0 if right > piece.right else 1.0 for _, right in columns[:-1]] + [0.0]
        else:
            distances = [max(0.0, left - piece.right, piece.left - right) for left, right in columns]
        cells[distances.index(min(distances))].append(piece)
    return cells


def _is_table(grid: Sequence[Cells], is_known: bool) -> bool:
    """It `is_known` by the rules between its rows, or as the rest of the last page's table."""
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
    has_figures = any(2 * sum(AMOUNT.fullmatch(text) is not None for text in column) > len(full) for column in columns)
    has_header = all(is_bold(cell) for cell in grid[0] if cell) and not all(is_bold(c) for c in grid[1] if c)
    if len(full) == 2:
        return len(columns) > 2 and (has_figures or has_header) and all(map(all, full))
    is_full = 3 * sum(map(len, columns)) > 2 * len(full) * len(columns)
    defines = (
        2 * sum(text[0].islower() for text in columns[1]) > len(full) > 2 * sum(t[0].islower() for t in columns[0])
    )
    wraps = any(len(rows_of(row[0])) > 1 for row in grid)
    return has_figures or has_header or is_known or (len(columns) > 2 and is_full) or (defines and wraps)
