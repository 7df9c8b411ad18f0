"""How words and blocks are set, and the marks that follow from a block's changes of font."""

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
    face: str = ""
    """The typeface's name, in lower case."""
    colour: int = 0
    """`0xRRGGBB`."""
    removed: str | None = None
    """Why the words are not content: `struck`, `hidden` and so on."""
    is_covered: bool = False
    """The words are blacked out."""


class Setting(NamedTuple):
    """How a block is set. The indent is that of its first line, in points."""

    centred: bool = False
    indent: float = 0


PLAIN, FLUSH = Font(), Setting()
Runs = list[tuple[int, int, Font]]


def describe_block(changes: Runs, end: int) -> tuple[Font, list[Mark]]:
    """The font of nearly all the block, and marks for the words that are removed or set apart from it.

    A change is where the text before it ends, where its own starts, and its font.
    """
    if len(changes) == 1 and not changes[0][2].removed:
        return changes[0][2], []
    runs = [(start, stop, font) for (_, start, font), (stop, _, _) in pairwise([*changes, (end, end, PLAIN)])]
    marks = [Mark("removed", *stretch) for stretch in _stretches(runs, "removed")]
    if marks:
        runs = [run for run in runs if not run[2].removed] or runs[:1]
    amounts: dict[tuple[float, str, int], int] = {}
    for start, stop, font in runs:
        key = font.size, font.face, font.colour
        amounts[key] = amounts.get(key, 0) + stop - start
    flags, enough = [], _NEARLY_ALL * sum(amounts.values())
    for name, label in _EMPHASES.items():
        spans = _stretches(runs, name)
        flags.append(bool(spans) and sum([stop - start for start, stop, _ in spans]) >= enough)
        if spans and not flags[-1]:
            marks += [Mark("emphasis", start, stop, label) for start, stop, _ in spans]
    size, face, colour = max(amounts, key=amounts.__getitem__)
    return Font(size, flags[0], flags[1], flags[2], face, colour), marks


def _stretches(runs: Runs, name: str) -> list[tuple[int, int, Any]]:
    """The ranges of neighbouring runs whose fonts have that property, and have it alike; each with its value."""
    spans: list[tuple[int, int, Any]] = []
    previous = None
    for start, end, font in runs:
        if value := getattr(font, name):
            spans.append((spans.pop()[0] if value == previous else start, end, value))
        previous = value
    return spans
