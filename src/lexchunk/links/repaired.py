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
        anchors = [paragraph.anchors for paragraph in paragraphs]
        self._anchors = np.fromiter(chain.from_iterable(anchors), int) + np.repeat(
            self.starts[:-1], [*map(len, anchors)]
        )
        self._origins = np.fromiter(chain.from_iterable(paragraph.origins for paragraph in paragraphs), int)

    @cached_property
    def words(self) -> Words:
        return Words(self.text)

    def paragraph_at(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def offsets(self, positions: ArrayLike) -> Integers:
        pieces = np.searchsorted(self._anchors, positions, "right") - 1
        return np.asarray(self._origins[pieces] + positions - self._anchors[pieces])

    def positions(self, offsets: ArrayLike) -> Integers:
        """An offset that is in no paragraph gives the last position before it, or -1."""
        order = np.argsort(self._origins, kind="stable")  # notes lie between the pieces of a paragraph
        places = np.searchsorted(self._origins[order], offsets, "right") - 1
        pieces, lasts = order[places], np.append(self._anchors[1:], len(self.text)) - 1
        positions = np.minimum(self._anchors[pieces] + offsets - self._origins[pieces], lasts[pieces])
        return np.where(places < 0, -1, positions)
