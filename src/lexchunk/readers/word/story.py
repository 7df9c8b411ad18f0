"""A story (the body, a note, a text box or a page header) as paragraphs and tables, in order."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from lexchunk.model.source import SourceDocument
from lexchunk.readers.markup.colours import WHITE
from lexchunk.readers.markup.fonts import Setting
from lexchunk.readers.markup.numerals import whole_number
from lexchunk.readers.word.blocks import Block, Cell, ListLabel, Paragraph, Span, Table, TableRow
from lexchunk.readers.word.elements import (
    KEY,
    MATH,
    OFF,
    Element,
    Properties,
    W,
    child,
    content_of,
    is_on,
    properties_of,
)
from lexchunk.readers.word.notes import Notes
from lexchunk.readers.word.numbering import List, ListCounter, Lists
from lexchunk.readers.word.palette import Backdrop
from lexchunk.readers.word.runs import OpenParagraph, Runs
from lexchunk.readers.word.styles import RunFormat, RunFormats, Styles, setting_of

_PARAGRAPHS = (W + "p", MATH + "oMathPara")
_BODY_LEVEL = 9
_MOST_COLUMNS = 63
# What a table's `tblLook` switches on: by attribute, or by the bits of its value from the sixth up.
_LOOKS = ("firstRow", "lastRow", "firstColumn", "lastColumn", "noHBand", "noVBand")
_USUAL_LOOK = 0x4A0


class _Format(NamedTuple):
    """What a paragraph's properties come to."""

    style: str
    runs: RunFormats
    place: tuple[List, int] | None
    label: RunFormat | None
    outline_level: int
    setting: Setting
    joint: str | None
    """If it runs on into the next paragraph, what comes between the two."""
    ends_section: bool
    is_deleted: bool
    """Its mark is deleted, so it is the start of the next paragraph, whose format it takes."""


