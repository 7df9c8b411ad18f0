"""Reads a PDF's pages, and refuses by name a PDF that has no text worth chunking."""

from __future__ import annotations

import threading
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.model.source import SourceDocument
from lexchunk.readers.pdf import native
from lexchunk.readers.pdf.annotations import open_page
from lexchunk.readers.pdf.drawing import read_drawing
from lexchunk.readers.pdf.fonts import Fonts
from lexchunk.readers.pdf.kinds import Kind, kind_of_page
from lexchunk.readers.pdf.layout import Layout, Removed, lay_out, lay_out_sideways
from lexchunk.readers.pdf.margins import Count, find_counts
from lexchunk.readers.pdf.text_layer import read_text_layer
from lexchunk.readers.pdf.words import Layer, Piece, View, rows_of, text_of
from lexchunk.readers.pdf.writing import write_pages
from lexchunk.readers.raw import UnreadableError

if TYPE_CHECKING:
    from lexchunk.config import Config

EXTRACTOR_VERSION = f"pdfium {pdfium.PDFIUM_INFO}"

_PDFIUM = threading.Lock()
"""pdfium may be used by one thread at a time, even on different documents."""
_NEAR_PAGES = 3
"""A page that is surely numbered speaks for this many on each side of it."""


class _Page(NamedTuple):
    number: int
    kind: Kind
    layers: Sequence[Layer]
    pieces: list[Piece]
    counts: Sequence[Count]
    """The pieces and counts are those of the first layer."""
    watermark: str


def read_pdf(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    try:
        with _PDFIUM, np.errstate(all="ignore"), closing(pdfium.PdfDocument(data)) as document:
            pages = deque(_read_pages(document, config))
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError("encrypted", "the PDF is encrypted: save a copy without its password") from None
        raise UnreadableError("corrupt", f"the PDF is damaged or cut short: {error}") from None
    kinds = Counter(page.kind for page in pages)
    _refuse_if_unreadable(kinds)
    text, marks, looks = write_pages(list(_layouts(pages)), kinds.total())
    unread = kinds["scanned"] + kinds["stamped"] + kinds["garbled"]
    return SourceDocument(doc_id, text, marks=marks, looks=looks, scanned_pages=unread)


def _read_pages(document: pdfium.PdfDocument, config: Config) -> Iterator[_Page]:
    if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
        document.init_forms()
    fonts, size = Fonts(), 0
    for number in range(1, len(document) + 1):
        with closing(open_page(document, number - 1)) as page:
            drawing = read_drawing(native.address(page.raw))
            layers, watermark = read_text_layer(page, number, drawing, fonts)
            area = page.get_width() * page.get_height()
        size += len(watermark) + sum(len(layer.text) for layer in layers)
        if size > config.max_document_mb * 1_000_000:
            raise UnreadableError("too_large", f"the PDF's text is over max_document_mb = {config.max_document_mb}")
        pieces = layers[0].pieces() if layers else []
        kind = kind_of_page(layers[0] if layers else None, pieces, drawing, area)
        yield _Page(number, kind, layers, pieces, find_counts(layers[0], pieces) if layers else (), watermark)


def _refuse_if_unreadable(kinds: Counter[Kind]) -> None:
    if kinds["garbled"] > kinds["text"]:
        message = (
            f"on {kinds['garbled']} of {kinds.total()} pages the PDF's fonts map to no readable text: run OCR on it"
        )
        raise UnreadableError("garbled", message)
    if not kinds["text"]:
        found = "only filing stamps" if kinds["stamped"] else "no text"
        raise UnreadableError("needs_ocr", f"the PDF has {found} on its {kinds.total()} page(s): run OCR on it")


def _layouts(pages: deque[_Page]) -> Iterator[Layout]:
    """Empties `pages` as it goes, so that a long document is not held twice."""
    sure = [[count for count in page.counts if count.is_sure] for page in pages]
    open_columns: Sequence[float] = ()
    while pages:
        page = pages.popleft()
        if not page.layers or page.kind == "garbled":
            layout = Layout(View(page.number, 1, 1))
            layout.removed += [Removed(text_of(row), "garbled") for row in rows_of(page.pieces)]
        else:
            near = [
                count
                for found in sure[max(0, page.number - 1 - _NEAR_PAGES) : page.number + _NEAR_PAGES]
                for count in found
            ]
            layer = page.layers[0]
            counts = [count for count in page.counts if any(count.lies_at(other, layer.is_rough) for other in near)]
            layout = lay_out(layer, page.pieces, counts, open_columns)
        layout.removed += [Removed(page.watermark, "watermark")] if page.watermark else []
        last_lines = [line for region in layout.regions for line in region.lines][-6:]
        open_columns = next((line.columns for line in last_lines if line.columns), ())
        yield layout
        yield from (lay_out_sideways(layer, layout) for layer in page.layers[1:])
