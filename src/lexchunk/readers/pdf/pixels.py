"""Draws part of a page as a viewer would, and samples it."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.readers.pdf import native
from lexchunk.readers.pdf.native import Array

_MOST_PIXELS_A_SIDE = 3000
DARK, _LEAST_CONTRAST, _LEAST_DARK_CONTRAST = 80, 9, 45
"""Out of 255. Black on dark grey can't be read, though as faint a grey on white can."""


class Picture:
    """The part of the page that holds the boxes, unrotated, at `scale` pixels a point. It is white beyond the page."""

    def __init__(self, page: pdfium.PdfPage, boxes: Array, scale: float, flags: int = 0) -> None:
        left, bottom, right, top = page.get_bbox()
        boxes = np.nan_to_num(boxes).clip((left - 2, bottom - 2) * 2, (right + 2, top + 2) * 2)
        (x0, y0), (x1, y1) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
        scale = min(scale, _MOST_PIXELS_A_SIDE / max(x1 - x0, y1 - y0, 1), 1e6 / max(right - left, top - bottom, 1))
        size = max(1, round((right - left) * scale)), max(1, round((top - bottom) * scale))
        self._scale = np.array((size[0] / max(right - left, 1e-3), -size[1] / max(top - bottom, 1e-3)))
        start = np.floor(((x0, y1) - np.array((left, top))) * self._scale)
        self._origin = (left, top) + start / self._scale
        width, height = (
            int(min(max(0, side), _MOST_PIXELS_A_SIDE)) + 2 for side in ((x1 - x0) * scale, (y1 - y0) * scale)
        )
        kind, dtype = (raw.FPDFBitmap_Gray, np.uint8) if flags & raw.FPDF_GRAYSCALE else (raw.FPDFBitmap_BGRx, np.int32)
        self._pixels: Array = np.full((height, width), ~dtype(0))
        bitmap = raw.FPDFBitmap_CreateEx(width, height, kind, self._pixels.ctypes.data, self._pixels.strides[0])
        turns = -page.get_rotation() // 90 % 4
        raw.FPDF_RenderPageBitmap(
            bitmap, page.raw, -int(start[0]), -int(start[1]), *size, turns, flags | raw.FPDF_RENDER_NO_SMOOTHIMAGE
        )
        raw.FPDFBitmap_Destroy(bitmap)

    def patches(self, boxes: Array, rows: int, columns: int) -> Array:
        """For each box, a grid of evenly spaced pixels, in grey or else in their green."""
        taken = self._sample(boxes, rows, columns)
        return taken if taken.itemsize == 1 else (taken >> 8).astype(np.uint8)

    def colours(self, boxes: Array, side: int) -> Array:
        """The blue, the green and the red of such grids."""
        taken = self._sample(boxes, side, side)
        return np.stack([(taken >> shift).astype(np.uint8) for shift in (0, 8, 16)], dtype=np.int16)

    def _sample(self, boxes: Array, rows: int, columns: int) -> Array:
        height, width = self._pixels.shape
        (left, bottom), (right, top) = (((boxes[:, n : n + 2] - self._origin) * self._scale).T for n in (0, 2))
        down, across = _steps(top, bottom, rows, height), _steps(left, right, columns, width)
        # The boxes are innermost in memory, since NumPy is slow along an axis as short as a grid's side.
        return np.asarray(self._pixels.take((down * width)[:, None] + across).transpose(2, 0, 1))


def _steps(starts: Array, ends: Array, count: int, limit: int) -> Array:
    places = starts + (ends - starts) * ((np.arange(count) + 0.5) / count)[:, None]
    return np.asarray(places.astype(np.int32).clip(0, limit - 1), np.intp)


def are_inked(before: Array, after: Array) -> Array:
    """Where the colours differ enough for a reader to see."""
    is_dark = np.maximum(weighed(before), weighed(after)) < DARK
    return np.asarray(weighed(np.abs(after - before)) > np.where(is_dark, _LEAST_DARK_CONTRAST, _LEAST_CONTRAST))


def weighed(colours: Array) -> Array:
    """By how much each is noticed. Blue counts for more than its brightness, so that yellow shows on white."""
    blue, green, red = colours
    return np.asarray((4 * blue + 7 * green + 5 * red) >> 4)


@contextmanager
def without(addresses: Array) -> Iterator[None]:
    """Meanwhile those objects are not drawn."""
    handles = native.handles(addresses)
    native.results("FPDFPageObj_SetIsActive", handles, [0] * len(handles))
    try:
        yield
    finally:
        native.results("FPDFPageObj_SetIsActive", handles, [1] * len(handles))
