"""Automatic numbering (17.9): the `4.2` and `(b)` of a contract are nowhere in its text."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lexchunk.readers.markup.numerals import whole_number
from lexchunk.readers.word.elements import VAL, Element, Properties, W, child, children, is_on, properties_of, value
from lexchunk.readers.word.number_formats import formatted
from lexchunk.readers.word.styles import Styles
from lexchunk.text.symbols import symbol_text

_PLACEHOLDER = re.compile(r"%([1-9])")
_DEPTHS = range(9)
_LONGEST_TEMPLATE = 100
_TICKS = frozenset("☐☑☒✓✔✗✘")
_FORMATS = {"1": "decimal", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
# The lists that a LISTNUM field may name though no document defines them.
_BUILT_IN_LEVELS = {
    "numberdefault": "1) a) i) (1) (a) (i) 1. a. i.",
    "outlinedefault": "I. A. 1. a) (1) (a) (i) (a) (i)",
    "legaldefault": "1. 1. 1. 1. 1. 1. 1. 1. 1.",
}


@dataclass
class Level:
    start: int
    format: str
    template: str
    restarts_below: int
    """An item at a depth less than this makes the level start again."""
    is_legal: bool = False
    """Every level is shown in digits: `Section 4.01` under `ARTICLE IV`."""
    style_id: str | None = None
    element: Element = None

    @cached_property
    def paragraph(self) -> Properties:
        return properties_of(child(self.element, "pPr"))

    @cached_property
    def run(self) -> Properties:
        return properties_of(child(self.element, "rPr"))

    @cached_property
    def counts(self) -> bool:
        return self.format not in ("bullet", "none") and "%" in self.template


class List(NamedTuple):
    id: str
    definition: str
    """Lists with one definition continue one another."""
    levels: dict[int, Level]
    starts: dict[int, int]
    """By depth, the number that the list's first item takes. Later items, at any depth, count as usual."""


class Lists:
    """A document defines many more lists than it uses, so each is read when it is first needed."""

    def __init__(self, styles: Styles) -> None:
        self._styles, root = styles, styles.package.part("numbering")
        self._definitions = {item.get(W + "abstractNumId"): item for item in children(root, "abstractNum")}
        self._instances = {item.get(W + "numId"): item for item in children(root, "num")}
        self._by_id: dict[str | None, List | None] = {None: None, "0": None}

    @cached_property
    def _ids_by_name(self) -> dict[str, str]:
        definitions = {
            key: self._definitions.get(value(item, "abstractNumId")) for key, item in self._instances.items()
        }
        return {name.lower(): key for key, item in reversed(definitions.items()) if (name := value(item, "name"))}

    @cached_property
    def _keys_by_style(self) -> dict[str | None, str]:
        return {value(item, "styleLink"): key for key, item in self._definitions.items()}

    def named(self, name: str) -> List | None:
        """The list that a LISTNUM field means."""
        return BUILT_IN.get(name.lower()) or self._with_id(self._ids_by_name.get(name.lower()))

    def _with_id(self, list_id: str | None) -> List | None:
        if list_id not in self._by_id:
            instance = self._instances.get(list_id)
            key = value(instance, "abstractNumId")
            if link := value(self._definitions.get(key), "numStyleLink"):
                linked = self._instances.get(self._styles.named(link).paragraph.get("numId"))
                key = self._keys_by_style.get(link) or value(linked, "abstractNumId")
            levels, starts = _levels(self._definitions.get(key)), {}
            for override in children(instance, "lvlOverride"):
                levels |= _levels(override)
                if start := value(override, "startOverride"):
                    starts[whole_number(override.get(W + "ilvl"), 0)] = whole_number(start, 1)
            self._by_id[list_id] = List(list_id, key, levels, starts) if list_id and key else None
        return self._by_id[list_id]

    def place_of(self, own: Properties, style_id: str | None, style: Properties) -> tuple[List, int] | None:
        """The list and the depth of a paragraph that has these properties of its own and of its style."""
        found = self._with_id(own.get("numId", style.get("numId")))
        if found is None:
            return None
        linked = (depth for depth, level in found.levels.items() if style_id and level.style_id == style_id)
        depth = whole_number(own.get("ilvl"), next(linked, whole_number(style.get("ilvl"), 0)))
        return (found, depth) if depth in found.levels else None


class ListCounter:
    """Counts the items of every list through one story: the body, the text boxes or the notes."""

    def __init__(self) -> None:
        self.latest: tuple[List, int] | None = None
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[str] = set()

    def next_label(self, numbered: List, depth: int, start: int | None = None) -> str:
        """Counts one more item, and gives what Word prints before it."""
        levels, counts, level = numbered.levels, self._counts[numbered.definition], numbered.levels[depth]
        self.latest = numbered, depth
        if start is None and depth in numbered.starts and numbered.id not in self._begun:
            self._begun.add(numbered.id)
            start = numbered.starts[depth]
        counts[depth] = counts.get(depth, level.start - 1) + 1 if start is None else start
        for other in levels:
            if other < depth:  # A list that begins at `1.1.1` goes on to `1.2`.
                counts.setdefault(other, levels[other].start)
            elif depth < levels[other].restarts_below:
                counts.pop(other, None)
        if level.format == "bullet":
            return _bullet(level)

        def number(match: re.Match[str]) -> str:
            shown = int(match[1]) - 1
            if shown > depth or shown not in levels or levels[shown].format == "bullet":
                return ""
            format = levels[shown].format
            return formatted(
                counts[shown], "decimal" if level.is_legal and format not in ("decimalZero", "none") else format
            )

        return _PLACEHOLDER.sub(number, level.template).strip()


def number_format(parent: Element | None) -> str | None:
    """That of a level or of the notes. Word offers a custom format first, and then one that older programs know."""
    found = None if parent is None else next(parent.iter(W + "numFmt"), None)
    return None if found is None else found.get(W + "format") or found.get(VAL)


def _bullet(level: Level) -> str:
    """A tick box or a word says something. Any other bullet is written as the plain one."""
    shown = symbol_text(level.run.get("rFonts", ""), level.template).strip()
    return shown if not shown or shown in _TICKS or (len(shown) > 1 and "%" not in shown) else "•"


def _levels(parent: Element | None) -> dict[int, Level]:
    levels = {}
    for level in children(parent, "lvl"):
        if (depth := whole_number(level.get(W + "ilvl"), 0)) in _DEPTHS:
            own = properties_of(level)
            levels[depth] = Level(
                start=whole_number(own.get("start"), 0),
                format=number_format(level) or "decimal",
                template=own.get("lvlText", "")[:_LONGEST_TEMPLATE],
                restarts_below=min(whole_number(own.get("lvlRestart"), depth), depth),
                is_legal=is_on(own, "isLgl"),
                style_id=own.get("pStyle"),
                element=level,
            )
    return levels


def _built_in(name: str) -> List:
    levels = {}
    for depth, example in enumerate(_BUILT_IN_LEVELS[name].split()):
        sign = example.strip("().")
        outer = "".join(f"%{other + 1}." for other in range(depth)) if name == "legaldefault" else ""
        levels[depth] = Level(1, _FORMATS[sign], outer + example.replace(sign, f"%{depth + 1}"), depth)
    return List(name, name, levels, {})


BUILT_IN = {name: _built_in(name) for name in _BUILT_IN_LEVELS}
