"""What the scorer sees of a stretch's words: counts of kinds of character, and a number for each word."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from lexchunk.layout.scorer.network import Array

OTHER, LOWER, UPPER, DIGIT, BLANK, PERIOD, COMMA, COLON = range(8)
SEMICOLON, OPEN, CLOSE, QUOTE, DASH, RULE, MARK, SIGN = range(8, 16)
KINDS = 16
WORD_NUMBERS = 1 << 16
_MEMBERS = {
    BLANK: " \t\n",
    PERIOD: ".…",
    COMMA: ",",
    COLON: ":",
    SEMICOLON: ";",
    OPEN: "([{",
    CLOSE: ")]}",
    QUOTE: "\"'“”‘’„«»`",
    DASH: "-–—‐",
    RULE: "_/@|",
    MARK: "?!",
    SIGN: "§¶$€£%",
}
_CLASSES = (
    """shall will may must means mean agree agrees hereby is are has have had was were can does do did should would be
    ist sind wird werden kann muss hat est sont doit peut sera es será podrá deberá é são sono può zijn wordt heeft""",
    "we you it he she they this these that such each any if our your its his her their",
    """january february march april june july august september october november december dated date
    januar februar janvier février juillet enero febrero janeiro gennaio januari""",
    "v vs j judge justice esq mr ms mrs inc llc ltd limited corp llp",
    "of and or to for by in on with from at as the a an under und der die des de la le les du del et y e do da van",
)
"""Verbs; pronouns; dates; words that go with names; and small words. Their vectors alone would be lost in a mean."""
VERB, PRONOUN, DATE, NAMING, SMALL, _CLASS_COUNT = range(1, 7)
_KNOWN = 0x2100
"""Later characters are all of the kind `OTHER`."""
_KEY_WORDS = 4
_STEM = 7
"""Words that agree in this many letters are one."""
_STEPS = np.arange(_STEM)[:, None]
_FACTORS = np.array([pow(0x9E3779B1, power + 1, 1 << 32) for power in range(_STEM)], np.uint32)


@cache
def _tables() -> tuple[Array, Array]:
    """Each character's kind, and its lower case. Every digit is a 0."""
    characters = list(map(chr, range(_KNOWN)))
    kinds = np.array(
        [LOWER * c.isalpha() + c.isupper() * c.isalpha() + DIGIT * c.isdecimal() for c in characters], np.uint8
    )
    for kind, members in _MEMBERS.items():
        kinds[list(map(ord, members))] = kind
    return kinds, np.array([ord("0" if c.isdecimal() else c.lower()[0]) for c in characters], np.uint32)


@cache
def _classes() -> Array:
    """For each word's number, the class that it is in, or 0."""
    classes = np.zeros(WORD_NUMBERS, np.uint8)
    for number, words in enumerate(_CLASSES, 1):
        classes[_Words(words).numbers] = number
    return classes


def like(characters: str) -> Array:
    """For each kind, whether one of these characters is of it."""
    return np.isin(range(KINDS), kinds_at(characters, np.arange(len(characters))))


def kinds_at(text: str, offsets: Array) -> Array:
    return _tables()[0].take(_codes(text).take(offsets), mode="clip")


def _codes(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


class _Words:
    """The words of a text: each run of letters and digits."""

    def __init__(self, text: str) -> None:
        self.codes = _codes(f"{text}{' ' * (_STEM + 1)}")
        self.kinds = _tables()[0].take(self.codes, mode="clip")
        in_word = np.zeros(len(self.codes) + 1, bool)
        np.less_equal(self.kinds - np.uint8(LOWER), DIGIT - LOWER, out=in_word[1:])
        self.starts, ends = (in_word[1:] != in_word[:-1]).nonzero()[0].reshape(-1, 2).T.copy()
        self.sizes = ends - self.starts
        letters = _tables()[1].take(self.codes.take(self.starts + _STEPS), mode="clip")
        letters *= self.sizes > _STEPS
        letters *= _FACTORS[:, None]
        self.hashes = letters.sum(axis=0, dtype=np.uint32)
        self.numbers = ((self.hashes ^ self.hashes >> 15) * _FACTORS[0] >> 16).astype(np.int64)


class Wording(NamedTuple):
    """Of several texts. Each field has a column for each text."""

    length: Array
    counts: Array
    """Of each kind of character."""
    first: Array
    """The kind of its first character."""
    low: Array
    high: Array
    """Its words are `words[low:high]`."""
    word_count: Array
    capitalised: Array
    uncapitalised: Array
    """These two count only words of four letters or more."""
    sentences: Array
    """How many start after its first."""
    gaps: Array
    classes: Array
    """How many words of each class it has."""
    last_class: Array
    key: Array
    """Stands for its first words that are no numbers, to find the same title elsewhere."""


def _tally(owners: Array, values: Array, count: int, size: int) -> Array:
    """For each of the `size` values, how often each of the `count` owners has it."""
    return np.bincount(owners * size + values, minlength=count * size).reshape(count, size).T


def read_wordings(*lists: Sequence[str]) -> tuple[Array, list[Wording]]:
    """The numbers of all the words, and the wording of each list. One reading of them all is quicker than several."""
    texts = list(chain(*lists))
    words, count = _Words(" ".join(texts)), len(texts)
    kinds, starts, rows = words.kinds, words.starts, np.arange(count)
    length = np.fromiter(map(len, texts), np.int64, count)
    ends = (length + 1).cumsum()
    begins = ends - length - 1
    counts = _tally(rows.repeat(length + 1), kinds[: ends[-1]], count, KINDS)
    low, high = starts.searchsorted(begins), starts.searchsorted(ends)
    owners = rows.repeat(high - low)

    initials, two_back, three_back = kinds.take(starts), kinds.take(starts - 2), kinds.take(starts - 3)
    is_long, is_upper = words.sizes > 3, initials == UPPER
    follows_stop = (two_back == PERIOD) & (three_back == LOWER) & is_upper & (starts - 3 >= begins.take(owners))
    follows_gap = (two_back == BLANK) & (three_back == BLANK) | (words.codes.take(starts - 1) == ord("\t"))
    flags = is_long & is_upper, is_long & (initials == LOWER), follows_stop, follows_gap
    totals = [np.bincount(owners.compress(flag), minlength=count) for flag in flags]

    classes, last_class = _classes().take(words.numbers), np.zeros(count, np.uint8)
    last_class[owners] = classes
    by_class = _tally(owners, classes, count, _CLASS_COUNT)

    named = (initials != DIGIT).nonzero()[0]
    rank = np.arange(1, len(named) + 1) - named.searchsorted(low).take(owners.take(named))
    parts = (words.hashes.take(named) >> 4) * rank * (rank <= _KEY_WORDS)
    key = np.bincount(owners.take(named), parts, count).astype(np.int64)

    fields = length, counts, kinds[begins], low, high, high - low, *totals, by_class, last_class, key
    spans = pairwise(accumulate(map(len, lists), initial=0))
    return words.numbers, [Wording._make([field[..., start:stop] for field in fields]) for start, stop in spans]
