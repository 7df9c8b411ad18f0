"""Tells a page whose text can be read from one that needs OCR."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from lexchunk.layout.pages import forms
from lexchunk.readers.pdf.characters import UNMAPPED
from lexchunk.readers.pdf.drawing import Drawing
from lexchunk.readers.pdf.words import PAGE_EDGE, Layer, Piece, Removed, rows_of, text_of
from lexchunk.text.dictionary import english

Kind = Literal["text", "blank", "garbled", "scanned", "stamped", "recognised"]
"""A `stamped` page is scanned, under a filing stamp. A `recognised` one has been read by OCR."""
NEED_OCR: tuple[Kind, ...] = ("garbled", "scanned", "stamped")

_SYMBOL = re.compile(r"[!\"#&'*+/;<=>?@\[\\\]^`{}~]")
_WORD = re.compile(r"[^\W\d_]{2,}")
_LONGEST_STAMP = 200
"""A page that is mostly an image, with less text than this, is a scan under a stamp of a form that we don't know."""
_MOST_STAMPED = 600
"""No page with more characters than this holds only stamps."""
_FEWEST_LETTERS = 10
_FEWEST_OUTLINES = 300
"""A page with this many paths and no text has its letters drawn as outlines."""


def kind_of_page(layer: Layer | None, pieces: Sequence[Piece], removed: Sequence[Removed], drawing: Drawing) -> Kind:
    if sum(len(text) for text, reason in removed if reason == "garbled") > (len(layer.text) if layer else 0):
        return "garbled"
    if layer and len(layer.text) > _MOST_STAMPED:
        return "garbled" if _is_garbled(layer.text) else "text"
    lines = [text_of(row) for row in rows_of(pieces)]
    text = " ".join(line for line in lines if not forms.STAMP.match(line) and not forms.page_number(line))
    is_stamp = layer is None or (not layer.is_rough and (len(text) < _LONGEST_STAMP or _are_at_edges(pieces, layer)))
    if is_stamp and _image_share(drawing) > (0.5 if text else 0):
        return "stamped" if lines else "scanned"
    if text:
        return "garbled" if _is_garbled(text) else "text"
    if any(map(forms.STAMP.match, lines)):
        return "stamped"
    return "scanned" if drawing.path_count > _FEWEST_OUTLINES else "blank"


def _are_at_edges(pieces: Sequence[Piece], layer: Layer) -> bool:
    return not any(PAGE_EDGE < piece.baseline / layer.view.height < 1 - PAGE_EDGE for piece in pieces)


def is_misencoded(text: str) -> bool:
    """For the text of a font that names no characters: its codes are not simply ASCII. `Retrieved` is `4GVTKGXGF`."""
    words = _WORD.findall(text.lower())
    known = sum(len(word) for word in words if len(word) > 2 and word in english())
    return 10 * known < sum(map(len, words)) > _FEWEST_LETTERS or 4 * len(UNMAPPED.findall(text)) > len(text) > 8


def _image_share(drawing: Drawing) -> float:
    left, bottom, right, top = drawing.crop_box
    area = sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in drawing.images.values())
    return area / max(1, (right - left) * (top - bottom))


def _is_garbled(text: str) -> bool:
    """A font without a map to Unicode gives control codes, private characters or a soup of symbols."""
    visible = len(text) - text.count(" ")
    if not text.isprintable() and 4 * len(UNMAPPED.findall(text)) > visible:
        return True
    symbols = _SYMBOL.findall(text)  # A word index has many too, but of few kinds: `claim [2] 4/21`.
    is_varied = len(symbols) > visible / 5 and len(symbols) > 1.4 * sum(n for _, n in Counter(symbols).most_common(3))
    return is_varied and 2 * sum(map(len, _WORD.findall(text))) < visible and len(set(text)) > 20
