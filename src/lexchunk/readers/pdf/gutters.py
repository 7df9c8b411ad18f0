"""Finds the white strips that run down between text, and the band of lines that each one divides."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from lexchunk.readers.pdf.parties import is_role
from lexchunk.readers.pdf.words import BASELINE, LEFT, PAGE_EDGE, Piece, baseline_of, rows_of

Row = list[Piece]
Edges = tuple[float, float]
"""A left and a right."""

LABEL = re.compile(
    r"""[^\w\s]{1,3} | o | (?:[A-Z]{1,5}|[a-z]|[ivxl]{1,6})[.):] | [QA] | [{\[]?¶\ ?\d+[.}\]]?
      | \[?\d{1,3}[A-Za-z]?(?:\.\d{1,3}){0,5}[.)\]]? | (?:\d{0,3}\.?[(\[]\ ?\w{1,6}\ ?[)\]]\.?){1,3}""",
    re.VERBOSE,
)
"""A number or bullet that hangs to the left of its paragraph."""
_NARROWEST, _TWO_SPACES = 0.7, 1.4
"""In type sizes."""
_MOST_GUTTERS = 60
_RUNS_ON = re.compile(r"[a-z][a-z-]+[,.]? (?=.{12}).*[a-z]{3}")


@dataclass(slots=True)
class Band:
    """The rows from `first` up to `stop`, which a gutter divides."""

    first: int
    stop: int
    rows: Sequence[Row]
    left: list[Row]
    right: list[Row]
    """Each side's own lines."""
    width: float
    """The gutter's, in type sizes."""


def find_bands(rows: Sequence[Row], page_height: float) -> Iterator[Band]:
    """The tallest first."""
    gutters: list[tuple[int, int, float, float]] = []
    for index, before, after in _gaps(rows):
        left, right = before.right, after.left
        if gutters and any(a <= index < b and left <= x0 and x1 <= right for a, b, x0, x1 in gutters):
            continue
        least = _NARROWEST * min(before.size, after.size)
        stop, left, right = _follow(rows, range(index + 1, len(rows)), left, right, least)
        first, left, right = _follow(rows, range(index - 1, -1, -1), left, right, least)
        if stop + first:
            gutters.append((index - first, index + 1 + stop, left, right))
            if len(gutters) == _MOST_GUTTERS:
                break
    for first, stop, left, right in sorted(gutters, key=lambda gutter: (gutter[0] - gutter[1], gutter[2])):
        first, stop = _trimmed(rows, first, stop, left, page_height)
        pieces = [piece for row in rows[first:stop] for piece in row]
        on_left, on_right = [p for p in pieces if p.left < left], [p for p in pieces if p.left >= left]
        if on_left and on_right and stop - first > 1:
            sides = rows_of(on_left), rows_of(on_right)
            yield Band(first, stop, rows[first:stop], *sides, (right - left) / sides[1][0][0].size)


def _gaps(rows: Sequence[Row]) -> Iterator[tuple[int, Piece, Piece]]:
    """Pieces that stand side by side. The lines of two columns need not be level with each other."""
    for index, row in enumerate(rows):
        overlaps = index and row[0].baseline - rows[index - 1][0].baseline < 1.05 * row[0].size
        if len(row) == 1 and not overlaps:
            continue
        pairs = [pair for pair in pairwise(row) if not _is_sentence_space(*pair)]
        if pairs and pairs[0][0] is row[0] and LABEL.fullmatch(row[0].text):
            del pairs[0]
        if overlaps:
            pairs += [(rows[index - 1][-1], row[0]), (row[-1], rows[index - 1][0])]
        for before, after in pairs:
            if after.left - before.right > _NARROWEST * after.size:
                yield index, before, after


def _is_sentence_space(before: Piece, after: Piece) -> bool:
    """A typist's two spaces after a stop. A gutter as narrow as that shows on other lines too."""
    is_narrow = after.left - before.right < _TWO_SPACES * after.size
    return is_narrow and before.stop == after.first and before.text[-1] in '.?:”"'


def _follow(rows: Sequence[Row], indexes: range, left: float, right: float, least: float) -> tuple[int, float, float]:
    """Through how many of those rows the strip stays clear, and what is left of it."""
    for count, index in enumerate(indexes):
        x0, x1 = left, right
        for piece in rows[index]:
            if piece.right > x0 and piece.left < x1:
                x0, x1 = (x0, piece.left) if piece.left - x0 > x1 - piece.right else (piece.right, x1)
        if x1 - x0 < least:
            return count, left, right
        left, right = x0, x1
    return len(indexes), left, right


def _trimmed(rows: Sequence[Row], first: int, stop: int, gutter: float, page_height: float) -> tuple[int, int]:
    """Without a running head or foot, or a heading, that merely happens to leave the gutter clear."""
    heights = [baseline_of(row) for row in rows[first:stop]]
    drops = [below - above for above, below in pairwise(heights)]
    least = max(1.7 * rows[first][0].size, 1.3 * min(median_low(drops), 2.4 * rows[first][0].size))
    wide = (first + 1 + index for index, drop in enumerate(drops) if drop > least)
    # Where two columns' lines are not level, only a gap between the nearest of them is a gap.
    cuts = (at for at in wide if min(map(BASELINE, rows[at])) - max(map(BASELINE, rows[at - 1])) > least)
    groups, head, foot = list(pairwise([first, *cuts, stop])), PAGE_EDGE * page_height, (1 - PAGE_EDGE) * page_height

    def is_stray(start: int, end: int, at_edge: bool, may_be_heading: bool) -> bool:
        sides = {piece.left < gutter for row in rows[start:end] for piece in row}
        if end - start > 3 or not (at_edge or (may_be_heading and len(sides) == 1)):
            return False
        if any(_RUNS_ON.match(piece.text) for piece in rows[start]):  # An icon pushed it down.
            return False
        return at_edge or not any(is_role(row[0].text) for row in rows[start:end])

    while len(groups) > 1 and is_stray(*groups[0], heights[groups[0][1] - 1 - first] < head, True):
        del groups[0]
    has_more = stop < len(rows) and baseline_of(rows[stop]) < foot
    while len(groups) > 1 and is_stray(*groups[-1], heights[groups[-1][0] - first] > foot, has_more):
        del groups[-1]
    return groups[0][0], groups[-1][1]


def strips(pieces: Iterable[Piece], narrowest: float = _NARROWEST) -> list[Edges]:
    """The left and right of each column that the pieces form."""
    found: list[Edges] = []
    for piece in sorted(pieces, key=LEFT):
        if found and piece.left < found[-1][1] + narrowest * piece.size:
            found[-1] = found[-1][0], max(found[-1][1], piece.right)
        else:
            found.append((piece.left, piece.right))
    return found


def extent(rows: Sequence[Row]) -> Edges:
    return min([row[0].left for row in rows]), max([row[-1].right for row in rows])


def blocks_of(rows: Sequence[Row], pitch: float) -> list[list[Row]]:
    """The rows, divided wherever they are clearly more than `pitch` apart."""
    blocks = [[rows[0]]]
    for above, row in pairwise(rows):
        if baseline_of(row) - baseline_of(above) > 1.3 * pitch:
            blocks.append([])
        blocks[-1].append(row)
    return blocks


def close_pitch(rows: Sequence[Row]) -> float:
    """The distance between the lines of one paragraph or cell."""
    size = rows[0][0].size
    drops = sorted(baseline_of(below) - baseline_of(above) for above, below in pairwise(rows))
    drops = [drop for drop in drops if drop > 0.9 * size]
    return drops[len(drops) // 5] if drops else 1.2 * size
