"""Follows chunks' links in a committed output."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexchunk.errors import UsageError
from lexchunk.storage import Storage, open_storage
from lexchunk.tables.manifest import Group
from lexchunk.tables.reading import Location, Options, committed, rows_with
from lexchunk.tables.schemas import SCHEMAS

Record = dict[str, Any]

_LINKED_FROM = pa.field("linked_from", pa.list_(pa.struct([("chunk_id", pa.string()), ("kind", pa.string())])))
_FOLLOWED = ["chunk_id", "start_char", "end_char", "role", "footnote_label", "links"]


def related(output: Location, chunk_ids: Iterable[str], *, storage_options: Options = None) -> pa.Table:
    """The definitions, notes and sections that those chunks link to, and for a note the chunk with its marker.

    Each comes once, with the columns of `chunks`, and `linked_from`: which of the given chunks lead to it, and how.
    """
    wanted = dict.fromkeys([chunk_ids] if isinstance(chunk_ids, str) else map(str, chunk_ids))
    storage = open_storage(output, storage_options)
    tables = [SCHEMAS["chunks"].append(_LINKED_FROM).empty_table()]
    with committed(storage) as manifest:
        for group, chunks in _documents_with(storage, manifest.groups, wanted):
            rows = chunks.select(_FOLLOWED).to_pylist()
            asked = [row for row in rows if row["chunk_id"] in wanted]
            targets = [link["target"] for row in asked for link in row["links"] or ()]
            parts = rows_with(storage, group, "sections", "section_id", targets)
            sections = {section["section_id"]: section for part in parts for section in part.to_pylist()}
            sources: dict[int, list[tuple[str, str]]] = defaultdict(list)
            for row in asked:
                del wanted[row["chunk_id"]]
                for place, kind in dict.fromkeys(_followed(row, rows, sections)):
                    if rows[place] is not row:
                        sources[place].append((row["chunk_id"], kind))
            places = sorted(sources)
            found = chunks.take(pa.array(places, pa.int64()))
            tables.append(found.append_column(_LINKED_FROM, pa.array(map(sources.get, places), _LINKED_FROM.type)))
    if wanted:
        raise UsageError(f"{storage.url} has no chunk {next(iter(wanted))!r}: a later run may have changed its text")
    return pa.concat_tables(tables)


def _documents_with(
    storage: Storage, groups: Iterable[Group], wanted: dict[str, None]
) -> Iterator[tuple[Group, pa.Table]]:
    """The chunks of each document that has some of those wanted. A document's rows are all in one row group."""
    for group in groups:
        parts = rows_with(storage, group, "chunks", "chunk_id", wanted, ["doc_id"])
        owners = {doc_id for part in parts for doc_id in part["doc_id"].to_pylist()}
        for chunks in rows_with(storage, group, "chunks", "doc_id", owners):
            yield from ((group, chunks.filter(pc.equal(chunks["doc_id"], at))) for at in pc.unique(chunks["doc_id"]))


def _followed(chunk: Record, rows: Sequence[Record], sections: dict[str, Record]) -> Iterator[tuple[int, str]]:
    """The places among its document's rows that the chunk leads to, and by what kind of link."""
    kinds = {link["target"]: link["kind"] for link in chunk["links"] or ()}
    ranges = [(sections[target]["start_char"], sections[target]["end_char"]) for target in kinds if target in sections]
    for place, row in enumerate(rows):
        if row["chunk_id"] in kinds:
            yield place, kinds[row["chunk_id"]]
        if row["role"] == "body" and any(start < row["end_char"] and row["start_char"] < end for start, end in ranges):
            yield place, "section"
    if chunk["role"] != "body":
        yield from ((place, "marker") for place in _markers(chunk, rows))


def _markers(note: Record, rows: Sequence[Record]) -> list[int]:
    """A marker links to its note's first chunk, which is this one or the last such before it."""
    marked = defaultdict(list)
    for place, row in enumerate(rows):
        for link in row["links"] or ():
            if link["kind"] == "note":
                marked[link["target"]].append(place)
    for row in reversed(rows[: rows.index(note) + 1]):
        if row["role"] != "body" and row["footnote_label"] != note["footnote_label"]:
            break
        if row["chunk_id"] in marked:
            return marked[row["chunk_id"]]
    return []
