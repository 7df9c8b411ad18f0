"""The two ends of the graph: a unit is read into batches, and its batches are written as a group."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from lexchunk.errors import LexchunkError
from lexchunk.model.rows import Failure
from lexchunk.model.stages import Validated
from lexchunk.readers import RawRecord
from lexchunk.tables.building import to_table, to_tables
from lexchunk.tables.groups import INDEX, numbers, read_documents, read_index
from lexchunk.tables.writing import GroupWriter
from lexchunk.transforms.base import Batch
from lexchunk.watchdog import exit_after

from .fetching import Fetcher, Item
from .sandbox import Sandbox, parse_safely
from .spool import RECORD_COST
from .supplements import COLUMNS, Supplements
from .tasks import FileFault, Job, ReadState, Unit, short_hash, stamp_hash, write_receipt

BATCH_BYTES = 1 << 19
_STATE_AFTER = {"truncated": ReadState.CUT_SHORT, "timeout": ReadState.TIMED_OUT}


class Origin(NamedTuple):
    """Where a document came from."""

    piece: int
    position: int
    record: str | None
    content: int
    scanned_pages: int = 0
    ocr_pages: int = 0
    supplements: int = 0


@dataclass
class Context:
    """What travels beside a batch's documents."""

    unit: Unit
    number: int
    origins: list[Origin] = field(default_factory=list)
    reused: list[tuple[int, int, Origin]] = field(default_factory=list)
    """Records that have not changed, each with the group and the number of the document that holds its rows."""
    faults: list[tuple[int, FileFault]] = field(default_factory=list)
    size: int = 0
    is_last: bool = False


def read_unit(job: Job, unit: Unit, careful: bool) -> Iterator[Batch]:
    deadline = None if careful else job.config.document_timeout
    with Sandbox(job) if careful else nullcontext() as sandbox:
        items, stored = _items(job, unit, sandbox), _StoredRecords(job, unit)
        context, count = Context(unit, 0), 0
        while not context.is_last:
            context, documents = Context(unit, count), []
            with exit_after(deadline):
                for piece, item in items:
                    if (document := _take(job, piece, item, context, stored, sandbox)) is not None:
                        documents.append(document)
                    if context.size >= BATCH_BYTES:
                        break
                else:
                    context.is_last = True
            count += 1
            yield Batch(documents, deadline, context=context)


def _items(job: Job, unit: Unit, sandbox: Sandbox | None) -> Iterator[tuple[int, Item]]:
    pieces, left = unit.pieces(), job.limit
    if sandbox is not None and job.limit is None:
        pieces = [piece._replace(fault=piece.fault or sandbox.check_piece(piece)) for piece in pieces]
    for number, items in enumerate(Fetcher(job).each(pieces)):
        for item in items:
            yield number, item
            if left is not None and isinstance(item, RawRecord) and not (left := left - 1):
                return


def _take(job: Job, piece: int, item: Item, context: Context, stored: _StoredRecords, sandbox: Sandbox | None) -> Any:
    """Note the item in `context`, and give what the stages are to work on, if anything."""
    context.size += RECORD_COST
    if isinstance(item, FileFault):
        context.faults.append((piece, item))
        return None
    if isinstance(item, Failure):
        context.origins.append(Origin(piece, 0, item.record, 0))
        return item
    context.size += len(item.payload)
    framing = f"{item.source}\0{item.name}\0{item.format}\0{item.encoding}\0{item.locator is None}\0".encode()
    content = short_hash(job.fingerprint, framing, item.payload)
    if (found := stored.claim(content)) is not None:
        context.reused.append((*found, Origin(piece, item.position, item.locator, content)))
        return None
    document = parse_safely(job, item) if sandbox is None else sandbox.parse(item)
    document, given = stored.supplements.add_to(document)
    scans = (0, 0) if isinstance(document, Failure) else (document.scanned_pages, len(document.ocr_pages))
    context.origins.append(Origin(piece, item.position, item.locator, content, *scans, given))
    return document


class _StoredRecords:
    """The records whose rows the unit's reusable groups hold."""

    def __init__(self, job: Job, unit: Unit) -> None:
        output, self.supplements = job.open_output(), Supplements.for_worker(job)
        contents = [self.supplements.reusable_contents(read_index(output, group, COLUMNS)) for group in unit.reusable]
        self._edges = np.cumsum([0, *map(len, contents)])
        together = np.concatenate([np.empty(0, np.int64), *contents])
        self._order = np.argsort(together)
        self._sorted = together[self._order]
        self._claimed = np.zeros(len(together), bool)

    def claim(self, content: int) -> tuple[int, int] | None:
        """The group and the document's number in it. Each is given out once, as a file may hold a record twice."""
        if not len(self._sorted):
            return None
        at = self._sorted.searchsorted(content)
        if at == len(self._sorted) or self._sorted[at] != content or self._claimed[at]:
            return None
        self._claimed[at] = True
        holder = int(self._edges.searchsorted(self._order[at], "right")) - 1
        return holder, int(self._order[at] - self._edges[holder])


