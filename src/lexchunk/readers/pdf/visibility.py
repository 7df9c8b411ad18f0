"""Which of a page's words a person can see."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from itertools import pairwise

import numpy as np
import pypdfium2 as pdfium

from lexchunk.readers.pdf.drawing import WHITE, Drawing
from lexchunk.readers.pdf.drawn_words import Drawn
from lexchunk.readers.pdf.native import Array

Verdicts = dict[bytes, list[bool]]
"""What rendering showed of some words under some shapes. A letterhead may cover the same words on every page."""

_SMALLEST_TYPE = 1.2
_LEAST_CONTRAST = 0.04
_MOST_SHAPES = 400
_PIXELS_A_POINT = 1.5
_MOST_PIXELS_A_SIDE = 2000


def visible_words(
    pages: Sequence[pdfium.PdfPage], drawn: Drawn, drawings: Sequence[Drawing], verdicts: Verdicts
) -> Drawn:
    (left, bottom, right, top), page, objects = drawn.box.T, drawn.page, drawn.objects
    x, y = (left + right) / 2, (bottom + top) / 2
    x0, y0, x1, y1 = np.array([drawing.crop_box for drawing in drawings]).T.take(page, axis=1)
    shows = (x0 <= x) & (x <= x1) & (y0 <= y) & (y <= y1) & (np.maximum(right - left, top - bottom) >= _SMALLEST_TYPE)
    with_faint_text = set(objects.page[objects.is_unpainted | (objects.shade >= WHITE)].tolist())
    for index, (first, stop) in enumerate(pairwise(page.searchsorted(range(len(pages) + 1)).tolist())):
        if first < stop and (drawings[index].fills or index in with_faint_text):
            own = slice(first, stop)
            shows[own] &= _stand_out(pages[index], drawn.take(own), x[own], y[own], drawings[index], verdicts)
    return drawn.only(shows)


def _stand_out(page: pdfium.PdfPage, drawn: Drawn, x: Array, y: Array, drawing: Drawing, verdicts: Verdicts) -> Array:
    """Which words differ from what is round them. The unpainted words that OCR lays over a scan count as visible."""
    shows = np.ones(len(x), bool)
    is_unpainted = drawn.objects.is_unpainted[drawn.owner]
    blends_in = is_unpainted | (drawn.objects.shade[drawn.owner] >= WHITE)
    if len(fills := np.array(drawing.fills[-_MOST_SHAPES:])):
        holds = _inside(x, y, fills)
        if len(filled := np.flatnonzero(holds.any(axis=0))):
            topmost = fills[len(fills) - 1 - holds[::-1, filled].argmax(axis=0)]
            shows[filled] = _show_on_shapes(page, drawn, drawing, filled, topmost, verdicts)
            blends_in[filled] = is_unpainted[filled]
    if drawing.images and blends_in.any():
        blends_in &= ~_inside(x, y, np.array(drawing.images[:_MOST_SHAPES])).any(axis=0)
    if 2 * blends_in.sum() > len(x):  # Letters that are drawn as outlines may have unpainted text over them too.
        blends_in[blends_in] = np.logical_not(_have_ink(page, drawing, drawn.box[blends_in]))
    return np.asarray(shows & ~blends_in)


def _inside(x: Array, y: Array, boxes: Array) -> Array:
    """For each box, which of the points it holds."""
    return np.asarray((boxes[:, 0:1] <= x) & (x <= boxes[:, 2:3]) & (boxes[:, 1:2] <= y) & (y <= boxes[:, 3:4]))


def _show_on_shapes(
    page: pdfium.PdfPage, drawn: Drawn, drawing: Drawing, words: Array, shapes: Array, verdicts: Verdicts
) -> Array:
    """A shape that is drawn over a word, or in its colour, may be a redaction, or only a highlight or a frame."""
    ranks = {address: rank for rank, address in enumerate(drawing.texts)}
    addresses = drawn.objects.address[drawn.owner[0] : drawn.owner[-1] + 1].tolist()
    order = np.array([ranks.get(address, 0) for address in addresses])[drawn.owner - drawn.owner[0]]
    is_covered = shapes[:, 5] > order[words]
    doubtful = is_covered | (np.abs(shapes[:, 4] - drawn.objects.shade[drawn.owner[words]]) < _LEAST_CONTRAST)
    shows = ~doubtful
    if doubtful.any():
        boxes = drawn.box[words[doubtful]]
        if (key := boxes.tobytes() + shapes[doubtful, :5].tobytes()) not in verdicts:
            verdicts[key] = _have_ink(page, drawing, boxes)
        shows[doubtful] = verdicts[key]
    for index in (shows & is_covered).nonzero()[0][:_MOST_SHAPES].tolist():  # The ink may be a correction's.
        later, (left, bottom, right, top) = drawn.box[order >= shapes[index, 5]], drawn.box[words[index]]
        is_level = np.abs(later[:, 1] + later[:, 3] - bottom - top) < top - bottom
        shows[index] = not (is_level & (later[:, 0] < right - 1) & (later[:, 2] > left + 1)).any()
    return np.asarray(shows)


def _have_ink(page: pdfium.PdfPage, drawing: Drawing, boxes: Array) -> list[bool]:
    """Whether the rendered page has more than one shade in each box."""
    left, bottom, right, top = drawing.crop_box
    scale = min(_PIXELS_A_POINT, _MOST_PIXELS_A_SIDE / max(right - left, top - bottom, 1))
    inset = 0.25 * (boxes[:, 2:] - boxes[:, :2]).min(axis=1, keepdims=True) * (1, 1, -1, -1)
    cores = ((boxes + inset - (left, top, left, top)) * (scale, -scale, scale, -scale)).clip(0).astype(int)
    with closing(page.render(scale=scale, rotation=-page.get_rotation() % 360, grayscale=True)) as bitmap:
        pixels = bitmap.to_numpy()
        patches = (pixels[y0 : y1 + 1, x0 : x1 + 1] for x0, y1, x1, y0 in cores.tolist())
        return [bool(patch.size and np.ptp(patch) > 255 * _LEAST_CONTRAST) for patch in patches]
