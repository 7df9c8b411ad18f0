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


class Holdings:
    """One entry in each array for each piece, group after group."""

    def __init__(self, output: Storage, groups: Sequence[Group], files: pa.Table) -> None:
        tables = list(output.each(lambda group: read_sources(output, group), groups))
        pieces = pa.concat_tables([SOURCES.empty_table(), *tables])
        self.groups = groups
        self.edges = np.cumsum([0, *map(len, tables)])
        self.gone = len(files)
        found = pc.index_in(pieces["url"].cast(pa.large_string()), files["url"]) if tables else pa.array([], "int32")
        self.file = numbers(pa.table({"file": found.fill_null(self.gone)}), "file")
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
