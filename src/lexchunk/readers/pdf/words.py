"""A page's words and rules with their places, whether they came from its text layer or from OCR.

Places are in points from the top left of the page, turned so that the words read from left to right.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from lexchunk.model.rows import Box
from lexchunk.readers.pdf.native import Array

BOLD, ITALIC, UNDERLINED, STRUCK = 1, 2, 4, 8
MIXED = -1
ASCENT, DESCENT = 0.8, 0.22
"""How far a line reaches above and below its baseline, as shares of the type size."""
WORD_SPACE = 0.17
"""A wider gap than this share of the type size is a space."""
WIDE_GAP = 0.75
"""A wider gap than this may lie between two columns or cells."""
PAGE_EDGE = 0.105
"""The share of the page's height in which a running head or foot stands."""
DROP_CAP = 1.7
"""Type that is this many times larger than the next word's is no part of the same line."""
_LEVEL = 0.4
"""In points. Baselines that are closer than this are one, in type of any size."""
_WIDEST_SPACE, _SAME_SPACE = 5, 0.04
"""In type sizes, for a justified line."""
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-z]{2}")
BASELINE, LEFT = attrgetter("baseline"), attrgetter("left")

WORD = np.dtype(
    [(name, "f4") for name in ("left", "right", "baseline", "size")]
    + [("style", "i4"), ("start", "i4"), ("end", "i4"), ("face", "i8")]
)
"""A word, or the part of one that is set in one way. Its text, from `start` to `end`, opens with its space, if any."""
FAMILY_BIT, TAG_BIT = 24, 40
"""A word's `face` holds its colour, and from these bits on its font's family and the index of its tag."""


class Rule(NamedTuple):
    """A level or upright line: where it lies, and from where to where it runs."""

    at: float
    start: float
    end: float


class Removed(NamedTuple):
    """Text that is written at the end of its page, and is in no chunk."""

    text: str
    reason: str


class View(NamedTuple):
    """How the turned page lies on the displayed one."""

    page: int
    width: float
    height: float
    turns: int = 0
    """Quarter turns to the left at which the words are displayed."""
    skew: float = 0
    """The slope of a crooked scan's lines, which has been taken out of the places."""

    def box(self, left: float, top: float, right: float, bottom: float) -> Box:
        page, width, height, turns, skew = self
        if skew:
            rises, shift = (left * skew, right * skew), top * skew
            left, right, top, bottom = left + shift, right + shift, top - max(rises), bottom - min(rises)
        left, top, right, bottom = left / width, top / height, right / width, bottom / height
        if left < 0 or top < 0 or right > 1 or bottom > 1:
            left, top, right, bottom = (min(1.0, max(0.0, share)) for share in (left, top, right, bottom))
        while turns:
            left, top, right, bottom, turns = top, 1 - right, bottom, 1 - left, turns - 1
        return Box(page, left, top, right, bottom)


@dataclass(slots=True, eq=False)
class Piece:
    """Words that were drawn one after another on one line, with no wide gap."""

    left: float
    right: float
    baseline: float
    size: float
    style: int
    """MIXED unless all its words have one style, size and baseline."""
    first: int
    stop: int
    """The range of its words, which is also its place in the order of drawing."""
    text: str
    face: int = 0
    """That of most of its letters."""


