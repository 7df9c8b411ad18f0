"""What a page shows besides text: rules, filled shapes and images.

A box is (left, bottom, right, top) in PDF space.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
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
_IDENTITY = np.array([1.0, 0, 0, 1, 0, 0])


@dataclass(slots=True)
class Drawing:
    crop_box: tuple[float, float, float, float]
    rules: list[Array] = field(default_factory=list)
    images: list[Array] = field(default_factory=list)
    fills: list[Array] = field(default_factory=list)
    """Each is a box, then its brightness, then how many text objects were drawn before it."""
    texts: list[int] = field(default_factory=list)
    """The addresses of the text objects, in the order of drawing."""
    path_count: int = 0
    segment_count: int = 0


def read_drawing(opened: pdfium.PdfPage) -> Drawing:
    drawing, page = Drawing(opened.get_bbox()), native.handle_of(opened.raw)
    count = native.function("FPDFPage_CountObjects")(page)
    _read_objects(drawing, native.results("FPDFPage_GetObject", range(count), page), _IDENTITY, 0)
    return drawing


def brightness(colours: Array) -> Array:
    """From 0 to 1, for rows of red, green, blue and opacity as they show on white paper."""
    return np.asarray(1 - (1 - colours[:, :3] @ (0.3 / 255, 0.59 / 255, 0.11 / 255)) * colours[:, 3] / 255)


def _read_objects(drawing: Drawing, objects: Array, matrix: Array, depth: int) -> None:
    kinds = native.results("FPDFPageObj_GetType", native.handles(objects))
    start = 0
    for stop in [*(kinds == raw.FPDF_PAGEOBJ_FORM).nonzero()[0].tolist(), len(objects)]:
        _read_plain_objects(drawing, objects[start:stop], kinds[start:stop], matrix)
        if stop < len(objects) and depth < _DEEPEST_FORM:
            form = Handle(int(objects[stop]))
            count = native.function("FPDFFormObj_CountObjects")(form)
            inner = _product(native.structures("FPDFPageObj_GetMatrix", 6, [form])[0], matrix)
            _read_objects(drawing, native.results("FPDFFormObj_GetObject", range(count), form), inner, depth + 1)
        start = stop + 1


def _read_plain_objects(drawing: Drawing, objects: Array, kinds: Array, matrix: Array) -> None:
    if (is_text := kinds == raw.FPDF_PAGEOBJ_TEXT).all():
        drawing.texts += objects.tolist()
        return
    is_path = kinds == raw.FPDF_PAGEOBJ_PATH
    if is_path.any():
        _read_paths(drawing, objects[is_path], len(drawing.texts) + is_text.cumsum()[is_path], matrix)
    if images := native.handles(objects[~is_text & ~is_path]):
        drawing.images.append(_moved(native.outputs("FPDFPageObj_GetBounds", 4, images), matrix))
    drawing.texts += objects[is_text].tolist()


def _read_paths(drawing: Drawing, paths: Array, texts_before: Array, matrix: Array) -> None:
    drawing.path_count += len(paths)
    boxes = _moved(native.outputs("FPDFPageObj_GetBounds", 4, native.handles(paths)), matrix)
    sides = boxes[:, 2:] - boxes[:, :2]
    large = sides.max(axis=1) > _THICKEST_RULE
    paths, boxes, texts_before, sides = paths[large], boxes[large], texts_before[large], sides[large]
    is_filled, is_stroked = native.outputs("FPDFPath_GetDrawMode", 2, native.handles(paths), np.int32).T > 0
    shade = brightness(native.outputs("FPDFPageObj_GetFillColor", 4, native.handles(paths), np.uint32))
    shows = is_stroked | (is_filled & (shade < WHITE))
    is_thin = sides.min(axis=1) <= _THICKEST_RULE
    drawing.rules.append(boxes[is_thin & shows])
    if is_thin.all():
        return
    drawing.fills.append(np.column_stack((boxes, shade, texts_before))[is_filled & ~is_thin])
    for index in np.flatnonzero(shows & ~is_thin & (sides.max(axis=1) > _SMALLEST_FRAME)).tolist():
        count = native.function("FPDFPath_CountSegments")(path := Handle(int(paths[index])))
        # One filled path may hold all of a table's rules, as thin rectangles.
        if (is_stroked[index] or count > 7) and drawing.segment_count + count <= _MOST_SEGMENTS:
            drawing.segment_count += count
            drawing.rules.append(_straight_edges(path, count, matrix))


def _straight_edges(path: Handle, count: int, matrix: Array) -> Array:
    segments = native.handles(native.results("FPDFPath_GetPathSegment", range(count), path))
    points = native.outputs("FPDFPathSegment_GetPoint", 2, segments)
    is_line = native.results("FPDFPathSegment_GetType", segments) == raw.FPDF_SEGMENT_LINETO
    own = native.structures("FPDFPageObj_GetMatrix", 6, [path])[0]
    edges = _moved(np.hstack((points[:-1], points[1:]))[is_line[1:]], _product(own, matrix))
    sides = edges[:, 2:] - edges[:, :2]
    return np.asarray(edges[(sides.min(axis=1) < 1) & (sides.max(axis=1) > _THICKEST_RULE)])


def _product(first: Array, then: Array) -> Array:
    moved = first.reshape(3, 2) @ then[:4].reshape(2, 2)
    moved[2] += then[4:]
    return np.asarray(moved.ravel())


def _moved(boxes: Array, matrix: Array) -> Array:
    return boxes if matrix is _IDENTITY else transformed(boxes, matrix)


def transformed(boxes: Array, matrix: Array) -> Array:
    """The boxes under a matrix that turns by quarters, each again with its lesser corner first."""
    corners = boxes.reshape(-1, 2) @ matrix[:4].reshape(2, 2) + matrix[4:]
    return np.concatenate((np.minimum(corners[::2], corners[1::2]), np.maximum(corners[::2], corners[1::2])), axis=1)


def rules_of(boxes: Array) -> tuple[list[Rule], list[Rule]]:
    """The level and the upright rules among thin boxes, with those that continue one another joined."""
    thin = boxes[:_MOST_RULES].tolist()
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
    highest, lowest = baseline - 0.48 * size, baseline + 0.3 * size
    for rule in rules:
        if any(abs(at - rule.start) < 2 and top - 2 < rule.at < bottom + 2 for at, top, bottom in upright):
            others.append(rule)
            continue
        near = ((highest < rule.at) & (rule.at < lowest)).nonzero()[0]
        if len(near):
            overlap = np.minimum(right[near], rule.end) - np.maximum(left[near], rule.start)
            near = near[overlap > 0.55 * (right[near] - left[near])]
        # The line under a table's row, or one that a form is filled in on, reaches well beyond the words.
        if len(near) and _fits(rule, left[near], right[near], size[near[0]]):
            words["style"][near] |= np.where(rule.at < baseline[near] - 0.14 * size[near], STRUCK, UNDERLINED)
        else:
            others.append(rule)
    return others


def _fits(rule: Rule, lefts: Array, rights: Array, size: float) -> bool:
    length = rule.end - rule.start - 1.5 * size
    return bool(length < rights.max() - lefts.min() and length < 1.5 * (rights - lefts).sum())