class Story:
    """Each story counts its lists apart from the others. All the text boxes are one story."""

    def __init__(self, styles: Styles, lists: Lists, notes: Notes, embed: Callable[[Element], SourceDocument]) -> None:
        self._styles, self._lists, self._notes, self._embed = styles, lists, notes, embed
        self._counter = ListCounter()
        self._runs = Runs(lists, notes, self._counter)
        self._formats: dict[tuple[str | None, Backdrop], _Format] = {}
        self._boxes: Story | None = None
        self._over_pictures: Collection[Element] = ()
        self._fields_are_closed = True

    def read(self, root: Element, backdrop: Backdrop, over_pictures: Collection[Element] = ()) -> list[Block]:
        steps = [mark.get(W + "fldCharType") for mark in root.iter(W + "fldChar")]
        self._fields_are_closed, self._over_pictures = steps.count("begin") == steps.count("end"), over_pictures
        self._runs.open_fields.clear()
        return self._blocks(root, backdrop)

    def _blocks(self, parent: Element, backdrop: Backdrop) -> list[Block]:
        blocks: list[Block] = []
        unfinished = None
        for group, format in self._groups(parent, backdrop):
            if format is None:
                unfinished, behind = None, Backdrop(None) if group[0] in self._over_pictures else backdrop
                blocks.append(self._table(group[0], behind) if group[0].tag == W + "tbl" else self._embed(group[0]))
                continue
            paragraph, boxes = self._paragraph(group, format)
            if unfinished and not paragraph.label:
                unfinished.spans += paragraph.spans
                unfinished.anchors += paragraph.anchors
                paragraph = unfinished
            elif paragraph.label or paragraph.spans:
                blocks.append(paragraph)
            unfinished = paragraph if format.joint is not None and paragraph.spans else None
            if unfinished and format.joint:
                _run_in(unfinished, format.joint)
            for box in boxes:
                self._boxes = self._boxes or Story(self._styles, self._lists, self._notes, self._embed)
                is_box = box.tag == W + "txbxContent"
                blocks += self._boxes.read(box, self._styles.palette.of_box(box)) if is_box else [self._embed(box)]
        return blocks

    def _groups(self, parent: Element, backdrop: Backdrop) -> Iterator[tuple[list[Element], _Format | None]]:
        """Each block, with its format if it is a paragraph. One whose mark is deleted comes with the next."""
        group: list[Element] = []
        format = None
        for element in content_of(parent):
            tag = element.tag
            if tag in _PARAGRAPHS:
                group.append(element)
                format = self._format_of(element, Backdrop(None) if element in self._over_pictures else backdrop)
                if not format.is_deleted:
                    yield group, format
                    group = []
            elif tag == W + "bookmarkStart":
                self._runs.bookmarks.append(element.get(W + "name", ""))
            elif tag in (W + "tbl", W + "altChunk"):
                yield from [(group, format), ([element], None)] if group else [([element], None)]
                group = []
        if group:
            yield group, format

    def _format_of(self, paragraph: Element, backdrop: Backdrop) -> _Format:
        element = child(paragraph, "pPr")
        key = "" if element is None else element.get(KEY)
        format = self._formats.get((key, backdrop))
        if format is None or key is None:
            own, mark = properties_of(element), properties_of(child(element, "rPr"))
            format = self._formats[key, backdrop] = self._new_format(own, mark, backdrop)
        return format

    def _new_format(self, own: Properties, mark: Properties, backdrop: Backdrop) -> _Format:
        styles = self._styles
        style_id = own.get("pStyle", styles.default_id)
        style = styles.named(style_id)
        place = self._lists.place_of(own, style_id, style.paragraph)
        level = place[0].levels[place[1]] if place else None
        listed = level.paragraph if level else {}
        properties = (style.paragraph | listed if "numId" in own else listed | style.paragraph) | own
        runs = styles.run_formats(style_id, Backdrop(styles.palette.shaded(properties, backdrop.colour), backdrop.ink))
        outline_level = whole_number(properties.get("outlineLvl"), _BODY_LEVEL)
        is_hidden = (runs.with_properties(mark) if "vanish" in mark or "rStyle" in mark else runs.plain).is_hidden
        return _Format(
            style=style.name,
            runs=runs,
            place=place,
            # A number is set like its paragraph's mark, and then as its level says.
            label=runs.with_properties(mark | level.run) if level and not is_on(level.run, "vanish") else None,
            outline_level=outline_level + 1 if outline_level < _BODY_LEVEL else 0,
            setting=setting_of(properties),
            joint="" if is_on(properties, "framePr.dropCap") else " " if is_hidden else None,
            ends_section="sectPr" in own,
            is_deleted="del" in mark or "moveFrom" in mark,
        )

    def _paragraph(self, elements: list[Element], format: _Format) -> tuple[Paragraph, list[Element]]:
        """The paragraph, and its text boxes."""
        place, runs, anchors = format.place, self._runs, []
        # Word gives no number to an empty paragraph that only ends a section.
        if place and (format.ends_section or format.is_deleted) and not any(map(_has_text, elements)):
            place = None
        line = OpenParagraph(format.runs, place, format.outline_level)
        label = self._label(*place, format.label) if place else None
        for paragraph in elements:
            runs.read(paragraph, line)
        if not self._fields_are_closed:  # A field that never ends would take the rest of the document for its code.
            runs.open_fields.clear()
        if format.ends_section:
            self._notes.end_section()
        if line.spans and (line.spans[0].text.strip() or any(span.text.strip() for span in line.spans)):
            anchors, runs.bookmarks = runs.bookmarks, []
        else:
            line.spans = [span for span in line.spans if span.kind == "note_label"]
            label = label if label and label.level and format.joint != " " else None
        return Paragraph(line.spans, label, format.style, format.outline_level, format.setting, anchors), line.boxes

    def _label(self, numbered: List, depth: int, format: RunFormat | None) -> ListLabel | None:
        text = self._counter.next_label(numbered, depth)
        if not text or format is None:
            return None
        level = depth + 1 if numbered.levels[depth].counts else None
        return ListLabel(text.upper() if format.in_capitals else text, level, format.font)

    def _table(self, table: Element, backdrop: Backdrop) -> Table:
        settings = child(table, "tblPr")
        own, look = properties_of(settings), _look(child(settings, "tblLook"))
        regions, shaded = self._styles.named(own.get("tblStyle")).regions, self._styles.palette.shaded
        elements, rows = [row for row in content_of(table) if row.tag == W + "tr"], []
        for index, row in enumerate(elements):
            properties = properties_of(child(row, "trPr"))
            if "del" in properties or is_on(properties, "hidden"):
                continue
            under = shaded(own | properties_of(child(row, "tblPrEx")), backdrop.colour)
            cells = [Cell([], min(whole_number(properties.get("gridBefore"), 0), _MOST_COLUMNS))]
            in_row = [cell for cell in content_of(row) if cell.tag == W + "tc"]
            for column, cell in enumerate(in_row):
                styled: Properties = {}
                for name in _regions(look, index, len(elements), column, len(in_row)) if regions else ():
                    styled |= regions.get(name, {})
                cells.append(self._cell(cell, styled, under))
            rows.append(TableRow(cells, is_on(properties, "tblHeader")))
        return Table(rows, "firstRow" in regions and "firstRow" in look)

    def _cell(self, cell: Element, styled: Properties, under: int | None) -> Cell:
        properties, shaded = properties_of(child(cell, "tcPr")), self._styles.palette.shaded
        if "cellDel" in properties:
            return Cell([], 0)
        # A cell that is merged into the one above or before it shows nothing of its own.
        is_merged = properties.get("vMerge", "restart") != "restart" or properties.get("hMerge", "restart") != "restart"
        columns = min(whole_number(properties.get("gridSpan"), 1), _MOST_COLUMNS)
        backdrop = Backdrop(shaded(styled | properties, under), styled.get("color", ""))
        return Cell([] if is_merged else self._blocks(cell, backdrop), columns, shaded(properties, WHITE) != WHITE)


