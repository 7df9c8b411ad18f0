"""A document's paragraphs as one text, so that each kind of link is found in one scan."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lexchunk.links.words import Integers, Words
from lexchunk.model.stages import Paragraph


class Pointer(NamedTuple):
    """Words of the repaired text, and their target."""

    start: int
    end: int
    target: str


class Repaired:
    """A *position* is in `text`, which has a line for each paragraph. An *offset* is in the source."""

    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self.paragraphs = paragraphs
        texts = [paragraph.text for paragraph in paragraphs]
        self.text = "\n".join([*texts, ""])
        self.starts = [0, *accumulate(len(text) + 1 for text in texts)]
        """Of each paragraph, and then the text's length."""
        self._anchors = [
            start + anchor
            for start, paragraph in zip(self.starts, paragraphs, strict=False)
            for anchor in paragraph.anchors
        ]
        self._origins = [*chain.from_iterable([paragraph.origins for paragraph in paragraphs])]
        self._pieces = np.array([self._anchors, self._origins])

    @cached_property
    def words(self) -> Words:
        return Words(self.text)

    def paragraph_at(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def offset(self, position: int) -> int:
        piece = bisect_right(self._anchors, position) - 1
        return self._origins[piece] + position - self._anchors[piece]

    def offsets(self, positions: Integers) -> Integers:
        anchors, origins = self._pieces
        return np.asarray(positions + (origins - anchors)[anchors.searchsorted(positions, "right") - 1])

    def positions(self, offsets: ArrayLike) -> Integers:
        """An offset that is in no paragraph gives the last position before it, or -1."""
        anchors, origins = self._pieces
        order = origins.argsort(kind="stable")  # notes lie between the pieces of a paragraph
        places = origins[order].searchsorted(offsets, "right") - 1
        pieces, lasts = order[places], np.append(anchors[1:], len(self.text)) - 1
        return np.where(places < 0, -1, np.minimum((anchors - origins)[pieces] + offsets, lasts[pieces]))
