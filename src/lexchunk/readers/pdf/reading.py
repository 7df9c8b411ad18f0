"""Gets each page's words from the PDF, or from OCR."""

import logging
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.readers import tesseract
from lexchunk.readers.pdf.annotations import Annotated, open_page
from lexchunk.readers.pdf.catalog import Declarations, declared
from lexchunk.readers.pdf.doubts import cores, meets
from lexchunk.readers.pdf.drawing import Drawing, read_drawing
from lexchunk.readers.pdf.drawn_words import Drawn, mark_order, mark_tags, read_words
from lexchunk.readers.pdf.fonts import Fonts, reset_substitutes
from lexchunk.readers.pdf.kinds import NEED_OCR, Kind, kind_of_page
from lexchunk.readers.pdf.ligatures import mend_ligatures
from lexchunk.readers.pdf.native import PDFIUM
from lexchunk.readers.pdf.signs import with_signs
from lexchunk.readers.pdf.text_layer import layers_of
from lexchunk.readers.pdf.visibility import visible_words
from lexchunk.readers.pdf.words import Layer, Piece, Removed, pieces_of, rows_of, text_of

log = logging.getLogger(__name__)

_BATCH = 16
"""The words of this many pages share their arrays, since one page's are too few to repay a call to NumPy."""


class PageWords(NamedTuple):
    number: int
    kind: Kind
    layers: Sequence[Layer]
    pieces: list[Piece]
    """Those of the first layer."""
    removed: Sequence[Removed]


class _OpenPdf(NamedTuple):
    document: pdfium.PdfDocument
    fonts: Fonts
    may_have: Declarations


def read_pages(document: pdfium.PdfDocument, data: bytes, doc_id: str, with_ocr: bool) -> Iterator[PageWords]:
    with PDFIUM:
        if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
            document.init_forms()
        total = len(document)
    reader = _OpenPdf(document, Fonts(), declared(data))
    for first in range(0, total, _BATCH):
        with PDFIUM:
            pages = _read_batch(reader, range(first, min(total, first + _BATCH)))
        yield from (_recognised(reader, p, doc_id) if with_ocr and p.kind in NEED_OCR else p for p in pages)


def _read_batch(reader: _OpenPdf, indexes: range) -> list[PageWords]:
    reset_substitutes()
    with ExitStack() as stack:
        opened = [open_page(reader.document, index, reader.may_have.layers, stack) for index in indexes]
        pages = [each.page for each in opened]
        text_pages = [stack.enter_context(closing(page.get_textpage())) for page in pages]
        drawn = read_words(text_pages, reader.fonts, reader.may_have)
        objects = set(drawn.objects.address.tolist())
        drawings = [read_drawing(each, objects, reader.may_have.layers or reader.may_have.blends) for each in opened]
        mark_order(drawn.objects, drawings)
        mark_tags(drawn, pages)
        mend_ligatures(drawn)
        drawn = with_signs(visible_words(drawn, drawings), drawings).spelt_out()
        layers, removed = layers_of(indexes[0] + 1, drawn, drawings)
    for index, each in enumerate(opened):
        removed[index] += _comments(each, drawn, index) if each.comments else []
    pieces = iter(pieces_of(fullest) if (fullest := [own[0] for own in layers if own]) else ())
    return [
        _page(index + 1, own, next(pieces) if own else [], gone, drawing)
        for index, own, gone, drawing in zip(indexes, layers, removed, drawings, strict=True)
    ]


def _comments(opened: Annotated, drawn: Drawn, index: int) -> list[Removed]:
    """A marking's comment may be a copy of the words under it, so one on blacked-out words is left out."""
    blocks = drawn.take(drawn.blocks())
    black = cores(blocks)[blocks.page == index]
    return [Removed(text, "comment") for box, text in opened.comments if not meets(black, box)]


def _page(number: int, layers: list[Layer], pieces: list[Piece], removed: list[Removed], drawing: Drawing) -> PageWords:
    kind = kind_of_page(layers[0] if layers else None, pieces, removed, drawing)
    if kind == "garbled":
        rows = [row for layer in layers for row in rows_of(layer.pieces())]
        return PageWords(number, kind, (), [], [*(Removed(text_of(row), "garbled") for row in rows), *removed])
    return PageWords(number, kind, layers, pieces, removed)


def _recognised(reader: _OpenPdf, page: PageWords, doc_id: str) -> PageWords:
    """The page as OCR reads it, or as it was if OCR finds nothing more."""
    from lexchunk.readers.pdf import ocr  # It loads lxml, which other PDFs don't need.

    tesseract.ocr_version()
    with PDFIUM, ExitStack() as stack:
        scan = ocr.render(open_page(reader.document, page.number - 1, reader.may_have.layers, stack).page, page.number)
    stamps = page.layers[0] if page.layers else None
    try:
        layer, removed = ocr.read_scan(scan, stamps)
    except subprocess.SubprocessError as error:
        log.warning("%s: page %d was not read, since OCR failed: %s", doc_id, page.number, error)
        return page
    if len(layer.words) <= (len(stamps.words) if stamps else 0):
        return page
    removed += [each for each in page.removed if each.reason == "comment"]
    return PageWords(page.number, "recognised", [layer], layer.pieces(), removed)
