"""Where on a PDF's pages a chunk is printed."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter

from lexchunk.model.rows import Box, box_around
from lexchunk.model.source import Look

_END = attrgetter("end")


def boxes_of(looks: Sequence[Look], spans: Iterable[tuple[int, int]]) -> tuple[Box, ...]:
    """One box for each page and column, round the printed lines that the spans touch."""
    lines: dict[tuple[int, int], list[Box]] = {}
    for start, end in spans:
        for index in range(bisect_right(looks, start, key=_END), len(looks)):
            look = looks[index]
            if look.start >= end:
                break
            if look.box:
                lines.setdefault((look.box.page, look.column), []).append(look.box)
    return tuple(map(box_around, lines.values()))
