"""Reads a text as pages and clears them of furniture, each rule in its turn."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexchunk.layout.declared import Declared
from lexchunk.layout.lines import Sheet, blank_out, read_sheets, take_overprints
from lexchunk.layout.pages import forms
from lexchunk.layout.pages.furniture import strip_furniture
from lexchunk.layout.pages.legends import exhibit_numbers, redaction_legends
from lexchunk.layout.pages.line_numbers import strip_line_numbers
from lexchunk.layout.pages.own_headers import headers_in_lines, own_headers
from lexchunk.layout.pages.pagination import paginate
from lexchunk.layout.pages.run_together import take_shared_closings, take_shared_openings, take_stray_repeats
from lexchunk.layout.pages.star_pages import star_pages
from lexchunk.model.rows import Page
from lexchunk.model.stages import Cut, OwnHeader


class Pages(NamedTuple):
    sheets: list[Sheet]
    pages: tuple[Page, ...]
    headers: tuple[OwnHeader, ...]
    cuts: list[Cut]


def read_pages(text: str, declared: Declared, header_patterns: Sequence[str]) -> Pages:
    sheets = read_sheets(text) or [Sheet(0, [])]
    cuts = declared.take_removed(sheets)
    if not declared.has_blocks:
        cuts += take_overprints(sheets, text) + strip_line_numbers(sheets, text)
    cuts += blank_out(sheets, list(_lines_anywhere(sheets, header_patterns)))
    cuts += blank_out(sheets, list(exhibit_numbers(text)))
    if sheets[0].number is None and not (declared.has_blocks and declared.pages):
        sheets, between_pages = paginate(sheets[0])
        cuts += between_pages
    cuts += blank_out(sheets, list(redaction_legends(text)))
    if sheets[0].number or len(sheets) > 1:
        cuts += strip_furniture(sheets) + take_shared_openings(sheets) + take_shared_closings(sheets)
        cuts += [] if sheets[0].number else take_stray_repeats(sheets)
    headers = own_headers(sheets, text)
    stars = {} if declared.pages else dict(star_pages(text))
    in_lines = blank_out(sheets, [*stars, *headers_in_lines(text, headers)])
    cited = declared.pages or [stars[cut] for cut in in_lines if cut in stars]
    return Pages(sheets, _page_table(sheets, cited), headers, cuts + in_lines)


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
