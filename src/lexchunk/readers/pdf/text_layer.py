"""Turns the words that a page visibly draws into layers: one for each way that its text runs."""

from __future__ import annotations

import re

import numpy as np
import pypdfium2 as pdfium

from lexchunk.readers.pdf.drawing import Drawing, mark_ruled_words, rules_of, transformed
from lexchunk.readers.pdf.drawn_words import Drawn
from lexchunk.readers.pdf.kinds import is_misencoded
from lexchunk.readers.pdf.native import Array
from lexchunk.readers.pdf.words import WORD, WORD_SPACE, Layer, Removed, View, layer_of, straighten
from lexchunk.readers.raw import storable

_MOST_TILT = 10 / 90
"""In quarter turns. Text that is further from level or upright is a watermark."""
_FAINT, _WATERMARK_SIZE = 0.55, 30
"""Type that is brighter and larger than this is a watermark at any angle."""
_WATERMARK = 4
_CROWDED_LABEL = re.compile(r"\n\d{1,3}\.(?=[A-Z][a-z ])")
"""`34.Defendants`: a paragraph's number, drawn apart from its text, fills the whole tab stop."""
_SURROGATE = re.compile("[\ud800-\udfff]")


def layers_of(page: pdfium.PdfPage, number: int, drawn: Drawn, drawing: Drawing) -> tuple[list[Layer], list[Removed]]:
    """The layers, the fullest first; and the text that is not content."""
    removed, objects = [], drawn.objects
    for font in drawn.unmapped_fonts:
        is_own = objects.font[drawn.owner] == font
        if is_misencoded(own := _plain_text(drawn.only(is_own))):
            removed.append(Removed(own, "garbled"))
            drawn = drawn.only(~is_own)
    angle = np.arctan2(objects.matrix[:, 1], objects.matrix[:, 0]) * (2 / np.pi)
    if len(drawn.start) and not angle.any() and objects.size.max() <= _WATERMARK_SIZE:
        return [_layer(page, number, 0, drawn, drawing)], removed
    is_watermark = np.abs(angle - angle.round()) > _MOST_TILT
    is_watermark |= (objects.shade > _FAINT) & (objects.size > _WATERMARK_SIZE) & ~objects.is_unpainted
    quarters = np.where(is_watermark, _WATERMARK, angle.round().astype(int) % 4)[drawn.owner]
    amounts = np.bincount(quarters, drawn.end - drawn.start, 5).tolist()
    if amounts[_WATERMARK]:
        removed.append(Removed(_plain_text(drawn.only(quarters == _WATERMARK)), "watermark"))
    order = sorted((quarter for quarter in range(4) if amounts[quarter]), key=lambda quarter: -amounts[quarter])
    return [_layer(page, number, quarter, drawn.only(quarters == quarter), drawing) for quarter in order], removed


def _layer(page: pdfium.PdfPage, number: int, quarter: int, drawn: Drawn, drawing: Drawing) -> Layer:
    """`quarter` is how many quarter turns to the left the text runs at, in PDF space."""
    cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[quarter]
    x0, y0, x1, y1 = drawing.crop_box
    (left, right), (top, bottom) = (
        sorted((x0 * cos + y0 * sin, x1 * cos + y1 * sin)),
        sorted((x0 * sin - y0 * cos, x1 * sin - y1 * cos)),
    )
    turn = np.array([cos, sin, sin, -cos, -left, -top], float)
    view = View(number, max(1, right - left), max(1, bottom - top), (quarter - page.get_rotation() // 90) % 4)

    objects, owner = drawn.objects, drawn.owner
    words = np.zeros(len(owner), WORD)
    edges = drawn.box[:, quarter % 2 :: 2].T * (cos + sin) - left
    words["left"], words["right"] = edges = edges if quarter < 2 else edges[::-1]
    a, b, _, _, x, y = objects.matrix.T
    words["baseline"] = (x * sin - y * cos - top)[owner]
    if is_tilted := (rise := a * sin - b * cos).any():
        words["baseline"] += (rise / (a * cos + b * sin))[owner] * (edges[0] - (x * cos + y * sin - left)[owner])
    words["size"] = _plausible_sizes(objects.size[owner], 2 * (edges[1] - edges[0]) / (drawn.end - drawn.start))
    words["style"] = objects.style[owner]

    is_rough = 2 * int(np.count_nonzero(objects.is_unpainted[owner])) > len(words)
    text, ranges = (
        drawn.text,
        zip(drawn.start.tolist(), drawn.end.tolist(), _spaces(words, drawn, is_rough), strict=True),
    )
    texts = [" " + text[start:end] if is_spaced else text[start:end] for start, end, is_spaced in ranges]
    if not text.isascii() and _SURROGATE.search(text):
        texts = list(map(storable, texts))
    layer = layer_of(view, texts, words, is_rough)
    if drawing.rules:
        level, layer.upright_rules = rules_of(transformed(np.concatenate(drawing.rules), turn))
        layer.level_rules = mark_ruled_words(words, level, layer.upright_rules)
    if is_rough or is_tilted:
        straighten(layer)
    return layer


def _plausible_sizes(size: Array, by_width: Array) -> Array:
    """A Type 3 font may declare any size. If the letters are far wider or narrower than that, their width tells it."""
    is_odd = (by_width > 4 * size) | (6 * by_width < size)
    if 2 * np.count_nonzero(is_odd) > len(size):
        size = size * np.median(by_width[is_odd] / np.maximum(size[is_odd], 1e-3))
    return np.asarray(np.minimum(np.maximum(size, 1), 500))


def _spaces(words: Array, drawn: Drawn, is_rough: bool) -> list[bool]:
    """Which words follow a space. pdfium breaks the line after a raised marker, so there the gap decides."""
    gap = (words["left"][1:] - words["right"][:-1]) / np.maximum(words["size"][1:], words["size"][:-1])
    between = drawn.start[1:] - drawn.end[:-1]
    has_space = between > 0
    if not is_rough:
        has_space &= (drawn.codes[drawn.start[1:] - 1] != ord("\n")) | ((between > 2) & (gap > 0.05))
    for label in _CROWDED_LABEL.finditer("\n" + drawn.text):
        has_space |= drawn.start[1:] == label.end() - 1
    return [False, *(has_space | (gap > WORD_SPACE)).tolist()]


def _plain_text(drawn: Drawn) -> str:
    ranges = zip(drawn.start.tolist(), drawn.end.tolist(), [None, *drawn.end.tolist()], strict=False)
    return storable("".join(" " * (start != last) + drawn.text[start:end] for start, end, last in ranges)[1:])
