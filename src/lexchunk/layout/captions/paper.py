"""Finds the title of a court's paper: `MOTION TO DISMISS`, `ORDER`, `BRIEF OF APPELLANT`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lexchunk.layout import cases
from lexchunk.layout.captions import court, dates, dockets, names
from lexchunk.layout.captions.rows import RIGHT_HALF, Row, is_role
from lexchunk.text import prose

_TITLE_END = re.compile(
    r"(?i)\b(?:hon|judge|clerk|attorneys? for|counsel for|esq|trial demanded)\b|^re:|^\[|: |@|(?-i:, [A-Z]{2}, for )"
)
_HISTORY = re.compile(
    r"(?i)(?:on |cross-)?(?:appeals? from|petitions? for review|certiorari)|on (?:petition|writ|motion)"
)
_SMALL_WORD = re.compile("[a-z]{2}")
_LINKS = prose.words("of for to and in on with & under pursuant")
_OPEN_WORDS = _LINKS | prose.words("the an a amended supplemental verified")
_LABEL = re.compile(r"(?:[IVX]+|[A-Z]|\d+)\.\s")
_LONGEST_TITLE = 300
_BESIDE_PARTIES = RIGHT_HALF - 10
_FULL_LINE = 35
_FULL_HALF_LINE = 16


def find_paper(rows: Sequence[Row], papers: re.Pattern[str], first: int, sides: range) -> tuple[str, int] | None:
    """The paper's title, beside the parties or under them, and the row after it."""
    for at, row in enumerate(rows[first:], first):
        is_party = at in sides and len(row.cells) == 1 and row.columns[0] < RIGHT_HALF
        if is_party or not row.cells or not papers.search(row.cells[-1]) or not _may_be_title(row.cells[-1]):
            continue
        if _HISTORY.match(row.cells[-1]) or (at and _HISTORY.match(rows[at - 1].text) and not row.line.gap):
            continue
        top, stop = at, at + 1
        while top > max(first, at - 2) and _same_title(rows[top - 1], rows[top], rows[top - 1], top - 1 in sides):
            top -= 1
        while stop < len(rows) and _same_title(rows[stop - 1], rows[stop], rows[stop], stop in sides):
            stop += 1
        title = " ".join(row.cells[-1] for row in rows[top:stop])
        return (names.tidy(title), stop) if len(title) <= _LONGEST_TITLE else None
    return None


def _may_be_title(text: str) -> bool:
    is_other = _TITLE_END.search(text) or is_role(text) or dockets.LABELLED.match(text) or dates.DATE.search(text)
    return not is_other and text[0] != "(" and prose.is_title(text.replace(" ", "") if text[1:2] == " " else text)


def _same_title(above: Row, below: Row, new: Row, among_parties: bool) -> bool:
    """`new` is the one of the two rows that is not yet known to be of the title."""
    if not new.cells or (among_parties and new.columns[-1] < _BESIDE_PARTIES):
        return False
    upper, lower = above.cells[-1], below.cells[-1]
    in_capitals = [not _SMALL_WORD.search(text) for text in (upper, lower)]
    if in_capitals[0] != in_capitals[1] or not _may_be_title(new.cells[-1]) or cases.is_court(new.cells[-1]):
        return False
    if upper[-1] in ",;" or prose.last_word(upper).lower() in _OPEN_WORDS or lower.split()[0].lower() in _LINKS:
        return True
    is_full = len(upper) > (_FULL_HALF_LINE if above.columns[-1] > _BESIDE_PARTIES else _FULL_LINE)
    return is_full and not below.line.gap and not _LABEL.match(lower) and not court.GOES_ON.match(upper)
