"""Structure that publishers declare by convention rather than by tag, found once the text is laid out."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from lexchunk.model.source import Mark
from lexchunk.readers.values import as_date

_BLOCKS = ("paragraph", "row", "heading")
# Of the marks that start together, those that hold blocks come first, then the block, then those inside it.
_ORDER = dict.fromkeys(("part", "footnote", "division", "quotation", "table"), 0) | dict.fromkeys(_BLOCKS, 1)
_DATE = re.compile(r"[A-Z][a-z]{2,8}\.? \d\d?,? \d{4}|\d\d? [A-Z][a-z]{2,8},? \d{4}|\d{4}-\d\d-\d\d")
_DECIDED = re.compile(r"\b(?:decided|filed)\b", re.IGNORECASE)
_NOT_DECIDED = re.compile(r"argued|heard|submitted|rehearing", re.IGNORECASE)
_BRACKETED_PAGE = re.compile(r"\[(?P<volume>\d{1,4} [A-Z][\w. ]{1,24}) (?P<page>\d{1,5})\]")
_PAGE_NUMBER = re.compile(r"(?:page )?[-–— ]{0,3}((?:[A-Z]-)?\d{1,4}|[ivx]{1,6})[-–— ]{0,3}", re.IGNORECASE)
_BRACKETED_NOTE = re.compile(r"\[(\d{1,3}|[*†]{1,3})\]")
_NAMES_A_CASE = re.compile(r"\b(?:vs?|versus|in re|ex parte|matter of|estate of)\b", re.IGNORECASE)
_DOCKET_PREFIX = re.compile(r"^(?:[a-z]++ ){0,2}?nos?\. ?", re.IGNORECASE)
_PARTY_ROLES = re.compile(
    r"(?:(?:, |-| and )(?:cross-)?(?:plaintiff|defendant|appellant|appellee|petitioner|respondent)s?\b(?: in error)?)++"
    r"(?:,(?= vs?\.)|\.$)?",
    re.IGNORECASE,
)
_STAR_PAGE = re.compile(r"\*\d+")


def caption_value(field: str, text: str) -> str | date | None:
    """A document field from the caption line that declares it."""
    text = _STAR_PAGE.sub("", text).strip()
    if field == "case_name" and not _NAMES_A_CASE.search(text):
        return None  # A contract has parties too.
    if field == "docket_number":
        return _DOCKET_PREFIX.sub("", text).removesuffix(".")
    if field == "case_name":
        text = _PARTY_ROLES.sub("", text)
    if field != "date_filed":
        # A final period ends the line, unless it is an abbreviation's: "Acme, Inc."
        last_word = text.rpartition(" ")[2]
        return text.removesuffix(".") if len(last_word) > 5 else text
    decided = _DECIDED.search(text)
    match = _DATE.search(text, decided.end() if decided else 0)
    return as_date(match[0]) if match and (decided or not _NOT_DECIDED.search(text, 0, match.start())) else None


def with_conventions(text: str, marks: list[Mark], page_breaks: list[int]) -> tuple[Mark, ...]:
    """All the marks, in order, with headings at levels 1, 2, 3…"""
    blocks = [mark for mark in marks if mark.kind in _BLOCKS]
    has_pages = any(mark.kind == "page" for mark in marks)
    marks = [*marks, *_bracketed_pages(text, has_pages), *_notes_at_end(text, blocks, marks)]
    if not has_pages:
        marks += _printed_pages(text, blocks, page_breaks)
    levels = sorted({mark.level for mark in blocks if mark.kind == "heading" and mark.level})
    marks = [
        mark._replace(level=bisect_left(levels, mark.level) + 1) if mark.level and mark.kind == "heading" else mark
        for mark in reversed(marks)  # Of two ranges that are the same, the outer one was closed last.
    ]
    marks.sort(key=lambda mark: (mark.start, mark.end > mark.start, _ORDER.get(mark.kind, 2), -mark.end))
    return tuple(marks)


def _bracketed_pages(text: str, has_pages: bool) -> Iterator[Mark]:
    """Fastcase's page breaks, `[58 Va.App. 246]`: told from citations by running on from one page to the next."""
    series = defaultdict(list)
    for match in _BRACKETED_PAGE.finditer(text):
        series[match["volume"]].append(match)
    for matches in series.values():
        steps = [int(second["page"]) - int(first["page"]) for first, second in pairwise(matches)]
        if len(steps) >= 2 and all(0 < step <= 2 for step in steps):
            for match in matches:
                yield (
                    Mark("removed", *match.span(), "star_page")
                    if has_pages
                    else Mark("page", *match.span(), match["page"])
                )
            has_pages = True


def _notes_at_end(text: str, blocks: list[Mark], marks: list[Mark]) -> Iterator[Mark]:
    """CourtListener's Lawbox opinions end with a heading, NOTES, and paragraphs that start `[1]`, `[2]`…"""
    headings = [index for index, block in enumerate(blocks) if block.kind == "heading"]
    if not headings or any(mark.kind == "footnote" for mark in marks):
        return
    heading, rest = blocks[headings[-1]], blocks[headings[-1] + 1 :]
    if text[heading.start : heading.end].lower() not in ("notes", "footnotes"):
        return
    note = None
    for block in rest:
        if match := _BRACKETED_NOTE.match(text, block.start):
            if note:
                yield note
            else:
                yield Mark("removed", heading.start, heading.end, "heading")
            note = Mark("footnote", block.start, block.end, match[1])
        elif note:
            note = note._replace(end=block.end)
    if note:
        yield note


def _printed_pages(text: str, blocks: list[Mark], page_breaks: list[int]) -> Iterator[Mark]:
    """Filings keep their printed pages: a number, a break in the style, then often a link back to the contents."""
    starts = [block.start for block in blocks]
    indexes = sorted({bisect_left(starts, position) for position in page_breaks} - {0})
    if not indexes:
        return
    first, is_numbered = 0, False
    for after in sorted({*indexes, len(blocks)}):
        top, foot = blocks[first], blocks[after - 1]
        number = _PAGE_NUMBER.fullmatch(text, foot.start, foot.end) if foot.kind != "heading" else None
        if number or is_numbered:
            yield Mark("page", top.start, top.start, number[1] if number else None)
        if number:
            yield Mark("removed", foot.start, foot.end, "page_number")
        if first and text[top.start : top.end] == "Table of Contents":
            yield Mark("removed", top.start, top.end, "running_header")
        first, is_numbered = after, bool(number)
