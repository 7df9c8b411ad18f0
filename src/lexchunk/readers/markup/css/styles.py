"""The styles of one document's elements, which are worked out once for all elements that are alike."""

import re
from collections import defaultdict
from functools import cache

from lexchunk.readers.markup.css.cascade import UNKNOWN, Matched, match_sheets, parse_style
from lexchunk.readers.markup.css.computed import BROWSER_SIZE, CssStyle, derive
from lexchunk.readers.markup.css.paint import Paint
from lexchunk.readers.markup.elements import Element, classes_of, name_of
from lexchunk.readers.markup.fonts import Font

_LIST_TYPES = {"1": "decimal", "a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_FONT_SIZES = ("x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large")
_HINTS = frozenset({"hidden", "align", "type", "size", "face", "color", "bgcolor", "background", "text", "changed"})
_PANEL_WORDS = ("collaps", "accordion", "tab-pane", "tabpanel", "tab-content")
_NO_RULES = Matched()


class PageStyles:
    def __init__(self, root: Element, *, is_xml: bool) -> None:
        self._lacks_sheets = links_to_sheets(root)
        paint = Paint(ground=None, is_assumed=True) if self._lacks_sheets else Paint()
        self.initial = CssStyle(font=Font(size=0 if is_xml else BROWSER_SIZE), paint=paint)
        self.matched = match_sheets(root)
        self.generates = any(any(each[1:]) for each in self.matched.values())
        self._root = root
        self._known: dict[tuple[CssStyle, str, str, int, bool], CssStyle] = {}
        self._derived: dict[tuple[object, ...], CssStyle] = {}
        self._hints = cache(_hints)
        self._controlled: set[str] | None = None

    def of(self, element: Element, parent: CssStyle, css: str, is_inline: bool) -> CssStyle:
        """`css` is how such an element looks by default."""
        names, inline = element.keys(), ""
        if names:
            inline = element.get("style") if "style" in names else ""
            if not _HINTS.isdisjoint(names):
                css += self._hints(name_of(element), *element.items())
            if "href" in names and element.tag == "a" and not parent.paint.is_bar:
                css += ";color:#00e"
            if self._lacks_sheets and parent.paint.ground is not None and "class" in names:
                css = f"background-color:{UNKNOWN};{css}"
        matched = self.matched.get(element, _NO_RULES)
        key = (parent, css, inline, id(matched), is_inline)
        style = self._known.get(key)
        if style is None:
            declarations = parse_style(css) + matched.own + parse_style(inline)
            # Styles often differ only in what we don't read, and parents in what is not inherited.
            cause = parent.inherited(), declarations, is_inline
            style = self._derived.get(cause) or derive(parent, declarations, is_inline=is_inline)
            self._known[key] = self._derived[cause] = style
        if (style.is_absent or not style.is_visible) and self._is_shown_by_script(element):
            return derive(parent, parse_style(css + ";display:block"), is_inline=False)
        return style

    def _is_shown_by_script(self, element: Element) -> bool:
        """A page may hide all of itself until it has loaded, and a tab or a collapsed section opens at a click."""
        if name_of(element) in ("html", "body") or element.get("hidden") == "until-found":
            return True
        if self._controlled is None:
            found = self._root.xpath("//@aria-controls | //@data-target | //@data-bs-target")
            self._controlled = {name.lstrip("#") for names in found for name in names.split()}
        names = " ".join([*classes_of(element), element.get("role", "")])
        is_panel = element.get("id") in self._controlled or any(word in names for word in _PANEL_WORDS)
        return is_panel and "modal" not in names and "dialog" not in names


def _hints(name: str, *attributes: tuple[str, str]) -> str:
    """What presentational attributes declare."""
    get = defaultdict(str, attributes).__getitem__
    css = ";display:none" if dict(attributes).get("hidden") not in (None, "false", "no", "0") else ""
    if get("changed") == "deleted":  # A reported bill shows what the committee would omit struck through.
        css += ";text-decoration:line-through"
    if get("align") and name != "table":
        css += f";text-align:{get('align')}"
    if name in ("ol", "ul", "li") and get("type") in _LIST_TYPES:
        css += f";list-style-type:{_LIST_TYPES[get('type')]}"
    if name == "font":
        size = get("size").strip()
        if len(size) < 3 and size.lstrip("+-").isdecimal():
            number = int(size) + 3 * (size[0] in "+-")
            css += f";font-size:{_FONT_SIZES[min(max(number, 1), 7) - 1]}"
        css += f";font-family:{get('face')}" if get("face") else ""
    if name in ("font", "body") and (colour := get("color" if name == "font" else "text")):
        css += f";color:{_hashed(colour)}"
    if get("bgcolor"):
        css += f";background-color:{_hashed(get('bgcolor'))}"
    return css + f";background-image:{UNKNOWN}" * bool(get("background"))


def _hashed(colour: str) -> str:
    """An attribute may leave out the `#`."""
    return f"#{colour}" if re.fullmatch(r"[0-9A-Fa-f]{6}", colour) else colour


def links_to_sheets(root: Element) -> bool:
    is_linked = any("stylesheet" in link.get("rel", "").lower() for link in root.iter("{*}link"))
    return is_linked or any("@import" in (style.text or "") for style in root.iter("{*}style"))
