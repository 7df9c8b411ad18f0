"""Checks an output from its tables alone: nothing lost, nothing invented, exact offsets, unique ids."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexchunk.errors import LexchunkError
from lexchunk.rules import ChunkRow, RemovedRow, broken_rules
from lexchunk.tables.reading import Location, Options, file_groups

_SHOWN = 20
_BATCH = 2000


@dataclass
class Verdict:
    documents: int = 0
    chunks: int = 0
    faults: int = 0
    examples: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.faults

    def add(self, faults: Iterable[str]) -> None:
        for fault in faults:
            self.faults += 1
            if len(self.examples) < _SHOWN:
                self.examples.append(fault)

    def __str__(self) -> str:
        size = f"{self.documents:,} documents and {self.chunks:,} chunks"
        if self.ok:
            return f"OK: {size}. Nothing is lost or invented, offsets are exact and ids are unique."
        return "\n".join([f"FAILED: {self.faults:,} faults in {size}.", *(f"  {fault}" for fault in self.examples)])


def verify_output(output: Location, storage_options: Options = None) -> Verdict:
    fs, groups = file_groups(output, storage_options)
    verdict, doc_ids = Verdict(), []
    for paths in groups:
        documents = _read(fs, paths["documents"], ["doc_id", "text", "chunk_count"])
        chunks = _read(fs, paths["chunks"], ["doc_id", *ChunkRow._fields])
        removed = _read(fs, paths["removed"], ["doc_id", *RemovedRow._fields])
        verdict.documents += len(documents)
        verdict.chunks += len(chunks)
        verdict.add(_faults(documents, chunks, removed))
        # A chunk's id is a hash over its document's, so ids can repeat across files only if documents do.
        verdict.add(_repeats("chunk_id", chunks["chunk_id"]))
        doc_ids += documents["doc_id"].chunks
    verdict.add(_repeats("doc_id", pa.chunked_array(doc_ids, pa.string())))
    return verdict


def _read(fs: Any, path: str, columns: list[str]) -> pa.Table:
    try:
        with fs.open(path, "rb") as file:
            return pq.ParquetFile(file).read(columns)
    except (OSError, pa.ArrowException) as error:
        raise LexchunkError(f"cannot read {path}: {error}") from error


def _repeats(name: str, ids: pa.ChunkedArray) -> Iterator[str]:
    counts = pc.value_counts(ids)
    for repeated in counts.filter(pc.greater(counts.field("counts"), 1)).to_pylist():
        yield f"unique: {name} {repeated['values']!r} occurs {repeated['counts']} times"


def _faults(documents: pa.Table, chunks: pa.Table, removed: pa.Table) -> Iterator[str]:
    chunks_of, removed_of = _ranges(chunks), _ranges(removed)
    for batch in documents.to_batches(_BATCH):
        for doc_id, text, count in zip(
            batch["doc_id"].to_pylist(), batch["text"], batch["chunk_count"].to_pylist(), strict=True
        ):
            own_chunks = [
                ChunkRow(chunk_id, body, start, end, [(span["start_char"], span["end_char"]) for span in spans or ()])
                for chunk_id, body, start, end, spans in _rows(chunks, chunks_of.pop(doc_id, []))
            ]
            own_removed = [RemovedRow(*row) for row in _rows(removed, removed_of.pop(doc_id, []))]
            if count != len(own_chunks):
                yield f"{doc_id!r}: lost: chunk_count is {count}, but there are {len(own_chunks)} chunks"
            yield from (f"{doc_id!r}: {fault}" for fault in broken_rules(text.as_py(), own_chunks, own_removed))
    for doc_id in sorted({*chunks_of, *removed_of}):
        yield f"{doc_id!r}: invented: there are rows for a document that is not in `documents`"


def _ranges(table: pa.Table) -> dict[str, list[tuple[int, int]]]:
    """For each document, the offset and length of each run of its rows."""
    ranges, offset = defaultdict(list), 0
    for doc_id, rows in groupby(table["doc_id"].to_pylist()):
        length = sum(1 for _ in rows)
        ranges[doc_id].append((offset, length))
        offset += length
    return ranges


def _rows(table: pa.Table, ranges: list[tuple[int, int]]) -> Iterator[tuple[Any, ...]]:
    for offset, length in ranges:
        yield from zip(*(column.to_pylist() for column in table.slice(offset, length).columns[1:]), strict=True)
