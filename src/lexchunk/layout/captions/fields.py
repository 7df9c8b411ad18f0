"""Reads the caption that some pages start with: its extent, its fields, and the rows that are only fields."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from lexchunk.layout.captions import dates, dockets, extent
from lexchunk.layout.captions.court import STAMP_WIDTH, find_court, stamp_rows
from lexchunk.layout.captions.dates import Standing
from lexchunk.layout.captions.paper import find_paper
from lexchunk.layout.captions.rows import Row
from lexchunk.layout.captions.sides import Sides, find_sides
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Sheet
from lexchunk.model.stages import Caption
from lexchunk.text.roles import ROLE_WORD

_MOST_LINES = 170
_UNPRINTED_WITHIN = 2500
_FIRST_WORDS = 400
_LEAST_SIGNS = 3
"""An article or a letter may name a court and a case at its top. A caption gives more."""
_EDGE = 600
_EDGE_LINES = 4
_CLOSING_LINES = 14
_DESCRIPTIVE = re.compile(r"\bORDER\b.* (?:[A-Z]{3,}ING|ON|RE|TO)\b|RECOMMENDATION")
"""`ORDER DENYING MOTION TO STAY` names a decision, as `MEMORANDUM OPINION` does not."""
_NO_NAME = re.compile(rf"[\W_]+|\b{ROLE_WORD}s?\b|\bv\b", re.VERBOSE | re.IGNORECASE)
_WORD = re.compile(r"\w")


class Reading(NamedTuple):
    caption: Caption
    rows: Sequence[Row]
    taken: dict[Row, str]
    """The rows to remove, each with the reason."""


def read_caption(draft: Draft, sheets: Sequence[Sheet], first: Caption | None) -> Reading | None:
    """`first` is the document's first caption, if this is a later one."""
    courts = draft.courts
    rows = extent.front_rows([line for sheet in sheets for line in sheet.lines[:_MOST_LINES]][:_MOST_LINES], courts)
    court, court_rows = find_court(rows) or (None, range(0))
    if court and not extent.is_near_top(rows, court_rows.start):
        court, court_rows = None, range(0)
    limit = extent.parties_limit(rows, court_rows.stop)
    if first and court and any(docket.number == first.docket_number for docket in dockets.dockets(rows[:limit])):
        rows = rows[extent.top(rows, court_rows.start) : extent.stop(rows[:limit], court_rows.stop, courts)]
        return Reading(first, rows, dict.fromkeys(rows, "caption"))  # it says nothing new

    sides = find_sides(rows[:limit], court_rows)
    side_rows = range(sides.first, sides.stop) if sides else range(0)
    court = next((name for start, name in courts.unprinted if start.search(draft.text, 0, _UNPRINTED_WITHIN)), court)
    known = [*court_rows, *side_rows] or [found.row for found in dockets.dockets(rows[:_EDGE_LINES])]
    if not known or not (courts.papers or (court and sides)):
        return None
    core = range(min(known), max(known) + 1)
    rows = rows[: limit if core.stop <= limit else extent.prose_start(rows, core.stop)]
    paper = find_paper(rows, courts.papers, court_rows.stop, side_rows) if courts.papers else None
    title, title_stop = paper or (None, 0)
    rows = rows[: extent.stop(rows, max(core.stop, title_stop), courts)]

    stamps = _edge_lines(draft.text, sheets[0].start, rows[core.start].line.start)
    own = dockets.own_dockets(rows, core)
    filed = _date_filed(draft, rows, stamps)
    if not (court and own) and not courts.decides:
        has_roles = sides is not None and extent.has_roles(rows)
        if sum(map(bool, (court, own, filed, sides, has_roles))) < _LEAST_SIGNS:
            return None
    name, parties = sides[:2] if sides else (None, ())
    if courts.decides and not (title and _DESCRIPTIVE.search(title)):
        title = draft.source.case_name or name or title
    caption = Caption(court, own[0].number if own else dockets.stamp_docket(stamps), name, filed, title, parties)
    taken, top = _field_rows(rows, court_rows, own, sides), extent.top(rows, core.start)
    return Reading(caption, rows[top:], {rows[at]: reason for at, reason in taken.items() if at >= top})


def _edge_lines(text: str, start: int, inside: int) -> list[str]:
    """The first and last lines of the first page, where a stamp stood before it was removed."""
    end = text.find("\f", inside)
    head, foot = text[start : start + _EDGE], text[max(start, end - _EDGE) : end] if end > 0 else ""
    return [*filter(str.strip, head.split("\n"))][:_EDGE_LINES] + [*filter(str.strip, foot.split("\n"))][-_EDGE_LINES:]


def _date_filed(draft: Draft, rows: Sequence[Row], stamps: Sequence[str]) -> date | None:
    """Only a court's own paper has a bare date: on a transcript or a motion, that is the day of a hearing."""
    courts, day_first = draft.courts, draft.courts.day_first
    # The courts that list the parties under `Between` are not those that put the month first.
    if day_first is None and not any(row.text[:7].lower() == "between" for row in rows):
        day_first = False
    found, stamped = dates.caption_dates(rows, day_first), dates.stamp_date(stamps)
    if not courts.openings:
        return stamped or found.get(Standing.STATED)
    first_words = draft.text[rows[-1].line.start : rows[-1].line.end + _FIRST_WORDS]
    in_text = dates.date_in_text(first_words, courts.dates_decision)
    filed = in_text or found.get(Standing.STATED) or stamped or found.get(Standing.DATED) or found.get(Standing.BARE)
    if filed or not courts.decides:
        return filed
    closing = [line.text for sheet in draft.sheets[-2:] for line in sheet.lines[-_CLOSING_LINES:]]
    return dates.closing_date(closing[-_CLOSING_LINES:], day_first)


def _field_rows(
    rows: Sequence[Row], court: range, own: Sequence[dockets.Docket], sides: Sides | None
) -> dict[int, str]:
    """The rows that give a field and nothing else, each with the field's name; and those of a clerk's stamp."""
    alone = {at for at, row in enumerate(rows) if len(row.cells) == 1}
    parties = range(sides.first, sides.stop) if sides else range(0)
    stamp = stamp_rows(rows)
    taken = {
        at: "filing_stamp"
        for at in (alone.intersection(stamp) - {*parties} if len(stamp) > 1 else ())
        if abs(rows[at].columns[0] - rows[stamp.start].columns[-1]) < STAMP_WIDTH
    }
    taken |= {at: "court" for at in alone.intersection(court) if not dockets.LABELLED.search(rows[at].text)}
    if sides and not any(rows[at].has_role for at in parties):
        written = " ".join(rows[at].text for at in parties)
        if _NO_NAME.sub("", written) == _NO_NAME.sub("", sides.case_name):
            taken |= dict.fromkeys(parties, "case_name")
    numbers = {docket.row: docket.printed for docket in own}
    for at, row in enumerate(rows):
        if at in numbers:
            if not _WORD.search(dates.without_dates(row.text.replace(numbers[at], ""))):
                taken[at] = "docket_number"
        elif dates.HAS_YEAR.search(row.text) and not _WORD.search(dates.without_dates(row.text)):
            standings = set(dates.caption_dates([row], day_first=False))
            taken |= {at: "date_filed"} if standings - {Standing.OTHER} else {}
    return taken
