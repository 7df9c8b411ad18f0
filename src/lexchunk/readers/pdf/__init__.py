"""Reads a PDF as a person does: by where its words stand on the page, and how they are set."""

from lexchunk.readers.pdf.document import EXTRACTOR_VERSION, read_pdf

__all__ = ["EXTRACTOR_VERSION", "read_pdf"]
