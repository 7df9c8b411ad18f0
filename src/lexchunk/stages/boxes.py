"""Where on a PDF's pages a chunk is printed."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter

import numpy as np

from lexchunk.model.ranges import grouped, members
from lexchunk.model.rows import Box, Span
from lexchunk.model.source import Look


def boxes_of(looks: Sequence[Look], chunks: Sequence[Sequence[Span]]) -> list[tuple[Box, ...]]:
    """For each chunk's spans, one box for each page and column, round the printed lines that they touch."""
    looks = [look for look in looks if look.box]
    starts, ends, columns = (np.fromiter(map(attrgetter(name), looks), int) for name in ("start", "end", "column"))
    boxes = np.fromiter(chain.from_iterable(map(attrgetter("box"), looks)), float).reshape(-1, len(Box._fields))
    edges = np.fromiter(chain.from_iterable(chain.from_iterable(chunks)), int)
    spans, lines = members(ends.searchsorted(edges[::2], "right"), starts.searchsorted(edges[1::2]))
    owners, pages = np.arange(len(chunks)).repeat(list(map(len, chunks)))[spans], boxes[lines, 0].astype(int)
    order = np.lexsort(regions := np.array([columns[lines], pages, owners]))
    firsts = np.flatnonzero(np.diff(regions[:, order], prepend=-1).any(axis=0))
    boxes, heads = boxes[lines[order]], order[firsts]
    corners = np.hstack([np.minimum.reduceat(boxes[:, 1:3], firsts), np.maximum.reduceat(boxes[:, 3:], firsts)])
    order = heads.argsort()  # A chunk's boxes are in the order of their first lines.
    return grouped(Box, [pages[heads[order]], *corners[order].T], owners[heads[order]], len(chunks))
