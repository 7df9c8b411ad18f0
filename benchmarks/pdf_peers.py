"""The other PDF parsers. Each turns a file into text, with OCR off and nothing downloaded.

The settings are those that passed the most probes, of those tried. Each parser is imported only when asked for.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Parser = Callable[[Path], str]

XBERG_TOP, XBERG_FOOT = 0.09, 0.05
"""The shares of each page that xberg cuts off. Without them, running headers stay in the text."""
_TAG = re.compile(r"</?(?:br|mark|su[bp]|u)>|<!--[\w -]*-->")
"""pymupdf4llm's Markdown holds some HTML, as in `<u>Id.</u>`, whose letters would count against it."""


def bare_text(path: Path) -> str:
    """The text as the library that lexchunk uses gives it, with a form feed between pages."""
    import pypdfium2

    with pypdfium2.PdfDocument(path) as pdf:
        text = "\n\f".join(page.get_textpage().get_text_range() for page in pdf)
    return text.replace("\r\n", "\n").replace("\ufffe", "-\n")


def _liteparse() -> Parser:
    from liteparse import LiteParse

    # Only its Markdown output drops running headers and joins lines into paragraphs.
    parser = LiteParse(
        output_format="markdown",
        ocr_enabled=False,
        image_mode="off",
        extract_links=False,
        skip_diagonal_text=True,
        quiet=True,
    )
    return lambda path: parser.parse(path).text


def _xberg() -> Parser:
    import asyncio

    import xberg

    config = xberg.ExtractionConfig(
        output_format="markdown",
        disable_ocr=True,
        use_cache=False,
        content_filter=xberg.ContentFilterConfig(include_footnotes=True),
        pdf_options=xberg.PdfConfig(
            extract_tables=False, top_margin_fraction=XBERG_TOP, bottom_margin_fraction=XBERG_FOOT
        ),
    )

    def parse(path: Path) -> str:
        file = xberg.ExtractInput(kind="bytes", bytes=path.read_bytes(), mime_type="application/pdf")
        return asyncio.run(xberg.extract(file, config)).results[0].content

    return parse


def _pymupdf4llm() -> Parser:
    import pymupdf4llm

    return lambda path: _TAG.sub(" ", pymupdf4llm.to_markdown(str(path), header=False, footer=False, use_ocr=False))


class PdfPeer(NamedTuple):
    package: str
    parser: Callable[[], Parser]
    is_in_extra: bool = True


PDF_PEERS = {
    "liteparse": PdfPeer("liteparse", _liteparse),
    "xberg": PdfPeer("xberg", _xberg),
    "pymupdf4llm": PdfPeer("pymupdf4llm", _pymupdf4llm, is_in_extra=False),  # It is AGPL.
    "pdfium": PdfPeer("pypdfium2", lambda: bare_text),
}
