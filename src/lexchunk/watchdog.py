"""Ends a worker process that overruns. Nothing gentler stops a regex or a C library that holds the interpreter."""

import faulthandler
import os
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache

GRACE_SECONDS = 30
"""Time for a step that has reached its own time-out to say so and clean up."""

_lock = threading.Lock()
_deadlines: dict[int, float] = {}
"""By thread. The process has one timer, which is set for the earliest."""


@contextmanager
def exit_after(seconds: float | None) -> Iterator[None]:
    """End the process if the block takes longer. The clock of an enclosing block stops meanwhile."""
    if seconds is None:
        yield
        return
    start = time.monotonic()
    outer = _set_deadline(start + seconds)
    try:
        yield
    finally:
        _set_deadline(outer and outer + time.monotonic() - start)


def own_deadline(seconds: float) -> AbstractContextManager[None]:
    """For a step that enforces a time-out of its own, such as the OCR of one page: its time is not the document's.

    It does nothing outside a worker, so it never ends the process of someone who uses the library.
    """
    return exit_after(seconds + GRACE_SECONDS if threading.get_ident() in _deadlines else None)


def _set_deadline(deadline: float | None) -> float | None:
    """Gives this thread's previous deadline."""
    with _lock:
        previous = _deadlines.pop(threading.get_ident(), None)
        if deadline is not None:
            _deadlines[threading.get_ident()] = deadline
        if _deadlines:
            left = max(min(_deadlines.values()) - time.monotonic(), 0.001)
            faulthandler.dump_traceback_later(left, exit=True, file=_nowhere())
        else:
            faulthandler.cancel_dump_traceback_later()
    return previous


@cache
def _nowhere() -> int:
    return os.open(os.devnull, os.O_WRONLY)
