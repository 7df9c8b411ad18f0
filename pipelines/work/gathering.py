"""Brings the batches of each unit together, whatever order they come in, and however often."""

import pickle
import tempfile
from collections.abc import Iterator
from typing import IO, Generic, TypeVar

from lexchunk.errors import LexchunkError

from .rows import Rows
from .units import BatchId

T = TypeVar("T")

MEMORY_BYTES = 12 << 20


class UnitBatches(Generic[T]):
    """Something for each batch of one reading of a unit."""

    def __init__(self) -> None:
        self._parts: dict[int, T] = {}
        self._length: int | None = None

    def add(self, batch: BatchId, part: T) -> None:
        self._parts[batch.number] = part
        if batch.is_last:
            self._length = batch.number + 1

    @property
    def is_whole(self) -> bool:
        return len(self._parts) == self._length

    def take(self) -> Iterator[T]:
        """In order."""
        return map(self._parts.pop, sorted(self._parts))


class WaitingRows:
    """Rows that wait for the rest of their unit: in memory, or in a temporary file once there are many."""

    def __init__(self) -> None:
        self._readings: dict[str, UnitBatches[Rows | int]] = {}
        self._size = 0
        self._file: IO[bytes] | None = None

    def add(self, rows: Rows) -> Iterator[Rows] | None:
        """Gives all the rows of the unit, if these were the last that it lacked."""
        self._size += rows.size
        reading = self._readings.setdefault(rows.id.reading, UnitBatches())
        reading.add(rows.id, rows if self._size <= MEMORY_BYTES else self._set_down(rows))
        return self._take(rows.id.reading) if reading.is_whole else None

    def take_rest(self) -> Iterator[Rows]:
        for name in list(self._readings):
            yield from self._take(name)

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
        self._file, self._size = None, 0

    def _set_down(self, rows: Rows) -> int:
        try:
            self._file = self._file or tempfile.TemporaryFile(prefix="lexchunk-")  # noqa: SIM115 - `close` closes it
            place = self._file.seek(0, 2)
            pickle.dump(rows, self._file, pickle.HIGHEST_PROTOCOL)
            self._file.flush()
        except OSError as error:
            raise LexchunkError(f"cannot write to {tempfile.gettempdir()}: {error.strerror}: set TMPDIR") from None
        return place

    def _take(self, name: str) -> Iterator[Rows]:
        for part in self._readings.pop(name).take():
            if isinstance(part, Rows):
                yield part
            else:
                assert self._file is not None
                self._file.seek(part)
                yield pickle.load(self._file)
        if not self._readings:
            self.close()
