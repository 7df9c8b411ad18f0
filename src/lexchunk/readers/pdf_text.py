"""Gets a page's text from pdfium with its position and type size, in a few calls a line."""

from __future__ import annotations

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.readers.pdf_layout import Piece

# pdfium ends a line with CR LF, or with U+FFFE in place of its hyphen.
_LINE = re.compile(r"[^\s\ufffe\x02](?:[^\r\n\ufffe\x02]*[^\s\ufffe\x02])?(?: ?[\ufffe\x02])?")
_WORD = re.compile(r"\S+")
_SURROGATE = re.compile("[\ud800-\udfff]")
# A line's width in type sizes a character. Outside this range its words are measured one by one: it has a wide gap,
# which pdfium gives as one space, or ends with a note marker that was drawn last but stands further left.
_DENSE, _SPARSE = 0.33, 0.62
_LEVEL_DEGREES = 10


def page_text(page: pdfium.PdfPage) -> tuple[list[Piece], list[str]]:
    """The page's text; and apart, what stands at another angle than most of it."""
    with closing(page.get_textpage()) as layer:
        text = _text_by_index(layer)
        found = [piece for match in _LINE.finditer(text) for piece in _Line(layer, match).pieces()]
    amounts: Counter[int] = Counter()
    for angle, piece in found:
        amounts[angle] += len(piece.text)
    upright = max(amounts, key=amounts.__getitem__, default=0)
    level = {angle for angle in amounts if abs((angle - upright + 180) % 360 - 180) <= _LEVEL_DEGREES}
    slanted = [piece.text for angle, piece in found if angle not in level]
    return [piece for angle, piece in found if angle in level], slanted


def _text_by_index(layer: pdfium.PdfTextPage) -> str:
    """A string in which a position is pdfium's index of that character."""
    count = layer.count_chars()
    text: str = layer.get_text_range(errors="replace") if count > 0 else ""
    if len(text) == count:
        return text
    return "".join(chr(min(raw.FPDFText_GetUnicode(layer, index), 0x10FFFF)) for index in range(count))


class _Line:
    def __init__(self, layer: pdfium.PdfTextPage, match: re.Match[str]) -> None:
        self._layer, self._match = layer, match
        # A note's label or marker is smaller and raised, so the type is measured at two places inside the line.
        text = match[0]
        inside = (
            text.rfind(" ", 0, at + 1) + 1 if text[at] == " " else at for at in (len(text) // 3, 2 * len(text) // 3)
        )
        self._size, self._sample, self._angle = max(self._type_at(match.start() + at) for at in inside)
        self._cos, self._sin = math.cos(self._angle), math.sin(self._angle)

    def pieces(self) -> Iterator[tuple[int, Piece]]:
        start, end = self._match.span()
        left, right, baseline = self._origin(start)[0], self._right(end - 1), self._origin(self._sample)[1]
        if not _DENSE < (right - left) / (self._size * (end - start)) < _SPARSE:
            last_end = start
            for word in _WORD.finditer(self._match.string, start, end):
                at = self._origin(word.start())[0]
                if last_end > start and abs(at - (stop := self._right(last_end - 1))) > self._size:
                    yield self._piece(start, last_end, left, stop, baseline)
                    start, left = word.start(), at
                last_end = word.end()
        yield self._piece(start, end, left, right, baseline)

    def _piece(self, start: int, end: int, left: float, right: float, baseline: float) -> tuple[int, Piece]:
        text = self._match.string[start:end].replace("\f", " ")
        if text[-1] in "\ufffe\x02":
            text = text[:-1] + "-"
        if _SURROGATE.search(text):
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return round(math.degrees(self._angle)), Piece(text, left, right, baseline, self._size)

    def _origin(self, index: int) -> tuple[float, float]:
        """Along the line, and down the page as the line reads."""
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._layer, index, x, y)
        return x.value * self._cos + y.value * self._sin, x.value * self._sin - y.value * self._cos

    def _right(self, index: int) -> float:
        left, bottom, right, top = self._layer.get_charbox(index, loose=True)
        return float(max(left * self._cos, right * self._cos) + max(bottom * self._sin, top * self._sin))

    def _type_at(self, index: int) -> tuple[float, int, float]:
        """The character's size in points, its index, and the angle of its baseline."""
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._layer, index, matrix)
        angle = math.atan2(matrix.b, matrix.a)
        height = abs(matrix.d * math.cos(angle) - matrix.c * math.sin(angle))
        size = abs(raw.FPDFText_GetFontSize(self._layer, index)) * height
        return (round(size * 2) / 2 if 1 < size < 500 else 10.0), index, angle
