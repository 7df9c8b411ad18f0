"""The listing in order of URL. Names wait on disk in sorted ranges, and memory holds 32 bytes for each file."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexchunk.errors import UsageError
from lexchunk.readers import is_whole_file
from lexchunk.storage.local import BROKEN_LINK
from lexchunk.tables.buckets import Buckets
from lexchunk.tables.groups import numbers

from ..work.tasks import stamp_hash

_TEXT, _NUMBER = pa.string(), pa.int64()
_FILES = pa.schema({"url": _TEXT, "root": _NUMBER, "name": _TEXT, "size": _NUMBER, "stamp": _TEXT, "version": _NUMBER})


class ListedFile(NamedTuple):
    row: int
    """Its rank by URL."""
    url: str
    root: int
    name: str
    size: int
    stamp: str
    version: int


class FileTable:
    def __init__(
        self, batches: Iterable[tuple[int, str, Sequence[tuple[str, int, str, int]]]], range_starts: Sequence[str]
    ) -> None:
        """A batch is a root's number and URL, and files below it. `range_starts` are URLs that divide them evenly."""
        self._ranges, most = Buckets(_FILES), 0
        for root, prefix, files in batches:
            most += len(files)
            urls = [prefix + file[0] for file in files]
            table = pa.table([urls, [root] * len(files), *zip(*files, strict=True)], schema=_FILES)
            self._ranges.add(table, np.array([bisect_right(range_starts, url) for url in urls]))
        keys, versions, stamps, end = np.empty(most, "S16"), np.empty(most, np.int64), np.empty(most, np.uint32), 0
        self._broken_links: dict[str, int] = {}
        self._spans: list[tuple[int, int, int]] = []
        """Each range's number, and its first and end rows."""
        for number in self._ranges.numbers():
            table = self._sorted(number)
            first, end = end, end + len(table)
            self._spans.append((number, first, end))
            keys[first:end], versions[first:end] = _keys(table["url"].to_pylist()), numbers(table, "version")
            stamps[first:end] = list(map(stamp_hash, table["stamp"].to_pylist()))
            for at in np.flatnonzero(pc.equal(table["stamp"], BROKEN_LINK)).tolist():
                self._broken_links[table["url"][at].as_py()] = first + at
        self.version, self.stamp, self._keys = versions[:end], stamps[:end], keys[:end]
        self._rows = np.argsort(self._keys).astype(np.int32)
        self._keys.sort()

    def __len__(self) -> int:
        return len(self.version)

    def select(self, chosen: NDArray[np.bool_] | None = None) -> Iterator[ListedFile]:
        chosen = np.ones(len(self), bool) if chosen is None else chosen
        for number, first, end in self._spans:
            if (rows := np.flatnonzero(chosen[first:end])).size:
                columns = (column.to_pylist() for column in self._sorted(number).take(rows).columns)
                yield from map(ListedFile, (first + rows).tolist(), *columns)

    def rows_of(self, urls: Sequence[str]) -> NDArray[np.int32]:
        """`len(self)` for a file that is gone. One below a link whose target has vanished is taken for that link."""
        keys = _keys(urls)
        at = self._keys.searchsorted(keys).clip(max=len(self) - 1)
        rows = np.where(self._keys[at] == keys, self._rows[at], np.int32(len(self)))
        for gone in np.flatnonzero(rows == len(self)).tolist() if self._broken_links else ():
            folder = urls[gone]
            while folder and folder not in self._broken_links:
                folder = folder.rpartition("/")[0]
            rows[gone] = self._broken_links.get(folder, len(self))
        return rows

    def check_ids(self) -> None:
        """Files of two inputs may have one name, and so one id."""
        names = Buckets(pa.schema({"name": _TEXT, "url": _TEXT}))
        for table in map(self._sorted, self._ranges.numbers()):
            whole = table.select(["name", "url"]).filter(list(map(is_whole_file, table["name"].to_pylist())))
            names.add(whole, _keys(whole["name"].to_pylist()).view(np.int64)[::2] % len(self._ranges.numbers()))
        for whole in (names.read(number).sort_by("name") for number in names.numbers()):
            if (repeats := np.flatnonzero(_repeats(whole["name"]))).size:
                first, second = whole.slice(repeats[0] - 1, 2).to_pylist()
                raise UsageError(
                    f"{first['url']} and {second['url']} would both have the id {first['name']!r}: "
                    "name a folder above both as the input"
                )

    def _sorted(self, number: int) -> pa.Table:
        """A file that two inputs name is given once."""
        table = self._ranges.read(number).combine_chunks().sort_by([("url", "ascending"), ("name", "ascending")])
        return table.filter(~_repeats(table["url"]))


def _keys(texts: Sequence[str]) -> NDArray[Any]:
    return np.frombuffer(b"".join(hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts), "S16")


def _repeats(column: pa.ChunkedArray) -> NDArray[np.bool_]:
    """Which values equal the one before."""
    return np.append(False, pc.equal(column[1:], column[:-1]).to_numpy().astype(bool))