@dataclass(slots=True)
class Layer:
    """All that a page shows at one angle."""

    view: View
    text: str
    words: Array
    level_rules: Sequence[Rule] = ()
    upright_rules: Sequence[Rule] = ()
    is_rough: bool = False
    """OCR found the words, so their sizes and baselines are only estimates."""

    def pieces(self) -> list[Piece]:
        return pieces_of([self])[0] if len(self.words) else []

    def texts(self) -> list[str]:
        return [self.text[start:end] for start, end in self.words[["start", "end"]].tolist()]

    def edges(self, piece: Piece, start: int, end: int) -> tuple[float, float]:
        """The left and right of the words that hold that range of the piece's text."""
        words = self.words[piece.first : piece.stop]
        offset, ends = words.item(-1)[6] - len(piece.text), words["end"].tolist()
        return words.item(bisect_right(ends, offset + start))[0], words.item(bisect_left(ends, offset + end))[1]

    def divide(self, piece: Piece, places: Iterable[float]) -> list[Piece]:
        """The piece, cut before the first word whose middle lies to the right of each place."""
        words = self.words[piece.first : piece.stop].tolist()
        middles = [(word[0] + word[1]) / 2 for word in words]
        cuts = sorted({0, len(words), *(sum(middle < place for middle in middles) for place in places)})
        parts = []
        for first, stop in pairwise(cuts):
            text = self.text[words[first][5] : words[stop - 1][6]].lstrip(" ")
            _, _, baseline, size, *_ = max(words[first:stop], key=lambda word: word[3])
            edges, indexes = (words[first][0], words[stop - 1][1]), (piece.first + first, piece.first + stop)
            parts.append(Piece(*edges, baseline, size, piece.style, *indexes, text, piece.face))
        return parts


def pieces_of(layers: Sequence[Layer]) -> list[list[Piece]]:
    """Each layer's pieces. No layer may be empty."""
    counts = np.array([len(layer.words) for layer in layers], int)
    openings, is_rough = counts.cumsum() - counts, np.array([layer.is_rough for layer in layers], bool).repeat(counts)
    words = np.frombuffer(b"".join([layer.words.tobytes() for layer in layers]), WORD)
    left, right, baseline, size, style = (words[name].copy() for name in ("left", "right", "baseline", "size", "style"))
    larger, smaller = np.maximum(size[1:], size[:-1]), np.minimum(size[1:], size[:-1])
    gap, step = left[1:] - right[:-1], np.abs(baseline[1:] - baseline[:-1])
    is_wide = gap > WIDE_GAP * larger
    is_wide[_stretched_spaces(layers, openings, np.where(is_wide & (step < _LEVEL), gap / larger, np.nan))] = False
    apart = is_wide | (left[1:] < left[:-1] + 0.08 * larger) | (gap < -0.5 * larger)
    apart |= (step > 0.55 * larger) | ((step > 0.3 * larger) & (smaller > 0.9 * larger))
    apart |= (size[:-1] > DROP_CAP * size[1:]) & (step > 0.2 * larger) & ~is_rough[1:]
    apart[openings[1:] - 1] = True
    firsts = np.append(True, apart).nonzero()[0]
    stops = np.append(firsts[1:], len(words))
    differs = (style[1:] != style[:-1]) | (step > 0.1 * larger) | (smaller < 0.95 * larger)
    styles = np.where(np.logical_or.reduceat(np.append(False, differs & ~apart), firsts), MIXED, style[firsts])
    # The word that speaks for a piece is its largest, or on a scan its longest. A bullet may be larger still.
    length = words["end"] - words["start"]
    rank = np.where(is_rough, length, size * np.where(length > 2, 10, 8))
    main = np.maximum.reduceat(rank.astype(np.int64) * len(words) + np.arange(len(words)), firsts) % len(words)
    owners = openings.searchsorted(firsts, "right") - 1
    spans = zip(owners.tolist(), words["start"][firsts].tolist(), words["end"][stops - 1].tolist(), strict=True)
    texts = [layers[owner].text[start:end].lstrip(" ") for owner, start, end in spans]
    places = (left[firsts], right[stops - 1], baseline[main], size[main])
    columns = (*places, styles, firsts - openings[owners], stops - openings[owners])
    pieces = list(
        map(Piece, *(column.tolist() for column in columns), texts, _commonest(words["face"], length, firsts).tolist())
    )
    return [pieces[first:stop] for first, stop in pairwise([*firsts.searchsorted(openings).tolist(), None])]


def _commonest(values: Array, weights: Array, firsts: Array) -> Array:
    """The value with the most weight in each of the groups that start at `firsts`."""
    opens = np.append(True, values[1:] != values[:-1])
    opens[firsts] = True
    runs = opens.nonzero()[0]
    kinds, kind = np.unique(values[runs], return_inverse=True)
    keys, key = np.unique((firsts.searchsorted(runs, "right") - 1) * len(kinds) + kind, return_inverse=True)
    group, totals = keys // len(kinds), np.bincount(key, np.add.reduceat(weights, runs))
    best = np.lexsort((-totals, group))[group.searchsorted(np.arange(len(firsts)))]
    return np.asarray(kinds[keys[best] % len(kinds)])


