"""A document's theme, and the colour that lies behind its text: the page's, a table's, a shape's or shading."""

import re
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from lexchunk.readers.markup.colours import BLACK, WHITE, blended, concealment
from lexchunk.readers.markup.numerals import whole_number
from lexchunk.readers.word.elements import Element, Properties, W, child, properties_of
from lexchunk.readers.word.package import Package

_HEXADECIMAL = re.compile(r"#?([0-9A-Fa-f]{6})\b")
_BYTE = re.compile(r"[0-9A-Fa-f]{2}")
_NAMED = {
    **{"black": BLACK, "blue": 0xFF, "cyan": 0xFFFF, "green": 0xFF00, "magenta": 0xFF00FF, "red": 0xFF0000},
    **{"yellow": 0xFFFF00, "white": WHITE, "darkBlue": 0x80, "darkCyan": 0x8080, "darkGreen": 0x8000},
    **{"darkMagenta": 0x800080, "darkRed": 0x800000, "darkYellow": 0x808000, "darkGray": 0x808080},
    "lightGray": 0xC0C0C0,
}
# `text1` and `dark1` are both the theme's `dk1`.
_SLOTS = {"text": "dk", "tx": "dk", "dark": "dk", "background": "lt", "bg": "lt", "light": "lt"}
_FLOATING = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}anchor"
_TALLEST_LETTERHEAD = 1_800_000  # 5 cm
_UNITS_A_POINT, _LOWEST_BAR = 12_700, 6
_PAGE_ENDS = (W + "br", W + "lastRenderedPageBreak")
_MOST_BLOCKS_A_PAGE = 40


class Backdrop(NamedTuple):
    colour: int | None
    """None where a picture or a pattern may lie behind the text."""
    ink: str = ""
    """The `color` that a table's style gives the text."""


