"""Finds the pages of a text that has no form feeds, from the furniture left between them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from lexchunk.layout import cases
from lexchunk.layout.lines import LONG_LINE, Line, Sheet
from lexchunk.layout.pages import forms
from lexchunk.layout.pages.page_counts import PAGE_GAP, counting_runs, ends_page, free_page_numbers
from lexchunk.model.stages import Cut
from lexchunk.text import prose

_LONGEST = dict.fromkeys("0123456789-–—−\uf02d>])", 160) | dict.fromkeys("ivxle", 16)
"""The characters that a line between two pages can end in, and how long such a line can be."""


def paginate(sheet: Sheet) -> tuple[list[Sheet], list[Cut]]:
    """The sheet divided into pages, and the furniture that showed where. Other furniture is left for peeling."""
    lines = sheet.lines
    is_unwrapped = any(len(line.text) > LONG_LINE for line in lines[:200])
    if is_unwrapped:
        lines = free_page_numbers(lines)
    marks = _marks(lines)
    gaps = {index for index, line in enumerate(lines) if line.gap >= PAGE_GAP and index} if is_unwrapped else set()
    if len(gaps) < 3 or 2 * len(marks) > len(gaps):
        gaps = set()
    sheets, cuts = [Sheet(sheet.start, [])], []
    first_block_heads_page = False
    index = 0
    for edge in sorted({*marks, *gaps}):
        if edge < index:
            continue
        sheets[-1].lines += lines[index:edge]
        index = edge
        if edge not in marks:
            if sheets[-1].lines:
                sheets.append(Sheet(lines[edge].start, []))
            continue
        block = []
        while index in marks:
            block.append((lines[index], *marks[index]))
            index += 1
        cuts += [line.cut(reason) for line, reason, _ in block]
        label = next((label for _, _, label in block if label), None)
        headers = [line for line, reason, _ in block if reason.startswith("running")]
        first_block_heads_page |= len(sheets) == 1 and not sheets[0].lines
        heads_page = first_block_heads_page or any(_heads_page(line.text) for line, _, _ in block)
        # The text before the first "-2-" is pages 1 and 2, and nothing says where one ends.
        if not heads_page and (len(sheets) > 1 or label in ("1", "i")):
            sheets[-1].label = sheets[-1].label or label
        if not sheets[-1].lines:
            sheets.pop()
        start = block[0][0].start if heads_page else block[-1][0].end
        sheets.append(Sheet(start if sheets else 0, [], label=label if heads_page else None, furniture=headers))
    sheets[-1].lines += lines[index:]
    return [sheet for sheet in sheets if sheet.lines] or sheets[:1], cuts


def _heads_page(text: str) -> bool:
    return bool(cases.DOCKET_LINE.match(text) or forms.STAMP.match(text) or cases.CASE_NAME.match(text))


def _marks(lines: Sequence[Line]) -> dict[int, tuple[str, str | None]]:
    """The lines that lie between two pages, each with its reason and page number."""
    marks: dict[int, tuple[str, str | None]] = {}
    bare: list[tuple[int, int]] = []
    numbered: list[tuple[int, str]] = []
    for index in [
        at for at, line in enumerate(lines) if line.text[-1] in _LONGEST and len(line.text) <= _LONGEST[line.text[-1]]
    ]:
        line = lines[index]
        text = line.text
        if number := forms.page_number(text):
            label, certain = number
            if certain:
                marks[index] = "page_number", label
            elif index - 1 in marks and text == label and (marks[index - 1][1] or line.gap):
                marks[index] = "page_number", None if marks[index - 1][1] else label  # the converter's own count
            elif _is_isolated(lines, index) and text == label:
                if label.isdecimal():
                    bare.append((index, int(label)))
                elif line.gap >= PAGE_GAP - 2 or line.indent > 20:
                    marks[index] = "page_number", label
        elif text[0].islower():
            continue
        elif forms.STAMP.match(text):
            marks[index] = "filing_stamp", None
        elif forms.EDGAR.match(text):
            marks[index] = "running_footer", None
        elif text[-1] in "0123456789-" and (label_in := forms.page_in_header(text)) and _is_no_prose(text):
            numbered.append((index, label_in))
    for run in counting_runs([(lines[index].start, number) for index, number in bare]):
        if len(run) >= 3 or all(_looks_paged(lines, bare[at][0]) for at in run):
            marks |= {bare[at][0]: ("page_number", str(bare[at][1])) for at in run}
    _add_headers(lines, numbered, marks)
    return marks


def _is_isolated(lines: Sequence[Line], index: int) -> bool:
    """A footnote's label has its text right below it; a page number has space on both sides."""
    after = lines[index + 1] if index + 1 < len(lines) else None
    return ends_page(after) or (lines[index].gap > 0 and after is not None and after.gap > 0)


def _is_no_prose(text: str) -> bool:
    return ".." not in text and ". ." not in text and prose.is_title(text)


def _looks_paged(lines: Sequence[Line], index: int) -> bool:
    """Too few to show a sequence, but centred, or in mid-sentence, or above a page's worth of blank."""
    after = lines[index + 1] if index + 1 < len(lines) else None
    if after is None or ends_page(after) or lines[index].indent > 20:
        return index > 0
    return after.text[0].islower() and lines[index - 1].text[-1].isalpha()


def _add_headers(
    lines: Sequence[Line], numbered: Sequence[tuple[int, str]], marks: dict[int, tuple[str, str | None]]
) -> None:
    """Lines with a page number that recur or name a docket, and the docket and case name beside any mark."""
    keys = Counter(forms.without_numbers(lines[index].text) for index, _ in numbered)
    for index, label in numbered:
        text = lines[index].text
        repeats = keys[forms.without_numbers(text)]
        says_page = "page" in text.lower()
        if (says_page and (repeats > 1 or _heads_page(text))) or (repeats > 1 and cases.CASE_NAME.search(text)):
            marks[index] = "running_header" if _heads_page(text) else "running_footer", label
    for index in list(marks):
        for step in (-1, 1):
            for near in (index + step, index + 2 * step):
                allowed_gap = 1 if marks[index][0] == "filing_stamp" else 0
                touches = 0 <= near < len(lines) and lines[max(near, near - step)].gap <= allowed_gap
                if not touches or not _names_case(lines[near].text):
                    break
                marks.setdefault(near, ("running_header", None))


def _names_case(text: str) -> bool:
    docket = cases.DOCKET_LINE.match(text)
    name = text[docket.end() :].strip() if docket else text
    return not name or bool(cases.CASE_NAME.match(name) and prose.is_title(name) and not re.search(r"\d", name))
