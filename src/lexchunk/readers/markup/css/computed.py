"""An element's style, from its parent's and from the declarations that apply to it."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from lexchunk.readers.markup.css.cascade import UNKNOWN, Declarations
from lexchunk.readers.markup.css.paint import Paint, background_parts, painted
from lexchunk.readers.markup.fonts import FLUSH, PLAIN, Font, Setting
from lexchunk.text.symbols import is_symbol_font

BROWSER_SIZE = 12.0
_POINTS = {"pt": 1, "px": 0.75, "": 0.75, "in": 72, "cm": 28.35, "mm": 2.835, "pc": 12, "rem": BROWSER_SIZE}
_SHARES = {"em": 1, "ex": 0.5, "ch": 0.5, "%": 0.01}
_SIZE_WORDS = {
    **{"xx-small": "7pt", "x-small": "7.5pt", "small": "10pt", "medium": "12pt", "large": "13.5pt"},
    **{"x-large": "18pt", "xx-large": "24pt", "xxx-large": "36pt", "smaller": "83%", "larger": "120%"},
}
_PAGE_WIDTH = 468
_OFF_SCREEN = -700
_LENGTH = re.compile(r"([-+]?(?:\d{1,6}(?:\.\d{0,20})?|\.\d{1,20}))([a-z%]{0,3})")
_FONT_SIZE = re.compile(r"(?<!\S)([\d.]{1,12}(?:[a-z]{2,3}|%)|0|(?:x+-)?(?:small|large)|medium)(?:/\S+)?(?!\S)")
_BOLD = re.compile(r"(?<!\S)(?:bold|bolder|[6-9]00)(?!\S)")
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:50|100)%\)")
_LIST_PART = re.compile(r""""[^"]*+"|'[^']*+'|[\w-]++(?:\([^()]*+\))?""")
_NOT_A_LIST_TYPE = re.compile(r"(?:inside|outside|none)\Z|url\(", re.IGNORECASE)
_DISPLAYS = {
    **dict.fromkeys(("block", "list-item", "table", "flow-root"), "block"),
    **dict.fromkeys(("flex", "grid", "table-row"), "row"),
    **dict.fromkeys(("inline", "inline-block", "inline-flex", "inline-table"), "inline"),
}
# Filings part a label from its text by padding alone. Less than this is kerning.
_NARROWEST_GAP = 2
_ON_PAPER = Paint()
# An animation may end with any of these changed, as when a page fades in.
_ANIMATED = ("opacity", "visibility", "height", "max-height", "left", "top", "clip", "clip-path", "font-size", "color")
_ANIMATIONS = ("animation", "animation-name", "-webkit-animation", "-webkit-animation-name")
_KEEPS_LINES = ("pre", "pre-wrap", "pre-line", "break-spaces")


@dataclass(slots=True, eq=False)
class CssStyle:
    """Equal only to itself, so that it is quick to use as a key."""

    font: Font = PLAIN
    setting: Setting = FLUSH
    margin: float = 0
    paint: Paint = _ON_PAPER
    is_struck: bool = False
    symbol_font: str = ""
    is_visible: bool = True
    is_shrunk: bool = False
    """Its size is zero."""
    is_preformatted: bool = False
    list_style: str = "disc"
    # The rest is not inherited.
    is_absent: bool = False
    """Neither it nor anything in it is shown."""
    display: str = ""
    """`block`, `inline`, `float`, or `row` for a block whose children stand side by side; empty if unsaid."""
    has_gap_before: bool = False
    has_gap_after: bool = False
    script: str = ""
    """`raised` or `lowered`."""
    page_break: str = ""
    """`before` or `after`."""
    counts: bool = False
    values: dict[str, str] = field(default_factory=dict)

    def inherited(self) -> tuple[object, ...]:
        """All of it that bears on a child's style."""
        concealment = self.paint, self.is_struck, self.is_visible, self.is_shrunk
        placing = self.setting, self.margin, self.is_preformatted, self.display == "row"
        return self.font, self.symbol_font, self.list_style, concealment, placing


def cascaded(declarations: Declarations) -> dict[str, str]:
    """The value that wins for each property, with shorthands spelled out."""
    values = {}
    for name, value, _ in sorted(declarations, key=lambda declaration: declaration.is_important):
        value = value if name.startswith(("content", "counter", "list")) else value.lower()
        if name == "font" and (size := _FONT_SIZE.search(value)):
            values["font-weight"] = values["font-style"] = value[: size.start()]
            values["font-size"], values["font-family"] = size[1], value[size.end() :]
        elif name == "font":
            values["font-size"] = value
        elif name == "background":
            values["background-color"], values["background-image"] = background_parts(value)
        elif name in ("margin", "padding") and (sides := value.split()):
            values[name] = sides[0]
            values[f"{name}-right"] = sides[min(len(sides) - 1, 1)]
            values[f"{name}-left"] = sides[3] if len(sides) > 3 else values[f"{name}-right"]
        elif name == "list-style":
            # `none` may stand for the picture, for the type or for both.
            kinds = [part for part in _LIST_PART.findall(value) if not _NOT_A_LIST_TYPE.match(part)]
            values["list-style-type"] = kinds[0] if kinds else "none"
        else:
            values[name.removeprefix("page-").removesuffix("-line")] = value
    if any(values.get(name, "none") != "none" for name in _ANIMATIONS):
        values |= {name: UNKNOWN for name in _ANIMATED if name in values}
    return {name: value for name, value in values.items() if value != "inherit"}


