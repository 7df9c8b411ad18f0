"""The issues that a chunk's text can have."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lexchunk.layout.pages.own_headers import occurrences
from lexchunk.model.stages import OwnHeader
from lexchunk.text import prose

_OPENERS = re.compile(rf"[{prose.OPENERS}\s]*")
_BAD_FIRST = ".!?,;:-"
_OPENING_WORDS = prose.words(
    """The This These Those That There Under However Although Because Accordingly Therefore Moreover Thus
    Furthermore When While After Before If It We He She They In On For As At But Pursuant Since"""
)
# "it involved Under the terms". Words that start sentences but no names, between two lower-case words.
_SPLICE = re.compile(
    rf"""[{"".join({word[0] for word in _OPENING_WORDS})}] (?<=[a-z]{{2}}\ .)
    (?: {"|".join(f"(?<={word[0]}){word[1:]}" for word in _OPENING_WORDS)} ) ,? \ + (?!re\b) [a-z]""",
    re.VERBOSE,
)


def starts_badly(text: str) -> bool:
    start = _OPENERS.match(text).end()  # type: ignore[union-attr]
    if label := prose.LIST_LABEL.match(text) or prose.LIST_LABEL.match(text, start):
        first = text[label.end() : label.end() + 1]
        return first != "" and first in _BAD_FIRST
    first = text[start : start + 1]
    return first.islower() or (first != "" and first in _BAD_FIRST)


def holds_header(text: str, headers: Sequence[OwnHeader]) -> bool:
    return any(header.opening in text and any(occurrences(header, text)) for header in headers)


def ends_badly(text: str) -> bool:
    """A dash on its own ends the words of a speaker who was interrupted."""
    return not (
        text.endswith(" -") or prose.ends_closed(text) or prose.ends_lead_in(text) or prose.ends_list_item(text)
    )


def dangles(text: str) -> bool:
    """`agreed to.` ends a sentence; `agreed to` and `agreed to...` don't."""
    if text.endswith("..."):
        return prose.last_word(text[:-3]) in prose.DANGLING_WORDS
    return text[-1] != "." and prose.last_word(text) in prose.DANGLING_WORDS and not prose.ends_list_item(text)


def has_splice(text: str, start: int, end: int) -> bool:
    """Another sentence begins inside this one. Not after a capitalised word: `Judging Under the Act` is a title."""
    while match := _SPLICE.search(text, start, end):
        at, start = match.span()
        if prose.last_word(text[max(0, at - 30) : at - 1]).islower():
            return True
    return False
