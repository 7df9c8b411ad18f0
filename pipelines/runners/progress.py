"""A progress bar on a terminal, and a line now and then elsewhere."""

import logging
import sys
import time
from collections import Counter
from collections.abc import Mapping
from typing import Any, Self

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 10


class Progress:
    """Follows some tasks, given their sizes by name."""

    def __init__(self, label: str, sizes: Mapping[str, int]) -> None:
        self._label, self._sizes = label, sizes
        self._total = max(sum(sizes.values()), 1)
        self._done: Counter[str] = Counter()
        self._documents: Counter[str] = Counter()
        self._finished: set[str] = set()
        self._last_line = time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            from tqdm import tqdm

            shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
            self._bar = tqdm(total=self._total, desc=self._label, bar_format=shape, leave=False, smoothing=0.05)
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def advance(self, name: str, documents: int, size: int) -> None:
        self._documents[name] += documents
        self._done[name] = min(self._done[name] + size, self._sizes[name])
        self._show()

    def finish(self, name: str, *, quietly: bool = False) -> None:
        self._finished.add(name)
        self._done[name] = self._sizes[name]
        if self._bar is not None or not quietly:
            self._show()

    def restart(self, name: str) -> None:
        del self._documents[name], self._done[name]

    def log_line(self) -> None:
        self._last_line = time.monotonic()
        if self._bar is None:
            log.info("%s: %d%%, %s", self._label, 100 * self._done.total() // self._total, self._figures())

    def _show(self) -> None:
        if self._bar is not None:
            self._bar.set_postfix_str(self._figures(), refresh=False)
            self._bar.update(self._done.total() - self._bar.n)
        elif time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            self.log_line()

    def _figures(self) -> str:
        documents = f", {self._documents.total():,} documents" if self._documents else ""
        return f"{len(self._finished):,} of {len(self._sizes):,} units{documents}"
