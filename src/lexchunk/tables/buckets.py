"""Rows sorted into numbered buckets, on disk once they outgrow a little memory."""

from __future__ import annotations

import tempfile
from collections import defaultdict
from typing import IO, Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

MEMORY_BYTES = 16 << 20


class Buckets:
    def __init__(self, schema: pa.Schema) -> None:
        self._schema = schema
        self._held: dict[int, list[pa.Table]] = defaultdict(list)
        self._held_bytes = 0
        self._file: IO[bytes] | None = None
        self._extents: dict[int, list[tuple[int, int]]] = defaultdict(list)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._file is not None:
            self._file.close()

    def add(self, table: pa.Table, buckets: NDArray[Any]) -> None:
        for bucket, rows in by_number(buckets):
            self._held[bucket].append(table.take(rows))
        self._held_bytes += table.nbytes
        if self._held_bytes > MEMORY_BYTES:
            self._spill()

    def take(self, bucket: int) -> pa.Table:
        """Its rows in the order that they came."""
        tables = [self._schema.empty_table()]
        for start, size in self._extents.pop(bucket, ()):
            assert self._file is not None
            self._file.seek(start)
            batch = pa.ipc.read_record_batch(pa.py_buffer(self._file.read(size)), self._schema)
            tables.append(pa.Table.from_batches([batch]))
        return pa.concat_tables(tables + self._held.pop(bucket, []))

    def _spill(self) -> None:
        self._file = self._file or tempfile.TemporaryFile(prefix="lexchunk-")  # noqa: SIM115 - closed on exit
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
