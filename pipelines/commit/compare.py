"""What changed between two versions. Only the chunks of documents that came, went or differ are read."""

from __future__ import annotations

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexchunk.storage import Storage
from lexchunk.tables.buckets import by_number
from lexchunk.tables.groups import numbers, read_documents, read_index
from lexchunk.tables.manifest import Group
from lexchunk.tables.parquet import ParquetSink
from lexchunk.tables.schemas import SCHEMAS

from ..work.tasks import Job, task_name
from .fates import GroupFate

TASK_COST = 200_000
"""In chunks whose ids alone are read: about a fifth of a second's work, and a few megabytes of `changes`."""
COMPARE_COST, GROUP_COST = 10, 2000

_IDS = pa.schema([SCHEMAS["chunks"].field(name) for name in ("chunk_id", "doc_id")])
# The id is a hash of the text, so the text need not be read.
_ALL_BUT_TEXT = pa.schema([field for field in SCHEMAS["chunks"] if field.name != "text"])


class Side(NamedTuple):
    """Some documents of a group."""

    group: Group
    documents: NDArray[Any]

    def chunks(self) -> int:
        return len(self.documents) * self.group.chunks // max(self.group.documents, 1)


class Pair(NamedTuple):
    """The same documents before and after; on one side only if they came or went."""

    before: Side | None
    after: Side | None

    def cost(self) -> int:
        return GROUP_COST + sum(side.chunks() for side in self if side) * (COMPARE_COST if all(self) else 1)


def plan_comparisons(job: Job, output: Storage, fates: Sequence[GroupFate], run: int) -> tuple[list[Compare], int]:
    """The tasks, and how many documents are gone."""
    left = [Side(f.group, np.flatnonzero(f.shown_before() & ~f.shown_after()).astype(np.int32)) for f in fates]
    came = [Side(f.group, np.flatnonzero(f.shown_after() & ~f.shown_before()).astype(np.int32)) for f in fates]
    left, came = ([side for side in sides if len(side.documents)] for sides in (left, came))
    if left and came:
        pairs = list(_pair_up(output, left, came, trust_hashes=not job.full))
    else:
        pairs = [Pair(side, None) for side in left] + [Pair(None, side) for side in came]
    packs: list[list[Pair]] = []
    cost = TASK_COST
    for pair in pairs:
        if cost >= TASK_COST:
            packs.append([])
            cost = 0
        packs[-1].append(pair)
        cost += pair.cost()
    gone = sum(len(pair.before.documents) for pair in pairs if pair.before and not pair.after)
    return [Compare(task_name("c", job.token, number), run, tuple(pack)) for number, pack in enumerate(packs)], gone


def _pair_up(output: Storage, left: Sequence[Side], came: Sequence[Side], *, trust_hashes: bool) -> Iterator[Pair]:
    def identify(side: Side) -> tuple[NDArray[Any], NDArray[Any]]:
        index = read_index(output, side.group, ["key", "content"])
        return numbers(index, "key")[side.documents], numbers(index, "content")[side.documents]

    keys, contents = map(np.concatenate, zip(*output.each(identify, left), strict=True))
    edges = np.cumsum([0, *(len(side.documents) for side in left)])
    order = np.argsort(keys)
    keys = keys[order]
    returned = np.zeros(len(keys), bool)
    for side, (new_keys, new_contents) in zip(came, output.each(identify, came), strict=True):
        at = keys.searchsorted(new_keys).clip(max=len(keys) - 1)
        is_known, earlier = keys[at] == new_keys, order[at]
        returned[earlier[is_known]] = True
        if not is_known.all():
            yield Pair(None, Side(side.group, side.documents[~is_known]))
        differs = is_known & ~((contents[earlier] == new_contents) & (new_contents != 0) & trust_hashes)
        earlier, later = earlier[differs], side.documents[differs]
        for number, places in by_number(edges.searchsorted(earlier, "right") - 1):
            before = Side(left[number].group, left[number].documents[earlier[places] - edges[number]])
            yield Pair(before, Side(side.group, later[places]))
    for number, side in enumerate(left):
        if len(gone := side.documents[~returned[edges[number] : edges[number + 1]]]):
            yield Pair(Side(side.group, gone), None)


@dataclass(frozen=True)
class Compare:
    name: str
    run_number: int
    pairs: tuple[Pair, ...]

    @property
    def size(self) -> int:
        return sum(pair.cost() for pair in self.pairs)

    def run(self, job: Job, careful: bool) -> dict[str, Any]:
        output, schema = job.open_output(), SCHEMAS["changes"]
        counts: Counter[str] = Counter()
        sink = ParquetSink(output, f"{job.files}/{self.name}-{os.urandom(4).hex()}.changes.parquet", schema)
        try:
            for pair in self.pairs:
                for change, ids in _changes(output, pair):
                    run, kind = pa.repeat(self.run_number, len(ids)), pa.repeat(change, len(ids))
                    sink.write(pa.table([run, ids["chunk_id"], ids["doc_id"], kind], schema=schema))
                    counts[change] += len(ids)
            sink.close()
        except BaseException:
            sink.abandon()
            raise
        return {"file": sink.name, "counts": +counts}


def _changes(output: Storage, pair: Pair) -> Iterator[tuple[str, pa.Table]]:
    if pair.before is None or pair.after is None:
        change, side = ("added", pair.after) if pair.after else ("removed", pair.before)
        assert side is not None
        for _, tables in read_documents(output, *side, {"chunks": _IDS}):
            yield change, tables["chunks"]
        return
    before = dict(_signatures(output, pair.before))
    found: dict[str, list[tuple[str, str]]] = {"added": [], "updated": [], "moved": []}
    for ids, (embedded, others) in _signatures(output, pair.after):
        earlier = before.pop(ids, None)
        if earlier != (embedded, others):
            found["added" if earlier is None else "updated" if earlier[0] != embedded else "moved"].append(ids)
    for change, rows in {**found, "removed": list(before)}.items():
        if rows:
            yield change, pa.table(list(zip(*rows, strict=True)), schema=_IDS)


def _signatures(output: Storage, side: Side) -> Iterator[tuple[tuple[str, str], tuple[bytes, bytes]]]:
    """Each chunk's ids, with hashes of what is embedded and of its other columns."""
    others = [name for name in _ALL_BUT_TEXT.names if name not in (*_IDS.names, "embed_text")]
    for _, tables in read_documents(output, *side, {"chunks": _ALL_BUT_TEXT}):
        for batch in tables["chunks"].to_batches(2000):
            columns = (batch[name].to_pylist() for name in (*_IDS.names, "embed_text", *others))
            for chunk_id, doc_id, embedded, *rest in zip(*columns, strict=True):
                yield (chunk_id, doc_id), (_hash(embedded), _hash(rest))


def _hash(value: object) -> bytes:
    return hashlib.blake2b(repr(value).encode(), digest_size=8).digest()
