"""Which document has each id in the next version, and which had it in the last.

The groups' indexes are partitioned by id on disk, so memory holds one partition and a few bytes for each document.
"""

from __future__ import annotations

import json
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexchunk.storage import Storage
from lexchunk.tables.buckets import Buckets, by_number
from lexchunk.tables.groups import numbers, read_index, read_sources
from lexchunk.tables.manifest import Group

from .fates import DocumentFate, GroupFate, Pair, PieceFate, Side

PARTITION_ROWS = 100_000

_SMALL, _LARGE, _FLAG = pa.int32(), pa.int64(), pa.int8()
_CLAIMS = pa.schema(
    {"high": _LARGE, "low": _LARGE, "is_alive": _FLAG, "file": _SMALL, "position": _LARGE, "was_shown": _FLAG}
    | {"group": _SMALL, "row": _SMALL, "content": _LARGE, "chunks": _SMALL}
)
"""A document's claim to its id, whose hash is `high` and `low`. Sorted by the first six columns, the winner is last."""
_LINKS = pa.schema({"row": _SMALL, "other_group": _SMALL, "other_row": _SMALL})
"""A document, in its group's bucket, and another with its id."""
_NOBODY = -1


class IdMatcher:
    """Of the documents with one id, the last by file and position is shown. Fills in the fates' `documents`.

    `damaged` are committed groups that have lost a file but still have their index. With `trust_hashes`, a document
    that was made from the same record and settings as before is not compared.
    """

    def __init__(
        self, output: Storage, fates: Sequence[GroupFate], damaged: Sequence[Group], *, trust_hashes: bool
    ) -> None:
        self._output, self._fates, self._trust_hashes = output, fates, trust_hashes
        self._groups = [*(fate.group for fate in fates), *damaged]
        self._differing, self._gone, self._winners = Buckets(_LINKS), Buckets(_LINKS), Buckets(_LINKS)
        self.counts: Counter[str] = Counter()
        """`gone` and `new` documents; `lost_chunks` of those that are gone or empty; `cut_chunks` of those halved."""
        claims, partitions = Buckets(_CLAIMS), sum(g.documents + g.shadowed for g in self._groups) // PARTITION_ROWS + 1
        for table in output.each(self._claims, range(len(self._groups))):
            claims.add(table, numbers(table, "low") % partitions)
        for number in claims.numbers():
            self._match(claims.read(number).sort_by([(name, "ascending") for name in _CLAIMS.names[:6]]))
        self._name_winners()

    def pairs(self) -> Iterator[Pair]:
        """The documents whose chunks may have changed."""
        for number in self._differing.numbers():
            for other, rows, other_rows in _by_other_group(self._differing.read(number)):
                before = None if other == _NOBODY else Side(self._groups[other], other_rows)
                yield Pair(before, Side(self._groups[number], rows))
        for number in self._gone.numbers():
            yield Pair(Side(self._groups[number], numbers(self._gone.read(number), "row").copy()), None)

    def _claims(self, number: int) -> pa.Table:
        group = self._groups[number]
        index = read_index(self._output, group, ["key", "piece", "position", "content", "supplements", "chunks"])
        rows, pieces, content = np.arange(len(index)), numbers(index, "piece"), numbers(index, "content")
        is_alive, files = np.zeros(len(index), bool), np.zeros(len(index), np.int32)
        if number < len(self._fates):
            fate = self._fates[number]
            is_taken = (fate.pieces[pieces] == PieceFate.KEPT) & (fate.documents == DocumentFate.DROPPED)
            fate.documents[is_taken] = DocumentFate.SHOWN
            is_alive, files = fate.documents == DocumentFate.SHOWN, fate.files[pieces]
        was_shown = rows < (group.documents if group.run else 0)
        columns = [
            *numbers(index, "key").view(np.int64).reshape(-1, 2).T,
            is_alive,
            files,
            index["position"],
            was_shown,
        ]
        made_from = np.where(content == 0, 0, content ^ numbers(index, "supplements"))
        columns += [np.full(len(index), number), rows, made_from, index["chunks"]]
        return pa.table(columns, names=_CLAIMS.names).cast(_CLAIMS).filter(is_alive | was_shown)

    def _match(self, claims: pa.Table) -> None:
        high, low, is_alive, _, _, was_shown, group, row, content, chunks = (numbers(claims, n) for n in _CLAIMS.names)
        is_last = np.append((high[1:] != high[:-1]) | (low[1:] != low[:-1]), True)
        id_of = np.cumsum(is_last) - is_last
        # For each id, the claim that is shown after this run, and the one that was before.
        after = np.where(is_alive[is_last], np.flatnonzero(is_last), _NOBODY)
        before = np.full(len(after), _NOBODY)
        before[id_of[was_shown == 1]] = np.flatnonzero(was_shown)
        self._count(np.append(chunks, 0)[before], np.append(chunks, 0)[after], before != _NOBODY, after != _NOBODY)

        def link(buckets: Buckets, these: NDArray[Any], others: NDArray[Any]) -> None:
            columns = [row[these], np.where(others == _NOBODY, _NOBODY, group[others]), row[others]]
            buckets.add(pa.table(columns, schema=_LINKS), group[these])

        losers = np.flatnonzero((is_alive == 1) & ~is_last)
        link(self._winners, after[id_of[losers]], losers)
        for number, some in by_number(group[losers]):
            self._fates[number].documents[row[losers[some]]] = DocumentFate.SHADOWED
            self._fates[number].is_outdated |= bool((before != after)[id_of[losers[some]]].any())

        before[group[before] >= len(self._fates)] = _NOBODY  # A damaged group's chunks can't be compared.
        is_same = (before != _NOBODY) & (content[before] == content[after]) & (content[after] != 0) & self._trust_hashes
        differs, is_gone = (after != _NOBODY) & (after != before) & ~is_same, (after == _NOBODY) & (before != _NOBODY)
        link(self._differing, after[differs], before[differs])
        link(self._gone, before[is_gone], after[is_gone])

    def _count(self, had: NDArray[Any], has: NDArray[Any], was_there: NDArray[Any], is_there: NDArray[Any]) -> None:
        self.counts.update(
            gone=int((was_there & ~is_there).sum()),
            new=int((~was_there & (has > 0)).sum()),
            lost_chunks=int(had[has == 0].sum()),
            cut_chunks=int((had - has)[(has > 0) & (2 * has < had)].sum()),
        )

    def _name_winners(self) -> None:
        places = Buckets(pa.schema({"row": _SMALL, "place": pa.string()}))
        for number in self._winners.numbers():
            links, group = self._winners.read(number), self._groups[number]
            index = read_index(self._output, group, ["piece", "record"]).take(links["row"])
            urls = read_sources(self._output, group)["url"].take(index["piece"]).to_pylist()
            named = [", ".join(filter(None, place)) for place in zip(urls, index["record"].to_pylist(), strict=True)]
            places.add(pa.table({"row": links["other_row"], "place": named}), numbers(links, "other_group"))
        for number in places.numbers():
            in_order = places.read(number).sort_by("row")["place"].to_pylist()
            self._fates[number].winners = zlib.compress(json.dumps(in_order).encode(), 1)


def _by_other_group(links: pa.Table) -> Iterator[tuple[int, NDArray[Any], NDArray[Any]]]:
    rows, other_rows = numbers(links, "row"), numbers(links, "other_row")
    for other, some in by_number(numbers(links, "other_group")):
        yield other, rows[some], other_rows[some]
