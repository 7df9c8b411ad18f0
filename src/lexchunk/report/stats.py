"""Sizes and kinds of chunks."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypedDict

from lexchunk.model.rows import Chunk


class ChunkStats(TypedDict):
    total_chunks: int
    average_chars: float
    by_type: dict[str, int]
    buffered_chunks: int
    unbuffered_chunks: int
    average_sentences: float
    overlapping_chunks: int


def chunk_stats(chunks: Iterable[Chunk]) -> ChunkStats:
    """Count `chunks` by type, merging and overlap, and average their characters and sentences."""
    totals: Counter[str] = Counter()
    types: Counter[str] = Counter()
    for chunk in chunks:
        types[chunk.type] += 1
        totals["chunks"] += 1
        totals["chunk_chars"] += len(chunk.text)
        totals["sentences"] += chunk.sentence_count
        totals["buffered"] += chunk.is_buffered
        totals["overlapping"] += chunk.overlap_with is not None
    return stats_from(totals, types)


def stats_from(totals: Counter[str], types: Mapping[str, int]) -> ChunkStats:
    chunks = totals["chunks"]
    return ChunkStats(
        total_chunks=chunks,
        average_chars=round(totals["chunk_chars"] / max(chunks, 1), 1),
        by_type=dict(sorted(types.items())),
        buffered_chunks=totals["buffered"],
        unbuffered_chunks=chunks - totals["buffered"],
        average_sentences=round(totals["sentences"] / max(chunks, 1), 2),
        overlapping_chunks=totals["overlapping"],
    )
