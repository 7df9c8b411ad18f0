"""Writes the laid-out pages as one text. Position becomes indents and blank lines, and a look for each line."""

import io
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from functools import lru_cache

from lexchunk.model.source import Look, Mark, shifted
from lexchunk.readers.pdf import measures
from lexchunk.readers.pdf.columns import Region
from lexchunk.readers.pdf.grids import are_same_columns
from lexchunk.readers.pdf.gutters import Edges
from lexchunk.readers.pdf.layout import PageLayout
from lexchunk.readers.pdf.lines import WIDEST, PdfLine
from lexchunk.readers.pdf.tags import TAGS
from lexchunk.readers.pdf.words import ASCENT, BOLD, DESCENT, FAMILY_BIT, ITALIC, STRUCK, TAG_BIT, UNDERLINED
from lexchunk.readers.pdf.wrapping import continues

_FLAGS = [(bool(style & BOLD), bool(style & ITALIC), bool(style & UNDERLINED)) for style in range(STRUCK)]
_OFF_CENTRE = 0.6
_LEAST_INSET = 1.8
"""Both are in type sizes. A full line with a first-line indent of one is nearly centred too."""
_FURNITURE = 0.13
"""The share of the page's height, at each end, for the heads and feet between two pages of one table."""
_TABLE_BREAK = (0.7, 0.3)
"""A table goes on overleaf if it ends below the first share of the page's height, and resumes above the second."""


def write_pages(
    layouts: Sequence[PageLayout], translation: Sequence[PageLayout]
) -> tuple[str, tuple[Mark, ...], tuple[Look, ...]]:
    """The text, in which a form feed ends each page, with its marks and looks."""
    measures.even_out_sizes([*layouts, *translation])
    writer, last = _Writer([*layouts, *translation]), layouts[-1].view.page
    for layout, edges in zip(layouts, measures.page_edges(layouts), strict=True):
        writer.turn_to(layout.view.page)
        writer.write(layout, edges)
    for page, layout in enumerate(translation, last + 1):
        writer.turn_to(page)
        writer.write(layout, (0, layout.view.width))
    writer.turn_to(last + len(translation) + 1)
    writer.end_table()
    marks = sorted(writer.marks, key=lambda mark: (mark.start, -mark.end))
    return writer.text.getvalue(), tuple(marks), tuple(writer.looks)


