"""Ends a worker process that overruns. Nothing gentler stops a regex or a C library that holds the interpreter."""

from __future__ import annotations

import faulthandler
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_lock = threading.Lock()
_deadlines: dict[object, float] = {}


@contextmanager
def exit_after(seconds: float | None) -> Iterator[None]:
    """End the process if the block takes longer. Threads may use it at once, though there is only one timer."""
    if seconds is None:
        yield
        return
    key = object()
    with _lock:
        _deadlines[key] = time.monotonic() + seconds
        _arm()
    try:
        yield
    finally:
        with _lock:
            del _deadlines[key]
            _arm()


def _arm() -> None:
    if _deadlines:
        left = max(min(_deadlines.values()) - time.monotonic(), 0.001)
        faulthandler.dump_traceback_later(left, exit=True, file=_nowhere())
    else:
        faulthandler.cancel_dump_traceback_later()


@cache
def _nowhere() -> int:
    return os.open(os.devnull, os.O_WRONLY)
