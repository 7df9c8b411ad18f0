"""Pages as a PDF reader hands them over: lines with boxes and type, built without a PDF."""

import re
from typing import NamedTuple

from lexchunk import Config
from lexchunk.chunking import chunk_document
from lexchunk.model.rows import Box
from lexchunk.model.source import Look, Mark, SourceDocument

WIDTH, HEIGHT = 612, 792


class Printed(NamedTuple):
    """`^1` in the text is raised. Distances are in points from the page's top left."""

    text: str
    top: float
    left: float = 72
    size: float = 12
    ruled: bool = False
    column: int = 0


def flow(text, top, pitch=14, **look):
    return [Printed(line, top + n * pitch, **look) for n, line in enumerate(text.split("\n"))]


def printed(*pages):
    text, looks, marks = "", [], []
    for number, page in enumerate(pages, 1):
        for above, line in zip([None, *page], page, strict=False):
            text += "\n" * min(3, max(0, round((line.top - above.top) / 14) - 1)) if above else ""
            words = line.text.lstrip()
            left = line.left + 5 * (len(line.text) - len(words))
            text += " " * max(0, round((left - (72 if line.column < 2 else line.left)) / 5))
            start = len(text)
            for at, piece in enumerate(re.split(r"\^(\w+)", words)):
                if at % 2:
                    label, opens = piece, len(text) == start
                    piece = piece if opens else f"[{piece}]"
                    marks.append(Mark("marker", len(text), len(text) + len(piece), label, int(opens)))
                text += piece
            right, bottom = left + len(words) * line.size * 0.42, line.top + line.size
            box = Box(number, left / WIDTH, line.top / HEIGHT, right / WIDTH, bottom / HEIGHT)
            looks.append(Look(start, len(text), line.size, box=box, column=line.column, ruled=line.ruled))
            text += "\n"
        text += "\f"
    return chunk_document(SourceDocument("printed", text, marks=tuple(marks), looks=tuple(looks)), Config())
