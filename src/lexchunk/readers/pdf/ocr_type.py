"""The type of a scan's words, which Tesseract doesn't report: their size, weight and underlining, from the ink."""

import re
from collections.abc import Sequence
from statistics import median, median_low

import numpy as np

from lexchunk.readers.pdf.hocr import INK, OcrWord
from lexchunk.readers.pdf.native import Array
from lexchunk.readers.pdf.words import BOLD, UNDERLINED

_TALL = re.compile(r"[A-Za-z\d.,;:-]*[A-Zbdhkl\d][A-Za-z\d.,;:-]*")
"""A word with a capital, a digit or an ascender, and with no bracket or quotation mark that stands higher."""
_CAPITAL_HEIGHT = 0.7
_HEAVIER = 1.22
"""Bold strokes are thicker than the page's usual ones by more than this."""
_FEWEST_LETTERS = 4
"""A shorter word has too few strokes to measure, and is as bold as its neighbours."""
_SOLID = 0.93
"""The share of a word's width that an underline covers. Serifs cover less."""


def sized(line: Sequence[OcrWord]) -> list[OcrWord]:
    """Tesseract takes a line in capitals for one in lower case of a larger size. The height of tall words says more."""
    heights = [word.baseline - word.top for word in line if len(word.text) > 1 and _TALL.fullmatch(word.text)]
    size = median_low(heights) / _CAPITAL_HEIGHT if heights else 0
    return [word._replace(size=size) for word in line] if 0.5 < size / line[0].size < 1.5 else list(line)


def styled(pixels: Array, lines: Sequence[Sequence[OcrWord]]) -> list[list[OcrWord]]:
    rules = [_underlines(pixels, line) for line in lines]
    strokes = [list(map(_stroke, [pixels] * len(line), line, own)) for line, own in zip(lines, rules, strict=True)]
    usual = median([stroke for line in strokes for stroke in line if stroke] or [1])
    return [
        [
            word._replace(style=BOLD * is_bold | UNDERLINED * (rule is not None))
            for word, is_bold, rule in zip(line, _are_bold(own, usual), underlines, strict=True)
        ]
        for line, own, underlines in zip(lines, strokes, rules, strict=True)
    ]


def _underlines(pixels: Array, line: Sequence[OcrWord]) -> list[int | None]:
    """A table's rule, or a blank that was filled in, runs on beyond the words."""
    last, size = line[-1], round(line[-1].size)
    runs_on = _underline(pixels, last._replace(left=last.right + size // 2, right=last.right + 2 * size)) is not None
    return [None if runs_on else _underline(pixels, word) for word in line]


def _underline(pixels: Array, word: OcrWord) -> int | None:
    """The first row of the line under the word, if there is one."""
    if word.right - word.left < 0.8 * word.size or not any(map(str.isalnum, word.text)):
        return None
    top = max(0, round(word.baseline + 0.03 * word.size))
    ink = pixels[top : max(top, round(word.baseline + 0.25 * word.size)), word.left : word.right] < INK
    rows = np.flatnonzero((ink[1:] | ink[:-1]).sum(axis=1) > _SOLID * (word.right - word.left))
    return top + int(rows[0]) if len(rows) else None


def _stroke(pixels: Array, word: OcrWord, underline: int | None) -> float:
    """The strokes' thickness as a share of the size: the area of the ink over half its outline. 0 if unknown."""
    patch = pixels[max(0, word.top - 1) : underline or word.bottom + 1, max(0, word.left - 1) : word.right + 1]
    if sum(map(str.isalnum, word.text)) < _FEWEST_LETTERS or min(patch.shape) < 2 or patch.max() == patch.min():
        return 0
    ink = (patch.max() - patch).astype(np.float32)
    outline = np.abs(np.diff(ink, axis=0)).sum() + np.abs(np.diff(ink, axis=1)).sum()
    return float(2 * ink.sum() / outline / word.size)


def _are_bold(strokes: Sequence[float], usual: float) -> list[bool]:
    """A line is bold throughout, or in the words that it opens with. One heavy word elsewhere is often a blot."""
    known = [(index, stroke > _HEAVIER * usual) for index, stroke in enumerate(strokes) if stroke]
    if 4 * sum(is_heavy for _, is_heavy in known) > 3 * len(known):
        return [True] * len(strokes)
    stop = 0
    for index, is_heavy in known:
        if not is_heavy:
            break
        stop = index + 1
    return [index < stop for index in range(len(strokes))]
