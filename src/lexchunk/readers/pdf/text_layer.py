"""Gets a page's visible words from pdfium, with their places and type, in a few calls a word."""

from __future__ import annotations

import re
from contextlib import closing
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.readers.pdf import native
from lexchunk.readers.pdf.drawing import Drawing, brightness, mark_ruled_words, rules_of, transformed
from lexchunk.readers.pdf.fonts import Fonts
from lexchunk.readers.pdf.kinds import is_misencoded
from lexchunk.readers.pdf.native import Array
from lexchunk.readers.pdf.visibility import visible_words
from lexchunk.readers.pdf.words import BOLD, ITALIC, WORD, WORD_SPACE, Layer, Removed, View, layer_of, straighten

# pdfium puts one of these in place of the hyphen that ends a line, and no line break after it.
_LINE_END_HYPHENS = (0xFFFE, 2)
_SURROGATE = re.compile("[\ud800-\udfff]")
_IS_SPACE = np.array([chr(code).isspace() and not 0x1C <= code <= 0x1F for code in range(0x3002)])
_MOST_TILT = np.radians(10)
_LEAST_SLANT = 0.12
_FAINT, _WATERMARK_SIZE = 0.55, 30
"""Type that is brighter and larger than this is a watermark at any angle."""
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


class _Found(NamedTuple):
    """An array for each thing that is known of the words, in PDF space."""

    start: Array
    end: Array
    box: Array
    object: Array
    matrix: Array
    size: Array
    style: Array
    shade: Array
    is_unpainted: Array
    unmapped_font: Array
    """The address of its font if that doesn't say which characters it draws, or else 0."""

    def only(self, chosen: Array) -> _Found:
        return self if chosen.all() else _Found(*(column[chosen] for column in self))


def read_text_layer(
    page: pdfium.PdfPage, number: int, drawing: Drawing, fonts: Fonts
) -> tuple[list[Layer], list[Removed]]:
    """A layer for each quarter turn at which the page has text, the fullest first; and what is not content."""
    with closing(page.get_textpage()) as text_page:
        codes = _characters(text_page)
        if not (found := _find_words(native.address(text_page.raw), codes, fonts)):
            return [], []
    _mark_overprinted(found, drawing)
    found = found.only(visible_words(page, drawing, found.box, found.object, found.shade, found.is_unpainted))
    text = codes.tobytes().decode("utf-32-le", "surrogatepass").replace("\ufffe", "-").replace("\x02", "-")
    removed = []
    for font in dict.fromkeys(found.unmapped_font[found.unmapped_font != 0].tolist()):
        if is_misencoded(own := _plain_text(text, found.only(found.unmapped_font == font))):
            removed.append(Removed(own, "garbled"))
            found = found.only(found.unmapped_font != font)
    angle = np.arctan2(found.matrix[:, 1], found.matrix[:, 0]) / (np.pi / 2)
    is_watermark = np.abs(angle - angle.round()) * (np.pi / 2) > _MOST_TILT
    is_watermark |= (found.shade > _FAINT) & (found.size > _WATERMARK_SIZE) & ~found.is_unpainted
    quarters = np.where(is_watermark, 4, angle.round().astype(int) % 4)
    amounts = np.bincount(quarters, found.end - found.start, 5).tolist()
    order = sorted((quarter for quarter in range(4) if amounts[quarter]), key=lambda quarter: -amounts[quarter])
    layers = [_layer(page, number, quarter, text, codes, found.only(quarters == quarter), drawing) for quarter in order]
    if amounts[4]:
        removed.append(Removed(_plain_text(text, found.only(is_watermark)), "watermark"))
    return layers, removed


def _characters(text_page: pdfium.PdfTextPage) -> Array:
    """The code of each character, at pdfium's index of it."""
    count = text_page.count_chars()
    text: str = text_page.get_text_range(errors="replace") if count > 0 else ""
    if len(text) == count:
        return np.frombuffer(bytearray(text.encode("utf-32-le", "surrogatepass")), np.uint32)
    codes = native.results("FPDFText_GetUnicode", range(count), native.address(text_page.raw))
    return codes.clip(0, 0x10FFFF).astype(np.uint32)


