"""Gets a page's words from pdfium, with their boxes and type in PDF space, in three or four calls a word."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.readers.pdf import native
from lexchunk.readers.pdf.drawing import Drawing, brightness
from lexchunk.readers.pdf.fonts import Fonts
from lexchunk.readers.pdf.native import Array, Handle
from lexchunk.readers.pdf.words import BOLD, ITALIC

# pdfium puts one of these in place of the hyphen that ends a line, and no line break after it.
_LINE_END_HYPHENS = (0xFFFE, 2)
_IS_INK = np.array([not chr(code).isspace() or 0x1C <= code <= 0x1F for code in range(0x3002)])
_PRINTED_HYPHEN = re.compile(r"\xad(?:(?<![^\W\d_]\xad)|(?= ?\w))")
"""Some fonts map their hyphen to the soft one. That is right only where it divides a word at the end of a line."""
_LEAST_SLANT = 0.12
_FURTHEST_OVERPRINT = 1.5


class Objects(NamedTuple):
    """The page's text objects: an array for each thing that is known of them."""

    address: Array
    matrix: Array
    size: Array
    style: Array
    shade: Array
    is_unpainted: Array
    font: Array


class Drawn(NamedTuple):
    """Words: the range of each in `text`, its box as (left, bottom, right, top), and the index of its object."""

    start: Array
    end: Array
    box: Array
    owner: Array
    objects: Objects
    codes: Array
    text: str
    """It has pdfium's character at each of pdfium's indexes, as do `codes`."""
    unmapped_fonts: list[int]
    """Those that don't say which characters they draw."""

    def only(self, chosen: Array) -> Drawn:
        if chosen.all():
            return self
        return self._replace(
            start=self.start[chosen], end=self.end[chosen], box=self.box[chosen], owner=self.owner[chosen]
        )


def read_words(opened: pdfium.PdfTextPage, drawing: Drawing, fonts: Fonts) -> Drawn | None:
    text_page, codes = native.handle_of(opened.raw), _characters(opened)
    start, end, addresses = _word_ranges(text_page, codes)
    if not len(start):
        return None
    box = _boxes(text_page, start, end)
    is_new = np.concatenate(([True], addresses[1:] != addresses[:-1]))
    firsts, owner = start[is_new].tolist(), is_new.cumsum() - 1
    objects = _objects(text_page, addresses[is_new], firsts)
    samples = dict(zip(objects.font.tolist(), firsts, strict=True))
    unmapped = [font for font, at in samples.items() if native.function("FPDFText_HasUnicodeMapError")(text_page, at)]
    for address in samples:
        font = fonts.at(address)
        if font.style:
            objects.style[objects.font == address] |= font.style
        if font.has_symbols:
            unmapped = [other for other in unmapped if other != address]
            for index in (objects.font == address)[owner].nonzero()[0].tolist():
                word = codes[start[index] : end[index]]
                word[:] = [ord(font.shown(chr(code))[0]) for code in word.tolist()]
    if len(drawing.texts) > len(firsts) and not (objects.style & BOLD).any():
        _mark_overprinted(objects, drawing)
    text = codes.tobytes().decode("utf-32-le", "surrogatepass").replace("\ufffe", "-").replace("\x02", "-")
    if "\xad" in text:
        text = _PRINTED_HYPHEN.sub("-", text)
    drawn = Drawn(start, end, box, owner, objects, codes, text, unmapped)
    if np.isfinite(box.sum() + objects.matrix.sum()):
        return drawn
    return drawn.only(np.isfinite(box.sum(axis=1) + objects.matrix.sum(axis=1)[owner]))


def _characters(text_page: pdfium.PdfTextPage) -> Array:
    count = text_page.count_chars()
    text: str = text_page.get_text_range(errors="replace") if count > 0 else ""
    if len(text) == count:
        return np.frombuffer(bytearray(text.encode("utf-32-le", "surrogatepass")), np.uint32)
    codes = native.results("FPDFText_GetUnicode", range(count), native.handle_of(text_page.raw))
    return np.asarray(codes.clip(0, 0x10FFFF), np.uint32)


