"""The pass that finds the caption of a court's paper, reads it, and clears it of the lines that were only fields."""

from __future__ import annotations

import re

from lexchunk.layout import cases
from lexchunk.layout.captions.fields import read_caption
from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Sheet, blank_out, without
from lexchunk.model.rows import Span
from lexchunk.model.stages import Caption, Cut

_FRONT = 6000
_MOST_SHEETS = 3
_COURT_WITHIN = 9
_SIGN_OF_A_CASE = re.compile(r" v\.? |\nv\.|[Vv]ersus|In re|IN RE|\s[Vv][Ss]?\.\s")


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
        if not (reading := read_caption(draft, sheets, first)):
            continue
        caption, rows, taken = reading
        first = first or caption
        zones.append(Span(rows[0].line.start, rows[-1].line.end))
        cuts += blank_out(sheets, [cut for row in rows for cut in row.gutters])
        cuts += [row.line.cut(reason) for row, reason in taken.items() if row.line.text]
        for cleared in sheets:
            cleared.lines = without(cleared.lines, {row.line.start for row in taken})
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
    is_first_page = bool(sheet.number) and sheet.label in (None, "1")
    return is_first_page and any(cases.is_court(line.text) for line in sheet.lines[:_COURT_WITHIN])
