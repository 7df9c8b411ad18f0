"""Finds a model's sentences in the original text, and measures how faithful they are."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from lexchunk.errors import UsageError

try:
    from rapidfuzz import fuzz
    from rapidfuzz.distance import Indel
except ImportError:
    raise UsageError("the LLM split needs rapidfuzz: install lexchunk with its [llm] extra") from None

SAME_SENTENCE = 80
"""The score, of 100, at which a proposed sentence counts as found."""


class Alignment(NamedTuple):
    """What a reply came to. It holds none of the reply's words, so that nothing later can use them."""

    proposed: int = 0
    spans: Sequence[tuple[int, int]] = ()
    """Where the proposed sentences lie in the text, up to the first that was not found."""
    similarity: float = 0.0
    first_difference: int = 0
    truncated: bool = False


def align(text: str, sentences: Sequence[str]) -> Alignment:
    source, origins = _fold_with_origins(text)
    proposed = [folded for sentence in sentences if (folded := "".join(map(_fold, sentence)))]
    spans: list[tuple[int, int]] = []
    cursor = 0
    for sentence in proposed:
        found = _find(sentence, source, cursor)
        if found is None:
            return Alignment(len(proposed), spans)
        start, cursor = found
        spans.append((origins[start], origins[cursor - 1] + 1))
    joined = "".join(proposed)
    difference = next((step.src_start for step in Indel.opcodes(source, joined) if step.tag != "equal"), len(source))
    return Alignment(len(proposed), spans, Indel.normalized_similarity(source, joined), origins[difference])


@lru_cache(maxsize=4096)
def _fold(character: str) -> str:
    """NFKD makes the same texts equal as NFKC does, and can be taken a character at a time."""
    return "".join(unicodedata.normalize("NFKD", character).casefold().split())


def _fold_with_origins(text: str) -> tuple[str, list[int]]:
    """The folded text, and where each of its characters, and its end, lie in `text`."""
    parts = [_fold(character) for character in text]
    return "".join(parts), [*(at for at, part in enumerate(parts) for _ in part), len(text)]


def _find(sentence: str, source: str, cursor: int) -> tuple[int, int] | None:
    """A fair match at the cursor beats a perfect one further on, which may be a repeat."""
    if source.startswith(sentence, cursor):
        return cursor, cursor + len(sentence)
    if len(sentence) > 2 * (len(source) - cursor):
        return None
    slack = min(40, 3 + len(sentence) // 5)
    for limit in (cursor + len(sentence) + slack, len(source)):
        match = fuzz.partial_ratio_alignment(sentence, source[cursor:limit], score_cutoff=SAME_SENTENCE)
        if match is not None:
            start, end = _best_edges(
                sentence, source, cursor, cursor + match.dest_start, cursor + match.dest_end, slack
            )
            if fuzz.ratio(sentence, source[start:end]) >= SAME_SENTENCE:
                return start, end
    return None


def _best_edges(sentence: str, source: str, cursor: int, start: int, end: int, slack: int) -> tuple[int, int]:
    """rapidfuzz's window is as long as the sentence, so its edges are off by whatever the model added or left out."""
    ends = range(max(start + 1, end - slack), min(len(source), end + slack) + 1)
    end = max(ends, key=lambda at: fuzz.ratio(sentence, source[start:at]))
    starts = range(max(cursor, start - slack), min(end, start + slack + 1))
    return max(starts, key=lambda at: fuzz.ratio(sentence, source[at:end])), end
