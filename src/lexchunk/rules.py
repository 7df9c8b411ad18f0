"""Nothing lost, nothing invented, offsets exact: checked on one document from its rows alone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexchunk.text.characters import HYPHENS, INVISIBLE, LIGATURES

Range = tuple[int, int]

_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_SEEN = re.compile(rf"[^\s{INVISIBLE}]")
_HYPHEN_AT_BREAK = re.compile(rf"[{HYPHENS}](?=[\s{INVISIBLE}]|$)")
_LIGATURE = re.compile(f"[{''.join(LIGATURES)}]")


class ChunkRow(NamedTuple):
    chunk_id: str
    text: str
    start_char: int
    end_char: int
    spans: Sequence[Range]


class RemovedRow(NamedTuple):
    start_char: int
    end_char: int
    text: str


def broken_rules(text: str, chunks: Sequence[ChunkRow], removed: Sequence[RemovedRow]) -> Iterator[str]:
    """A sentence for each breach."""
    for chunk in chunks:
        edges = [edge for span in chunk.spans for edge in span]
        if not edges or edges != sorted(edges) or edges[0] < 0 or edges[-1] > len(text):
            yield f"offsets: chunk {chunk.chunk_id} has spans that are missing, out of order or outside the text"
        elif (edges[0], edges[-1]) != (chunk.start_char, chunk.end_char):
            yield f"offsets: chunk {chunk.chunk_id} doesn't start and end where its spans do"
        elif not _is_text_of(chunk.text, " ".join(text[start:end] for start, end in chunk.spans)):
            yield f"invented: the text of chunk {chunk.chunk_id} is not that of its spans"
    for start, end, quoted in removed:
        if not 0 <= start <= end <= len(text) or text[start:end] != quoted:
            yield f"offsets: the removed text at {start}-{end} is not the document's"
    yield from _lost_or_doubled(text, chunks, removed)


def _lost_or_doubled(text: str, chunks: Sequence[ChunkRow], removed: Sequence[RemovedRow]) -> Iterator[str]:
    ranges = [(start, end, 0) for chunk in chunks for start, end in chunk.spans]
    ranges += [(start, end, 1) for start, end, _ in removed]
    reached = [0, 0]
    for start, end, kind in sorted([*ranges, (len(text), len(text), 0)]):
        if lost := _SEEN.search(text, max(reached), start):
            yield f"lost: {text[lost.start() : start][:60]!r} at {lost.start()} is in no chunk and not removed"
        if both := _SEEN.search(text, start, min(end, reached[1 - kind])):
            yield f"lost: the text at {both.start()} is both in a chunk and removed"
        reached[kind] = max(reached[kind], end)


def _is_text_of(text: str, source: str) -> bool:
    """Equal but for white space, invisible characters, ligatures, and hyphens dropped from before a break."""
    wanted = _bare(text)
    if wanted == _bare(source):
        return True
    # A dropped hyphen and a kept one can stand side by side, so every reading is followed.
    places = {0}
    for piece, hyphen in zip(_HYPHEN_AT_BREAK.split(source), [*_HYPHEN_AT_BREAK.findall(source), ""], strict=True):
        bare = _bare(piece)
        places = {place + len(bare) for place in places if wanted.startswith(bare, place)}
        places |= {place + 1 for place in places if hyphen and wanted.startswith(hyphen, place)}
    return len(wanted) in places


def _bare(text: str) -> str:
    text = _INVISIBLE.sub("", "".join(text.split()))
    return text if text.isascii() else _LIGATURE.sub(lambda match: LIGATURES[match[0]], text)
