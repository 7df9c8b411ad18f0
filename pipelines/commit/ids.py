"""Which document has each id in the next version, and which had it in the last.

The groups' indexes are partitioned by id on disk, so memory holds one partition and a few bytes for each document.
"""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexchunk.storage import Storage
from lexchunk.tables.buckets import Buckets, by_number
from lexchunk.tables.groups import UNKNOWN_FIELDS, numbers, read_index, read_sources
from lexchunk.tables.manifest import Group

from .fates import DocumentFate, GroupFate, Pair, Side

PARTITION_ROWS = 100_000
FEWEST_ERROR_PAGES = 3
"""When so many documents change to one and the same text, it is taken for a server's error page."""

_SMALL, _LARGE, _FLAG = pa.int32(), pa.int64(), pa.int8()
_CLAIMS = pa.schema(
    {"high": _LARGE, "low": _LARGE, "is_alive": _FLAG, "is_file": _FLAG, "file": _SMALL, "position": _LARGE}
    | {"was": _FLAG, "group": _SMALL, "row": _SMALL, "content": _LARGE, "fields": _LARGE}
    | {"chunks": _SMALL, "chars": _LARGE, "text_hash": _LARGE}
)
"""A document's claim to its id, whose hash is `high` and `low`. Sorted by the columns up to `was`, the winner is last.

`was` is its `DocumentFate` in the last version, and `fields` a key of `IdMatcher._fields`.
"""
_LINKS = pa.schema({"row": _SMALL, "other_group": _SMALL, "other_row": _SMALL})
"""A document, in its group's bucket, and another with its id."""
_NOBODY = -1


