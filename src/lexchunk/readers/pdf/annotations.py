"""Filled form fields and typed annotations, which a viewer draws over the page."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_SHOWN = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_STRIKEOUT)


@contextmanager
def open_page(document: pdfium.PdfDocument, index: int) -> Iterator[pdfium.PdfPage]:
    """The page, or if it has such annotations, a copy in which they are part of its content."""
    with closing(document[index]) as page:
        if not any(_kind(page, number) in _SHOWN for number in range(raw.FPDFPage_GetAnnotCount(page.raw))):
            yield page
            return
        page.render(scale=0.01).close()  # This makes an appearance for each annotation that was saved without one.
    # Flattening loses the fonts and size that a page inherits, and an imported page has its own.
    with closing(pdfium.PdfDocument.new()) as scratch:
        scratch.import_pages(document, [index])
        with closing(scratch[0]) as page:
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        with closing(scratch[0]) as page:
            yield page


def _kind(page: pdfium.PdfPage, number: int) -> int:
    annotation = raw.FPDFPage_GetAnnot(page.raw, number)
    kind: int = raw.FPDFAnnot_GetSubtype(annotation)
    raw.FPDFPage_CloseAnnot(annotation)
    return kind
