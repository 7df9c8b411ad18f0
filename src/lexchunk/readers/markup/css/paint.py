"""The colour of an element's text, and of what lies behind it."""

import re
from functools import lru_cache
from typing import NamedTuple

from tinycss2.color4 import Color, parse_color

from lexchunk.readers.markup.colours import BLACK, WHITE, blended, concealment

_SYSTEM_COLOURS = {"windowtext": "black", "canvastext": "black", "window": "white", "canvas": "white"}
_NO_PAINT = ("none", "initial", "unset", "")
_BACKGROUND_PART = re.compile(r"[\w#.%-]++(?:\([^()]*+\))?")
_PICTURE = re.compile(r"(?<!rgb)(?<!rgba)(?<!hsl)(?<!hsla)\(")
_EDGES = ("text-shadow", "-webkit-text-stroke", "-webkit-text-fill-color")


class Paint(NamedTuple):
    """A colour is None if it can't be worked out."""

    ink: int | None = BLACK
    opacity: float = 1
    """The ink's."""
    ground: int | None = WHITE
    is_bar: bool = False
    """The ground lies behind some words of a line only."""
    has_edges: bool = False
    """A shadow or an outline shows the letters, whatever their colour."""
    is_assumed: bool = False
    """The ink is the browser's own, which a style sheet that we don't have may change."""

    def concealment(self) -> tuple[bool, bool]:
        if self.ink is None or self.ground is None or self.has_edges or (self.is_assumed and not self.is_bar):
            return False, False
        return concealment(blended(self.ink, self.ground, self.opacity), self.ground, is_bar=self.is_bar)


def painted(parent: Paint, values: dict[str, str], *, is_inline: bool) -> Paint:
    ink, opacity, ground, is_bar, has_edges, is_assumed = parent
    get = values.get
    if get("color", "currentcolor") != "currentcolor":
        (ink, opacity), is_assumed = _colour(values["color"]) or (None, 1), False
    elif "dark" in get("color-scheme", ""):
        ink = None
    is_lifted = get("position") in ("absolute", "fixed") or (get("position") == "relative" and "z-index" in values)
    if is_lifted or get("margin", "").startswith("-"):
        ground = None  # It may lie over anything.
    if get("background-image", "") not in _NO_PAINT:
        ground = None
    elif (fill := get("background-color", "")) not in _NO_PAINT:
        colour, share = (ink, opacity) if fill == "currentcolor" else _colour(fill) or (None, 1)
        if share >= 1 or colour is None:
            ground, is_bar = colour, is_inline
        elif ground is not None:
            ground = blended(colour, ground, share)
    has_edges = has_edges or any(get(name, "") not in _NO_PAINT for name in _EDGES)
    return Paint(ink, opacity, ground, is_bar, has_edges, is_assumed)


def background_parts(shorthand: str) -> tuple[str, str]:
    """The colour and the picture of a `background`. Any function but a colour's is taken for a picture."""
    colours = (part for part in _BACKGROUND_PART.findall(shorthand) if part == "currentcolor" or _colour(part))
    return next(colours, "none"), shorthand if _PICTURE.search(shorthand) else "none"


@lru_cache(maxsize=1024)
def _colour(value: str) -> tuple[int, float] | None:
    """With its opacity."""
    try:
        colour = parse_color(_SYSTEM_COLOURS.get(value, value))
        if not isinstance(colour, Color):
            return None
        channels = (round(255 * min(max(each or 0, 0), 1)) for each in colour.to("srgb").coordinates)
        return int.from_bytes(channels), colour.alpha
    except (NotImplementedError, ValueError, OverflowError, RecursionError):  # Such as `oklch()`
        return None
