"""Reads a PDF into a document, and refuses by name a PDF that has no text worth chunking."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.config import Config
from lexchunk.model.source import SourceDocument
from lexchunk.readers.limits import document_limit
from lexchunk.readers.pdf.bilingual import take_translation
from lexchunk.readers.pdf.kinds import NEED_OCR, Kind
from lexchunk.readers.pdf.layout import PageLayout, lay_out, lay_out_sideways
from lexchunk.readers.pdf.margins import find_counts
from lexchunk.readers.pdf.native import PDFIUM, open_pdf
from lexchunk.readers.pdf.reading import PageWords, read_pages
from lexchunk.readers.pdf.tags import read_bookmarks
from lexchunk.readers.pdf.words import View
from lexchunk.readers.pdf.writing import write_pages
from lexchunk.readers.raw import UnreadableError

_NEAR_PAGES = 3
"""A page that is surely numbered speaks for this many on each side of it."""


def read_pdf(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    try:
        with np.errstate(all="ignore"), open_pdf(data) as document:  # A damaged file may hold any numbers.
            pages = _pages_within_limit(read_pages(document, data, doc_id, config.ocr), config)
            with PDFIUM:
                bookmarks = tuple(read_bookmarks(document))
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError("encrypted", "the PDF is encrypted: save a copy without its password") from None
        raise UnreadableError("corrupt", f"the PDF is damaged or cut short: {error}") from None
    kinds = Counter(page.kind for page in pages)
    _refuse_if_unreadable(kinds, "OCR could not read it either" if config.ocr else "run again with --ocr")
    recognised = tuple(page.number for page in pages if page.kind == "recognised")
    layouts = list(_layouts(pages))
    translation = take_translation(layouts)
    text, marks, looks = write_pages(layouts, translation)
    translated = tuple(layout.view.page for layout in translation)
    unread = sum(kinds[kind] for kind in NEED_OCR)
    return SourceDocument(
        doc_id,
        text,
        marks=marks,
        looks=looks,
        scanned_pages=unread,
        ocr_pages=recognised,
        translated_pages=translated,
        bookmarks=bookmarks,
    )


def _pages_within_limit(reader: Iterator[PageWords], config: Config) -> deque[PageWords]:
    pages: deque[PageWords] = deque()
    size = 0
    for page in reader:
        pages.append(page)
        size += sum(len(layer.text) for layer in page.layers) + sum(len(text) for text, _ in page.removed)
        if size > document_limit(config):
            raise UnreadableError("too_large", f"the PDF's text is over max_document_mb = {config.max_document_mb}")
    return pages


def _refuse_if_unreadable(kinds: Counter[Kind], advice: str) -> None:
    readable = kinds["text"] + kinds["recognised"]
    if kinds["garbled"] > readable:
        message = f"on {kinds['garbled']} of {kinds.total()} pages the PDF's fonts map to no readable text: {advice}"
        raise UnreadableError("garbled", message)
    if not readable:
        found = "only filing stamps" if kinds["stamped"] else "no text"
        raise UnreadableError("needs_ocr", f"the PDF has {found} on its {kinds.total()} page(s): {advice}")


def _layouts(pages: deque[PageWords]) -> Iterator[PageLayout]:
    """Empties `pages` as it goes, so that a long document is not held twice."""
    counts = deque(find_counts(page.layers[0], page.pieces) if page.layers else [] for page in pages)
    sure = [[count for count in found if count.is_sure] for found in counts]
    open_columns: Sequence[float] = ()
    for index in range(len(pages)):
        page, own = pages.popleft(), counts.popleft()
        if page.layers:
            layer = page.layers[0]
            near = [count for found in sure[max(0, index - _NEAR_PAGES) : index + _NEAR_PAGES + 1] for count in found]
            own = [count for count in own if any(count.lies_at(other, layer.is_rough) for other in near)]
            layout = lay_out(layer, page.pieces, own, open_columns)
        else:
            layout = PageLayout(View(page.number, 1, 1))
        layout.removed += page.removed
        last_lines = [line for region in layout.regions for line in region.lines][-6:]
        open_columns = next((line.columns for line in last_lines if line.columns), ())
        yield layout
        yield from (lay_out_sideways(layer, layout) for layer in page.layers[1:])
