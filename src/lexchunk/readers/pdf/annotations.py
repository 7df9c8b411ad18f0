"""What a viewer draws over a page: filled fields, stamps, markings and redactions; and reviewers' comments."""

import ctypes
import re
from contextlib import ExitStack, closing
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.readers.pdf import native
from lexchunk.readers.pdf.native import Floats
from lexchunk.readers.pdf.pixels import Picture

_NOT_DRAWN = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_FILEATTACHMENT, raw.FPDF_ANNOT_LINK)
"""A note's icon and window can be moved, so they hide nothing."""
_NO_COMMENT = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_REDACT)
_WORDED = (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK)
_DRAWN_BY_POINTS = (raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_POLYLINE, raw.FPDF_ANNOT_POLYGON)
_SQUARE = re.compile(r"(?P<state>.*?)(?: \S+){4} re (?P<paint>\S+)")
_WIDEST_PEN = 100
_NORMAL = raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


class Annotated(NamedTuple):
    page: pdfium.PdfPage
    """With its annotations as part of its content."""
    comments: list[tuple[Floats, str]]
    check_boxes: list[tuple[Floats, bool]]
    """Where each of a form's is, and whether it is ticked."""


def open_page(document: pdfium.PdfDocument, index: int, has_layers: bool, stack: ExitStack) -> Annotated:
    """`stack` closes the page."""
    page = stack.enter_context(closing(document[index]))
    found = Annotated(page, [], [])
    with ExitStack() as opened:
        annotations = [raw.FPDFPage_GetAnnot(page.raw, n) for n in range(raw.FPDFPage_GetAnnotCount(page.raw))]
        for annotation in annotations:
            opened.callback(raw.FPDFPage_CloseAnnot, annotation)
        if all(raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_LINK for annotation in annotations):
            return found
        drawn = [annotation for annotation in annotations if _prepare(annotation, found, has_layers)]
        if not drawn:
            return found
        outlines = [(each, raw.FPDFAnnot_GetSubtype(each), _points(each)) for each in drawn]
        Picture(page, np.full((1, 4), -1e4), 1, raw.FPDF_ANNOT)  # Drawing makes the appearances that were not saved.
        for annotation, kind, points in outlines:
            if points:
                _redraw(annotation, points, kind == raw.FPDF_ANNOT_POLYGON)
    if has_layers:  # A copy of the page would have them all switched on.
        page.set_mediabox(*page.get_bbox())
    else:  # Flattening loses the fonts that a page inherits, and a copy has its own.
        scratch = stack.enter_context(closing(pdfium.PdfDocument.new()))
        scratch.import_pages(document, [index])
        document, index, page = scratch, 0, stack.enter_context(closing(scratch[0]))
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    page.close()
    return found._replace(page=stack.enter_context(closing(document[index])))


def _prepare(annotation: raw.FPDF_ANNOTATION, found: Annotated, has_layers: bool) -> bool:
    """Notes what the annotation says. Returns whether it is drawn, and if it isn't, keeps it from being flattened."""
    kind, rect = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
    box, has_look = (left, bottom, right, top), raw.FPDFAnnot_HasKey(annotation, b"AP")
    is_seen = not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN
    # pdfium can't tell whether an annotation's layer is on, so its words are only a comment.
    may_be_off = has_layers and kind in _WORDED and raw.FPDFAnnot_HasKey(annotation, b"OC")
    is_typed = has_look and kind == raw.FPDF_ANNOT_FREETEXT and not may_be_off
    if is_seen and kind not in _NO_COMMENT and not is_typed and (comment := _string(annotation, b"Contents")):
        found.comments.append((box, comment))
    if is_seen and kind == raw.FPDF_ANNOT_WIDGET and (state := _string(annotation, b"AS")):
        found.check_boxes.append((box, state != "Off"))
    if kind == raw.FPDF_ANNOT_REDACT:
        _black_out(annotation, box)
    if is_seen and kind not in _NOT_DRAWN and not may_be_off:
        return True
    raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
    return False


def _black_out(annotation: raw.FPDF_ANNOTATION, box: Floats) -> None:
    """Words that are marked for redaction count as blacked out."""
    quads = [raw.FS_QUADPOINTSF() for _ in range(raw.FPDFAnnot_CountAttachmentPoints(annotation))]
    corners = [np.frombuffer(quad, np.float32).reshape(4, 2) for quad in quads]
    for index, quad in enumerate(quads):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
    boxes: list[Floats] = [(*points.min(axis=0), *points.max(axis=0)) for points in corners] or [box]
    path = " ".join(f"{x0:f} {y0:f} {x1 - x0:f} {y1 - y0:f} re" for x0, y0, x1, y1 in boxes)
    raw.FPDFAnnot_SetAP(annotation, _NORMAL, None)
    raw.FPDFAnnot_SetAP(annotation, _NORMAL, _wide(f"0 g {path} f"))


def _points(annotation: raw.FPDF_ANNOTATION) -> list[tuple[float, float]]:
    """Those of a line or polygon with no saved appearance. Viewers draw it, but pdfium has to take it for a square."""
    if raw.FPDFAnnot_GetSubtype(annotation) not in _DRAWN_BY_POINTS or raw.FPDFAnnot_HasKey(annotation, b"AP"):
        return []
    points = (raw.FS_POINTF * (raw.FPDFAnnot_GetVertices(annotation, None, 0) or 2))()
    raw.FPDFAnnot_GetLine(annotation, points[0], points[-1])
    raw.FPDFAnnot_GetVertices(annotation, points, len(points))
    raw.FPDFAnnot_SetStringValue(annotation, b"Subtype", _wide("Square"))
    return [(point.x, point.y) for point in points]


def _redraw(annotation: raw.FPDF_ANNOTATION, points: list[tuple[float, float]], is_closed: bool) -> None:
    """Draws through the points with the pen and the colours that pdfium chose for the square."""
    if square := _SQUARE.match(native.long_string("FPDFAnnot_GetAP", annotation, _NORMAL)):
        path = " ".join(f"{x:f} {y:f} {'l' if n else 'm'}" for n, (x, y) in enumerate(points))
        content = f"{square['state']} {path} {'h ' + square['paint'] if is_closed else 'S'}"
        (left, bottom), (right, top) = np.min(points, axis=0) - _WIDEST_PEN, np.max(points, axis=0) + _WIDEST_PEN
        raw.FPDFAnnot_SetRect(annotation, raw.FS_RECTF(left, top, right, bottom))
        raw.FPDFAnnot_SetAP(annotation, _NORMAL, _wide(content))


def _wide(text: str) -> object:
    return ctypes.cast(ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le")), raw.FPDF_WIDESTRING)


def _string(annotation: raw.FPDF_ANNOTATION, key: bytes) -> str:
    return native.long_string("FPDFAnnot_GetStringValue", annotation, key)
