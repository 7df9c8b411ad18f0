"""BM25 over a table of chunks, in one pass and with no index."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexchunk.search.terms import UNSPACED, is_unspaced

K1, B = 1.2, 0.75
# How rare a word is, is known only at the end. Until then we keep this many of the leading chunks, by the rarity
# seen so far, which bounds memory and is far more than can overtake a winner.
CANDIDATES = 10_000

_NOT_IN_A_WORD = rf"[^\pL\pN\pM]|[{UNSPACED}]"
# Arrow compiles a pattern on every call, and the classes above take it longer than the search does.
_NOT_IN_A_LATIN_WORD = r"[^0-9A-Za-z\x{C0}-\x{D6}\x{D8}-\x{F6}\x{F8}-\x{36F}\x{1E00}-\x{1EFF}]"


class Ranking(NamedTuple):
    hits: list[tuple[float, dict[str, Any]]]
    """Scores and rows, best first."""
    matching: int
    searched: int


class _Candidates(NamedTuple):
    rows: pa.Table
    counts: NDArray[np.int32]
    """A row for each chunk, a column for each term."""
    lengths: NDArray[np.int32]


class _Corpus:
    """What BM25 needs to know of all the chunks. Lengths are in characters, which cost nothing to count."""

    def __init__(self, terms: int) -> None:
        self.chunks = self.chars = 0
        self.holders = np.zeros(terms, np.int64)

    def add(self, counts: NDArray[np.int32], lengths: NDArray[np.int32]) -> None:
        self.chunks += len(lengths)
        self.chars += int(lengths.sum(dtype=np.int64))
        self.holders += np.count_nonzero(counts, axis=0)

    def scores(self, found: _Candidates) -> NDArray[np.float64]:
        rarity = np.log1p((self.chunks - self.holders + 0.5) / (self.holders + 0.5))
        damping = K1 * (1 - B + B * found.lengths * (self.chunks / self.chars))
        return np.asarray((rarity * found.counts * (K1 + 1) / (found.counts + damping[:, None])).sum(axis=1))

    def best(self, parts: Sequence[_Candidates], count: int) -> _Candidates:
        found = _Candidates(
            pa.concat_tables([part.rows for part in parts]),
            np.concatenate([part.counts for part in parts]),
            np.concatenate([part.lengths for part in parts]),
        )
        # Ties go by id, so that the order of the files doesn't show.
        keys = pa.table({"score": self.scores(found), "id": found.rows["chunk_id"]})
        order = pc.select_k_unstable(keys, count, [("score", "descending"), ("id", "ascending")])
        places = order.to_numpy()
        return _Candidates(found.rows.take(order), found.counts[places], found.lengths[places])


def rank(batches: Iterable[pa.RecordBatch], terms: Sequence[str], top: int) -> Ranking:
    """The `top` chunks for `terms`, which come from `query_terms`. A section's titles count as its chunks' words."""
    corpus, kept, matching = _Corpus(len(terms)), max(CANDIDATES, top), 0
    parts: list[_Candidates] = []
    for batch in batches:
        texts = _searchable(batch)
        counts = np.column_stack([_count(term, texts) for term in terms])
        lengths = pc.utf8_length(texts).to_numpy()
        corpus.add(counts, lengths)
        places = np.flatnonzero(counts.any(axis=1))
        if len(places):
            matching += len(places)
            parts.append(_Candidates(pa.table(batch.take(places)), counts[places], lengths[places]))
        if sum(len(part.rows) for part in parts) > 4 * kept:
            parts = [corpus.best(parts, kept)]
    if not parts:
        return Ranking([], 0, corpus.chunks)
    best = corpus.best(parts, top)
    return Ranking(list(zip(corpus.scores(best).tolist(), best.rows.to_pylist(), strict=True)), matching, corpus.chunks)


def _searchable(batch: pa.RecordBatch) -> pa.Array:
    titles = pc.binary_join(batch["section_path"], " ")
    return pc.binary_join_element_wise(titles, batch["text"], " ", null_handling="replace")


def _count(term: str, texts: pa.Array) -> NDArray[np.int32]:
    """Finding the letters is much quicker than checking a word's edges, so only texts that have them are counted."""
    letters = f"(?i:{term})"
    edge = _NOT_IN_A_LATIN_WORD if term.isascii() else _NOT_IN_A_WORD
    word = letters if is_unspaced(term) else f"(?:^|{edge}){letters}(?:$|{edge})"
    places = pc.indices_nonzero(pc.match_substring_regex(texts, letters))
    counts = np.zeros(len(texts), np.int32)
    if len(places):
        counts[places.to_numpy()] = pc.count_substring_regex(texts.take(places), word).to_numpy()
    return counts
