"""Raised note markers on a scan, which Tesseract reads as punctuation: `claim.¹` comes out as `claim.'`.

Each word that ends or opens with raised ink is printed again with that ink lowered and enlarged, and read once more.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexchunk.readers.pdf.hocr import ONE_BLOCK, Word, read_image
from lexchunk.readers.pdf.native import Array

INK = 140
"""A pixel darker than this is printed."""
_RAISED, _SHORTEST_DIGIT, _TALLEST_DIGIT = 0.17, 0.36, 0.62
"""As shares of the type size. Quotation marks are shorter."""
_ENLARGEMENT = 1.5
_MOST_MARKERS = 60


class _Marker(NamedTuple):
    word: Word
    left: int
    top: int
    right: int
    bottom: int
    opens: bool


def with_markers(pixels: Array, dpi: int, lines: Sequence[Sequence[Word]]) -> list[list[Word]]:
    found = (_marker(pixels, word, opens=False) for line in lines for word in line)
    opening = (_marker(pixels, line[0], opens=True) for line in lines)
    markers = list({marker.word: marker for marker in (*found, *opening) if marker}.values())[:_MOST_MARKERS]
    mended: dict[Word, list[Word]] = {}
    if markers:
        pitch = round(2.5 * max(marker.word.size for marker in markers))
        width = max(marker.word.right - marker.word.left for marker in markers) + 4 * pitch
        sheet = np.vstack([_reprint(pixels, marker, pitch, width) for marker in markers])
        for line in read_image(sheet, dpi, ONE_BLOCK).lines:
            marker = markers[min(len(markers) - 1, (line[0].top + line[0].bottom) // 2 // pitch)]
            mended[marker.word] = _parted(marker, [word.text for word in line])
    return [[part for word in line for part in mended.get(word, [word])] for line in lines]


def _marker(pixels: Array, word: Word, opens: bool) -> _Marker | None:
    """The digits' worth of ink at one end of the word that is all well above the baseline."""
    top = max(0, round(word.baseline - word.size))
    ink = pixels[top : max(top, round(word.baseline + 0.1 * word.size)), word.left : word.right] < INK
    low = np.flatnonzero(ink[max(0, round(word.baseline - _RAISED * word.size) - top) :].any(axis=0))
    left, right = (0, ink.shape[1]) if not len(low) else (0, low[0] - 1) if opens else (low[-1] + 2, ink.shape[1])
    if right - left < 0.12 * word.size or (len(low) and ink[:, right if opens else left - 1].any()):
        return None
    rows = np.flatnonzero(ink[:, left:right].any(axis=1))
    if not len(rows) or not _SHORTEST_DIGIT < (rows[-1] - rows[0] + 1) / word.size < _TALLEST_DIGIT:
        return None
    return _Marker(word, word.left + left, top + rows[0], word.left + right, top + rows[-1] + 1, opens)


def _reprint(pixels: Array, marker: _Marker, height: int, width: int) -> Array:
    """One line: the rest of the word, a space, and the marker."""
    word, strip = marker.word, np.full((height, width), 255, np.uint8)
    baseline, top = round(0.65 * height), max(0, round(word.baseline - 0.9 * word.size))
    left, right = (marker.right, word.right) if marker.opens else (word.left, marker.left)
    rest = pixels[top : round(word.baseline + 0.25 * word.size), left:right]
    y, x = baseline - round(word.baseline - top), height // 2
    strip[y : y + rest.shape[0], x : x + rest.shape[1]] = rest
    rows, columns = (
        np.arange(a, b, 1 / _ENLARGEMENT).astype(int)
        for a, b in ((marker.top, marker.bottom), (marker.left, marker.right))
    )
    x += rest.shape[1] + round(0.6 * word.size)
    digits = pixels[np.ix_(rows, columns[: width - x])]
    strip[baseline - len(rows) : baseline, x : x + digits.shape[1]] = digits
    return strip


def _parted(marker: _Marker, texts: Sequence[str]) -> list[Word]:
    word = marker.word
    *rest, label = texts
    label = "1" if label in ("l", "I", "|", "!", "]") else label
    is_alone = marker.right - marker.left >= word.right - word.left - 2
    if not label.isdigit() or len(label) > 3 or bool(rest) == is_alone:
        return [word]
    raised = Word(
        label,
        marker.left,
        marker.top,
        marker.right,
        marker.bottom,
        word.baseline - 0.35 * word.size,
        0.65 * word.size,
        word.confidence,
        not marker.opens,
    )
    if is_alone:
        return [raised]
    if marker.opens:
        return [raised, word._replace(text="".join(rest), left=marker.right)]
    return [word._replace(text="".join(rest), right=marker.left), raised]
