"""Where a chunk was put together: the seams that were rejoined, and the part shared with the chunk before."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from lexchunk.model.rows import Chunk, ChunkedDocument, Link, Span

# Pleading paper numbers every line. To call each a seam would bury the real ones.
NOT_A_SEAM = "line_number"

_LETTER = re.compile(r"[^\W_]")
_NOT_LETTERS = re.compile(r"[\W_]+")
_CLOSING = re.compile(r"[^\w\s]*")


class Seam(NamedTuple):
    """The source stops at `stop` and resumes at `resume`. In the chunk's text, the two meet at `at`."""

    stop: int
    resume: int
    at: int


class Joins(NamedTuple):
    seams: Sequence[Seam]
    shared: int
    """How much of the start of the chunk's text is also in the chunk before."""


def find_joins(document: ChunkedDocument) -> Iterator[Joins]:
    """One for each chunk."""
    text = document.text
    page_starts = sorted(page.start_char for page in document.pages)
    ignored = {removal.start_char: removal.end_char for removal in document.removed if removal.reason == NOT_A_SEAM}
    ends = {chunk.chunk_id: chunk.end_char for chunk in document.chunks}

    def is_seam(stop: int, resume: int) -> bool:
        if bisect_left(page_starts, stop) < bisect_right(page_starts, resume):
            return True
        words = re.finditer(r"\S+", text[stop:resume])
        return any(stop + word.start() not in ignored for word in words)

    for chunk in document.chunks:
        gaps = [(a.end_char, b.start_char) for a, b in pairwise(_pieces(text, chunk, page_starts))]
        seams = [Seam(stop, resume, _place(text, chunk, stop)) for stop, resume in gaps if is_seam(stop, resume)]
        shared = _place(text, chunk, ends[chunk.overlap_with]) if chunk.overlap_with in ends else 0
        yield Joins(seams, shared)


def _pieces(text: str, chunk: Chunk, page_starts: Sequence[int]) -> Iterator[Span]:
    """The chunk's spans, divided where a page starts, without the space at their ends."""
    for span in chunk.spans:
        inside = page_starts[bisect_right(page_starts, span.start_char) : bisect_left(page_starts, span.end_char)]
        for start, end in pairwise([span.start_char, *inside, span.end_char]):
            if (piece := text[start:end]).strip():
                yield Span(end - len(piece.lstrip()), start + len(piece.rstrip()))


def link_range(text: str, chunk: Chunk, link: Link) -> tuple[int, int]:
    """Where a link's words are in the chunk's text."""
    start, end = (_after_letters(text, chunk, offset) for offset in (link.start_char, link.end_char))
    words = text[link.start_char : link.end_char]
    first, own = _LETTER.search(chunk.text, start, end), list(_LETTER.finditer(words))
    if not first or not own:  # a marker such as `*`
        at = chunk.text.find(words, start)
        return (at, at + len(words)) if at >= 0 else (start, start)
    before, after = words[: own[0].start()], words[own[-1].end() :]
    start = first.start() - len(before) * chunk.text.endswith(before, 0, first.start())
    return start, end + len(after) * chunk.text.startswith(after, end)


def _place(text: str, chunk: Chunk, offset: int) -> int:
    """Past any punctuation that closes the word before."""
    at = _after_letters(text, chunk, offset)
    closing = _CLOSING.match(chunk.text, at)
    return closing.end() if closing else at


def _after_letters(text: str, chunk: Chunk, offset: int) -> int:
    """Where a source offset falls in the chunk's text. The stages change spaces and hyphens, but never letters."""
    letters = sum(_count_letters(text[start : min(end, offset)]) for start, end in chunk.spans)
    ends = _letter_ends(chunk.text)
    return ends[min(letters, len(ends) - 1)]


@lru_cache(maxsize=1)
def _letter_ends(text: str) -> list[int]:
    """Where the first 0, 1, 2… letters end."""
    ends = [0, *map(re.Match.end, _LETTER.finditer(text))]
    if unicodedata.is_normalized("NFKC", text):
        return ends
    return [0, *(end for end in ends[1:] for _ in range(_count_letters(text[end - 1])))]


def _count_letters(text: str) -> int:
    """A ligature counts as the letters that it stands for."""
    return len(unicodedata.normalize("NFKC", _NOT_LETTERS.sub("", text)))
