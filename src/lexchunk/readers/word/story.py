"""A story (the body, a note, a text box or a page header) as paragraphs and tables, in order."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from lexchunk.model.source import SourceDocument
from lexchunk.readers.markup.numerals import whole_number
from lexchunk.readers.word.blocks import Block, Cell, Label, Paragraph, Row, Span, Table
from lexchunk.readers.word.elements import (
    MATH,
    OFF,
    Element,
    Properties,
    W,
    child,
    content_of,
    is_on,
    properties_of,
    value,
)
from lexchunk.readers.word.notes import Notes
from lexchunk.readers.word.numbering import Counter, List, Lists
from lexchunk.readers.word.runs import Line, Runs
from lexchunk.readers.word.styles import Styles, is_shaded, setting_of

_BODY_LEVEL = 9
_MOST_COLUMNS = 63


class Story:
    """Each story counts its lists apart from the others. All the text boxes are one story."""

    def __init__(self, styles: Styles, lists: Lists, notes: Notes, embed: Callable[[Element], SourceDocument]) -> None:
        self._styles, self._lists, self._notes, self._embed = styles, lists, notes, embed
        self._counter = Counter()
        self._runs = Runs(styles, lists, notes, self._counter)
        self._boxes: Story | None = None
        self._fields_are_closed = True

    def read(self, root: Element, *, is_on_white: bool = False) -> list[Block]:
        steps = [mark.get(W + "fldCharType") for mark in root.iter(W + "fldChar")]
        self._fields_are_closed = steps.count("begin") == steps.count("end")
        self._runs.open_fields.clear()
        return self._blocks(root, is_on_white)

    def _blocks(self, parent: Element, is_on_white: bool) -> list[Block]:
        blocks: list[Block] = []
        unfinished = None
        for group in _joined_by_deletions(parent):
            tag = group[0].tag
            if tag == W + "tbl":
                blocks.append(self._table(group[0]))
            elif tag == W + "altChunk":
                blocks.append(self._embed(group[0]))
            else:
                paragraph, boxes, joint = self._paragraph(group, is_on_white)
                if unfinished and not paragraph.label:
                    unfinished.spans += paragraph.spans
                    paragraph = unfinished
                elif paragraph.label or paragraph.spans:
                    blocks.append(paragraph)
                unfinished = paragraph if joint is not None and paragraph.spans else None
                if unfinished and joint:
                    _run_in(unfinished, joint)
                for box in boxes:
                    self._boxes = self._boxes or Story(self._styles, self._lists, self._notes, self._embed)
                    blocks += self._boxes.read(box) if box.tag == W + "txbxContent" else [self._embed(box)]
                continue
            unfinished = None
        return blocks

    def _paragraph(self, elements: list[Element], is_on_white: bool) -> tuple[Paragraph, list[Element], str | None]:
        """The paragraph, its text boxes and, if it runs on into the next paragraph, what comes between the two."""
        element = child(elements[-1], "pPr")
        own, mark = properties_of(element), properties_of(child(element, "rPr"))
        style_id = own.get("pStyle", self._styles.default_id)
        style = self._styles.named(style_id)
        place = self._lists.place_of(own, style_id, style.paragraph)
        # Word gives no number to an empty paragraph that only ends a section.
        if place and ("sectPr" in own or _is_deleted(mark)) and not any(map(_has_text, elements)):
            place = None
        listed = place[0].levels[place[1]].paragraph if place else {}
        properties = (style.paragraph | listed if "numId" in own else listed | style.paragraph) | own
        level = whole_number(properties.get("outlineLvl"), _BODY_LEVEL)
        line = Line(style_id, place, level + 1 if level < _BODY_LEVEL else 0, is_on_white and not is_shaded(properties))
        label = self._label(*place, style_id, mark) if place else None
        for paragraph in elements:
            self._runs.read(paragraph, line)
        if not self._fields_are_closed:  # A field that never ends would take the rest of the document for its code.
            self._runs.open_fields.clear()
        if "sectPr" in own:
            self._notes.end_section()
        is_hidden = self._styles.run_format(style_id, tuple(mark.items())).is_hidden
        if not any(span.text.strip() for span in line.spans):
            line.spans = [span for span in line.spans if span.kind == "note_label"]
            label = label if label and label.level and not is_hidden else None
        joint = "" if is_on(properties, "framePr.dropCap") else " " if is_hidden else None
        return Paragraph(line.spans, label, style.name, line.outline_level, setting_of(properties)), line.boxes, joint

    def _label(self, numbered: List, depth: int, style_id: str | None, mark: Properties) -> Label | None:
        """A number is set like its paragraph's mark, and then as its level says."""
        text, level = self._counter.next_label(numbered, depth), numbered.levels[depth]
        format = self._styles.run_format(style_id, (*mark.items(), *level.run.items()))
        if not text or is_on(level.run, "vanish"):
            return None
        return Label(text.upper() if format.in_capitals else text, depth + 1 if level.counts else None, format.font)

    def _table(self, table: Element) -> Table:
        rows = []
        for row in content_of(table):
            properties = properties_of(child(row, "trPr"))
            if row.tag == W + "tr" and "del" not in properties and not is_on(properties, "hidden"):
                skipped = min(whole_number(properties.get("gridBefore"), 0), _MOST_COLUMNS)
                cells = [self._cell(cell) for cell in content_of(row) if cell.tag == W + "tc"]
                rows.append(Row([Cell([], skipped), *cells], is_on(properties, "tblHeader")))
        settings = child(table, "tblPr")
        look = child(settings, "tblLook")
        is_switched_off = look is not None and look.get(W + "firstRow", "1") in OFF
        return Table(rows, self._styles.named(value(settings, "tblStyle")).styles_first_row and not is_switched_off)

    def _cell(self, cell: Element) -> Cell:
        properties = properties_of(child(cell, "tcPr"))
        if "cellDel" in properties:
            return Cell([], 0)
        # A cell that is merged into the one above or before it shows nothing of its own.
        is_merged = any(properties.get(name, "restart") != "restart" for name in ("vMerge", "hMerge"))
        columns = min(whole_number(properties.get("gridSpan"), 1), _MOST_COLUMNS)
        return Cell([] if is_merged else self._blocks(cell, False), columns, is_shaded(properties))


def _joined_by_deletions(parent: Element) -> Iterator[list[Element]]:
    """Each block alone, but that a paragraph whose mark is deleted comes with the next, whose formatting it takes."""
    group: list[Element] = []
    for element in content_of(parent):
        tag = element.tag
        if tag in (W + "p", MATH + "oMathPara"):
            group.append(element)
            mark = child(child(element, "pPr"), "rPr")
            if mark is None or next(mark.iterchildren(W + "del", W + "moveFrom"), None) is None:
                yield group
                group = []
        elif tag in (W + "tbl", W + "altChunk"):
            yield from filter(None, (group, [element]))
            group = []
    if group:
        yield group


def _is_deleted(mark: Properties) -> bool:
    return "del" in mark or "moveFrom" in mark


def _has_text(paragraph: Element) -> bool:
    return any(child(run, "t") is not None for run in content_of(paragraph))


def _run_in(paragraph: Paragraph, joint: str) -> None:
    """A hidden paragraph mark, such as Word's style separator, lets a heading share a line with its text."""
    if paragraph.outline_level:
        paragraph.title_spans, paragraph.outline_level = len(paragraph.spans), 0
    paragraph.spans.append(Span(joint))
