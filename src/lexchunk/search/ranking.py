"""BM25 over a table of chunks, in one pass and with no index."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexchunk.search import terms

K1, B = 1.2, 0.75
# How rare a word is, is known only at the end. Until then we keep this many of the leading chunks, by the rarity
# seen so far, which bounds memory and is far more than can overtake a winner.
CANDIDATES = 10_000


class Ranking(NamedTuple):
    hits: list[tuple[float, dict[str, Any]]]
    """Scores, and rows with `chunk_id` and `text_hash`, best first."""
    matching: int
    searched: int


class _Candidates(NamedTuple):
    rows: pa.Table
    counts: NDArray[np.int32]
    """A row for each chunk, a column for each term."""
    lengths: NDArray[np.int32]


class _Corpus:
    """What BM25 needs to know of all the chunks. Lengths are in characters, which cost nothing to count."""

    def __init__(self, stems: int, copies: bool) -> None:
        self._keeps_copies = copies
        self.chunks = self.chars = 0
        self.holders = np.zeros(stems, np.int64)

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
        places = pc.sort_indices(keys, [("score", "descending"), ("id", "ascending")]).to_numpy()
        if not self._keeps_copies:
            hashes = pc.coalesce(found.rows["text_hash"], found.rows["chunk_id"]).take(places).combine_chunks()
            places = places[pc.index_in(pc.unique(hashes), hashes).to_numpy()]
        places = places[:count]
        return _Candidates(found.rows.take(places), found.counts[places], found.lengths[places])


def rank(batches: Iterable[pa.RecordBatch], query: str, top: int, *, copies: bool = False) -> Ranking:
    """The `top` chunks. Words match if their stems do, and each quoted phrase must be there as it is."""
    stems = list(dict.fromkeys(map(terms.stem, terms.query_terms(query))))
    patterns = list(map(terms.phrase_pattern, terms.query_phrases(query)))
    corpus, kept, matching = _Corpus(len(stems), copies), max(CANDIDATES, top), 0
    parts: list[_Candidates] = []
    for batch in batches:
        texts = _searchable(batch)
        counts = np.column_stack([_count(word_stem, texts) for word_stem in stems])
        lengths = pc.utf8_length(texts).to_numpy()
        corpus.add(counts, lengths)
        places = np.flatnonzero(counts.any(axis=1))
        for pattern in patterns:
            places = places[pc.indices_nonzero(pc.match_substring_regex(texts.take(places), pattern)).to_numpy()]
        if len(places):
            matching += len(places)
            rows = pa.table(batch.select(["chunk_id", "text_hash"]).take(places))
            parts.append(_Candidates(rows, counts[places], lengths[places]))
        if sum(len(part.rows) for part in parts) > 4 * kept:
            parts = [corpus.best(parts, kept)]
    if not parts:
        return Ranking([], 0, corpus.chunks)
    best = corpus.best(parts, top)
    return Ranking(list(zip(corpus.scores(best).tolist(), best.rows.to_pylist(), strict=True)), matching, corpus.chunks)


def _searchable(batch: pa.RecordBatch) -> pa.Array:
    """What would be embedded, or else the section's titles and the text."""
    if not batch["embed_text"].null_count:
        return batch["embed_text"]
    titles = pc.binary_join(batch["section_path"], " ")
    titled = pc.binary_join_element_wise(titles, batch["text"], " ", null_handling="replace")
    return pc.coalesce(batch["embed_text"], titled)


def _count(word_stem: str, texts: pa.Array) -> NDArray[np.int32]:
    """Arrow cuts the texts where a word starts as this stem's do, so that Python stems only the few distinct words."""
    opening = terms.opening_of(word_stem)
    places = pc.indices_nonzero(pc.match_substring_regex(texts, f"(?i){opening}"))
    pieces = pc.split_pattern_regex(
        pc.binary_join_element_wise("", texts.take(places), " "), terms.start_pattern(opening)
    )
    owners = places.to_numpy().astype(np.intp)[pc.list_parent_indices(pieces).to_numpy()]
    is_cut = np.diff(owners, prepend=-1) == 0  # A text's first piece comes before any such word.
    endings = pc.dictionary_encode(pc.extract_regex(pieces.values, terms.ENDING_PATTERN).field(0).filter(is_cut))
    words = (terms.WORD.findall(opening + terms.fold(ending))[0] for ending in endings.dictionary.to_pylist())
    is_match = np.array([terms.stem(word) == word_stem for word in words], bool)[endings.indices.to_numpy()]
    return np.bincount(owners[is_cut][is_match], minlength=len(texts)).astype(np.int32)
