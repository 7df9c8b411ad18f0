"""Which pieces of which files some groups hold, set against the listing; and so which files must be read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexchunk.storage import Storage
from lexchunk.tables.groups import numbers, read_index, read_sources
from lexchunk.tables.manifest import Group, Manifest

from ..work.supplements import COLUMNS, Supplements
from ..work.tasks import Job, ReadState
from .file_table import FileTable

# The columns of `sources`, as narrow as they can be: there may be millions of pieces.
_NAMES = ["file", "version", "stamp", "offset", "length", "state", "documents", "chunks", "errors"]
_PIECE = np.dtype({"names": _NAMES, "formats": ["i4", "i8", "u4", "f4", "f4", "i1", "i4", "?", "i4"]})


class StoredPieces:
    """One entry in each array for each piece, group after group."""

    def __init__(self, output: Storage, groups: Sequence[Group], files: FileTable) -> None:
        def read(group: Group) -> NDArray[Any]:
            sources = read_sources(output, group)
            pieces = np.empty(len(sources), _PIECE)
            pieces["file"] = files.rows_of(sources["url"].to_pylist())
            for name in sources.column_names[1:]:
                pieces[name] = numbers(sources, name)
            return pieces

        self.groups, self.gone = groups, len(files)
        data, edges = bytearray(), [0]
        for some in output.each(read, groups):
            data += some.tobytes()
            edges.append(edges[-1] + len(some))
        self.edges, pieces = np.array(edges), np.frombuffer(data, _PIECE)
        self.file = pieces["file"]
        """The row in the listing, which is also the file's rank by URL; `gone` if it is no longer listed."""
        self.version, self.stamp, self.state = pieces["version"], pieces["stamp"], pieces["state"]
        self.offset, self.length = pieces["offset"], pieces["length"]
        self.documents, self.has_chunks, self.errors = pieces["documents"], pieces["chunks"], pieces["errors"]

    def of_group(self, number: int) -> slice:
        return slice(self.edges[number], self.edges[number + 1])

    def group_of(self, pieces: NDArray[Any]) -> NDArray[Any]:
        return np.searchsorted(self.edges, pieces, side="right") - 1

    def groups_with(self, flags: NDArray[np.bool_]) -> list[int]:
        """The numbers of the groups that have a flagged piece."""
        return [number for number in range(len(self.groups)) if flags[self.of_group(number)].any()]

    def any_by_file(self, flags: NDArray[Any]) -> NDArray[np.bool_]:
        """For each listed file, and last for those gone: is any of its pieces flagged?"""
        found = np.zeros(self.gone + 1, bool)
        found[self.file[flags]] = True
        return found


def outdated_files(
    job: Job, output: Storage, base: Manifest, stored: StoredPieces, files: FileTable, supplements: Supplements
) -> NDArray[np.bool_]:
    """For each listed file: it is new or changed, its last reading must be tried again, or its supplements differ."""
    stale = stored.version != files.version.take(stored.file, mode="clip")
    stale |= (stored.state == ReadState.UNFINISHED) | (stored.state == ReadState.MISSED)
    if job.config.document_timeout > base.settings.get("document_timeout", 0):
        stale |= stored.state == ReadState.TIMED_OUT
    menders = ["ocr", "libreoffice", *["metadata"] * base.settings.get("require_metadata", False)]
    if any(job.supplements.get(name) != base.supplements.get(name) for name in menders):
        stale |= stored.errors > 0
    if job.supplements != base.supplements or base.signature is None or job.config.metadata is not None:
        groups = stored.groups_with(~stale)
        indexes = output.each(lambda number: read_index(output, stored.groups[number], [*COLUMNS, "piece"]), groups)
        for number, index in zip(groups, indexes, strict=True):
            stale[stored.of_group(number)][numbers(index, "piece")[supplements.outdated(index)]] = True
    is_stored = stored.any_by_file(np.ones(len(stale), bool))
    return (stored.any_by_file(stale) | ~is_stored)[:-1]
