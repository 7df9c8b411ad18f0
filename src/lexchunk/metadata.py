"""`--metadata FILE`: users' own fields for their folders, files and documents.

The rows are kept in a temporary SQLite database, so that memory doesn't grow with the file.
"""

from __future__ import annotations

import json
import logging
import os
import re
import sqlite3
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from lexchunk.config import Config
from lexchunk.errors import UsageError
from lexchunk.model.rows import Failure
from lexchunk.model.source import SourceDocument
from lexchunk.readers import UnreadableError, read_records
from lexchunk.readers.decoding import decode_record
from lexchunk.readers.fields import EVERY_FIELD, fold
from lexchunk.readers.parsing import parse_object
from lexchunk.readers.raw import storable
from lexchunk.readers.values import as_field, as_id, json_safe
from lexchunk.settings.chunking import DOC_TYPES
from lexchunk.settings.reading import DOCUMENT_FIELDS
from lexchunk.storage import Storage, open_parent

log = logging.getLogger(__name__)

_FOLDED_NAMES = {fold(name): name for name in ("doc_id", *DOCUMENT_FIELDS)}
_ADVICE = {
    "date_filed": "write one full date, as YYYY-MM-DD",
    "doc_type": f"choose from {', '.join(DOC_TYPES)}, or rename the column",
    "opinion_part": "choose from syllabus, majority, concurrence, dissent",
}
# Keys are sorted so that moving a column changes no chunk.
_ENCODER = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":"))
_TABLES = """
    CREATE TABLE rows (folded TEXT, id TEXT, row TEXT, is_exact INT DEFAULT 0, PRIMARY KEY (folded, id)) WITHOUT ROWID;
    CREATE TABLE tops (name TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TEMP TABLE matches (id TEXT, spelling TEXT, PRIMARY KEY (id, spelling)) WITHOUT ROWID;
"""
_ADD_ROW = (
    "INSERT INTO rows VALUES (?, ?, ?, 0) ON CONFLICT (folded, id) DO UPDATE SET id = id WHERE row = excluded.row"
)
_EMPTY_ROW = "[{},{}]"
_AMBIGUOUS = "FROM matches GROUP BY id HAVING count(*) > 1"


class Location(NamedTuple):
    """Where a document was read: the file's path below its input, and the member or record in it."""

    doc_id: str
    file: str
    record: str | None = None

    @property
    def is_file(self) -> bool:
        """The document is a whole file, member or attachment, and no record."""
        return self.record is None or self.doc_id == f"{self.file}/{self.record}"

    @property
    def path(self) -> str:
        """`a.zip/b.csv` for the record `b.csv, line 3` of `a.zip`."""
        member = (self.record or "").rpartition(", ")[0]
        return self.doc_id if self.is_file else f"{self.file}/{member}".rstrip("/")


class _CoveringRow(NamedTuple):
    id: str
    spelling: str
    """The folder, file or document that the row's id stands for."""
    row: str


