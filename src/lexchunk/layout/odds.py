"""What the scorer says of a line."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from lexchunk.layout.lines import Line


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
POSSIBLE = 0.25
"""A line that is this likely to start with a title ends the sections that it would end if it did."""


class LineOdds(NamedTuple):
    starts: Sequence[int] = ()
    """Where each stretch of lines that was scored starts."""
    rows: Sequence[Any] | NDArray[Any] = ()

    def of(self, line: Line) -> Odds:
        index = bisect_right(self.starts, line.start)
        return Odds._make(self.rows[index - 1].tolist()) if index else Odds()
