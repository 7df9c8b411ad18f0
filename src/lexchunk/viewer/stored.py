"""One document of an output, read back into the records that made it."""

from collections.abc import Iterator
from typing import Any

import pyarrow.compute as pc

from lexchunk.errors import LexchunkError
from lexchunk.model.rows import Box, Chunk, ChunkedDocument, Link, Page, Removal, Section, Span
from lexchunk.storage import Storage
from lexchunk.tables.groups import read_index, read_sources
from lexchunk.tables.manifest import Group, Manifest, read_manifest
from lexchunk.tables.parquet import row_groups
from lexchunk.tables.reading import rows_with
from lexchunk.tables.schemas import SCHEMAS

Row = dict[str, Any]


def load_document(storage: Storage, manifest: Manifest, doc_id: str | None) -> ChunkedDocument:
    """The document with this id, or with none the first."""
    for group in (group for group in manifest.groups if group.documents):
        wanted = read_index(storage, group, ["doc_id"])["doc_id"][0].as_py() if doc_id is None else doc_id
        for row in _rows(storage, group, "documents", wanted):
            return _assemble(storage, group, row)
    if doc_id is None:
        raise LexchunkError(f"{storage.url} holds no documents")
    tables = (table for name in manifest.files["errors"] for table in row_groups(storage, name, SCHEMAS["errors"]))
    for row in (row for table in tables for row in table.to_pylist()):
        # A file that could not be opened has no doc_id, but would have had its path as one.
        if row["doc_id"] == doc_id or (row["source"] or "").endswith(f"/{doc_id}"):
            raise LexchunkError(f"{doc_id!r} was not chunked: {row['reason']}: {row['message']}")
    raise LexchunkError(f"{storage.url} has no document {doc_id!r}: the ids are in documents/, column doc_id")


def owner_of(storage: Storage, manifest: Manifest, chunk_id: str) -> str | None:
    """The id of the document that has this chunk."""
    rows = (row for group in manifest.groups for row in _rows(storage, group, "chunks", chunk_id, "chunk_id"))
    return next((row["doc_id"] for row in rows), None)


def source_stamps(storage: Storage, url: str) -> set[int]:
    """The hashes of the stamp that this input file had when it was read. Empty for the first release's outputs."""
    sources = (read_sources(storage, group) for group in read_manifest(storage).groups)
    own = (table.filter(pc.equal(table["url"], url)) for table in sources)
    return {stamp for table in own for stamp in table["stamp"].to_pylist() if stamp}


def _rows(storage: Storage, group: Group, table: str, wanted: str, key: str = "doc_id") -> Iterator[Row]:
    return (row for part in rows_with(storage, group, table, key, [wanted]) for row in part.to_pylist())


def _assemble(storage: Storage, group: Group, row: Row) -> ChunkedDocument:
    del row["chunk_count"]
    row["pages"] = tuple(Page(**page) for page in row["pages"] or ())
    row["parties"], row["ocr_pages"] = tuple(row["parties"] or ()), tuple(row["ocr_pages"] or ())
    return ChunkedDocument(
        **row,
        chunks=tuple(map(_chunk, _rows(storage, group, "chunks", row["doc_id"]))),
        removed=tuple(Removal(**removal) for removal in _rows(storage, group, "removed", row["doc_id"])),
        sections=tuple(map(_section, _rows(storage, group, "sections", row["doc_id"]))),
    )


def _section(row: Row) -> Section:
    row["designation"] = tuple(row["designation"])
    return Section(**row)


def _chunk(row: Row) -> Chunk:
    row["spans"] = tuple(Span(**span) for span in row["spans"])
    row["section_path"], row["issues"] = tuple(row["section_path"] or ()), tuple(row["issues"] or ())
    row["boxes"] = row["boxes"] and tuple(Box(**box) for box in row["boxes"])
    row["links"] = row["links"] and tuple(Link(**link) for link in row["links"])
    row["cites"] = row["cites"] and tuple(row["cites"])
    return Chunk(**row)
