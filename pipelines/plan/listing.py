"""All the input files, with their identities."""

from __future__ import annotations

import hashlib
import os
import pickle
import tempfile
import weakref
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from lexchunk.errors import UsageError
from lexchunk.metadata import locate_metadata
from lexchunk.storage import FileInfo, Storage
from lexchunk.storage.local import printable
from lexchunk.storage.secrets import public_url

from ..work.tasks import Job, short_hash
from .inputs import InputSearch

if TYPE_CHECKING:
    from .file_table import FileTable

BATCH_FILES = 10_000
SAMPLE_STEP, RANGE_SAMPLES = 500, 50
"""One URL in 500 is noted, and every fiftieth of those starts a range of files that is sorted on its own."""


class Listing:
    """Files wait on disk until `files` is asked for: a run that finds nothing changed never imports Arrow."""

    def __init__(self, job: Job, output: Storage) -> None:
        self._found: list[tuple[InputSearch, int]] = []
        self._batches = tempfile.SpooledTemporaryFile(1 << 20, prefix="lexchunk-")  # noqa: SIM115
        weakref.finalize(self, self._batches.close)
        self._samples: list[str] = []
        config, totals = job.config, []
        metadata_url = "" if config.metadata is None else Storage.url_of(*locate_metadata(config))
        for argument in job.roots:
            search, batches, total = InputSearch(argument, output, config), 0, 0
            metadata_name = metadata_url.removeprefix(search.storage.url_of(""))  # It often lies among the documents.
            files = (file for file in search.files() if file.name != metadata_name)
            while some := [(*file, _version(file, job.fingerprint)) for file in islice(files, BATCH_FILES)]:
                total += sum(file[-1] for file in some)
                batches += 1
                pickle.dump(some, self._batches)
                self._samples += (search.storage.url_of(file[0]) for file in some[::SAMPLE_STEP])
            if not batches:
                raise _nothing_in(search)
            self._found.append((search, batches))
            totals.append((search.storage.url, total, sorted(search.outputs)))
        self.roots = tuple(dict.fromkeys(search.root for search, _ in self._found))
        self.skipped = sum(search.skipped for search, _ in self._found)
        self.signature = hashlib.sha256(repr((totals, config.document_timeout, job.supplements)).encode()).hexdigest()
        """The same for two listings only if they call for the same work."""

    @cached_property
    def files(self) -> FileTable:
        from .file_table import FileTable

        files = FileTable(self._unpack(), sorted(self._samples)[RANGE_SAMPLES::RANGE_SAMPLES])
        if len(self.roots) > 1:
            files.check_ids()
        return files

    def _unpack(self) -> Iterator[tuple[int, str, list[tuple[str, int, str, int]]]]:
        self._batches.seek(0)
        numbers = {root: number for number, root in enumerate(self.roots)}
        for search, batches in self._found:
            outputs, count = tuple(search.outputs), 0
            for _ in range(batches):
                files = pickle.load(self._batches)
                if files := [file for file in files if not file[0].startswith(outputs)]:
                    count += len(files)
                    yield numbers[search.root], search.storage.url_of(""), files
            if not count:
                raise _nothing_in(search)


def _version(file: FileInfo, fingerprint: bytes) -> int:
    """With no stamp we can't tell that a file is unchanged, so it is read on every run."""
    return short_hash(fingerprint, f"{file.name}\0".encode(), file.stamp.encode() or os.urandom(8))


def _nothing_in(search: InputSearch) -> UsageError:
    why = " but hidden files, system files or lexchunk's own output" if search.skipped else ""
    return UsageError(f"the input {printable(public_url(search.argument))} matches nothing{why}")
