"""Decides, from the groups' small indexes alone, which documents the new version holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexchunk.storage import Storage
from lexchunk.tables.buckets import by_number
from lexchunk.tables.groups import numbers, read_index
from lexchunk.tables.manifest import Group

from ..plan.stored_pieces import StoredPieces
from ..work.tasks import ReadState


class PieceFate(IntEnum):
    DROPPED = 0
    KEPT = 1
    NOTICE = 2
    """Only its last error row is kept, to say why the file's contents were not taken."""


class DocumentFate(IntEnum):
    DROPPED = 0
    SHOWN = 1
    SHADOWED = 2


@dataclass(frozen=True)
class GroupFate:
    """What becomes of one group."""

    group: Group
    pieces: NDArray[np.int8]
    documents: NDArray[np.int8]
    is_intact: bool
    """Its files can stay as they are."""

    @property
    def is_dropped(self) -> bool:
        return not self.pieces.any()

    def shown_before(self) -> NDArray[np.bool_]:
        return np.arange(len(self.documents)) < (self.group.documents if self.group.run else 0)

    def shown_after(self) -> NDArray[np.bool_]:
        shown: NDArray[np.bool_] = self.documents == DocumentFate.SHOWN
        return shown


@dataclass(frozen=True)
class Fates:
    groups: list[GroupFate]
    files_kept: int
    """Files that have gone bad, and keep their earlier rows."""


def decide_fates(
    output: Storage,
    old: StoredPieces,
    fresh_groups: Sequence[Group],
    files: pa.Table,
    read: NDArray[np.bool_],
    keep: bool,
) -> Fates:
    """`read` says which files this run read. `keep` lets a file that has gone bad keep its rows."""
    fresh = StoredPieces(output, fresh_groups, files)
    old_fates, fresh_fates, files_kept = _piece_fates(old, fresh, read, keep)
    entries = [
        _Entry(group, fates[stored.of_group(number)], stored, stored.of_group(number))
        for stored, fates in ((old, old_fates), (fresh, fresh_fates))
        for number, group in enumerate(stored.groups)
    ]
    if not fresh_groups and (old_fates == PieceFate.KEPT).all():
        return Fates([entry.fate(entry.as_it_is()) for entry in entries], 0)
    fates = _document_fates(output, entries)
    return Fates([entry.fate(fate) for entry, fate in zip(entries, fates, strict=True)], files_kept)


def _piece_fates(
    old: StoredPieces, fresh: StoredPieces, read: NDArray[np.bool_], keep: bool
) -> tuple[NDArray[np.int8], NDArray[np.int8], int]:
    void = fresh.any_by_file(fresh.state >= ReadState.UNREADABLE)
    # A file whose rows already come from a cut version, such as a log that is still being written, was never good.
    taken = np.zeros(old.gone + 1, np.int64)
    taken[old.file[old.documents > 0]] = old.version[old.documents > 0]
    was_cut = old.any_by_file((old.state == ReadState.CUT_SHORT) & (old.version == taken[old.file]))
    newly_cut = fresh.any_by_file(fresh.state == ReadState.CUT_SHORT) & ~was_cut
    all_bad = fresh.any_by_file(fresh.errors > 0) & ~fresh.any_by_file(fresh.documents > 0)
    keeps_old = (void | newly_cut | all_bad) & old.any_by_file(old.documents > 0) & keep

    replaced = np.append(read, True)
    old_fates = (~replaced[old.file] | (keeps_old[old.file] & (old.documents > 0))).astype(np.int8)
    refused = (void | keeps_old)[fresh.file]
    fresh_fates = (~refused).astype(np.int8)
    candidates = np.flatnonzero(refused & (fresh.errors > 0))
    worst_first = candidates[np.argsort(-fresh.state[candidates], kind="stable")]
    fresh_fates[worst_first[np.unique(fresh.file[worst_first], return_index=True)[1]]] = PieceFate.NOTICE
    return old_fates, fresh_fates, int(keeps_old.sum())


@dataclass(frozen=True)
class _Entry:
    group: Group
    pieces: NDArray[np.int8]
    stored: StoredPieces
    span: slice

    def as_it_is(self) -> NDArray[np.int8]:
        fates = np.array([DocumentFate.SHOWN, DocumentFate.SHADOWED], np.int8)
        return np.repeat(fates, [self.group.documents, self.group.shadowed])

    def fate(self, documents: NDArray[np.int8]) -> GroupFate:
        whole = (self.pieces == PieceFate.KEPT) | (
            (self.pieces == PieceFate.NOTICE) & (self.stored.errors[self.span] == 1)
        )
        return GroupFate(self.group, self.pieces, documents, whole.all() and np.array_equal(documents, self.as_it_is()))


def _document_fates(output: Storage, entries: Sequence[_Entry]) -> list[NDArray[np.int8]]:
    """Of the documents with one id, the last by file and position is shown.

    A first pass holds only 8 bytes of each id's hash, and a second looks closely at the few that repeat.
    """

    def first_pass(entry: _Entry) -> tuple[NDArray[np.int8], NDArray[Any]]:
        if not entry.pieces.any():
            return np.zeros(entry.group.documents + entry.group.shadowed, np.int8), np.empty(0, np.int64)
        index = read_index(output, entry.group, ["key", "piece"])
        alive = entry.pieces[numbers(index, "piece")] == PieceFate.KEPT
        return alive.astype(np.int8), _halves(index)[alive, 0]

    fates, prefixes = zip(*output.each(first_pass, entries), strict=True)
    hashes = np.concatenate(prefixes)
    hashes.sort()
    repeated = np.unique(hashes[1:][hashes[1:] == hashes[:-1]])
    del hashes
    if not len(repeated):
        return list(fates)

    def second_pass(number: int) -> NDArray[Any]:
        entry, prefix = entries[number], prefixes[number]
        rows = np.flatnonzero(fates[number])[repeated.take(repeated.searchsorted(prefix), mode="clip") == prefix]
        rivals = np.empty(len(rows), _RIVAL)
        if len(rows):
            index = read_index(output, entry.group, ["key", "piece", "position"])
            rivals["high"], rivals["low"] = _halves(index)[rows].T
            rivals["file"] = entry.stored.file[entry.span][numbers(index, "piece")[rows]]
            rivals["position"], rivals["entry"], rivals["row"] = numbers(index, "position")[rows], number, rows
        return rivals

    rivals = np.concatenate(list(output.each(second_pass, range(len(entries)))))
    rivals = rivals[np.lexsort([rivals[name] for name in ("position", "file", "low", "high")])]
    has_successor = (rivals["high"][1:] == rivals["high"][:-1]) & (rivals["low"][1:] == rivals["low"][:-1])
    losers = rivals[:-1][has_successor]
    for number, rows in by_number(losers["entry"]):
        fates[number][losers["row"][rows]] = DocumentFate.SHADOWED
    return list(fates)


_RIVAL = np.dtype(
    [("high", "i8"), ("low", "i8"), ("file", "i4"), ("position", "i8"), ("entry", "i4"), ("row", "i4")],
)


def _halves(index: pa.Table) -> NDArray[Any]:
    return numbers(index, "key").view(np.int64).reshape(-1, 2)