def derive(parent: CssStyle, declarations: Declarations, *, is_inline: bool) -> CssStyle:
    values = cascaded(declarations)
    get = values.get
    size = _points(_SIZE_WORDS.get(get("font-size", ""), get("font-size")), parent.font.size, parent.font.size)
    display = "float" if get("float") == "left" else _DISPLAYS.get(get("display", ""), "")
    is_inline_box = display == "inline" or (is_inline and display not in ("block", "row"))
    paint = painted(parent.paint, values, is_inline=is_inline_box)
    # An element can't undo the lines that its parent draws.
    is_struck = parent.is_struck or "line-through" in get("text-decoration", "")
    font = _font(parent.font, values, size or parent.font.size, paint, is_struck=is_struck)
    left, right = (
        sum(_points(get(f"{box}-{side}"), font.size) or 0 for box in ("margin", "padding"))
        for side in ("left", "right")
    )
    has_width = get("display") != "inline" and ("width" in values or "min-width" in values) and bool(display)
    margin, setting = parent.margin, parent.setting
    if not is_inline_box:
        margin += left
        first_line = _points(get("text-indent"), font.size)
        indent = margin + (setting.indent - parent.margin if first_line is None else first_line)
        setting = Setting(
            values["text-align"].endswith("center") if "text-align" in values else setting.centred, indent
        )
    family = get("font-family", parent.symbol_font)
    return CssStyle(
        font=font,
        setting=setting,
        margin=margin,
        paint=paint,
        is_struck=is_struck,
        symbol_font=family if is_symbol_font(family) else "",
        is_visible=values["visibility"] not in ("hidden", "collapse") if "visibility" in values else parent.is_visible,
        is_shrunk=size == 0 or (parent.is_shrunk and _is_relative(get("font-size", "100%"))),
        is_preformatted=values["white-space"] in _KEEPS_LINES if "white-space" in values else parent.is_preformatted,
        list_style=get("list-style-type", parent.list_style),
        is_absent=_is_absent(values),
        display=display,
        has_gap_before=left >= _NARROWEST_GAP or parent.display == "row",
        has_gap_after=right >= _NARROWEST_GAP or has_width,
        script=_script(values, is_smaller=font.size < (parent.font.size or BROWSER_SIZE)) if is_inline else "",
        page_break=next((side for side in ("before", "after") if get(f"break-{side}") in ("always", "page")), ""),
        counts=get("display") == "list-item" or any(name.startswith("counter") for name in values),
        values=values,
    )


def _font(parent: Font, values: dict[str, str], size: float, paint: Paint, *, is_struck: bool) -> Font:
    weight, slant = values.get("font-weight"), values.get("font-style")
    is_covered, is_unseen = paint.concealment()
    return Font(
        size=round(size, 1),
        bold=parent.bold if weight is None else bool(_BOLD.search(weight)),
        italic=parent.italic if slant is None else "italic" in slant or "oblique" in slant,
        underlined=parent.underlined or "underline" in values.get("text-decoration", ""),
        face=values.get("font-family", parent.face).partition(",")[0].strip(" '\""),
        colour=paint.ink or 0,
        removed="hidden" if is_unseen else "struck" if is_struck else None,
        is_covered=is_covered,
    )


def _is_relative(size: str) -> bool:
    match = _LENGTH.fullmatch(_SIZE_WORDS.get(size, size))
    return match is not None and match[2] in _SHARES


def _is_absent(values: dict[str, str]) -> bool:
    get = values.get
    if get("display") == "none" or get("mso-hide") == "all" or _points(get("opacity"), 0) == 0:
        return True
    if get("overflow") == "hidden" and any(_points(get(name), 0) == 0 for name in ("height", "max-height", "width")):
        return True
    if get("position") not in ("absolute", "fixed"):
        return False
    # Text for screen readers is clipped to nothing, or moved off the screen.
    is_clipped = _CLIPPED.search(get("clip", "") + get("clip-path", ""))
    return bool(is_clipped) or min(_points(get(side), 0) or 0 for side in ("left", "top")) < _OFF_SCREEN


def _script(values: dict[str, str], *, is_smaller: bool) -> str:
    """Filings raise text by `position: relative; top: -3pt` as often as by `vertical-align`."""
    align = values.get("vertical-align", "")
    rise = {"super": 1.0, "sub": -1.0}.get(align, 0)
    if not rise and is_smaller:
        rise = (align in ("top", "text-top")) or _points(align, 0) or 0
    if not rise and values.get("position") == "relative":
        rise = (_points(values.get("bottom"), 0) or 0) - (_points(values.get("top"), 0) or 0)
        rise *= abs(rise) >= 2
    return "" if not rise else "raised" if rise > 0 else "lowered"


@lru_cache(maxsize=4096)
def _points(length: str | None, font_size: float, whole: float = _PAGE_WIDTH) -> float | None:
    """`whole` is what a percentage is of."""
    match = _LENGTH.fullmatch(length or "")
    if match is None:
        return None
    number, unit = float(match[1]), match[2]
    if unit in _SHARES:
        return number * _SHARES[unit] * ((whole if unit == "%" else font_size) or BROWSER_SIZE)
    return number * _POINTS[unit] if unit in _POINTS else None
