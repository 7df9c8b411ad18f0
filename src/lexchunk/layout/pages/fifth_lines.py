"""Margins that number only every fifth line, as in patents and in the transcripts and bills of the Commonwealth."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lexchunk.layout.lines import Line
from lexchunk.model.source import Mark

_STEP = 5
_NUMBER = re.compile(r"[1-9]?[05](?!\S)")
_FEWEST = 3


def fifth_line_marks(lines: Sequence[Line]) -> Iterator[Mark]:
    """A mark for each line of a numbered stretch. It is empty where no number is printed, and 0 if that is unknown."""
    for run in _runs(lines):
        # The rows of a table may count by fives too, and every fifth clause does. But the lines between have numbers.
        stretch = lines[run[0][0] : run[-1][0] + 1]
        if len(run) < _FEWEST or 2 * sum(line.text[0].isdecimal() for line in stretch) > len(stretch):
            continue
        for (first, number), (stop, _) in pairwise([*run, (min(len(lines), run[-1][0] + 1), 0)]):
            line = lines[first]
            yield Mark("removed", line.start, line.start + len(str(number)), "line_number", number)
            for other, value in zip(
                lines[first + 1 : stop], _between(lines[first + 1 : stop + 1], number), strict=False
            ):
                yield Mark("removed", other.start, other.start, "line_number", value)


def _runs(lines: Sequence[Line]) -> list[list[tuple[int, int]]]:
    """Positions and numbers that go up by five, at most five lines apart and in one column."""
    runs: list[list[tuple[int, int]]] = []
    for position, line in enumerate(lines):
        if not (match := _NUMBER.match(line.text)) or not (number := int(match[0])):
            continue
        before, last = runs[-1][-1] if runs else (-2 * _STEP, 0)
        if number == last + _STEP and position - before <= _STEP and abs(line.indent - lines[before].indent) <= 1:
            runs[-1].append((position, number))
        else:
            runs.append([(position, number)])
    return runs


def _between(lines: Sequence[Line], number: int) -> list[int]:
    """The numbers of the lines down to the next printed one, whether or not blank lines are counted."""
    if len(lines) == _STEP:
        return [number + step for step in range(1, _STEP)]
    values = []
    for line in lines:
        values.append(number := number + 1 + line.gap)
    return values if values and values[-1] - values[0] + lines[0].gap + 1 == _STEP else [0] * len(lines)
