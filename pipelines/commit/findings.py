"""What a user should be told of a version, by name: each finding has a count and its first few examples."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexchunk.metadata import Metadata
from lexchunk.storage import Storage
from lexchunk.tables.groups import read_index, read_sources
from lexchunk.tables.manifest import Group
from lexchunk.tables.parquet import read_parquet

from .next_version import MOST_NAMED

_WHOLLY_SCANNED = pa.array(["needs_ocr", "garbled"])


def findings_of(
    output: Storage, groups: Sequence[Group], kept_files: Iterable[str], metadata: Metadata | None
) -> dict[str, Any]:
    scanned = output.each(lambda group: list(_scanned_files(output, group)), groups)
    found = {"kept_files": _first(kept_files), "scanned_files": _first(name for names in scanned for name in names)}
    if metadata is not None:
        ids = output.each(lambda group: read_index(output, group, ["doc_id"])["doc_id"], groups)
        found["unmatched_metadata"] = metadata.unmatched((i for some in ids for i in some.to_pylist()), MOST_NAMED)
    return {name: {"count": count, "first": first} for name, (count, first) in found.items() if count}


def _scanned_files(output: Storage, group: Group) -> Iterator[str]:
    places = []
    if group.scanned_pages:
        index = read_index(output, group, ["piece", "record", "scanned_pages"]).slice(0, group.documents)
        index = index.filter(pc.greater(index["scanned_pages"], 0))
        places.append((read_sources(output, group)["url"].take(index["piece"]), index["record"]))
    if group.errors:
        errors = read_parquet(output, group.files["errors"], ["source", "record", "reason"])
        errors = errors.filter(pc.is_in(errors["reason"], _WHOLLY_SCANNED))
        places.append((errors["source"], errors["record"]))
    for sources, members in places:
        yield from (
            "/".join(filter(None, place)) for place in zip(sources.to_pylist(), members.to_pylist(), strict=True)
        )


def _first(names: Iterable[str]) -> tuple[int, list[str]]:
    count = 0
    first = heapq.nsmallest(MOST_NAMED, (name for name in names if (count := count + 1)))
    return count, first
