"""What counts as a word of a query, for ranking and highlighting alike."""

from functools import lru_cache
from itertools import pairwise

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
_PHRASE = regex.compile('["“„]([^"“”„]*)["”“]')
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_RESPELT = regex.compile(r"(?<=.)(?:ie|le|[eily])$")
_GAP = r"[^\pL\pN\pM]"
_EDGE = f"{_GAP}|[{UNSPACED}]"
ENDING_PATTERN = r"^(?P<ending>[\pL\pN\pM]*)"


def fold(word: str) -> str:
    """Lower-case as the ranking's regex engine does: letter for letter, so İ stays, and with one sigma."""
    return "İ".join(part.lower() for part in word.split("İ")).replace("ς", "σ")


def query_terms(query: str) -> list[str]:
    """The query's distinct words, folded. Words like `the` count only when there is nothing else."""
    words = list(dict.fromkeys(map(fold, WORD.findall(query))))
    return [word for word in words if word not in STOP_WORDS] or words


def query_phrases(query: str) -> list[str]:
    """What stands between double quotes."""
    return [phrase for phrase in _PHRASE.findall(query) if WORD.search(phrase)]


def start_pattern(opening: str) -> str:
    """For Arrow's engine, which can't look behind: these letters at the start of a word, and what is before them."""
    return f"(?i){opening}" if _UNSPACED.match(opening) else f"(?i)(?:{_EDGE}){opening}"


def phrase_pattern(phrase: str) -> str:
    """For Arrow's engine: the phrase's words in a row, in any case, with any spaces and punctuation between."""
    words = WORD.findall(phrase)
    pattern = f"(?i)(?:^{words[0]}|{start_pattern(words[0])})"
    for before, word in pairwise(words):
        pattern += _GAP + ("*" if _UNSPACED.search(before + word) else "+") + word
    return pattern if _UNSPACED.match(words[-1]) else f"{pattern}(?:$|{_EDGE})"


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """What a folded word shares with its other forms: `termin` for `terminates` and `termination`."""
    return str(snowballstemmer.stemmer("english").stemWord(word))


def opening_of(word_stem: str) -> str:
    """What every word with that stem starts with. Stemming may respell an ending, as in `dying`, `die`."""
    return str(_RESPELT.sub("", word_stem))
