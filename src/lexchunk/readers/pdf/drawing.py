"""What a page shows besides text: rules, filled shapes and images."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import TypeVar

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.readers.pdf import native
from lexchunk.readers.pdf.annotations import Annotated
from lexchunk.readers.pdf.masks import clip_box
from lexchunk.readers.pdf.native import Array, Floats, Handle
from lexchunk.readers.pdf.words import STRUCK, UNDERLINED, Rule

WHITE = 0.96
"""The least brightness that cannot be told from paper."""
THICKEST_RULE = 3.2
_SMALLEST_FRAME = 14
"""A smaller shape is a bullet, a check box or the outline of a letter."""
_MOST_SEGMENTS = 2000
"""A page with more than this is a map or a drawing, and the rest of its outlines are not read."""
_MOST_RULES = 1500
_CHECK_BOX = (6.5, 20)
_IDENTITY = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)

_Shade = TypeVar("_Shade", float, Array)


@dataclass(slots=True)
class Drawing:
    page: pdfium.PdfPage
    crop_box: Floats
    check_boxes: Sequence[tuple[Floats, bool]]
    has_effects: bool
    rules: list[Floats] = field(default_factory=list)
    images: dict[int, Floats] = field(default_factory=dict)
    """By their addresses."""
    shapes: list[Floats] = field(default_factory=list)
    """All but text. Each is a box, how many text objects were drawn before it, its brightness and its thickness."""
    frames: list[Floats] = field(default_factory=list)
    """Small outlines, which may be check boxes."""
    bars: list[Floats] = field(default_factory=list)
    """Black, and as tall as a line, so they may stand for words."""
    texts: list[int] = field(default_factory=list)
    """The addresses of the text objects, in the order of drawing."""
    windows: list[tuple[int, int, Floats]] = field(default_factory=list)
    """For each form, its range of `texts`, and the box within which it surely shows them."""
    path_count: int = 0
    segment_count: int = 0


def read_drawing(opened: Annotated, texts: Container[int], has_effects: bool) -> Drawing:
    """`texts` are the addresses of objects that are known to be text."""
    drawing = Drawing(opened.page, opened.page.get_bbox(), opened.check_boxes, has_effects)
    page = native.handle(native.address_of(opened.page.raw))
    _read_objects(drawing, native.parts(page, "FPDFPage_CountObjects", "FPDFPage_GetObject"), texts, _IDENTITY)
    return drawing


def brightness(red: _Shade, green: _Shade, blue: _Shade, opacity: _Shade) -> _Shade:
    """From 0 to 1, as the colour shows on white paper."""
    return 1 - (1 - (0.3 * red + 0.59 * green + 0.11 * blue) / 255) * opacity / 255


def _read_objects(drawing: Drawing, objects: Iterable[int], texts: Container[int], matrix: Floats) -> None:
    kind_of = native.function("FPDFPageObj_GetType")
    for address in objects:
        if address in texts or (kind := kind_of(item := native.handle(address))) == raw.FPDF_PAGEOBJ_TEXT:
            drawing.texts.append(address)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            _read_path(drawing, item, matrix)
        elif kind != raw.FPDF_PAGEOBJ_FORM:
            left, bottom, right, top = box = transformed(native.floats("FPDFPageObj_GetBounds", 4, item), matrix)
            drawing.images[address] = box
            drawing.shapes.append((*box, len(drawing.texts), 0, min(right - left, top - bottom)))
        else:
            _read_form(drawing, item, texts, matrix)


def _read_form(drawing: Drawing, form: Handle, texts: Container[int], matrix: Floats) -> None:
    first, inner = len(drawing.texts), native.parts(form, "FPDFFormObj_CountObjects", "FPDFFormObj_GetObject")
    _read_objects(drawing, inner, texts, _own_matrix(form, matrix))
    if len(drawing.texts) > first:
        # A form lends its colour to text that sets none, and pdfium doesn't say which layer it is in.
        is_unsure = drawing.has_effects or brightness(*native.integers("FPDFPageObj_GetFillColor", 4, form)) > 0.5
        window = clip_box(form) if not is_unsure and (matrix[1] == 0 or matrix[0] == 0) else (0, 0, 0, 0)
        drawing.windows.append((first, len(drawing.texts), transformed(window, matrix)))


def _read_path(drawing: Drawing, path: Handle, matrix: Floats) -> None:
    drawing.path_count += 1
    left, bottom, right, top = box = transformed(native.floats("FPDFPageObj_GetBounds", 4, path), matrix)
    thickness, length = (right - left, top - bottom) if right - left < top - bottom else (top - bottom, right - left)
    if not length > THICKEST_RULE:
        drawing.shapes.append((*box, len(drawing.texts), 0, thickness))
        return
    is_filled, is_stroked = native.integers("FPDFPath_GetDrawMode", 2, path)
    shade = brightness(*native.integers("FPDFPageObj_GetFillColor", 4, path)) if is_filled else 1
    shows = is_stroked or shade < WHITE
    if thickness <= THICKEST_RULE:
        drawing.shapes.append((*box, len(drawing.texts), 0, thickness))
        drawing.rules += [box] if shows else []
        return
    count, own = native.function("FPDFPath_CountSegments")(path), _own_matrix(path, matrix)
    if is_filled:
        drawing.shapes.append((*box, len(drawing.texts), shade, thickness))
        if shade < 0.25 and count <= 6 and 6 < top - bottom < 30 and right - left > 1.5 * (top - bottom):
            drawing.bars.append(box)
    if is_stroked:
        pen = native.floats("FPDFPageObj_GetStrokeWidth", 1, path)[0] * max(map(abs, own[:4]))
        drawing.shapes.append((*box, len(drawing.texts), 0, max(pen, 0.3) * max(1, count / 8)))
        if pen > THICKEST_RULE:  # A highlighter's or a marker's stroke.
            return
        if count >= 4 and _CHECK_BOX[0] < thickness and length < min(_CHECK_BOX[1], 1.2 * thickness):
            drawing.frames.append(box)
    # One filled path may hold all of a table's rules, as thin rectangles.
    has_rules = shows and length > _SMALLEST_FRAME and (is_stroked or count > 7)
    if has_rules and drawing.segment_count + count <= _MOST_SEGMENTS:
        drawing.segment_count += count
        drawing.rules += _straight_edges(path, own)


def _straight_edges(path: Handle, matrix: Floats) -> Iterator[Floats]:
    segments = map(native.handle, native.parts(path, "FPDFPath_CountSegments", "FPDFPath_GetPathSegment"))
    kind_of = native.function("FPDFPathSegment_GetType")
    point_of = partial(native.floats, "FPDFPathSegment_GetPoint", 2)
    for before, segment in pairwise(segments):
        if kind_of(segment) == raw.FPDF_SEGMENT_LINETO:
            left, bottom, right, top = edge = transformed(point_of(before) + point_of(segment), matrix)
            if min(right - left, top - bottom) < 1 and max(right - left, top - bottom) > THICKEST_RULE:
                yield edge


def _own_matrix(item: Handle, outer: Floats) -> Floats:
    a, b, c, d, x, y = native.floats("FPDFPageObj_GetMatrix", 6, item, pointers=1)
    p, q, r, s, t, u = outer
    return a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, x * p + y * r + t, x * q + y * s + u


def transformed(box: Floats, matrix: Floats) -> Floats:
    """The upright box round the box under a matrix."""
    if matrix is _IDENTITY:
        return box
    (x0, y0, x1, y1), (a, b, c, d, x, y) = box, matrix
    x, y = x + (a * (x0 + x1) + c * (y0 + y1)) / 2, y + (b * (x0 + x1) + d * (y0 + y1)) / 2
    across, up = (abs(a * (x1 - x0)) + abs(c * (y1 - y0))) / 2, (abs(b * (x1 - x0)) + abs(d * (y1 - y0))) / 2
    return x - across, y - up, x + across, y + up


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
            if part.start > end + THICKEST_RULE:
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
