"""Asks pdfium the same question about many characters or objects, and gives the answers as an array.

A page needs a few thousand calls. Most of a ctypes call's cost is in checking and converting its arguments, so these
calls take only integers and pointers that were made beforehand. The caller holds pdfium's lock, which also guards the
buffer that the answers are written to.
"""

from __future__ import annotations

import ctypes
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any, cast

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

Array = NDArray[Any]
Handle = ctypes.c_void_p
Items = Sequence[int] | Sequence[Handle]
"""Indexes in an owner, or objects. An address must be a `Handle`: as an integer it would be cut to 32 bits."""

_BATCH, _WIDEST_ROW = 1024, 6
_BUFFER = (ctypes.c_float * (_BATCH * _WIDEST_ROW))()
_ROWS = np.frombuffer(memoryview(_BUFFER), np.float32).reshape(_BATCH, _WIDEST_ROW)


def handle_of(pointer: Any) -> Handle:
    return ctypes.cast(pointer, Handle)


def handles(addresses: Array) -> list[Handle]:
    return list(map(Handle, addresses.tolist()))


@cache
def function(name: str) -> Callable[..., Any]:
    """The pdfium function of that name, with unchecked arguments. It gives an address in place of a pointer."""
    declared = getattr(raw, name)
    result = declared.restype if isinstance(declared.restype._type_, str) else ctypes.c_size_t
    bare: Any = ctypes.PYFUNCTYPE(result)(handle_of(declared).value or 0)
    bare.argtypes = None
    return cast("Callable[..., Any]", bare)


def results(name: str, items: Items, owner: Handle | None = None) -> Array:
    """What the function returns for each item."""
    return np.fromiter(map(function(name), *_arguments(items, owner)), np.int64, len(items))


def structures(name: str, width: int, items: Items, owner: Handle | None = None) -> Array:
    """A row for each item, with the structure of `width` floats that the function fills."""
    return _filled(name, width, 1, items, owner, np.float32)


def outputs(name: str, width: int, items: Items, dtype: Any = np.float32) -> Array:
    """A row for each item, with what the function writes through its last `width` arguments."""
    return _filled(name, width, width, items, None, dtype)


def _arguments(items: Items, owner: Handle | None) -> tuple[Iterable[Any], ...]:
    return (items,) if owner is None else (repeat(owner), items)


@cache
def _pointers(column: int) -> list[Any]:
    return [ctypes.byref(_BUFFER, (row * _WIDEST_ROW + column) * _ROWS.itemsize) for row in range(_BATCH)]


def _filled(name: str, width: int, pointers: int, items: Items, owner: Handle | None, dtype: Any) -> Array:
    answers = np.empty((len(items), width))
    for start in range(0, len(items), _BATCH):
        batch = items[start : start + _BATCH]
        rows = _ROWS[: len(batch)]
        rows.fill(0)  # A call that fails writes nothing.
        deque(map(function(name), *_arguments(batch, owner), *map(_pointers, range(pointers))), maxlen=0)
        answers[start : start + _BATCH] = rows.view(dtype)[:, :width]
    return answers