class Palette:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._colours: dict[str, int | None] = {"": None}

    @cached_property
    def _theme(self) -> dict[str, str]:
        """Colours and typefaces, as `{"accent1": "4472C4", "minor": "Calibri"}`."""
        found, root = {"dk1": "000000", "lt1": "FFFFFF"}, self._package.part("theme")
        for slot in () if root is None else root.iterfind("{*}themeElements/{*}clrScheme/*/*"):
            found[slot.getparent().tag.rpartition("}")[2]] = slot.get("lastClr") or slot.get("val", "")
        for face in () if root is None else root.iterfind("{*}themeElements/{*}fontScheme/*/{*}latin"):
            found[face.getparent().tag.rpartition("}")[2][:5]] = face.get("typeface", "")
        return found

    def face(self, name: str) -> str:
        return self._theme.get(name[:5], name) if name.startswith(("minor", "major")) else name

    def colour(self, written: str) -> int | None:
        """That of a value, a theme's colour, a tint and a shade, with `|` between them. None for `auto`."""
        if written not in self._colours:
            self._colours[written] = self._colour(written)
        return self._colours[written]

    def _colour(self, written: str) -> int | None:
        plain, name, tint, shade = f"{written}|||".split("|")[:4]
        themed = self._theme.get(_SLOTS.get(name[:-1], name[:-1]) + name[-1:]) if name else None
        # Word stores the result of a tint or a shade too, which is more exact than our blend.
        if (match := _HEXADECIMAL.match(plain)) and (tint or shade or not themed):
            return int(match[1], 16)
        if not (match := _HEXADECIMAL.match(themed or "")):
            return _NAMED.get(plain)
        share = int(tint or shade, 16) / 255 if _BYTE.fullmatch(tint or shade) else 1
        return blended(int(match[1], 16), WHITE if tint else BLACK, share)

    def shaded(self, properties: Properties, under: int | None) -> int | None:
        """The colour that their shading, if they have any, leaves behind the text."""
        pattern = properties.get("shd", "nil")
        if pattern == "nil":
            return under
        fill = self.colour(properties["shd.fill"])
        ground = under if fill is None else fill
        if pattern in ("clear", ""):
            return ground
        dots = self.colour(properties["shd.color"]) or BLACK
        share = 100 if pattern == "solid" else whole_number(pattern.removeprefix("pct"), -1)
        return dots if share >= 100 else None if share < 0 or ground is None else blended(dots, ground, share / 100)

    def of_page(self, headers: list[Element]) -> Backdrop:
        """A tall picture in a header lies behind every page's text. A watermark is too faint to show white words."""
        background = child(self._package.document, "background")
        shapes = (shape for header in headers for shape in header.iter(_FLOATING, W + "pict"))
        if (background is not None and background.find(".//{*}fill") is not None) or any(map(_fills_page, shapes)):
            return Backdrop(None)
        colour = self.colour(properties_of([] if background is None else [background]).get("background", ""))
        return Backdrop(WHITE if colour is None else colour)

    def of_box(self, box: Element) -> Backdrop:
        """A text box that has no plain fill may lie over anything."""
        shape = box.getparent().getparent()
        fill = shape.find("{*}spPr/{*}solidFill/*")
        if fill is not None and not len(fill):
            return Backdrop(self.colour(f"{fill.get('val')}|{fill.get('val')}"))
        is_filled = shape.get("filled", "t") in ("t", "true") and shape.find("{*}fill") is None
        return Backdrop(self.colour(shape.get("fillcolor", "").partition(" ")[0]) if is_filled else None)

    def has_bar(self, body: Element) -> bool:
        """An empty black rectangle, tall enough to cover a line, floats in front of the text."""
        for shape in body.iter(_FLOATING, "{*}rect"):
            fills = [fill.get("val", "") for fill in shape.iterfind(".//{*}spPr/{*}solidFill/*") if not len(fill)]
            style = dict(item.strip().partition(":")[::2] for item in shape.get("style", "").split(";"))
            if shape.tag == _FLOATING:
                height = max((whole_number(each.get("cy"), 0) for each in shape), default=0) / _UNITS_A_POINT
                is_in_front = shape.find("{*}wrapNone") is not None and not _is_behind(shape)
            else:  # as older versions of Word write it
                fills = [shape.get("fillcolor", "").partition(" ")[0]] * (shape.get("filled", "t") in ("t", "true"))
                height = whole_number(style.get("height", "").removesuffix("pt").partition(".")[0], 0)
                is_in_front = (
                    "position" in style and "-" not in style.get("z-index", "") and shape.find("{*}wrap") is None
                )
            is_black = any(concealment(BLACK, self.colour(f"{fill}|{fill}"), is_bar=True)[0] for fill in fills)
            if (
                is_black
                and is_in_front
                and height >= _LOWEST_BAR
                and not "".join(shape.itertext(W + "t", with_tail=False))
            ):
                return True
        return False


def over_pictures(body: Element) -> set[Element]:
    """The blocks that may be on one page with a picture or a shape that is set behind the text."""
    found: set[Element] = set()
    holders = {[shape, *shape.iterancestors()][-3] for shape in body.iter(_FLOATING, W + "pict") if _is_behind(shape)}
    for holder in holders:
        found.add(holder)
        for is_before in (True, False):
            for block in islice(holder.itersiblings(preceding=is_before), _MOST_BLOCKS_A_PAGE):
                found.add(block)
                if any(each.tag != W + "br" or each.get(W + "type") == "page" for each in block.iter(*_PAGE_ENDS)):
                    break
    return {inner for block in found for inner in (block.iter(W + "p", W + "tbl"))}


def _is_behind(shape: Element) -> bool:
    return shape.get("behindDoc") in ("1", "true") or any("z-index:-" in each.get("style", "") for each in shape)


def _fills_page(shape: Element) -> bool:
    if any("watermark" in f"{each.get('id')}{each.get('name')}".lower() for each in shape):
        return False
    if shape.tag == _FLOATING:
        return any(whole_number(each.get("cy"), 0) > _TALLEST_LETTERHEAD for each in shape)
    return _is_behind(shape) and not shape.getparent().tag.endswith("}Fallback")
