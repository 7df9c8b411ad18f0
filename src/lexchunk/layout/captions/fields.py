"""The pass that reads a document's fields off its front matter, and takes out the lines that are only fields."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import date
from operator import attrgetter

from lexchunk.layout import cases
from lexchunk.layout.captions import dates, dockets
from lexchunk.layout.captions.court import STAMP_WIDTH, find_court, stamp_rows
from lexchunk.layout.captions.dates import Standing
from lexchunk.layout.captions.front import front_rows
from lexchunk.layout.captions.openings import opening_of
from lexchunk.layout.captions.parties import find_parties
from lexchunk.layout.captions.rows import CaptionRow
from lexchunk.layout.captions.sides import Sides, find_sides
from lexchunk.layout.captions.titles import find_paper, find_title, front_text
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Sheet, blank_out, without
from lexchunk.layout.passage import Passage
from lexchunk.model.rows import Span
from lexchunk.model.stages import Caption, Cut
from lexchunk.text.roles import ROLE_WORD

_UNPRINTED_WITHIN = 2500
_FIRST_WORDS = 400
_LEAST_SIGNS = 3
"""An article or a letter may name a court and a case at its top. A caption gives more."""
_COURT_WITHIN = 9
_EDGE = 600
_EDGE_LINES = 4
_CLOSING_LINES = 14
_DESCRIPTIVE = re.compile(r"\bORDER\b.* (?:[A-Z]{3,}ING|ON|RE|TO)\b|RECOMMENDATION|ADVOCATE GENERAL")
"""`ORDER DENYING MOTION TO STAY` names a decision, as `MEMORANDUM OPINION` does not."""
_NO_NAME = re.compile(rf"[\W_]+|\b{ROLE_WORD}s?\b|\bv\b", re.VERBOSE | re.IGNORECASE)
_WORD = re.compile(r"\w")


def take_fields(draft: Draft) -> list[Cut]:
    rows = front_rows(draft, draft.sheets)
    if read := _read_caption(draft, rows):
        cuts = _take(draft, *read)
        for sheet in draft.sheets[1:] if draft.caption.docket_number else ():  # Each part of a slip opinion has one.
            if sheet.number and sheet.label in (None, "1") and sheet.start > draft.caption_zones[-1].end_char:
                cuts += _take_repeated(draft, sheet)
        return cuts
    front = front_text(draft)
    title = find_title(draft, len(rows), front)
    day = draft.naming.dated and (
        dates.own_date(rows, front, draft.naming.dated, None) or dates.closing_date(_last_lines(draft), None)
    )
    draft.caption = Caption(date_filed=day, title=title, parties=find_parties(front, title, draft.naming, draft.text))
    return []


def _read_caption(
    draft: Draft, rows: Sequence[CaptionRow]
) -> tuple[Sequence[CaptionRow], dict[CaptionRow, str]] | None:
    """Sets the fields of a court's paper. Gives the rows of its caption, and why each that is only a field may go."""
    courts = draft.courts
    court, court_rows = find_court(rows, courts.decides) or (None, range(0))
    if not (court or courts.papers):
        return None
    sides = find_sides(rows, court_rows)
    side_rows = range(sides.first, sides.stop) if sides else range(0)
    # A field that stands in the page's margin, or in a stamp, was taken for furniture.
    margin = list(map(CaptionRow, draft.sheets[0].furniture)) if courts.papers else []
    court = court or (find_court(margin) or [None])[0]
    court = next((name for start, name in courts.unprinted if start.search(draft.text, 0, _UNPRINTED_WITHIN)), court)
    known = [*court_rows, *side_rows] or [found.row for found in dockets.dockets(rows[:_EDGE_LINES])]
    if not known or not (courts.papers or sides):
        return None
    core = range(min(known), max(known) + 1)
    edges = _edge_lines(draft.text, rows[core.start].line.start)
    own, filed = dockets.own_dockets(rows, core), _date_filed(draft, rows, edges)
    filed = filed or dates.caption_dates(margin, courts.day_first).get(Standing.STATED)
    signs = court, own, filed, sides, any(row.has_role for row in rows)
    if not (courts.decides or (court and own)) and sum(map(bool, signs)) < _LEAST_SIGNS:
        return None
    name, parties = sides[:2] if sides else (None, ())
    taken = _field_rows(rows, court_rows, own, sides)
    apart = ((at, row) for at, row in enumerate(rows) if at >= court_rows.stop and at not in taken)
    others = [row for at, row in apart if at not in side_rows or row.is_on_right]
    is_named = courts.decides and name and not _DESCRIPTIVE.search(" ".join(row.text for row in others))
    title = None if is_named else find_paper(draft, others)
    if courts.decides and not (title and _DESCRIPTIVE.search(title)):
        title = draft.source.case_name or name or title
    docket = own[0].number if own else dockets.stamp_docket(edges)
    docket = docket or next((found.number for found in reversed([*dockets.dockets(margin)])), None)
    draft.caption = Caption(court, docket, name, filed, title, parties)
    return rows[: _caption_end(draft, rows, core.stop)], {rows[at]: reason for at, reason in taken.items()}


