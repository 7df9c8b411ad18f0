"""Tells a page whose text can be read from one that needs OCR."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from lexchunk.layout.pages import forms
from lexchunk.readers.pdf.drawing import Drawing
from lexchunk.readers.pdf.words import Layer, Piece, rows_of, text_of

Kind = Literal["text", "blank", "garbled", "scanned", "stamped"]
"""A `stamped` page is scanned, under a filing stamp."""

_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_SYMBOL = re.compile(r"[!\"#&'*+/;<=>?@\[\\\]^`{}~]")
_WORD = re.compile(r"[^\W\d_]{2,}")
_LONGEST_STAMP = 200
"""A page that is mostly an image, with less text than this, is a scan under a stamp of a form that we don't know."""
_MOST_STAMPED = 600
"""No page with more characters than this holds only stamps."""
_FEWEST_OUTLINES = 300
"""A page with this many paths and no text has its letters drawn as outlines."""


def kind_of_page(layer: Layer | None, pieces: Sequence[Piece], drawing: Drawing, area: float) -> Kind:
    if layer and len(layer.text) > _MOST_STAMPED:
        return "garbled" if _is_garbled(layer.text) else "text"
    lines = [text_of(row) for row in rows_of(pieces)]
    text = " ".join(line for line in lines if not forms.STAMP.match(line) and not forms.page_number(line))
    has_ocr_layer = layer is not None and layer.is_rough
    if len(text) < _LONGEST_STAMP and not has_ocr_layer and _image_area(drawing) > (area / 2 if text else 0):
        return "stamped" if lines else "scanned"
    if text:
        return "garbled" if _is_garbled(text) else "text"
    if any(map(forms.STAMP.match, lines)):
        return "stamped"
    return "scanned" if drawing.path_count > _FEWEST_OUTLINES else "blank"


def _image_area(drawing: Drawing) -> float:
    return sum(float(np.prod(boxes[:, 2:] - boxes[:, :2], axis=1).sum()) for boxes in drawing.images)


def _is_garbled(text: str) -> bool:
    """A font without a map to Unicode gives control codes, private characters or a soup of symbols."""
    visible = len(text) - text.count(" ")
    if not text.isprintable() and 4 * len(_UNMAPPED.findall(text)) > visible:
        return True
    symbols = len(_SYMBOL.findall(text))
    return 5 * symbols > visible and 2 * sum(map(len, _WORD.findall(text))) < visible and len(set(text)) > 20
