"""A story (the body, a note, a text box or a page header) as paragraphs and tables, in order."""

from collections.abc import Callable, Collection, Iterator

from lexchunk.model.source import SourceDocument
from lexchunk.readers.markup.numerals import whole_number
from lexchunk.readers.word.blocks import Block, Cell, ListLabel, Phrase, WordParagraph, WordRow, WordTable
from lexchunk.readers.word.elements import MATH, Element, W, child, content_of, is_on, properties_of
from lexchunk.readers.word.formats import MOST_COLUMNS, Formats, ParagraphFormat, cell_regions, table_look
from lexchunk.readers.word.notes import Notes
from lexchunk.readers.word.numbering import List, ListCounter
from lexchunk.readers.word.palette import Backdrop
from lexchunk.readers.word.runs import Runs
from lexchunk.readers.word.styles import RunFormat

_PARAGRAPHS = (W + "p", MATH + "oMathPara")
_UNKNOWN = Backdrop(None)


class Story:
    """Each story counts its lists apart from the others. All the text boxes are one story."""

    def __init__(self, formats: Formats, notes: Notes, embed: Callable[[Element], SourceDocument]) -> None:
        self._formats, self._styles, self._notes, self._embed = formats, formats.styles, notes, embed
        self._counter = ListCounter()
        self._runs = Runs(formats.lists, notes, self._counter)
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
                unfinished, behind = None, _UNKNOWN if group[0] in self._over_pictures else backdrop
                blocks.append(self._table(group[0], behind) if group[0].tag == W + "tbl" else self._embed(group[0]))
                continue
            paragraph = self._paragraph(group, format)
            if unfinished and not paragraph.label:
                unfinished.spans += paragraph.spans
                unfinished.anchors += paragraph.anchors
                paragraph = unfinished
            elif paragraph.label or paragraph.spans:
                blocks.append(paragraph)
            unfinished = paragraph if format.joint is not None and paragraph.spans else None
            if unfinished and format.joint:
                _run_in(unfinished, format.joint)
            for box in self._runs.boxes:
                self._boxes = self._boxes or Story(self._formats, self._notes, self._embed)
                is_box = box.tag == W + "txbxContent"
                blocks += self._boxes.read(box, self._styles.palette.of_box(box)) if is_box else [self._embed(box)]
        return blocks

    def _groups(self, parent: Element, backdrop: Backdrop) -> Iterator[tuple[list[Element], ParagraphFormat | None]]:
        """Each block, with its format if it is a paragraph. One whose mark is deleted comes with the next."""
        group: list[Element] = []
        format = None
        for element in content_of(parent):
            tag = element.tag
            if tag in _PARAGRAPHS:
                group.append(element)
                format = self._formats.of_paragraph(element, _UNKNOWN if element in self._over_pictures else backdrop)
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

    def _paragraph(self, elements: list[Element], format: ParagraphFormat) -> WordParagraph:
        place, runs, anchors = format.place, self._runs, []
        # Word gives no number to an empty paragraph that only ends a section.
        if place and (format.ends_section or format.is_deleted) and not any(map(_has_text, elements)):
            place = None
        runs.begin(format.runs, place, format.outline_level)
        label = self._label(*place, format.label) if place else None
        for paragraph in elements:
            runs.read(paragraph)
        if not self._fields_are_closed:  # A field that never ends would take the rest of the document for its code.
            runs.open_fields.clear()
        if format.ends_section:
            self._notes.end_section()
        spans = runs.spans
        if spans and (spans[0].text.strip() or any(span.text.strip() for span in spans)):
            anchors, runs.bookmarks = runs.bookmarks, []
        else:
            spans = [span for span in spans if span.kind == "note_label"]
            label = label if label and label.level and format.joint != " " else None
        return WordParagraph(spans, label, format.style, format.outline_level, format.setting, anchors)

    def _label(self, numbered: List, depth: int, format: RunFormat | None) -> ListLabel | None:
        text = self._counter.next_label(numbered, depth)
        if not text or format is None:
            return None
        level = depth + 1 if numbered.levels[depth].counts else None
        return ListLabel(text.upper() if format.in_capitals else text, level, format.font)

    def _table(self, table: Element, backdrop: Backdrop) -> WordTable:
        settings = child(table, "tblPr")
        own, look = properties_of(settings), table_look(child(settings, "tblLook"))
        style_id, shaded = own.get("tblStyle"), self._styles.palette.shaded
        regions = self._styles.named(style_id).regions
        is_coloured = any("color" in region or "shd" in region for region in regions.values())
        elements, rows = [row for row in content_of(table) if row.tag == W + "tr"], []
        for index, row in enumerate(elements):
            properties = properties_of(child(row, "trPr"))
            if "del" in properties or is_on(properties, "hidden"):
                continue
            under = shaded(own | properties_of(child(row, "tblPrEx")), backdrop.colour)
            cells = [Cell([], min(whole_number(properties.get("gridBefore"), 0), MOST_COLUMNS))]
            in_row = [cell for cell in content_of(row) if cell.tag == W + "tc"]
            for column, cell in enumerate(in_row):
                names = cell_regions(look, index, len(elements), column, len(in_row)) if is_coloured else ()
                columns, behind, is_shaded = self._formats.of_cell(cell, style_id, names, under)
                cells.append(Cell(self._blocks(cell, behind) if behind else [], columns, is_shaded))
            rows.append(WordRow(cells, is_on(properties, "tblHeader")))
        return WordTable(rows, "firstRow" in regions and "firstRow" in look)


def _has_text(paragraph: Element) -> bool:
    return any(run.tag == W + "t" or child(run, "t") is not None for run in content_of(paragraph))


def _run_in(paragraph: WordParagraph, joint: str) -> None:
    """A hidden paragraph mark, such as Word's style separator, lets a heading share a line with its text."""
    if paragraph.outline_level:
        paragraph.title_spans, paragraph.outline_level = len(paragraph.spans), 0
    paragraph.spans.append(Phrase(joint))
