"""Parquet: one record a row, whole or by row groups, reading only the columns that are used."""

from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from lexchunk.config import Config
from lexchunk.model.rows import Failure
from lexchunk.readers.decoding import decode_file
from lexchunk.readers.fields import columns_used, to_payload
from lexchunk.readers.limits import document_limit, too_large
from lexchunk.readers.raw import Origin, Part, RawRecord, Records, UnreadableError
from lexchunk.readers.streams import OpenFile, Watched

_BATCH_BYTES = 4 << 20
# A dictionary-encoded column is far larger in memory than its metadata says.
_MOST_BATCH_ROWS = 256


def split_parquet(stream: IO[bytes], size: int, target_bytes: int) -> list[Part] | None:
    source = Watched(stream, size)
    with source.reading("Parquet"):
        metadata = pq.ParquetFile(source).metadata
        sizes = [metadata.row_group(index).total_byte_size for index in range(metadata.num_row_groups)]
    if max(sizes, default=0) > 4 * target_bytes and len(sizes) == 1:
        return None  # pandas and pyarrow write up to a million rows as one group.
    parts, start, filled = [], 0, 0
    for index, group_size in enumerate(sizes):
        if filled and filled + group_size > target_bytes:
            parts.append(Part(start, index))
            start, filled = index, 0
        filled += group_size
    return [*parts, Part(start, len(sizes))]


def read_parquet(opened: OpenFile) -> Records:
    opened = opened.seekable()
    source, origin, config = Watched(opened.stream, opened.size), opened.origin, opened.config
    with source.reading("Parquet"):
        file = pq.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)
        columns = columns_used(tuple(file.schema_arrow.names), config)
        first, end = opened.part or (0, file.num_row_groups)
        position = sum(file.metadata.row_group(index).num_rows for index in range(first))
        for index in range(first, end):
            group = file.metadata.row_group(index)
            batch_size = min(max(_BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1), 1), _MOST_BATCH_ROWS)
            for batch in file.iter_batches(batch_size, row_groups=[index], columns=columns, use_threads=False):
                for row in _rows(batch):
                    yield _record(row, position, origin, config)
                    position += 1


def _rows(batch: pa.RecordBatch) -> list[dict[str, Any]]:
    try:
        return batch.to_pylist(maps_as_pydicts="lossy")  # type: ignore[no-any-return]
    except ValueError:
        columns = [_values(column) for column in batch.columns]
        return [dict(zip(batch.schema.names, row, strict=True)) for row in zip(*columns, strict=True)]


def _values(column: pa.Array) -> Any:
    """Copes with strings that aren't UTF-8, and with times finer than Python's."""
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        return column.cast(pa.large_binary()).to_pylist()
    if pa.types.is_temporal(column.type):
        return column.cast(pa.string()).to_pylist()
    return column.to_pylist(maps_as_pydicts="lossy")


def _record(row: dict[str, Any], position: int, origin: Origin, config: Config) -> RawRecord | Failure:
    place, encoding = f"row {position + 1}", "utf-8"
    for key, value in row.items():
        if isinstance(value, bytes):
            try:
                row[key], used = decode_file(value, config.encoding)
            except UnreadableError:
                continue
            encoding = encoding if used == "utf-8" else used
    payload = to_payload(row)
    if len(payload) > document_limit(config):
        return origin.failure(place, too_large(config))
    return origin.record(place, position, "record", encoding, payload)
