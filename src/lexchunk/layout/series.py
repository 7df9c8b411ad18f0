"""Finds the word that a document has for its own divisions, such as `Amendment`, `Canon` or `Principle`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from lexchunk.layout.draft import Draft
from lexchunk.layout.labels import SECTION, TIERS, Label, Reading, read_label
from lexchunk.text.roman import ROMANS

_NAMED = re.compile(
    r"""( [A-Z][A-Za-z-]{3,15} | [A-Z][A-Z\ ]{3,30}(?=\ NO\.) ) (?:\ N[Oo]\.)? \ + (\d{1,3}|[IVXL]{1,6})
    (?: [.:]?$ | [.:]?\ *[-–—:]\ * | [.:]?\ +(?=[A-Z(]) )""",
    re.VERBOSE,
)
_NO_DIVISIONS = frozenset(["page", "table", "figure", "example", "note", "year", *TIERS])
_REPLIES = ("RESPONSE", "ANSWER", "OBJECTION")
"""These lie within the request that they answer."""
_LONGEST_HEADING, _LONGEST_NAME = 130, 40
_FEWEST = 3
_LEAST_SHARE = 0.25
"""`Phase 1` to `Phase 3` within one clause divide only that."""

_Series = dict[int, tuple[Label, int]]


def find_series(draft: Draft, heads: Sequence[str]) -> _Series:
    """The labels of each word whose numbers count up from one, by their heads, and where their titles start."""
    by_word: dict[str, _Series] = {}
    has_sections = draft.numbering.sign != "¶"
    has_requests = not draft.courts.decides and "NO." in draft.text and " NO. " in draft.text  # the first is quicker
    for index, text in enumerate(heads) if has_sections or has_requests else ():
        is_numbered = has_requests and " NO. " in text[:_LONGEST_NAME] and not text.startswith(_REPLIES)
        named = _NAMED.match(text) if is_numbered or (has_sections and len(text) < _LONGEST_HEADING) else None
        if named and (word := named[1].lower()).split()[-1] not in _NO_DIVISIONS and not read_label(text):
            number = int(named[2]) if named[2].isdecimal() else ROMANS.get(named[2].lower(), 0)
            label = Label(text[: named.end(2)], named[2], word, "", (Reading(word, SECTION, (number,)),))
            by_word.setdefault(word, {})[index] = label, named.end()
    dividing = [series for series in by_word.values() if _divides(len(heads), series)]
    if any(map(_has_number_sign, dividing)):  # one request for documents may follow many interrogatories
        dividing += [
            series for series in by_word.values() if _has_number_sign(series) and _numbers(series) in ([1], [1, 2])
        ]
    return {index: found for series in dividing for index, found in series.items()}


def _has_number_sign(series: _Series) -> bool:
    return all(" NO. " in label.printed for label, _ in series.values())


def _numbers(series: _Series) -> list[int]:
    return [label.readings[0].value[0] for label, _ in series.values()]


def _divides(heads: int, series: _Series) -> bool:
    """A second set of interrogatories counts on from the first."""
    numbers = _numbers(series)
    counts = (numbers[0] == 1 or _has_number_sign(series)) and all(b == a + 1 for a, b in pairwise(numbers))
    return len(numbers) >= _FEWEST and counts and max(series) - min(series) > _LEAST_SHARE * heads
