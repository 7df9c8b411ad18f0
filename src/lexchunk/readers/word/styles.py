"""How a paragraph or a run is formatted, once the defaults, its styles and its own properties are laid together."""

from __future__ import annotations

import re
from typing import NamedTuple

from lexchunk.readers.markup.fonts import Font, Setting
from lexchunk.readers.word.blocks import SpanKind
from lexchunk.readers.word.elements import OFF, Element, Properties, W, child, children, is_on, properties_of, value
from lexchunk.text.symbols import is_symbol_font

_HEADING_NAME = re.compile(r"heading ?([1-9])")
_COLOUR = re.compile(r"[0-9A-Fa-f]{6}")
_LONGEST_CHAIN = 20
# A character style that sets one of these reverses the paragraph style's, as italics do within italics (17.7.3).
_TOGGLES = ("b", "i", "caps", "strike", "vanish")
_MEASURE = re.compile(r"(-?\d{1,6}(?:\.\d{1,9})?)(pt|in|cm|mm|pc|pi)?")
_POINTS = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 7.2 / 2.54, "pc": 12, "pi": 12}
_HALF_POINT, _TWIP = 1 / 2, 1 / 20
_SCRIPTS: dict[str | None, SpanKind] = {"superscript": "raised", "subscript": "lowered"}
# Documents converted from PDF shift whole lines by a point or so, which raises nothing.
_LEAST_SHIFT = 2


class RunFormat(NamedTuple):
    font: Font
    kind: SpanKind
    is_shifted: bool
    """It is raised or lowered by a distance, and not as a superscript or subscript."""
    is_hidden: bool
    is_white: bool
    """White, with no shading or highlight of its own."""
    in_capitals: bool
    symbol_font: str | None


class Style(NamedTuple):
    """A style, with all that it inherits."""

    name: str
    paragraph: Properties
    run: Properties
    styles_first_row: bool = False


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles, defaults = children(root, "style"), child(root, "docDefaults")
        self._elements = {style.get(W + "styleId"): style for style in styles}
        marked = (style for style in styles if style.get(W + "default", "0") not in OFF)
        self.default_id: str | None = next(
            (style.get(W + "styleId") for style in marked if style.get(W + "type") == "paragraph"), None
        )
        self._run_defaults = properties_of(child(child(defaults, "rPrDefault"), "rPr"))
        self._resolved: dict[str | None, Style] = {None: Style("", {}, {})}
        self._formats: dict[tuple[object, ...], RunFormat] = {}

    def named(self, style_id: str | None, chain: int = 0) -> Style:
        if style_id not in self._resolved:
            element = self._elements.get(style_id)
            name = (value(element, "name") or style_id or "").lower()
            base = self.named(value(element, "basedOn") if chain < _LONGEST_CHAIN else None, chain + 1)
            heading = _HEADING_NAME.fullmatch(name)
            outline = {"outlineLvl": str(int(heading[1]) - 1)} if heading else {}
            self._resolved[style_id] = Style(
                name,
                base.paragraph | outline | properties_of(child(element, "pPr")),
                _laid(base.run, properties_of(child(element, "rPr"))),
                base.styles_first_row
                or any(part.get(W + "type") == "firstRow" for part in children(element, "tblStylePr")),
            )
        return self._resolved[style_id]

    def run_format(self, paragraph_style: str | None, properties: tuple[tuple[str, str], ...]) -> RunFormat:
        key = paragraph_style, properties
        if key not in self._formats:
            own = dict(properties)
            outer, inner = self.named(paragraph_style).run, self.named(own.get("rStyle")).run
            toggled = {name: str(int(is_on(outer, name) != is_on(inner, name))) for name in _TOGGLES if name in inner}
            self._formats[key] = _run_format(_laid(self._run_defaults, outer, inner, toggled, own))
        return self._formats[key]


def _laid(*layers: Properties) -> Properties:
    """Each over the one before. A typeface that is named replaces one that came from the theme."""
    run: Properties = {}
    for layer in layers:
        if "rFonts.ascii" in layer:
            run.pop("rFonts.asciiTheme", None)
        run |= layer
    return run


def _run_format(run: Properties) -> RunFormat:
    size, shift = _points(run.get("sz"), _HALF_POINT), _points(run.get("position"), _HALF_POINT)
    kind = _SCRIPTS.get(run.get("vertAlign"))
    is_shifted = kind is None and abs(shift) >= _LEAST_SHIFT
    face = run.get("rFonts.ascii") or run.get("rFonts.hAnsi") or ""
    return RunFormat(
        font=Font(
            size,
            bold=is_on(run, "b"),
            italic=is_on(run, "i"),
            underlined=is_on(run, "u"),
            struck=is_on(run, "strike") or is_on(run, "dstrike"),
            face=(run.get("rFonts.asciiTheme") or face).lower(),
            colour=int(run["color"], 16) if _COLOUR.fullmatch(run.get("color", "")) else 0,
        ),
        kind=kind or ("text" if not is_shifted else "raised" if shift > 0 else "lowered"),
        is_shifted=is_shifted,
        is_hidden=is_on(run, "vanish"),
        is_white=run.get("color", "").upper() == "FFFFFF" and not is_shaded(run) and not is_on(run, "highlight"),
        in_capitals=is_on(run, "caps"),
        symbol_font=face if is_symbol_font(face) else None,
    )


def is_shaded(properties: Properties) -> bool:
    is_filled = properties.get("shd.fill", "auto").lower() not in ("auto", "ffffff")
    return is_filled or properties.get("shd.val", "clear") not in ("clear", "nil")


def setting_of(paragraph: Properties) -> Setting:
    first_line = -_points(paragraph.get("ind.hanging"), _TWIP) or _points(paragraph.get("ind.firstLine"), _TWIP)
    return Setting(paragraph.get("jc") == "center", _points(paragraph.get("ind.left"), _TWIP) + first_line)


def _points(measure: str | None, unit: float) -> float:
    match = _MEASURE.fullmatch(measure) if measure else None
    return round(float(match[1]) * _POINTS.get(match[2], unit), 2) if match else 0
