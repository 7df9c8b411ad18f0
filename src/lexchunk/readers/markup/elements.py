"""Small questions about an element of a tree, and small changes to one."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from lxml import etree

Element = Any

# Our own elements, which every vocabulary knows. They declare what a publisher's markup only implies.
DIVISION, LABEL, NOTE, MARKER, QUOTATION, STRUCK = (
    f"lexchunk-{name}" for name in ("division", "label", "note", "marker", "quotation", "struck")
)
UNWRAPPED = "lexchunk-unwrapped"
"""A block that says nothing. Its content takes its place, unless a style sheet names it."""
_DEEPEST_LOOK = 16
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def name_of(element: Element) -> str:
    """The element's name in lower case, without its namespace; empty for None."""
    return "" if element is None else local_name(element.tag)


@lru_cache(maxsize=4096)
def local_name(tag: object) -> str:
    return tag.rpartition("}")[2].lower() if isinstance(tag, str) else ""


def classes_of(element: Element) -> list[str]:
    return [] if element is None else element.get("class", "").lower().split()


def named(root: Element, *names: str) -> list[Element]:
    """The elements with these names, in any namespace. As a list, so that the tree may be changed meanwhile."""
    return list(root.iter(*(f"{{*}}{name}" for name in names)))


def all_text(element: Element) -> str:
    text = etree.tostring(element, method="text", encoding=str, with_tail=False) if len(element) else element.text or ""
    return " ".join(text.split())


def first_words(element: Element) -> str:
    """The first stretch of text in the element."""
    return next((" ".join(words) for text in element.itertext() if (words := text.split())), "")


def short_text(element: Element, limit: int) -> str | None:
    """The element's text on one line; None if it is over `limit`, or so nested that asking would take long."""
    if len(element) == 1 and not len(only := element[0]) and not f"{element.text or ''}{only.tail or ''}".strip():
        element = only
    if not len(element):
        text = " ".join((element.text or "").split())
        return text if len(text) <= limit else None
    pieces, size, depth = [], 0, 0
    for event, node in etree.iterwalk(element, events=("start", "end")):
        if event == "start":
            pieces.append(" " if node.tag == "br" else node.text or "")
        elif node is not element:
            pieces.append(node.tail or "")
        size += len(pieces[-1].strip()) + 4
        depth += 1 if event == "start" else -1
        if size > 4 * limit + 60 or depth > _DEEPEST_LOOK:
            return None
    text = " ".join("".join(pieces).split())
    return text if len(text) <= limit else None


def text_before(element: Element) -> str:
    """The text between the element and its previous sibling, or the start of its parent."""
    previous, parent = element.getprevious(), element.getparent()
    return "" if parent is None else (parent.text if previous is None else previous.tail) or ""


def assignable(text: str | None) -> str:
    """lxml reads control characters in HTML, but refuses to be given them."""
    return _CONTROLS.sub(" ", text or "")


def set_text_before(element: Element, text: str) -> None:
    previous, text = element.getprevious(), assignable(text)
    if previous is None:
        element.getparent().text = text
    else:
        previous.tail = text


def rewrite(element: Element, tag: str, text: str | None = None, **attributes: str) -> None:
    """Makes the element one with that tag and only those attributes and, if it is given, only that text."""
    element.tag = tag
    element.attrib.clear()
    element.attrib.update(attributes)
    if text is not None:
        element[:] = []
        element.text = text


def wrap(elements: list[Element], tag: str, **attributes: str) -> Element:
    """Puts a new element round these siblings."""
    wrapper = elements[0].makeelement(tag, attributes)
    elements[0].addprevious(wrapper)
    wrapper.extend(elements)
    return wrapper


def nest(parent: Element, opens: Callable[[Element], tuple[str | None, int] | None]) -> Iterator[Element]:
    """Turns flat children into divisions, and gives those. `opens` says of a child what kind it starts, at what rank.

    A division lasts until the next one of its rank or a lower one. A child of no kind only ends divisions.
    """
    stack: list[tuple[int, Element]] = []
    for child in list(parent):
        kind, rank = opens(child) or (None, None)
        while stack and rank is not None and stack[-1][0] >= rank:
            stack.pop()
        if stack:
            stack[-1][1].append(child)
        if kind and rank is not None:
            stack.append((rank, wrap([child], DIVISION, kind=kind)))
            yield stack[-1][1]


def split_label(element: Element, pattern: re.Pattern[str]) -> bool:
    """Declares the label that the element's text opens with: the `§ 18.1` of `§ 18.1 Copies required.`"""
    match = pattern.match(element.text or "")
    if match:
        label = element.makeelement(LABEL)
        label.text, label.tail, element.text = assignable(match[0]), assignable(element.text[match.end() :]), None
        element.insert(0, label)
    return bool(match)


def put_labels_first(root: Element, label: str, title: str) -> None:
    """Some legislatures print a section's heading above its number. A label must start the heading's block."""
    for element in named(root, label):
        previous = element.getprevious()
        if name_of(previous) == title.lower() and not (element.tail or "").strip():
            previous.addprevious(element)
