"""Rows that are kept from a file gone bad take the metadata file's present fields. They can't be chunked again."""

import json
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

import pyarrow as pa

from lexchunk.config import Config
from lexchunk.metadata import Location, fields_from
from lexchunk.settings.reading import DOCUMENT_FIELDS
from lexchunk.tables.groups import INDEX, UNKNOWN_FIELDS
from lexchunk.tables.schemas import SCHEMAS

from ..work.supplements import Supplements
from ..work.tasks import Job

_IN_PREFIX = ("doc_type", "title", "case_name", "parties")


class Refresher:
    def __init__(self, job: Job) -> None:
        self._job, self.supplements = job, Supplements.for_worker(job)
        self._roots = sorted((job.open_root(number).url_of("") for number in range(len(job.roots))), key=len)

    def with_files(self, index: pa.Table, sources: pa.Table) -> pa.Table:
        """Before 0.5.0 the index had no `file`, but each piece has its URL."""
        urls = sources["url"].take(index["piece"]).to_pylist()
        files = [
            file or next((url.removeprefix(root) for root in self._roots if url.startswith(root)), url)
            for file, url in zip(index["file"].to_pylist(), urls, strict=True)
        ]
        return index.set_column(INDEX.get_field_index("file"), "file", [files])

    def apply(self, tables: Mapping[str, pa.Table], index: pa.Table) -> tuple[dict[str, pa.Table], pa.Table]:
        is_outdated = self.supplements.outdated(index)
        entries, documents, chunks = index.to_pylist(), tables["documents"].to_pylist(), tables["chunks"].to_pydict()
        ends = accumulate(entry["chunks"] for entry in entries)
        for entry, document, end, differs in zip(entries, documents, ends, is_outdated, strict=True):
            own = slice(end - entry["chunks"], end)
            if differs or None in chunks["cite_as"][own]:  # Rows from before 0.5.0 lack it.
                fields = self._new_fields(entry, document["metadata"])
                columns = {name: values[own] for name, values in chunks.items()}
                for name, values in _set_fields(document, columns, fields, self._job.config).items():
                    chunks[name][own] = values
        refreshed = {
            "chunks": pa.table(chunks, schema=SCHEMAS["chunks"]),
            "documents": pa.Table.from_pylist(documents, SCHEMAS["documents"]),
        }
        return {**tables, **refreshed}, pa.Table.from_pylist(entries, INDEX)

    def _new_fields(self, entry: dict[str, Any], metadata: str | None) -> dict[str, Any]:
        """A field that is no longer given becomes null, as what the file said is lost. Updates the index's entry."""
        location = Location(entry["doc_id"], entry["file"], entry["record"])
        row = self.supplements.row(location)
        given = self.supplements.given(location, bool(entry["scanned_pages"] or entry["ocr_pages"]))
        others = json.loads(metadata or "{}")
        earlier = json.loads(entry["fields"] or "[]")
        if entry["fields"] == UNKNOWN_FIELDS:
            earlier = [] if given.supplements == entry["supplements"] else [*DOCUMENT_FIELDS, *others]
        entry.update(given._asdict(), content=0)
        others = {name: value for name, value in others.items() if name not in earlier}
        fields: dict[str, Any] = {name: None for name in earlier if name in DOCUMENT_FIELDS}
        fields["metadata"] = json.dumps(others, ensure_ascii=False) if others else None
        return fields | (fields_from(row, fields["metadata"]) if row else {})


def _set_fields(
    document: dict[str, Any], chunks: dict[str, Any], fields: dict[str, Any], config: Config
) -> dict[str, Any]:
    """Updates the document's row, and gives its chunks' columns, with all that follows from the fields."""
    from lexchunk.authorities import spelling_of  # The driver imports this module, and needs none of these.
    from lexchunk.citing.cite_as import derived
    from lexchunk.model.stages import Caption
    from lexchunk.stages.prefixes import embed_again

    def copied(values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: [value] * len(chunks["text"]) for name, value in values.items() if name in chunks}

    earlier = dict(document)
    if fields.get("citation"):
        fields["citation"] = spelling_of(fields["citation"])
    document.update(fields, parties=list(fields.get("parties", document["parties"]) or ()))
    chunks |= copied(fields)
    keys, columns = derived(document, chunks)
    document.update(keys)
    chunks |= copied(keys) | columns
    if any(chunks["embed_text"]) and any(document[name] != earlier[name] for name in _IN_PREFIX):
        caption = Caption(**{name: document[name] for name in _IN_PREFIX[1:]})
        chunks |= embed_again(caption, document["doc_type"], chunks, config)
    return chunks
