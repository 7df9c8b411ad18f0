import textwrap

import numpy as np
import pypdfium2 as pdfium
import pytest

from lexchunk import Config
from lexchunk.chunking import chunk_document
from lexchunk.model.source import SourceDocument
from tests.readers.pdf.building import PROSE, block, chunked, line, pdf

TURNS = {0: "1 0 0 1 0 0", 90: "0 1 -1 0 700 50", 180: "-1 0 0 -1 612 792", 270: "0 -1 1 0 -150 700"}
OTHER = "A second paragraph says something else, and says it at enough length to be a chunk of its own. " * 2


def ink(data):
    """Left, top, right and bottom of what the first page shows, as shares of it."""
    pixels = pdfium.PdfDocument(data)[0].render(grayscale=True).to_numpy() < 200
    columns, rows = (np.flatnonzero(pixels.any(axis=axis)) for axis in (0, 1))
    return np.array([columns[0], rows[0], columns[-1] + 1, rows[-1] + 1]) / (pixels.shape[::-1] * 2)


@pytest.mark.parametrize("crop", ["", "/CropBox [30 40 590 760]"], ids=["whole", "cropped"])
@pytest.mark.parametrize("rotation", TURNS)
@pytest.mark.parametrize("turn", TURNS)
def test_a_box_holds_its_chunks_words_and_no_others(turn, rotation, crop):
    def page(*content):
        return pdf([f"{TURNS[turn]} cm\n", *content], entries=f"/Rotate {rotation} {crop}")

    own = block(OTHER, y=400)
    chunk = chunked(page(*block(PROSE, y=600), *own), window=9).chunks[-1]
    (box,) = chunk.boxes
    assert chunk.text == OTHER.strip()
    assert box[1:] == pytest.approx(ink(page(*own)), abs=0.006)


def test_a_chunk_has_a_box_for_each_column_and_page():
    rows = textwrap.wrap(PROSE * 3, 50)
    first = [line(row, 700 - 12 * (n % 9), 66 + 250 * (n // 9), 9) for n, row in enumerate(rows[:18])]
    second = [line(row, 700 - 12 * n, 66, 9) for n, row in enumerate(rows[18:])]
    (chunk,) = chunked(pdf(first, second), window=20).chunks
    assert [(box.page, round(box.left, 2)) for box in chunk.boxes] == [(1, 0.11), (1, 0.52), (2, 0.11)]


def test_text_has_no_boxes():
    assert {chunk.boxes for chunk in chunk_document(SourceDocument("a", PROSE), Config()).chunks} == {None}