def _stretched_spaces(layers: Sequence[Layer], openings: Array, gaps: Array) -> list[int]:
    """Wide gaps that are equal, among words in lower case, justify a line. The gaps between cells differ."""
    is_equal = (gaps[1:] < _WIDEST_SPACE) & (np.abs(gaps[1:] - gaps[:-1]) < _SAME_SPACE)
    runs = np.diff(is_equal, prepend=False, append=False).nonzero()[0].reshape(-1, 2)
    found: list[int] = []
    for (first, last), owner in zip(
        runs.tolist(), (openings.searchsorted(runs[:, 0], "right") - 1).tolist(), strict=True
    ):
        layer, at = layers[owner], first - openings[owner]
        words = layer.words[at : at + last - first + 2]
        if _LOWER_CASE_WORD.search(layer.text, words["start"][0], words["end"][-1]):
            found += range(first, last + 1)
    return found


def layer_of(view: View, texts: Sequence[str], words: Array, is_rough: bool) -> Layer:
    """A layer of words whose `start` and `end` are not yet set."""
    lengths = np.fromiter(map(len, texts), np.int32, len(texts))
    words["end"] = lengths.cumsum()
    words["start"] = words["end"] - lengths
    return Layer(view, "".join(texts), words, is_rough=is_rough)


def straighten(layer: Layer) -> None:
    """Take the slope out of a crooked scan."""
    words = layer.words
    run, rise = np.diff(words["left"]), -np.diff(words["baseline"])
    on_one_line = (run > words["size"][1:]) & (np.abs(rise) < 0.4 * words["size"][1:])
    if on_one_line.sum() < 20:
        return
    slopes = np.sort(rise[on_one_line] / run[on_one_line])
    skew = float(slopes[len(slopes) // 5 : -len(slopes) // 5].mean())
    if abs(skew) < 0.001:
        return
    shift = words["baseline"] * skew
    words["baseline"] += words["left"] * skew
    words["left"] -= shift
    words["right"] -= shift
    layer.view = layer.view._replace(skew=skew)
    layer.level_rules = [rule._replace(at=rule.at + skew * (rule.start + rule.end) / 2) for rule in layer.level_rules]
    layer.upright_rules = [
        rule._replace(at=rule.at - skew * (rule.start + rule.end) / 2) for rule in layer.upright_rules
    ]


def rows_of(pieces: Iterable[Piece]) -> list[list[Piece]]:
    """The pieces that share a line, from top to bottom and left to right. A raised marker shares its word's line."""
    rows: list[list[Piece]] = []
    main = None
    for piece in sorted(pieces, key=BASELINE):
        if (
            main
            and (below := piece.baseline - main.baseline) < piece.size
            and (below < _LEVEL or below <= _reach(main, piece))
        ):
            rows[-1].append(piece)
            if (piece.size > 1.1 * main.size and len(piece.text) > 1) or len(main.text) <= 3 < len(piece.text):
                main = piece
        else:
            rows.append([main := piece])
    for row in rows:
        if len(row) > 1:
            row.sort(key=LEFT)
    return rows


def _reach(above: Piece, piece: Piece) -> float:
    """How far below `above` the piece may stand on the same line."""
    if len(above.text) <= 4 and above.size < 0.9 * piece.size:
        return 0.65 * min(piece.size, 2 * above.size)
    return 0.45 * min(max(above.size, piece.size), 1.5 * min(above.size, piece.size))


def baseline_of(row: Sequence[Piece]) -> float:
    longest = row[0]
    for piece in row:
        if len(piece.text) > len(longest.text):
            longest = piece
    return longest.baseline


def text_of(row: Sequence[Piece]) -> str:
    return row[0].text if len(row) == 1 else " ".join([piece.text for piece in row])
