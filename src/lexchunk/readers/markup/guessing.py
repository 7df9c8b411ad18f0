"""The role of an element where its name doesn't settle it: by its place among words, or by its style."""

import re

from lexchunk.readers.markup.css.computed import CssStyle
from lexchunk.readers.markup.elements import Element, name_of, short_text
from lexchunk.readers.markup.frames import OpenElement
from lexchunk.readers.markup.roles import BLOCK, INLINE, LABEL, Role
from lexchunk.readers.markup.tables import is_label

_HOLDS_WORDS = frozenset({"inline", "heading", "title", "label"})
_NAMES_A_BLOCK = re.compile(r"(?:sub)?(?:para(?:graph)?|section|clause|item)\d?|text|content|block|line")
_SENTENCE = re.compile(r"\s*+[A-Z(].{40,}[.;:]\s*+", re.DOTALL)


def guess_role(element: Element, parent: OpenElement) -> Role:
    """An unknown element of XML is inline if it stands among words, and is not itself a paragraph."""
    if (element.tail or "").strip() or parent.role.kind in _HOLDS_WORDS:
        return INLINE
    if parent.has_words is None:
        parent.has_words = any((sibling.tail or "").strip() for sibling in element.itersiblings())
    is_among_words = parent.is_mixed or parent.has_words
    if not is_among_words or _NAMES_A_BLOCK.fullmatch(name_of(element)) or _SENTENCE.fullmatch(element.text or ""):
        return BLOCK
    return INLINE


def with_display(element: Element, role: Role, style: CssStyle, parent: OpenElement) -> Role:
    """CSS can make any element a block or a part of a line, and set a label beside its text."""
    if role.kind not in ("inline", "block"):
        return role
    is_beside_text = style.display == "float" or (parent.style.display == "row" and element.getprevious() is None)
    if is_beside_text and not parent.is_mixed and is_label(short_text(element, 12)):
        return LABEL
    if style.display == "inline":
        return role._replace(kind="inline")
    return role._replace(kind="block") if style.display in ("block", "row") else role
