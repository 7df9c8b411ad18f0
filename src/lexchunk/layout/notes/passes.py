"""The passes that set notes apart."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from lexchunk.layout import odds
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Line, Sheet
from lexchunk.layout.note import Note
from lexchunk.layout.notes.declared import take_marked_notes
from lexchunk.layout.notes.endnotes import take_endnotes
from lexchunk.layout.notes.footnotes import take_footnotes
from lexchunk.layout.notes.raised import columns_of, take_raised_notes
from lexchunk.layout.notes.scored import take_scored_notes
from lexchunk.model.rows import Page
from lexchunk.model.stages import Cut

_SHORTEST_COLUMN = 8
_FEWEST_PAGES, _MANY_LINES = 3, 10
_CONCEIVABLE = 0.02
"""A line numbered like a paragraph, or a long run of typed lines, is no note if the scorer gives it less than this."""
_NUMBERED = re.compile(r"\d++(?:\. |  )")


def take_declared_notes(draft: Draft) -> list[Cut]:
    marks = draft.declared.marks
    draft.notes, cuts = take_marked_notes(draft.sheets, draft.text, marks["footnote"], draft.declared.references)
    return cuts


def take_notes(draft: Draft) -> list[Cut]:
    """Markup that declares no notes may still have some at its end, as ordinary paragraphs."""
    declared = draft.declared
    if declared.has_notes or declared.marks["message"] or not len(draft.odds.starts):
        return []
    endnotes, cuts = take_endnotes(draft.sheets, draft.text, declared.marks["marker"], bool(draft.source.ocr_pages))
    if endnotes:
        draft.pages = _citing_endnotes(draft.pages, draft.sheets, endnotes)
    if declared.has_blocks:
        draft.notes = endnotes
        return cuts
    raised: list[Note] = []
    sheets = draft.sheets
    if declared.references:
        raised, more = take_raised_notes(sheets, draft.text, declared.marks["marker"], draft.style.body_size)
        cuts += more
    if raised:
        sheets = [sheet for sheet in sheets if sheet.number in draft.source.ocr_pages]  # OCR misses most raised markers
    footnotes, more = _take_by_column(sheets, draft)
    draft.notes = sorted(raised + footnotes + endnotes, key=lambda note: note.pages[0][0].start)
    return cuts + more + take_scored_notes(draft)


def _take_by_column(sheets: Sequence[Sheet], draft: Draft) -> tuple[list[Note], list[Cut]]:
    """Each long column of a printed page has its notes, as a page does."""
    rows = {mark.start for mark in draft.declared.marks["row"]}
    is_scored, chances = len(sheets) >= _FEWEST_PAGES and sheets[0].number, draft.odds.chances[:, odds.NOTE]
    if is_scored:
        text, unlikely = draft.text, draft.odds.starts[chances < _CONCEIVABLE].tolist()
        rows.update(start for start in unlikely if text[start].isdecimal() and _NUMBERED.match(text, start))

    def may_be_notes(lines: Sequence[Line]) -> bool:
        is_short = not (is_scored and draft.source.looks) or len(lines) < _MANY_LINES
        return is_short or chances[draft.odds.rows_at([line.start for line in lines])].mean() >= _CONCEIVABLE

    if not draft.source.has_boxes:
        return take_footnotes(sheets, draft.text, draft.style, rows, may_be_notes)
    parts = [_long_columns(sheet) for sheet in sheets]
    found = take_footnotes([part for own in parts for part in own], draft.text, draft.style, rows, may_be_notes)
    for sheet, own in zip(sheets, parts, strict=True):
        sheet.lines = [line for part in own for line in part.lines]
    return found


def _long_columns(sheet: Sheet) -> list[Sheet]:
    columns = list(columns_of(sheet.lines)) if sheet.lines else []
    if len(columns) < 2 or min(map(len, columns)) < _SHORTEST_COLUMN:
        return [sheet]
    return [replace(sheet, lines=column) for column in columns]


def _citing_endnotes(pages: tuple[Page, ...], sheets: Sequence[Sheet], notes: Sequence[Note]) -> tuple[Page, ...]:
    """A printout moves the notes to its end. In the reporter, each is on the star page that refers to it."""
    physical, first = {sheet.start for sheet in sheets}, notes[0].pages[0][0].start
    stars = [page for page in pages if page.start_char not in physical]
    if not stars or stars[-1].start_char > first:
        return pages

    def page_at(offset: int) -> Page:
        return pages[max(0, bisect_right(pages, offset, key=lambda page: page.start_char) - 1)]

    moved = [
        Page(lines[0].start, page_at(lines[0].start).page, None if note.marker is None else page_at(note.marker).label)
        for note in notes
        for lines in note.pages
    ]
    end = notes[-1].pages[-1][-1].end
    return (*(page for page in pages if page.start_char < first), *moved, *(p for p in pages if p.start_char > end))
