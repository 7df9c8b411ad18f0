"""What a document gets from outside its file: its row of `--metadata`, and OCR.

A change in either redoes only the documents concerned. So each stored document has a hash of what it was given.
"""

from __future__ import annotations

import os
import tempfile
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexchunk.metadata import Metadata
from lexchunk.model.rows import Failure
from lexchunk.model.source import SourceDocument
from lexchunk.storage import Storage
from lexchunk.tables.groups import numbers

from .tasks import Job, short_hash

COLUMNS = ["doc_id", "content", "scanned_pages", "ocr_pages", "supplements"]
"""What `Supplements` needs of a group's index."""

_last_loaded: dict[str, Metadata] = {}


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
            metadata = _last_loaded[job.token] = _load(job.open_output(), _staged_name(job))
        return cls(job, metadata)

    def add_to(self, document: SourceDocument | Failure) -> tuple[SourceDocument | Failure, int]:
        """The document with the user's fields, and the hash to store."""
        if isinstance(document, Failure):
            return document, 0
        given = self._hash(document.doc_id, bool(document.scanned_pages or document.ocr_pages))
        return document if self._metadata is None else self._metadata.apply(document), given

    def outdated(self, index: pa.Table) -> NDArray[np.bool_]:
        """Which stored documents would now be given something else."""
        now: Any = 0
        if self._ocr or self._metadata is not None:
            needs_ocr = (numbers(index, "scanned_pages") | numbers(index, "ocr_pages")).tolist()
            now = np.fromiter(map(self._hash, index["doc_id"].to_pylist(), needs_ocr), np.int64, len(index))
        differs: NDArray[np.bool_] = numbers(index, "supplements") != now
        return differs

    def reusable_contents(self, index: pa.Table) -> NDArray[Any]:
        """The index's `content`, with 0 for the documents that must be chunked again."""
        return np.where(self.outdated(index), 0, numbers(index, "content"))

    def _hash(self, doc_id: str, needs_ocr: bool) -> int:
        """0 for a document that is given nothing."""
        ocr, row = self._ocr if needs_ocr else "", self._metadata and self._metadata.row(doc_id)
        return short_hash(f"{ocr}\0{row}".encode()) if ocr or row else 0


def stage_metadata(job: Job, output: Storage, metadata: Metadata) -> None:
    draft = output.draft(_staged_name(job))
    metadata.save(draft)
    output.finish(_staged_name(job), draft)


def _staged_name(job: Job) -> str:
    return f"{job.staging}/metadata-{job.token}.sqlite"


def _load(output: Storage, name: str) -> Metadata:
    if output.is_local:
        return Metadata.load(output.path(name))
    descriptor, path = tempfile.mkstemp(prefix="lexchunk-")
    try:
        with open(descriptor, "wb") as copy:
            copy.write(output.read(name))
        return Metadata.load(path)
    finally:
        with suppress(OSError):  # An open file can be deleted, except on Windows, and then a killed worker leaves none.
            os.unlink(path)
