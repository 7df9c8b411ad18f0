"""Filled form fields and typed annotations, which a viewer draws over the page."""

from __future__ import annotations

from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_SHOWN = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_STRIKEOUT)


def open_page(document: pdfium.PdfDocument, index: int) -> pdfium.PdfPage:
    """The page, with those annotations made part of its content. Only the copy in memory changes."""
    page = document[index]
    if not any(_kind(page, number) in _SHOWN for number in range(raw.FPDFPage_GetAnnotCount(page))):
        return page
    with closing(page):
        page.render(scale=0.01).close()  # This makes an appearance for each annotation that was saved without one.
        page.set_mediabox(*page.get_bbox())  # Flattening would put US Letter in place of an inherited size.
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return document[index]


def _kind(page: pdfium.PdfPage, number: int) -> int:
    annotation = raw.FPDFPage_GetAnnot(page, number)
    kind: int = raw.FPDFAnnot_GetSubtype(annotation)
    raw.FPDFPage_CloseAnnot(annotation)
    return kind
