"""Where on a PDF's pages a chunk is printed."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter

from lexchunk.model.rows import Box
from lexchunk.model.source import Look

_END = attrgetter("end")


def boxes_of(looks: Sequence[Look], spans: Iterable[tuple[int, int]]) -> tuple[Box, ...] | None:
    """One box for each page and column, round the printed lines that the spans touch. None if there are no pages."""
    if not looks or looks[0].box is None:
        return None
    lines: dict[tuple[int, int], list[Box]] = {}
    for start, end in spans:
        for index in range(bisect_right(looks, start, key=_END), len(looks)):
            look = looks[index]
            if look.start >= end:
                break
            if look.box:
                lines.setdefault((look.box.page, look.column), []).append(look.box)
    return tuple(map(_around, lines.values()))


def _around(boxes: Sequence[Box]) -> Box:
    pages, lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(pages[0], min(lefts), min(tops), max(rights), max(bottoms))
