"""The start of the graph: a unit is read into batches."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from lexchunk.documents import parse_safely
from lexchunk.model.rows import Failure
from lexchunk.readers import RawRecord
from lexchunk.tables.groups import read_index
from lexchunk.transforms.base import Batch
from lexchunk.watchdog import exit_after

from .fetching import Fetcher, Item
from .sandbox import Sandbox
from .spool import RECORD_COST
from .supplements import COLUMNS, Supplements
from .tasks import FileFault, Job, Unit, short_hash

BATCH_BYTES = 1 << 19


class Provenance(NamedTuple):
    """Where a document came from."""

    piece: int
    position: int
    record: str | None
    content: int
    file: str = ""
    scanned_pages: int = 0
    ocr_pages: int = 0
    supplements: int = 0
    fields: str = ""


@dataclass(frozen=True)
class BatchId:
    unit: Unit
    reading: str
    """Tells this reading of the unit from any other, whose batches may differ."""
    number: int
    is_last: bool


@dataclass(frozen=True)
class BatchContext:
    """What travels beside a batch's documents."""

    id: BatchId
    origins: tuple[Provenance, ...]
    reused: tuple[tuple[int, int, Provenance], ...]
    """Records that have not changed, each with the group and the number of the document that holds its rows."""
    faults: tuple[tuple[int, FileFault], ...]


def read_unit(job: Job, unit: Unit, careful: bool) -> Iterator[Batch]:
    deadline, reading = None if careful else job.config.document_timeout, os.urandom(8).hex()
    with Sandbox(job, unit) if careful else nullcontext() as sandbox:
        items, stored = _items(job, unit, sandbox), _StoredRecords(job, unit)
        files = [piece.name for piece in unit.pieces()]
        for number in count():
            draft = _BatchBuilder(job, files, stored, sandbox)
            with exit_after(deadline):
                while draft.size < BATCH_BYTES and (item := next(items, None)) is not None:
                    draft.add(*item)
            is_last = draft.size < BATCH_BYTES
            yield draft.batch(BatchId(unit, reading, number, is_last), deadline)
            if is_last:
                return


def _items(job: Job, unit: Unit, sandbox: Sandbox | None) -> Iterator[tuple[int, Item]]:
    pieces, left = unit.pieces(), job.limit
    if sandbox is not None and job.limit is None:
        pieces = [piece._replace(fault=piece.fault or sandbox.check_piece(piece)) for piece in pieces]
    for number, items in enumerate(Fetcher(job).each(pieces)):
        for item in items:
            yield number, item
            if left is not None and isinstance(item, RawRecord) and not (left := left - 1):
                return


class _BatchBuilder:
    """A batch that is being filled."""

    def __init__(self, job: Job, files: list[str], stored: _StoredRecords, sandbox: Sandbox | None) -> None:
        self._job, self._files, self._stored, self._sandbox = job, files, stored, sandbox
        self._documents: list[Any] = []
        self._origins: list[Provenance] = []
        self._reused: list[tuple[int, int, Provenance]] = []
        self._faults: list[tuple[int, FileFault]] = []
        self.size = 0

    def add(self, piece: int, item: Item) -> None:
        self.size += RECORD_COST
        if isinstance(item, FileFault):
            self._faults.append((piece, item))
        elif isinstance(item, Failure):
            self._documents.append(item)
            self._origins.append(Provenance(piece, 0, item.record, 0))
        else:
            self._add_record(piece, item)

    def batch(self, id: BatchId, deadline: float | None) -> Batch:
        context = BatchContext(id, tuple(self._origins), tuple(self._reused), tuple(self._faults))
        return Batch(tuple(self._documents), self.size, deadline, context=context)

    def _add_record(self, piece: int, raw: RawRecord) -> None:
        self.size += len(raw.payload)
        framing = f"{raw.source}\0{raw.name}\0{raw.format}\0{raw.encoding}\0{raw.locator is None}\0".encode()
        content = short_hash(self._job.fingerprint, framing, raw.payload)
        if (found := self._stored.claim(content)) is not None:
            self._reused.append((*found, Provenance(piece, raw.position, raw.locator, content)))
            return
        document = parse_safely(raw, self._job.config) if self._sandbox is None else self._sandbox.parse(raw)
        document, given = self._stored.supplements.add_to(document, file := self._files[piece])
        scans = (0, 0) if isinstance(document, Failure) else (document.scanned_pages, len(document.ocr_pages))
        self._documents.append(document)
        self._origins.append(Provenance(piece, raw.position, raw.locator, content, file, *scans, *given))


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
