"""What ruled and unruled tables share: rows, headers, and what must not pass for one."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from lexchunk.model.source import Mark, shifted
from lexchunk.readers.pdf.gutters import Row, close_pitch, strips
from lexchunk.readers.pdf.lines import PdfLine, line_of
from lexchunk.readers.pdf.parties import VERSUS, is_caption
from lexchunk.readers.pdf.words import BOLD, UNDERLINED, Layer, Piece, baseline_of, rows_of, text_of
from lexchunk.text import prose
from lexchunk.text.dictionary import english
from lexchunk.text.prose import squeeze

Cells = list[list[Piece]]
"""The pieces in each column of one row."""

AMOUNT = re.compile(r"[(−–-]?(?:[A-Z]{0,3}[$£€¥₹]|[A-Z]{3}|Rs\.?)? ?\(?\d[\d,./ -]*[%)]{0,2}(?: ?[a-zA-Z]{1,8}\.?)?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_PAGES = re.compile(r"(?:(?:[A-Z]-)?\d{1,3}a?|[ivxl]{1,5}|passim)(?:(?:, |[-–])\d{1,3}|,\d\d?)*,?", re.IGNORECASE)
_PAGE_HEADER = re.compile(r"(?:page|para|pg)", re.IGNORECASE)
_CITATION = re.compile(r" v\.? |§")
_PAGE_AND_LINE = re.compile(r"\d{1,4}[:/](?:[1-9]|[12]\d)(?:,\d\d?)*[,;]?")
_LEADER = re.compile(r"(?:[.…] ?){4}")
_LONGEST_CELL = 1500
"""A table with a longer cell only lays a text out, and its clauses are read as paragraphs."""
_LONGEST_HEADER = 60
_MOST_HEADER_ROWS = 3


def is_contents(rows: Sequence[Row]) -> bool:
    """Entries that end in page numbers, and hold no other figures."""
    paged = [row for row in rows if len(row) > 1 and _PAGES.fullmatch(row[-1].text.lstrip(". …"))]
    led = sum(_LEADER.search(row[-1].text) is not None and row[-1].text[-1].isalnum() for row in rows)
    if 2 * (len(paged) + led) < sum(len(row) > 1 for row in rows):
        return False
    if 3 * sum(any(AMOUNT.fullmatch(piece.text) for piece in row[1:-1]) for row in paged) > len(paged):
        return False
    head = next((row for row in rows if len(row) > 1), None)
    if led or head is None or _PAGE_HEADER.match(head[-1].text):
        return True
    numbers = [int(row[-1].text) for row in paged if row[-1].text.isdigit()]
    rises = 5 * sum(before > after for before, after in pairwise(numbers)) <= len(numbers)
    cites = 3 * sum(_CITATION.search(text_of(row)) is not None for row in rows) > len(paged)
    has_header = head is not paged[0] and len(head[-1].text) < 30 and head[-1].text[0].isupper()
    return cites or (rises and not has_header)


def group_rows(lines: Sequence[Cells], rules: Sequence[float] = ()) -> list[Cells]:
    """Joins the printed lines that wrapped cells take into rows."""
    size = next(cell for cell in lines[0] if cell)[0].size
    bands = _overlapping(lines, size)
    pitch = min(close_pitch([[piece for cell in line for piece in cell] for line in lines]), 1.45 * size)
    parted = [
        top - bottom > 1.2 * pitch + 0.5 or bisect_right(rules, bottom) < bisect_right(rules, top)
        for (_, _, bottom), (_, top, _) in pairwise(bands)
    ]
    is_spaced = sum(parted) >= max(2, len(bands) / 6)
    rows = [bands[0][0]]
    for (line, _, _), is_parted in zip(bands[1:], parted, strict=True):
        if is_parted or _opens_row(rows[-1], line, pitch, is_spaced):
            rows.append(line)
        else:
            rows[-1] = _together(rows[-1], line)
    return rows


def _overlapping(lines: Sequence[Cells], size: float) -> list[tuple[Cells, float, float]]:
    """With their first and last baselines. A short cell that is centred beside a wrapped one lies between its lines."""
    bands: list[tuple[Cells, float, float]] = []
    for line in lines:
        height = baseline_of([piece for cell in line for piece in cell])
        if bands and height - bands[-1][2] < 0.85 * size:
            bands[-1] = _together(bands[-1][0], line), bands[-1][1], height
        else:
            bands.append((line, height, height))
    return bands


def _together(row: Cells, line: Cells) -> Cells:
    return [cell + more for cell, more in zip(row, line, strict=True)]


def _opens_row(row: Cells, line: Cells, pitch: float, is_spaced: bool) -> bool:
    """Whether a line at the cells' own spacing is a row of its own. `is_spaced` rows mostly have gaps between them."""
    pairs = [(above[-1].text, cell[-1].text) for above, cell in zip(row, line, strict=True) if above and cell]
    if any(AMOUNT.fullmatch(above) and AMOUNT.fullmatch(below) for above, below in pairs):
        return True
    if not line[0] or line[0][0].text[0].islower():
        return False
    if not row[0]:
        if is_spaced and not all(is_bold(cell) for cell in row if cell):  # Short cells are centred beside a tall one.
            return False
        return not any(line[1:]) or has_amounts([text_of(cell) for cell in line[1:]])
    last = row[0][-1]
    if last.text.endswith(":") or line[0][0].baseline - last.baseline > 1.4 * pitch:
        return True
    if is_spaced:
        return has_amounts([text_of(cell) for cell in line[1:]])
    if all(is_bold(cell) for cell in (*row, *line) if cell):
        return False
    return not last.text.endswith((",", "-")) and prose.last_word(last.text) not in prose.DANGLING_WORDS


