"""Says where a chunk is, as a lawyer would cite it."""

from __future__ import annotations

import re

from lexchunk.model.outline import ROOT
from lexchunk.model.stages import Frame, Place

# `sch. 2, ¶ 3(a)(i)` is the scope `sch. 2, `, the sign `¶`, the number `3`, and the subdivisions `(a)(i)`.
_CITATION = re.compile(r"(?P<scope>.*, |)(?P<sign>\S+) (?P<number>[^\s(]*)(?P<subdivisions>(?:\([^()]+\))*)")
_SUBDIVISION = re.compile(r"\([^()]+\)")
_DOUBLED = {"§": "§§", "¶": "¶¶", "s.": "ss.", "s": "ss", "r.": "rr.", "r": "rr", "cl.": "cls.", "p.": "pp."}
_LABEL_PADDING = 4
"""The stop and spaces that may lie between two labels that open one line: `14. (1) The Minister may…`"""


class Pinpointer:
    def __init__(self, frame: Frame) -> None:
        self._index = frame.outline
        self._sections, self._citations = frame.sections, frame.citations

    def locate_note(self, note: Place) -> tuple[str | None, str | None]:
        """The `section_id` of the note's marker, and the note's own `pinpoint`."""
        section = ROOT if note.marker is None else self._index.at(note.marker)
        return self._id(section), f"n.{note.footnote_label}" if note.footnote_label else None

    def locate(self, start: int, end: int) -> tuple[str | None, str | None]:
        """The `section_id` and `pinpoint` of that range of the body."""
        if not self._sections:
            return None, None
        index = self._index
        touched = index.touched(start, end)
        if len(touched) == 1:
            section = index.cited(touched[0])
            return self._id(touched[0]), None if section == ROOT else self._citations[section]
        cited = [section for section in map(index.cited, touched) if section != ROOT]
        return self._id(index.common(touched[0], touched[-1])), self._cite(cited, start, end) if cited else None

    def _id(self, section: int) -> str | None:
        return None if section == ROOT else self._sections[section].section_id

    def _cite(self, cited: list[int], start: int, end: int) -> str | None:
        index, sections = self._index, self._sections
        first, last = cited[0], cited[-1]
        while first < last and sections[first].end_char > end and self._is_only_a_label(first, start):
            first += 1
        common = index.common(first, last)
        if common in (first, last):
            return self._citations[common]
        # A provision that is there in full is cited without its children: `(a)–(b)`, not `(a)–(b)(3)`.
        while (above := index.cited(index.parents[last])) > common and sections[above].end_char <= end:
            last = above
        while (above := index.cited(index.parents[first])) > common and sections[above].start_char >= start:
            first = above
        return cite_range(self._citations[first] or "", self._citations[last] or "")

    def _is_only_a_label(self, section: int, start: int) -> bool:
        """From `start`, nothing but its label comes before its first child: `(b)(1) The seller…`"""
        outer, inner = self._sections[section : section + 2]
        is_cited_child = self._index.parents[section + 1] == section and self._citations[section + 1] is not None
        return is_cited_child and inner.start_char - start <= len(outer.label or "") + _LABEL_PADDING


def cite_range(first: str, last: str) -> str:
    """`§ 4.2(a)–(c)`, `§§ 4.2–4.3`, `Arts. 6–7`; both citations in full if they have no sign in common."""
    if first == last:
        return first
    one, other = _CITATION.fullmatch(first), _CITATION.fullmatch(last)
    if not one or not other or one.group("scope", "sign") != other.group("scope", "sign"):
        return f"{first} to {last}"
    if one["number"] == other["number"]:
        shared = ""
        for subdivision in _SUBDIVISION.findall(one["subdivisions"]):
            if not other["subdivisions"].startswith(shared + subdivision):
                return f"{first}–{rest}" if (rest := other["subdivisions"].removeprefix(shared)) else last
            shared += subdivision
        return first
    numbers = first[one.start("number") :], last[other.start("number") :]
    # A dash would be misread between numbers that hold one: `§§ 2-201 to 2-202`.
    dash = " to " if any(char in "-‐–" for char in "".join(numbers)) else "–"
    return f"{one['scope']}{_plural(one['sign'])} {dash.join(numbers)}"


def _plural(sign: str) -> str:
    return _DOUBLED.get(sign) or (f"{sign[:-1]}s." if sign.endswith(".") else f"{sign}s")


def cite_lines(first_page: str | None, first: int | None, last_page: str | None, last: int | None) -> str | None:
    """A transcript's `39:23–40:4`."""
    if first_page is None or first is None or last_page is None or last is None:
        return None
    if first_page == last_page and first >= last:
        return f"{first_page}:{first}" if first == last else None  # the count restarted, so a page break was missed
    return f"{first_page}:{first}–{last_page}:{last}"
