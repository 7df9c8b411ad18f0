"""Structure that publishers declare by convention rather than by tag, found once the text is laid out."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from lexchunk.model.source import Look, Mark
from lexchunk.readers.markup.printed_pages import printed_pages

Marks = dict[str, list[Mark]]
Changes = dict[Mark, Mark | None]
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
    of: Marks = defaultdict(list)
    for mark in marks:
        of[mark.kind].append(mark)
    blocks, has_pages = [mark for mark in marks if mark.kind in _BLOCKS], bool(of["page"])
    added = [*_bracketed_pages(text, has_pages), *(() if of["footnote"] else _notes_at_end(text, blocks))]
    of["footnote"] += [mark for mark in added if mark.kind == "footnote"]
    # Links that lead nowhere go, and so do anchors that nothing refers to.
    names = {mark.label for mark in of["link"]} & {mark.label for mark in of["anchor"]}
    changed: Changes = {mark: None for mark in of["link"] + of["anchor"] if mark.label not in names}
    changed |= _raised_notes(of) | _header_rows(text, of, looks)
    levels = sorted({mark.level for mark in of["heading"]} - {0})
    changed |= {mark: mark._replace(level=bisect_left(levels, mark.level) + 1) for mark in of["heading"] if mark.level}
    if not has_pages:
        added += printed_pages(text, blocks, page_breaks)
    return in_order([*filter(None, map(changed.get, marks, marks)), *added])


def in_order(marks: list[Mark]) -> tuple[Mark, ...]:
    """Of two ranges that are the same, the outer one was closed last, and comes first."""
    ordered = marks[::-1]
    ordered.sort(key=lambda mark: (mark.start, mark.end > mark.start, _ORDER.get(mark.kind, 2), -mark.end))
    return tuple(ordered)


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


def _notes_at_end(text: str, blocks: list[Mark]) -> Iterator[Mark]:
    """CourtListener's Lawbox opinions end with a heading, NOTES, and paragraphs that start `[1]`, `[2]`…"""
    headings = [index for index, block in enumerate(blocks) if block.kind == "heading"]
    if not headings:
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


def _raised_notes(of: Marks) -> Changes:
    """A paragraph that opens with a raised label, which some text before it cites, is that note."""
    ends = {block.start: block.end for block in of["paragraph"]} if of["marker"] else {}
    notes = sorted(of["footnote"])
    starts = [note.start for note in notes]
    cited = set()
    found: Changes = {}
    for marker in sorted(of["marker"]):
        index = bisect_right(starts, marker.start)
        if marker.start not in ends:
            cited.add(marker.label)
        elif index and notes[index - 1].end > marker.start:
            found[marker] = None
        elif marker.label in cited and ends[marker.start] > marker.end:
            found[marker] = Mark("footnote", marker.start, ends[marker.start], marker.label)
    return found


def _header_rows(text: str, of: Marks, looks: Sequence[Look]) -> Changes:
    """Where a table declares no header, it is the rows at its top that are bold, or that have no label of their own."""
    rows = sorted(of["row"])
    starts = [row.start for row in rows]
    bold = {look.start for look in looks if look.bold} if rows else set()
    headers: Changes = {}
    for table in of["table"]:
        own = rows[bisect_left(starts, table.start) : bisect_left(starts, table.end)]
        top = list(takewhile(lambda row: row.start in bold or text[row.start] == "\t", own))
        while top and "\t" not in text[top[-1].start : top[-1].end]:
            top.pop()  # `Assets:` heads the rows under it, and no column.
        if len(top) < min(len(own), _MOST_HEADER_ROWS + 1) and not any(row.label for row in own):
            headers |= {row: row._replace(label="header") for row in top}
    return headers
