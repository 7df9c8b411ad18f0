"""Asks pdfium the same question about many characters or objects, and gives the answers as an array.

A page needs a few thousand calls. With handles as plain addresses and the loop in `map`, each costs a third as much.
"""

from __future__ import annotations

import ctypes
from collections import deque
from collections.abc import Callable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

Array = NDArray[Any]


def address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


@cache
def function(name: str) -> Callable[..., Any]:
    """The pdfium function of that name, with an integer in place of each pointer."""
    declared = getattr(raw, name)
    types = (
        kind if isinstance(kind._type_, str) else ctypes.c_size_t for kind in (declared.restype, *declared.argtypes)
    )
    return ctypes.PYFUNCTYPE(*types)(address(declared))


def results(name: str, items: Sequence[int], owner: int | None = None, dtype: Any = np.int64) -> Array:
    """What the function returns for each item. `owner` is its first argument, if the items are indexes."""
    arguments = (items,) if owner is None else (repeat(owner), items)
    return np.fromiter(map(function(name), *arguments), dtype, len(items))


def structures(name: str, width: int, items: Sequence[int], owner: int | None = None) -> Array:
    """A row for each item, with the structure of `width` floats that the function fills."""
    return _filled(name, np.zeros((len(items), width), np.float32), 1, items, owner).astype(float)


def outputs(name: str, width: int, items: Sequence[int], dtype: Any = np.float32) -> Array:
    """A row for each item, with what the function writes through its last `width` arguments."""
    return _filled(name, np.zeros((len(items), width), dtype), width, items, None).astype(float)


def _filled(name: str, rows: Array, pointers: int, items: Sequence[int], owner: int | None) -> Array:
    if items:
        first = rows.ctypes.data
        targets = (range(first + n * rows.itemsize, first + rows.nbytes, rows.strides[0]) for n in range(pointers))
        arguments = (items,) if owner is None else (repeat(owner), items)
        deque(map(function(name), *arguments, *targets), maxlen=0)
    return rows