def _find_words(text_page: int, codes: Array, fonts: Fonts) -> _Found | None:
    start, end, objects = _word_ranges(text_page, codes)
    if not len(start):
        return None
    first = native.structures("FPDFText_GetLooseCharBox", 4, start.tolist(), text_page)
    last = first.copy()
    is_long = end - start > 1
    last[is_long] = native.structures("FPDFText_GetLooseCharBox", 4, (end[is_long] - 1).tolist(), text_page)
    lesser, greater = np.minimum(first, last), np.maximum(first, last)
    box = np.column_stack((lesser[:, 0], lesser[:, 3], greater[:, 2], greater[:, 1]))

    is_new = np.concatenate(([True], objects[1:] != objects[:-1]))
    handles, owner = objects[is_new].tolist(), is_new.cumsum() - 1
    matrix = native.structures("FPDFText_GetMatrix", 6, start[is_new].tolist(), text_page)
    matrix[:, :4] *= native.outputs("FPDFTextObj_GetFontSize", 1, handles)
    a, b, c, d = matrix[:, :4].T
    area = np.abs(a * d - b * c)
    size = area / np.maximum(np.hypot(a, b), 1e-6)
    mode = native.results("FPDFTextObj_GetTextRenderMode", handles)
    shade = brightness(native.outputs("FPDFPageObj_GetFillColor", 4, handles, np.uint32))
    shade[mode == raw.FPDF_TEXTRENDERMODE_STROKE] = 0
    font = native.results("FPDFTextObj_GetFont", handles).tolist()
    known = {address: fonts.at(address) for address in set(font)}
    style = np.array([known[address].style for address in font])
    style |= BOLD * (mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE) | ITALIC * (a * c + b * d > _LEAST_SLANT * area)
    is_unpainted = (mode == _UNPAINTED[0]) | (mode == _UNPAINTED[1])
    samples = dict(zip(font, start[is_new].tolist(), strict=True))
    is_unmapped = native.function("FPDFText_HasUnicodeMapError")
    unmapped = {
        address for address, at in samples.items() if is_unmapped(text_page, at) and not known[address].has_symbols
    }
    unmapped_font = np.array([address * (address in unmapped) for address in font])
    found = _Found(
        start, end, box, objects, *(each[owner] for each in (matrix, size, style, shade, is_unpainted, unmapped_font))
    )
    for address in (address for address in known if known[address].has_symbols):
        for index in np.flatnonzero(np.equal(font, address)[owner]).tolist():
            word = codes[start[index] : end[index]]
            word[:] = [ord(known[address].shown(chr(code))[0]) for code in word.tolist()]
    return found.only(np.isfinite(box.sum(axis=1) + found.matrix.sum(axis=1)))


def _word_ranges(text_page: int, codes: Array) -> tuple[Array, Array, Array]:
    """Where each word starts and ends, and its text object. A word that several objects draw is divided among them."""
    is_ink = ~_IS_SPACE[np.minimum(codes, len(_IS_SPACE) - 1)]
    continues = is_ink[1:] & is_ink[:-1] & (codes[:-1] != _LINE_END_HYPHENS[0]) & (codes[:-1] != _LINE_END_HYPHENS[1])
    opens, closes = is_ink.copy(), is_ink.copy()
    opens[1:] &= ~continues
    closes[:-1] &= ~continues
    objects = np.zeros(len(codes), np.int64)
    edges = np.flatnonzero(opens | closes)
    objects[edges] = native.results("FPDFText_GetTextObject", edges.tolist(), text_page)
    is_divided = objects[opens] != objects[closes]
    if is_divided.any():
        in_divided = is_ink & is_divided[opens.cumsum() - 1]
        inner = np.flatnonzero(in_divided & ~opens & ~closes)
        objects[inner] = native.results("FPDFText_GetTextObject", inner.tolist(), text_page)
        changes = continues & in_divided[1:] & (objects[1:] != objects[:-1])
        opens[1:] |= changes
        closes[:-1] |= changes
    start, end = np.flatnonzero(opens), np.flatnonzero(closes) + 1
    is_drawn = objects[start] != 0
    return start[is_drawn], end[is_drawn], objects[start[is_drawn]]


