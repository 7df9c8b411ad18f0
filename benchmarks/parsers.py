"""The other parsers. Each turns a file into Markdown, with OCR off and nothing downloaded.

The settings are those that passed the most probes, of those tried. Each parser is imported only when asked for.
"""

from __future__ import annotations

import atexit
from collections.abc import Callable
from pathlib import Path

Parser = Callable[[Path], str]

XBERG_TOP, XBERG_FOOT = 0.09, 0.05
"""The shares of each page that xberg cuts off. Without them, running headers stay in the text."""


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


def _pdf_inspector() -> Parser:
    import pdf_inspector

    return lambda path: pdf_inspector.process_pdf(str(path)).markdown or ""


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
    loop = asyncio.new_event_loop()
    atexit.register(loop.close)

    async def extract(path: Path) -> str:
        mime_type = "text/html" if path.suffix == ".html" else None  # It would read XHTML as bare XML.
        file = xberg.ExtractInput(kind="bytes", bytes=path.read_bytes(), filename=path.name, mime_type=mime_type)
        return (await xberg.extract(file, config)).results[0].content

    return lambda path: loop.run_until_complete(extract(path))


PARSERS = {"liteparse": _liteparse, "pdf-inspector": _pdf_inspector, "xberg": _xberg}
"""By the name of the package."""
