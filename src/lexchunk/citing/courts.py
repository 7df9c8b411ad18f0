"""Finds a court in courts-db by the words of its name, in any order.

The library's own search spends 0.4 s of each process compiling patterns, and misses a name with a division after it.
"""

import re
from functools import cache, lru_cache
from itertools import chain
from typing import Any, NamedTuple

from lexchunk.text import prose

Entry = dict[str, Any]

_LONGEST_NAME = 300
_DIVISION = re.compile(r"(?i)\b(?:north|south|east|west)ern division|(?:central|middle) division")
_WORD = re.compile(r"[a-z\d]+")
_OPTIONAL = re.compile(r"(?<=[a-z,])\?|\\+(?=\.)")
_SHORTENED = {
    "u s": "us", "united states": "us", "united state": "us", "d c": "district columbia", "n d": "northern district",
    "s d": "southern district", "e d": "eastern district", "w d": "western district", "m d": "middle district",
    "c d": "central district", "d": "district", "courts": "court", "1st": "first", "2d": "second", "2nd": "second",
    "3d": "third", "3rd": "third", "4th": "fourth", "5th": "fifth", "6th": "sixth", "7th": "seventh", "8th": "eighth",
    "9th": "ninth", "10th": "tenth", "11th": "eleventh", "west virginia": "westvirginia",
    "appellate division": "appellatedivision", "appellate term": "appellateterm",
}  # fmt: skip
_SHORTENING = re.compile(rf"\b(?:{'|'.join(_SHORTENED)})\b")
_FILLERS = prose.words("the of for in and at state commonwealth s")
_KINDS = prose.words(
    """appeal appeals bankruptcy board chancery circuit civil claims commission criminal family juvenile municipal panel
    probate superior supreme tax us appellatedivision appellateterm"""
)
"""A name with one more of these is another court's."""


class Court(NamedTuple):
    id: str
    abbreviation: str
    """As in a citation: `1st Cir.`"""
    is_sitting: bool


@lru_cache(maxsize=1024)
def find_court(name: str | None) -> Court | None:
    """The court with the fullest name among these words. Others may follow it, such as those of a division."""
    if not name:
        return None
    words = _words(_DIVISION.sub("", name[:_LONGEST_NAME]))
    places = [place for place in _entries() if place <= words]
    found = {
        (len(key), court.is_sitting, court)
        for place in places
        for key, court in _names(place)
        if key <= words and _is_same_court(key, words, is_federal=not place)
    }
    best = max(found, default=None)
    if best is None:  # An export may give the id or the abbreviation.
        entries = chain.from_iterable(_entries().values())
        named = [entry for entry in entries if name in (entry["id"], entry.get("citation_string"))]
        return _court(named[0]) if len(named) == 1 else None
    return best[2] if sum(other[:2] == best[:2] for other in found) == 1 else None


def _is_same_court(key: frozenset[str], words: frozenset[str], is_federal: bool) -> bool:
    """Louisiana has a `First Circuit` too, so a federal court's name with more words must say `United States`."""
    if not is_federal:
        return _KINDS.isdisjoint(words - key)
    rest = words - key - {"us"}
    return not rest or ("us" in words and len(key - {"us"}) > 2 and _KINDS.isdisjoint(rest))


def _words(name: str) -> frozenset[str]:
    plain = " ".join(_WORD.findall(name.lower()))
    return frozenset(_SHORTENING.sub(lambda match: _SHORTENED[match[0]], plain).split()) - _FILLERS


def _court(entry: Entry) -> Court:
    abbreviation = (entry.get("citation_string") or "").replace("SCOTUS", "U.S.")
    return Court(entry["id"], abbreviation, any(not dates["end"] for dates in entry["dates"]))


@cache
def _entries() -> dict[frozenset[str], list[Entry]]:
    """By the words of their state, which are none for the federal courts."""
    from courts_db import courts  # It reads 2 MB.

    by_place: dict[str, list[Entry]] = {}
    for entry in courts:
        by_place.setdefault("" if entry.get("system") in ("federal", "special") else entry["location"], []).append(
            entry
        )
    return {_words(place): entries for place, entries in by_place.items()}


@cache
def _names(place: frozenset[str]) -> list[tuple[frozenset[str], Court]]:
    """A state court's district or county counts as the court, so that one filter finds them all."""
    by_id = {entry["id"]: entry for entry in _entries()[place]}
    names = []
    for entry in by_id.values():
        patterns = entry["regex"] + entry.get("examples", []) if place or entry["type"] == "special" else ()
        spelt = (_OPTIONAL.sub("", pattern) for pattern in patterns if "(" not in pattern)
        keys = {key for key in map(_words, (entry["name"], *spelt)) if len(key) > 1}
        whole = entry
        while place and (parent := by_id.get(whole.get("parent"), whole)) is not whole and _is_part(whole, parent):
            whole = parent
        names += [(key, _court(whole)) for key in keys]
    return names


def _is_part(entry: Entry, parent: Entry) -> bool:
    return entry["type"] == parent["type"] or _words(parent["name"]) <= _words(entry["name"])
