"""`--metadata FILE`: users' own fields for their documents, looked up by `doc_id`.

The rows are kept in a temporary SQLite database, so that memory doesn't grow with the file.
"""

from __future__ import annotations

import json
import logging
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from lexchunk.config import Config
from lexchunk.errors import UsageError
from lexchunk.model.rows import Failure
from lexchunk.model.source import SourceDocument
from lexchunk.readers import UnreadableError, read_records
from lexchunk.readers.decoding import decode_record
from lexchunk.readers.fields import EVERY_FIELD
from lexchunk.readers.parsing import parse_object
from lexchunk.readers.raw import storable
from lexchunk.readers.values import as_field, as_id, json_safe
from lexchunk.settings.chunking import DOC_TYPES
from lexchunk.settings.reading import DOCUMENT_FIELDS
from lexchunk.storage import Storage, open_parent

log = logging.getLogger(__name__)

_FOLDED_NAMES = {name.replace("_", ""): name for name in ("doc_id", *DOCUMENT_FIELDS)}
_ADVICE = {
    "date_filed": "write one full date, as YYYY-MM-DD",
    "doc_type": f"choose from {', '.join(DOC_TYPES)}, or rename the column",
    "opinion_part": "choose from syllabus, majority, concurrence, dissent",
}
# Keys are sorted so that moving a column changes no chunk.
_ENCODER = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":"))


class Metadata:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    @classmethod
    def read(cls, config: Config) -> Metadata:
        """Raises `UsageError` for a bad row: to pass over one might leave a document without its permissions."""
        storage, name = locate_metadata(config)
        url, metadata = storage.url_of(name), cls(sqlite3.connect("", check_same_thread=False))
        with metadata._database as database:
            database.execute("CREATE TABLE rows (doc_id TEXT PRIMARY KEY, row TEXT) WITHOUT ROWID")
            for place, doc_id, row in _rows(storage, name, config):
                is_new = database.execute("INSERT OR IGNORE INTO rows VALUES (?, ?)", (doc_id, row)).rowcount
                if not is_new and metadata.row(doc_id) != row:
                    raise UsageError(f"{url}, {place}: an earlier row for {doc_id!r} says otherwise: keep one of them")
        if not database.total_changes:
            raise UsageError(f"the metadata file {url} has no row with a doc_id")
        return metadata

    @classmethod
    def load(cls, path: str) -> Metadata:
        """What `save` wrote. The file stays open."""
        uri = f"{Path(path).absolute().as_uri()}?immutable=1"
        return cls(sqlite3.connect(uri, uri=True, check_same_thread=False))

    def save(self, path: str) -> None:
        with closing(sqlite3.connect(path)) as copy:
            self._database.backup(copy)

    def row(self, doc_id: str) -> str | None:
        """The document's row, as a string that changes only if what the row says does."""
        found = self._database.execute("SELECT row FROM rows WHERE doc_id = ?", (storable(doc_id),)).fetchone()
        return found[0] if found else None

    def apply(self, document: SourceDocument) -> SourceDocument:
        row = self.row(document.doc_id)
        return document if row is None else _with(document, *json.loads(row))

    def unmatched(self, doc_ids: Iterable[str], most: int) -> tuple[int, list[str]]:
        """How many rows are for none of these documents, and the first few of their ids."""
        database = self._database
        try:
            database.executemany("DELETE FROM rows WHERE doc_id = ?", zip(doc_ids))
            first = [doc_id for (doc_id,) in database.execute("SELECT doc_id FROM rows ORDER BY 1 LIMIT ?", (most,))]
            return database.execute("SELECT count(*) FROM rows").fetchone()[0], first
        finally:
            database.rollback()


_last_opened: dict[str, Metadata] = {}


def open_metadata(config: Config) -> Metadata | None:
    """The file that the settings name, if any. It is read again only when it has changed."""
    if config.metadata is None:
        return None
    stamp = metadata_stamp(config)
    if (metadata := _last_opened.get(stamp)) is None:
        _last_opened.clear()
        metadata = _last_opened[stamp] = Metadata.read(config)
    return metadata