def _caption_end(draft: Draft, rows: Sequence[CaptionRow], known: int) -> int:
    """After its last row that is front matter or gives a date, and above the name that opens the opinion."""
    last = (at + 1 for at, row in enumerate(rows) if row.is_front or dates.is_only_dates(row.text))
    end = max([known, *last])
    return end - (end > known and opening_of(rows[end - 1].text, draft.courts) is not None)


def _take_repeated(draft: Draft, sheet: Sheet) -> list[Cut]:
    """A later caption with the same docket number says nothing new."""
    if not any(cases.is_court(line.text) for line in sheet.lines[:_COURT_WITHIN]):
        return []
    rows = front_rows(draft, [sheet])
    docket, court = draft.caption.docket_number or "", find_court(rows)
    if not court or docket not in draft.text[sheet.start : rows[-1].line.end]:
        return []
    stop = max([court[1].stop, *(found.row + 1 for found in dockets.dockets(rows) if found.number == docket)])
    while stop < len(rows) and _is_of_caption(rows[stop]) and not opening_of(rows[stop].text, draft.courts):
        stop += 1
    rows = rows[court[1].start : stop]
    return _take(draft, rows, dict.fromkeys(rows, "caption")) if rows else []


def _is_of_caption(row: CaptionRow) -> bool:
    is_name = " v. " in f" {row.text} " or (row.text.isupper() and " " in row.text)
    return is_name or row.is_front or row.has_role or dates.is_only_dates(row.text)


def _take(draft: Draft, rows: Sequence[CaptionRow], reasons: dict[CaptionRow, str]) -> list[Cut]:
    """No line of prose goes, whatever field it seemed to give. What is left of a caption heads nothing."""
    zone = Span(rows[0].line.start, rows[-1].line.end)
    draft.caption_zones = [*draft.caption_zones, zone]
    first = bisect_right(draft.passages, zone.start_char, key=attrgetter("end"))
    stop = bisect_left(draft.passages, zone.end_char, key=attrgetter("start"))
    passages = draft.passages[first:stop]
    lines = {line.start: line for passage in passages for line in passage.lines}
    if not draft.passages:  # A transcript's are not made yet.
        lines = {row.line.start: row.line for row in rows}
    rows = [row for row in rows if lines.get(row.line.start) is row.line]
    taken = [row for row in rows if row in reasons and (not row.is_prose or row.is_front)]
    cuts = [row.line.cut(reasons[row]) for row in taken]
    cuts += blank_out(draft.sheets, [cut for row in rows if row not in taken for cut in row.gutters])
    gone = {row.line.start for row in taken}
    for sheet in draft.sheets[:3] if not draft.passages else ():
        sheet.lines = without(sheet.lines, gone)
    for passage in passages:
        passage.lines = [line for line in passage.lines if line.text and line.start not in gone]
        if passage.lines and passage.end <= zone.end_char and not _is_running_text(passage):
            passage.kind, passage.role, passage.titled = "line", "front", 0
        passage.opening = None
    draft.passages[first:stop] = [passage for passage in passages if passage.lines]
    return cuts


def _is_running_text(passage: Passage) -> bool:
    """A long paragraph stays one, even if the scorer takes it for part of the caption."""
    return passage.is_prose and (passage.role == "body" or sum(len(line.text) for line in passage.lines) > _FIRST_WORDS)


def _edge_lines(text: str, inside: int) -> list[str]:
    """The first and last lines of the first page, where a stamp stood before it was removed."""
    end = text.find("\f", inside)
    head, foot = text[:_EDGE], text[max(0, end - _EDGE) : end] if end > 0 else ""
    return [*filter(str.strip, head.split("\n"))][:_EDGE_LINES] + [*filter(str.strip, foot.split("\n"))][-_EDGE_LINES:]


def _date_filed(draft: Draft, rows: Sequence[CaptionRow], stamps: Sequence[str]) -> date | None:
    """Only a court's own paper has a bare date: on a transcript or a motion, that is the day of a hearing."""
    courts, day_first = draft.courts, draft.courts.day_first
    # The courts that list the parties under `Between` are not those that put the month first.
    if day_first is None and not any(row.text[:7].lower() == "between" for row in rows):
        day_first = False
    found, stamped = dates.caption_dates(rows, day_first), dates.stamp_date(stamps)
    if not courts.openings:
        return stamped or found.get(Standing.STATED)
    first_words = draft.text[: rows[-1].line.end + _FIRST_WORDS]
    in_text = dates.date_in_text(first_words, courts.dates_decision)
    filed = in_text or found.get(Standing.STATED) or stamped or found.get(Standing.DATED) or found.get(Standing.BARE)
    return filed or (dates.closing_date(_last_lines(draft), day_first) if courts.decides else None)


def _last_lines(draft: Draft) -> list[str]:
    return [line.text for sheet in draft.sheets[-2:] for line in sheet.lines[-_CLOSING_LINES:]][-_CLOSING_LINES:]


def _field_rows(
    rows: Sequence[CaptionRow], court: range, own: Sequence[dockets.Docket], sides: Sides | None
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
        elif dates.is_only_dates(row.text):
            standings = set(dates.caption_dates([row], day_first=False))
            taken |= {at: "date_filed"} if standings - {Standing.OTHER} else {}
    return taken
