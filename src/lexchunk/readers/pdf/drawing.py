"""What a page shows besides text: rules, filled shapes and images.

A box is (left, bottom, right, top) in PDF space.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import TypeVar

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.readers.pdf import native
from lexchunk.readers.pdf.native import Array, Handle
from lexchunk.readers.pdf.words import STRUCK, UNDERLINED, Rule

WHITE = 0.96
"""The least brightness that cannot be told from paper."""
_THICKEST_RULE = 3.2
_SMALLEST_FRAME = 14
"""A smaller shape is a bullet, a check box or the outline of a letter."""
_MOST_SEGMENTS = 2000
"""A page with more than this is a map or a drawing, and the rest of its outlines are not read."""
_MOST_RULES = 1500
_DEEPEST_FORM = 12
_IDENTITY = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)

Floats = Sequence[float]
"""A box, or the six numbers of a matrix."""
_Shade = TypeVar("_Shade", float, Array)


@dataclass(slots=True)
class Drawing:
    crop_box: Floats
    rules: list[Floats] = field(default_factory=list)
    images: list[Floats] = field(default_factory=list)
    fills: list[Floats] = field(default_factory=list)
    """Each is a box, then its brightness, then how many text objects were drawn before it."""
    texts: list[int] = field(default_factory=list)
    """The addresses of the text objects, in the order of drawing."""
    path_count: int = 0
    segment_count: int = 0


def read_drawing(opened: pdfium.PdfPage, texts: Container[int]) -> Drawing:
    """`texts` are the addresses of objects that are known to be text."""
    drawing, page = Drawing(opened.get_bbox()), native.handle(native.address_of(opened.raw))
    _read_objects(drawing, native.parts(page, "FPDFPage_CountObjects", "FPDFPage_GetObject"), texts, _IDENTITY, 0)
    return drawing


def brightness(red: _Shade, green: _Shade, blue: _Shade, opacity: _Shade) -> _Shade:
    """From 0 to 1, as the colour shows on white paper."""
    return 1 - (1 - (0.3 * red + 0.59 * green + 0.11 * blue) / 255) * opacity / 255


def _read_objects(drawing: Drawing, objects: Iterable[int], texts: Container[int], matrix: Floats, depth: int) -> None:
    kind_of = native.function("FPDFPageObj_GetType")
    for address in objects:
        if address in texts or (kind := kind_of(item := native.handle(address))) == raw.FPDF_PAGEOBJ_TEXT:
            drawing.texts.append(address)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            _read_path(drawing, item, matrix)
        elif kind != raw.FPDF_PAGEOBJ_FORM:
            drawing.images.append(transformed(native.floats("FPDFPageObj_GetBounds", 4, item), matrix))
        elif depth < _DEEPEST_FORM:
            inner = native.parts(item, "FPDFFormObj_CountObjects", "FPDFFormObj_GetObject")
            _read_objects(drawing, inner, texts, _own_matrix(item, matrix), depth + 1)


def _read_path(drawing: Drawing, path: Handle, matrix: Floats) -> None:
    drawing.path_count += 1
    left, bottom, right, top = box = transformed(native.floats("FPDFPageObj_GetBounds", 4, path), matrix)
    length = max(right - left, top - bottom)
    if not length > _THICKEST_RULE:
        return
    is_filled, is_stroked = native.integers("FPDFPath_GetDrawMode", 2, path)
    shade = brightness(*native.integers("FPDFPageObj_GetFillColor", 4, path))
    shows = is_stroked or (is_filled and shade < WHITE)
    if min(right - left, top - bottom) <= _THICKEST_RULE:
        drawing.rules += [box] if shows else []
        return
    if is_filled:
        drawing.fills.append((*box, shade, len(drawing.texts)))
    if shows and length > _SMALLEST_FRAME:
        count = native.function("FPDFPath_CountSegments")(path)
        # One filled path may hold all of a table's rules, as thin rectangles.
        if (is_stroked or count > 7) and drawing.segment_count + count <= _MOST_SEGMENTS:
            drawing.segment_count += count
            drawing.rules += _straight_edges(path, _own_matrix(path, matrix))


def _straight_edges(path: Handle, matrix: Floats) -> Iterator[Floats]:
    segments = map(native.handle, native.parts(path, "FPDFPath_CountSegments", "FPDFPath_GetPathSegment"))
    kind_of, point_of = (
        native.function("FPDFPathSegment_GetType"),
        partial(native.floats, "FPDFPathSegment_GetPoint", 2),
    )
    for before, segment in pairwise(segments):
        if kind_of(segment) == raw.FPDF_SEGMENT_LINETO:
            left, bottom, right, top = edge = transformed(point_of(before) + point_of(segment), matrix)
            if min(right - left, top - bottom) < 1 and max(right - left, top - bottom) > _THICKEST_RULE:
                yield edge


def _own_matrix(item: Handle, outer: Floats) -> Floats:
    a, b, c, d, x, y = native.floats("FPDFPageObj_GetMatrix", 6, item, pointers=1)
    p, q, r, s, t, u = outer
    return a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, x * p + y * r + t, x * q + y * s + u


def transformed(box: Floats, matrix: Floats) -> Floats:
    """The box under a matrix that turns by quarters, again with its lesser corner first."""
    if matrix is _IDENTITY:
        return box
    (x0, y0, x1, y1), (a, b, c, d, x, y) = box, matrix
    x0, y0, x1, y1 = x0 * a + y0 * c + x, x0 * b + y0 * d + y, x1 * a + y1 * c + x, x1 * b + y1 * d + y
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def rules_of(boxes: Sequence[Floats], matrix: Floats) -> tuple[list[Rule], list[Rule]]:
    """The level and the upright rules among thin boxes, with those that continue one another joined."""
    thin = [transformed(box, matrix) for box in boxes[:_MOST_RULES]]
    level = (Rule((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in thin if x1 - x0 >= y1 - y0)
    upright = (Rule((x0 + x1) / 2, y0, y1) for x0, y0, x1, y1 in thin if x1 - x0 < y1 - y0)
    return list(_joined(level)), list(_joined(upright))


def _joined(rules: Iterable[Rule]) -> Iterator[Rule]:
    in_line: list[list[Rule]] = []
    for rule in sorted(rules):
        if not in_line or rule.at - in_line[-1][0].at > 1.2:
            in_line.append([])
        in_line[-1].append(rule)
    for parts in in_line:
        at, start, end = min(parts, key=lambda rule: rule.start)
        for part in sorted(parts, key=lambda rule: rule.start):
            if part.start > end + _THICKEST_RULE:
                yield Rule(at, start, end)
                at, start = part.at, part.start
            end = max(end, part.end)
        yield Rule(at, start, end)


def mark_ruled_words(words: Array, rules: Iterable[Rule], upright: Sequence[Rule]) -> list[Rule]:
    """Set the style of the words that are underlined or struck. Returns the rules that do neither."""
    others = []
    left, right, baseline, size = (words[name].astype(float) for name in ("left", "right", "baseline", "size"))
    highest, lowest, styles = baseline - 0.48 * size, baseline + 0.3 * size, words["style"]
    for rule in rules:
        at, start, end = rule
        if any(abs(side - start) < 2 and top - 2 < at < bottom + 2 for side, top, bottom in upright):
            others.append(rule)
            continue
        level = ((highest < at) & (at < lowest) & (left < end) & (start < right)).nonzero()[0]
        near = [
            (index, word)
            for index, word in zip(level.tolist(), words[level].tolist(), strict=True)
            if min(word[1], end) - max(word[0], start) > 0.55 * (word[1] - word[0])
        ]
        if near and _fits(rule, [word for _, word in near]):
            for index, word in near:
                styles[index] |= STRUCK if at < word[2] - 0.14 * word[3] else UNDERLINED
        else:
            others.append(rule)
    return others


def _fits(rule: Rule, words: Sequence[Floats]) -> bool:
    """The line under a table's row, or one that a form is filled in on, reaches well beyond the words."""
    lefts, rights, _, sizes, *_ = zip(*words, strict=True)
    length = rule.end - rule.start - 1.5 * sizes[0]
    return bool(length < max(rights) - min(lefts) and length < 1.5 * (sum(rights) - sum(lefts)))
