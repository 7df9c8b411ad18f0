"""The pass that finds the caption of a court's paper, reads it, and clears it of the lines that were only fields."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexchunk.layout import cases
from lexchunk.layout.captions import dates, dockets, extent, fields
from lexchunk.layout.captions.rows import Row
from lexchunk.layout.captions.sides import find_sides
from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Sheet, blank_out, without
from lexchunk.model.rows import Span
from lexchunk.model.stages import Caption, Cut

_FRONT = 6000
_MOST_SHEETS = 3
_MOST_LINES = 170
_CORRECTION_WITHIN = 400
_LEAST_SIGNS = 3
"""An article or a letter may name a court and a case at its top. A caption gives more."""
_EDGE_LINES = 4
_CLOSING_LINES = 14
_SIGN_OF_A_CASE = re.compile(r" v\.? |\nv\.|[Vv]ersus|In re|IN RE|\s[Vv][Ss]?\.\s")
_DESCRIPTIVE = re.compile(r"\bORDER\b.* (?:[A-Z]{3,}ING|ON|RE|TO)\b|RECOMMENDATION")
"""`ORDER DENYING MOTION TO STAY` names a decision, as `MEMORANDUM OPINION` does not."""


class Reading(NamedTuple):
    caption: Caption
    rows: Sequence[Row]
    taken: dict[int, str]
    """The reason for removing a row, by its index."""


def take_captions(draft: Draft) -> list[Cut]:
    """The fields are those of the first caption. A slip opinion has a caption for every part."""
    if not _may_have_caption(draft.text[:_FRONT], draft.courts):
        return []
    first: Caption | None = None
    zones: list[Span] = []
    cuts: list[Cut] = []
    for index, sheet in enumerate(draft.sheets):
        if index and not (_starts_again(sheet) and (not zones or zones[-1].end_char < sheet.start)):
            continue
        sheets = draft.sheets[index : index + (1 if index else _MOST_SHEETS)]
        if not (reading := _read(draft, sheets, is_first=not index)):
            continue
        caption, rows, taken = reading
        if first and first.docket_number and caption.docket_number == first.docket_number:
            taken = dict.fromkeys(range(len(rows)), "caption") | taken  # it says nothing new
        first = first or caption
        zones.append(Span(rows[0].line.start, rows[-1].line.end))
        gone = {rows[at].line: reason for at, reason in taken.items()}
        cuts += blank_out(sheets, [cut for row in rows for cut in row.gutters()])
        cuts += [line.cut(reason) for line, reason in gone.items() if line.text]
        for cleared in sheets:
            cleared.lines = without(cleared.lines, {line.start for line in gone})
    draft.caption, draft.caption_zones = first or Caption(), zones
    return cuts


def _may_have_caption(front: str, courts: Courts) -> bool:
    """A quick look. A family that seldom has a caption must show both a court and a case."""
    if courts.decides:
        return True
    lower = front.lower()
    has_court = "court" in lower or "tribunal" in lower or "before the" in lower
    if courts.papers:
        return has_court or "no." in lower or _SIGN_OF_A_CASE.search(front) is not None
    return has_court and _SIGN_OF_A_CASE.search(front) is not None


def _starts_again(sheet: Sheet) -> bool:
    return (
        bool(sheet.number) and sheet.label in (None, "1") and any(cases.is_court(line.text) for line in sheet.lines[:9])
    )


def _read(draft: Draft, sheets: Sequence[Sheet], is_first: bool) -> Reading | None:
    courts = draft.courts
    rows = extent.front_rows([line for sheet in sheets for line in sheet.lines[:_MOST_LINES]][:_MOST_LINES], courts)
    court, court_rows = fields.find_court(rows) or (None, range(0))
    if court and not extent.is_near_top(rows, court_rows.start):
        court, court_rows = None, range(0)
    limit = extent.parties_limit(rows, court_rows.stop)
    sides = find_sides(rows[:limit], court_rows)
    if is_first:
        court = next((name for start, name in courts.unprinted if start.search(draft.text, 0, 2500)), court)
    if not courts.papers and not (court and sides):
        return None
    side_rows = range(sides.first, sides.stop) if sides else range(0)
    known = [*court_rows, *side_rows] or [found.row for found in dockets.dockets(rows[:4])]
    if not known:
        return None
    core = range(min(known), max(known) + 1)
    rows = rows[: max(limit, extent.prose_start(rows, core.stop))]
    paper = courts.papers and fields.find_paper(rows, courts.papers, court_rows.stop, side_rows)
    top, stop = extent.top(rows, core.start), extent.stop(rows, max(core.stop, paper[1] if paper else 0), courts)
    rows = rows[:stop]

    edges = _edge_lines(draft.text, sheets[0].start, rows[core.start].line.start)
    docket = fields.find_docket(rows, core)
    filed = fields.find_date(rows, courts, dates.stamp_date(edges))
    signs = sum(map(bool, (court, docket, filed, sides, sides and extent.has_roles(rows))))
    if not (court and docket) and signs < (1 if courts.decides else _LEAST_SIGNS):
        return None
    if is_first and courts.openings:
        filed = dates.corrected_date(draft.text[rows[-1].line.start : rows[-1].line.end + _CORRECTION_WITHIN]) or filed
    if is_first and courts.decides and not filed:
        filed = dates.closing_date(_last_lines(draft.sheets), fields.day_first(rows, courts))
    name, parties = sides[:2] if sides else (None, ())
    title = paper[0] if paper else None
    if courts.decides and not (title and _DESCRIPTIVE.search(title)):
        title = draft.source.case_name or name
    taken = fields.field_rows(rows, court_rows, docket, sides)
    caption = Caption(court, docket or dockets.stamp_docket(edges), name, filed, title, parties)
    return Reading(caption, rows[top:], {at - top: reason for at, reason in taken.items() if at >= top})


def _edge_lines(text: str, start: int, inside: int) -> list[str]:
    """The first and last lines of the first page, where a stamp stood before it was removed."""
    end = text.find("\f", inside)
    head, foot = text[start : start + 600], text[max(start, end - 600) : end] if end > 0 else ""
    return [*filter(str.strip, head.split("\n"))][:_EDGE_LINES] + [*filter(str.strip, foot.split("\n"))][-_EDGE_LINES:]


def _last_lines(sheets: Sequence[Sheet]) -> list[str]:
    return [line.text for sheet in sheets[-2:] for line in sheet.lines[-_CLOSING_LINES:]][-_CLOSING_LINES:]
