"""How the files to be read are divided into units of work."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexchunk.readers import is_whole_file, split_file
from lexchunk.storage import StorageError
from lexchunk.tables.manifest import Group

from ..work.spool import Spool
from ..work.tasks import LARGEST_UNIT, SMALLEST_UNIT, FilePiece, Job, Unit, task_name
from .file_table import FileTable
from .stored_pieces import StoredPieces

WANTED_UNITS = 64
"""Enough that the last few don't leave most workers idle."""
SPOOL_UNITS = 4
"""A file that can't be split is spooled if it is longer than this many units."""
FILE_COST = 1500
"""Opening a file takes about as long as chunking this many bytes."""
MOST_REUSED_GROUPS = 16
_COMPRESSED = (".gz", ".gzip", ".tgz", ".bz2", ".tbz2", ".xz", ".txz", ".zst", ".zstd", ".zip", ".parquet", ".docx")


@dataclass(frozen=True)
class Plan:
    stored: StoredPieces
    """What the committed version holds."""
    to_read: NDArray[np.bool_]
    """For each listed file."""
    units: list[Unit]
    spools: list[Spool]
    """Each gives further units."""
    planner: Planner


def make_plan(job: Job, stored: StoredPieces, files: FileTable, to_read: NDArray[np.bool_], run: int) -> Plan:
    """`run` is the last one committed."""

    def wanted() -> Iterator[tuple[int, FilePiece]]:
        for row, _, root, name, size, stamp, version in files.select(to_read):
            expansion = 4 if name.lower().endswith(_COMPRESSED) else 1
            yield row, FilePiece(root, name, size, stamp, version, size * expansion + FILE_COST)

    if job.limit is not None:
        planner = Planner(job, run, stored, LARGEST_UNIT)
        first = [piece for _, piece in islice(wanted(), 2 * job.limit + 100)]  # a few files may hold no document
        return Plan(stored, to_read, [planner.unit(first, [])], [], planner)
    planner = Planner(job, run, stored, min(unit_size(job, sum(piece.length for _, piece in wanted())), LARGEST_UNIT))
    tasks = list(planner.divide(wanted()))
    units, spools = [t for t in tasks if isinstance(t, Unit)], [t for t in tasks if isinstance(t, Spool)]
    return Plan(stored, to_read, units, spools, planner)


def unit_size(job: Job, total: int) -> int:
    """It never depends on the workers, so that a run can be resumed with more of them."""
    if job.config.unit_mb is not None:
        return int(job.config.unit_mb * 1e6)
    return min(max(1 << (total // WANTED_UNITS).bit_length(), SMALLEST_UNIT), LARGEST_UNIT)


class Planner:
    def __init__(self, job: Job, base_run: int, stored: StoredPieces, target: int) -> None:
        self._job, self._base_run, self._stored, self._target = job, base_run, stored, target
        self._by_file = np.argsort(stored.file, kind="stable").astype(np.int32)
        self._sorted_files = stored.file[self._by_file]

    def divide(self, files: Iterable[tuple[int, FilePiece]]) -> Iterator[Unit | Spool]:
        """Large files are split or spooled, and small ones packed together."""
        pack: list[FilePiece] = []
        rows: list[int] = []
        size = 0
        for row, file in files:
            if file.length > self._target and (tasks := self._divide_file(row, file)):
                yield from tasks
                continue
            if pack and size + file.length > 2 * self._target:
                yield self.unit(pack, self._pieces_of(rows))
                pack, rows, size = [], [], 0
            pack.append(file)
            rows.append(row)
            size += file.length
            # Where a pack ends depends on its last file, so that one more file changes few packs and a resume finds
            # the receipts of the others.
            if size >= self._target * 3 // 4 and file.version % (self._target // 4 + 1) < file.length:
                yield self.unit(pack, self._pieces_of(rows))
                pack, rows, size = [], [], 0
        if pack:
            yield self.unit(pack, self._pieces_of(rows))

    def units_of(self, row: int, pieces: Sequence[FilePiece]) -> list[Unit]:
        """One unit for each piece of one file. An edit shifts records only a little, so their old rows lie nearby."""
        stored = self._pieces_of([row])
        starts, ends = self._stored.offset[stored], self._stored.offset[stored] + self._stored.length[stored]
        reaches = ((piece, piece.offset - piece.length, piece.offset + 2 * piece.length) for piece in pieces)
        return [self.unit([piece], stored[(starts < last) & (ends > first)]) for piece, first, last in reaches]

    def unit(self, pieces: Sequence[FilePiece], stored: Sequence[int] | NDArray[Any]) -> Unit:
        identity = [(self._job.roots[p.root], p.version, p.part, p.spool, p.fault) for p in pieces]
        return Unit.of(self._name("u", identity), pieces, self._reusable_groups(np.asarray(stored, np.int64)))

    def _divide_file(self, row: int, file: FilePiece) -> Sequence[Unit | Spool]:
        if is_whole_file(file.name):
            return []
        root, target = self._job.open_root(file.root), max(self._target * file.size // file.length, 1)
        try:
            parts = []
            if root.has_ranges(file.name):
                parts = split_file(lambda: root.open(file.name), file.name, file.size, target, self._job.config) or []
        except (OSError, StorageError):
            return []  # the worker will meet the same fault, and record it
        if len(parts) > 1 and file.length // len(parts) <= SPOOL_UNITS * self._target:
            length = file.length // len(parts)
            pieces = [file._replace(part=part, offset=n * length, length=length) for n, part in enumerate(parts)]
            return self.units_of(row, pieces)
        if file.length > SPOOL_UNITS * self._target:
            name = self._name("s", self._job.roots[file.root], file.version, self._target)
            return [Spool(name, row, file, self._target)]
        return []

    def _pieces_of(self, rows: Sequence[int]) -> NDArray[Any]:
        """The committed pieces of these files."""
        if not len(self._by_file):
            return self._by_file
        files = np.array(rows, np.int32)  # Given wider numbers, NumPy would copy the array that it searches.
        firsts, lasts = self._sorted_files.searchsorted(files), self._sorted_files.searchsorted(files, "right")
        return np.concatenate([self._by_file[first:last] for first, last in zip(firsts, lasts, strict=True)])

    def _reusable_groups(self, stored: NDArray[Any]) -> list[Group]:
        if self._job.full:
            return []
        holders = self._stored.group_of(stored[self._stored.documents[stored] > 0])
        groups, counts = np.unique(holders, return_counts=True)
        fullest = groups[np.argsort(-counts, kind="stable")][:MOST_REUSED_GROUPS]
        return [self._stored.groups[number] for number in fullest]

    def _name(self, kind: str, *identity: object) -> str:
        job, run = self._job, self._base_run
        return task_name(kind, run, job.full, job.limit, job.config.document_timeout, job.supplements, identity)
