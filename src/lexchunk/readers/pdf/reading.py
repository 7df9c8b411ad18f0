"""Gets each page's words from the PDF, or from OCR."""

from __future__ import annotations

import logging
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import count
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.readers import tesseract
from lexchunk.readers.pdf.annotations import open_page
from lexchunk.readers.pdf.drawing import Drawing, read_drawing
from lexchunk.readers.pdf.drawn_words import mark_overprinted, mark_tags, read_words
from lexchunk.readers.pdf.fonts import Fonts
from lexchunk.readers.pdf.kinds import NEED_OCR, Kind, kind_of_page
from lexchunk.readers.pdf.native import PDFIUM
from lexchunk.readers.pdf.text_layer import layers_of
from lexchunk.readers.pdf.visibility import Verdicts, visible_words
from lexchunk.readers.pdf.words import Layer, Piece, Removed, pieces_of, rows_of, text_of

log = logging.getLogger(__name__)

_BATCH = 16
"""The words of this many pages share their arrays, since one page's are too few to repay a call to NumPy."""


class Page(NamedTuple):
    number: int
    kind: Kind
    layers: Sequence[Layer]
    pieces: list[Piece]
    """Those of the first layer."""
    removed: Sequence[Removed]


def read_pages(document: pdfium.PdfDocument, doc_id: str, with_ocr: bool) -> Iterator[Page]:
    with PDFIUM:
        if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
            document.init_forms()
        total = len(document)
    fonts = Fonts()
    verdicts: Verdicts = {}
    for first in range(0, total, _BATCH):
        with PDFIUM:
            pages = _read_batch(document, range(first, min(total, first + _BATCH)), fonts, verdicts)
        yield from (_recognised(document, p, doc_id) if with_ocr and p.kind in NEED_OCR else p for p in pages)


def _read_batch(document: pdfium.PdfDocument, indexes: range, fonts: Fonts, verdicts: Verdicts) -> list[Page]:
    with ExitStack() as stack:
        pages = [stack.enter_context(open_page(document, index)) for index in indexes]
        text_pages = [stack.enter_context(closing(page.get_textpage())) for page in pages]
        drawn = read_words(text_pages, fonts)
        objects = dict(zip(drawn.objects.address.tolist(), count()))
        drawings = [read_drawing(page, objects) for page in pages]
        mark_tags(drawn, pages)
        mark_overprinted(drawn.objects, objects, drawings)
        layers, removed = layers_of(pages, indexes[0] + 1, visible_words(pages, drawn, drawings, verdicts), drawings)
    pieces = iter(pieces_of(fullest) if (fullest := [own[0] for own in layers if own]) else ())
    return [
        _page(index + 1, own, next(pieces) if own else [], gone, drawing)
        for index, own, gone, drawing in zip(indexes, layers, removed, drawings, strict=True)
    ]


def _page(number: int, layers: list[Layer], pieces: list[Piece], removed: list[Removed], drawing: Drawing) -> Page:
    kind = kind_of_page(layers[0] if layers else None, pieces, removed, drawing)
    if kind == "garbled":
        rows = [row for layer in layers for row in rows_of(layer.pieces())]
        return Page(number, kind, (), [], [*(Removed(text_of(row), "garbled") for row in rows), *removed])
    return Page(number, kind, layers, pieces, removed)


def _recognised(document: pdfium.PdfDocument, page: Page, doc_id: str) -> Page:
    """The page as OCR reads it, or as it was if OCR finds nothing more."""
    from lexchunk.readers.pdf import ocr  # It loads lxml, which other PDFs don't need.

    tesseract.ocr_version()
    with PDFIUM, open_page(document, page.number - 1) as opened:
        scan = ocr.render(opened, page.number)
    stamps = page.layers[0] if page.layers else None
    try:
        layer, removed = ocr.read_scan(scan, stamps)
    except subprocess.SubprocessError as error:
        log.warning("%s: page %d was not read, since OCR failed: %s", doc_id, page.number, error)
        return page
    if len(layer.words) <= (len(stamps.words) if stamps else 0):
        return page
    return Page(page.number, "recognised", [layer], layer.pieces(), removed)
