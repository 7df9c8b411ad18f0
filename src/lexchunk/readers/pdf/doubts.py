"""Finds, without drawing the page, the words that anything could hide. On most pages there are none."""

from collections.abc import Iterator, Sequence

import numpy as np

from lexchunk.readers.pdf.characters import ranges
from lexchunk.readers.pdf.drawing import WHITE, Drawing
from lexchunk.readers.pdf.drawn_words import Drawn
from lexchunk.readers.pdf.native import Array, Floats

GROUND, PAINT, COVER = 1, 2, 3
"""What is in doubt: what lies under a word, how it is painted or clipped, or what lies over it."""
_FAINTEST = 0.93
"""Brighter type may not show on paper."""
_SURE_CONTRAST = 0.3
_LEAST_COVER = 0.25
"""Shapes that are together thinner than this share of a word's height only strike or underline it."""
_MOST_PAIRS = 500_000
_PAGE_STRIDE = 1e6


def doubts_of(drawn: Drawn, drawings: Sequence[Drawing]) -> Array:
    """For each word, the gravest doubt that it shows, or 0."""
    objects, page, core = drawn.objects, drawn.page, cores(drawn)
    is_doubtful = (objects.is_masked | objects.is_unpainted | (objects.shade > _FAINTEST))[drawn.owner]
    windows = np.array([drawing.crop_box for drawing in drawings]).T.take(objects.page, axis=1)
    for index, drawing in enumerate(drawings):
        start, end = objects.page.searchsorted((index, index + 1)) if drawing.windows else (0, 0)
        for first, stop, box in drawing.windows:
            own = start + ((first <= objects.order[start:end]) & (objects.order[start:end] < stop)).nonzero()[0]
            windows[:2, own] = np.maximum(windows[:2, own].T, box[:2]).T
            windows[2:, own] = np.minimum(windows[2:, own].T, box[2:]).T
    left, bottom, right, top = windows.take(drawn.owner, axis=1)
    is_doubtful |= (core[:, 0] < left) | (core[:, 1] < bottom) | (core[:, 2] > right) | (core[:, 3] > top)
    over, under = np.zeros((2, len(page)))
    if shapes := [shape for drawing in drawings for shape in drawing.shapes]:
        table = np.array(shapes)
        order, shade, thickness = table[:, 4:].T
        on_page = np.arange(len(drawings)).repeat([len(drawing.shapes) for drawing in drawings])
        for words, near in overlaps(core, page, table[:, :4], on_page):
            owners = drawn.owner[words]
            is_paper = (shade[near] >= WHITE) | (shade[near] > objects.shade[owners] + _SURE_CONTRAST)
            is_over = order[near] > objects.order[owners]
            over += np.bincount(words, thickness[near] * is_over, len(page))
            under += np.bincount(words, thickness[near] * ~(is_over | is_paper), len(page))
    blocks = drawn.blocks()
    for words, _ in overlaps(core, page, drawn.box[blocks], page[blocks]):
        over[words] = np.inf
    has_shapes = over + under > _LEAST_COVER * objects.size[drawn.owner]
    doubts = np.where(has_shapes & (over > 0), COVER, np.where(is_doubtful, PAINT, GROUND * has_shapes))
    doubts[blocks] = 0
    return doubts


def cores(drawn: Drawn) -> Array:
    """The words' boxes, without the room above and below their small letters, or a little at each end."""
    size, is_level = drawn.objects.size[drawn.owner], drawn.objects.is_level[drawn.owner]
    left, bottom, right, top = drawn.box.T
    across = np.where(is_level, np.minimum(size / 10, (right - left) / 4), (right - left) / 4)
    up = np.where(is_level, (top - bottom) / 4, np.minimum(size / 10, (top - bottom) / 4))
    return np.array((left + across, bottom + up, right - across, top - up)).T


def meets(boxes: Array, box: Floats) -> bool:
    return bool(((boxes[:, :2] < box[2:]) & (boxes[:, 2:] > box[:2])).all(axis=1).any())


def overlaps(boxes: Array, pages: Array, others: Array, their_pages: Array) -> Iterator[tuple[Array, Array]]:
    """The indexes of each box and each of the others that overlap on a page, some at a time."""
    if not len(boxes) or not len(others):
        return
    bottoms = boxes[:, 1] + pages * _PAGE_STRIDE
    order, tallest = bottoms.argsort(kind="stable"), (boxes[:, 3] - boxes[:, 1]).max()
    limits = np.array((others[:, 1] - tallest, others[:, 3])).clip(-_PAGE_STRIDE / 2, _PAGE_STRIDE / 2)
    firsts, stops = bottoms[order].searchsorted(limits + their_pages * _PAGE_STRIDE)
    counts = np.maximum(stops - firsts, 0)
    for some in np.split(np.arange(len(others)), np.diff(counts.cumsum() // _MOST_PAIRS).nonzero()[0] + 1):
        own, other = order[ranges(firsts[some], firsts[some] + counts[some])], some.repeat(counts[some])
        meet = (boxes[own, 0] < others[other, 2]) & (others[other, 0] < boxes[own, 2])
        meet &= others[other, 1] < boxes[own, 3]
        yield own[meet], other[meet]
