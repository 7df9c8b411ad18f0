"""Structure that publishers declare by convention rather than by tag, found once the text is laid out."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from lexchunk.model.source import Look, Mark
from lexchunk.readers.markup.printed_pages import printed_pages

_BLOCKS = ("paragraph", "row", "heading")
# Of the marks that start together, those that hold blocks come first, then the block, then those inside it.
_ORDER = dict.fromkeys(("part", "footnote", "division", "quotation", "table"), 0) | dict.fromkeys(_BLOCKS, 1)
_BRACKETED_PAGE = re.compile(r"\[(?P<volume>\d{1,4} [A-Z][\w. ]{1,24}) (?P<page>\d{1,5})\]")
_MOST_HEADER_ROWS = 4
_BRACKETED_NOTE = re.compile(r"\[(\d{1,3}|[*†]{1,3})\]")


def with_conventions(
    text: str, marks: list[Mark], page_breaks: list[int], looks: Sequence[Look] = ()
) -> tuple[Mark, ...]:
    """All the marks, in order, with headings at levels 1, 2, 3…"""
    blocks = [mark for mark in marks if mark.kind in _BLOCKS]
    marks = _with_whole_links(marks)
    has_pages = any(mark.kind == "page" for mark in marks)
    marks = [*marks, *_bracketed_pages(text, has_pages), *_notes_at_end(text, blocks, marks)]
    marks = _with_header_rows(text, _with_raised_notes(marks, blocks), looks)
    if not has_pages:
        marks += printed_pages(text, blocks, page_breaks)
    levels = sorted({mark.level for mark in blocks if mark.kind == "heading" and mark.level})
    return in_order(
        [
            mark._replace(level=bisect_left(levels, mark.level) + 1) if mark.level and mark.kind == "heading" else mark
            for mark in marks
        ]
    )


def in_order(marks: list[Mark]) -> tuple[Mark, ...]:
    """Of two ranges that are the same, the outer one was closed last, and comes first."""
    ordered = marks[::-1]
    ordered.sort(key=lambda mark: (mark.start, mark.end > mark.start, _ORDER.get(mark.kind, 2), -mark.end))
    return tuple(ordered)


def _with_whole_links(marks: list[Mark]) -> list[Mark]:
    """Less the links that lead nowhere, and the anchors that nothing refers to."""
    names = {mark.label for mark in marks if mark.kind == "link"}
    names &= {mark.label for mark in marks if mark.kind == "anchor"}
    return [mark for mark in marks if mark.kind not in ("link", "anchor") or mark.label in names]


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


def _with_raised_notes(marks: list[Mark], blocks: list[Mark]) -> list[Mark]:
    """A paragraph that opens with a raised label, which some text before it cites, is that note."""
    paragraphs = {block.start: block for block in blocks if block.kind == "paragraph"}
    notes = sorted(mark for mark in marks if mark.kind == "footnote")
    starts = [note.start for note in notes]
    cited = set()
    found: dict[Mark, Mark | None] = {}
    for marker in sorted(mark for mark in marks if mark.kind == "marker"):
        index = bisect_right(starts, marker.start)
        if marker.start not in paragraphs:
            cited.add(marker.label)
        elif index and notes[index - 1].end > marker.start:
            found[marker] = None
        elif marker.label in cited and paragraphs[marker.start].end > marker.end:
            found[marker] = Mark("footnote", marker.start, paragraphs[marker.start].end, marker.label)
    return [*(mark for mark in marks if mark not in found), *filter(None, found.values())] if found else marks


def _with_header_rows(text: str, marks: list[Mark], looks: Sequence[Look]) -> list[Mark]:
    """Where a table declares no header, it is the rows at its top that are bold, or that have no label of their own."""
    rows = sorted(mark for mark in marks if mark.kind == "row")
    starts = [row.start for row in rows]
    bold = {look.start for look in looks if look.bold} if rows else set()
    headers = set()
    for table in (mark for mark in marks if mark.kind == "table"):
        own = rows[bisect_left(starts, table.start) : bisect_left(starts, table.end)]
        top = list(takewhile(lambda row: row.start in bold or text[row.start] == "\t", own))
        while top and "\t" not in text[top[-1].start : top[-1].end]:
            top.pop()  # `Assets:` heads the rows under it, and no column.
        if len(top) < min(len(own), _MOST_HEADER_ROWS + 1) and not any(row.label for row in own):
            headers.update(top)
    return [mark._replace(label="header") if mark in headers else mark for mark in marks] if headers else marks