class Metadata:
    def __init__(self, database: sqlite3.Connection, is_required: bool) -> None:
        self._database, self.is_required = database, is_required
        self._matches = lru_cache(maxsize=4096)(self._look_up)

    @classmethod
    def read(cls, config: Config) -> Metadata:
        """Raises `UsageError` for a bad row: to pass over one might leave a document without its permissions."""
        storage, name = locate_metadata(config)
        url, database = storage.url_of(name), sqlite3.connect("", check_same_thread=False)
        database.executescript(_TABLES)
        with database:
            for place, typed, row in _rows(storage, name, config):
                values = (_spelt(typed).casefold(), _spelt(typed), row)
                if not database.execute(_ADD_ROW, values).rowcount:
                    raise UsageError(f"{url}, {place}: an earlier row for {typed!r} says otherwise: keep one of them")
        if not database.total_changes:
            raise UsageError(f"the metadata file {url} has no row with a doc_id")
        return cls(database, config.require_metadata)

    @classmethod
    def load(cls, path: str, config: Config) -> Metadata:
        """What `save` wrote. The file stays open."""
        uri = f"{Path(path).absolute().as_uri()}?immutable=1"
        return cls(sqlite3.connect(uri, uri=True, check_same_thread=False), config.require_metadata)

    def save(self, path: str) -> None:
        self._database.commit()
        with closing(sqlite3.connect(path)) as copy:
            self._database.backup(copy)

    def row(self, location: Location) -> str | None:
        """What the rows that cover a document say, as JSON: its own fields, and the others. None if no row does."""
        rows = [match.row for match in self._covering(location)]
        if len(rows) < 2:
            return rows[0] if rows else None
        columns = zip(*map(json.loads, rows), strict=True)
        return _ENCODER.encode([{name: part[name] for part in parts for name in part} for parts in columns])

    def apply(self, document: SourceDocument, file: str | None = None) -> SourceDocument | Failure:
        row = self.row(Location(document.doc_id, file or document.doc_id, document.record))
        if row is None and self.is_required:
            message = "no row of the metadata file covers it: add one for the document, its file or its folder"
            return Failure(document.source, document.record, document.doc_id, "no_metadata", message)
        return document if row is None else replace(document, **fields_from(row, document.metadata))

    def uncovered(self, locations: Iterable[Location]) -> Iterator[str]:
        """The ids that no row covers. Once they are all given, `unmatched` and `ambiguous` speak of these documents."""
        self._database.execute("DELETE FROM matches")
        for location in locations:
            found = self._covering(location)
            self._database.executemany("INSERT OR IGNORE INTO matches VALUES (?, ?)", (match[:2] for match in found))
            if not found:
                yield location.doc_id

    def unmatched(self) -> Iterator[str]:
        return (row[0] for row in self._database.execute("SELECT id FROM rows EXCEPT SELECT id FROM matches"))

    def ambiguous(self) -> list[tuple[str, str, str]]:
        """The rows that fit several ids which differ only in case, each with two of them."""
        return self._database.execute(f"SELECT id, min(spelling), max(spelling) {_AMBIGUOUS}").fetchall()

    def learn_files(self, files: Iterable[str]) -> list[str]:
        """Takes the input's paths. A row that fits both `Lease.txt` and `lease.txt` will then match only as it is
        spelt. Gives those rows' ids.
        """

        def locations() -> Iterator[Location]:
            for file in files:
                self._database.execute("INSERT OR IGNORE INTO tops VALUES (?)", (_top(file),))
                yield Location(file, file)

        deque(self.uncovered(locations()), 0)
        self._database.execute(f"UPDATE rows SET is_exact = 1 WHERE id IN (SELECT id {_AMBIGUOUS})")
        self._matches.cache_clear()
        return [row[0] for row in self.ambiguous()]

    def _covering(self, location: Location) -> list[_CoveringRow]:
        """The least specific first. A record's id counts as a path only if no row is for the place it came from."""
        ids = list(_paths_to(location.path, len(location.file)))
        if not location.is_file and not self._poses_as_file(location):
            is_placed = any(map(self._matches, ids))
            ids += [location.doc_id] if is_placed else _paths_to(location.doc_id, len(location.doc_id))
        return [match for spelling in ("/", *ids) for match in self._matches(spelling)]

    def _poses_as_file(self, record: Location) -> bool:
        """Its id is a path into another part of the input, whose rows are not meant for it."""
        top, query = _top(record.doc_id), "SELECT 1 FROM tops WHERE name = ?"
        return top != _top(record.file) and self._database.execute(query, (top,)).fetchone() is not None

    def _look_up(self, spelling: str) -> tuple[_CoveringRow, ...]:
        spelling, query = _spelt(spelling), "SELECT id, row, is_exact FROM rows WHERE folded = ?"
        rows = self._database.execute(query, (spelling.casefold(),)).fetchall()
        return tuple(
            _CoveringRow(i, spelling, row) for i, row, is_exact in rows if i == spelling or not (is_exact or rows[1:])
        )


def _paths_to(path: str, file_end: int) -> Iterator[str]:
    """`a/`, `a/b.zip`, `a/b.zip/` and the path itself for `a/b.zip/c.txt`. Not `a`, which may be a record's id."""
    for slash in re.finditer("/", path):
        if slash.start() >= file_end:
            yield path[: slash.start()]
        yield path[: slash.end()]
    yield path


