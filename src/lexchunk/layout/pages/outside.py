"""Finds furniture by where it stands: it recurs at one place, outside the part of the page that the body fills."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice, pairwise
from operator import attrgetter
from statistics import median, median_low
from typing import TypeVar

from lexchunk.layout.labels import read_label
from lexchunk.layout.lines import Line, Sheet
from lexchunk.layout.pages import forms
from lexchunk.layout.pages.margins import number_of
from lexchunk.model.rows import Box, box_around
from lexchunk.model.stages import MarginLine
from lexchunk.text import prose

_BAND = 0.22
"""Furniture lies within this share of the page from an edge."""
_MARGIN = 0.125
"""What recurs on only a few pages, as a signature does, must lie within this share."""
_SAME_PLACE = 0.012
_SAME_SIDE = 0.03
_NEAR = 3
"""An exhibit has a layout of its own, so a page is compared with this many on either side."""
_SURELY_RUNNING = 3
_BODY_LINE = 25
"""A shorter line, such as a Bates number, doesn't show how far the body reaches."""
_MOST_AT_EDGES = 60
_SHORTEST_PART = 5
_RIM = 0.055
"""Writers leave this share of the page blank at each end, so that is where stamps are put."""
_FEWEST_LINES = 14
_WIDER = 1.3
_LARGER = 1.3
_LONGEST_STAMP, _CLEAR = 4, 1.8
"""In lines."""
_SERIAL = re.compile(r"\d[\d/:-]{3}")
_MIDDLE = attrgetter("middle")
_T = TypeVar("_T")


@dataclass(slots=True)
class _Placed:
    page: int
    line: Line
    box: Box
    middle: float
    wording: bytes = b""
    """Known only for the lines near an edge."""


def outside_body(sheets: Sequence[Sheet], margins: Sequence[MarginLine]) -> list[tuple[int, Line]]:
    """Where lines have boxes, those that are furniture, with their sheets' indexes."""
    placed = [
        [_Placed(index, line, box, (box.top + box.bottom) / 2) for line in sheet.lines if (box := line.look.box)]
        for index, sheet in enumerate(sheets)
    ]
    edges = [_at_edges(page) for page in placed]
    series = list(_series((part for page in edges for item in page for part in (item, *_parts(item))), sheets))
    recurring = {item.line for items in series for item in items}
    layout = _Layout(placed, recurring)
    found: list[list[_Placed]] = [[] for _ in sheets]
    for items in series:
        for item in _running(items, layout, margins):
            found[item.page].append(item)
    taken = {item.line for page in found for item in page}
    strays = [
        item
        for index, page in enumerate(edges)
        for item, others in _level_with(
            page, [other for near in _around(found, index) for other in near if other.page != index]
        )
        if item.line not in taken and number_of(item.line, margins) is None and _stands_in(item, others, layout)
    ]
    taken.update(item.line for item in strays)
    strays += _on_rim([item for item in edges[0] if item.line not in taken])
    closing = _closing_notice([item for item in page if item.line not in taken] for page in reversed(placed))
    closing += _closing_foot(placed, [item for page in found for item in page if item.middle > 1 - _BAND])
    return [(item.page, item.line) for page in (*found, strays, closing) for item in page]


def _on_rim(page: Sequence[_Placed]) -> Iterator[_Placed]:
    """A stamp of any form may be on the first page alone: a few lines with a number, clear of the text."""
    for depths in ([item.box.bottom for item in page], [1 - item.box.top for item in page]):
        rim = [item for item, depth in zip(page, depths, strict=True) if depth < _RIM]
        if not 0 < len(rim) <= _LONGEST_STAMP or not any(_SERIAL.search(item.line.text) for item in rim):
            continue
        if (found := read_label(rim[0].line.text)) and found[0].word == "section":
            continue  # the first heading, on a page with a narrow margin
        outer, inner = [*sorted(depths), 1][len(rim) - 1 : len(rim) + 1]
        is_clear = inner - outer > _CLEAR * max(item.box.bottom - item.box.top for item in rim)
        if is_clear and not any(forms.is_prose(item.line.text) and item.line.text[-1] == "." for item in rim):
            yield from rim


