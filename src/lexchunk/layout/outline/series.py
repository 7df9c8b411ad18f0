"""Finds the word that a document has for its own divisions, such as `Amendment`, `Canon` or `Principle`."""

from __future__ import annotations

import re
from itertools import pairwise

from lexchunk.layout.labels import SECTION, TIERS, Label, Reading
from lexchunk.layout.outline.body import Body
from lexchunk.text.roman import ROMANS

_NAMED = re.compile(r"([A-Z][A-Za-z-]{3,15}) +(\d{1,3}|[IVXL]{1,6})(?:[.:]?$|[.:]? *[-–—:] *|[.:]? +(?=[A-Z(]))")
_NO_DIVISIONS = frozenset(["page", "table", "figure", "example", "note", "year", *TIERS])
_LONGEST_HEADING = 130
_FEWEST = 3
_LEAST_SHARE = 0.25
"""`Phase 1` to `Phase 3` within one clause divide only that."""


def find_series(body: Body) -> dict[int, tuple[Label, int]]:
    """The labels of each word whose numbers count up from one, by their passages, and where their titles start."""
    by_word: dict[str, dict[int, tuple[Label, int]]] = {}
    for index, text in enumerate(body.first_lines) if not body.reports else ():
        named = _NAMED.match(text) if len(text) < _LONGEST_HEADING else None
        if named and (word := named[1].lower()) not in _NO_DIVISIONS and body.passages[index].kind == "text":
            number = int(named[2]) if named[2].isdecimal() else ROMANS.get(named[2].lower(), 0)
            label = Label(f"{named[1]} {named[2]}", named[2], word, "", (Reading(word, SECTION, (number,)),))
            by_word.setdefault(word, {})[index] = label, named.end()
    return {index: found for series in by_word.values() if _divides(body, series) for index, found in series.items()}


def _divides(body: Body, series: dict[int, tuple[Label, int]]) -> bool:
    numbers = [label.readings[0].value[0] for label, _ in series.values()]
    counts = numbers[0] == 1 and all(after == number + 1 for number, after in pairwise(numbers))
    reach = body.starts[max(series)] - body.starts[min(series)]
    return len(numbers) >= _FEWEST and counts and reach > _LEAST_SHARE * len(body.text)
