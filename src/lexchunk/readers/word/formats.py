"""What the properties of a paragraph or a table's cell come to, worked out once for all that are written alike."""

from typing import NamedTuple

from lexchunk.readers.markup.colours import WHITE
from lexchunk.readers.markup.fonts import Setting
from lexchunk.readers.markup.numerals import whole_number
from lexchunk.readers.word.elements import KEY, OFF, Element, Properties, W, child, is_on, properties_of
from lexchunk.readers.word.numbering import List, Lists
from lexchunk.readers.word.palette import Backdrop
from lexchunk.readers.word.styles import RunFormat, RunFormats, Styles, setting_of

MOST_COLUMNS = 63
_BODY_LEVEL = 9
# What a table's `tblLook` switches on: by attribute, or by the bits of its value from the sixth up.
_LOOKS = ("firstRow", "lastRow", "firstColumn", "lastColumn", "noHBand", "noVBand")
_USUAL_LOOK = 0x4A0


class ParagraphFormat(NamedTuple):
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


class CellFormat(NamedTuple):
    columns: int
    backdrop: Backdrop | None = None
    """None if it shows nothing of its own: it is deleted, or merged into the cell above or before it."""
    is_shaded: bool = False


class Formats:
    def __init__(self, styles: Styles, lists: Lists) -> None:
        self.styles, self.lists = styles, lists
        self._paragraphs: dict[object, ParagraphFormat] = {}
        self._runs: dict[object, RunFormats] = {}
        self._cells: dict[object, CellFormat] = {}

    def of_paragraph(self, paragraph: Element, backdrop: Backdrop) -> ParagraphFormat:
        key = paragraph.get(KEY) or child(paragraph, "pPr"), backdrop
        if (format := self._paragraphs.get(key)) is None:
            element = self.styles.package.properties(paragraph, "pPr")
            own, mark = properties_of(element), properties_of(child(element, "rPr"))
            format = self._paragraphs[key] = self._paragraph(own, mark, backdrop)
        return format

    def of_cell(self, cell: Element, style_id: str | None, regions: tuple[str, ...], under: int | None) -> CellFormat:
        """`regions` are those of the table's style that it lies in, and `under` is the colour of its row."""
        key = cell.get(KEY) or child(cell, "tcPr"), style_id, regions, under
        if key not in self._cells:
            styled: Properties = {}
            for name in regions:
                styled |= self.styles.named(style_id).regions.get(name, {})
            self._cells[key] = self._cell(properties_of(self.styles.package.properties(cell, "tcPr")), styled, under)
        return self._cells[key]

    def _paragraph(self, own: Properties, mark: Properties, backdrop: Backdrop) -> ParagraphFormat:
        styles = self.styles
        style_id = own.get("pStyle", styles.default_id)
        style = styles.named(style_id)
        place = self.lists.place_of(own, style_id, style.paragraph)
        level = place[0].levels[place[1]] if place else None
        listed = level.paragraph if level else {}
        properties = (style.paragraph | listed if "numId" in own else listed | style.paragraph) | own
        key = style_id, styles.palette.shaded(properties, backdrop.colour), backdrop.ink
        runs = self._runs.get(key) or self._runs.setdefault(key, RunFormats(styles, *key))
        outline_level = whole_number(properties.get("outlineLvl"), _BODY_LEVEL)
        is_hidden = (runs.with_properties(mark) if "vanish" in mark or "rStyle" in mark else runs.plain).is_hidden
        return ParagraphFormat(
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

    def _cell(self, own: Properties, styled: Properties, under: int | None) -> CellFormat:
        if "cellDel" in own:
            return CellFormat(0)
        shaded = self.styles.palette.shaded
        is_merged = own.get("vMerge", "restart") != "restart" or own.get("hMerge", "restart") != "restart"
        return CellFormat(
            columns=min(whole_number(own.get("gridSpan"), 1), MOST_COLUMNS),
            backdrop=None if is_merged else Backdrop(shaded(styled | own, under), styled.get("color", "")),
            is_shaded=shaded(own, WHITE) != WHITE,
        )


def table_look(element: Element | None) -> set[str]:
    given = {} if element is None else element.attrib
    try:
        bits = int(given.get(W + "val", ""), 16)
    except ValueError:
        bits = _USUAL_LOOK
    return {name for bit, name in enumerate(_LOOKS, 5) if given.get(W + name, str(bits >> bit & 1)) not in OFF}


def cell_regions(look: set[str], row: int, rows: int, column: int, columns: int) -> tuple[str, ...]:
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
    return tuple(name for name, is_in in holds.items() if is_in)