def is_bold(cell: Sequence[Piece]) -> bool:
    return cell[0].style > 0 and bool(cell[0].style & (BOLD | UNDERLINED))


def holds_data(texts: Sequence[Sequence[str]]) -> bool:
    """The cells are not a caption, the clauses of a text, or a transcript's word index."""
    cells = [text for row in texts for text in row if text]
    words = " ".join(cells).split()
    if sum(_PAGE_AND_LINE.fullmatch(word) is not None for word in words) > max(30, len(words) / 4):
        return False
    return max(map(len, cells), default=0) < _LONGEST_CELL and not (
        any(map(VERSUS.fullmatch, cells)) and is_caption(cells)
    )


def table_lines(layer: Layer, grid: Sequence[Cells], columns: Sequence[float]) -> list[PdfLine]:
    cells = [[[line_of(layer, row) for row in _cell_rows(cell)] for cell in row] for row in grid]
    lines = [_row_line(row, columns) for row in cells]
    for line in lines[: _header_rows(lines)]:
        line.is_header = True
    return lines


def _cell_rows(cell: Sequence[Piece]) -> list[Row]:
    """A form's box may hold several wrapped captions side by side."""
    rows = rows_of(cell)
    blocks = [[p for p in cell if left <= p.left <= right] for left, right in strips(cell)] if len(rows) > 1 else []
    if len(blocks) < 2 or not all(any(len(piece.text) > 5 for piece in block) for block in blocks):
        return rows
    return [row for block in blocks for row in rows_of(block)]


def _row_line(cells: Sequence[Sequence[PdfLine]], columns: Sequence[float]) -> PdfLine:
    text, marks = "", []
    for cell in cells:
        for index, line in enumerate(cell):
            text = _ready_for(text, line.text) if index else text
            own = [mark for mark in line.marks if mark.kind != "emphasis" and not mark.level]
            marks += shifted(own, len(text))
            text += line.text if own else squeeze(line.text)
            if text.endswith("..") and (dots := len(text) - len(text.rstrip("."))) > 3 and not own:  # A leader.
                marks.append(Mark("removed", len(text) - dots, len(text), "rule"))
        text += "\t"
    lines = [line for cell in cells for line in cell]
    style = BOLD * all(line.style & (BOLD | UNDERLINED) for line in lines)
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    top, bottom = min(line.baseline for line in lines), max(line.baseline for line in lines)
    return PdfLine(
        text.rstrip("\t"), left, right, top, bottom, lines[0].size, style, lines[0].face, marks, columns=columns
    )


def _ready_for(before: str, after: str) -> str:
    """A cell's text so far, ready for its next line. A word that was hyphenated there is closed up."""
    if not (before.endswith("-") and before[-2:-1].isalnum()):
        return before + " "
    word = (before[-30:-1].split() or [""])[-1] + after.split()[0].rstrip(".,;:)")
    return before[:-1] if word.lower() in english() else before


def _header_rows(lines: Sequence[PdfLine]) -> int:
    if len(lines) < 2:
        return 0
    rows = [[cell for cell in line.text.split("\t") if cell] for line in lines]
    bold = next((index for index, line in enumerate(lines) if not line.style or has_amounts(rows[index])), 0)
    while bold and len(rows[bold - 1]) < 2:  # A bold line across the table heads only the rows below it.
        bold -= 1
    if 0 < bold <= _MOST_HEADER_ROWS:
        return bold
    are_names = all(len(cell) < _LONGEST_HEADER and cell[-1] not in ":;" and not cell[0].islower() for cell in rows[0])
    has_columns = len(rows[0]) > 2 or (len(rows[0]) == 2 and all(map(has_amounts, rows[1:3])))
    return int(are_names and has_columns and not has_amounts(rows[0]))


def has_amounts(cells: Sequence[str]) -> bool:
    return any(AMOUNT.fullmatch(cell) and not _YEAR.fullmatch(cell) for cell in cells)
