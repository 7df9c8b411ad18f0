"""The net changes since some run, for keeping a vector store in step."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexchunk.errors import LexchunkError, UsageError
from lexchunk.storage import Storage, open_storage
from lexchunk.tables.buckets import Buckets
from lexchunk.tables.manifest import Manifest, read_manifest
from lexchunk.tables.parquet import open_parquet, read_row_group, row_groups
from lexchunk.tables.reading import Location, Options, committed, schema_of
from lexchunk.tables.schemas import SCHEMAS

BUCKET_ROWS = 250_000
BATCH_ROWS = 5_000

_CHUNKS, _CHANGES = SCHEMAS["chunks"], SCHEMAS["changes"]
SCHEMA = pa.schema([_CHANGES.field("change"), _CHANGES.field("run"), *_CHUNKS])
_PLACES = pa.schema([("chunk_id", pa.string()), ("file", pa.int32()), ("row_group", pa.int32()), ("row", pa.int32())])
_WANTED = pa.schema([*list(SCHEMA)[:2], *list(_PLACES)[2:]])


class Changes(Iterator[pa.RecordBatch]):
    """Batches of changes. Once all are applied, pass `run` as the next call's `since`."""

    def __init__(self, run: int, batches: Iterator[pa.RecordBatch]) -> None:
        self.run = run
        self._batches = batches

    def __next__(self) -> pa.RecordBatch:
        return next(self._batches)


def read_changes(output: Location, since: int = 0, *, resume: bool = True, storage_options: Options = None) -> Changes:
    """What differs between run `since` and the last one, each chunk at most once, in bounded memory.

    The columns are `change`, `run` and those of `chunks`; a removed chunk has only its `chunk_id` and `doc_id`.
    With `resume`, a chunk that came and went since then is given as `removed` too: a consumer that was interrupted may
    hold it. Raises `LexchunkError` if changes that far back are no longer kept; `since=0` always works.
    """
    storage = open_storage(output, storage_options)
    manifest = read_manifest(storage)
    if not 0 <= since <= manifest.run:
        raise UsageError(f"since must be from 0 to {manifest.run}, the last run of {storage.url}, not {since}")
    if 0 < since < manifest.changes_since:
        raise LexchunkError(
            f"the changes since run {since} have expired, and {storage.url} has only those since run "
            f"{manifest.changes_since}: empty your store, and read the changes since 0"
        )
    return Changes(manifest.run, _batches(storage, manifest, since, resume))


def _batches(storage: Storage, manifest: Manifest, since: int, resume: bool) -> Iterator[pa.RecordBatch]:
    with committed(storage, manifest, f"read the changes since run {since} again"):
        for table in _net_changes(storage, manifest, since, resume):
            yield from table.combine_chunks().to_batches(BATCH_ROWS)


def _net_changes(storage: Storage, manifest: Manifest, since: int, resume: bool) -> Iterator[pa.Table]:
    """Changes and the places of chunks meet in buckets by id. The rows wanted are then fetched file by file."""
    runs = [changes for changes in manifest.changes if changes.run > since and changes.files]
    if since and not runs:
        return
    # A chunk that changed was written again, so it lies in a later group.
    groups = [group for group in manifest.groups if group.run > since and group.chunks]
    files = [group.files["chunks"] for group in groups]
    rows = sum(sum(changes.counts.values()) for changes in runs) + sum(group.chunks for group in groups)
    count = rows // BUCKET_ROWS + 1
    logged, places, wanted = Buckets(_CHANGES), Buckets(_PLACES), Buckets(_WANTED)
    for table in _places(storage, files):
        places.add(table, buckets := _bucket_numbers(table, count))
        if since < manifest.changes_since:  # These stand for the changes that have expired.
            ids, size = table["chunk_id"], len(table)
            columns = [pa.repeat(manifest.changes_since, size), ids, pa.nulls(size), pa.repeat("added", size)]
            logged.add(pa.table(columns, schema=_CHANGES), buckets)
    for name in (name for changes in runs for name in changes.files):
        for table in row_groups(storage, name, _CHANGES):
            logged.add(table, _bucket_numbers(table, count))
    for bucket in range(count):
        net, found = _net(logged.read(bucket), since, resume), places.read(bucket)
        is_removed = pc.equal(net["change"], "removed")
        if len(removed := net.filter(is_removed)):
            yield _with_nulls(removed)
        net = net.filter(pc.invert(is_removed))
        found = found.take(pc.index_in(net["chunk_id"], found["chunk_id"]))
        if found["file"].null_count:
            raise LexchunkError(f"{storage.url} is damaged: its changes name chunks that it doesn't hold")
        columns = [net["change"], net["run"], found["row_group"], found["row"]]
        wanted.add(pa.table(columns, schema=_WANTED), found["file"].to_numpy())
    for number, name in enumerate(files):
        yield from _fetch(storage, name, wanted.read(number))


def _bucket_numbers(table: pa.Table, count: int) -> NDArray[Any]:
    if count == 1:
        return np.zeros(len(table), np.int64)
    return np.fromiter(map(zlib.crc32, table["chunk_id"].cast(pa.binary()).to_pylist()), np.int64, len(table)) % count


def _places(storage: Storage, files: Sequence[str]) -> Iterator[pa.Table]:
    for file, name in enumerate(files):
        for row_group, ids in enumerate(row_groups(storage, name, schema_of("chunks", ["chunk_id"]))):
            size = len(ids)
            columns = [ids["chunk_id"], np.full(size, file), np.full(size, row_group), np.arange(size)]
            yield pa.table(columns, schema=_PLACES)


def _net(logged: pa.Table, since: int, resume: bool) -> pa.Table:
    """One row for each chunk, from rows in the order of their runs."""
    if not len(logged):
        return logged
    logged = logged.take(pc.sort_indices(logged["chunk_id"])).combine_chunks()  # the sort is stable
    ids = logged["chunk_id"]
    firsts = np.flatnonzero(np.append(True, pc.not_equal(ids[1:], ids[:-1]).to_numpy()))
    lasts = np.append(firsts[1:], len(ids)) - 1
    added, removed, moved = (pc.equal(logged["change"], kind).to_numpy() for kind in ("added", "removed", "moved"))
    was_there, is_there = ~added[firsts] & bool(since), ~removed[lasts]
    kinds = np.select([~is_there, ~was_there, np.logical_and.reduceat(moved, firsts)], [0, 1, 2], 3)
    change = pa.array(["removed", "added", "moved", "updated"]).take(kinds)
    net = logged.take(lasts).set_column(_CHANGES.get_field_index("change"), "change", change)
    return net if resume else net.filter(was_there | is_there)


def _with_nulls(removed: pa.Table) -> pa.Table:
    columns = [removed[f.name] if f.name in _CHANGES.names else pa.nulls(len(removed), f.type) for f in SCHEMA]
    return pa.table(columns, schema=SCHEMA)


def _fetch(storage: Storage, name: str, wanted: pa.Table) -> Iterator[pa.Table]:
    if not len(wanted):
        return
    with open_parquet(storage, name) as file:
        for number in np.unique(wanted["row_group"].to_numpy()).tolist():
            some = wanted.filter(pc.equal(wanted["row_group"], number)).sort_by("row")
            chunks = read_row_group(file, number, _CHUNKS).take(some["row"])
            yield pa.table([some["change"], some["run"], *chunks.columns], schema=SCHEMA)
