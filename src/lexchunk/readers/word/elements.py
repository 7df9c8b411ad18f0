"""WordprocessingML's names, and the ways in which it writes a property or wraps content."""

from __future__ import annotations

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

_WRAPPERS = frozenset(
    W + name for name in ("sdt", "sdtContent", "customXml", "smartTag", "hyperlink", "ins", "moveTo", "dir", "bdo")
)
_BY_ATTRIBUTE = frozenset({"ind", "rFonts", "framePr", "shd"})
_SIDES = {"ind.start": "ind.left"}
_RUN_PROPERTIES = {
    W + name: [(name, VAL, "1")]
    for name in (
        "rStyle",
        "b",
        "i",
        "u",
        "caps",
        "strike",
        "dstrike",
        "vanish",
        "sz",
        "position",
        "vertAlign",
        "color",
        "highlight",
    )
} | {
    W + name: [(f"{name}.{attribute}", W + attribute, "") for attribute in attributes]
    for name, attributes in {"rFonts": ("ascii", "hAnsi", "asciiTheme"), "shd": ("fill", "val")}.items()
}


def child(element: Element | None, name: str) -> Element | None:
    return None if element is None else next(element.iterchildren(W + name), None)


def children(element: Element | None, name: str) -> list[Element]:
    return [] if element is None else list(element.iterchildren(W + name))


def value(element: Element | None, name: str) -> str | None:
    found = child(element, name)
    return None if found is None else found.get(VAL, "1")


def properties_of(element: Element | None) -> Properties:
    """A `pPr`, `rPr` or the like, as `{"b": "1", "ind.left": "720", "numId": "3"}`."""
    found: Properties = {}
    for item in () if element is None else element:
        name = item.tag[len(W) :]
        if name in _BY_ATTRIBUTE:
            for attribute, text in item.items():
                key = f"{name}.{attribute[len(W) :]}"
                found[_SIDES.get(key, key)] = text
        elif name == "numPr":
            found |= properties_of(item)
        elif item.tag.startswith(W):
            found[name] = item.get(VAL, "1")
    return found


def run_properties(element: Element) -> tuple[tuple[str, str], ...]:
    """Of a run's properties, only those that decide how it reads. Runs are many, and this is their cache's key."""
    found: list[tuple[str, str]] = []
    for item in element:
        for name, attribute, default in _RUN_PROPERTIES.get(item.tag, ()):
            if text := item.get(attribute, default):
                found.append((name, text))
    return tuple(found)


def is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in OFF


def content_of(element: Element) -> Iterator[Element]:
    """The children, with each wrapper, such as a link, a content control or an insertion, replaced by its own."""
    for item in element:
        tag = item.tag
        if tag in _WRAPPERS:
            yield from content_of(item)
        elif tag == ALTERNATIVES:
            # Each alternative shows the same thing, as a newer or an older program would draw it.
            with_text = (choice for choice in item if next(choice.iter("{*}t"), None) is not None)
            yield from content_of(next(with_text, item[0] if len(item) else ()))
        else:
            yield item
