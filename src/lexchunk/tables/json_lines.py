"""Rows as JSON Lines, made a column at a time. The text is what `json.dumps` gives for each row, so it is ASCII."""

import json
from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

_SLICE_BYTES = 1 << 21
"""Memory stays small however long the rows are."""


def json_lines(batch: pa.RecordBatch) -> Iterator[str]:
    """Several whole lines at a time."""
    step = len(batch) * _SLICE_BYTES // (batch.nbytes + 1) + 1
    for start in range(0, len(batch), step):
        yield "\n".join([*_objects(batch.schema.names, batch.slice(start, step).columns).to_pylist(), ""])


def _objects(names: Iterable[str], columns: Iterable[pa.Array]) -> pa.Array:
    parts = [
        part for name, column in zip(names, columns, strict=True) for part in (", ", f'"{name}": ', _values(column))
    ]
    return pc.binary_join_element_wise("{", *parts[1:], "}", "")


def _values(column: pa.Array) -> pa.Array:
    if pa.types.is_struct(column.type):
        texts = _objects(column.type.names, column.flatten())
    elif pa.types.is_list(column.type):
        items = pa.ListArray.from_arrays(pc.subtract(column.offsets, column.offsets[0]), _values(column.flatten()))
        texts = pc.binary_join_element_wise("[", pc.binary_join(items, ", "), "]", "")
    elif pa.types.is_integer(column.type) or pa.types.is_boolean(column.type):
        texts = column.cast(pa.string())
    else:
        distinct = (column if pa.types.is_floating(column.type) else column.cast(pa.string())).dictionary_encode()
        texts = pa.array(map(json.dumps, distinct.dictionary.to_pylist()), pa.string()).take(distinct.indices)
    return pc.if_else(column.is_valid(), texts, "null") if column.null_count else texts
