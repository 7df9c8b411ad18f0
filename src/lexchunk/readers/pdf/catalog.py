"""What a PDF declares and pdfium doesn't tell, and the files of a portfolio."""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2 as pdfium

from lexchunk.readers.archives import clean_name, distinct_names
from lexchunk.readers.limits import Expansion
from lexchunk.readers.pdf.native import PDFIUM, open_pdf
from lexchunk.readers.raw import Member, UnreadableError, storable

_DECLARATIONS = re.compile(
    rb"/(?=[OAVLSBC])(?:(?P<layers>OFF\b(?!\s*\[\s*\])|A(?:ny|ll)Off|VE\s*\[)|(?P<portfolio>Collection\b)"
    rb"|(?P<blends>Luminosity|S\s*/Alpha|BM\s*(?:\[\s*/|/(?!Normal|Compatible)\w{3})))"
)
_STREAM = re.compile(rb"stream[\r\n]\n?")
_MOST_UNPACKED = 1 << 25


class Declarations(NamedTuple):
    """What a PDF may have. All are true if its dictionaries can't be searched, as when they are encrypted."""

    layers: bool
    """Some that are switched off."""
    blends: bool
    """Blend modes or soft masks, which can hide text that has a plain colour."""
    portfolio: bool


def declared(data: bytes) -> Declarations:
    try:
        found = {match.lastgroup for part in _dictionaries(data) for match in _DECLARATIONS.finditer(part)}
    except zlib.error:
        return Declarations(True, True, True)
    return Declarations(*(name in found for name in Declarations._fields))


def _dictionaries(data: bytes) -> Iterator[bytes]:
    """What lies between the PDF's streams, and the streams that hold objects."""
    start, left = 0, _MOST_UNPACKED
    while (stream := _STREAM.search(data, start)) and (end := data.find(b"endstream", stream.end())) > 0:
        yield (before := data[start : stream.start()])
        if b"/ObjStm" in before:
            yield (objects := zlib.decompressobj().decompress(data[stream.end() : end], left))
            if (left := left - len(objects)) <= 0:
                raise zlib.error
        start = end + len(b"endstream")
    yield data[start:]


def portfolio_members(data: bytes, expansion: Expansion) -> Iterator[Member] | None:
    """A portfolio's cover sheet and files. None for any other PDF, whose attachments may be its unredacted source."""
    if b"/EmbeddedFile" not in data and b"/Collection" not in data:
        return None
    try:
        with open_pdf(data) as document, PDFIUM:
            has_files = document.count_attachments() > 0
    except pdfium.PdfiumError:
        return None  # Reading it will say what is wrong.
    return _members(data, expansion) if has_files and declared(data).portfolio else None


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
