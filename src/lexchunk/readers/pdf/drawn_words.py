"""Gets the words of several pages from pdfium, with their boxes and type in PDF space, in about three calls a word."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.readers.pdf import native
from lexchunk.readers.pdf.catalog import Declarations
from lexchunk.readers.pdf.characters import BLOCK, GONE, SPELLINGS, Characters, ranges, text_of_codes
from lexchunk.readers.pdf.drawing import Drawing, brightness
from lexchunk.readers.pdf.fonts import Fonts
from lexchunk.readers.pdf.masks import are_masked, bounds_of
from lexchunk.readers.pdf.native import Array
from lexchunk.readers.pdf.tags import tags_of
from lexchunk.readers.pdf.words import BOLD, FAMILY_BIT, ITALIC, TAG_BIT

_PRINTED_HYPHEN = re.compile(r"\xad(?:(?<![^\W\d_]\xad)|(?= ?\w))")
"""Some fonts map their hyphen to the soft one. That is right only where it divides a word at the end of a line."""
_PATTERN = 0xBFBFBF
"""The colour that pdfium gives for a pattern."""
_LEAST_SLANT = 0.12
_FURTHEST_OVERPRINT = 1.5


class Objects(NamedTuple):
    """The text objects: an array for each thing that is known of them."""

    address: Array
    page: Array
    """Its index among the pages that are read together."""
    matrix: Array
    size: Array
    style: Array
    shade: Array
    is_unpainted: Array
    font: Array
    face: Array
    is_level: Array
    """It runs across PDF space, and not up or down it."""
    order: Array
    """How many of the page's text objects were drawn before it."""
    is_masked: Array
    """It is clipped, in a layer, blended or only outlined, so its colour doesn't say whether it shows."""


class Drawn(NamedTuple):
    """Words: the range of each in `text`, its box as (left, bottom, right, top), and the index of its object."""

    start: Array
    end: Array
    box: Array
    owner: Array
    objects: Objects
    codes: Array
    characters: Characters
    unmapped_fonts: list[tuple[int, int]]
    """Those that don't say which characters they draw, each with a page that uses it."""

    @property
    def page(self) -> Array:
        return np.asarray(self.objects.page[self.owner])

    def blocks(self) -> Array:
        """The words that are typed in `█`, which may have been put over others."""
        return np.asarray((self.codes[self.start] == BLOCK).nonzero()[0])

    def spelt_out(self) -> Drawn:
        """With the letters of each code that only holds their place."""
        held = (self.codes - np.uint32(GONE) < len(SPELLINGS)).nonzero()[0]
        if not len(held):
            return self
        spellings = [SPELLINGS[code - GONE] for code in self.codes[held].tolist()]
        counts = np.ones(len(self.codes), int)
        counts[held] = list(map(len, spellings))
        offsets, codes = np.append(0, counts.cumsum()), self.codes.repeat(counts)
        codes[ranges(offsets[held], offsets[held + 1])] = list(map(ord, "".join(spellings)))
        spelt = self._replace(start=offsets[self.start], end=offsets[self.end], codes=codes)
        return spelt.only(spelt.start < spelt.end)

    def only(self, chosen: Array) -> Drawn:
        return self if chosen.all() else self.take(chosen)

    def take(self, which: Array | slice) -> Drawn:
        return self._replace(start=self.start[which], end=self.end[which], box=self.box[which], owner=self.owner[which])


def read_words(text_pages: Sequence[pdfium.PdfTextPage], fonts: Fonts, may_have: Declarations) -> Drawn:
    characters = Characters(text_pages)
    start, end, addresses = characters.words()
    box, codes = characters.word_boxes(start, end), characters.codes
    is_new = np.diff(addresses, prepend=0) != 0
    firsts, owner = start[is_new], is_new.cumsum() - 1
    objects = _objects(characters, addresses[is_new], firsts, may_have)
    unmapped = []
    for address in dict.fromkeys(objects.font.tolist()):
        font, is_own = fonts.at(address), objects.font == address
        objects.style[is_own] |= font.style
        objects.face[is_own] |= min(font.family, 0xFFFF) << FAMILY_BIT
        if font.has_symbols:
            for index in is_own[owner].nonzero()[0].tolist():
                word = codes[start[index] : end[index]]
                word[:] = [ord(font.shown(chr(code))[0]) for code in word.tolist()]
            continue
        pages = objects.page[is_own]
        is_sample = np.append(pages[1:] != pages[:-1], True)
        has_error = native.results("FPDFText_HasUnicodeMapError", *characters.at(firsts[is_own][is_sample])) != 0
        unmapped += [(address, page) for page in pages[is_sample][has_error].tolist()]
    if (codes == 0xAD).any():
        codes[[hyphen.start() for hyphen in _PRINTED_HYPHEN.finditer(text_of_codes(codes))]] = ord("-")
    drawn = Drawn(start, end, box, owner, objects, codes, characters, unmapped)
    return drawn.only(np.isfinite(box.sum(axis=1) + objects.matrix.sum(axis=1)[owner]))