def _word_ranges(text_page: Handle, codes: Array) -> tuple[Array, Array, Array]:
    """Where each word starts and ends, and its text object. A word that several objects draw is divided among them."""
    is_ink = _IS_INK.take(codes, mode="clip")
    continues = is_ink[1:] & is_ink[:-1] & (codes[:-1] != _LINE_END_HYPHENS[0]) & (codes[:-1] != _LINE_END_HYPHENS[1])
    opens, closes = is_ink.copy(), is_ink.copy()
    opens[1:] ^= continues
    closes[:-1] ^= continues
    start, last = opens.nonzero()[0], closes.nonzero()[0]
    objects = np.zeros(len(codes), np.int64)
    objects[start] = objects[last] = own = native.results("FPDFText_GetTextObject", start.tolist(), text_page)
    doubtful = last[(own != np.concatenate((own[1:], [0]))) & (start < last)]  # An object's characters are consecutive.
    objects[doubtful] = native.results("FPDFText_GetTextObject", doubtful.tolist(), text_page)
    is_divided = own != objects[last]
    if is_divided.any():
        in_divided = is_ink & is_divided[opens.cumsum() - 1]
        inner = (in_divided & ~(opens | closes)).nonzero()[0]
        objects[inner] = native.results("FPDFText_GetTextObject", inner.tolist(), text_page)
        changes = continues & in_divided[1:] & (objects[1:] != objects[:-1])
        opens[1:] |= changes
        closes[:-1] |= changes
        start, last = opens.nonzero()[0], closes.nonzero()[0]
        own = objects[start]
    is_drawn = own != 0
    return start[is_drawn], last[is_drawn] + 1, own[is_drawn]


def _boxes(text_page: Handle, start: Array, end: Array) -> Array:
    """Round each word's first and last characters."""
    is_long = end - start > 1
    indexes = start.tolist() + (end[is_long] - 1).tolist()
    found = native.structures("FPDFText_GetLooseCharBox", 4, indexes, text_page)
    first = found[: len(start)].T
    last = found.take(np.where(is_long, is_long.cumsum() + (len(start) - 1), np.arange(len(start))), axis=0).T
    lesser, greater = np.minimum(first, last), np.maximum(first, last)
    return np.array((lesser[0], lesser[3], greater[2], greater[1])).T


def _objects(text_page: Handle, addresses: Array, firsts: list[int]) -> Objects:
    handles = native.handles(addresses)
    matrix = native.structures("FPDFText_GetMatrix", 6, firsts, text_page)
    matrix[:, :4] *= native.outputs("FPDFTextObj_GetFontSize", 1, handles)
    a, b, c, d, _, _ = matrix.T
    area = np.abs(a * d - b * c)
    mode = native.results("FPDFTextObj_GetTextRenderMode", handles)
    shade = brightness(native.outputs("FPDFPageObj_GetFillColor", 4, handles, np.uint32))
    style = ITALIC * (a * c + b * d > _LEAST_SLANT * area)
    if mode.any():
        shade[mode == raw.FPDF_TEXTRENDERMODE_STROKE] = 0
        style[mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE] |= BOLD
    is_unpainted = (mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE) | (mode == raw.FPDF_TEXTRENDERMODE_CLIP)
    font = native.results("FPDFTextObj_GetFont", handles)
    return Objects(addresses, matrix, area / (np.hypot(a, b) + 1e-9), style, shade, is_unpainted, font)


def _mark_overprinted(objects: Objects, drawing: Drawing) -> None:
    """pdfium leaves out text that is printed again just beside itself, which is how some printers make bold."""
    read = {address: index for index, address in enumerate(objects.address.tolist())}
    pairs = [pair for pair in pairwise(drawing.texts) if pair[1] not in read and pair[0] in read]
    again = native.outputs("FPDFPageObj_GetBounds", 4, [Handle(pair[1]) for pair in pairs])
    for index in (again[:, 3] - again[:, 1] > 0.5).nonzero()[0].tolist():  # Most are only spaces.
        shown = native.outputs("FPDFPageObj_GetBounds", 4, [Handle(pairs[index][0])])[0]
        if 0.01 < np.abs(shown - again[index]).max() < _FURTHEST_OVERPRINT:
            objects.style[read[pairs[index][0]]] |= BOLD
