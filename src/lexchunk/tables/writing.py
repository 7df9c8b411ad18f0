"""Writing a group's files, in bounded memory."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexchunk.errors import replaced_by
from lexchunk.storage import Storage
from lexchunk.tables.digest import Digest
from lexchunk.tables.groups import INDEX, SOURCES, chunks_by_piece, numbers, read_documents, read_index
from lexchunk.tables.manifest import DOCUMENT_TABLES, Group
from lexchunk.tables.parquet import ParquetSink, read_parquet
from lexchunk.tables.scan import digest_of
from lexchunk.tables.schemas import SCHEMAS

ROW_GROUP_BYTES = 12 << 20


class GroupWriter(ExitStack):
    """Takes documents, then any shadowed ones, and errors at any time.

    Every attempt at a task writes under a name of its own, so a runner that repeats one can't mix their files.
    """

    def __init__(self, storage: Storage, folder: str, task: str) -> None:
        super().__init__()
        self._storage, self._folder = storage, folder
        self._name = f"{task}-{os.urandom(4).hex()}"
        self._sinks: dict[str, ParquetSink] = {}
        self._pending: list[Mapping[str, pa.Table]] = []
        self._pending_bytes = 0
        self._shadowing = False
        self._index = [INDEX.empty_table()]
        self._errors = [SCHEMAS["errors"].empty_table()]
        self._error_pieces = [np.empty(0, np.int32)]
        self._digests: list[Digest] = []
        self._documents = self._size = 0

    def add(self, tables: Mapping[str, pa.Table], index: pa.Table, *, shadowed: bool = False) -> None:
        if shadowed != self._shadowing:
            self._flush()
            self._shadowing = shadowed
        self._pending.append({**tables, "index": index})
        self._pending_bytes += sum(tables[name].nbytes for name in DOCUMENT_TABLES)
        self._index.append(index)
        self._documents += 0 if shadowed else len(index)
        self._size += tables["documents"].nbytes
        if self._pending_bytes >= ROW_GROUP_BYTES:
            self._flush()

    def add_errors(self, errors: pa.Table, pieces: NDArray[Any]) -> None:
        self._errors.append(errors)
        self._error_pieces.append(pieces)

    def finish(self, sources: Mapping[str, Any], winners: Sequence[str] = ()) -> Group:
        """`sources` has the columns of SOURCES but the counts. `winners` says what replaced each shadowed document."""
        self._flush()
        index = pa.concat_tables(self._index)
        error_pieces = np.concatenate(self._error_pieces)
        counts = {
            "documents": np.bincount(numbers(index, "piece"), minlength=len(sources["url"])),
            "chunks": chunks_by_piece(index, len(sources["url"])),
            "errors": np.bincount(error_pieces, minlength=len(sources["url"])),
        }
        pieces = pa.table({**sources, **counts}, schema=SOURCES)
        errors = pa.concat_tables(self._errors).take(np.argsort(error_pieces, kind="stable"))
        errors = pa.concat_tables([errors, _duplicates(index.slice(self._documents), pieces, winners)])
        if len(errors):
            self._write("errors", errors)
            self._digests.append(digest_of({"errors": errors}))
        self._write("index", index)
        self._write("sources", pieces)
        for sink in self._sinks.values():
            sink.close()
        files = {kind: sink.name for kind, sink in self._sinks.items()}
        files["digest"] = f"{self._folder}/{self._name}.digest.json"
        self._storage.write(files["digest"], Digest.merge(self._digests).to_bytes())
        return Group(
            name=self._name,
            files=files,
            documents=self._documents,
            chunks=int(numbers(index, "chunks")[: self._documents].sum()),
            errors=len(errors),
            shadowed=len(index) - self._documents,
            size=self._size,
            scanned_pages=int(numbers(index, "scanned_pages")[: self._documents].sum()),
        )

    def _flush(self) -> None:
        if not self._pending:
            return
        tables = {name: pa.concat_tables([part[name] for part in self._pending]) for name in self._pending[0]}
        self._pending, self._pending_bytes = [], 0
        for name in DOCUMENT_TABLES:
            if len(table := tables[name]):
                self._write(f"shadowed-{name}" if self._shadowing else name, table)
        if not self._shadowing:
            self._digests.append(digest_of(tables))

    def _write(self, kind: str, table: pa.Table) -> None:
        if kind not in self._sinks:
            name = f"{self._folder}/{self._name}.{kind}.parquet"
            self._sinks[kind] = self.enter_context(ParquetSink(self._storage, name, table.schema))
        self._sinks[kind].write(table)


def write_digest_again(storage: Storage, group: Group) -> Digest:
    index, found = read_index(storage, group), read_documents(storage, group, np.arange(group.documents))
    parts = [digest_of({**tables, "index": index.take(rows)}) for rows, tables in found]
    if group.errors:
        parts.append(digest_of({"errors": read_parquet(storage, group.files["errors"])}))
    digest = Digest.merge(parts)
    storage.write(group.files["digest"], digest.to_bytes())
    return digest


def _duplicates(shadowed: pa.Table, pieces: pa.Table, winners: Sequence[str]) -> pa.Table:
    messages = list(map(replaced_by, winners))
    places = [pieces["url"].take(shadowed["piece"]), shadowed["record"], shadowed["doc_id"]]
    return pa.table([*places, ["duplicate_id"] * len(messages), messages], schema=SCHEMAS["errors"])
