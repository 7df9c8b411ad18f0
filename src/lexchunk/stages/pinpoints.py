"""Says where a chunk is, as a lawyer would cite it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from lexchunk.model.outline import ROOT
from lexchunk.model.stages import Frame

# `sch. 2, ¶ 3(a)(i)` is the scope `sch. 2, `, the sign `¶`, the number `3`, and the subdivisions `(a)(i)`.
_CITATION = re.compile(r"(?P<scope>.*, |)(?P<sign>\S+) (?P<number>[^\s(]*)(?P<subdivisions>(?:\([^()]+\))*)")
_SUBDIVISION = re.compile(r"\([^()]+\)")
_DOUBLED = {"§": "§§", "¶": "¶¶", "s.": "ss.", "s": "ss", "r.": "rr.", "r": "rr", "cl.": "cls.", "p.": "pp."}
_LABEL_PADDING = 4
"""The stop and spaces that may lie between two labels that open one line: `14. (1) The Minister may…`"""


def pinpoints(frame: Frame, chunks: Mapping[str, Sequence[Any]]) -> dict[str, Sequence[str | None]]:
    """The columns `section_id` and `pinpoint`. A note has the section of its marker."""
    index = frame.outline
    ids = [*(section.section_id for section in frame.sections), None]
    citations = [*(frame.citations or [None] * len(frame.sections)), None]
    sections, cited = [], []
    columns = (chunks[name] for name in ("start_char", "end_char", "role", "marker", "footnote_label"))
    for start, end, role, marker, label in zip(*columns, strict=True):
        if role != "body":
            section, citation = ROOT if marker is None else index.at(marker), f"n.{label}" if label else None
        elif len(touched := index.touched(start, end)) == 1:
            section, citation = touched[0], citations[index.cited[touched[0]]]
        else:
            section, citation = index.common(touched[0], touched[-1]), _cite_sections(frame, touched, start, end)
        sections.append(ids[section])
        cited.append(citation)
    if frame.habits.cites_lines and frame.margin_lines and frame.pages:
        columns = (chunks[name] for name in ("page_label_start", "line_start", "page_label_end", "line_end"))
        cited = [lines or other for lines, other in zip(map(cite_lines, *columns), cited, strict=True)]
    return {"section_id": sections, "pinpoint": cited}


def _cite_sections(frame: Frame, touched: list[int], start: int, end: int) -> str | None:
    """How a range of the body that touches several sections is cited."""
    index, sections = frame.outline, frame.sections
    if not (cited := [index.cited[section] for section in touched if index.cited[section] != ROOT]):
        return None
    first, last = cited[0], cited[-1]
    while first < last and sections[first].end_char > end and _is_only_a_label(frame, first, start):
        first += 1
    common = index.common(first, last)
    if common in (first, last):
        return frame.citations[common]
    # A provision that is there in full is cited without its children: `(a)–(b)`, not `(a)–(b)(3)`.
    while (above := index.cited[index.parents[last]]) > common and sections[above].end_char <= end:
        last = above
    while (above := index.cited[index.parents[first]]) > common and sections[above].start_char >= start:
        first = above
    return cite_range(frame.citations[first] or "", frame.citations[last] or "")


def _is_only_a_label(frame: Frame, section: int, start: int) -> bool:
    """From `start`, nothing but its label comes before its first child: `(b)(1) The seller…`"""
    outer, inner = frame.sections[section : section + 2]
    is_cited_child = frame.outline.parents[section + 1] == section and frame.citations[section + 1] is not None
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
