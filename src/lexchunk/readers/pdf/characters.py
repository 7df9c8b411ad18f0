"""The characters of several pages as one sequence, and where its words start and end."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pypdfium2 as pdfium

from lexchunk.readers.pdf import native
from lexchunk.readers.pdf.bidi import RIGHT_TO_LEFT, reading_order
from lexchunk.readers.pdf.native import Array, Handle

_LINE_BREAK = np.array([ord("\n")], np.uint32)
_LINE = re.compile("[^\r\n\ufffe]{1,2000}")
_IS_INK = np.array([not chr(code).isspace() or 0x1C <= code <= 0x1F for code in range(0x3002)])
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_IS_ACCENT = np.array([chr(code) in _ACCENTS for code in range(0x300)])
_STRIDES = (8, 4, 2, 1)
UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
BLOCK = ord("█")
SPELLINGS = ("", "fi", "fl", "ff", "ffi", "ffl", "ti", "tt", "ft", "tf", "tti", "Th")
GONE = 0xFDD0
LIGATURES = {letters: code for code, letters in enumerate(SPELLINGS, GONE) if letters}
"""Unicode leaves these codes to programs. Each holds the place of one of `SPELLINGS` until the words are spelt."""


class Characters:
    """`codes` has a line break before each page, and then its characters in pdfium's order."""

    def __init__(self, text_pages: Sequence[pdfium.PdfTextPage]) -> None:
        handles = [native.handle(native.address_of(text_page.raw)) for text_page in text_pages]
        pages = list(map(_codes, handles))
        self.codes: Array = np.concatenate([part for page in pages for part in (_LINE_BREAK, page)])
        lengths = np.array([len(page) for page in pages])
        self._indexes = ranges(np.full(len(pages), -1), lengths)
        self._handles = np.fromiter(handles, object)
        self._pages: Array = np.arange(len(pages)).repeat(lengths + 1)
        if accents := self._set_accents():
            self.codes, self._pages, self._indexes = (
                np.delete(array, accents) for array in (self.codes, self._pages, self._indexes)
            )
        self._is_reordered = False
        if (high := self.codes[self.codes > 0x5CF]).size and RIGHT_TO_LEFT.search(text_of_codes(high)):
            self._reorder()
        # pdfium puts one of these in place of the hyphen that ends a line, with no line break, or of an unmapped glyph.
        odd = ((self.codes == 0xFFFE) | (self.codes == 2)).nonzero()[0]
        self._ends_line = np.zeros(len(self.codes), bool)
        self._ends_line[odd] = native.results("FPDFText_IsHyphen", *self.at(odd)) == 1
        self.codes[odd] = np.where(self._ends_line[odd], ord("-"), 0xFFFD)

    def pages_at(self, places: Array) -> Array:
        return np.asarray(self._pages[places])

    def at(self, places: Array) -> tuple[list[Handle], list[int]]:
        """The text page and the index by which pdfium knows each of those characters."""
        return self._handles[self._pages[places]].tolist(), self._indexes[places].tolist()

    def boxes(self, places: Array) -> Array:
        """As tall as the font's letters, and as wide as the character's advance."""
        return native.outputs("FPDFText_GetLooseCharBox", 4, *self.at(places), pointers=1)[:, (0, 3, 2, 1)]

    def ink_boxes(self, places: Array) -> Array:
        return native.outputs("FPDFText_GetCharBox", 4, *self.at(places), dtype=np.float64)[:, (0, 2, 1, 3)]

    def word_boxes(self, start: Array, end: Array) -> Array:
        """Round each word's first and last characters."""
        counts = 1 + (end - start > 1)
        lasts = counts.cumsum() - 1
        places = start.repeat(counts)  # In order, since pdfium's characters are then in the processor's cache.
        places[lasts] = end - 1
        found = self.boxes(places).T
        first, last = found.take(lasts + 1 - counts, axis=1), found.take(lasts, axis=1)
        return np.concatenate((np.minimum(first[:2], last[:2]), np.maximum(first[2:], last[2:]))).T

    def _reorder(self) -> None:
        text, parts, lines, done = text_of_codes(self.codes), [], [], 0
        is_mostly_latin = 2 * len(RIGHT_TO_LEFT.findall(text)) < sum(map(str.isalpha, text))
        for line in _LINE.finditer(text):
            if RIGHT_TO_LEFT.search(line[0]):
                places = np.arange(*line.span())
                a, b = native.outputs("FPDFText_GetMatrix", 2, *self.at(places[[len(places) // 2]]), pointers=1)[0]
                left, bottom, right, top = self.boxes(places).T
                spans = (left, right, top - bottom) if abs(a) >= abs(b) else (bottom, top, right - left)
                spans = spans if a + b > 0 else (-spans[1], -spans[0], spans[2])
                ordered, indexes = reading_order(line[0], np.array(spans).T.tolist(), is_mostly_latin)
                parts += [np.arange(done, line.start()), places[indexes]]
                lines += [text[done : line.start()], ordered]
                done = line.end()
        order = np.concatenate((*parts, np.arange(done, len(text))))
        self.codes = np.frombuffer(
            "".join([*lines, text[done:]]).encode("utf-32-le", "surrogatepass"), np.uint32
        ).copy()
        self._pages, self._indexes, self._is_reordered = self._pages[order], self._indexes[order], True

    def _set_accents(self) -> list[int]:
        """Typesetters print `ê` as an `e` and a `ˆ` in one place. The letter gets the accent, whose place is given."""
        places = _IS_ACCENT.take(self.codes[:-1], mode="clip").nonzero()[0]
        if not len(places):
            return []
        around = np.concatenate((places, places - 1, places + 1))
        own, *neighbours = np.split(self.boxes(around), 3)
        middles, gone = (own[:, 0] + own[:, 2]) / 2, {}
        for step, boxes in zip((-1, 1), neighbours, strict=True):
            for place in places[(boxes[:, 0] < middles) & (middles < boxes[:, 2])].tolist():
                letter, accent = chr(self.codes[place + step]).replace("ı", "i"), _ACCENTS[chr(self.codes[place])]
                if place not in gone and len(whole := unicodedata.normalize("NFC", letter + accent)) == 1:
                    self.codes[place + step] = gone[place] = ord(whole)
        return list(gone)

    def words(self) -> tuple[Array, Array, Array]:
        """Where each word starts and ends, and its text object. A word that several objects draw is divided."""
        is_ink = _IS_INK.take(self.codes, mode="clip")
        continues = is_ink[1:] & is_ink[:-1] & ~self._ends_line[:-1]
        opens, closes = is_ink.copy(), is_ink.copy()
        opens[1:] ^= continues
        closes[:-1] ^= continues
        start, last = opens.nonzero()[0], closes.nonzero()[0]
        objects = np.zeros(len(is_ink), np.int64)
        objects[start] = objects[last] = own = (self._objects_at if self._is_reordered else self._objects_along)(start)
        doubtful = last[(own != np.append(own[1:], 0)) & (start < last)]
        objects[doubtful] = self._objects_at(doubtful)
        is_divided = own != objects[last]
        if is_divided.any():
            inner = ranges(start[is_divided] + 1, last[is_divided])
            objects[inner] = self._objects_at(inner)
            later = np.concatenate((inner, last[is_divided]))
            changes = later[objects[later] != objects[later - 1]]
            opens[changes] = closes[changes - 1] = True
            start, last = opens.nonzero()[0], closes.nonzero()[0]
            own = objects[start]
        is_drawn = own != 0
        return start[is_drawn], last[is_drawn] + 1, own[is_drawn]

    def _objects_at(self, places: Array) -> Array:
        return native.results("FPDFText_GetTextObject", *self.at(places))

    def _objects_along(self, places: Array) -> Array:
        """An object's characters are consecutive, so pdfium is not asked about those between two that share one."""
        objects = np.zeros(len(places) + 2 * _STRIDES[0], np.int64)
        objects[: len(places) : 2 * _STRIDES[0]] = self._objects_at(places[:: 2 * _STRIDES[0]])
        for stride in _STRIDES:
            middle = np.arange(stride, len(places), 2 * stride)
            objects[middle] = before = objects[middle - stride]
            unknown = middle[(before != objects[middle + stride]) | (before == 0)]
            objects[unknown] = self._objects_at(places[unknown])
        return objects[: len(places)]


def ranges(starts: Array, stops: Array) -> Array:
    """The integers from each start up to its stop, one range after another."""
    lengths = stops - starts
    return np.asarray((stops - lengths.cumsum()).repeat(lengths) + np.arange(lengths.sum()))


def are_letters(codes: Array) -> Array:
    return np.asarray(np.char.isalnum(codes.view("U1")))


def text_of_codes(codes: Array) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


def _codes(text_page: Handle) -> Array:
    """pdfium's text leaves out some control characters, and spells some others in two halves."""
    count = max(0, native.function("FPDFText_CountChars")(text_page))
    buffer = np.empty(2 * count + 1, np.uint16)
    if native.function("FPDFText_GetText")(text_page, 0, count, native.handle(buffer.ctypes.data)) == count + 1:
        codes = buffer[:count]
        if not (codes >> 11 == 0xD800 >> 11).any():
            return codes
    return native.results("FPDFText_GetUnicode", [text_page] * count, range(count)).clip(0, 0x10FFFF).astype(np.uint32)
