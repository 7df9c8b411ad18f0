"""Gets each page's words from the PDF, or from OCR."""

from __future__ import annotations

import logging
import subprocess
import threading
from collections.abc import Generator, Sequence
from contextlib import closing
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.readers import tesseract
from lexchunk.readers.pdf import ocr
from lexchunk.readers.pdf.annotations import open_page
from lexchunk.readers.pdf.drawing import read_drawing
from lexchunk.readers.pdf.drawn_words import read_words
from lexchunk.readers.pdf.fonts import Fonts
from lexchunk.readers.pdf.kinds import NEED_OCR, Kind, kind_of_page
from lexchunk.readers.pdf.text_layer import layers_of
from lexchunk.readers.pdf.visibility import Verdicts, visible_words
from lexchunk.readers.pdf.words import Layer, Piece, Removed, rows_of, text_of

log = logging.getLogger(__name__)

_PDFIUM = threading.Lock()
"""pdfium may be used by one thread at a time, even on different documents."""


class Page(NamedTuple):
    number: int
    kind: Kind
    layers: Sequence[Layer]
    pieces: list[Piece]
    """Those of the first layer."""
    removed: Sequence[Removed]


def read_pages(data: bytes, doc_id: str, with_ocr: bool) -> Generator[Page]:
    with _PDFIUM:
        document = pdfium.PdfDocument(data)
    try:
        with _PDFIUM:
            if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                document.init_forms()
            count = len(document)
        fonts = Fonts()
        verdicts: Verdicts = {}
        for index in range(count):
            with _PDFIUM, closing(open_page(document, index)) as opened:
                page = _read_page(opened, index + 1, fonts, verdicts)
                scan = ocr.render(opened, page.number) if with_ocr and page.kind in NEED_OCR else None
            yield _recognised(page, scan, doc_id) if scan else page
    finally:
        with _PDFIUM:
            document.close()


def _read_page(page: pdfium.PdfPage, number: int, fonts: Fonts, verdicts: Verdicts) -> Page:
    drawing = read_drawing(page)
    drawn = read_words(page, drawing, fonts)
    layers, removed = (
        layers_of(page, number, visible_words(page, drawn, drawing, verdicts), drawing) if drawn else ([], [])
    )
    pieces = layers[0].pieces() if layers else []
    kind = kind_of_page(layers[0] if layers else None, pieces, removed, drawing)
    if kind == "garbled":
        rows = [row for layer in layers for row in rows_of(layer.pieces())]
        return Page(number, kind, (), [], [*(Removed(text_of(row), "garbled") for row in rows), *removed])
    return Page(number, kind, layers, pieces, removed)


def _recognised(page: Page, scan: ocr.Scan, doc_id: str) -> Page:
    """The page as OCR reads it, or as it was if OCR finds nothing more."""
    tesseract.ocr_version()
    stamps = page.layers[0] if page.layers else None
    try:
        layer, removed = ocr.read_scan(scan, stamps)
    except subprocess.SubprocessError as error:
        log.warning("%s: page %d was not read, since OCR failed: %s", doc_id, page.number, error)
        return page
    if len(layer.words) <= (len(stamps.words) if stamps else 0):
        return page
    return Page(page.number, "recognised", [layer], layer.pieces(), removed)
