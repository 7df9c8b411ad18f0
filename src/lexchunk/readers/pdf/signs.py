"""Writes what a page says with shapes: check boxes, and the black bars that are left where words were taken out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pypdfium2.raw as raw

from lexchunk.readers.pdf.characters import BLOCK
from lexchunk.readers.pdf.doubts import cores, meets, overlaps
from lexchunk.readers.pdf.drawing import Drawing
from lexchunk.readers.pdf.drawn_words import Drawn
from lexchunk.readers.pdf.native import Array
from lexchunk.readers.pdf.pixels import Picture

_EMPTY, _TICKED, _UNKNOWN = ord("☐"), ord("☑"), 0
_SQUARES = np.array([ord(sign) for sign in "☐□❏❐❑❒"])
_TICKS = np.array([*_SQUARES, *map(ord, "xX×✓✔✕✖✗✘√●•■◆★☑☒")])
_FURTHEST_LABEL = 2.5
"""In type sizes."""
_LARGEST_TICK = 24
_INK_CONTRAST = 100


class _Sign(NamedTuple):
    beside: int
    """The index of the nearest word on its line."""
    code: int
    box: Array


def with_signs(drawn: Drawn, drawings: Sequence[Drawing]) -> Drawn:
    page, found = drawn.page, []
    is_kept, singles = np.ones(len(page), bool), (drawn.end - drawn.start == 1).nonzero()[0]
    with_squares = set(page[singles[np.isin(drawn.codes[drawn.start[singles]], _SQUARES)]].tolist())
    for index, drawing in enumerate(drawings):
        if drawing.frames or drawing.bars or drawing.check_boxes or index in with_squares:
            first, stop = page.searchsorted((index, index + 1)).tolist()
            signs = list(_beside_words(drawn.take(slice(first, stop)), drawing, is_kept[first:stop]))
            found += [sign._replace(beside=first + sign.beside) for sign in _as_drawn(signs, drawing)] if signs else []
    if not found:
        return drawn
    beside, codes, boxes = map(np.array, zip(*found, strict=True))
    boxes += (boxes[:, 2:3] - boxes[:, 0:1]) * (0.3, 0, -0.3, 0)  # A space then parts it from its label.
    sides = np.sign(boxes[:, 0] - drawn.box[beside, 0])
    order = np.append(np.arange(len(page)), beside + sides / 4).argsort(kind="stable")
    end = len(drawn.codes) + 2 + 2 * np.arange(len(found))
    return drawn._replace(
        start=np.append(drawn.start, end - 1),
        end=np.append(drawn.end, end),
        box=np.vstack((drawn.box, boxes)),
        owner=np.append(drawn.owner, drawn.owner[beside]),
        codes=np.append(drawn.codes, np.array((np.full(len(codes), ord(" ")), codes), np.uint32).T),
    ).take(order[np.append(is_kept, np.ones(len(found), bool))[order]])


def _beside_words(words: Drawn, drawing: Drawing, is_kept: Array) -> Iterator[_Sign]:
    """The shapes that stand in a line as a word would. A tick that is typed into one is not kept."""
    singles = words.codes[words.start] * (words.end - words.start == 1)
    is_tick, core, size = np.isin(singles, _TICKS), cores(words), words.objects.size[words.owner]
    frames = [*drawing.frames, *_marked(words.box[np.isin(singles, _SQUARES)], words.box[is_tick], drawing)]
    shapes = [(box, _TICKED if is_on else _EMPTY) for box, is_on in drawing.check_boxes]
    shapes += [(box, _UNKNOWN) for box in frames] + [(box, BLOCK) for box in drawing.bars]
    heights, taken = (core[:, 1] + core[:, 3]) / 2, np.empty((0, 4))
    for box, code in shapes if len(size) else ():
        left, bottom, right, top = box
        is_level = (bottom - 1 < heights) & (heights < top + 1) & words.objects.is_level[words.owner]
        gaps = np.where(is_level, np.maximum(core[:, 0] - right, left - core[:, 2]) / size, np.inf)
        beside = int(np.where(is_tick, np.inf, gaps).argmin())
        is_free = (gaps[beside] > 0 or code in (_EMPTY, _TICKED)) and not is_tick[beside] and not meets(taken, box)
        if is_free and gaps[beside] < _FURTHEST_LABEL and 0.4 < (top - bottom) / size[beside] < 2.4:
            is_kept &= ~(is_tick & (gaps < 0))
            taken = np.vstack((taken, np.add(box, (1, 1, -1, -1))))
            yield _Sign(beside, code, np.array(box, float))


def _marked(squares: Array, ticks: Array, drawing: Drawing) -> Array:
    """The typed squares that have a small shape on them, or a sign besides themselves."""
    shapes = np.array(drawing.shapes if len(squares) else []).reshape(-1, 7)[:, :4]
    marks = np.vstack((ticks, shapes[(shapes[:, 2:] - shapes[:, :2]).max(axis=1) < _LARGEST_TICK]))
    middles, counts = np.tile((marks[:, :2] + marks[:, 2:]) / 2, 2), np.zeros(len(squares))
    for own, _ in overlaps(squares, np.zeros(len(squares)), middles, np.zeros(len(marks))):
        counts += np.bincount(own, minlength=len(squares))
    return np.asarray(squares[counts > 1])


def _as_drawn(signs: Sequence[_Sign], drawing: Drawing) -> Iterator[_Sign]:
    """A frame that shows is ticked if there is ink in its middle. A bar has to be black all over."""
    boxes = np.array([sign.box for sign in signs])
    picture = Picture(drawing.page, boxes, 3, raw.FPDF_GRAYSCALE)
    inset = (boxes[:, 2:] - boxes[:, :2]).min(axis=1, keepdims=True) * (0.32, 0.32, -0.32, -0.32)
    wholes, middles = picture.patches(boxes, 24, 24), picture.patches(boxes + inset, 12, 12)
    for sign, whole, middle in zip(signs, wholes, middles, strict=True):
        if sign.code == _UNKNOWN and np.ptp(whole) > _INK_CONTRAST / 2:
            yield sign._replace(code=_TICKED if np.ptp(middle) > _INK_CONTRAST or middle.max() < 150 else _EMPTY)
        elif sign.code in (_EMPTY, _TICKED) or (sign.code == BLOCK and middle.max() < _INK_CONTRAST):
            yield sign
