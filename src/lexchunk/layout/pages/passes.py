"""The passes that find the pages, and clear them of furniture."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lexchunk.layout import odds
from lexchunk.layout.bates import take_stamps
from lexchunk.layout.draft import Draft, Pass
from lexchunk.layout.frames import take_frames
from lexchunk.layout.lines import Line, Sheet, attach_looks, blank_out, strip_overprints, strip_rules
from lexchunk.layout.notes.passes import take_declared_notes
from lexchunk.layout.pages import forms, margins
from lexchunk.layout.pages.furniture import strip_furniture
from lexchunk.layout.pages.legends import exhibit_numbers, redaction_legends
from lexchunk.layout.pages.line_numbers import margin_marks, may_have_line_numbers
from lexchunk.layout.pages.numbered_paper import outside_numbered_lines
from lexchunk.layout.pages.own_headers import headers_in_lines, own_headers
from lexchunk.layout.pages.pagination import paginate
from lexchunk.layout.pages.run_together import take_shared_closings, take_shared_openings, take_stray_repeats
from lexchunk.layout.pages.star_pages import parallel_star_pages, star_pages
from lexchunk.layout.paragraphs.passes import divide_lines, find_style, take_markdown_marks
from lexchunk.layout.scorer.passes import score_lines
from lexchunk.model.rows import Page
from lexchunk.model.source import Mark
from lexchunk.model.stages import Cut
from lexchunk.text import prose

_BODY_TOP = 0.06
_LINE = re.compile(r"\S(?:[^\n\f]*\S)?")


def find_looks(draft: Draft) -> None:
    attach_looks(draft.sheets, draft.source.looks)


def take_declared_removals(draft: Draft) -> list[Cut]:
    def by_line(marks: Sequence[Mark], reason: str | None) -> list[Cut]:
        lines = ((line, mark) for mark in marks for line in _LINE.finditer(draft.text, mark.start, mark.end))
        return blank_out(draft.sheets, [Cut(*line.span(), reason or mark.label or "markup") for line, mark in lines])

    removed = [mark for mark in draft.declared.marks["removed"] if mark.label not in margins.MARGIN_REASONS]
    return by_line(draft.declared.marks["page"], "star_page") + by_line(removed, None)


def take_overprints(draft: Draft) -> list[Cut]:
    return [] if draft.declared.has_blocks else strip_overprints(draft.sheets, draft.text)


def take_line_numbers(draft: Draft) -> list[Cut]:
    """The margins go, and where their count starts again, so does a page."""
    text, cuts = draft.text, []
    marks = [mark for mark in draft.declared.marks["removed"] if mark.label in margins.MARGIN_REASONS]
    if marks or (not draft.declared.has_blocks and may_have_line_numbers(text)):
        cuts = margins.cut_margins(draft.sheets, marks) + margins.strip_spacing_dots(draft.sheets, text)
        found = [] if any(mark.label == "line_number" for mark in marks) else margin_marks(_without_rows(draft))
        cuts += margins.cut_margins(draft.sheets, found)
        draft.sheets, draft.margin_lines = margins.number_lines(draft.sheets, found or marks, text)
    return cuts


def _without_rows(draft: Draft) -> list[Sheet]:
    """The rows of a table may be numbered too."""
    rows = {mark.start for mark in draft.declared.marks["row"]}
    if not rows:
        return draft.sheets
    return [replace(sheet, lines=[line for line in sheet.lines if line.start not in rows]) for sheet in draft.sheets]


def take_unwanted_lines(draft: Draft) -> list[Cut]:
    return blank_out(draft.sheets, list(_lines_anywhere(draft.sheets, draft.settings.header_patterns)))


def take_exhibit_numbers(draft: Draft) -> list[Cut]:
    return blank_out(draft.sheets, list(exhibit_numbers(draft.text)))


def take_page_breaks(draft: Draft) -> list[Cut]:
    if draft.sheets[0].number or len(draft.sheets) > 1 or (draft.declared.has_blocks and draft.declared.pages):
        return []
    draft.sheets, cuts = paginate(draft.sheets[0])
    return cuts


def take_redaction_legends(draft: Draft) -> list[Cut]:
    return blank_out(draft.sheets, list(redaction_legends(draft.text))) if draft.furniture.exhibit_legends else []


def take_furniture(draft: Draft) -> list[Cut]:
    sheets = draft.sheets
    if not sheets[0].number and len(sheets) == 1:
        return []
    numbers, content = draft.margin_lines, _declared_content(draft)
    outside = outside_numbered_lines(sheets, numbers) if numbers else []
    scored = [(index, line) for _, index, lines in draft.odds.lines_of(odds.FURNITURE, sheets) for line in lines]
    content.update(_opening_sentences(draft))

    def is_body(line: Line) -> bool:
        return line in content or bool(numbers and margins.number_of(line, numbers))

    first, last = (outside + scored, []) if draft.source.has_boxes else (outside, scored)
    first, last = ([(index, line) for index, line in found if line not in content] for found in (first, last))
    cuts = strip_furniture(sheets, draft.furniture, first, last, is_body if numbers or content else None)
    draft.margin_lines = margins.number_edges(sheets, numbers) if numbers else ()
    cuts += take_shared_openings(sheets) + take_shared_closings(sheets)
    return cuts if sheets[0].number else cuts + take_stray_repeats(sheets)


def _opening_sentences(draft: Draft) -> Iterator[Line]:
    """Form letters start alike. A legend is set smaller or higher than the text, and its figures don't change."""
    openings = [
        line
        for sheet in draft.sheets
        for line in sheet.lines[:1]
        if line.text[-1] in ".:," and prose.has_verb(line.text)
    ]
    copies = Counter(line.text for line in openings)
    for line in openings:
        box, size = line.look.box, line.look.size
        if forms.is_prose(line.text) and (
            (box and size >= draft.style.body_size and box.top > _BODY_TOP) or copies[line.text] == 1
        ):
            yield line


