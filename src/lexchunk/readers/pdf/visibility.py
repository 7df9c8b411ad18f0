"""Which of a page's words a person can see."""

from __future__ import annotations

import numpy as np
import pypdfium2 as pdfium

from lexchunk.readers.pdf.drawing import WHITE, Drawing
from lexchunk.readers.pdf.native import Array

_SMALLEST_TYPE = 1.2
_LEAST_CONTRAST = 0.04
_MOST_FILLS = 400
_PIXELS_A_POINT = 1.5
_MOST_PIXELS_A_SIDE = 2000


def visible_words(
    page: pdfium.PdfPage, drawing: Drawing, boxes: Array, objects: Array, shade: Array, is_unpainted: Array
) -> Array:
    """Whether each word shows. The unpainted words that OCR lays over a scan count as showing."""
    middles = (boxes[:, :2] + boxes[:, 2:]) / 2
    shows = _inside(middles, np.array([page.get_bbox()]))[:, 0]
    shows &= (boxes[:, 2:] - boxes[:, :2]).max(axis=1) >= _SMALLEST_TYPE
    blends_in = is_unpainted | (shade >= WHITE)
    if drawing.fills and len(fills := np.concatenate(drawing.fills)[-_MOST_FILLS:]):
        holds = _inside(middles, fills)
        filled = np.flatnonzero(holds.any(axis=1))
        top = fills[len(fills) - 1 - holds[filled, ::-1].argmax(axis=1)]
        order = {text: index for index, text in enumerate(drawing.texts)} if len(filled) else {}
        is_covered = top[:, 5] > [order.get(text, 0) for text in objects[filled].tolist()]
        doubtful = filled[is_covered | (np.abs(top[:, 4] - shade[filled]) < _LEAST_CONTRAST)]
        blends_in[filled] = is_unpainted[filled]
        if len(doubtful):
            shows[doubtful] &= _have_ink(page, boxes[doubtful])
    if blends_in.any():
        if drawing.images:
            blends_in &= ~_inside(middles, np.concatenate(drawing.images)[:_MOST_FILLS]).any(axis=1)
        # Letters that were drawn as outlines have unpainted text over them too.
        if not 2 * drawing.path_count > blends_in.sum() > 0.9 * len(boxes):
            shows &= ~blends_in
    return np.asarray(shows)


def _inside(points: Array, boxes: Array) -> Array:
    x, y = points[:, :1], points[:, 1:]
    return np.asarray((boxes[:, 0] <= x) & (x <= boxes[:, 2]) & (boxes[:, 1] <= y) & (y <= boxes[:, 3]))


def _have_ink(page: pdfium.PdfPage, boxes: Array) -> list[bool]:
    """Looks at the rendered page, since a shape over a word may be a redaction, or only a highlight or a frame."""
    left, bottom, right, top = page.get_bbox()
    scale = min(_PIXELS_A_POINT, _MOST_PIXELS_A_SIDE / max(right - left, top - bottom, 1))
    bitmap = page.render(scale=scale, rotation=-page.get_rotation() % 360, grayscale=True)
    pixels = bitmap.to_numpy()
    inset = 0.25 * (boxes[:, 2:] - boxes[:, :2]).min(axis=1, keepdims=True) * (1, 1, -1, -1)
    cores = ((boxes + inset - (left, top, left, top)) * (scale, -scale, scale, -scale)).clip(0).astype(int)
    patches = (pixels[y0 : y1 + 1, x0 : x1 + 1] for x0, y1, x1, y0 in cores.tolist())
    return [bool(patch.size and np.ptp(patch) > 255 * _LEAST_CONTRAST) for patch in patches]
