"""Rows sorted into numbered buckets, on disk once they outgrow a little memory."""

import tempfile
import weakref
from collections import defaultdict
from typing import IO, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

MEMORY_BYTES = 4 << 20


class Buckets:
    def __init__(self, schema: pa.Schema) -> None:
        self._schema = schema
        self._unsorted: list[tuple[pa.Table, NDArray[Any]]] = []
        self._held: dict[int, list[pa.Table]] = defaultdict(list)
        self._held_bytes = 0
        self._file: IO[bytes] | None = None
        self._extents: dict[int, list[tuple[int, int]]] = defaultdict(list)

    def add(self, table: pa.Table, buckets: NDArray[Any] | int) -> None:
        self._unsorted.append((table, np.broadcast_to(buckets, len(table))))
        self._held_bytes += table.nbytes
        if self._held_bytes > MEMORY_BYTES:
            self._spill()

    def numbers(self) -> list[int]:
        """Of the buckets that have rows."""
        self._sort()
        return sorted({*self._held, *self._extents})

    def read(self, bucket: int) -> pa.Table:
        """Its rows in the order that they came."""
        self._sort()
        tables = [self._schema.empty_table()]
        for start, size in self._extents.get(bucket, ()):
            assert self._file is not None
            self._file.seek(start)
            batch = pa.ipc.read_record_batch(pa.py_buffer(self._file.read(size)), self._schema)
            tables.append(pa.Table.from_batches([batch]))
        return pa.concat_tables(tables + self._held.get(bucket, []))

    def _sort(self) -> None:
        if self._unsorted:
            tables, buckets = zip(*self._unsorted, strict=True)
            together, self._unsorted = pa.concat_tables(tables).combine_chunks(), []
            for bucket, rows in by_number(np.concatenate(buckets)):
                self._held[bucket].append(together.take(rows))

    def _spill(self) -> None:
        self._sort()
        if self._file is None:
            self._file = tempfile.TemporaryFile(prefix="lexchunk-")  # noqa: SIM115 - it lives as long as the buckets
            weakref.finalize(self, self._file.close)
        self._file.seek(0, 2)
        for bucket, tables in self._held.items():
            for batch in pa.concat_tables(tables).combine_chunks().to_batches():
                self._extents[bucket].append((self._file.tell(), self._file.write(batch.serialize())))
        self._held.clear()
        self._held_bytes = 0


def by_number(values: NDArray[Any]) -> list[tuple[int, NDArray[Any]]]:
    """Each distinct value, with the places where it occurs."""
    order = np.argsort(values, kind="stable")
    distinct, starts = np.unique(values[order], return_index=True)
    return list(zip(distinct.tolist(), np.split(order, starts[1:]), strict=False))