class _Writer:
    def __init__(self, layouts: Sequence[PageLayout]) -> None:
        self.text = io.StringIO()
        self.marks: list[Mark] = []
        self.looks: list[Look] = []
        self._drops = deque(map(measures.drops_of, layouts))
        self._usual = self._usual_here = measures.usual_drop(sum(self._drops, Counter()))
        """The line spacing of the document, and of the page if that is wider, as an exhibit's may be."""
        prefixes = (line.prefix_text for layout in layouts for region in layout.regions for line in region.lines)
        self._gutter = max(map(len, prefixes), default=0)
        """Every line starts after the widest line number, so that indents compare."""
        self._page, self._column = 1, 0
        self._rows: list[tuple[PdfLine, int]] = []
        """The rows of the table that is being written, each with the index of its look."""

    def turn_to(self, page: int) -> None:
        if page > self._page:
            self.text.write("\f" * (page - self._page))
            self._page, self._column = page, 0

    def write(self, layout: PageLayout, page_edges: Edges) -> None:
        lines = layout.lines()
        unit = measures.character_width(lines) if lines else 1
        self._usual_here = max(self._usual, measures.usual_drop(self._drops.popleft()))
        above = None
        for region in layout.regions:
            above = self._write_region(layout, region, region.edges or page_edges, unit, above)
            self._column += 1
        for text, reason in layout.removed:
            start = self.text.tell()
            self.marks.append(Mark("removed", start, start + len(text), reason))
            self.text.write(text + "\n")

    def _write_region(
        self, layout: PageLayout, region: Region, edges: Edges, unit: float, above: PdfLine | None
    ) -> PdfLine | None:
        """Returns the last line with text so far."""
        text, (left, right) = self.text, edges
        starts = Counter([round(line.left) for line in region.lines])
        centres = (left + right, left + right if region.edges else layout.view.width)
        numbered, goes_on = 0, False
        for line in region.lines:
            if not line.text:
                self.marks += shifted(line.prefix, text.tell())
                text.write(line.prefix_text.rstrip() + "\n")
                numbered += 1
                continue
            indent = 0 if line.is_aside else line.left - left
            if above:
                drop = measures.drop(above, line)
                goes_on = continues(above, line, edges, drop, self._usual_here, goes_on)
                if (gap := self._gap(above, line, min(drop, self._usual) if goes_on else drop)) > numbered:
                    text.write("\n" * (gap - numbered))
            if line.prefix:
                self.marks += shifted(line.prefix, text.tell())
            spaces = 0 if line.columns or 2 * indent <= unit else min(WIDEST, round(indent / unit))
            text.write(f"{line.prefix_text.ljust(self._gutter + spaces)}{line.text}\n")
            end, size = text.tell() - 1, line.size
            start = end - len(line.text)
            if line.marks:
                self.marks += shifted(line.marks, start)
            is_centred = indent > _LEAST_INSET * size and starts[round(line.left)] < 3 and _is_centred(line, centres)
            box = layout.view.box(
                line.left, line.baseline - ASCENT * size, line.right, line.last_baseline + DESCENT * size
            )
            setting = (round(2 * size) / 2, *_FLAGS[line.style], is_centred, round(10 * indent) / 10)
            place = (box, self._column, line.is_ruled, goes_on)
            self.looks.append(Look._make((start, end, *setting, *place, *_face(line.face))))
            if line.columns:
                self._add_row(line)
            above, numbered = line, 0
        return above

    def _gap(self, above: PdfLine, line: PdfLine, distance: float) -> int:
        """The blank lines between two lines. A sentence may run on from one column to the next."""
        if line.columns and line.columns is above.columns:
            return 0
        if line.stands_apart or line.columns is not above.columns:
            distance = max(distance, 1.2 * self._usual)
        elif distance < 0:
            distance = self._usual * (1 if distance < -8 or line.text[0].islower() else 1.2)
        return measures.blank_lines(distance, self._usual)

    def _add_row(self, line: PdfLine) -> None:
        if self._rows and line.columns is not self._rows[-1][0].columns:
            if self._continues_table(line):
                line.is_header = any(row.is_header and row.text == line.text for row, _ in self._rows[:3])
            else:
                self.end_table()
        self._rows.append((line, len(self.looks) - 1))

    def _continues_table(self, line: PdfLine) -> bool:
        last, index = self._rows[-1]
        ended, resumed = self.looks[index].box, self.looks[-1].box
        if not (ended and resumed and are_same_columns(last.columns, line.columns)):
            return False
        if line.is_header and line.style and all(row.text != line.text for row, _ in self._rows[:3]):
            return False
        between = self.looks[index + 1 : -1]
        if resumed.page == ended.page:
            return len(between) <= 1 and not line.is_header  # A heading across the table.
        is_overleaf = ended.bottom > _TABLE_BREAK[0] and resumed.top < _TABLE_BREAK[1]
        is_overleaf &= resumed.page == ended.page + 1
        return is_overleaf and all(_is_outside_body(look, last.size) for look in between)

    def end_table(self) -> None:
        rows = [Mark("row", *self.looks[index][:2], "header" if line.is_header else None) for line, index in self._rows]
        self.marks += [Mark("table", rows[0].start, rows[-1].end), *rows] if rows else []
        self._rows = []


@lru_cache(maxsize=256)
def _face(face: int) -> tuple[int, int, str | None]:
    return face >> FAMILY_BIT & 0xFFFF, face & 0xFFFFFF, TAGS[face >> TAG_BIT]


def _is_outside_body(look: Look, size: float) -> bool:
    return look.size < 0.95 * size or not look.box or look.box.top < _FURNITURE or look.box.bottom > 1 - _FURNITURE


def _is_centred(line: PdfLine, doubled_centres: Iterable[float]) -> bool:
    return not line.columns and any(
        abs(line.left + line.right - centre) < 2 * _OFF_CENTRE * line.size for centre in doubled_centres
    )
