"""Asks pdfium the same question about many characters or objects, and gives the answers as an array.

A page needs a few thousand calls. Most of a ctypes call's cost is in checking and converting its arguments, so these
calls take only integers and pointers that were converted beforehand. The caller holds pdfium's lock, which also guards
the buffer that the answers are written to.
"""

import ctypes
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import cycle, islice, repeat, starmap
from typing import Any, NewType, cast

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = Sequence[float]
"""A box as (left, bottom, right, top) in PDF space, or the six numbers of a matrix."""
Handle = NewType("Handle", object)
"""An address, ready to be passed. As an integer it would be cut to 32 bits."""
handle = cast("Callable[[int], Handle]", ctypes.c_void_p.from_param)

PDFIUM = threading.Lock()
"""pdfium may be used by one thread at a time, even on different documents."""
_BATCH, _WIDEST_ROW = 1024, 8
_BUFFER = (ctypes.c_float * (_BATCH * _WIDEST_ROW))()
_INTEGERS = (ctypes.c_int32 * _WIDEST_ROW).from_buffer(_BUFFER)
_ROWS = np.frombuffer(memoryview(_BUFFER), np.float32).reshape(_BATCH, _WIDEST_ROW)
_NO_NAME = bytes(32)
_NAME = ctypes.create_string_buffer(len(_NO_NAME))
_FIRST_ROW = [ctypes.byref(_BUFFER, column * _ROWS.itemsize) for column in range(_WIDEST_ROW)]


@contextmanager
def open_pdf(data: bytes) -> Iterator[pdfium.PdfDocument]:
    with PDFIUM:
        document = pdfium.PdfDocument(data)
    try:
        yield document
    finally:
        with PDFIUM:
            document.close()


def address_of(pointer: Any) -> int:
    return ctypes.c_size_t.from_buffer_copy(pointer).value


def handles(addresses: Array) -> list[Handle]:
    return list(map(handle, addresses.tolist()))


@cache
def function(name: str, has_result: bool = True) -> Callable[..., Any]:
    """The pdfium function of that name, with unchecked arguments. It gives an address in place of a pointer."""
    declared = getattr(raw, name)
    result = declared.restype if isinstance(getattr(declared.restype, "_type_", ""), str) else ctypes.c_size_t
    bare: Any = ctypes.PYFUNCTYPE(result if has_result else None)(address_of(declared))
    bare.argtypes = None
    return cast("Callable[..., Any]", bare)


def results(name: str, *arguments: Sequence[object]) -> Array:
    """What the function returns, called with one item of each sequence at a time."""
    return np.fromiter(_calls(function(name), *arguments), np.int64, len(arguments[0]))


def outputs(
    name: str, width: int, *arguments: Sequence[object], pointers: int | None = None, dtype: Any = np.float32
) -> Array:
    """A row for each call, with what the function writes. It fills a structure if it takes fewer `pointers`."""
    step, count = np.dtype(dtype).itemsize // _ROWS.itemsize, len(arguments[0])
    columns = (cycle(_column(index * step)) for index in range(pointers or width))
    calls, answers = _calls(function(name, has_result=False), *arguments, *columns), np.empty((count, width), order="F")
    for start in range(0, count, _BATCH):
        rows = _ROWS[: count - start]
        rows.fill(0)  # A call that fails writes nothing.
        deque(islice(calls, _BATCH), maxlen=0)
        answers[start : start + _BATCH] = rows.view(dtype)[:, :width]
    return answers


def floats(name: str, width: int, item: Handle, pointers: int | None = None) -> list[float]:
    """What the function writes for one object. It fills a structure if it takes fewer `pointers` than that."""
    return _BUFFER[:width] if function(name)(item, *_FIRST_ROW[: pointers or width]) else [0.0] * width


def integers(name: str, width: int, item: Handle) -> list[int]:
    return _INTEGERS[:width] if function(name)(item, *_FIRST_ROW[:width]) else [0] * width


def string(name: str, address: int) -> str:
    """The short UTF-16 string that the function writes for one object. Some also write its length."""
    _NAME.raw = _NO_NAME
    function(name)(handle(address), _NAME, len(_NO_NAME), _FIRST_ROW[0])
    return _decoded(_NAME.raw)


@lru_cache(maxsize=256)
def _decoded(name: bytes) -> str:
    return name.decode("utf-16-le", "replace").rstrip("\0")


def long_string(name: str, *arguments: object) -> str:
    """The UTF-16 string of any length that the function writes, on one line."""
    get = getattr(raw, name)
    buffer = (ctypes.c_ushort * (get(*arguments, None, 0) // 2))()
    get(*arguments, buffer, 2 * len(buffer))
    return " ".join(bytes(buffer).decode("utf-16-le", "replace").replace("\0", " ").split())


def parts(whole: Handle, count: str, get: str) -> Iterator[int]:
    """The address of each part, given the functions that count them and that get one."""
    return _calls(function(get), repeat(whole), range(function(count)(whole)))


def _calls(call: Callable[..., Any], *arguments: Iterable[object]) -> Iterator[Any]:
    """`map` would make a new tuple for each call, where `zip` uses the same one again."""
    return starmap(call, zip(*arguments, strict=False))


@cache
def _column(column: int) -> list[Any]:
    return [ctypes.byref(_BUFFER, (row * _WIDEST_ROW + column) * _ROWS.itemsize) for row in range(_BATCH)]
