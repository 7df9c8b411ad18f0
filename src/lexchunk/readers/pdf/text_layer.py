"""Turns the words that pages visibly draw into layers: one for each way that a page's text runs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexchunk.readers.pdf.characters import BLOCK, ranges, text_of_codes
from lexchunk.readers.pdf.doubts import cores, overlaps
from lexchunk.readers.pdf.drawing import Drawing, mark_ruled_words, rules_of, transformed
from lexchunk.readers.pdf.drawn_words import Drawn
from lexchunk.readers.pdf.kinds import is_misencoded
from lexchunk.readers.pdf.native import Array, Floats
from lexchunk.readers.pdf.tags import ARTIFACT
from lexchunk.readers.pdf.words import STRUCK, TAG_BIT, WORD, WORD_SPACE, Layer, Removed, View, layer_of, straighten
from lexchunk.readers.raw import storable

_MOST_TILT = 10 / 90
"""In quarter turns. Text that is further from level or upright is a watermark."""
_FAINT, _WATERMARK_SIZE = 0.55, 30
"""Type that is brighter and larger than this is a watermark at any angle."""
_LARGE, _LONGEST_WATERMARK = 1.5, 200
_CROWDED_LABEL = re.compile(r"\n\d{1,3}\.(?=[A-Z][a-z ])")
"""`34.Defendants`: a paragraph's number, drawn apart from its text, fills the whole tab stop."""


class _Orientation(NamedTuple):
    """How a layer lies: its view, and the matrix that takes PDF space to it."""

    view: View
    turn: Floats


def layers_of(
    first_number: int, drawn: Drawn, drawings: Sequence[Drawing]
) -> tuple[list[list[Layer]], list[list[Removed]]]:
    """Each page's layers, the fullest first; and its text that is not content."""
    removed: list[list[Removed]] = [[] for _ in drawings]
    objects = drawn.objects
    for font, page in drawn.unmapped_fonts:
        is_own = ((objects.font == font) & (objects.page == page))[drawn.owner]
        if is_misencoded(own := _plain_text(drawn.only(is_own))):
            removed[page].append(Removed(own, "garbled"))
            drawn = drawn.only(~is_own)
    angle = np.arctan2(objects.matrix[:, 1], objects.matrix[:, 0]) * (2 / np.pi)
    is_watermark = (np.abs(angle - angle.round()) > _MOST_TILT) | _level_watermarks(drawn, drawings)
    watermarks, drawn = drawn.only(is_watermark[drawn.owner]), drawn.only(~is_watermark[drawn.owner])
    for page in set(watermarks.page.tolist()):
        removed[page].append(Removed(_plain_text(watermarks.only(watermarks.page == page)), "watermark"))

    layers: list[list[Layer]] = [[] for _ in drawings]
    if not len(drawn.start):
        return layers, removed
    groups = (4 * objects.page + angle.round().astype(int) % 4)[drawn.owner]
    if (groups[1:] < groups[:-1]).any():
        order = groups.argsort(kind="stable")
        drawn, groups = drawn.take(order), groups[order]
    firsts = np.diff(groups, prepend=-1).nonzero()[0]
    places = [divmod(group, 4) for group in groups[firsts].tolist()]
    frames = [_frame(first_number + page, quarter, drawings[page]) for page, quarter in places]
    found = _layers(drawn, firsts, frames, [drawings[page] for page, _ in places])
    amounts = np.add.reduceat(drawn.end - drawn.start, firsts)
    for index in (-amounts).argsort(kind="stable").tolist():
        layers[places[index][0]].append(found[index])
    return layers, removed


def _level_watermarks(drawn: Drawn, drawings: Sequence[Drawing]) -> Array:
    """Which objects are very large and faint; or are large or faint, and lie across words or are marked as no text."""
    objects, page = drawn.objects, drawn.page
    found = (objects.shade > _FAINT) & (objects.size > _WATERMARK_SIZE)
    size, shade, lengths = objects.size[drawn.owner], objects.shade[drawn.owner], drawn.end - drawn.start
    if len(size) and len(odd := ((size > _LARGE * np.median(size)) | (shade > _FAINT)).nonzero()[0]):
        core = cores(drawn)
        middles, crops = (core[:, :2] + core[:, 2:]) / 2, np.array([each.crop_box for each in drawings])[page[odd]]
        offsets = np.abs(2 * middles[odd] - crops[:, :2] - crops[:, 2:])
        is_central = (offsets < 0.6 * (crops[:, 2:] - crops[:, :2])).all(axis=1)
        is_artifact = objects.face[drawn.owner[odd]] >> TAG_BIT == ARTIFACT
        signs = 2.0 * np.bincount(drawn.owner[odd], is_central & is_artifact, len(found))
        for words, others in overlaps(np.tile(middles, 2), page, core[odd], page[odd]):
            is_behind = (size[odd[others]] > _LARGE * size[words]) | (shade[odd[others]] > shade[words] + 0.4)
            signs += np.bincount(drawn.owner[odd[others]], is_behind & (lengths[words] > 1), len(found))
        if signs.any():  # Its other words, or letters, are set alike, and may lie between the lines.
            kind = np.unique((objects.page, objects.size.round(), objects.face), axis=1, return_inverse=True)[1].ravel()
            counts = np.bincount(kind[drawn.owner], lengths, kind.max() + 1)
            found |= ((np.bincount(kind, signs) > 1) & (counts > 2) & (counts < _LONGEST_WATERMARK))[kind]
    return np.asarray(found & ~objects.is_unpainted)


