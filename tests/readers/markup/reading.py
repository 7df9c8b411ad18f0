"""Shorthands for what a piece of markup gives."""

from lexchunk import Config
from lexchunk.chunking import chunk_document
from tests.readers.samples import read_one

_SIGNS = {"label": "#", "title": "T", "heading": "H", "quotation": "Q", "footnote": "N", "table": "table"}


def blocks(markup, name="a.html"):
    return read_one(name, markup).text.split("\n\n")


def chunked(markup, name="a.html"):
    return chunk_document(read_one(name, markup), Config())


def live_text(markup, name="a.html"):
    return " ".join(chunk.text for chunk in chunked(markup, name).chunks)


def outline(document):
    """The text, with its structure in braces: `{section {H {# 1} Fees}|A fee is due.}`. A bar parts the blocks."""
    edges = []
    for index, mark in enumerate(document.marks):
        sign = mark.label if mark.kind in ("division", "removed") else _SIGNS.get(mark.kind)
        if sign:
            edges += [(mark.start, 1, index, f"{{{sign} "), (mark.end, 0, -index, "}")]
    text = document.text
    for at, _, _, sign in sorted(edges, reverse=True):
        text = text[:at] + sign + text[at:]
    return text.replace("\n\n", "|")
