"""The pass that takes away a frame of characters drawn round a notice, as plain text does to make it conspicuous."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Line, blank_out
from lexchunk.model.stages import Cut

_SIDES_MEET = {"*": re.compile(r"\* *+\n *+\*"), "#": re.compile(r"# *+\n *+#")}
"""By glyph. One line ends with it and the next starts with it, as in any frame."""
_FEWEST_LINES = 3


def take_frames(draft: Draft) -> list[Cut]:
    glyphs = [glyph for glyph, sides in _SIDES_MEET.items() if glyph in draft.text and sides.search(draft.text)]
    cuts = [cut for glyph in glyphs for sheet in draft.sheets for cut in _frames(sheet.lines, glyph)]
    return blank_out(draft.sheets, cuts, keep_columns=True)


def _frames(lines: Sequence[Line], glyph: str) -> Iterator[Cut]:
    """Both sides are straight, and words stand between. Stars for emphasis or for redacted words are not so."""
    for is_framed, run in groupby(lines, lambda line: line.text[0] == glyph == line.text[-1]):
        framed = list(run) if is_framed else []
        is_straight = len(framed) >= _FEWEST_LINES and len({(line.indent, line.right) for line in framed}) == 1
        if is_straight and any(line.text.strip(f"{glyph} ") for line in framed):
            for line in framed:
                yield from _sides(line, glyph)


def _sides(line: Line, glyph: str) -> list[Cut]:
    if not line.text.strip(f"{glyph} "):
        return [line.cut("rule")]
    left, right = len(line.text) - len(line.text.lstrip(glyph)), len(line.text.rstrip(glyph))
    return [Cut(line.start, line.start + left, "rule"), Cut(line.start + right, line.end, "rule")]
