"""What the scorer says of a line."""

from __future__ import annotations

import sys
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexchunk.layout.labels import Label
from lexchunk.layout.lines import Line, Sheet
from lexchunk.layout.run_in import RunIn

_START = attrgetter("start")


class Odds(NamedTuple):
    """The probability of each role."""

    body: float = 1
    heading: float = 0
    """A heading's first line."""
    continued: float = 0
    """A later line of a heading."""
    run_in: float = 0
    """It starts with a title, and goes on as text."""
    title: float = 0
    """The document's name."""
    front: float = 0
    """The rest of its cover or caption."""
    closing: float = 0
    contents: float = 0
    furniture: float = 0
    note: float = 0


ROLES = Odds._fields
BODY, HEADING, CONTINUED, RUN_IN, TITLE, FRONT, CLOSING, CONTENTS, FURNITURE, NOTE = range(len(ROLES))
SURE = 0.65
"""How sure the scorer must be for a line to leave the body."""
POSSIBLE = 0.25
"""A line that is this likely to start with a title ends the sections that it would end if it did."""
CERTAIN = np.eye(len(ROLES))
"""The odds of a line that surely has a role, by the role."""
Opened = tuple[Label | None, int, int, RunIn]
"""A stretch's label, where that starts, where the words after it do, and how a title would run in."""
_EMPTY = np.zeros(0, np.int64)


class LineOdds(NamedTuple):
    """Each field has a row for each stretch of lines that was scored."""

    starts: NDArray[Any] = _EMPTY
    chances: NDArray[Any] = _EMPTY
    """A column for each role."""
    roles: NDArray[Any] = _EMPTY
    """The role that it is taken to have."""
    titled: NDArray[Any] = _EMPTY
    """The probability that it starts with a title."""
    runs_in: NDArray[Any] = _EMPTY
    openings: Sequence[Opened] = ()
    firsts: frozenset[int] = frozenset()
    """The same as `starts`. Any other line only carries on the one above it."""

    @classmethod
    def all_body(cls, starts: NDArray[Any], openings: Sequence[Opened]) -> LineOdds:
        roles = np.full(len(starts), BODY)
        return cls(starts, CERTAIN[roles], roles, roles * 0.0, roles > BODY, openings, frozenset(starts.tolist()))

    def rows_at(self, offsets: ArrayLike) -> NDArray[Any]:
        return np.asarray(self.starts.searchsorted(offsets, "right") - 1)

    def of(self, line: Line) -> Odds:
        row = int(self.rows_at(line.start))
        return Odds._make(self.chances[row].tolist()) if row >= 0 else Odds()

    def lines_of(self, role: int, sheets: Sequence[Sheet]) -> Iterator[tuple[int, int, list[Line]]]:
        """For each stretch of that role: its row, the index of its sheet, and its lines that are still there."""
        rows = (self.roles == role).nonzero()[0]
        starts, ends = self.starts[rows], np.append(self.starts, sys.maxsize)[rows + 1]
        indexes = np.searchsorted([sheet.start for sheet in sheets], starts, "right") - 1
        for row, index, start, end in zip(*(column.tolist() for column in (rows, indexes, starts, ends)), strict=True):
            lines = sheets[index].lines
            if own := lines[bisect_left(lines, start, key=_START) : bisect_left(lines, end, key=_START)]:
                yield row, index, own
