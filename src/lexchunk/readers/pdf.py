"""Reads a PDF's text layer, and refuses by name a PDF that has none worth chunking."""

from __future__ import annotations

import io
import re
import threading
from collections import Counter
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.layout.pages import forms
from lexchunk.model.source import Look, Mark, SourceDocument
from lexchunk.readers.pdf_layout import Row, blank_lines, lay_out, usual_drop
from lexchunk.readers.pdf_text import page_text
from lexchunk.readers.raw import UnreadableError

if TYPE_CHECKING:
    from lexchunk.config import Config

EXTRACTOR_VERSION = f"pdfium {pdfium.PDFIUM_INFO}"

_PDFIUM = threading.Lock()
"""pdfium may be used by one thread at a time, even on different documents."""
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_WORD = re.compile(r"[^\W\d_]{2,}")
_LONGEST_STAMP = 200
"""A page that is mostly an image, with less text than this, is a scan under a stamp of a form that we don't know."""
_MOST_WATERMARK_LINES = 8
"""More lines than this at another angle are a table turned on its side."""


class _Page(NamedTuple):
    kind: str
    """`text`, `blank`, `garbled`, `scanned`, or `stamped`: scanned, under a filing stamp."""
    rows: list[Row]
    slanted: list[str]


def read_pdf(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    pages, size = [], 0
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                for index in range(len(document)):
                    with closing(document[index]) as page:
                        pieces, slanted = page_text(page)
                        rows = lay_out(pieces)
                        pages.append(_Page(_kind_of_page(page, rows), rows, slanted))
                    size += sum(row.indent + len(row.text) for row in rows)
                    if size > config.max_document_mb * 1_000_000:
                        message = f"the PDF's text is over max_document_mb = {config.max_document_mb}"
                        raise UnreadableError("too_large", message)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise UnreadableError("encrypted", "the PDF is encrypted: save a copy without its password") from None
            raise UnreadableError("corrupt", f"the PDF is damaged or cut short: {error}") from None
    kinds = Counter(page.kind for page in pages)
    _refuse_if_unreadable(kinds)
    return _document(doc_id, pages, kinds["scanned"] + kinds["stamped"] + kinds["garbled"])


def _refuse_if_unreadable(kinds: Counter[str]) -> None:
    if kinds["garbled"] > kinds["text"]:
        message = (
            f"on {kinds['garbled']} of {kinds.total()} pages the PDF's fonts map to no readable text: run OCR on it"
        )
        raise UnreadableError("garbled", message)
    if not kinds["text"]:
        found = "only filing stamps" if kinds["stamped"] else "no text"
        raise UnreadableError("needs_ocr", f"the PDF has {found} on its {kinds.total()} page(s): run OCR on it")


def _document(doc_id: str, pages: list[_Page], scanned_pages: int) -> SourceDocument:
    """The pages as one text, each ended by a form feed."""
    usual = usual_drop(row for page in pages for row in page.rows)
    text, looks, marks = io.StringIO(), [], []

    def write_line(line: str, removed_as: str | None) -> None:
        if removed_as:
            marks.append(Mark("removed", text.tell(), text.tell() + len(line), removed_as))
        text.write(line + "\n")

    for page in pages:
        for row in page.rows:
            text.write("\n" * blank_lines(row.drop, usual) + " " * row.indent)
            looks.append(Look(text.tell(), text.tell() + len(row.text), row.size))
            write_line(row.text, "garbled" if page.kind == "garbled" else None)
        for line in page.slanted:
            write_line(line, "watermark" if len(page.slanted) <= _MOST_WATERMARK_LINES else None)
        text.write("\f")
    return SourceDocument(doc_id, text.getvalue(), marks=tuple(marks), looks=tuple(looks), scanned_pages=scanned_pages)


def _kind_of_page(page: pdfium.PdfPage, rows: list[Row]) -> str:
    text = " ".join(row.text for row in rows if not forms.STAMP.match(row.text) and not forms.page_number(row.text))
    if len(text) < _LONGEST_STAMP and _image_share(page) > (0.5 if text else 0):
        return "stamped" if rows else "scanned"
    if not text:
        return "stamped" if any(forms.STAMP.match(row.text) for row in rows) else "blank"
    return "garbled" if _is_garbled(text) else "text"


def _image_share(page: pdfium.PdfPage) -> float:
    boxes = (image.get_bounds() for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum(abs((right - left) * (top - bottom)) for left, bottom, right, top in boxes)
    return float(area / max(1, page.get_width() * page.get_height()))


def _is_garbled(text: str) -> bool:
    """A font without a map to Unicode gives control codes, private characters or a soup of symbols."""
    visible = len(text) - text.count(" ")
    if 4 * len(_UNMAPPED.findall(text)) > visible:
        return True
    symbols = len(re.findall(r"[!\"#&'*+/;<=>?@\[\\\]^`{}~]", text))
    return 5 * symbols > visible and 2 * sum(map(len, _WORD.findall(text))) < visible and len(set(text)) > 20
