"""Tells a store that is down from a file that is bad, in under a minute.

The libraries can't: s3fs alone waits six minutes on a server that accepts a request and never answers it.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import lru_cache
from typing import TypeVar

from lexchunk.storage.base import StoreDown
from lexchunk.watchdog import own_deadline

T = TypeVar("T")

SLOW_SECONDS = 15
"""When a request has taken this long, we ask the store whether it is there at all."""
ANSWER_SECONDS, RECHECK_SECONDS = 25, 3
"""How long it has to answer; less if it did not answer last time."""
MOST_FAILED_FILES = 3
"""A store that answers, but fails on so many files in a row, is as good as down."""
LONGEST_REQUEST = 600

_REFUSALS = (PermissionError, IsADirectoryError, NotADirectoryError, NotImplementedError, TypeError, ValueError)


def is_refusal(error: BaseException) -> bool:
    """The store answered, and would say the same again.

    gcsfs raises a plain `OSError` for a 403. So does s3fs for many a 400, with botocore's error as its cause.
    """
    response = getattr(error.__cause__, "response", None)
    answer = response.get("ResponseMetadata", {}) if isinstance(response, dict) else {}
    statuses = (getattr(error, name, None) for name in ("status", "status_code", "code"))
    status = answer.get("HTTPStatusCode") or next(filter(None, statuses), None)
    if isinstance(status, int) and 400 <= status < 500:
        return status not in (408, 429) and "RequestTimeout" not in str(error.__cause__)  # S3 sends that as a 400.
    return isinstance(error, _REFUSALS) or str(error).startswith("Forbidden")


class Health:
    """What this process knows of one store. `probe` is a cheap request to it, and `cause` opens an error."""

    def __init__(self) -> None:
        self._was_silent = False
        self.failed_files: set[str] = set()
        """Since the last file that could be read."""

    def wait_for(self, request: Callable[[], T], probe: Callable[[], object], cause: str) -> T:
        """The time spent waiting is not the document's."""
        with own_deadline(LONGEST_REQUEST):
            if self._was_silent:
                self._check(probe, cause)
            result = _in_background(request)
            while not _ends_within(result, SLOW_SECONDS):
                try:
                    self._check(probe, cause)
                except StoreDown:
                    if not result.done() or result.exception():
                        raise
            return result.result()

    def note_failure(self, name: str, probe: Callable[[], object], cause: str) -> None:
        """Raises `StoreDown`, unless the fault is that one file's."""
        self.failed_files.add(name)
        if len(self.failed_files) >= MOST_FAILED_FILES:
            raise StoreDown(f"{cause}: the store has failed on {MOST_FAILED_FILES} files in a row, so try again later")
        with own_deadline(ANSWER_SECONDS):
            self._check(probe, cause)

    def _check(self, probe: Callable[[], object], cause: str) -> None:
        answer = _in_background(probe)
        has_ended = _ends_within(answer, RECHECK_SECONDS if self._was_silent else ANSWER_SECONDS)
        error = answer.exception() if has_ended else TimeoutError()
        self._was_silent = not (error is None or isinstance(error, FileNotFoundError) or is_refusal(error))
        if self._was_silent:
            raise StoreDown(f"{cause}: the store is down or out of reach, so try again later")


@lru_cache(maxsize=256)
def health_of(url: str, options: str) -> Health:
    return Health()


def _in_background(function: Callable[[], T]) -> Future[T]:
    """An executor's threads would keep the process from ending until the library gave up."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(function())
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result


def _ends_within(result: Future[T], seconds: int) -> bool:
    """Counted a second at a time, so that a while in which our own process stood still counts as one."""
    return any(wait([result], 1).done for _ in range(seconds))