def _look(element: Element | None) -> set[str]:
    given = {} if element is None else element.attrib
    try:
        bits = int(given.get(W + "val", ""), 16)
    except ValueError:
        bits = _USUAL_LOOK
    return {name for bit, name in enumerate(_LOOKS, 5) if given.get(W + name, str(bits >> bit & 1)) not in OFF}


def _regions(look: set[str], row: int, rows: int, column: int, columns: int) -> list[str]:
    """The regions of a table's style that a cell lies in, weakest first (17.7.6)."""
    has_top, has_side = "firstRow" in look, "firstColumn" in look
    top, bottom = has_top and not row, "lastRow" in look and row == rows - 1
    left, right = has_side and not column, "lastColumn" in look and column == columns - 1
    holds = {
        "wholeTable": True,
        f"band{(column - has_side) % 2 + 1}Vert": "noVBand" not in look and not (left or right),
        f"band{(row - has_top) % 2 + 1}Horz": "noHBand" not in look and not (top or bottom),
        **{"firstCol": left, "lastCol": right, "firstRow": top, "lastRow": bottom},
        f"{'n' if top else 's'}{'w' if left else 'e'}Cell": (top or bottom) and (left or right),
    }
    return [name for name, is_in in holds.items() if is_in]


def _has_text(paragraph: Element) -> bool:
    return any(child(run, "t") is not None for run in content_of(paragraph))


def _run_in(paragraph: Paragraph, joint: str) -> None:
    """A hidden paragraph mark, such as Word's style separator, lets a heading share a line with its text."""
    if paragraph.outline_level:
        paragraph.title_spans, paragraph.outline_level = len(paragraph.spans), 0
    paragraph.spans.append(Span(joint))