def _closing_notice(last_pages: Iterable[Sequence[_Placed]]) -> list[_Placed]:
    """A website signs a printout off with a slogan: one sentence, alone under the end, in type larger than the text."""
    items = [item for page in [*islice(filter(None, last_pages), 2)][::-1] for item in page]
    if len(items) < _FEWEST_LINES:
        return []
    last, text = items[-1], items[-1].line.text
    is_larger = last.line.look.size >= _LARGER * median(item.line.look.size for item in items) > 0
    is_alone = last.line.look.size > items[-2].line.look.size and last.box.left > items[-2].box.left + _SAME_SIDE
    is_sentence = text[0].isupper() and text[-1] in ".!" and forms.is_prose(text) and not last.line.look.bold
    return [last] if is_larger and is_alone and is_sentence and last.line.gap > 1 else []


def _closing_foot(placed: Sequence[Sequence[_Placed]], feet: Sequence[_Placed]) -> list[_Placed]:
    """A publisher may repeat the notice in its feet under the end of the text, beside `End of Document`."""
    gone, wordings = {item.line for item in feet}, {item.wording for item in feet[-_NEAR:]}
    last = next((item for page in reversed(placed) for item in reversed(page) if item.line not in gone), None)
    if last is None or "    " not in last.line.text:
        return []
    parts = map(forms.wording, last.line.text.split("    "))
    return [last] if any(len(part) >= _BODY_LINE and part in other for part in parts for other in wordings) else []


def is_on_rim(box: Box) -> bool:
    return box.bottom < _RIM or box.top > 1 - _RIM


def is_in_margin(box: Box) -> bool:
    return box.top < _MARGIN or box.bottom > 1 - _MARGIN


def _at_edges(page: Sequence[_Placed]) -> list[_Placed]:
    def depth(item: _Placed) -> float:
        return min(item.box.top, 1 - item.box.bottom, item.box.right, 1 - item.box.left)

    far = 1 - _BAND
    near = [
        item
        for item in page
        if (box := item.box).top < _BAND or box.bottom > far or box.right < _BAND or box.left > far
    ]
    near = near if len(near) <= _MOST_AT_EDGES else sorted(near, key=depth)[:_MOST_AT_EDGES]
    for item in near:
        item.wording = forms.wording(item.line.text)
    return near


def _parts(item: _Placed) -> list[_Placed]:
    """A foot's title and the firm's name beside it may be read as one line on some pages, and as two on others."""
    if "    " not in item.line.text or not is_in_margin(item.box):
        return []
    wordings = map(forms.wording, filter(None, item.line.text.split("    ")))
    return [
        replace(item, wording=wording) for wording in wordings if _SHORTEST_PART <= len(wording) < len(item.wording)
    ]


def _series(candidates: Iterable[_Placed], sheets: Sequence[Sheet]) -> Iterator[list[_Placed]]:
    """Lines with the same words at the same height. Two copies of one page are no evidence."""
    alike: dict[bytes, list[_Placed]] = defaultdict(list)
    content = cache(lambda page: _content(sheets[page]))
    for item in candidates:
        if forms.page_number(item.line.text):
            alike[b""].append(item)
        elif item.wording:
            alike[item.wording].append(item)
    for items in [items for items in alike.values() if len(items) > 1]:
        groups: list[list[_Placed]] = []
        for item in sorted(items, key=_MIDDLE):
            if not groups or item.middle - groups[-1][-1].middle > _SAME_PLACE:
                groups.append([])
            groups[-1].append(item)
        for group in groups:
            if any(content(item.page) != content(group[0].page) for item in group[1:]):
                yield sorted(group, key=lambda item: item.page)


def _content(sheet: Sheet) -> tuple[bytes, ...]:
    middle = len(sheet.lines) // 2
    return tuple(forms.wording(line.text) for line in sheet.lines[max(0, middle - 2) : middle + 2])


class _Layout:
    """How far the body reaches on each page: the box round its lines that don't recur."""

    def __init__(self, placed: Sequence[Sequence[_Placed]], recurring: set[Line]) -> None:
        self._placed, self._recurring = placed, recurring
        self._bodies = [_body_box([item for item in page if item.line not in recurring]) for page in placed]
        known = [body for body in self._bodies if body]
        self.usual_top = median(body.top for body in known) if known else 0
        self.pages = sum(map(bool, placed))

    def is_outside(self, item: _Placed) -> bool:
        """The body leaves that place free on most pages nearby."""
        bodies = [body for body in _around(self._bodies, item.page) if body]
        return 3 * sum(_holds(body, item) for body in bodies) <= len(bodies)

    def is_clear(self, item: _Placed) -> bool:
        """It leaves it free on all of them."""
        bodies = [body for body in _around(self._bodies, item.page) if body]
        return len(bodies) > _NEAR and is_in_margin(item.box) and not any(_holds(body, item) for body in bodies)

    def is_beyond_own_body(self, item: _Placed) -> bool:
        body = self._bodies[item.page]
        return body is None or not _holds(body, item)

    def is_set_off(self, item: _Placed) -> bool:
        """More space parts it from the body than parts the body's lines, or it is in other type."""
        body = [other for other in self._placed[item.page] if other.line not in self._recurring and other is not item]
        body.sort(key=lambda other: abs(other.middle - item.middle))
        if len(body) < 2 or abs(body[0].line.look.size - item.line.look.size) > 1:
            return True
        pitch = median_low(abs(one.middle - other.middle) for one, other in pairwise(body[:5]))
        return abs(body[0].middle - item.middle) > _WIDER * max(pitch, _SAME_PLACE)


