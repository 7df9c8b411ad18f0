"""What a document gets from outside its file: its row of `--metadata`, and OCR.

A change in either redoes only the documents concerned. So each stored document has a hash of what it was given.
"""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexchunk.config import Config
from lexchunk.metadata import Location, Metadata
from lexchunk.model.rows import Failure
from lexchunk.model.source import SourceDocument
from lexchunk.storage import Storage
from lexchunk.tables.groups import numbers

from .tasks import Job, short_hash

COLUMNS = ["doc_id", "file", "record", "content", "scanned_pages", "ocr_pages", "supplements"]
"""What `Supplements` needs of a group's index."""

_last_loaded: dict[str, Metadata] = {}


class Given(NamedTuple):
    """The index's columns that say what a document was given."""

    supplements: int = 0
    fields: str = ""


class Supplements:
    def __init__(self, job: Job, metadata: Metadata | None) -> None:
        self._ocr, self._metadata = job.supplements.get("ocr", ""), metadata

    @classmethod
    def for_worker(cls, job: Job) -> Supplements:
        """With the metadata that the driver has staged, so that every unit sees one version of the file."""
        if job.config.metadata is None:
            return cls(job, None)
        if (metadata := _last_loaded.get(job.token)) is None:
            _last_loaded.clear()
            metadata = _last_loaded[job.token] = _load(job.open_output(), _staged_name(job), job.config)
        return cls(job, metadata)

    def add_to(self, document: SourceDocument | Failure, file: str) -> tuple[SourceDocument | Failure, Given]:
        if isinstance(document, Failure):
            return document, Given()
        location = Location(document.doc_id, file, document.record)
        given = self.given(location, bool(document.scanned_pages or document.ocr_pages))
        return document if self._metadata is None else self._metadata.apply(document, file), given

    def row(self, location: Location) -> str | None:
        return None if self._metadata is None else self._metadata.row(location)

    def given(self, location: Location, needs_ocr: bool) -> Given:
        return _given(self._ocr if needs_ocr else "", self.row(location))

    def allowed(self, index: pa.Table) -> NDArray[np.bool_]:
        """Which stored documents `--require-metadata` lets stay."""
        if self._metadata is None or not self._metadata.is_required:
            return np.ones(len(index), bool)
        return np.fromiter((self.row(location) is not None for location in locations(index)), bool, len(index))

    def outdated(self, index: pa.Table) -> NDArray[np.bool_]:
        """Which stored documents would now be given something else."""
        now: Any = 0
        if self._ocr or self._metadata is not None:
            needs_ocr = (numbers(index, "scanned_pages") | numbers(index, "ocr_pages")).tolist()
            now = np.array([given.supplements for given in map(self.given, locations(index), needs_ocr)], np.int64)
        differs: NDArray[np.bool_] = (numbers(index, "supplements") != now) | ~self.allowed(index)
        return differs

    def reusable_contents(self, index: pa.Table) -> NDArray[Any]:
        """The index's `content`, with 0 for the documents that must be chunked again."""
        return np.where(self.outdated(index), 0, numbers(index, "content"))


def locations(index: pa.Table) -> Iterator[Location]:
    return map(Location, *(index[name].to_pylist() for name in Location._fields))


@lru_cache(maxsize=256)
def _given(ocr: str, row: str | None) -> Given:
    names = json.dumps([name for part in json.loads(row) for name in part]) if row else ""
    return Given(short_hash(f"{ocr}\0{row}".encode()), names) if ocr or row else Given()


def stage_metadata(job: Job, output: Storage, metadata: Metadata) -> None:
    draft = output.draft(_staged_name(job))
    metadata.save(draft)
    output.finish(_staged_name(job), draft)


def _staged_name(job: Job) -> str:
    return f"{job.staging}/metadata-{job.token}.sqlite"


def _load(output: Storage, name: str, config: Config) -> Metadata:
    if output.is_local:
        return Metadata.load(output.path(name), config)
    descriptor, path = tempfile.mkstemp(prefix="lexchunk-")
    try:
        with open(descriptor, "wb") as copy:
            copy.write(output.read(name))
        return Metadata.load(path, config)
    finally:
        with suppress(OSError):  # An open file can be deleted, except on Windows, and then a killed worker leaves none.
            os.unlink(path)
