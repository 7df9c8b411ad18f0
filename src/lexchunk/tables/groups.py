"""What a group records about its documents, and how to read some of them back.

A group's documents are numbered by their row in its index: first those in the tables, then the shadowed ones. Rows of
every table lie in that order, so the index's counts lead from a document's number to its rows.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from lexchunk.storage import Storage
from lexchunk.tables.manifest import DOCUMENT_TABLES, Group
from lexchunk.tables.parquet import open_parquet, read_parquet, read_row_group
from lexchunk.tables.schemas import SCHEMAS

INDEX = pa.schema(
    [
        ("key", pa.binary(16)),  # a hash of doc_id
        ("doc_id", pa.string()),
        ("piece", pa.int32()),  # a row of SOURCES
        ("position", pa.int64()),
        ("record", pa.string()),
        ("content", pa.int64()),  # a hash of the raw record and the settings; 0 if the rows must not be reused
        ("chunks", pa.int32()),
        ("removed", pa.int32()),
        ("sections", pa.int32()),
        ("scanned_pages", pa.int32()),
        ("ocr_pages", pa.int32()),
        ("supplements", pa.int64()),  # a hash of its row of metadata and the OCR that it got; 0 for neither
        ("fields", pa.string()),  # the names in its row of metadata, as JSON; empty if it has none
        ("file", pa.string()),  # the path below the input
        ("chars", pa.int64()),
        ("text_hash", pa.int64()),  # from `documents.content_hash`; 0 if it has no chunks
    ]
)

UNKNOWN_FIELDS = '["*"]'
"""0.4.0 recorded only that a document had a row."""

SOURCES = pa.schema(
    [
        ("url", pa.string()),
        ("version", pa.int64()),  # a hash of the file's identity and the settings
        ("stamp", pa.uint32()),  # a hash of the file's identity alone; 0 in the first release
        ("offset", pa.int64()),  # roughly where in the file's text this piece of it lies
        ("length", pa.int64()),
        ("state", pa.int8()),
        ("documents", pa.int32()),
        ("chunks", pa.int32()),
        ("errors", pa.int32()),  # the errors file holds each piece's rows in turn, then the duplicates
    ]
)

DOCUMENT_SCHEMAS = {name: SCHEMAS[name] for name in DOCUMENT_TABLES}


def read_index(storage: Storage, group: Group, columns: Sequence[str] | None = None) -> pa.Table:
    schema = INDEX if columns is None else pa.schema(map(INDEX.field, columns))
    index = read_parquet(storage, group.files["index"], columns)
    if "fields" in schema.names and "fields" not in index.column_names:
        given = read_index(storage, group, ["key", "supplements", "ocr_pages"])
        had_row = (numbers(given, "supplements") != 0) & (numbers(given, "ocr_pages") == 0)
        index = index.append_column("fields", pa.array(np.where(had_row, UNKNOWN_FIELDS, "")))
    return _with_zeros(index, schema)


def read_sources(storage: Storage, group: Group) -> pa.Table:
    sources = read_parquet(storage, group.files["sources"])
    if "chunks" not in sources.column_names:
        index = read_index(storage, group, ["piece", "chunks"])
        sources = sources.append_column("chunks", pa.array(chunks_by_piece(index, len(sources))))
    return _with_zeros(sources, SOURCES)


def chunks_by_piece(index: pa.Table, pieces: int) -> NDArray[np.int32]:
    return np.bincount(numbers(index, "piece"), numbers(index, "chunks"), pieces).astype(np.int32)


def _with_zeros(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """The columns that an earlier release didn't write are 0, or empty."""
    for field in schema:
        if field.name not in table.column_names:
            zero = pa.scalar("" if field.type == pa.string() else 0, field.type)
            table = table.append_column(field, pa.repeat(zero, len(table)))
    return table.select(schema.names)


def numbers(table: pa.Table, column: str) -> NDArray[Any]:
    """A column of fixed-width values with no nulls, as a NumPy array."""
    array = table[column].combine_chunks()
    kind = np.dtype("S16" if pa.types.is_fixed_size_binary(array.type) else str(array.type))
    if not len(array):
        return np.empty(0, kind)
    return np.frombuffer(array.buffers()[1], kind, len(array), array.offset * kind.itemsize)


def read_documents(
    storage: Storage, group: Group, wanted: NDArray[Any], schemas: Mapping[str, pa.Schema] = DOCUMENT_SCHEMAS
) -> Iterator[tuple[NDArray[Any], dict[str, pa.Table]]]:
    """The rows of the documents numbered `wanted`, in order and a row group at a time, with their numbers."""
    index = read_index(storage, group, ["chunks", "removed", "sections"])
    rows = {name: numbers(index, name) for name in index.column_names}
    rows["documents"] = np.ones(len(index), np.int32)
    chosen = np.zeros(len(index), bool)
    chosen[wanted] = True
    for prefix, start, stop in (("", 0, group.documents), ("shadowed-", group.documents, len(index))):
        if not chosen[start:stop].any():
            continue
        with ExitStack() as stack:
            files = {
                name: stack.enter_context(open_parquet(storage, group.files[prefix + name]))
                for name in {*schemas, "documents"}
                if prefix + name in group.files
            }
            yield from _aligned(files, schemas, rows, chosen, start)


def _aligned(
    files: Mapping[str, pq.ParquetFile],
    schemas: Mapping[str, pa.Schema],
    rows: Mapping[str, NDArray[Any]],
    chosen: NDArray[Any],
    start: int,
) -> Iterator[tuple[NDArray[Any], dict[str, pa.Table]]]:
    """Each row group of `documents` has its match in the other tables, unless those documents have no rows there."""
    next_group = dict.fromkeys(schemas, 0)
    metadata = files["documents"].metadata
    for number in range(metadata.num_row_groups):
        span = slice(start, start + metadata.row_group(number).num_rows)
        tables = {}
        for name, schema in schemas.items():
            mask = np.repeat(chosen[span], rows[name][span])
            if mask.any():
                table = read_row_group(files[name], next_group[name], schema)
                tables[name] = table if mask.all() else table.filter(mask)
            else:
                tables[name] = schema.empty_table()
            next_group[name] += bool(len(mask))
        if chosen[span].any():
            yield start + np.flatnonzero(chosen[span]), tables
        start = span.stop
