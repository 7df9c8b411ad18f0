"""A batch's results as Arrow tables, and a unit's as one group of files."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lexchunk.errors import unforeseen
from lexchunk.model.rows import Failure
from lexchunk.model.stages import Validated
from lexchunk.storage import Storage
from lexchunk.tables.building import to_table, to_tables
from lexchunk.tables.groups import INDEX, numbers, read_documents, read_index
from lexchunk.tables.writing import GroupWriter
from lexchunk.transforms.base import Batch

from .fetching import Fetcher
from .tasks import Job, ReadState, Unit, stamp_hash, write_receipt
from .units import BatchContext, BatchId, Provenance

_STATE_AFTER = {"truncated": ReadState.CUT_SHORT, "timeout": ReadState.TIMED_OUT, "out_of_memory": ReadState.UNFINISHED}
_CLAIMS = pa.schema([("number", pa.int64()), *map(INDEX.field, ("piece", "position", "record"))])

Tables = tuple[Mapping[str, pa.Table], pa.Table]
"""Some documents' tables, and their index."""


@dataclass(frozen=True)
class Rows:
    """All that one batch adds to its unit's group."""

    id: BatchId
    tables: Sequence[Tables]
    failures: Sequence[tuple[int, Failure]]
    """Each with the number of its piece."""
    states: Mapping[int, ReadState]
    """By piece."""
    claims: Mapping[int, pa.Table]
    """For each reusable group, the documents whose rows are to be copied from it."""
    counts: Counter[str]
    size: int


def tabulate(job: Job, batch: Batch) -> Rows:
    context: BatchContext = batch.context
    fetcher, documents, failures = Fetcher(job), [], []
    for origin, result in zip(context.origins, batch.documents, strict=True):
        if isinstance(result, Failure):
            failures.append((origin.piece, result))
        else:
            documents.append((origin._replace(content=0) if batch.is_unfinished else origin, result))
    tables = _storable_tables(documents, failures) if documents else []
    states = [(piece, _STATE_AFTER.get(failure.reason, ReadState.READ)) for piece, failure in failures]
    states += [(origin.piece, ReadState.UNFINISHED) for origin, _ in documents if batch.is_unfinished]
    pieces = context.id.unit.pieces() if context.faults else []
    for piece, fault in context.faults:
        failures.append((piece, Failure(fetcher.url(pieces[piece]), None, None, fault.reason, fault.message)))
        states.append((piece, fault.state))
    claimed = defaultdict(list)
    for group, number, origin in context.reused:
        claimed[group].append((number, origin.piece, origin.position, origin.record))
    return Rows(
        context.id,
        tables,
        failures,
        states=dict(sorted(states)),  # The worst state of each piece comes last.
        claims={group: pa.table(list(zip(*rows, strict=True)), schema=_CLAIMS) for group, rows in claimed.items()},
        counts=batch.counts + Counter(processed_documents=sum(len(index) for _, index in tables)),
        size=sum(table.get_total_buffer_size() for parts, _ in tables for table in parts.values()),
    )


def write_group(job: Job, unit: Unit, batches: Iterable[Rows]) -> None:
    """Takes all of a unit's batches, in order. The receipt comes last, and names the files of this attempt alone."""
    output, pieces = job.open_output(), unit.pieces()
    states, counts, claims = [ReadState.READ] * len(pieces), Counter[str](), defaultdict(list)
    with GroupWriter(output, job.files, unit.name) as writer:
        for rows in batches:
            for tables in rows.tables:
                writer.add(*tables)
            if rows.failures:
                owners, failures = zip(*rows.failures, strict=True)
                writer.add_errors(to_table("errors", list(map(_storable, failures))), np.array(owners, np.int32))
            for piece, state in rows.states.items():
                states[piece] = max(states[piece], state)
            for number, table in rows.claims.items():
                claims[number].append(table)
            counts.update(rows.counts)
        for number, parts in claims.items():
            for tables in _reused_rows(output, unit, number, pa.concat_tables(parts).sort_by("number")):
                writer.add(*tables)
        sources = {name: [getattr(piece, name) for piece in pieces] for name in ("version", "offset", "length")}
        sources["stamp"] = [stamp_hash(piece.stamp) for piece in pieces]
        group = writer.finish({**sources, "url": list(map(Fetcher(job).url, pieces)), "state": list(map(int, states))})
    provisional = ReadState.MISSED in states or ReadState.UNFINISHED in states
    receipt = {"group": group, "counts": counts, "files": [*group.files.values()], "provisional": provisional}
    write_receipt(job, unit.name, receipt)


def _storable_tables(
    pairs: Sequence[tuple[Provenance, Validated]], failures: list[tuple[int, Failure]]
) -> list[Tables]:
    """A document with a value that Arrow refuses, such as a lone surrogate, is added to `failures` instead."""
    try:
        return [_to_tables(pairs)]
    except (ValueError, TypeError, OverflowError, MemoryError) as error:
        if len(pairs) > 1:
            return [tables for pair in pairs for tables in _storable_tables([pair], failures)]
        origin, source = pairs[0][0], pairs[0][1].source
        failures.append(
            (origin.piece, Failure(source.source, origin.record, source.doc_id, *unforeseen(error, "document")))
        )
        return []


def _to_tables(pairs: Sequence[tuple[Provenance, Validated]]) -> Tables:
    origins, documents = zip(*pairs, strict=True)
    index = dict(zip(Provenance._fields, zip(*origins, strict=True), strict=True))
    index["doc_id"] = tuple(document.source.doc_id for document in documents)
    index["key"] = tuple(hashlib.blake2b(doc_id.encode(), digest_size=16).digest() for doc_id in index["doc_id"])
    index["chunks"] = tuple(document.chunk_count for document in documents)
    index["removed"] = tuple(len(document.removed["text"]) for document in documents)
    index["sections"] = tuple(len(document.sections) for document in documents)
    index["chars"] = tuple(len(document.source.text) for document in documents)
    index["text_hash"] = tuple(int((document.document["content_hash"] or "0")[:15], 16) for document in documents)
    return to_tables(documents), pa.table(index, schema=INDEX)


def _reused_rows(output: Storage, unit: Unit, number: int, claims: pa.Table) -> Iterator[Tables]:
    """The claimed documents' rows in one of the unit's reusable groups, with their new places in the index."""
    group = unit.reusable[number]
    index = read_index(output, group).take(claims["number"])
    for name in claims.column_names[1:]:
        index = index.set_column(INDEX.get_field_index(name), name, claims[name])
    done = 0
    for found, tables in read_documents(output, group, numbers(claims, "number")):
        yield tables, index.slice(done, len(found))
        done += len(found)


def _storable(failure: Failure) -> Failure:
    values = (failure.source, failure.record, failure.doc_id, failure.reason, failure.message)
    return Failure(*(value and value.encode("utf-8", "backslashreplace").decode() for value in values))  # type: ignore[arg-type]
