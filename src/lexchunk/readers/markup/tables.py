"""Tells tables of data from tables that only lay text out, and gives each row and cell its role."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lexchunk.readers.markup.columns import Extent, cell_roles, extent_of
from lexchunk.readers.markup.elements import Element, all_text, name_of, short_text
from lexchunk.readers.markup.roles import BLOCK, BULLET, HEADER_ROW, LABEL, LINE, ROW, TABLE, Role

RoleOf = Callable[[Element], Role | None]
EMPTY_CELL = Role("cell")
"""Most cells of a filing's tables only make room. Unless a link or a style sheet names one, it can be passed over."""

_LABEL = re.compile(
    r"""[‘“"']? (?: (?:\(\w{1,5}\)){1,3} | \[\d{1,4}\] | \w{1,4}\) | \d{1,3}(?:\.\d{1,3}){1,5}\.?
                  | (?:\d{1,4}[a-z]{0,2}|[a-z]{1,2}|[ivxlc]{1,7})\. )""",
    re.VERBOSE | re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r"[‘“]?\d{1,4}")
_BULLET = re.compile(r"[•●·▪■◦○§Ø–—*o\uf0a7\uf0b7-]")
_HIDDEN = re.compile(r"display\s*+:\s*+none", re.IGNORECASE)
_HEADINGS = tuple(f"{{*}}{name}" for name in ("h1", "h2", "h3", "h4", "pre"))
# A longer row is a frame round paragraphs, unless a header row says that it is data.
_LONGEST_ROW = 1500
_LONGEST_HEADED_ROW = 6000
_LONGEST_LINE = 200
_SHORTEST_PARAGRAPH = 60


@dataclass(slots=True)
class _GridRow:
    element: Element
    cells: dict[Element, Extent]
    is_header: bool
    filled: list[tuple[Element, str | None]]
    """The cells that hold text, with that text; None if it is too long or too nested for a cell of data."""

    @property
    def size(self) -> float:
        return sum(float("inf") if text is None else len(text) for _, text in self.filled)


def plan_table(table: Element, role_of: RoleOf) -> dict[Element, Role]:
    """The roles of the table, its rows and its cells."""
    kinds: dict[object, Extent | None] = {}
    rows = [_read_row(element, role, role_of, kinds) for element, role in _rows(table, role_of)]
    if not _holds_data(table, rows):
        return {table: BLOCK} | {element: role for row in rows for element, role in _laid_out(row, len(rows))}
    roles = {table: TABLE}
    longest = _LONGEST_HEADED_ROW if any(row.is_header for row in rows) else _LONGEST_ROW
    tabular = []
    for row in rows:
        if row.size > longest or any(name_of(child) == "footnote" for cell in row.cells if len(cell) for child in cell):
            roles.update(_laid_out(row, len(rows)))
        else:
            roles[row.element] = HEADER_ROW if row.is_header else ROW
            roles |= {cell: EMPTY_CELL for cell in row.cells if not len(cell) and not cell.text}
            tabular.append(row)
    return roles | cell_roles([row.cells for row in rows], [row.filled for row in tabular])


def is_label(text: str | None) -> bool:
    return bool(text and (_LABEL.fullmatch(text) or _BARE_NUMBER.fullmatch(text)))


def _rows(table: Element, role_of: RoleOf) -> Iterator[tuple[Element, Role]]:
    """A table's own rows, whatever groups them."""
    stack = [iter(table)]
    while stack:
        for element in stack[-1]:
            role = role_of(element) or BLOCK
            if role.kind == "row":
                yield element, role
            elif role.kind in ("block", "inline") and len(element):
                stack.append(iter(element))
                break
        else:
            stack.pop()


def _read_row(element: Element, role: Role, role_of: RoleOf, kinds: dict[object, Extent | None]) -> _GridRow:
    """`kinds` has the extent of the cells with each tag and attributes, or None if those are no cells or are hidden."""
    cells = {}
    for cell in element:
        if (key := (cell.tag, *cell.items())) not in kinds:
            is_shown = (role_of(cell) or BLOCK).kind == "cell" and not _HIDDEN.search(cell.get("style", ""))
            kinds[key] = extent_of(cell) if is_shown else None
        if extent := kinds[key]:
            cells[cell] = extent
    is_nested = next(element.iterdescendants("{*}table"), None) is not None
    if next(element.iter(*_HEADINGS), None) is not None:
        texts = [short_text(cell, 12) for cell in cells]
    else:
        texts = [short_text(cell, _LONGEST_ROW) if is_nested else all_text(cell) for cell in cells]
    filled = [(cell, text) for cell, text in zip(cells, texts, strict=True) if text != ""]
    is_header = role.level > 0 or name_of(element.getparent()) == "thead"
    is_header |= bool(filled) and all(name_of(cell) == "th" for cell, _ in filled)
    return _GridRow(element, cells, is_header, filled)


def _holds_data(table: Element, rows: list[_GridRow]) -> bool:
    if table.get("role") in ("presentation", "none"):
        return False
    wide = [row for row in rows if len(row.filled) > 1]
    if wide and len(rows) > 1 and any(row.is_header for row in rows):
        return True
    tabular = sum(row.size <= _LONGEST_ROW and not _is_item(row, len(rows)) for row in wide)
    return tabular > 1 and 2 * tabular > len(wide)


def _is_item(row: _GridRow, row_count: int) -> bool:
    """A label or a bullet in one cell and its text in the next, as filings and the EU set lists."""
    if len(row.filled) != 2:
        return False
    (_, label), (_, text) = row.filled
    if label is None or not (text is None or any(map(str.isalpha, text))):
        return False
    if _BARE_NUMBER.fullmatch(label):
        return row_count == 1 or (len(label) < 4 and (text is None or len(text) >= _SHORTEST_PARAGRAPH))
    return bool(_LABEL.fullmatch(label) or _BULLET.fullmatch(label))


def _laid_out(row: _GridRow, row_count: int) -> Iterator[tuple[Element, Role]]:
    if _is_item(row, row_count):
        (first, label), _ = row.filled
        yield row.element, BLOCK
        yield from ((cell, BLOCK) for cell in row.cells)
        yield first, LABEL if is_label(label) else BULLET
        return
    is_one_line = len(row.filled) > 1 and not any(_has_lines(cell) for cell, _ in row.filled)
    is_labelled = is_one_line and is_label(row.filled[0][1]) and is_label(row.filled[1][1])
    yield row.element, LINE if is_one_line and (row.size <= _LONGEST_LINE or is_labelled) else BLOCK
    yield from ((cell, BLOCK) for cell in row.cells)


def _has_lines(cell: Element) -> bool:
    paragraphs = (each for each in cell.iterchildren("{*}p", "{*}div") if short_text(each, 0) != "")
    return sum(1 for _ in paragraphs) > 1 or next(cell.iter("{*}table"), None) is not None
