"""Everything in a text that may refer to an endnote, and which of those belongs to which note."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexchunk.layout.notes.labels import TO_DIGITS
from lexchunk.layout.notes.markers import SURE, strength_at
from lexchunk.model.source import Mark
from lexchunk.text import prose

_IN_PARENTHESES = re.compile(r"\((?:(?<=\S \()|(?<=\b[A-Za-z]\()(?<![\w(]..)) ?(\*?\d{1,3}|\*) ?\)(?!\()")
_IN_BRACKETS = re.compile(r"\[(?:\^|FN|fn)?(\d{1,3}|\*)\]")
_SLASHED = re.compile(r"[/\\](?<![\d/].)(\d{1,3})(?![\w-]|/\d)")
_RAISED = re.compile("[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}")
_GLUED = re.compile(r"""[1-9*](?<=[a-z.,;:?!”"’')\]].)\d{0,2}""")
# A number after one of these words names a provision, or repeats an amount.
_NO_MARKER_AFTER = prose.words(
    """at in of to and or see under from by through than para paras paragraph paragraphs subparagraph subparagraphs
    section sections subsection subsections clause clauses point points item items recital recitals rule article
    one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty"""
)
_LOOKAHEAD = 2
"""A marker is passed over if those of this many later notes all come before it."""


class Reference(NamedTuple):
    start: int
    name: str
    is_sure: bool = True


def references(text: str, end: int, form: str, raised: Sequence[Mark]) -> list[Reference]:
    """In order, for notes whose labels have that form. Where the reader saw raised markers, those are all."""
    if raised:
        return [Reference(mark.start, mark.label or "") for mark in raised]
    if form == "()":
        return list(_enclosed(_IN_PARENTHESES, text, end))
    if form == "i":
        return []
    if form == "/":
        return [Reference(match.start(), match[1]) for match in _SLASHED.finditer(text, 0, end)]
    found = list(_enclosed(_IN_BRACKETS, text, end))
    if not text.isascii():
        found += [Reference(m.start(), m[0].translate(TO_DIGITS)) for m in _RAISED.finditer(text, 0, end)]
    if form != "[]":
        glued = _GLUED.finditer(text, 0, end)
        found += [Reference(m.start(), m[0]) for m in glued if strength_at(text, m.start(), m[0]) == SURE]
    return sorted(found)


def _enclosed(pattern: re.Pattern[str], text: str, end: int) -> Iterator[Reference]:
    """`the Council (2).` and `agreed.[2]` are sure, a cell's `A(2)` may be one, and `paragraph (2)` is none."""
    for match in pattern.finditer(text, 1, end):
        before, after = text[max(0, match.start() - 20) : match.start()], text[match.end() : match.end() + 1]
        word = before.rstrip(" ").rpartition(" ")[2]
        if not word or word[-1].isspace():
            continue
        is_padded = match[0][1] == " "
        if before[-1] != " " or is_padded:
            yield Reference(match.start(), match[1], is_padded or match[0][0] == "[")
        elif (
            word.lower() not in _NO_MARKER_AFTER
            and word[-1] not in ":;,—"
            and not (len(word) < 4 and word[0].isdigit())
        ):
            yield Reference(match.start(), match[1], after in ",.;:\n" or (match[0][0] == "[" and word[-1] == "."))


def match_references(names: Sequence[str], found: Sequence[Reference]) -> list[Reference | None]:
    """Each note's marker, if it has one. Markers come in the order of their notes."""
    by_name: dict[str, list[Reference]] = defaultdict(list)
    for reference in found:
        by_name[reference.name].append(reference)

    def first(name: str, after: int) -> Reference | None:
        index = bisect_right(by_name[name], after, key=lambda reference: reference.start)
        return by_name[name][index] if index < len(by_name[name]) else None

    markers: list[Reference | None] = []
    anchor = -1
    for index, name in enumerate(names):
        marker = first(name, anchor)
        later = [first(other, anchor) for other in names[index + 1 : index + 1 + _LOOKAHEAD]]
        if marker and len(later) == _LOOKAHEAD and all(other and other.start < marker.start for other in later):
            following = first(names[index + 1], marker.start)
            marker = marker if following else None
        markers.append(marker)
        anchor = marker.start if marker else anchor
    return markers