class IdMatcher:
    """Of the documents with one id, a whole file is shown, or else the last record. Fills in the fates' `documents`.

    `damaged` are committed groups that have lost a file but still have their index. With `trust_hashes`, a document
    that was made from the same record and settings as before is not compared.
    """

    def __init__(
        self, output: Storage, fates: Sequence[GroupFate], damaged: Sequence[Group], *, trust_hashes: bool
    ) -> None:
        self._output, self._fates, self._trust_hashes = output, fates, trust_hashes
        self._groups = [*(fate.group for fate in fates), *damaged]
        self._differing, self._gone, self._winners = Buckets(_LINKS), Buckets(_LINKS), Buckets(_LINKS)
        self._named = defaultdict[str, Buckets](lambda: Buckets(_LINKS))
        self._fields: dict[int, str] = {}
        self._new_texts = [np.empty(0, np.int64)]
        self.counts: Counter[str] = Counter()
        """What the guards weigh."""
        claims, partitions = Buckets(_CLAIMS), sum(g.documents + g.shadowed for g in self._groups) // PARTITION_ROWS + 1
        for table in output.each(self._claims, range(len(self._groups))):
            claims.add(table, numbers(table, "low") % partitions)
        for number in claims.numbers():
            self._match(claims.read(number).sort_by([(name, "ascending") for name in _CLAIMS.names[:7]]))
        self._name_winners()
        repeats = np.unique(np.concatenate(self._new_texts), return_counts=True)[1]
        self.counts.update(dict.fromkeys(("gutted", "harmed"), int(repeats[repeats >= FEWEST_ERROR_PAGES].sum())))

    def named(self, kind: str) -> Iterator[str]:
        """The ids of the `replaced_documents`, whose text differs from the winner's, or of those that `lost_fields`."""
        for number in (links := self._named[kind]).numbers():
            ids = read_index(self._output, self._groups[number], ["doc_id"])["doc_id"]
            yield from ids.take(np.sort(numbers(links.read(number), "row"))).to_pylist()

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
        index = read_index(self._output, group)
        rows, pieces, content = np.arange(len(index)), numbers(index, "piece"), numbers(index, "content")
        is_alive, files = np.zeros(len(index), bool), np.zeros(len(index), np.int32)
        if number < len(self._fates):
            fate = self._fates[number]
            fate.take_documents(pieces)
            is_alive, files = fate.documents == DocumentFate.SHOWN, fate.files[pieces]
        path = pc.binary_join_element_wise(index["file"], index["record"], "/", null_handling="skip")
        was = np.where(rows < group.documents, DocumentFate.SHOWN, DocumentFate.SHADOWED) * bool(group.run)
        fields = pc.dictionary_encode(index["fields"].combine_chunks())
        keys = {hash(names): names for names in fields.dictionary.to_pylist()}
        self._fields.update(keys)
        columns = [
            *numbers(index, "key").view(np.int64).reshape(-1, 2).T,
            *(is_alive, pc.equal(index["doc_id"], path), files, index["position"], was, np.full(len(index), number)),
            *(rows, np.where(content == 0, 0, content ^ numbers(index, "supplements"))),
            *(pa.array(keys, _LARGE).take(fields.indices), index["chunks"], index["chars"], index["text_hash"]),
        ]
        return pa.table(columns, names=_CLAIMS.names).cast(_CLAIMS).filter(is_alive | (was > 0))

    def _match(self, claims: pa.Table) -> None:
        names = ("high", "low", "is_alive", "was", "group", "row", "content", "text_hash")
        high, low, is_alive, was, group, row, content, text = (numbers(claims, name) for name in names)
        is_last = np.append((high[1:] != high[:-1]) | (low[1:] != low[:-1]), True)
        id_of = np.cumsum(is_last) - is_last
        # For each id, the claim that is shown after this run, and the one that was before.
        after = np.where(is_alive[is_last], np.flatnonzero(is_last), _NOBODY)
        before = np.full(len(after), _NOBODY)
        before[id_of[was == DocumentFate.SHOWN]] = np.flatnonzero(was == DocumentFate.SHOWN)

        def link(buckets: Buckets, these: NDArray[Any], others: NDArray[Any]) -> None:
            columns = [row[these], np.where(others == _NOBODY, _NOBODY, group[others]), row[others]]
            buckets.add(pa.table(columns, schema=_LINKS), group[these])

        losers = np.flatnonzero((is_alive == 1) & ~is_last)
        link(self._winners, after[id_of[losers]], losers)
        for number, some in by_number(group[losers]):
            self._fates[number].documents[row[losers[some]]] = DocumentFate.SHADOWED
            self._fates[number].is_outdated |= bool((before != after)[id_of[losers[some]]].any())
        replaced = losers[(text[losers] != text[after[id_of[losers]]]) & (text[losers] != 0)]
        link(self._named["replaced_documents"], replaced, replaced)
        now, earlier = (
            np.bincount(id_of[some], minlength=len(after)) for some in (replaced, was == DocumentFate.SHADOWED)
        )
        stripped = after[self._weigh(claims, before, after, (now - earlier).clip(0))]
        link(self._named["lost_fields"], stripped, stripped)

        before[group[before] >= len(self._fates)] = _NOBODY  # A damaged group's chunks can't be compared.
        is_same = (before != _NOBODY) & (content[before] == content[after]) & (content[after] != 0) & self._trust_hashes
        differs, is_gone = (after != _NOBODY) & (after != before) & ~is_same, (after == _NOBODY) & (before != _NOBODY)
        link(self._differing, after[differs], before[differs])
        link(self._gone, before[is_gone], after[is_gone])

    def _weigh(self, claims: pa.Table, before: NDArray[Any], after: NDArray[Any], replaced: NDArray[Any]) -> Any:
        """Adds to `counts`, given each id's claims and how many are newly replaced. Gives which ids lose a field."""

        def both(name: str) -> tuple[NDArray[Any], NDArray[Any]]:
            values = np.append(numbers(claims, name), 0)
            return values[before], values[after]

        (had, has), (had_chars, has_chars), (said, says) = both("chunks"), both("chars"), both("text_hash")
        was_there, is_there = before != _NOBODY, after != _NOBODY
        stays, fields = was_there & is_there, np.stack(both("fields"), axis=1)
        lost_fields = stays & (fields[:, 0] != fields[:, 1])
        lost_fields[lost_fields] = [_loses(self._fields[a], self._fields[b]) for a, b in fields[lost_fields].tolist()]
        is_halved = 2 * has_chars < had_chars
        losses = {"gone": was_there & ~is_there, "displaced": was_there & (replaced > 0), "lost_fields": lost_fields}
        losses["gutted"] = stays & is_halved
        is_harmed = np.any(list(losses.values()), axis=0)
        # Copies that are edited alike had one text before, and count once.
        edits = np.stack([says, said], axis=1)[stays & ~is_harmed & (said != says) & (said != 0) & (says != 0)]
        self._new_texts.append(np.unique(edits, axis=0)[:, 0])
        amounts = losses | {"harmed": is_harmed, "were_shown": was_there, "shown": is_there, "newly_replaced": replaced}
        amounts |= {"new": ~was_there & (has > 0), "chars": had_chars, "lost_chars": (had_chars - has_chars)[is_halved]}
        amounts |= {"lost_chunks": had[has == 0], "cut_chunks": (had - has)[(has > 0) & (2 * has < had)]}
        self.counts.update({name: int(values.sum()) for name, values in amounts.items()})
        return lost_fields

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


def _loses(before: str, after: str) -> bool:
    """Given the index's `fields`."""
    if before == UNKNOWN_FIELDS:
        return not after
    return not set(json.loads(before or "[]")) <= set(json.loads(after or "[]"))


def _by_other_group(links: pa.Table) -> Iterator[tuple[int, NDArray[Any], NDArray[Any]]]:
    rows, other_rows = numbers(links, "row"), numbers(links, "other_row")
    for other, some in by_number(numbers(links, "other_group")):
        yield other, rows[some], other_rows[some]
