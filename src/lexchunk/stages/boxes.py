"""Where on a PDF's pages a chunk is printed."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

import numpy as np

from lexchunk.model.rows import Box, Span, box_around
from lexchunk.model.source import Look


def boxes_of(looks: Sequence[Look], chunks: Iterable[Sequence[Span]]) -> list[tuple[Box, ...]]:
    """For each chunk's spans, one box for each page and column, round the printed lines that they touch."""
    lines = [look for look in looks if look.box]
    starts, ends = [line.start for line in lines], [line.end for line in lines]
    boxes, columns = [line.box for line in lines], [line.column for line in lines]
    pages, lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    regions = np.array([pages, columns])
    edges = [*(np.flatnonzero(np.diff(regions).any(axis=0)) + 1).tolist(), len(lines)]
    found = []
    for spans in chunks:
        own: dict[tuple[int, int], Box] = {}
        for start, end in spans:
            first, stop = bisect_right(ends, start), bisect_left(starts, end)
            while first < stop:
                run, region = slice(first, min(stop, edges[bisect_right(edges, first)])), (pages[first], columns[first])
                box = Box(pages[first], min(lefts[run]), min(tops[run]), max(rights[run]), max(bottoms[run]))
                own[region], first = box_around((own[region], box)) if region in own else box, run.stop
        found.append(tuple(own.values()))
    return found