class UnitWriter:
    """Takes one unit's batches, in order. The last one makes it write the receipt."""

    def __init__(self, job: Job, unit: Unit) -> None:
        self._job, self._unit, self._output = job, unit, job.open_output()
        self._pieces, fetcher = unit.pieces(), Fetcher(job)
        self._urls = [fetcher.url(piece) for piece in self._pieces]
        self._states = [ReadState.READ] * len(self._pieces)
        self._group = GroupWriter(self._output, job.files, unit.name)
        self._reused: dict[int, list[pa.Table]] = defaultdict(list)
        self._counts: Counter[str] = Counter()
        self._batches = 0

    def write(self, batch: Batch) -> None:
        context: Context = batch.context
        if context.number != self._batches:
            raise LexchunkError("this runner separated a unit's batches: lexchunk needs one that fuses its DoFns")
        self._batches += 1
        self._counts.update(batch.counts)
        documents, failures = [], []
        for origin, result in zip(context.origins, batch.documents, strict=True):
            if isinstance(result, Failure):
                failures.append((origin.piece, result))
                self._note(origin.piece, _STATE_AFTER.get(result.reason, ReadState.READ))
            elif batch.is_unfinished:
                documents.append((origin._replace(content=0), result))
                self._note(origin.piece, ReadState.UNFINISHED)
            else:
                documents.append((origin, result))
        for piece, fault in context.faults:
            failures.append((piece, Failure(self._urls[piece], None, None, fault.reason, fault.message)))
            self._note(piece, fault.state)
        failures += self._write_storable(documents) if documents else []
        if failures:
            pieces, rows = zip(*failures, strict=True)
            self._group.add_errors(to_table("errors", list(map(_storable, rows))), np.array(pieces, np.int32))
        self._remember_reused(context.reused)
        if context.is_last:
            self._finish()

    def abandon(self) -> None:
        self._group.abandon()

    def _note(self, piece: int, state: ReadState) -> None:
        self._states[piece] = max(self._states[piece], state)

    def _write_storable(self, pairs: Sequence[tuple[Origin, Validated]]) -> list[tuple[int, Failure]]:
        """Gives the failures of documents with a value that Arrow refuses, such as a lone surrogate."""
        try:
            tables = _to_rows(pairs)
        except (ValueError, TypeError, OverflowError) as error:
            if len(pairs) > 1:
                return [failure for pair in pairs for failure in self._write_storable([pair])]
            ((origin, document),) = pairs
            source = document.source
            message = f"lexchunk cannot store this document ({type(error).__name__}: {error!s:.200})"
            return [(origin.piece, Failure(source.source, origin.record, source.doc_id, "internal_error", message))]
        self._group.add(*tables)
        self._counts["processed_documents"] += len(pairs)
        return []

    def _remember_reused(self, reused: Sequence[tuple[int, int, Origin]]) -> None:
        schema = pa.schema([("number", pa.int64()), *map(INDEX.field, ("piece", "position", "record"))])
        for holder in {holder for holder, _, _ in reused}:
            rows = [(number, *origin[:3]) for found, number, origin in reused if found == holder]
            self._reused[holder].append(pa.table(list(zip(*rows, strict=True)), schema=schema))

    def _copy_reused(self) -> None:
        for holder, parts in self._reused.items():
            group, claims = self._unit.reusable[holder], pa.concat_tables(parts).sort_by("number")
            index = read_index(self._output, group).take(claims["number"])
            for name in claims.column_names[1:]:
                index = index.set_column(INDEX.get_field_index(name), name, claims[name])
            done = 0
            for found, tables in read_documents(self._output, group, numbers(claims, "number")):
                self._group.add(tables, index.slice(done, len(found)))
                done += len(found)

    def _finish(self) -> None:
        self._copy_reused()
        sources = {name: [getattr(piece, name) for piece in self._pieces] for name in ("version", "offset", "length")}
        sources["stamp"] = [stamp_hash(piece.stamp) for piece in self._pieces]
        group = self._group.close({**sources, "url": self._urls, "state": list(map(int, self._states))})
        provisional = ReadState.MISSED in self._states or ReadState.UNFINISHED in self._states
        receipt = {"group": group, "counts": self._counts, "files": [*group.files.values()], "provisional": provisional}
        write_receipt(self._job, self._unit.name, receipt)


def _to_rows(pairs: Sequence[tuple[Origin, Validated]]) -> tuple[dict[str, pa.Table], pa.Table]:
    """The tables, and the index."""
    origins, documents = zip(*pairs, strict=True)
    index = dict(zip(Origin._fields, zip(*origins, strict=True), strict=True))
    index["doc_id"] = tuple(document.source.doc_id for document in documents)
    index["key"] = tuple(hashlib.blake2b(doc_id.encode(), digest_size=16).digest() for doc_id in index["doc_id"])
    index["chunks"] = tuple(document.chunk_count for document in documents)
    index["removed"] = tuple(document.removed_count for document in documents)
    index["sections"] = tuple(document.section_count for document in documents)
    return to_tables(documents), pa.table(index, schema=INDEX)


def _storable(failure: Failure) -> Failure:
    values = (failure.source, failure.record, failure.doc_id, failure.reason, failure.message)
    return Failure(*(value and value.encode("utf-8", "backslashreplace").decode() for value in values))  # type: ignore[arg-type]
