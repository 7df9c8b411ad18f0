"""One document of an output, read back into the records that made it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pyarrow.compute as pc

from lexchunk.errors import LexchunkError
from lexchunk.model.rows import Box, Chunk, ChunkedDocument, Link, Page, Removal, Section, Span
from lexchunk.storage import Storage
from lexchunk.tables.groups import read_sources
from lexchunk.tables.manifest import Group, Manifest
from lexchunk.tables.parquet import open_parquet, read_row_group, row_groups
from lexchunk.tables.reading import explain_missing
from lexchunk.tables.schemas import SCHEMAS

Row = dict[str, Any]


def load_document(storage: Storage, manifest: Manifest, doc_id: str | None) -> ChunkedDocument:
    """The document with this id, or with none the first. Of the others, only the ids are read."""
    try:
        for group in manifest.groups:
            for row in _rows(storage, group, "documents", doc_id):
                return _assemble(storage, group, row)
        if doc_id is None:
            raise LexchunkError(f"{storage.url} holds no documents")
        for row in _errors(storage, manifest):
            # A file that could not be opened has no doc_id, but would have had its path as one.
            if row["doc_id"] == doc_id or (row["source"] or "").endswith(f"/{doc_id}"):
                raise LexchunkError(f"{doc_id!r} was not chunked: {row['reason']}: {row['message']}")
    except FileNotFoundError as error:
        raise explain_missing(storage, manifest, error) from None
    raise LexchunkError(f"{storage.url} has no document {doc_id!r}: the ids are in documents/, column doc_id")


def owner_of(storage: Storage, manifest: Manifest, chunk_id: str) -> str | None:
    """The id of the document that has this chunk."""
    try:
        rows = (row for group in manifest.groups for row in _rows(storage, group, "chunks", chunk_id, "chunk_id"))
        return next((row["doc_id"] for row in rows), None)
    except FileNotFoundError as error:
        raise explain_missing(storage, manifest, error) from None


def source_stamps(storage: Storage, manifest: Manifest, url: str) -> set[int]:
    """The hashes of the stamp that this input file had when it was read. Empty for the first release's outputs."""
    sources = (read_sources(storage, group) for group in manifest.groups)
    return {stamp for table in sources for stamp in table.filter(pc.equal(table["url"], url))["stamp"].to_pylist()} - {
        0
    }


def _rows(storage: Storage, group: Group, table: str, wanted: str | None, column: str = "doc_id") -> Iterator[Row]:
    if table not in group.files:
        return
    with open_parquet(storage, group.files[table]) as file:
        for number in range(file.num_row_groups):
            if wanted is None:
                yield from read_row_group(file, number, SCHEMAS[table]).slice(0, 1).to_pylist()
            elif pc.any(is_wanted := pc.equal(file.read_row_group(number, [column])[column], wanted)).as_py():
                yield from read_row_group(file, number, SCHEMAS[table]).filter(is_wanted).to_pylist()


def _errors(storage: Storage, manifest: Manifest) -> Iterator[Row]:
    for name in manifest.files["errors"]:
        for table in row_groups(storage, name, SCHEMAS["errors"]):
            yield from table.to_pylist()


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
