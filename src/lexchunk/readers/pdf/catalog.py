"""What a PDF declares and pdfium doesn't tell, and the files of a portfolio."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator

import pypdfium2 as pdfium

from lexchunk.readers.archives import clean_name, distinct_names
from lexchunk.readers.limits import Expansion
from lexchunk.readers.pdf.native import PDFIUM, open_pdf
from lexchunk.readers.raw import Member, UnreadableError, storable

EFFECTS = re.compile(
    rb"/(?:OFF\b(?!\s*\[\s*\])|A(?:ny|ll)Off|VE\s*\[|Luminosity|S\s*/Alpha|BM\s*(?:\[|/(?!Normal|Compatible)\w{4}))"
)
"""Layers that may be off, soft masks and blend modes, each of which can hide text that has a plain colour."""
LAYERS = re.compile(rb"/OCProperties")
_PORTFOLIO = re.compile(rb"/Collection\b")
_OBJECT_STREAM = re.compile(rb"/ObjStm\b.{0,400}?stream\r?\n", re.DOTALL)
_MOST_UNPACKED = 1 << 25


def may_declare(data: bytes, pattern: re.Pattern[bytes]) -> bool:
    """Whether any of the PDF's dictionaries matches, or can't be searched, as when it is encrypted."""
    if pattern.search(data):
        return True
    left = _MOST_UNPACKED
    for stream in _OBJECT_STREAM.finditer(data):
        try:
            objects = zlib.decompressobj().decompress(data[stream.end() : data.find(b"endstream", stream.end())], left)
        except zlib.error:
            return True
        if (left := left - len(objects) - 1000) <= 0 or pattern.search(objects):
            return True
    return False


def portfolio_members(data: bytes, expansion: Expansion) -> Iterator[Member] | None:
    """A portfolio's cover sheet and files. None for any other PDF, whose attachments may be its unredacted source."""
    if b"/EmbeddedFile" not in data and b"/Collection" not in data:
        return None
    try:
        with open_pdf(data) as document, PDFIUM:
            has_files = document.count_attachments() > 0
    except pdfium.PdfiumError:
        return None  # Reading it will say what is wrong.
    return _members(data, expansion) if has_files and may_declare(data, _PORTFOLIO) else None


def _members(data: bytes, expansion: Expansion) -> Iterator[Member]:
    def blocks(index: int) -> Iterator[bytes]:
        try:
            with PDFIUM:
                content = bytes(document.get_attachment(index).get_data())
        except pdfium.PdfiumError:
            raise UnreadableError("corrupt", "the portfolio lists this file but doesn't hold it") from None
        expansion.spend(len(content))
        yield content

    yield Member("", [data], "pdf")
    with open_pdf(data) as document:
        with PDFIUM:
            names = [document.get_attachment(index).get_name() for index in range(document.count_attachments())]
        for index, name in enumerate(distinct_names([clean_name(storable(name)) or "file" for name in names])):
            yield Member(name, blocks(index))
