"""Which pieces of which files some groups hold, set against the listing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexchunk.storage import Storage
from lexchunk.tables.groups import SOURCES, numbers, read_sources
from lexchunk.tables.manifest import Group


class StoredPieces:
    """One entry in each array for each piece, group after group."""

    def __init__(self, output: Storage, groups: Sequence[Group], files: pa.Table) -> None:
        self.groups = groups
        self.gone = len(files)
        finder = _Finder(files)
        tables = [finder.add(table) for table in output.each(lambda group: read_sources(output, group), groups)]
        pieces = pa.concat_tables([SOURCES.empty_table().drop_columns("url"), *tables])
        self.edges = np.cumsum([0, *map(len, tables)])
        self.file = finder.rows()
        """The row in the listing, which is also the file's rank by URL; `gone` if it is no longer listed."""
        self.version, self.offset, self.length, self.state, self.documents, self.errors = (
            numbers(pieces, column) for column in SOURCES.names[1:]
        )

    def of_group(self, number: int) -> slice:
        return slice(self.edges[number], self.edges[number + 1])

    def group_of(self, pieces: NDArray[Any]) -> NDArray[Any]:
        return np.searchsorted(self.edges, pieces, side="right") - 1

    def any_by_file(self, flags: NDArray[Any]) -> NDArray[np.bool_]:
        """For each listed file, and last for those gone: is any of its pieces flagged?"""
        found = np.zeros(self.gone + 1, bool)
        found[self.file[flags]] = True
        return found


class _Finder:
    """Finds pieces' files in the listing. Most are found by version, which spares us holding and hashing their URLs."""

    def __init__(self, files: pa.Table) -> None:
        self._urls, versions = files["url"], numbers(files, "version")
        self._order = np.argsort(versions).astype(np.int32)
        self._versions = versions[self._order]
        self._rows = [np.empty(0, np.int32)]
        self._changed: list[pa.Array] = []

    def add(self, pieces: pa.Table) -> pa.Table:
        """Gives the pieces without their URLs."""
        urls = pieces["url"].combine_chunks().cast(pa.large_string())
        rows = self._order.take(self._versions.searchsorted(numbers(pieces, "version")), mode="clip")
        differs = pc.not_equal(self._urls.take(rows).combine_chunks(), urls)
        self._rows.append(np.where(differs.to_numpy(zero_copy_only=False), np.int32(-1), rows))
        self._changed.append(urls.filter(differs))
        return pieces.drop_columns("url")

    def rows(self) -> NDArray[np.int32]:
        rows = np.concatenate(self._rows)
        if (rows < 0).any():
            changed = pa.concat_arrays(self._changed).dictionary_encode()
            listed = pc.index_in(self._urls, changed.dictionary).fill_null(-1).to_numpy()
            found = np.full(len(changed.dictionary), len(self._urls), np.int32)
            found[listed[listed >= 0]] = np.flatnonzero(listed >= 0)
            rows[rows < 0] = found[changed.indices.to_numpy()]
        return rows
