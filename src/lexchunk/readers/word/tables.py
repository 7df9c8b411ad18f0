"""Tells a table of data from one that only lays out a heading, numbered paragraphs or a frame round some text."""

import re
from dataclasses import replace

from lexchunk.readers.word.blocks import Block, Cell, ListLabel, WordParagraph, WordRow, WordTable

# `4.2`, `(b)`, `[12]`, `IV.`, `Item 1A.`
_TYPED_LABEL = re.compile(
    r"(?:[^\W\d_]{3,10}\s|§\s?)?[(\[]?(?:\d{1,3}[A-Za-z]?(?:\.\d{1,3}){0,4}|[A-Za-z]{1,2}|[ivxl]{3,6}|[IVXL]{3,6})[.)\]:]?"
)
_LONGEST_HEADING = 200
# A row is never divided into sentences, so one that is longer than this is written as its paragraphs.
_LONGEST_ROW = 1500
# `1 | Nails` is a row of a list of goods. `1 | The Buyer shall pay…` is a numbered paragraph.
_FEWEST_WORDS = 6
# A table that lays out clauses may end with a row or two for the signatures.
_MOST_ROWS = 0.85


def as_blocks(table: WordTable) -> list[Block] | None:
    """What a table holds, if it is only there for the layout."""
    rows = [(row, _filled(row)) for row in table.rows]
    rows = [(row, cells) for row, cells in rows if cells]
    if any(row.is_header and len(cells) > 1 for row, cells in rows):
        return None
    unwrapped = [_unwrapped(cells) for _, cells in rows]
    laid_out = [blocks for blocks in unwrapped if blocks]
    if len(rows) == 1 and laid_out and (heading := _as_heading(laid_out[0])):
        return [heading]
    if len(laid_out) < _MOST_ROWS * len(rows):
        return None
    if any(len(cells) > 1 for _, cells in rows) and not any(map(_is_prose, laid_out)):
        return None
    return [
        block for (row, _), blocks in zip(rows, unwrapped, strict=True) for block in blocks or [WordTable([row], False)]
    ]


def header_rows(table: WordTable) -> int:
    """How many rows at the top name the columns: as declared, or the first if a style or shading sets it apart."""
    declared = next((index for index, row in enumerate(table.rows) if not row.is_header), 0)
    if declared or len(table.rows) < 2:
        return declared
    first, second = map(_filled, table.rows[:2])
    if len(first) < 2:
        return 0
    is_shaded = all(cell.is_shaded for cell in first) and not all(cell.is_shaded for cell in second)
    return int(table.styles_first_row or is_shaded)


def divide_row(row: WordRow) -> tuple[list[Cell], list[Block]]:
    """The cells that fit on the row's line, and what follows from the first long passage or inner table on."""
    line: list[Cell] = []
    room = _LONGEST_ROW
    for index, cell in enumerate(row.cells):
        room -= sum(len(block.text) if isinstance(block, WordParagraph) else _LONGEST_ROW + 1 for block in cell.blocks)
        if room < 0:
            first = cell.blocks[0]
            stays = isinstance(first, WordParagraph) and not first.label and not first.outline_level
            kept = int(stays and any(other.blocks for other in line) and _is_short(cell.blocks[:1]))
            rest = [block for later in row.cells[index:] for block in later.blocks]
            return [*line, Cell(rest[:kept])], rest[kept:]
        line.append(cell)
    return line, []


def _filled(row: WordRow) -> list[Cell]:
    return [cell for cell in row.cells if cell.blocks]


def _unwrapped(cells: list[Cell]) -> list[Block] | None:
    """The blocks of a row that has text in one cell only, with the number that another cell gives them."""
    if len(cells) == 1:
        return cells[0].blocks
    number, first = cells[0].blocks[0], cells[1].blocks[0]
    if (
        len(cells) > 2
        or len(cells[0].blocks) > 1
        or not isinstance(number, WordParagraph)
        or not isinstance(first, WordParagraph)
    ):
        return None
    if number.label and not number.spans:
        label = number.label
    elif not number.label and (number.text == "•" or _TYPED_LABEL.fullmatch(number.text)):
        label = ListLabel(number.text, None if number.text == "•" else 0, number.spans[0].font)
    else:
        return None
    return [number, *cells[1].blocks] if first.label else [replace(first, label=label), *cells[1].blocks[1:]]


def _as_heading(blocks: list[Block]) -> WordParagraph | None:
    first = blocks[0]
    if len(blocks) > 1 or not isinstance(first, WordParagraph) or not _is_short(blocks):
        return None
    return replace(first, is_heading=True) if first.outline_level or _is_bold(blocks) else None


def _is_short(blocks: list[Block]) -> bool:
    return all(isinstance(block, WordParagraph) and len(block.text) <= _LONGEST_HEADING for block in blocks)


def _is_prose(blocks: list[Block]) -> bool:
    return any(isinstance(block, WordParagraph) and block.text.count(" ") + 1 >= _FEWEST_WORDS for block in blocks)


def _is_bold(blocks: list[Block]) -> bool:
    return all(
        isinstance(block, WordParagraph) and all(span.font.bold for span in block.spans if span.text.strip())
        for block in blocks
    )
