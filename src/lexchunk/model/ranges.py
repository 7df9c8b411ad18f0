"""Arrays in which each item has an owner, as each link has a chunk."""

from collections.abc import Iterable
from itertools import pairwise, repeat
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Row = TypeVar("Row", bound=tuple[Any, ...])


def members(firsts: Integers, stops: Integers) -> tuple[Integers, Integers]:
    """For each number in each of those ranges: the index of its range, and the number."""
    counts = np.maximum(stops - firsts, 0)
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + (firsts - counts.cumsum() + counts)[owners]


def grouped(row: type[Row], columns: Iterable[NDArray[Any]], owners: Integers, count: int) -> list[tuple[Row, ...]]:
    """The rows of each of `count` owners. `owners` must be in order."""
    rows = tuple(map(tuple.__new__, repeat(row), zip(*[column.tolist() for column in columns], strict=True)))
    return [rows[first:stop] for first, stop in pairwise(owners.searchsorted(np.arange(count + 1)).tolist())]
