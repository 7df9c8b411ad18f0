"""What a user should be told of a version, by name: each finding has a count and its first few examples."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexchunk.errors import Refused
from lexchunk.metadata import Metadata
from lexchunk.storage import Storage
from lexchunk.tables.groups import numbers, read_index, read_sources
from lexchunk.tables.manifest import Group
from lexchunk.tables.parquet import read_parquet
from lexchunk.tables.scan import WHOLLY_SCANNED

from ..work.supplements import locations
from .next_version import MOST_NAMED

MOST_COPIES_NAMED = 10


def findings_of(
    output: Storage, groups: Sequence[Group], metadata: Metadata | None, **named: Iterable[str]
) -> dict[str, Any]:
    """`named` are the findings that the caller has made."""
    scanned = output.each(lambda group: list(_scanned_files(output, group)), groups)
    found = {name: _first(names) for name, names in named.items()}
    found["scanned_files"] = _first(name for names in scanned for name in names)
    if metadata is not None:
        indexes = _shown(output, groups, "doc_id", "file", "record")
        found["uncovered_documents"] = _first(metadata.uncovered(at for index in indexes for at in locations(index)))
        found["unmatched_metadata"] = _first(metadata.unmatched())
        for row, one, other in metadata.ambiguous():
            raise Refused(
                f"the metadata file's row for {row!r} fits both {one!r} and {other!r}, so nothing was committed: "
                "give each a row of its own, spelt as its id"
            )
    found["equal_documents"] = _equal_documents(output, groups)
    return {name: {"count": count, "first": first} for name, (count, first) in found.items() if count}


def _shown(output: Storage, groups: Sequence[Group], *columns: str) -> Iterator[pa.Table]:
    return output.each(lambda group: read_index(output, group, columns).slice(0, group.documents), groups)


def _equal_documents(output: Storage, groups: Sequence[Group]) -> tuple[int, list[Any]]:
    """How many sets of documents say the same, and the largest sets."""
    parts = [numbers(index, "text_hash") for index in _shown(output, groups, "text_hash")]
    hashes, counts = np.unique(np.concatenate([np.zeros(1, np.int64), *parts]), return_counts=True)
    hashes, counts = hashes[1:], counts[1:]  # 0 stands for no chunks.
    repeated = np.flatnonzero(counts > 1)
    largest = repeated[np.argsort(-counts[repeated], kind="stable")[:MOST_NAMED]]
    holders = [group for group, part in zip(groups, parts, strict=True) if np.isin(part, hashes[largest]).any()]
    names = defaultdict[int, list[str]](list)
    for index in _shown(output, holders, "text_hash", "doc_id"):
        for row in index.filter(np.isin(numbers(index, "text_hash"), hashes[largest])).to_pylist():
            names[row["text_hash"]] = sorted([*names[row["text_hash"]], row["doc_id"]])[:MOST_COPIES_NAMED]
    return len(repeated), [{"count": int(counts[at]), "first": names[hashes[at]]} for at in largest]


def _scanned_files(output: Storage, group: Group) -> Iterator[str]:
    places = []
    if group.scanned_pages:
        index = read_index(output, group, ["piece", "record", "scanned_pages"]).slice(0, group.documents)
        index = index.filter(pc.greater(index["scanned_pages"], 0))
        places.append((read_sources(output, group)["url"].take(index["piece"]), index["record"]))
    if group.errors:
        errors = read_parquet(output, group.files["errors"], ["source", "record", "reason"])
        errors = errors.filter(pc.is_in(errors["reason"], pa.array(WHOLLY_SCANNED)))
        places.append((errors["source"], errors["record"]))
    for sources, members in places:
        for place in zip(sources.to_pylist(), members.to_pylist(), strict=True):
            yield "/".join(filter(None, place))


def _first(names: Iterable[str]) -> tuple[int, list[Any]]:
    count = 0
    first = heapq.nsmallest(MOST_NAMED, (name for name in names if (count := count + 1)))
    return count, first