def _objects(characters: Characters, addresses: Array, firsts: Array, may_have: Declarations) -> Objects:
    handles = native.handles(addresses)
    matrix = native.outputs("FPDFText_GetMatrix", 6, *characters.at(firsts), pointers=1)
    matrix[:, :4] *= native.outputs("FPDFTextObj_GetFontSize", 1, handles)
    a, b, c, d, _, _ = matrix.T
    area = np.abs(a * d - b * c)
    mode = native.results("FPDFTextObj_GetTextRenderMode", handles)
    colour = native.outputs("FPDFPageObj_GetFillColor", 4, handles, dtype=np.uint32)
    shade, face = brightness(*colour.T), colour.astype(np.int64) @ (1 << 16, 1 << 8, 1, 0)
    shade[mode == raw.FPDF_TEXTRENDERMODE_STROKE] = 0
    style = ITALIC * (a * c + b * d > _LEAST_SLANT * area) | BOLD * (mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
    is_unpainted = (mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE) | (mode == raw.FPDF_TEXTRENDERMODE_CLIP)
    is_masked = are_masked(handles, may_have, colour[:, 3] == 255)
    is_masked |= (mode == raw.FPDF_TEXTRENDERMODE_STROKE) | (face == _PATTERN)
    size, font = area / (np.hypot(a, b) + 1e-9), native.results("FPDFTextObj_GetFont", handles)
    page, is_level, order = characters.pages_at(firsts), np.abs(a) >= np.abs(b), np.zeros(len(a), int)
    return Objects(addresses, page, matrix, size, style, shade, is_unpainted, font, face, is_level, order, is_masked)


def mark_order(objects: Objects, drawings: Sequence[Drawing]) -> None:
    """Sets each object's place in the order of drawing, and makes bold those that are printed again beside themselves.

    That is how some printers make bold, and pdfium leaves out the second copy.
    """
    counts = np.array([len(drawing.texts) for drawing in drawings])
    if not len(texts := np.fromiter(chain.from_iterable(drawing.texts for drawing in drawings), np.int64)):
        return
    by_address = texts.argsort()
    found = by_address.take(texts[by_address].searchsorted(objects.address), mode="clip")
    objects.order[:] = found - (counts.cumsum() - counts)[objects.page]
    has_bold = np.bincount(objects.page, objects.style & BOLD, len(counts)) > 0
    is_next_unread = np.bincount(found, minlength=len(texts) + 1)[found + 1] == 0
    own = (is_next_unread & (objects.order + 1 < counts[objects.page]) & ~has_bold[objects.page]).nonzero()[0]
    copies = bounds_of(native.handles(texts[found[own] + 1]))
    is_inked = copies[:, 3] - copies[:, 1] > 0.5  # Most are only spaces.
    shift = np.abs(copies[is_inked] - bounds_of(native.handles(objects.address[own[is_inked]]))).max(axis=1)
    objects.style[own[is_inked][(shift > 0.01) & (shift < _FURTHEST_OVERPRINT)]] |= BOLD


def mark_tags(drawn: Drawn, pages: Sequence[pdfium.PdfPage]) -> None:
    """Only the first object of each line, and one that follows a gap, is asked for its tag."""
    objects, firsts = drawn.objects, np.diff(drawn.owner, prepend=-1).nonzero()[0]
    owners, before = drawn.owner[firsts], drawn.box[firsts - 1]
    step = np.abs(drawn.box[firsts, :2] - before[:, (2, 1)]).max(axis=1)
    is_asked = (step > 0.7 * objects.size[owners]) | (np.diff(objects.page[owners], prepend=-1) != 0)
    asked = owners[is_asked]
    handles, bounds = native.handles(objects.address[asked]), objects.page[asked].searchsorted(range(len(pages) + 1))
    spans = zip(pages, pairwise(bounds.tolist()), strict=True)
    tags = [tag for page, (first, stop) in spans for tag in tags_of(page, handles[first:stop])]
    objects.face[owners] |= np.array(tags, np.int64)[is_asked.cumsum() - 1] << TAG_BIT
