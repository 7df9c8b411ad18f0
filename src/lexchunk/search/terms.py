"""What counts as a word of a query, for ranking and highlighting alike."""

from __future__ import annotations

from functools import lru_cache

import regex
import snowballstemmer

# These scripts put no space between words, so each character stands as one.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]"
WORD = regex.compile(rf"{LETTER}+|[{UNSPACED}]", regex.V1)

_STOP_WORDS = """
    a an and are as at be by can did do does for from has have how i in is it its of on or s that the their there
    this to v was were what when where which who why with
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


def fold(word: str) -> str:
    """Lower-case as the ranking's regex engine does: letter for letter, so İ stays, and with one sigma."""
    return "İ".join(part.lower() for part in word.split("İ")).replace("ς", "σ")


def query_terms(query: str) -> list[str]:
    """The query's distinct words, folded. Words like `the` count only when there is nothing else."""
    words = list(dict.fromkeys(map(fold, WORD.findall(query))))
    return [word for word in words if word not in STOP_WORDS] or words


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """What a folded word shares with its other forms: `termin` for `terminates` and `termination`."""
    return str(snowballstemmer.stemmer("english").stemWord(word))


def opening_of(word_stem: str) -> str:
    """What every word with that stem starts with. Stemming may respell the last two letters, as in `dying`, `die`."""
    return word_stem[: max(1, len(word_stem) - 2)]
