"""`manifest.json`: which files make up the committed version of an output."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from lexchunk.errors import LexchunkError
from lexchunk.storage import Storage

T = TypeVar("T", "Group", "RunChanges", "Manifest")

FORMAT_VERSION = 1
REVISION = 3
"""Counts the times that columns were added. A run rewrites earlier files, as other tools need one schema."""
MANIFEST = "manifest.json"
STATE = "_lexchunk"
"""The folder for all that is not a table. Its presence marks an output as ours."""
JOURNAL = f"{STATE}/commit.json"
DOCUMENT_TABLES = ("chunks", "documents", "removed", "sections")
GROUP_TABLES = (*DOCUMENT_TABLES, "errors")
TABLES = (*GROUP_TABLES, "changes")


@dataclass(frozen=True)
class Group:
    """The files that hold all there is of some documents.

    Beside the tables' files, which are left out when empty, `files` has `sources` and `index` (see `groups.py`),
    `digest` (for the report) and `shadowed-<table>` (the rows of documents that lost to a later one with their id).
    """

    name: str
    files: dict[str, str]
    documents: int
    """Not counting the shadowed ones."""
    chunks: int
    errors: int
    shadowed: int
    size: int
    """Bytes of text, roughly."""
    scanned_pages: int = 0
    run: int = 0
    """The run that published it; 0 while it is staged."""


@dataclass(frozen=True)
class RunChanges:
    run: int
    files: list[str]
    counts: dict[str, int]


@dataclass(frozen=True)
class Manifest:
    run: int = 0
    version: str = ""
    committed_at: str = ""
    token: str = ""
    """Tells apart two commits that have the same run number."""
    limit: int | None = None
    """Set when the output is only a sample."""
    signature: str | None = None
    """Of the listing that this version was made from; None if some of it is still to be tried again."""
    revision: int = 0
    fingerprint: str = ""
    """Of the settings and versions that affect every row."""
    supplements: dict[str, str] = field(default_factory=dict)
    """What affects only some documents: the metadata file, OCR and LibreOffice."""
    findings: dict[str, Any] = field(default_factory=dict)
    """What the report says of this version that no digest holds."""
    settings: dict[str, Any] = field(default_factory=dict)
    files: dict[str, list[str]] = field(default_factory=dict)
    """By table. This is all that a reader needs."""
    groups: list[Group] = field(default_factory=list)
    changes_since: int = 0
    """`changes` is complete for the runs after this one."""
    changes: list[RunChanges] = field(default_factory=list)

    def all_files(self) -> set[str]:
        names = {name for names in self.files.values() for name in names}
        return names.union(*(group.files.values() for group in self.groups))

    def to_bytes(self) -> bytes:
        content = {"format_version": FORMAT_VERSION, **vars(self)}
        return json.dumps(content, indent=1, default=vars).encode() + b"\n"


def find_manifest(storage: Storage) -> Manifest | None:
    """The committed version, or None if there is none yet."""
    data = storage.read_if_there(MANIFEST)
    if data is None:
        return None
    where = storage.url_of(MANIFEST)
    try:
        content = json.loads(data)
        if content["format_version"] > FORMAT_VERSION:
            raise LexchunkError(
                f"{where} has format_version {content['format_version']}, and this lexchunk reads only up to "
                f"{FORMAT_VERSION}: upgrade lexchunk"
            )
        content["groups"] = [from_json(Group, group) for group in content["groups"]]
        content["changes"] = [from_json(RunChanges, changes) for changes in content["changes"]]
        manifest = from_json(Manifest, content)
        for name in manifest.all_files():
            check_name(name)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise LexchunkError(f"{where} is damaged, or not lexchunk's ({type(error).__name__}: {error})") from None
    return manifest


def read_manifest(storage: Storage) -> Manifest:
    manifest = find_manifest(storage)
    if manifest is None:
        raise LexchunkError(f"{storage.url} has no {MANIFEST}: it is not the output of a finished `lexchunk run`")
    return manifest


def strays_among(names: Iterable[str], manifest: Manifest) -> list[str]:
    """The files that a reader of `TABLE/*.parquet` would take for part of this version, though they are not."""
    seen = {name for name in names if name.partition("/")[0] in TABLES and name.endswith(".parquet")}
    return sorted(name for name in seen - manifest.all_files() if "/." not in name)


def check_name(name: str) -> None:
    """We read and delete what a manifest names, so it may name nothing outside our own folders."""
    parts = name.replace("\\", "/").split("/")
    if len(parts) < 2 or parts[0] in ("", ".") or ":" in parts[0] or ".." in parts:
        raise ValueError(f"{name!r} is not a file of this output")


def from_json(kind: type[T], content: dict[str, Any]) -> T:
    """Keys that a later release has added are passed over."""
    return kind(**{item.name: content[item.name] for item in fields(kind) if item.name in content})