def _mark_overprinted(found: _Found, drawing: Drawing) -> None:
    """pdfium leaves out text that is printed again just beside itself, which is how some printers make bold."""
    read = set(found.object.tolist())
    pairs = [pair for pair in zip(drawing.texts, drawing.texts[1:], strict=False) if pair[1] not in read]
    if not (pairs := [pair for pair in pairs if pair[0] in read]):
        return
    shown, again = (native.outputs("FPDFPageObj_GetBounds", 4, side) for side in zip(*pairs, strict=True))
    shift = np.abs(shown - again).max(axis=1)
    is_bold = (shift > 0.01) & (shift < 1.5) & (again[:, 3] - again[:, 1] > 0.5)
    if is_bold.any():
        found.style[np.isin(found.object, np.array(pairs)[is_bold, 0])] |= BOLD


def _layer(
    page: pdfium.PdfPage, number: int, quarter: int, text: str, codes: Array, found: _Found, drawing: Drawing
) -> Layer:
    cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[quarter]
    turn = np.array([cos, sin, sin, -cos, 0.0, 0.0])
    left, top, right, bottom = transformed(np.array([page.get_bbox()]), turn)[0].tolist()
    turn[4:] = -left, -top
    view = View(number, max(1, right - left), max(1, bottom - top), (quarter - page.get_rotation() // 90) % 4)

    box = transformed(found.box, turn)
    along, origin = (
        found.matrix[:, :2] @ turn[:4].reshape(2, 2),
        found.matrix[:, 4:] @ turn[:4].reshape(2, 2) + turn[4:],
    )
    slope = along[:, 1] / np.maximum(along[:, 0], 1e-6)
    words = np.zeros(len(box), WORD)
    words["left"], words["right"], words["style"] = box[:, 0], box[:, 2], found.style
    words["baseline"] = origin[:, 1] + slope * (box[:, 0] - origin[:, 0])
    words["size"] = _plausible_sizes(found.size, box, found.end - found.start)

    is_rough = 2 * int(found.is_unpainted.sum()) > len(words)
    texts = [text[start:end] for start, end in zip(found.start.tolist(), found.end.tolist(), strict=True)]
    if not text.isascii() and _SURROGATE.search(text):
        texts = [word.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for word in texts]
    layer = layer_of(view, texts, words, _spaces(words, found, codes, is_rough), is_rough)
    if drawing.rules:
        level, layer.upright_rules = rules_of(transformed(np.concatenate(drawing.rules), turn))
        layer.level_rules = mark_ruled_words(words, level, layer.upright_rules)
    if is_rough or slope.any():
        straighten(layer)
    return layer


def _plausible_sizes(size: Array, box: Array, length: Array) -> Array:
    """A Type 3 font may declare any size. If the letters are far wider or narrower than that, their width tells it."""
    by_width = 2 * (box[:, 2] - box[:, 0]) / length
    is_odd = (by_width > 4 * size) | (6 * by_width < size)
    if 2 * is_odd.sum() > len(size):
        size = size * np.median(by_width[is_odd] / np.maximum(size[is_odd], 1e-3))
    return np.asarray(size.clip(1, 500))


def _spaces(words: Array, found: _Found, codes: Array, is_rough: bool) -> Array:
    """Which words follow a space. pdfium breaks the line after a raised marker, so there the gap decides."""
    gap = (words["left"][1:] - words["right"][:-1]) / np.maximum(words["size"][1:], words["size"][:-1])
    has_space = (found.start[1:] > found.end[:-1]) & (codes[found.start[1:] - 1] != ord("\n"))
    has_space |= (found.start[1:] > found.end[:-1] + 2) & (gap > 0.05)
    if is_rough:
        has_space |= found.start[1:] > found.end[:-1]
    return np.concatenate(([False], has_space | (gap > WORD_SPACE)))


def _plain_text(text: str, found: _Found) -> str:
    follows = np.concatenate(([True], found.start[1:] == found.end[:-1])).tolist()
    ranges = zip(found.start.tolist(), found.end.tolist(), follows, strict=True)
    return _SURROGATE.sub("\ufffd", "".join(" " * (not glued) + text[start:end] for start, end, glued in ranges))
