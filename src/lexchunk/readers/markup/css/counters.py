"""The numbers that a browser puts in front of list items, and the text that a style sheet generates from counters."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Any

import tinycss2

from lexchunk.readers.markup.css.cascade import Declarations, Matched
from lexchunk.readers.markup.css.computed import CssStyle, cascaded
from lexchunk.readers.markup.elements import Element, name_of
from lexchunk.readers.markup.numerals import numeral

_ITEM = "list-item"
_ANY = "*"
_LISTS = ("ol", "ul", "menu", "dir")
_CHANGE = re.compile(r"([A-Za-z_][\w-]*+)(?:\s++(-?\d{1,8}))?")
_FUNCTION = re.compile(r"[\w-]*+\(.*\)")
_INTEGER = re.compile(r"\s*+([-+]?\d{1,8})")
_NUMERALS = {"": "1", "decimal": "1", "lower-roman": "i", "upper-roman": "I", "decimal-leading-zero": "01"}
_LATIN = "abcdefghijklmnopqrstuvwxyz"
_ALPHABETS = {
    **dict.fromkeys(("lower-alpha", "lower-latin"), _LATIN),
    **dict.fromkeys(("upper-alpha", "upper-latin"), _LATIN.upper()),
    "lower-greek": "αβγδεζηθικλμνξοπρστυφχψω",
}
_CHANGES = ("reset", "increment", "set")
_MOST_LEVELS = 12


class Counters:
    def __init__(self) -> None:
        self._values: dict[str, list[int]] = defaultdict(list)
        """For each name, the counters in scope, outermost first."""
        self._made: list[tuple[int, str, bool]] = []
        """For each counter: the depth of the element that made it, its name, and whether it ends with that element."""
        self._unknown: set[str] = set()
        """The counters whose values we can't work out."""
        self.deepest = 0

    @property
    def list_depth(self) -> int:
        return len(self._values[_ITEM])

    def enter(self, element: Element, style: CssStyle, matched: Matched | None, depth: int) -> tuple[str, str, str]:
        """Counts the element. Gives its number, and any other text that is generated before it and after it."""
        if style.counts:
            self._count(element, style.values, depth)
        before, after, marker = map(_shown, matched[1:]) if matched else ({}, {}, {})
        label = text = ""
        if style.values.get("display") == _ITEM:
            label = self._generated(marker["content"], element) if marker else self._item_label(style)
        if before:
            self._count(element, before | {"display": ""}, depth + 1)
            text = self._generated(before["content"], element)
            if "counter" in before["content"] and not label:
                label, text = text, ""
        return label, text, self._generated(after["content"], element) if after else ""

    def _count(self, element: Element, values: dict[str, str], depth: int) -> None:
        """Applies the counter properties of an element, or of the text generated before it."""
        changes = [values.get(f"counter-{how}", "") for how in _CHANGES]
        for change in changes:
            if "(" in change:  # Where even the name is not given, it may be any of them.
                names = [name for name, _ in _changes(_FUNCTION.sub("", change))]
                self._unknown.update(names or [_ANY])
        resets, steps, settings = (dict(_changes(change)) for change in changes)
        if name_of(element) in _LISTS and "content" not in values and resets.get(_ITEM) is None:
            resets[_ITEM] = _before_first_item(element)
        if values.get("display") == _ITEM:
            steps.setdefault(_ITEM, -1 if _is_reversed(element.getparent()) else 1)
            if (given := _integer(element.get("value"))) is not None:
                settings.setdefault(_ITEM, given)
        for name, value in resets.items():
            self._reset(name, value or 0, depth)
        for name in {**steps, **settings}:
            if not self._values[name]:
                self._reset(name, 0, depth)
        for name, step in steps.items():
            self._values[name][-1] += 1 if step is None else step
        for name, value in settings.items():
            self._values[name][-1] = value or 0

    def leave(self, depth: int) -> None:
        """A counter lasts through its element's later siblings, unless it is nested in another of its name."""
        while self._made and self._made[-1][0] + self._made[-1][2] > depth:
            self._values[self._made.pop()[1]].pop()
        self.deepest = self._made[-1][0] if self._made else 0

    def _item_label(self, style: CssStyle) -> str:
        """A list item's number; nothing for a bullet."""
        kind = style.list_style
        if kind.startswith(('"', "'")):
            return self._generated(kind, None)
        return self._generated(f'counter({_ITEM}, {kind}) "."', None)

    def _generated(self, content: str, element: Element | None) -> str:
        """The value of a `content` property. Bullets and icons, which have no letter or digit, are left out."""
        pieces = [self._piece(token, element) for token in _tokens(content)]
        text = "" if None in pieces else "".join(filter(None, pieces))
        return text if any(char.isalnum() or char in "§¶$%()[]“”" for char in text) else ""

    def _piece(self, token: Any, element: Element | None) -> str | None:
        """None for what we can't work out."""
        if token.type != "function":
            return str(token.value) if token.type == "string" else ""
        name, *rest = [each.value for each in token.arguments if each.type in ("ident", "string")] or [""]
        if token.lower_name == "attr":
            return "" if element is None else dict(element.attrib).get(name, "")
        is_known = name not in self._unknown and _ANY not in self._unknown
        if not is_known or any(each.type == "function" for each in token.arguments):
            return None
        levels = self._values[name][-_MOST_LEVELS:] or [0]
        if token.lower_name == "counter":
            return _spelled(levels[-1], "".join(rest))
        if token.lower_name == "counters" and rest and _spelled(1, kind := "".join(rest[1:])):
            return str(rest[0]).join(_spelled(level, kind) or "" for level in levels)
        return "" if token.lower_name == "url" else None

    def _reset(self, name: str, value: int, depth: int) -> None:
        for index in range(len(self._made) - 1, -1, -1):
            if self._made[index][0] < depth:
                break
            if self._made[index][1] == name:  # An earlier sibling's counter is replaced.
                self._values[name][-1] = value
                return
        self._made.append((depth, name, bool(self._values[name])))
        self._values[name].append(value)
        self.deepest = depth


