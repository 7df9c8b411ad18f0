"""Tables: which rows belong together, which of them are headers, and how a chunk spells a row."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from lexchunk.model.source import Mark, SourceDocument
from lexchunk.model.stages import Paragraph, TableRow
from lexchunk.stages.parts import Part
from lexchunk.text import prose
from lexchunk.text.characters import final_text

# Plain text sets cells apart by a wide gap or a dot leader. A currency sign stays with its figure: `$    402`.
_CELL_GAP = re.compile(r"(?<![ $£€])(?: {3,}+| {2}(?=[\d$£€(]))|(?<=\.\.\.) *+(?=[\d$£€(])")
# `$402`, `USD 30,000` or `45 days`, but not a year
_AMOUNT = re.compile(r"(?:[$£€(]*|[A-Z]{3}) ?(?!(?:19|20)\d\d\b)\d")
_LONGEST_COLUMN_TITLE = 80
_MOST_SUBHEADINGS = 3


def mark_rows(parts: Sequence[Part], source: SourceDocument) -> None:
    """Make each row's paragraph say that it is one, and whether it is a header."""
    declared = [mark for mark in source.marks if mark.kind == "row"]
    # A PDF's tables are guessed from the page, and a subheading or a ragged row may have cut one in two.
    tables = [] if source.has_boxes else [mark for mark in source.marks if mark.kind == "table"]
    labelled = {_holder(tables, mark.start) for mark in declared if mark.label == "header"} - {None}
    for index, part in enumerate(parts):
        if part.kind != "row":
            continue
        paragraph, start = part.paragraph, part.paragraph.origins[0]
        table, mark = _holder(tables, start), _holder(declared, start)
        part.table = table.start if table else None
        is_header = mark is not None and mark.label == "header"
        opens_table = _is_first_row(parts, index)
        if opens_table and not is_header and not part.term and table not in labelled:
            if mark is None and index and _is_line_of_column_titles(above := parts[index - 1]):
                above.kind = "row"
                above.paragraph.rows = [TableRow(0, len(above.paragraph.text), is_header=True, opens_table=True)]
                opens_table = False
            else:
                is_header = _are_column_titles(cells_of(paragraph.text))
        empty_cells = source.text.count("\t", mark.start, start) if mark else 0
        paragraph.rows = [TableRow(0, len(paragraph.text), is_header, empty_cells, opens_table)]


def _is_first_row(parts: Sequence[Part], index: int) -> bool:
    for above in reversed(parts[max(0, index - _MOST_SUBHEADINGS - 1) : index]):
        if above.kind == "row":
            return above.table != parts[index].table
        if not is_subheading(above.paragraph.text):
            break
    return True


def is_subheading(text: str) -> bool:
    """A short line between rows, such as `Current assets:`, is part of their table."""
    return len(text) < _LONGEST_COLUMN_TITLE and not prose.ends_closed(text)


def _holder(marks: Sequence[Mark], offset: int) -> Mark | None:
    index = bisect_right(marks, offset, key=lambda mark: mark.start) - 1
    return marks[index] if index >= 0 and offset < marks[index].end else None


def _is_line_of_column_titles(part: Part) -> bool:
    """Plain text's rows are known by their figures, so `Name    Shares    Price` above them came as text."""
    return part.kind == "text" and _are_column_titles(cells_of(part.paragraph.text))


def _are_column_titles(cells: Sequence[str]) -> bool:
    """Several short cells, with no amount, sentence or form label such as `Name:` among them."""
    return sum(map(bool, cells)) > 1 and not any(
        len(cell) > _LONGEST_COLUMN_TITLE or cell.endswith((":", "...")) or _AMOUNT.match(cell) for cell in cells
    )


def cells_of(row: str) -> list[str]:
    return [final_text(cell) for cell in (row.split("\t") if "\t" in row else _CELL_GAP.split(row))]


def rows_in(paragraph: Paragraph, start: int, end: int) -> Sequence[TableRow]:
    """The rows that lie in that range of the paragraph, wholly or in part."""
    rows = paragraph.rows
    first = bisect_right(rows, start, key=lambda row: row.end_char)
    return rows[first : bisect_left(rows, end, first, key=lambda row: row.start_char)]


def chunk_text_of(paragraph: Paragraph, start: int, end: int) -> str:
    """The final text of a range of the paragraph. Each table row has a line of its own, with a tab between cells."""
    text, lines = paragraph.text, []
    for row in rows_in(paragraph, start, end):
        lines.append(final_text(text[start : row.start_char]))
        indent = "\t" * row.empty_cells if start <= row.start_char and row.end_char <= end else ""
        left, start = max(start, row.start_char), min(end, row.end_char)
        cells = "\t".join(cells_of(text[left:start])).strip("\t")
        lines.append(cells and indent + cells)
    lines.append(final_text(text[start:end]))
    return "\n".join(filter(None, lines))
