"""Reads a scanned page with Tesseract, and gives its words the same form as those of a text layer."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.readers.pdf.drawing import rules_of
from lexchunk.readers.pdf.hocr import INK, ONE_BLOCK, WHOLE_PAGE, OcrResult, OcrWord, read_image
from lexchunk.readers.pdf.native import Array
from lexchunk.readers.pdf.ocr_markers import with_markers
from lexchunk.readers.pdf.ocr_mending import VERSUS, mended
from lexchunk.readers.pdf.ocr_type import sized, styled
from lexchunk.readers.pdf.words import WORD, Layer, Removed, View, layer_of, straighten

_LEAST_DPI, _MOST_DPI = 200, 300
_MOST_PIXELS_A_SIDE = 6000
_CONFIDENT = 60
_FEWEST_TO_JUDGE = 12
"""With fewer words than this, a poor reading is that of a photograph, and not of a page that is upside down."""
_SHORT = 3
"""Tesseract's page analysis drops or mangles things of so few characters that stand alone."""


class Scan(NamedTuple):
    """A page as it is displayed, in shades of grey."""

    page: int
    pixels: Array
    dpi: float


def render(page: pdfium.PdfPage, number: int) -> Scan:
    """At the scan's own resolution, if that suits Tesseract."""
    longest = max(*page.get_size(), 1)
    images = page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE])
    own = max((72 * max(image.get_px_size()) / longest for image in images), default=_MOST_DPI)
    dpi = min(own if own > _LEAST_DPI - 5 else _MOST_DPI, _MOST_DPI, 72 * _MOST_PIXELS_A_SIDE / longest)
    with closing(page.render(scale=dpi / 72 - 1e-6, grayscale=True)) as bitmap:
        return Scan(number, bitmap.to_numpy().copy(), dpi)


def read_scan(scan: Scan, stamps: Layer | None) -> tuple[Layer, list[Removed]]:
    """The page's words, and what is printed sideways. `stamps` is text that was added to the scan, and is exact."""
    dpi, scale = max(70, round(scan.dpi)), 72 / scan.dpi
    turns, pixels, reading = _upright_reading(scan.pixels, dpi)
    lines = [line for line in reading.lines if sum(len(word.text) for word in line) > _SHORT and _is_text(line)]
    sideways = [line for line in reading.sideways if _is_phrase(line)]
    size = float(np.median([line[0].size for line in lines])) if lines else dpi / 6
    lines = with_markers(pixels, dpi, list(map(sized, lines)))
    lines += map(sized, _missed_lines(_without(pixels, [*lines, *sideways], reading.rules), dpi, size))
    found = [word for line in styled(pixels, lines) for word in mended(pixels, line)]

    view = View(scan.page, pixels.shape[1] * scale, pixels.shape[0] * scale, turns)
    words = np.zeros(len(found), WORD)
    for name in ("left", "right", "baseline", "size"):
        words[name] = [getattr(word, name) * scale for word in found]
    words["style"] = [word.style for word in found]
    texts = [" " * (not word.is_attached) + word.text for word in found]
    if stamps and stamps.view.turns == turns:
        texts, words = _with_stamps(texts, words, stamps)
    layer = layer_of(view, texts, words, is_rough=True)
    layer.level_rules, layer.upright_rules = rules_of(reading.rules, (scale, 0, 0, scale, 0, 0))
    straighten(layer)
    return layer, [Removed(" ".join(word.text for word in line), "margin") for line in sideways]


def _upright_reading(pixels: Array, dpi: int) -> tuple[int, Array, OcrResult]:
    """How many quarter turns to the right bring the page upright, and how it then looks and reads."""
    tried = []
    for turns in (0, 3, 2, 1):
        turned = np.rot90(pixels, -turns)
        reading = read_image(turned, dpi, WHOLE_PAGE)
        tried.append((turns, turned, reading))
        words = [word for line in reading.lines + reading.sideways for word in line]
        if 2 * _sure_letters(reading.lines) > sum(len(word.text) for word in words) or len(words) < _FEWEST_TO_JUDGE:
            break
    return max(tried, key=lambda attempt: _sure_letters(attempt[2].lines))


def _sure_letters(lines: Iterable[Sequence[OcrWord]]) -> int:
    return sum(len(word.text) for line in lines for word in line if word.confidence > _CONFIDENT)


def _is_text(line: Sequence[OcrWord]) -> bool:
    """Not a signature, a seal or a smudge."""
    return any(word.confidence > _CONFIDENT / 2 for word in line) or max(len(word.text) for word in line) > 12


def _is_phrase(line: Sequence[OcrWord]) -> bool:
    """Tesseract may read a column of line numbers as one sideways line: `wo NY NO KF`."""
    in_words = _sure_letters([[word for word in line if len(word.text) > _SHORT]])
    return 2 * in_words > max(2 * _SHORT, sum(len(word.text) for word in line))


def _without(pixels: Array, lines: Sequence[Sequence[OcrWord]], rules: Sequence[Sequence[float]]) -> Array:
    rest = pixels.copy()
    for line in lines:
        size, pad = line[0].size, round(line[0].size / 6)
        top, bottom = min(word.top for word in line), max(word.bottom for word in line)
        for word, after in zip(line, [*line[1:], line[-1]], strict=True):
            right = max(word.right, after.left) if after.left < word.right + 1.5 * size else word.right
            rest[max(0, top - pad) : bottom + pad, max(0, word.left - pad) : right + pad] = 255
    for left, top, right, bottom in np.array(rules, int).reshape(-1, 4).clip(0).tolist():
        rest[top : bottom + 1, left : right + 1] = 255
    return rest


def _missed_lines(rest: Array, dpi: int, size: float) -> list[list[OcrWord]]:
    """Reads what is left when the words are rubbed out: page and line numbers, short cells, underlined lines."""
    if np.count_nonzero(rest < INK) < (dpi / 35) ** 2:
        return []
    missed = []
    for line in read_image(rest, dpi, ONE_BLOCK).lines:
        if len(line) > _SHORT and _is_phrase(line):
            missed.append(line)
            continue
        # The line is only scattered words, so each one's own box says more than the line's measures.
        for word in line:
            is_sure = word.text in VERSUS or (word.confidence > _CONFIDENT and any(map(str.isalnum, word.text)))
            if is_sure and 0.4 * size < word.bottom - word.top < 2 * size:
                missed.append(
                    [word._replace(size=size, baseline=word.bottom if word.text.isdigit() else word.baseline)]
                )
    return missed


def _with_stamps(texts: Sequence[str], words: Array, stamps: Layer) -> tuple[list[str], Array]:
    """The stamps' own words, in place of what OCR made of them."""
    keep = np.ones(len(words), bool)
    for piece in stamps.pieces():
        is_level = np.abs(words["baseline"] - piece.baseline) < 0.4 * piece.size
        keep &= ~(is_level & (words["left"] < piece.right) & (words["right"] > piece.left))
    kept = [text for text, is_kept in zip(texts, keep.tolist(), strict=True) if is_kept]
    return stamps.texts() + kept, np.concatenate((stamps.words, words[keep]))
