"""The passes that find the pages, and clear them of furniture."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from lexchunk.layout.draft import Draft, Pass
from lexchunk.layout.lines import Sheet, attach_looks, blank_out, strip_overprints, strip_rules
from lexchunk.layout.pages import forms
from lexchunk.layout.pages.furniture import strip_furniture
from lexchunk.layout.pages.legends import exhibit_numbers, redaction_legends
from lexchunk.layout.pages.line_numbers import strip_line_numbers
from lexchunk.layout.pages.own_headers import headers_in_lines, own_headers
from lexchunk.layout.pages.pagination import paginate
from lexchunk.layout.pages.run_together import take_shared_closings, take_shared_openings, take_stray_repeats
from lexchunk.layout.pages.star_pages import star_pages
from lexchunk.model.rows import Page
from lexchunk.model.source import Mark
from lexchunk.model.stages import Cut

_LINE = re.compile(r"\S(?:[^\n\f]*\S)?")


def find_looks(draft: Draft) -> None:
    attach_looks(draft.sheets, draft.source.looks)


def take_declared_removals(draft: Draft) -> list[Cut]:
    def by_line(marks: Sequence[Mark], reason: str | None) -> list[Cut]:
        lines = ((line, mark) for mark in marks for line in _LINE.finditer(draft.text, mark.start, mark.end))
        return blank_out(draft.sheets, [Cut(*line.span(), reason or mark.label or "markup") for line, mark in lines])

    return by_line(draft.declared.marks["page"], "star_page") + by_line(draft.declared.marks["removed"], None)


def take_overprints(draft: Draft) -> list[Cut]:
    return [] if draft.declared.has_blocks else strip_overprints(draft.sheets, draft.text)


def take_line_numbers(draft: Draft) -> list[Cut]:
    return [] if draft.declared.has_blocks else strip_line_numbers(draft.sheets, draft.text)


def take_unwanted_lines(draft: Draft) -> list[Cut]:
    return blank_out(draft.sheets, list(_lines_anywhere(draft.sheets, draft.header_patterns)))


def take_exhibit_numbers(draft: Draft) -> list[Cut]:
    return blank_out(draft.sheets, list(exhibit_numbers(draft.text)))


def take_page_breaks(draft: Draft) -> list[Cut]:
    if draft.sheets[0].number is not None or (draft.declared.has_blocks and draft.declared.pages):
        return []
    draft.sheets, cuts = paginate(draft.sheets[0])
    return cuts


def take_redaction_legends(draft: Draft) -> list[Cut]:
    return blank_out(draft.sheets, list(redaction_legends(draft.text)))


def take_furniture(draft: Draft) -> list[Cut]:
    sheets = draft.sheets
    if not sheets[0].number and len(sheets) == 1:
        return []
    cuts = strip_furniture(sheets, draft.furniture) + take_shared_openings(sheets) + take_shared_closings(sheets)
    return cuts if sheets[0].number else cuts + take_stray_repeats(sheets)


def take_pages_in_lines(draft: Draft) -> list[Cut]:
    """Star pages, and running headers inside a line. With those known, the table of pages is complete."""
    draft.headers = own_headers(draft.sheets, draft.text)
    stars = {} if draft.declared.pages else dict(star_pages(draft.text))
    cuts = blank_out(draft.sheets, [*stars, *headers_in_lines(draft.text, draft.headers)])
    draft.pages = _page_table(draft.sheets, draft.declared.pages or [stars[cut] for cut in cuts if cut in stars])
    return cuts


def take_rules(draft: Draft) -> list[Cut]:
    return strip_rules(draft.sheets, draft.text)


PAGE_PASSES: tuple[Pass, ...] = (
    find_looks,
    take_declared_removals,
    take_overprints,
    take_line_numbers,
    take_unwanted_lines,
    take_exhibit_numbers,
    take_page_breaks,
    take_redaction_legends,
    take_furniture,
    take_pages_in_lines,
)


def _lines_anywhere(sheets: Sequence[Sheet], patterns: Sequence[str]) -> Iterator[Cut]:
    """Whole lines that go wherever they stand: the user's patterns, and a watermark that is on most pages."""
    for pattern in map(re.compile, patterns):
        for sheet in sheets:
            yield from (line.cut("running_header") for line in sheet.lines if pattern.fullmatch(line.text))
    if len(sheets) > 1 and any(forms.WATERMARK.match(line.text) for line in sheets[1].lines if len(line.text) < 22):
        marks = [[line for line in sheet.lines if forms.WATERMARK.match(line.text)] for sheet in sheets]
        if 3 * sum(map(bool, marks)) >= 2 * len(sheets):
            yield from (line.cut("watermark") for lines in marks for line in lines)


def _page_table(sheets: Sequence[Sheet], cited: Sequence[Page]) -> tuple[Page, ...]:
    """Where there are star pages, those are what is cited, whatever the physical pages are numbered."""
    physical = [Page(sheet.start, sheet.number, sheet.label) for sheet in sheets]
    if not any(page.label for page in cited):
        return tuple(physical) if any(page.page or page.label for page in physical) else ()
    pages: list[Page] = []
    number = label = None
    for page in sorted([*(page for page in physical if page.page), *cited], key=lambda page: page.start_char):
        number, label = (page.page, label) if page.page else (number, page.label)
        pages.append(Page(page.start_char, number, label))
    return tuple(pages)
