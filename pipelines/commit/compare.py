"""What changed between two versions. Only the chunks of documents that came, went or differ are read."""

from __future__ import annotations

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lexchunk.storage import Storage
from lexchunk.tables.groups import read_documents
from lexchunk.tables.parquet import ParquetSink
from lexchunk.tables.schemas import SCHEMAS

from ..work.tasks import Job, packs, task_name
from .fates import Pair, Side

TASK_COST = 200_000
"""In chunks whose ids alone are read: about a fifth of a second's work, and a few megabytes of `changes`."""
COMPARE_COST, GROUP_COST = 10, 2000

_IDS = pa.schema([SCHEMAS["chunks"].field(name) for name in ("chunk_id", "doc_id")])
# The id is a hash of the text, so the text need not be read.
_ALL_BUT_TEXT = pa.schema([field for field in SCHEMAS["chunks"] if field.name != "text"])


def plan_comparisons(job: Job, pairs: Iterable[Pair], run: int) -> list[Compare]:
    packed = enumerate(packs(pairs, _cost, TASK_COST))
    return [Compare(task_name("c", job.token, number), run, tuple(pack)) for number, pack in packed]


def _cost(pair: Pair) -> int:
    chunks = sum(len(documents) * group.chunks // max(group.documents, 1) for group, documents in filter(None, pair))
    return GROUP_COST + chunks * (COMPARE_COST if all(pair) else 1)


@dataclass(frozen=True)
class Compare:
    name: str
    run_number: int
    pairs: tuple[Pair, ...]

    @property
    def size(self) -> int:
        return sum(map(_cost, self.pairs))

    def run(self, job: Job, careful: bool) -> dict[str, Any]:
        output, schema = job.open_output(), SCHEMAS["changes"]
        counts: Counter[str] = Counter()
        with ParquetSink(output, f"{job.files}/{self.name}-{os.urandom(4).hex()}.changes.parquet", schema) as sink:
            for pair in self.pairs:
                for change, ids in _changes(output, pair):
                    run, kind = pa.repeat(self.run_number, len(ids)), pa.repeat(change, len(ids))
                    sink.write(pa.table([run, ids["chunk_id"], ids["doc_id"], kind], schema=schema))
                    counts[change] += len(ids)
            sink.close()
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
