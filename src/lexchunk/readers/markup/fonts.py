"""How words and blocks are set, and the marks that follow from a block's changes of font."""

from __future__ import annotations

from itertools import pairwise
from typing import Any, NamedTuple

from lexchunk.model.source import Mark

# A heading is bold though its number or its final period is not.
_NEARLY_ALL = 0.85
_EMPHASES = {"bold": "bold", "italic": "italic", "underlined": "underline"}


class Font(NamedTuple):
    """How some words are set. The size is in points, or 0 if it is unknown."""

    size: float = 0
    bold: bool = False
    italic: bool = False
    underlined: bool = False
    struck: bool = False
    face: str = ""
    """The typeface's name, in lower case."""
    colour: int = 0
    """`0xRRGGBB`."""


class Setting(NamedTuple):
    """How a block is set. The indent is that of its first line, in points."""

    centred: bool = False
    indent: float = 0


PLAIN, FLUSH = Font(), Setting()
Runs = list[tuple[int, int, Font]]


def describe_block(changes: Runs, end: int) -> tuple[Font, list[Mark]]:
    """The font of nearly all the block, and marks for the words that are struck or set apart from it.

    A change is where the text before it ends, where its own starts, and its font.
    """
    if len(changes) == 1 and not changes[0][2].struck:
        return changes[0][2], []
    runs = [(start, stop, font) for (_, start, font), (stop, _, _) in pairwise([*changes, (end, end, PLAIN)])]
    marks = [Mark("removed", *span, "struck") for span in _stretches(runs, "struck")]
    runs = [run for run in runs if not run[2].struck]
    total = sum(stop - start for start, stop, _ in runs)
    flags = []
    for name, label in _EMPHASES.items():
        spans = _stretches(runs, name)
        flags.append(bool(spans) and sum(stop - start for start, stop in spans) >= _NEARLY_ALL * total)
        if not flags[-1]:
            marks += [Mark("emphasis", *span, label) for span in spans]
    bold, italic, underlined = flags
    size, face, colour = (_commonest(runs, name) for name in ("size", "face", "colour"))
    return Font(size, bold, italic, underlined, False, face, colour), marks


def _commonest(runs: Runs, name: str) -> Any:
    amounts: dict[Any, int] = {}
    for start, end, font in runs:
        value = getattr(font, name)
        amounts[value] = amounts.get(value, 0) + end - start
    return max(amounts, key=amounts.__getitem__, default=getattr(PLAIN, name))


def _stretches(runs: Runs, flag: str) -> list[tuple[int, int]]:
    """The ranges of neighbouring runs whose fonts all have the flag."""
    spans: list[tuple[int, int]] = []
    continues = False
    for start, end, font in runs:
        if has_flag := getattr(font, flag):
            spans.append((spans.pop()[0] if continues else start, end))
        continues = has_flag
    return spans
