"""Writing and reading one Parquet file in a `Storage`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from lexchunk.errors import LexchunkError
from lexchunk.storage import Storage

# Statistics cost time, and gain nothing, on long values.
_LONG = frozenset({"text", "embed_text", "metadata", "message"})
# Compression does a dictionary's work sooner and better, unless a value is long and is repeated on every chunk.
_REPEATED = ["metadata"]


class ParquetSink:
    """A file that appears whole on `close`, or is abandoned on an error. Each `write` is one row group."""

    def __init__(self, storage: Storage, name: str, schema: pa.Schema) -> None:
        self._storage, self.name = storage, name
        self._draft = storage.draft(name)
        self._file = open(self._draft, "wb")  # noqa: SIM115 - it lives as long as the sink
        self._writer = pq.ParquetWriter(
            self._file,
            schema,
            compression="zstd",
            compression_level=1,
            use_dictionary=_REPEATED,
            write_statistics=[column for column in schema.names if column not in _LONG],
        )

    def write(self, table: pa.Table) -> None:
        if table.num_rows:
            self._writer.write_table(table, row_group_size=table.num_rows)

    def close(self) -> None:
        self._writer.close()
        self._file.close()
        self._storage.finish(self.name, self._draft)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        for step in (self._writer.close, self._file.close, lambda: os.unlink(self._draft)) if error else ():
            with suppress(OSError, ValueError):
                step()


@contextmanager
def open_parquet(storage: Storage, name: str) -> Iterator[pq.ParquetFile]:
    with storage.open(name) as stream:
        with _named_if_damaged(storage, name):
            file = pq.ParquetFile(stream, pre_buffer=False)
        yield file


def read_parquet(storage: Storage, name: str, columns: Sequence[str] | None = None) -> pa.Table:
    """A small file, in one request."""
    data = storage.read(name)
    with _named_if_damaged(storage, name):
        return pq.ParquetFile(pa.BufferReader(data), pre_buffer=False).read(columns, use_threads=False)


def read_row_group(file: pq.ParquetFile, number: int, schema: pa.Schema) -> pa.Table:
    """The columns of `schema`: null where the file, from an earlier release, lacks one."""
    present = set(file.schema_arrow.names)
    table = file.read_row_group(number, [name for name in schema.names if name in present], use_threads=False)
    columns = [table[item.name] if item.name in present else pa.nulls(len(table), item.type) for item in schema]
    return pa.Table.from_arrays(columns, schema=schema)


def row_groups(storage: Storage, name: str, schema: pa.Schema) -> Iterator[pa.Table]:
    with open_parquet(storage, name) as file:
        for number in range(file.num_row_groups):
            with _named_if_damaged(storage, name):
                table = read_row_group(file, number, schema)
            yield table


@contextmanager
def _named_if_damaged(storage: Storage, name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise LexchunkError(f"{storage.url_of(name)} is damaged ({error}): delete it and run the job again") from None