def locate_metadata(config: Config) -> tuple[Storage, str]:
    """The file's folder and its name."""
    assert config.metadata is not None
    return open_parent(config.metadata, config.storage_options)


def metadata_stamp(config: Config) -> str:
    """Differs whenever the file's rows may."""
    storage, name = locate_metadata(config)
    if (file := storage.stat(name)) is None:
        raise UsageError(f"there is no metadata file {storage.url_of(name)}")
    return f"{storage.url_of(name)} {file.stamp or os.urandom(8).hex()} {config.encoding}"


def with_fields(document: SourceDocument, row: Mapping[str, Any]) -> SourceDocument:
    """The document, given a row that is in no file. Raises `UnreadableError` for a bad value."""
    fields, others = _split({str(column): value for column, value in row.items()})
    fields.pop("doc_id", None)
    return _with(document, *json.loads(storable(_ENCODER.encode([fields, others]))))


def _with(document: SourceDocument, fields: dict[str, Any], others: dict[str, Any]) -> SourceDocument:
    if "date_filed" in fields:
        fields["date_filed"] = date.fromisoformat(fields["date_filed"])
    if "parties" in fields:
        fields["parties"] = tuple(fields["parties"])
    if others:
        fields["metadata"] = json.dumps(json.loads(document.metadata or "{}") | others, ensure_ascii=False)
    return replace(document, **fields)


def _rows(storage: Storage, name: str, config: Config) -> Iterator[tuple[str | None, str, str]]:
    """Each row's place, id and contents. The readers of documents read it, taking the id for the text."""
    url, place, without_id = storage.url_of(name), None, None
    named_as = f"{name}.csv" if name.lower().endswith(".txt") else name  # Excel saves "Unicode Text" so.
    reading = Config(text_field="doc_id", keep_fields=(EVERY_FIELD,), encoding=config.encoding)
    try:
        with storage.open(name) as stream:
            for raw in read_records(stream, url, named_as, reading):
                place = raw.record if isinstance(raw, Failure) else raw.locator
                if isinstance(raw, Failure):
                    raise UnreadableError(raw.reason, raw.message)
                if raw.format != "record":
                    raise UnreadableError("unsupported_format", "it must be named as a .csv, .jsonl or .parquet file")
                fields, others = _split(parse_object(decode_record(raw.payload, raw.encoding)[0], reading))
                if "doc_id" in fields:
                    yield place, fields.pop("doc_id"), storable(_ENCODER.encode([fields, others]))
                elif fields or others:
                    without_id = without_id or place
                place = None
    except UnreadableError as error:
        problem = re.sub(r"no field 'doc_id'.*?\. (?=The fields)", "it has no doc_id column. ", error.message)
        raise UsageError(f"the metadata file {', '.join(filter(None, (url, place)))}: {problem}") from None
    if without_id:
        log.warning("%s: rows with no doc_id are passed over, the first at %s", url, without_id)


def _split(row: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The document's own fields, and the others. An empty cell says nothing."""
    fields, others = {}, {}
    for column, value in row.items():
        value = value.strip() if isinstance(value, str) else json_safe(value)
        if value in (None, "", []) or not column:
            continue
        if (name := _field_named(column)) is None:
            others[column] = value
        elif field := as_id(value) if name == "doc_id" else as_field(name, value):
            fields[name] = json_safe(field)
        else:
            advice = _ADVICE.get(name, "write it as text")
            raise UnreadableError("bad_field", f"{column} is {value!r:.60}: {advice}")
    return fields, others


@lru_cache(maxsize=1024)
def _field_named(column: str) -> str | None:
    """`Case Name` and `caseName` are `case_name`."""
    return _FOLDED_NAMES.get("".join(filter(str.isalnum, column)).lower())
