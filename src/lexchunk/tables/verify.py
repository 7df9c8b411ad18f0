"""Checks an output from its tables alone. It starts from `documents.text`, and never opens the original files."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexchunk.rules import ChunkRow, RemovedRow, SectionRow, broken_rules
from lexchunk.storage import Storage, open_storage
from lexchunk.tables.manifest import JOURNAL, TABLES, Group, strays_among
from lexchunk.tables.parquet import row_groups
from lexchunk.tables.reading import Location, Options, committed, schema_of

_SHOWN = 20
_STRAY = "stray: {} is not in the manifest, but other tools will read it: delete it"
_SCOPE = "These checks start from the extracted text, `documents.text`: they don't compare it with the original files."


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
            found = "Nothing is lost or invented, offsets are exact, sections nest, links hold and ids are unique."
            return f"OK: {size}. {found}\n{_SCOPE}"
        return "\n".join([f"FAILED: {self.faults:,} faults in {size}.", *(f"  {fault}" for fault in self.examples)])


def verify_output(output: Location, storage_options: Options = None) -> Verdict:
    storage, verdict, doc_ids = open_storage(output, storage_options), Verdict(), []
    with committed(storage) as manifest:
        strays = strays_among((file.name for table in TABLES for file in storage.walk(table)), manifest)
        if storage.stat(JOURNAL) is None:  # Otherwise a commit is under way, or the next run will repair it.
            verdict.add(map(_STRAY.format, strays))
        for group in manifest.groups:
            documents = _read(storage, group, "documents", ["text", "chunk_count"])
            chunks = _read(storage, group, "chunks", ChunkRow._fields)
            removed = _read(storage, group, "removed", RemovedRow._fields)
            verdict.documents += len(documents)
            verdict.chunks += len(chunks)
            verdict.add(_faults(documents, chunks, removed, _read(storage, group, "sections", SectionRow._fields)))
            # A chunk's id is a hash over its document's, so ids can repeat across files only if documents do.
            verdict.add(_repeats("chunk_id", chunks["chunk_id"]))
            doc_ids += documents["doc_id"].chunks
    verdict.add(_repeats("doc_id", pa.chunked_array(doc_ids, pa.string())))
    return verdict


def _read(storage: Storage, group: Group, table: str, columns: Iterable[str]) -> pa.Table:
    schema = schema_of(table, ["doc_id", *columns])
    parts = row_groups(storage, group.files[table], schema) if table in group.files else ()
    return pa.concat_tables([schema.empty_table(), *parts])


def _repeats(name: str, ids: pa.ChunkedArray) -> Iterator[str]:
    counts = pc.value_counts(ids)
    for repeated in counts.filter(pc.greater(counts.field("counts"), 1)).to_pylist():
        yield f"unique: {name} {repeated['values']!r} occurs {repeated['counts']} times"


def _faults(documents: pa.Table, chunks: pa.Table, removed: pa.Table, sections: pa.Table) -> Iterator[str]:
    chunks_of, removed_of = _by_document(chunks, ChunkRow), _by_document(removed, RemovedRow)
    sections_of = _by_document(sections, SectionRow)
    for doc_id, text, count in zip(*map(_values, documents.columns), strict=True):
        own = [rows_of.pop(doc_id, []) for rows_of in (chunks_of, removed_of, sections_of)]
        if count != len(own[0]):
            yield f"{doc_id!r}: lost: chunk_count is {count}, but there are {len(own[0])} chunks"
        yield from (f"{doc_id!r}: {fault}" for fault in broken_rules(text, *own))
    for doc_id in sorted({*chunks_of, *removed_of, *sections_of}):
        yield f"{doc_id!r}: invented: there are rows for a document that is not in `documents`"


def _by_document(table: pa.Table, row: Callable[..., Any]) -> dict[str, list[Any]]:
    ids, *columns = map(_values, table.columns)
    rows = defaultdict(list)
    for doc_id, found in zip(ids, map(row, *columns), strict=True):
        rows[doc_id].append(found)
    return rows


def _values(column: pa.ChunkedArray) -> list[Any]:
    """A list of structs becomes one of tuples, which is also far quicker than Arrow's own way."""
    if not (pa.types.is_list(column.type) and pa.types.is_struct(column.type.value_type)):
        return list(column.to_pylist())
    items = list(zip(*map(_values, pc.list_flatten(column).flatten()), strict=True))
    ends = accumulate(pc.list_value_length(column).fill_null(0).to_pylist(), initial=0)
    return [items[start:end] for start, end in pairwise(ends)]
