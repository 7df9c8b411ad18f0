"""WordprocessingML's names, and the ways in which it writes a property or wraps content."""

from collections.abc import Iterator
from typing import Any

Element = Any
"""An lxml element."""
Properties = dict[str, str]

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
RELATED = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
VAL = W + "val"
OFF = ("0", "false", "off", "none")

KEY = b"lexchunk-key"
"""The attribute that `folding` leaves in the place of an element's properties."""
WRAPPERS = frozenset({ALTERNATIVES}) | {
    W + name for name in ("sdt", "sdtContent", "customXml", "smartTag", "hyperlink", "ins", "moveTo", "dir", "bdo")
}

_BY_ATTRIBUTE = frozenset({"ind", "framePr"})
_SIDES = {"ind.start": "ind.left"}
_THEMED = ("themeColor", "themeTint", "themeShade")
# The attributes of a colour come together, since a style's must not outlast the one that replaces it.
_COLOURS: dict[str, dict[str, tuple[str, ...]]] = {
    "color": {"color": ("val", *_THEMED)},
    "background": {"background": ("color", *_THEMED)},
    "shd": {
        "shd": ("val",),
        "shd.color": ("color", *_THEMED),
        "shd.fill": ("fill", "themeFill", "themeFillTint", "themeFillShade"),
    },
}
_UNREAD = frozenset(W + name for name in ("szCs", "bCs", "iCs", "lang", "spacing", "tabs", "rPr", "tcW", "tcBorders"))


def child(element: Element | None, name: str) -> Element | None:
    tag = W + name
    for item in () if element is None else element:  # For a few children, this is quicker than lxml's own search.
        if item.tag == tag:
            return item
    return None


def children(element: Element | None, name: str) -> list[Element]:
    return [] if element is None else list(element.iterchildren(W + name))


def value(element: Element | None, name: str) -> str | None:
    found = child(element, name)
    return None if found is None else found.get(VAL, "1")


def properties_of(element: Element | None) -> Properties:
    """A `pPr`, `rPr` or the like, as `{"b": "1", "ind.left": "720", "numId": "3"}`."""
    found: Properties = {}
    for item in () if element is None else element:
        tag = item.tag
        if tag in _UNREAD or not tag.startswith(W):
            continue
        name = tag[len(W) :]
        if name in _BY_ATTRIBUTE:
            for attribute, text in item.items():
                key = f"{name}.{attribute[len(W) :]}"
                found[_SIDES.get(key, key)] = text
        elif name in _COLOURS:
            given = dict(item.items())
            for key, attributes in _COLOURS[name].items():
                found[key] = "|".join([given.get(W + attribute, "") for attribute in attributes])
        elif name == "rFonts":
            if face := item.get(W + "asciiTheme") or item.get(W + "ascii"):
                found[name] = face
            elif face := item.get(W + "hAnsi"):
                found["rFonts.hAnsi"] = face
        elif name == "numPr":
            found |= properties_of(item)
        else:
            found[name] = item.get(VAL, "1")
    return found


def is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in OFF


def content_of(element: Element) -> Iterator[Element]:
    """The children, with each wrapper, such as a link, a content control or an insertion, replaced by its own."""
    for item in element:
        if item.tag in WRAPPERS:
            yield from content_of(chosen(item))
        else:
            yield item


def chosen(wrapper: Element) -> Element:
    """What holds a wrapper's content. Alternatives show the same thing, as a newer or an older program draws it."""
    if wrapper.tag != ALTERNATIVES or not len(wrapper):
        return wrapper
    return next((choice for choice in wrapper if next(choice.iter("{*}t"), None) is not None), wrapper[0])
