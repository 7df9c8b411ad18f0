"""How a paragraph or a run is formatted, once the defaults, its styles and its own properties are laid together."""

import re
from functools import lru_cache
from typing import NamedTuple

from lexchunk.readers.markup.colours import BLACK, WHITE, concealment
from lexchunk.readers.markup.fonts import Font, Setting
from lexchunk.readers.word.blocks import PhraseKind
from lexchunk.readers.word.elements import (
    KEY,
    OFF,
    Element,
    Properties,
    W,
    child,
    children,
    is_on,
    properties_of,
    value,
)
from lexchunk.readers.word.package import Package
from lexchunk.readers.word.palette import Palette
from lexchunk.text.symbols import is_symbol_font

_HEADING_NAME = re.compile(r"heading ?([1-9])")
_LONGEST_CHAIN = 20
# A character style that sets one of these reverses the paragraph style's, as italics do within italics (17.7.3).
_TOGGLES = ("b", "i", "caps", "strike", "vanish")
# These draw an edge round the letters, which shows them on a ground of their own colour.
_EDGES = ("outline", "shadow", "emboss", "imprint")
_SWITCHES = frozenset({"u", "dstrike", *_TOGGLES, *_EDGES})
_MEASURE = re.compile(r"(-?\d{1,6}(?:\.\d{1,9})?)(pt|in|cm|mm|pc|pi)?")
_POINTS = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 7.2 / 2.54, "pc": 12, "pi": 12}
_HALF_POINT, _TWIP = 1 / 2, 1 / 20
_SCRIPTS: dict[str | None, PhraseKind] = {"superscript": "raised", "subscript": "lowered"}
# Documents converted from PDF shift whole lines by a point or so, which raises nothing.
_LEAST_SHIFT = 2
_DARK = 0x60


class RunFormat(NamedTuple):
    font: Font
    kind: PhraseKind
    is_shifted: bool
    """It is raised or lowered by a distance, and not as a superscript or subscript."""
    is_hidden: bool
    in_capitals: bool
    symbol_font: str | None


class NamedStyle(NamedTuple):
    """A style, with all that it inherits."""

    name: str
    paragraph: Properties
    run: Properties
    regions: dict[str, Properties]
    """How a table's style colours the `wholeTable`, its `firstRow` and so on."""


class Styles:
    def __init__(self, package: Package, palette: Palette) -> None:
        root = package.part("styles")
        styles, defaults = children(root, "style"), child(root, "docDefaults")
        self._elements = {style.get(W + "styleId"): style for style in styles}
        marked = (style for style in styles if style.get(W + "default", "0") not in OFF)
        self.default_id: str | None = next(
            (style.get(W + "styleId") for style in marked if style.get(W + "type") == "paragraph"), None
        )
        self.package, self.palette = package, palette
        self.run_defaults = properties_of(child(child(defaults, "rPrDefault"), "rPr"))
        self._resolved: dict[str | None, NamedStyle] = {None: NamedStyle("", {}, {}, {})}

    def named(self, style_id: str | None, chain: int = 0) -> NamedStyle:
        if style_id not in self._resolved:
            element: Element = self._elements.get(style_id)
            name = (value(element, "name") or style_id or "").lower()
            base = self.named(value(element, "basedOn") if chain < _LONGEST_CHAIN else None, chain + 1)
            heading = _HEADING_NAME.fullmatch(name)
            outline = {"outlineLvl": str(int(heading[1]) - 1)} if heading else {}
            regions = dict(base.regions)
            parts = children(element, "tblStylePr")
            for part in (
                [element, *parts] if parts or (element is not None and element.get(W + "type") == "table") else ()
            ):
                region = "wholeTable" if part is element else part.get(W + "type", "")
                for holder in ("rPr", "tblPr", "tcPr"):
                    regions[region] = regions.get(region, {}) | properties_of(child(part, holder))
            self._resolved[style_id] = NamedStyle(
                name,
                base.paragraph | outline | properties_of(child(element, "pPr")),
                base.run | properties_of(child(element, "rPr")),
                regions,
            )
        return self._resolved[style_id]


class RunFormats:
    """The formats of the runs in paragraphs of one style, on one backdrop."""

    def __init__(self, styles: Styles, style_id: str | None, ground: int | None, ink: str) -> None:
        self._styles, self._ground = styles, ground
        self._outer = styles.named(style_id).run
        self._inherited = styles.run_defaults | ({"color": ink} if ink else {}) | self._outer
        self.known: dict[object, RunFormat] = {}
        self.plain = self.with_properties({})

    def of(self, run: Element) -> RunFormat:
        key = run.get(KEY)
        format = self.known.get(key)
        if format is None:
            format = self.with_properties(properties_of(self._styles.package.properties(run, "rPr")))
            if key:
                self.known[key] = format
        return format

    def with_properties(self, own: Properties) -> RunFormat:
        key = tuple(own.items())
        if key not in self.known:
            inner = self._styles.named(own.get("rStyle")).run
            toggled = {
                name: str(int(is_on(self._outer, name) != is_on(inner, name))) for name in _TOGGLES if name in inner
            }
            self.known[key] = self._format(self._inherited | inner | toggled | own)
        return self.known[key]

    def _format(self, run: Properties) -> RunFormat:
        on = {name for name in _SWITCHES.intersection(run) if run[name] not in OFF}
        size, shift = _points(run.get("sz"), _HALF_POINT), _points(run.get("position"), _HALF_POINT)
        kind = _SCRIPTS.get(run.get("vertAlign"))
        is_shifted = kind is None and abs(shift) >= _LEAST_SHIFT
        face = self._styles.palette.face(run.get("rFonts") or run.get("rFonts.hAnsi") or "")
        ink, is_covered, is_unseen = self._ink(run, has_edges=not on.isdisjoint(_EDGES))
        removed = "hidden" if is_unseen else "struck" if "strike" in on or "dstrike" in on else None
        return RunFormat(
            font=Font(size, "b" in on, "i" in on, "u" in on, face.lower(), ink, removed, is_covered),
            kind=kind or ("text" if not is_shifted else "raised" if shift > 0 else "lowered"),
            is_shifted=is_shifted,
            is_hidden="vanish" in on,
            in_capitals="caps" in on,
            symbol_font=face if is_symbol_font(face) else None,
        )

    def _ink(self, run: Properties, *, has_edges: bool) -> tuple[int, bool, bool]:
        """The colour, and how it is concealed. The automatic one is white on dark shading, but not on a highlight."""
        palette = self._styles.palette
        shading, highlight = palette.shaded(run, self._ground), palette.colour(run.get("highlight", ""))
        ground, ink = shading if highlight is None else highlight, palette.colour(run.get("color", ""))
        if ink is None:
            ink = WHITE if shading is not None and max(shading.to_bytes(3)) < _DARK else BLACK
        is_covered, is_unseen = concealment(ink, ground, is_bar=ground != self._ground)
        return ink, is_covered, is_unseen and not has_edges


def setting_of(paragraph: Properties) -> Setting:
    first_line = -_points(paragraph.get("ind.hanging"), _TWIP) or _points(paragraph.get("ind.firstLine"), _TWIP)
    return Setting(paragraph.get("jc") == "center", _points(paragraph.get("ind.left"), _TWIP) + first_line)


@lru_cache(maxsize=1024)
def _points(measure: str | None, unit: float) -> float:
    match = _MEASURE.fullmatch(measure) if measure else None
    return round(float(match[1]) * _POINTS.get(match[2], unit), 2) if match else 0
