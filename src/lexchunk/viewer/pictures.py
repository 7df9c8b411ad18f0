"""Pictures of a PDF's or a scan's pages, drawn from the file itself, against which to check what was read."""

import io
from collections.abc import Mapping
from contextlib import closing
from typing import NamedTuple

import pypdfium2 as pdfium

from lexchunk.config import Config
from lexchunk.errors import LexchunkError
from lexchunk.model.rows import ChunkedDocument
from lexchunk.readers import RawRecord, read_records
from lexchunk.readers.images import as_pdf
from lexchunk.readers.pdf.native import PDFIUM, open_pdf
from lexchunk.storage import open_parent

_PIXELS = 1400
"""Along a page's longer side."""


class PageImage(NamedTuple):
    width: int
    height: int
    jpeg: bytes


class Pictures(NamedTuple):
    pages: Mapping[int, PageImage]
    total: int
    """How many pages the file has."""
    caution: str | None = None


def draw_pages(document: ChunkedDocument, location: str, around: int, most: int, config: Config) -> Pictures:
    """At most `most` pages, with that numbered `around` among them. `location` is the file, or an archive with it."""
    raw = _record(document.doc_id, location, config)
    try:
        with open_pdf(as_pdf(raw.payload, config) if raw.format == "image" else raw.payload) as file, PDFIUM:
            file.init_forms()
            first = max(1, min(around - most // 4, len(file) - most + 1))
            numbers = range(first, min(first + most, len(file) + 1))
            return Pictures({number: _picture(file[number - 1]) for number in numbers}, len(file))
    except (pdfium.PdfiumError, ValueError) as error:
        raise LexchunkError(f"it can't be drawn as a PDF or an image: {error}") from None


def _picture(page: pdfium.PdfPage) -> PageImage:
    """What is marked for redaction is in no table, so it is blacked out here too, though a viewer only outlines it."""
    with closing(page), closing(page.render(_PIXELS / max(*page.get_size(), 1))) as bitmap:
        image, place = bitmap.to_pil().convert("RGB"), bitmap.get_posconv(page).to_bitmap
        for number in range(pdfium.raw.FPDFPage_GetAnnotCount(page)):
            annotation, area = pdfium.raw.FPDFPage_GetAnnot(page, number), pdfium.raw.FS_RECTF()
            if pdfium.raw.FPDFAnnot_GetSubtype(annotation) == pdfium.raw.FPDF_ANNOT_REDACT:
                pdfium.raw.FPDFAnnot_GetRect(annotation, area)
                across, down = map(sorted, zip(place(area.left, area.top), place(area.right, area.bottom), strict=True))
                image.paste("black", (across[0], down[0], across[1], down[1]))
            pdfium.raw.FPDFPage_CloseAnnot(annotation)
    image.save(data := io.BytesIO(), "JPEG", quality=50)
    return PageImage(image.width, image.height, data.getvalue())


def _record(doc_id: str, location: str, config: Config) -> RawRecord:
    storage, name = open_parent(location, config.storage_options)
    with storage.open(name) as stream:
        for raw in read_records(stream, location, name, config):
            if isinstance(raw, RawRecord) and f"/{doc_id}".endswith(f"/{raw.name}"):
                return raw
    raise LexchunkError("it no longer holds this document")
