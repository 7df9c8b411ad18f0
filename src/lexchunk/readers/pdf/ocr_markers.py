"""What Tesseract can't read where it stands: raised note markers, and the `¶` that its English lacks.

`claim.¹` comes out as `claim.'`, and `¶ 9` as `§ 9` or `49`. Both are found by their ink. Each such word is printed
again, with the marker lowered and enlarged or the sign left out, and read once more.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexchunk.readers.pdf.hocr import INK, ONE_BLOCK, OcrWord, read_image, stretches
from lexchunk.readers.pdf.native import Array

_RAISED, _SHORTEST_DIGIT, _TALLEST_DIGIT, _HIGHEST = 0.14, 0.36, 0.62, 1.15
"""As shares of the type size. Quotation marks are shorter than digits, and a raised `[1]` is taller."""
_DIGIT_HEIGHT = 0.72
"""That of a marker as it is printed again."""
_MOST_MARKERS = 60
_SURE = 75
_LONGEST_MISREAD = 5
_LABEL = re.compile(r"(\d{1,3})|[\[({](\d{1,3})[\])}]")
_ONES = str.maketrans("lI|!", "1111")
_THIN = 0.42
_MISREAD_ONE = re.compile(r"['‘!|](?:$|[A-Z])")
_NO_PILCROW = re.compile(r"\(?[A-Za-z][a-z]{3}|[a-eg-ikm-pr-zA-IK-SU-Z]")


class _Marker(NamedTuple):
    """Some ink at one end of a word."""

    word: OcrWord
    left: int
    top: int
    right: int
    bottom: int
    opens: bool
    signs: str = ""
    """What it says, if it is no note's marker but `¶` or `(¶¶`."""