def _frame(number: int, quarter: int, drawing: Drawing) -> _Orientation:
    """`quarter` is how many quarter turns to the left the text runs at, in PDF space."""
    cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[quarter]
    left, top, right, bottom = transformed(drawing.crop_box, (cos, sin, sin, -cos, 0, 0))
    view = View(number, max(1, right - left), max(1, bottom - top), (quarter - drawing.page.get_rotation() // 90) % 4)
    return _Orientation(view, (cos, sin, sin, -cos, -left, -top))


def _layers(drawn: Drawn, firsts: Array, frames: Sequence[_Orientation], drawings: Sequence[Drawing]) -> list[Layer]:
    """A layer starts at each of the words in `firsts`."""
    counts = np.diff(firsts, append=len(drawn.start))
    words, is_tilted = _placed(drawn, np.array([frame.turn for frame in frames]).T.repeat(counts, axis=1))
    words["size"] = _plausible_sizes(drawn, words, firsts, counts)
    are_rough = 2 * np.add.reduceat(drawn.objects.is_unpainted[drawn.owner], firsts) > counts
    is_spaced = _spaces(words, drawn, are_rough.repeat(counts))
    is_spaced[firsts] = False
    text, ends = _spelt(drawn, is_spaced)
    starts = np.append(0, ends[:-1])
    words["start"], words["end"] = starts - (offsets := starts[firsts].repeat(counts)), ends - offsets
    has_halves = bool((drawn.codes >> 11 == 0xD800 >> 11).any())
    layers = []
    facts = (firsts, firsts + counts, are_rough, are_rough | np.logical_or.reduceat(is_tilted, firsts))
    for (view, turn), drawing, first, stop, is_rough, is_crooked in zip(
        frames, drawings, *(fact.tolist() for fact in facts), strict=True
    ):
        layer = Layer(view, text[starts[first] : ends[stop - 1]], words[first:stop], is_rough=is_rough)
        if has_halves:
            layer = layer_of(view, list(map(storable, layer.texts())), layer.words, is_rough)
        if drawing.rules:
            level, layer.upright_rules = rules_of(drawing.rules, turn)
            layer.level_rules = mark_ruled_words(layer.words, level, layer.upright_rules) if level else ()
            layer.words["style"][drawn.codes[drawn.start[first:stop]] == BLOCK] &= ~STRUCK  # A bar may be thin strips.
        if is_crooked:
            straighten(layer)
        layers.append(layer)
    return layers


def _placed(drawn: Drawn, turns: Array) -> tuple[Array, Array]:
    """The words with their places and styles, and which of them are tilted. `turns` has a column for each."""
    cos, sin, _, _, across, down = turns
    words, (left, bottom, right, top) = np.zeros(len(cos), WORD), drawn.box.T
    edges = left * cos + bottom * sin + across, right * cos + top * sin + across
    words["left"], words["right"] = (start := np.minimum(*edges)), np.maximum(*edges)
    a, b, _, _, x, y = drawn.objects.matrix.T.take(drawn.owner, axis=1)
    words["baseline"] = x * sin - y * cos + down
    if (is_tilted := (rise := a * sin - b * cos) != 0).any():
        run = start - (x * cos + y * sin + across)
        words["baseline"] += np.where(is_tilted, rise / (a * cos + b * sin) * run, 0)
    words["style"] = drawn.objects.style[drawn.owner]
    words["face"] = drawn.objects.face[drawn.owner]
    return words, is_tilted


def _plausible_sizes(drawn: Drawn, words: Array, firsts: Array, counts: Array) -> Array:
    """A Type 3 font may declare any size. If the letters are far wider or narrower than that, their width tells it."""
    size, by_width = drawn.objects.size[drawn.owner], 2 * (words["right"] - words["left"]) / (drawn.end - drawn.start)
    is_odd = (by_width > 4 * size) | (6 * by_width < size)
    for layer in (2 * np.add.reduceat(is_odd, firsts) > counts).nonzero()[0].tolist():
        own = slice(firsts[layer], firsts[layer] + counts[layer])
        size[own] *= np.median((by_width[own] / np.maximum(size[own], 1e-3))[is_odd[own]])
    return np.asarray(np.minimum(np.maximum(size, 1), 500))


def _spaces(words: Array, drawn: Drawn, is_rough: Array) -> Array:
    """Which words follow a space. pdfium breaks the line after a raised marker, so there the gap decides."""
    gap = (words["left"][1:] - words["right"][:-1]) / np.maximum(words["size"][1:], words["size"][:-1])
    between = drawn.start[1:] - drawn.end[:-1]
    has_space = (drawn.codes[drawn.start[1:] - 1] != ord("\n")) | ((np.abs(between) > 2) & (gap > 0.05)) | is_rough[1:]
    has_space &= between != 0
    for label in _CROWDED_LABEL.finditer(text_of_codes(drawn.codes)):
        has_space |= drawn.start[1:] == label.end()
    return np.append(False, has_space | (gap > WORD_SPACE))


def _spelt(drawn: Drawn, is_spaced: Array) -> tuple[str, Array]:
    """The words as one text, and where each ends in it."""
    start = drawn.start - is_spaced
    codes, ends = drawn.codes[ranges(start, drawn.end)], (drawn.end - start).cumsum()
    codes[(ends - drawn.end + start)[is_spaced]] = ord(" ")
    return text_of_codes(codes), ends


def _plain_text(drawn: Drawn) -> str:
    return storable(_spelt(drawn, drawn.start != np.append(drawn.start[:1], drawn.end[:-1]))[0])
