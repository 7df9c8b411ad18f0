"""Whether letters would show on a reader's machine, when their font is neither embedded nor installed here."""

import ctypes

import numpy as np
import pypdfium2.raw as raw

from lexchunk.readers.pdf import native
from lexchunk.readers.pdf.doubts import overlaps
from lexchunk.readers.pdf.drawing import Drawing
from lexchunk.readers.pdf.drawn_words import Drawn
from lexchunk.readers.pdf.native import Array
from lexchunk.readers.pdf.pixels import Picture, are_inked, weighed

_STAND_INS = b"HB8hk\xc4"
"""In most fonts, one of these codes draws a tall Latin letter."""
_LONGEST_RUN = 500


def probe(words: Drawn, owner: int, places: Array, drawing: Drawing) -> tuple[Array, Array]:
    """Whether each of those letters of an object shows, and the colour of its ground.

    The object is redrawn as a dense run of Latin letters, which keeps its colour, clip, layer and place in the order.
    """
    objects, letters, matrix = words.objects, words.characters.boxes(places), raw.FS_MATRIX()
    item, size = ctypes.cast(int(objects.address[owner]), raw.FPDF_PAGEOBJECT), objects.size[owner]
    middles = (letters[:, :2] + letters[:, 2:]) / 2
    boxes = np.hstack((middles - size / 8, middles + size / 8))
    before = Picture(drawing.page, letters, 2).colours(boxes, 8)
    ground = before.mean(axis=(2, 3)).astype(int)
    if code := next((code for code in _STAND_INS if _respell(item, [code])), 0):
        length = np.hypot(*(middles - objects.matrix[owner, 4:]).T).max() / (size + 1e-3)
        _respell(item, [code] * 16 * int(min(length, _LONGEST_RUN) + 1))
        raw.FPDFPageObj_GetMatrix(item, matrix)
        matrix.a, matrix.b = matrix.a / 4, matrix.b / 4
        raw.FPDFPageObj_SetMatrix(item, matrix)
        shows = np.asarray(are_inked(before, Picture(drawing.page, letters, 2).colours(boxes, 8)).any(axis=(1, 2)))
    else:  # With nothing to draw, any thick shape that comes later counts as a cover.
        shows = np.abs(weighed(ground) / 255 - objects.shade[owner]) > 0.2
        shapes = np.array(drawing.shapes).reshape(-1, 7)
        covers = shapes[(shapes[:, 4] > objects.order[owner]) & (shapes[:, 6] > size / 4)]
        for covered, _ in overlaps(boxes, np.zeros(len(boxes)), covers, np.zeros(len(covers))):
            shows[covered] = False
    raw.FPDFPageObj_Transform(item, 1, 0, 0, 1, 1e6, 0)  # Out of later pictures.
    return shows, ground


def _respell(item: raw.FPDF_PAGEOBJECT, codes: list[int]) -> bool:
    """Returns whether the object now draws anything."""
    raw.FPDFText_SetCharcodes(item, (ctypes.c_uint32 * len(codes))(*codes), len(codes))
    left, bottom, right, top = native.floats("FPDFPageObj_GetBounds", 4, native.handle(native.address_of(item)))
    return left < right and bottom < top