def with_markers(pixels: Array, dpi: int, lines: Sequence[Sequence[OcrWord]]) -> list[list[OcrWord]]:
    found = {marker.word: marker for line in lines for marker in _markers(pixels, line) if marker}
    mended = {word: [word._replace(text=m.signs)] for word, m in found.items() if m.signs and m.right >= word.right - 2}
    mended |= {word: _with_label(marker, "1", word.text[1:]) for word, marker in found.items() if _is_one(marker)}
    if markers := [marker for word, marker in found.items() if word not in mended][:_MOST_MARKERS]:
        pitch = round(2.5 * max(marker.word.size for marker in markers))
        width = max(marker.word.right - marker.word.left for marker in markers) + 4 * pitch
        sheet = np.vstack([_reprint(pixels, marker, pitch, width) for marker in markers])
        for line in read_image(sheet, dpi, ONE_BLOCK).lines:
            marker = markers[min(len(markers) - 1, (line[0].top + line[0].bottom) // 2 // pitch)]
            mended[marker.word] = _parted(marker, line)
    return [[part for word in line for part in mended.get(word, [word])] for line in lines]


def _is_one(marker: _Marker) -> bool:
    """A thin `1` that opens a note is read as a quotation mark, which is not as tall, however often it is read."""
    is_thin = marker.right - marker.left < _THIN * (marker.bottom - marker.top)
    return marker.opens and is_thin and not marker.signs and _MISREAD_ONE.match(marker.word.text) is not None


def _markers(pixels: Array, line: Sequence[OcrWord]) -> Iterator[_Marker | None]:
    """Tesseract may leave a marker out of its word, so the space after the word is searched too."""
    for word, stop in zip(line, [*(word.left - 1 for word in line[1:]), pixels.shape[1]], strict=True):
        reach = max(word.right, min(stop, word.right + round(1.5 * word.size)))
        yield _pilcrows(pixels, word) or _raised(pixels, word, reach, opens=False)
    yield _raised(pixels, line[0], line[0].right, opens=True)


def _raised(pixels: Array, word: OcrWord, reach: int, opens: bool) -> _Marker | None:
    """The glyphs at one end of the word that are all well above the baseline."""
    top = max(0, round(word.baseline - _HIGHEST * word.size))
    ink = pixels[top : max(top, round(word.baseline + 0.1 * word.size)), word.left : reach] < INK
    ink[: _descenders(ink)] = False
    is_low = np.asarray(ink[max(0, round(word.baseline - _RAISED * word.size) - top) :].any(axis=0))
    high = []
    for left, right in stretches(np.asarray(ink.any(axis=0)))[:: 1 if opens else -1]:
        if is_low[left:right].any():
            break
        high += [left, right]
    if not high or (right := max(high)) - (left := min(high)) < (0.06 if opens else 0.12) * word.size:
        return None
    if word.left + left > word.right + 0.3 * word.size:
        return None
    rows = np.flatnonzero(ink[:, left:right].any(axis=1))
    height, is_wide = (rows[-1] - rows[0] + 1) / word.size, right - left > 0.6 * word.size
    if not _SHORTEST_DIGIT < height < (1 if is_wide else _TALLEST_DIGIT):
        return None
    return _Marker(word, word.left + left, top + rows[0], word.left + right, top + rows[-1] + 1, opens)


def _descenders(ink: Array) -> int:
    """How many rows at the top belong to the line above."""
    runs = stretches(np.asarray(ink.any(axis=1)))
    return runs[0][1] if len(runs) > 1 and runs[0][0] == 0 else 0


def _pilcrows(pixels: Array, word: OcrWord) -> _Marker | None:
    if _NO_PILCROW.match(word.text):
        return None
    top, start = max(0, round(word.baseline - 0.85 * word.size)), max(0, word.left - 2)
    ink = pixels[top : max(top, round(word.baseline + 0.3 * word.size)), start : word.right + 2] < INK
    signs, end = "", 0
    for left, right in stretches(np.asarray(ink.any(axis=0))):
        if _is_pilcrow(ink[:, left:right], word.size):
            signs, end = signs + "¶", start + right
        elif not signs and word.text[0] == "(":
            signs = "("
        else:
            break
    return _Marker(word, word.left, word.top, end, word.bottom, True, signs) if end else None


def _is_pilcrow(glyph: Array, size: float) -> bool:
    """It is taller than a capital, with a solid bowl at the top left and a straight stem down its whole height."""
    rows = np.flatnonzero(glyph.any(axis=1))
    glyph = glyph[rows[0] : rows[-1] + 1]
    height, width = glyph.shape
    if height < 0.74 * size or not 0.28 * size < width < 0.7 * size:
        return False
    bowl, below = glyph[height // 8 : height // 3, 1 : width // 3 + 1], glyph[2 * height // 3 :, : width // 4]
    return bool(bowl.size and bowl.mean() > 0.75 and not below.any() and glyph.sum(axis=0).max() > 0.9 * height)


def _reprint(pixels: Array, marker: _Marker, height: int, width: int) -> Array:
    """One line: the rest of the word, a space, and the marker."""
    word, strip = marker.word, np.full((height, width), 255, np.uint8)
    baseline, top = round(0.65 * height), max(0, round(word.baseline - 0.9 * word.size))
    left, right = (marker.right + 1, word.right) if marker.opens else (word.left, max(word.left, marker.left - 1))
    rest = pixels[top : round(word.baseline + 0.25 * word.size), left:right]
    y, x = baseline - round(word.baseline - top), height // 2
    strip[y : y + rest.shape[0], x : x + rest.shape[1]] = rest
    if marker.signs:
        return strip
    step = min(0.75, (marker.bottom - marker.top) / (_DIGIT_HEIGHT * word.size))
    rows, columns = (
        np.arange(a, b, step).astype(int) for a, b in ((marker.top, marker.bottom), (marker.left, marker.right))
    )
    x += rest.shape[1] + round(0.6 * word.size)
    digits = pixels[np.ix_(rows, columns[: max(0, width - x)])]
    strip[baseline - len(rows) : baseline, x : x + digits.shape[1]] = digits
    return strip


def _parted(marker: _Marker, again: Sequence[OcrWord]) -> list[OcrWord]:
    word, texts = marker.word, [each.text for each in again]
    if marker.signs:
        return [word._replace(text=marker.signs + "".join(texts).translate(_ONES))]
    rest, label = "".join(texts[:-1]), _LABEL.fullmatch("1" if texts[-1] == "]" else texts[-1].translate(_ONES))
    is_alone = marker.left <= word.left + 2 and marker.right >= word.right - 2
    is_doubtful = again[-1].confidence < _SURE and marker.left >= word.right  # An icon may follow a word too.
    if not label or bool(rest) == is_alone or is_doubtful or (word.text.isdecimal() and not is_alone):
        return [word]
    return _with_label(marker, label[1] or label[2], rest)


def _with_label(marker: _Marker, label: str, rest: str) -> list[OcrWord]:
    word = marker.word
    place = marker.left, marker.top, marker.right, marker.bottom, word.baseline - 0.35 * word.size
    raised = OcrWord(label, *place, 0.65 * word.size, word.confidence, not marker.opens)
    if not rest:
        return [raised]
    if marker.opens:
        return [raised, word._replace(text=rest, left=marker.right)]
    if not word.text.startswith(rest) and rest[-1] in word.text[-_LONGEST_MISREAD:]:  # It read better in its line.
        rest = word.text[: word.text.rindex(rest[-1]) + 1]
    return [word._replace(text=rest, right=marker.left), raised]
