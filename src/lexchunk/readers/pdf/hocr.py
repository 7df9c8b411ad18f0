"""Has Tesseract read an image, and gives its lines and rules in pixels."""

from typing import NamedTuple

import numpy as np
from lxml import etree

from lexchunk.readers import tesseract
from lexchunk.readers.pdf.native import Array

WHOLE_PAGE, ONE_BLOCK = 3, 6
"""Tesseract's page segmentation modes."""
INK = 140
"""A pixel darker than this is printed."""
_LINE_HEIGHT = 0.9
"""From the top of `b` to the foot of `p`, as a share of the type size."""


class OcrWord(NamedTuple):
    text: str
    left: int
    top: int
    right: int
    bottom: int
    baseline: float
    size: float
    confidence: float
    """Out of 100."""
    is_attached: bool = False
    """No space parts it from the word before."""
    style: int = 0


class OcrResult(NamedTuple):
    lines: list[list[OcrWord]]
    sideways: list[list[OcrWord]]
    rules: list[list[float]]
    """As left, top, right and bottom."""


def read_image(pixels: Array, dpi: int, segmentation: int) -> OcrResult:
    height, width = pixels.shape
    output = tesseract.recognise(b"P5 %d %d 255\n" % (width, height) + pixels.tobytes(), dpi, segmentation)
    root = etree.fromstring(output, etree.XMLParser(resolve_entities=False))
    reading = OcrResult([], [], [_properties(rule)["bbox"] for rule in root.iterfind(".//*[@class='ocr_separator']")])
    for line in root.iterfind(".//*[@class='ocr_par']/*"):
        properties = _properties(line)
        if words := [_word(word, properties) for word in line if "".join(word.itertext()).strip()]:
            left, top, right, bottom = properties["bbox"]
            is_sideways = "textangle" in properties or bottom - top > 3 * (right - left)
            (reading.sideways if is_sideways else reading.lines).append(words)
    return reading


def stretches(is_ink: Array) -> list[list[int]]:
    """The start and end of each run of ink along a row."""
    edges: list[list[int]] = np.flatnonzero(np.diff(is_ink, prepend=False, append=False)).reshape(-1, 2).tolist()
    return edges


def _properties(element: etree._Element) -> dict[str, list[float]]:
    """From a title such as `bbox 80 998 104 1368; x_size 28`."""
    parts = (part.split() for part in element.get("title", "").split(";"))
    return {name: [float(value) for value in values] for name, *values in parts}


def _word(word: etree._Element, line: dict[str, list[float]]) -> OcrWord:
    own = _properties(word)
    left, top, right, bottom = map(int, own["bbox"])
    slope, offset = line.get("baseline", (0, 0))
    baseline = line["bbox"][3] + offset + slope * (left - line["bbox"][0])
    size = max(4, line["x_size"][0] / _LINE_HEIGHT)
    return OcrWord("".join(word.itertext()).strip(), left, top, right, bottom, baseline, size, own["x_wconf"][0])