def _top(path: str) -> str:
    """`a/` for `A/b.txt`, and `b.txt` for `b.txt`."""
    return "".join(_spelt(path).casefold().partition("/")[:2])


def _spelt(doc_id: str) -> str:
    """The same for an id typed on Windows, on a Mac or in a shell."""
    return unicodedata.normalize("NFC", storable(doc_id)).replace("\\", "/").removeprefix("./") or "/"


def open_metadata(config: Config) -> Metadata:
    """The file that the settings name. It is read again only when it has changed."""
    stamp = metadata_stamp(config)
    if (metadata := _last_opened.get(stamp)) is None:
        _last_opened.clear()
        metadata = _last_opened[stamp] = Metadata.read(config)
    return metadata


_last_opened: dict[str, Metadata] = {}


def locate_metadata(config: Config) -> tuple[Storage, str]:
    """The file's folder and its name."""
    assert config.metadata is not None
    return open_parent(config.metadata, config.storage_options)


def metadata_stamp(config: Config) -> str:
    """Differs whenever what the file gives a document may."""
    storage, name = locate_metadata(config)
    if (file := storage.stat(name)) is None:
        raise UsageError(f"there is no metadata file {storage.url_of(name)}")
    return f"{storage.url_of(name)} {file.stamp or os.urandom(8).hex()} {config.encoding} {config.require_metadata}"


def with_fields(document: SourceDocument, cells: Mapping[str, Any]) -> SourceDocument:
    """The document, given a row that is in no file. Raises `UnreadableError` for a bad value."""
    _, row = _split({str(column): value for column, value in cells.items()})
    return replace(document, **fields_from(row, document.metadata))


def fields_from(row: str, metadata: str | None) -> dict[str, Any]:
    """The fields that a row sets in a document that already has this `metadata`."""
    fields, others = json.loads(row)
    if "date_filed" in fields:
        fields["date_filed"] = date.fromisoformat(fields["date_filed"])
    if "parties" in fields:
        fields["parties"] = tuple(fields["parties"])
    if others:
        fields["metadata"] = json.dumps(json.loads(metadata or "{}") | others, ensure_ascii=False)
    return dict(fields)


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
                doc_id, row = _split(parse_object(decode_record(raw.payload, raw.encoding)[0], reading))
                if doc_id:
                    yield place, doc_id, row
                elif row != _EMPTY_ROW:
                    without_id = without_id or place
                place = None
    except UnreadableError as error:
        problem = re.sub(r"no field 'doc_id'.*?\. (?=The fields)", "it has no doc_id column. ", error.message)
        raise UsageError(f"the metadata file {', '.join(filter(None, (url, place)))}: {problem}") from None
    if without_id:
        log.warning("%s: rows with no doc_id are passed over, the first at %s", url, without_id)


def _trimmed(value: Any) -> Any:
    return list(map(_trimmed, value)) if isinstance(value, list) else value.strip() if isinstance(value, str) else value


def _split(cells: dict[str, Any]) -> tuple[str | None, str]:
    """The id, and the rest as a row. An empty cell says nothing, but an empty list may say "nobody"."""
    fields: dict[str, Any] = {}
    others = {}
    for column, value in cells.items():
        value, name = _trimmed(json_safe(value)), _FOLDED_NAMES.get(fold(column))
        if value in (None, "") or (name and value == []):
            continue
        if name is None:
            others[column] = value
        elif name in fields:
            raise UnreadableError("bad_field", f"two columns give {name}: rename one")
        elif field := as_id(value) if name == "doc_id" else as_field(name, value):
            fields[name] = json_safe(field)
        else:
            raise UnreadableError("bad_field", f"{column} is {value!r:.60}: {_ADVICE.get(name, 'write it as text')}")
    doc_id = fields.pop("doc_id", None)
    others.pop("", None)  # pandas writes its index under no name
    return doc_id, storable(_ENCODER.encode([fields, others]))