def _body_box(items: Sequence[_Placed]) -> Box | None:
    boxes = [
        item.box for item in items if len(item.line.text) >= _BODY_LINE and not (item.wording and _may_be_head(item))
    ]
    return box_around(boxes) if boxes else None


def _may_be_head(item: _Placed) -> bool:
    return is_in_margin(item.box) and (prose.is_title(item.line.text) or forms.STAMP.match(item.line.text) is not None)


def _holds(body: Box, item: _Placed) -> bool:
    return body.top <= item.middle <= body.bottom and body.left < item.box.right and item.box.left < body.right


def _running(items: Sequence[_Placed], layout: _Layout, margins: Sequence[MarginLine]) -> Iterator[_Placed]:
    """Those of a series that are furniture."""
    on_page = Counter(item.page for item in items)
    pages, text = list(on_page), items[0].line.text
    everywhere = len(pages) >= _SURELY_RUNNING and 3 * len(pages) >= 2 * layout.pages
    is_often = len(pages) > _SURELY_RUNNING
    if forms.NUMBERED_HEADING.fullmatch(text) and len({item.line.text for item in items}) > 1:
        return
    reads_on = forms.is_prose(text) or forms.ends_sentence(text) or text[-1] == ":"
    if forms.NOTE_OR_ITEM.match(text) and not everywhere:
        return
    for item in items:
        is_number = forms.page_number(item.line.text) is not None
        if number_of(item.line, margins) is not None and not (everywhere and not reads_on and item.middle > 1 - _BAND):
            continue  # only a footer is ever printed beside a line number
        if everywhere:
            if layout.is_outside(item) or layout.is_set_off(item):
                yield item
        elif layout.is_outside(item) and (is_often or layout.is_beyond_own_body(item)):
            has_neighbour = any(item.page + step in on_page for step in (-2, -1, 1, 2))
            # `TABLE OF AUTHORITIES` is a title where it first stands, and a running head after that.
            is_title = item is items[0] and not is_number and layout.usual_top <= item.middle < _BAND
            is_apart = (not reads_on and (is_often or layout.is_clear(item))) or layout.is_set_off(item)
            if (is_often or (has_neighbour and is_in_margin(item.box))) and is_apart and not is_title:
                yield item


def _level_with(items: Sequence[_Placed], furniture: list[_Placed]) -> Iterator[tuple[_Placed, list[_Placed]]]:
    """The items that are at the height of some of that furniture, each with it."""
    furniture.sort(key=_MIDDLE)
    heights = [other.middle for other in furniture]
    for item in items:
        first, stop = bisect_right(heights, item.middle - _SAME_PLACE), bisect_left(heights, item.middle + _SAME_PLACE)
        if first < stop:
            yield item, furniture[first:stop]


def _stands_in(item: _Placed, others: Sequence[_Placed], layout: _Layout) -> bool:
    """It is where the pages nearby have furniture, and is that misread, or a head that names this page's section."""
    look = item.line.look
    if any(forms.are_alike(item.wording, wording) for wording in {other.wording for other in others}):
        return True
    aligned = {
        other.page
        for other in others
        if _are_aligned(item.box, other.box)
        and abs(other.line.look.size - look.size) <= 0.5
        and other.line.look.bold == look.bold
    }
    text = item.line.text
    if len(aligned) < 2 or not item.page or forms.is_prose(text) or forms.NOTE_OR_ITEM.match(text):
        return False
    return (layout.is_clear(item) and prose.is_title(text)) or (layout.is_outside(item) and layout.is_set_off(item))


def _are_aligned(box: Box, other: Box) -> bool:
    left, right = box.left - other.left, box.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2) < _SAME_SIDE


def _around(pages: Sequence[_T], index: int) -> Sequence[_T]:
    return pages[max(0, index - _NEAR) : index + _NEAR + 1]
