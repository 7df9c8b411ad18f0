"""The listing as an Arrow table, which holds millions of files in little memory."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from lexchunk.errors import UsageError
from lexchunk.readers import is_whole_file

FILES = pa.schema(
    [
        ("url", pa.large_string()),
        ("root", pa.int32()),
        ("name", pa.large_string()),
        ("size", pa.int64()),
        ("stamp", pa.large_string()),
        ("version", pa.int64()),
        ("is_whole", pa.bool_()),
    ]
)


def to_file_table(
    batches: Iterable[tuple[int, str, Sequence[tuple[str, int, str, int]]]], *, one_root: bool
) -> pa.Table:
    """Sorted by URL, each file once. A batch is a root's number and URL, and files below it."""
    table = pa.Table.from_batches((_to_batch(*batch) for batch in batches), FILES)
    order = pc.sort_indices(table, [("url", "ascending"), ("name", "ascending")])
    for number, field in enumerate(FILES):  # one at a time, so that the table is never held twice
        table = table.set_column(number, field, table[number].take(order))
        pa.default_memory_pool().release_unused()
    if (repeated := _repeats(table["url"])).true_count:  # two inputs overlap
        table = table.filter(pc.invert(repeated))
    if not one_root:
        _check_ids(table)
    return table


def _to_batch(root: int, prefix: str, files: Sequence[tuple[str, int, str, int]]) -> pa.RecordBatch:
    names, sizes, stamps, versions = zip(*files, strict=True)
    urls, whole = [prefix + name for name in names], list(map(is_whole_file, names))
    return pa.record_batch([urls, [root] * len(files), names, sizes, stamps, versions, whole], schema=FILES)


def _repeats(column: pa.ChunkedArray) -> pa.BooleanArray:
    """Which values equal the one before."""
    return pa.concat_arrays([pa.array([False]), pc.equal(column[1:], column[:-1]).combine_chunks()])


def _check_ids(files: pa.Table) -> None:
    whole = files.select(["name", "url"]).filter(files["is_whole"])
    whole = whole.take(pc.sort_indices(whole["name"]))
    if len(whole) > 1 and (at := _repeats(whole["name"]).index(True).as_py()) > 0:
        first, second = whole.slice(at - 1, 2).to_pylist()
        raise UsageError(
            f"{first['url']} and {second['url']} would both have the id {first['name']!r}: "
            "name a folder above both as the input"
        )
