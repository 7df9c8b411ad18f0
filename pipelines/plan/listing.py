"""All the input files, with their identities."""

from __future__ import annotations

import hashlib
import os
import pickle
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from lexchunk.config import Config
from lexchunk.errors import UsageError
from lexchunk.storage import FileInfo, Storage
from lexchunk.storage.local import printable
from lexchunk.storage.secrets import public_url

from ..work.tasks import short_hash
from .inputs import InputSearch

if TYPE_CHECKING:
    import pyarrow as pa

BATCH_FILES = 10_000


class Listing:
    """Files are held compressed until `files` is asked for: a run that finds nothing changed never imports Arrow."""

    def __init__(self, inputs: Sequence[str], output: Storage, config: Config, fingerprint: bytes) -> None:
        self._found: list[tuple[InputSearch, list[bytes]]] = []
        totals = []
        for argument in inputs:
            search, batches, total = InputSearch(argument, output, config), [], 0
            files = search.files()
            while some := [(*file, _version(file, fingerprint)) for file in islice(files, BATCH_FILES)]:
                total += sum(file[-1] for file in some)
                batches.append(zlib.compress(pickle.dumps(some), 1))
            if not batches:
                raise _nothing_in(search)
            self._found.append((search, batches))
            totals.append((search.storage.url, total, sorted(search.outputs)))
        self.roots = tuple(dict.fromkeys(search.root for search, _ in self._found))
        self.skipped = sum(search.skipped for search, _ in self._found)
        self.signature = hashlib.sha256(repr((totals, config.document_timeout)).encode()).hexdigest()
        """The same for two listings only if they call for the same work."""

    @cached_property
    def files(self) -> pa.Table:
        from .file_table import to_file_table

        return to_file_table(self._unpack(), one_root=len(self.roots) == 1)

    def _unpack(self) -> Iterator[tuple[int, str, list[tuple[str, int, str, int]]]]:
        numbers = {root: number for number, root in enumerate(self.roots)}
        for search, batches in self._found:
            outputs, count = tuple(search.outputs), 0
            while batches:
                files = pickle.loads(zlib.decompress(batches.pop()))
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
