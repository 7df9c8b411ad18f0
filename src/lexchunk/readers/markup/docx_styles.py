"""Word's styles and automatic numbering: the `4.2` and `(b)` of a contract are nowhere in its text."""

from __future__ import annotations

import re
from typing import NamedTuple

from lexchunk.readers.markup.numerals import numeral, whole_number
from lexchunk.readers.markup.vocabulary import Element

_NUMERAL_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}
_PLACEHOLDER = re.compile(r"%([1-9])")
_HEADING_NAME = re.compile(r"heading ?([1-9])")
_BODY_LEVEL = 9
_LONGEST_CHAIN = 20


def child(element: Element | None, name: str) -> Element | None:
    return None if element is None else next(element.iterchildren(f"{{*}}{name}"), None)


def children(element: Element | None, name: str) -> list[Element]:
    return [] if element is None else list(element.iterchildren(f"{{*}}{name}"))


def attribute(element: Element | None, name: str) -> str | None:
    """Whichever of Word's two namespaces the element is in."""
    if element is None or not isinstance(element.tag, str):
        return None
    return element.get(element.tag[: element.tag.find("}") + 1] + name)  # type: ignore[no-any-return]


def _value(element: Element | None, name: str) -> str | None:
    return attribute(child(element, name), "val")


class Style(NamedTuple):
    name: str = ""
    level: int = 0
    """Of a heading, from 1."""
    list_id: str | None = None
    list_level: int = 0

    def overridden(self, properties: Element | None) -> Style:
        outline, numbering = _value(properties, "outlineLvl"), child(properties, "numPr")
        level = whole_number(outline, _BODY_LEVEL)
        return self._replace(
            level=self.level if outline is None else level + 1 if level < _BODY_LEVEL else 0,
            list_id=_value(numbering, "numId") or self.list_id,
            list_level=whole_number(_value(numbering, "ilvl"), self.list_level),
        )


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._elements = {attribute(style, "styleId"): style for style in children(root, "style")}
        self._resolved: dict[str, Style] = {}

    def of(self, properties: Element | None) -> Style:
        """The style of a paragraph that has these properties."""
        return self.named(_value(properties, "pStyle")).overridden(properties)

    def named(self, style_id: str | None, chain: int = 0) -> Style:
        if style_id is None or chain > _LONGEST_CHAIN:
            return Style()
        if style_id not in self._resolved:
            element = self._elements.get(style_id)
            name = (_value(element, "name") or style_id).lower()
            base, heading = self.named(_value(element, "basedOn"), chain + 1), _HEADING_NAME.fullmatch(name)
            style = base._replace(name=name, level=int(heading[1]) if heading else base.level)
            self._resolved[style_id] = style.overridden(child(element, "pPr"))
        return self._resolved[style_id]


class _Level(NamedTuple):
    start: int
    format: str | None
    template: str
    is_legal: bool
    """Outer levels are shown in digits: `Section 4.01` under `ARTICLE IV`."""


class _List(NamedTuple):
    levels: dict[int, _Level]
    counts: dict[int, int]
    """Shared by lists with one definition, which continue one another."""
    restarts: dict[int, int]


class Numbering:
    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        abstracts = children(root, "abstractNum")
        definitions = {attribute(item, "abstractNumId"): _List(_levels(item), {}, {}) for item in abstracts}
        by_style = {_value(item, "styleLink"): attribute(item, "abstractNumId") for item in abstracts}
        for item in abstracts:
            if (link := _value(item, "numStyleLink")) and link in by_style:
                definitions[attribute(item, "abstractNumId")] = definitions[by_style[link]]
        self._lists: dict[str | None, _List] = {}
        for item in children(root, "num"):
            if definition := definitions.get(_value(item, "abstractNumId")):
                levels, restarts = dict(definition.levels), {}
                for override in children(item, "lvlOverride"):
                    levels |= _levels(override)
                    if start := _value(override, "startOverride"):
                        restarts[whole_number(attribute(override, "ilvl"), 0)] = whole_number(start, 1)
                self._lists[attribute(item, "numId")] = _List(levels, definition.counts, restarts)

    def next_label(self, properties: Element | None) -> str | None:
        """Counts one more paragraph with these properties, and gives what Word prints before it."""
        style = self._styles.of(properties)
        numbered = self._lists.get(style.list_id) if style.list_id else None
        if numbered is None or style.list_level not in numbered.levels:
            return None
        levels, counts, restarts = numbered
        depth, level = style.list_level, levels[style.list_level]
        counts[depth] = restarts.pop(depth, counts.get(depth, level.start - 1) + 1)
        for other in levels:
            if other > depth:
                counts.pop(other, None)
            else:
                counts.setdefault(other, levels[other].start)
        if level.format == "bullet":
            return "•"

        def number(match: re.Match[str]) -> str:
            shown = int(match[1]) - 1
            if shown not in levels or levels[shown].format == "none":
                return ""
            numerals = _NUMERAL_STYLES.get(levels[shown].format or "", "1")
            return numeral(counts.get(shown, 1), "1" if level.is_legal and numerals != "01" else numerals)

        return _PLACEHOLDER.sub(number, level.template)


def _levels(parent: Element) -> dict[int, _Level]:
    return {
        min(whole_number(attribute(level, "ilvl"), 0), _BODY_LEVEL): _Level(
            start=whole_number(_value(level, "start"), 1),
            format=_value(level, "numFmt"),
            template=(_value(level, "lvlText") or "")[:100],
            is_legal=child(level, "isLgl") is not None,
        )
        for level in children(parent, "lvl")
    }
