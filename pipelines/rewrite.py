"""Groups that lose or regain documents, or are too small, are copied into new ones. Nothing is chunked again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexchunk.storage import Storage
from lexchunk.tables.groups import INDEX, numbers, read_documents, read_index, read_sources
from lexchunk.tables.manifest import Group
from lexchunk.tables.parquet import read_parquet
from lexchunk.tables.writing import GroupWriter

from .plan import unit_size
from .settle import DocumentFate, PieceFate, Ruling
from .work import Job, task_name

MOST_SMALL_GROUPS = 32
"""Nightly additions leave small groups. When there are more than this many they are merged."""


def plan_rewrites(job: Job, rulings: Sequence[Ruling]) -> tuple[list[Group], list[Rewrite]]:
    """The groups that stay as they are, and the tasks that make the rest."""
    alive = [ruling for ruling in rulings if not ruling.is_dropped]
    target = unit_size(job, sum(ruling.group.size for ruling in alive))
    small = [ruling for ruling in alive if _size_after(ruling) < target // 8]
    if len(small) <= MOST_SMALL_GROUPS or all(ruling.is_intact and ruling.group.run for ruling in rulings):
        small = [ruling for ruling in small if not ruling.is_intact]
    merged = {ruling.group.name for ruling in small}
    others = [ruling for ruling in alive if ruling.group.name not in merged]
    packs = [[ruling] for ruling in others if not ruling.is_intact] + list(_packs(small, target))
    rewrites = [Rewrite(task_name("r", job.token, number), tuple(pack)) for number, pack in enumerate(packs)]
    return [ruling.group for ruling in others if ruling.is_intact], rewrites


def _size_after(ruling: Ruling) -> int:
    """Groups of little but errors count for something, or they would be merged again and again."""
    share = np.count_nonzero(ruling.documents) / max(len(ruling.documents), 1)
    return int(ruling.group.size * share) + 200 * (ruling.group.errors + len(ruling.pieces))


def _packs(rulings: Sequence[Ruling], target: int) -> Iterator[list[Ruling]]:
    pack, size = [], 0
    for ruling in rulings:
        pack.append(ruling)
        size += _size_after(ruling)
        if size >= target:
            yield pack
            pack, size = [], 0
    if pack:
        yield pack


@dataclass(frozen=True)
class Rewrite:
    name: str
    rulings: tuple[Ruling, ...]

    @property
    def size(self) -> int:
        return sum(ruling.group.size for ruling in self.rulings)

    def run(self, job: Job, careful: bool) -> dict[str, Any]:
        output = job.open_output()
        writer = GroupWriter(output, job.files, self.name)
        sources, renumbered, count = [], [], 0
        try:
            for ruling in self.rulings:
                pieces, stays = read_sources(output, ruling.group), ruling.pieces != PieceFate.DROPPED
                renumbered.append((count + np.cumsum(stays) - 1).astype(np.int32))
                _copy_errors(output, ruling, numbers(pieces, "errors"), renumbered[-1], writer)
                sources.append(pieces.filter(stays))
                count += len(sources[-1])
            for fate in (DocumentFate.SHOWN, DocumentFate.SHADOWED):
                for ruling, piece_numbers in zip(self.rulings, renumbered, strict=True):
                    _copy_documents(output, ruling, fate, piece_numbers, writer)
            together = pa.concat_tables(sources)
            return {"group": writer.close(dict(zip(together.column_names, together.columns, strict=True)))}
        except BaseException:
            writer.abandon()
            raise


def _copy_errors(
    output: Storage, ruling: Ruling, counts: NDArray[Any], piece_numbers: NDArray[Any], writer: GroupWriter
) -> None:
    if not counts.any():
        return
    pieces = np.repeat(np.arange(len(counts)), counts)
    is_last = np.append(pieces[1:] != pieces[:-1], True)
    fates = ruling.pieces[pieces]
    rows = np.flatnonzero((fates == PieceFate.KEPT) | ((fates == PieceFate.NOTICE) & is_last))
    writer.add_errors(read_parquet(output, ruling.group.files["errors"]).take(rows), piece_numbers[pieces[rows]])


def _copy_documents(
    output: Storage, ruling: Ruling, fate: DocumentFate, piece_numbers: NDArray[Any], writer: GroupWriter
) -> None:
    wanted = np.flatnonzero(ruling.documents == fate)
    if not len(wanted):
        return
    index = read_index(output, ruling.group)
    index = index.set_column(INDEX.get_field_index("piece"), "piece", pa.array(piece_numbers[numbers(index, "piece")]))
    for found, tables in read_documents(output, ruling.group, wanted):
        writer.add(tables, index.take(found), shadowed=fate == DocumentFate.SHADOWED)
