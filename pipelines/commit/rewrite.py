"""Groups that lose or regain documents, or are too small, are copied into new ones. Nothing is chunked again."""

from __future__ import annotations

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexchunk.model.rows import Failure
from lexchunk.storage import Storage
from lexchunk.tables.building import to_table
from lexchunk.tables.groups import INDEX, numbers, read_documents, read_index, read_sources
from lexchunk.tables.manifest import Group
from lexchunk.tables.parquet import read_parquet
from lexchunk.tables.writing import GroupWriter

from ..plan.planner import unit_size
from ..work.tasks import Job, packs, task_name
from .fates import DocumentFate, GroupFate, PieceFate
from .refresh import Refresher

EMPTIED = "it had chunks and now gives none, so its earlier rows are kept: restore it, or delete it to drop them"
MOST_SMALL_GROUPS = 32
"""Nightly additions leave small groups. When there are more than this many they are merged."""


def plan_rewrites(job: Job, groups: Sequence[GroupFate]) -> tuple[list[Group], list[Rewrite]]:
    """The groups that stay as they are, and the tasks that make the rest."""
    alive = [fate for fate in groups if fate.pieces.any()]
    target = unit_size(job, sum(fate.group.size for fate in alive))
    small = [fate for fate in alive if _size_after(fate) < target // 8]
    if len(small) <= MOST_SMALL_GROUPS or all(fate.is_intact and fate.group.run for fate in groups):
        small = [fate for fate in small if not fate.is_intact]
    merged = {fate.group.name for fate in small}
    others = [fate for fate in alive if fate.group.name not in merged]
    together = [[fate] for fate in others if not fate.is_intact] + list(packs(small, _size_after, target))
    rewrites = [Rewrite(task_name("r", job.token, number), tuple(pack)) for number, pack in enumerate(together)]
    return [fate.group for fate in others if fate.is_intact], rewrites


def _size_after(fate: GroupFate) -> int:
    """Groups of little but errors count for something, or they would be merged again and again."""
    share = np.count_nonzero(fate.documents) / max(len(fate.documents), 1)
    return int(fate.group.size * share) + 200 * (fate.group.errors + len(fate.pieces))


@dataclass(frozen=True)
class Rewrite:
    name: str
    groups: tuple[GroupFate, ...]
    refreshes: bool = False
    """The documents take the present fields of the metadata file, and none is shadowed."""

    @property
    def size(self) -> int:
        return sum(fate.group.size for fate in self.groups)

    def run(self, job: Job, careful: bool) -> dict[str, Any]:
        output = job.open_output()
        sources, renumbered, count = [], [], 0
        refresher = Refresher(job) if self.refreshes else None
        with GroupWriter(output, job.files, self.name) as writer:
            for fate in self.groups:
                pieces, stays = read_sources(output, fate.group), fate.pieces != PieceFate.DROPPED
                renumbered.append((count + np.cumsum(stays) - 1).astype(np.int32))
                _copy_errors(output, fate, numbers(pieces, "errors"), renumbered[-1], writer)
                _add_emptied(output, fate, pieces, renumbered[-1], writer)
                sources.append(pieces.filter(stays))
                count += len(sources[-1])
            for kind in (DocumentFate.SHOWN, DocumentFate.SHADOWED):
                for fate, piece_numbers in zip(self.groups, renumbered, strict=True):
                    _copy_documents(output, fate, kind, piece_numbers, writer, refresher)
            together = pa.concat_tables(sources)
            packed = (fate.winners for fate in self.groups if fate.winners)
            winners = [place for each in packed for place in json.loads(zlib.decompress(each))]
            return {"group": writer.finish(dict(zip(together.column_names, together.columns, strict=True)), winners)}


def _copy_errors(
    output: Storage, fate: GroupFate, counts: NDArray[Any], piece_numbers: NDArray[Any], writer: GroupWriter
) -> None:
    if not counts.any():
        return
    pieces = np.repeat(np.arange(len(counts)), counts)
    is_last = np.append(pieces[1:] != pieces[:-1], True)
    fates = fate.pieces[pieces]
    rows = np.flatnonzero((fates == PieceFate.KEPT) | ((fates == PieceFate.NOTICE) & is_last))
    writer.add_errors(read_parquet(output, fate.group.files["errors"]).take(rows), piece_numbers[pieces[rows]])


def _add_emptied(
    output: Storage, fate: GroupFate, sources: pa.Table, piece_numbers: NDArray[Any], writer: GroupWriter
) -> None:
    emptied = np.flatnonzero(fate.pieces == PieceFate.EMPTIED).tolist()
    places: list[tuple[Any, ...]] = [(piece, None, None) for piece in emptied]
    if len(members := np.flatnonzero(fate.documents == DocumentFate.EMPTIED)):
        index = read_index(output, fate.group, ["piece", "record", "doc_id"])
        places += [tuple(row.values()) for row in index.take(members).to_pylist()]
    if places:
        rows = [Failure(sources["url"][at].as_py(), record, name, "emptied", EMPTIED) for at, record, name in places]
        writer.add_errors(to_table("errors", rows), piece_numbers[[piece for piece, *_ in places]])


def _copy_documents(
    output: Storage,
    fate: GroupFate,
    kind: DocumentFate,
    piece_numbers: NDArray[Any],
    writer: GroupWriter,
    refresher: Refresher | None,
) -> None:
    if not (is_wanted := fate.documents == kind).any():
        return
    index = read_index(output, fate.group)
    if refresher is not None:
        index = refresher.with_files(index, read_sources(output, fate.group))
        is_wanted &= refresher.supplements.allowed(index)
    index = index.set_column(INDEX.get_field_index("piece"), "piece", pa.array(piece_numbers[numbers(index, "piece")]))
    for found, tables in read_documents(output, fate.group, np.flatnonzero(is_wanted)):
        rows = (tables, index.take(found)) if refresher is None else refresher.apply(tables, index.take(found))
        writer.add(*rows, shadowed=kind == DocumentFate.SHADOWED)
