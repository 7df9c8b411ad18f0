"""What can hide an object with nothing drawn over it: clips, layers, soft masks and blending."""

from collections.abc import Sequence

import numpy as np

from lexchunk.readers.pdf import native
from lexchunk.readers.pdf.catalog import Declarations
from lexchunk.readers.pdf.native import Array, Floats, Handle

_EVERYWHERE, _NOWHERE = (-1e9, -1e9, 1e9, 1e9), (0.0, 0.0, 0.0, 0.0)
_SLACK = 0.5


def are_masked(objects: Sequence[Handle], may_have: Declarations, is_opaque: Array) -> Array:
    clips = native.results("FPDFPageObj_GetClipPath", objects)
    counts = native.results("FPDFClipPath_CountPaths", native.handles(clips))
    found = counts >= 0
    if len(clipped := (counts > 0).nonzero()[0]):
        # Objects under one clip share its points.
        arguments = native.handles(clips[clipped]), (counts[clipped] - 1).tolist(), [0] * len(clipped)
        points = native.results("FPDFClipPath_GetPathSegment", *arguments)
        _, firsts, kind = np.unique(points, return_index=True, return_inverse=True)
        items = [objects[index] for index in clipped.tolist()]
        windows = np.array([clip_box(items[first]) for first in firsts.tolist()])[kind]
        beyond = (bounds_of(items) - windows) * (-1, -1, 1, 1)
        found[clipped] = beyond.max(axis=1) > _SLACK
    if may_have.blends:
        found |= (native.results("FPDFPageObj_HasTransparency", objects) > 0) & is_opaque
    return found | _are_in_layers(objects) if may_have.layers else found


def bounds_of(objects: Sequence[Handle]) -> Array:
    return native.outputs("FPDFPageObj_GetBounds", 4, objects)


def clip_box(item: Handle) -> Floats:
    """What the object's clip surely leaves: nothing, unless it is made of rectangles."""
    call, (left, bottom, right, top) = native.function, _EVERYWHERE
    clip = native.handle(call("FPDFPageObj_GetClipPath")(item))
    for path in range(call("FPDFClipPath_CountPaths")(clip)):
        if not 4 <= (count := call("FPDFClipPath_CountPathSegments")(clip, path)) <= 6:
            return _NOWHERE
        segments = (native.handle(call("FPDFClipPath_GetPathSegment")(clip, path, n)) for n in range(count))
        points = {tuple(native.floats("FPDFPathSegment_GetPoint", 2, segment)) for segment in segments}
        xs, ys = (sorted({round(value, 2) for value in values}) for values in zip(*points, strict=True))
        if len(points) < 4 or len(xs) != 2 or len(ys) != 2:
            return _NOWHERE
        left, bottom, right, top = max(left, xs[0]), max(bottom, ys[0]), min(right, xs[1]), min(top, ys[1])
    return (left, bottom, right, top) if left < right and bottom < top else _NOWHERE


def _are_in_layers(objects: Sequence[Handle]) -> Array:
    owners = np.arange(len(objects)).repeat(native.results("FPDFPageObj_CountMarks", objects))
    indexes = np.arange(len(owners)) - owners.searchsorted(owners)
    marks = native.results("FPDFPageObj_GetMark", [objects[owner] for owner in owners.tolist()], indexes.tolist())
    layers = [mark for mark in np.unique(marks).tolist() if native.string("FPDFPageObjMark_GetName", mark) == "OC"]
    return np.bincount(owners, np.isin(marks, layers), len(objects)) > 0
