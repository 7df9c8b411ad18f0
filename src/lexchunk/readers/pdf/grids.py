"""Tables that are drawn as a grid of rules."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from lexchunk.readers.pdf.lines import PdfLine
from lexchunk.readers.pdf.parties import is_caption
from lexchunk.readers.pdf.tables import Cells, group_rows, holds_data, is_contents, table_lines
from lexchunk.readers.pdf.words import Layer, Piece, Rule, rows_of, text_of

_TOUCH = 3.0
"""Rules that come this close, in points, meet."""
_NARROWEST_CELL, _TALLEST_SPANNING_ROW = 8.0, 60.0
_MOST_SPARSE_ROWS = 3
"""A table with no more rules across it than this has them only round its header and its total."""


@dataclass(slots=True)
class _Grid:
    top: float
    bottom: float
    level: set[Rule]
    upright: list[Rule]


def ruled_tables(
    layer: Layer, pieces: list[Piece], open_columns: Sequence[float]
) -> tuple[list[Piece], dict[Piece, list[PdfLine]]]:
    """The pieces outside the tables, and each table's rows under a piece that stands for it."""
    tables = {}
    for grid in _grids(layer) if layer.upright_rules and len(layer.level_rules) > 1 else ():
        left, right = min(rule.start for rule in grid.level), max(rule.end for rule in grid.level)
        inside = {p for p in pieces if grid.top < _middle(p) < grid.bottom and left - _TOUCH < p.left < right}
        columns = [left, *_distinct(rule.at for rule in grid.upright)]
        rows = _rows(layer, grid, columns, [piece for piece in pieces if piece in inside])
        if _is_table(rows, are_same_columns(columns, open_columns)):
            lines = table_lines(layer, rows, columns)
            first = min(piece.first for piece in inside)
            tables[Piece(left, right, lines[0].baseline, lines[0].size, 0, first, first, "table")] = lines
            pieces = [piece for piece in pieces if piece not in inside]
    return pieces, tables


def are_same_columns(columns: Sequence[float], others: Sequence[float]) -> bool:
    """Facing pages may have different margins, and a column of amounts starts where its longest does."""
    return len(columns) == len(others) > 1 and all(
        abs(one - columns[0] - other + others[0]) < 24 for one, other in zip(columns, others, strict=True)
    )


def _middle(piece: Piece) -> float:
    return piece.baseline - 0.3 * piece.size


def _grids(layer: Layer) -> Iterator[_Grid]:
    """A grid is known by its inner upright rules, which level ones cross. A frame or pleading paper has none."""
    grid = None
    for upright in sorted(layer.upright_rules, key=lambda rule: rule.start):
        crossing = {
            rule
            for rule in layer.level_rules
            if upright.start - _TOUCH < rule.at < upright.end + _TOUCH
            and rule.start + _NARROWEST_CELL < upright.at < rule.end - _NARROWEST_CELL
        }
        if len(crossing) < 2 and not (crossing and grid and crossing <= grid.level):
            continue
        if grid and (crossing & grid.level or _resumes(grid, upright, crossing, layer.upright_rules)):
            grid.bottom = max(grid.bottom, upright.end)
            grid.level |= crossing
            grid.upright.append(upright)
        else:
            yield from [grid] if grid else []
            grid = _Grid(upright.start, upright.end, crossing, [upright])
    yield from [grid] if grid else []


def _resumes(grid: _Grid, upright: Rule, crossing: set[Rule], sides: Sequence[Rule]) -> bool:
    """The inner rules stop at a row that spans all the columns, and go on below it."""
    above, below = max(grid.level), min(crossing)
    is_aligned = abs(above.start - below.start) + abs(above.end - below.end) < _TOUCH
    frame = (side for side in sides if abs(side.at - above.start) < _TOUCH)
    is_framed = any(side.start < above.at and upright.start < side.end for side in frame)
    return is_aligned and is_framed and upright.start - grid.bottom < _TALLEST_SPANNING_ROW


def _distinct(places: Iterable[float]) -> list[float]:
    """A double rule counts once."""
    found: list[float] = []
    for place in sorted(places):
        if not found or place - found[-1] > 2 * _TOUCH:
            found.append(place)
    return found


def _rows(layer: Layer, grid: _Grid, columns: Sequence[float], pieces: Sequence[Piece]) -> list[Cells]:
    """A cell that spans several rows or columns is in the first of them."""
    level = sorted(rule for rule in layer.level_rules if grid.top < rule.at < grid.bottom)
    borders = _distinct(rule.at for rule in level if grid.top + _TOUCH < rule.at < grid.bottom - _TOUCH)
    rows: list[Cells] = [[[] for _ in columns] for _ in range(len(borders) + 1)]
    for whole in pieces:
        height = _middle(whole)
        walls = [rule.at for rule in grid.upright if rule.start < height < rule.end]
        crossed = [wall for wall in walls if whole.left + _TOUCH < wall < whole.right - _TOUCH]
        for piece in layer.divide(whole, crossed) if crossed else [whole]:
            middle = (piece.left + piece.right) / 2
            wall = max((wall for wall in walls if wall < middle), default=columns[0])
            above = reversed(level[: bisect_left(level, (height,))])
            roof = next((rule.at for rule in above if rule.start < middle < rule.end), grid.top)
            rows[bisect_right(borders, roof + _TOUCH)][bisect_right(columns, wall + _TOUCH) - 1].append(piece)
    rows = [row for row in rows if any(row)]
    if len(rows) <= _MOST_SPARSE_ROWS:
        rows = [part for row in rows for part in _divided(row)]
    used = [any(column) for column in zip(*rows, strict=True)]
    return [[cell for cell, is_used in zip(row, used, strict=True) if is_used] for row in rows]


def _divided(row: Cells) -> list[Cells]:
    """The rows of figures that share one ruled row."""
    column_of = {piece: index for index, cell in enumerate(row) for piece in cell}
    lines = [[[p for p in line if column_of[p] == n] for n in range(len(row))] for line in rows_of(column_of)]
    figures = sum(
        len(cell) > 2 and all(len(p.text) < 16 and any(map(str.isdigit, p.text)) for p in cell) for cell in row
    )
    return group_rows(lines) if figures else [row]


def _is_table(rows: Sequence[Cells], continues: bool) -> bool:
    full = sum(sum(map(bool, row)) > 1 for row in rows)
    if not rows or (full < 2 and not continues) or not holds_data([[text_of(cell) for cell in row] for row in rows]):
        return False
    return not is_contents([[cell[0] for cell in row if cell] for row in rows]) and not is_caption(
        [piece.text for row in rows[:3] for piece in row[0]]
    )
