"""What a viewer draws over a page: filled fields, stamps, markings and redactions; and reviewers' comments."""

from __future__ import annotations

import ctypes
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
        drawn = [_prepare(annotation, found, has_layers) for annotation in annotations]
    if not any(drawn):
        return found
    Picture(page, np.full((1, 4), -1e4), 1, raw.FPDF_ANNOT)  # Drawing makes the appearances that were not saved.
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
    if kind == raw.FPDF_ANNOT_REDACT or (kind == raw.FPDF_ANNOT_POLYGON and not has_look):
        _fill(annotation, kind, box)
    if is_seen and kind not in _NOT_DRAWN and not may_be_off:
        return True
    raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
    return False


def _fill(annotation: raw.FPDF_ANNOTATION, kind: int, box: Floats) -> None:
    """pdfium draws neither kind by itself. Words that are marked for redaction count as blacked out."""
    paint = "0 g"
    if kind == raw.FPDF_ANNOT_REDACT:
        quads = [raw.FS_QUADPOINTSF() for _ in range(raw.FPDFAnnot_CountAttachmentPoints(annotation))]
        corners = [np.frombuffer(quad, np.float32).reshape(4, 2) for quad in quads]
        for index, quad in enumerate(quads):
            raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        boxes: list[Floats] = [(*points.min(axis=0), *points.max(axis=0)) for points in corners] or [box]
        path = " ".join(f"{x0:f} {y0:f} {x1 - x0:f} {y1 - y0:f} re" for x0, y0, x1, y1 in boxes)
        raw.FPDFAnnot_SetAP(annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, None)
    elif raw.FPDFAnnot_HasKey(annotation, b"IC"):
        vertices = (raw.FS_POINTF * raw.FPDFAnnot_GetVertices(annotation, None, 0))()
        raw.FPDFAnnot_GetVertices(annotation, vertices, len(vertices))
        *colour, opacity = channels = [ctypes.c_uint() for _ in range(4)]
        raw.FPDFAnnot_GetColor(annotation, raw.FPDFANNOT_COLORTYPE_InteriorColor, *channels)
        path = " ".join(f"{point.x:f} {point.y:f} {'l' if n else 'm'}" for n, point in enumerate(vertices))
        paint = " ".join(f"{part.value / 255:f}" for part in colour) + " rg"
        if opacity.value < 230:
            return
    else:
        return
    content = ctypes.create_string_buffer(f"{paint} {path} f\0".encode("utf-16-le"))
    raw.FPDFAnnot_SetAP(annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, ctypes.cast(content, raw.FPDF_WIDESTRING))


def _string(annotation: raw.FPDF_ANNOTATION, key: bytes) -> str:
    return native.long_string("FPDFAnnot_GetStringValue", annotation, key)
