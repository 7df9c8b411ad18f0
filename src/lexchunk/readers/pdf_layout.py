"""Lays a PDF page's pieces of text out as plain lines: position becomes indents and blank lines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple


class Piece(NamedTuple):
    """Text on one baseline, in points, with y growing down the page."""

    text: str
    left: float
    right: float
    baseline: float
    size: float


class Row(NamedTuple):
    """A laid-out line."""

    drop: float
    """The distance from the line above, in multiples of the type size."""
    indent: int
    text: str
    size: float


_CHARACTER = 0.47
"""A character's usual width, as a share of the type size."""
_SINGLE_SPACING = 1.2
_MOST_BLANK_LINES = 6
_WIDEST = 180


def lay_out(pieces: Sequence[Piece]) -> list[Row]:
    if not pieces:
        return []
    sizes: Counter[float] = Counter()
    for piece in pieces:
        sizes[piece.size] += len(piece.text)
    size = sizes.most_common(1)[0][0]
    long = [(piece.right - piece.left) / len(piece.text) for piece in pieces if len(piece.text) > 30]
    unit = max(1.0, median_low(long) if long else _CHARACTER * size)
    return [row for column in _columns(pieces) if column for row in _rows(column, unit)]


def usual_drop(rows: Iterable[Row]) -> float:
    """The body's line spacing: the widest that is common, since notes and quotations are set closer."""
    drops = Counter(round(row.drop, 1) for row in rows if row.drop >= 0.9 and row.text[0].islower())
    common = [drop for drop in drops if 4 * (drops[drop] + drops[round(drop - 0.1, 1)]) >= drops.total() > 2]
    return max(common, default=_SINGLE_SPACING)


def blank_lines(drop: float, usual: float) -> int:
    """Measured against the body's own spacing, so that spacing of one and a half always comes out the same."""
    between_body_lines = int(usual > 1.55)
    if drop < 0.82 * usual:
        return 0
    if drop <= 1.18 * usual:
        return between_body_lines
    return min(_MOST_BLANK_LINES, between_body_lines + 1 + int((drop - 1.18 * usual) / _SINGLE_SPACING))


def _columns(pieces: Sequence[Piece]) -> list[Sequence[Piece]]:
    """The page in reading order: what is above two columns of prose, each column, and what is below them."""
    middle = (min(piece.left for piece in pieces) + max(piece.right for piece in pieces)) / 2
    prose = [piece for piece in pieces if len(piece.text) > 25]
    left = [piece for piece in prose if piece.right < middle + 2]
    right = [piece for piece in prose if piece.left > middle - 2]
    if min(len(left), len(right)) < 6 or len(left) + len(right) < 0.8 * len(prose):
        return [pieces]
    # The running header has a piece on each side too, and a gap below it.
    baselines = sorted({round(piece.baseline) for piece in (*left, *right)})
    top = next((above for above, below in pairwise(baselines) if below - above < 1.6 * left[0].size), baselines[0]) - 2
    bottom = baselines[-1] + 2 * left[0].size
    inside = [piece for piece in pieces if top <= piece.baseline <= bottom]
    return [
        [piece for piece in pieces if piece.baseline < top],
        [piece for piece in inside if piece.left <= middle - 2],
        [piece for piece in inside if piece.left > middle - 2],
        [piece for piece in pieces if piece.baseline > bottom],
    ]


def _rows(pieces: Sequence[Piece], unit: float) -> Iterator[Row]:
    margin = min(piece.left for piece in pieces)
    above: Piece | None = None
    for line in _lines(pieces):
        main = max(line, key=lambda piece: len(piece.text))
        text = line[0].text
        for before, piece in pairwise(line):
            gap = piece.left - before.right
            text += " " * (min(_WIDEST, round(gap / unit)) or gap > 0.12 * main.size) + piece.text
        drop = (main.baseline - above.baseline) / max(main.size, above.size) if above else 0
        yield Row(drop, min(_WIDEST, round((line[0].left - margin) / unit)), text, main.size)
        above = main


def _lines(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """Pieces that share a line, left to right. A raised note marker shares the line of its word."""
    line: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        if line:
            main = max(line, key=lambda other: other.size)
            raised = main.size < 0.9 * piece.size or all(len(other.text) <= 3 for other in line)
            if piece.baseline - main.baseline > (0.65 if raised else 0.45) * max(piece.size, main.size):
                yield sorted(line, key=lambda other: other.left)
                line = []
        line.append(piece)
    yield sorted(line, key=lambda other: other.left)