@lru_cache(maxsize=256)
def _shown(declarations: Declarations) -> dict[str, str]:
    """The properties of generated text; none if there is no such text."""
    values = cascaded(declarations)
    return values if values.get("content", "none") not in ("none", "normal") and values.get("display") != "none" else {}


@lru_cache(maxsize=256)
def _changes(value: str) -> tuple[tuple[str, int | None], ...]:
    return tuple((name, int(number) if number else None) for name, number in _CHANGE.findall(value) if name != "none")


@lru_cache(maxsize=256)
def _tokens(content: str) -> list[Any]:
    return list(tinycss2.parse_component_value_list(content))


def _is_reversed(holder: Element | None) -> bool:
    return holder is not None and "reversed" in holder.attrib


def _before_first_item(ordered_list: Element) -> int:
    start = _integer(ordered_list.get("start"))
    if _is_reversed(ordered_list):
        return (sum(name_of(child) == "li" for child in ordered_list) if start is None else start) + 1
    return 0 if start is None else start - 1


def _integer(text: str | None) -> int | None:
    match = _INTEGER.match(text or "")
    return int(match[1]) if match else None


def _spelled(number: int, kind: str) -> str | None:
    """None for a bullet, and for a style that we don't know. A browser follows `z` with `aa`, `ab`."""
    alphabet = _ALPHABETS.get(kind.lower())
    if alphabet is None and kind.lower() not in _NUMERALS:
        return None
    if alphabet is None or number < 1:
        return numeral(number, _NUMERALS.get(kind.lower(), "1"))
    letters = ""
    while number:
        number, index = divmod(number - 1, len(alphabet))
        letters = alphabet[index] + letters
    return letters