def _declared_content(draft: Draft) -> set[Line]:
    """The lines of a PDF that are a table's rows, or that open a note. They may look alike from page to page."""
    marks = draft.declared.marks
    if draft.declared.has_blocks or not (marks["row"] or marks["marker"]):
        return set()
    starts = {mark.start for mark in marks["row"]} | {mark.start for mark in marks["marker"] if mark.level}
    cited: dict[int, set[str | None]] = defaultdict(set)
    for mark in draft.declared.references:
        cited[bisect_right(draft.sheets, mark.start, key=lambda sheet: sheet.start) - 1].add(mark.label)
    return {
        line
        for index, sheet in enumerate(draft.sheets)
        for line in sheet.lines
        if line.start in starts or (line.look.ruled and " " in line.text and line.text.split()[0] in cited[index])
    }


def take_star_pages(draft: Draft) -> list[Cut]:
    stars = {} if draft.declared.pages else dict(star_pages(draft.text))
    cuts = blank_out(draft.sheets, [*stars, *parallel_star_pages(draft.text)])
    draft.pages = tuple(draft.declared.pages or [stars[cut] for cut in cuts if cut in stars])
    return cuts


def take_headers_in_lines(draft: Draft) -> list[Cut]:
    """With those known, the table of pages is complete."""
    draft.headers = own_headers(draft.sheets, draft.text)
    cuts = blank_out(draft.sheets, list(headers_in_lines(draft.text, draft.headers)))
    draft.pages = _page_table(draft.sheets, draft.pages)
    if draft.source.translated_pages:
        draft.pages = _with_translation(draft.pages, draft.source.translated_pages, draft.text.count("\f"))
    return cuts


def take_rules(draft: Draft) -> list[Cut]:
    return strip_rules(draft.sheets, draft.text)


MARGIN_PASSES: tuple[Pass, ...] = (find_looks, take_declared_removals, take_overprints, take_line_numbers)
BEFORE_SCORING: tuple[Pass, ...] = (
    take_unwanted_lines,
    take_exhibit_numbers,
    take_page_breaks,
    take_stamps,
    take_redaction_legends,
    take_star_pages,
    take_frames,
    take_declared_notes,
    find_style,
    take_markdown_marks,
    divide_lines,
)
FURNITURE_PASSES = (*BEFORE_SCORING, score_lines, take_furniture, take_headers_in_lines)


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


def _with_translation(pages: Sequence[Page], translated: Sequence[int], count: int) -> tuple[Page, ...]:
    """The last of the text's `count` pages hold a second language, and stand for the pages that it is printed on."""
    printed_on = dict(enumerate(translated, count - len(translated) + 1))
    labels = {page.page: page.label for page in pages}
    return tuple(
        Page(page.start_char, number, labels.get(number)) if (number := printed_on.get(page.page or 0)) else page
        for page in pages
    )
