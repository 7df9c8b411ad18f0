"""Reads a PDF as a person does: by where its words stand on the page, and how they are set."""

from lexchunk.readers.pdf.document import read_pdf

__all__ = ["read_pdf"]
