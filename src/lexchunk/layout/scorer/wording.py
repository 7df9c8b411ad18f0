"""What the scorer sees of a stretch's words: counts of kinds of character, and a number for each word."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from lexchunk.layout.scorer.network import Array

OTHER, LOWER, UPPER, DIGIT, BLANK, PERIOD, COMMA, COLON, SEMICOLON, OPEN, CLOSE, QUOTE, DASH, RULE, MARK, SIGN = range(
    16
)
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
CLASSES = len(_CLASSES) + 1
_KNOWN = 0x2100
_STEM = 7
"""Words that agree in this many letters are one."""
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
    classes = np.zeros(WORD_NUMBERS, np.int64)
    for number, words in enumerate(_CLASSES, 1):
        classes[Wording([words]).words] = number
    return classes


def kinds_of(texts: Sequence[str]) -> Array:
    """The kind of each text's first character."""
    return _tables()[0].take(np.array(texts, "U1").view(np.uint32), mode="clip")


class Wording:
    """Of several texts at once. Each array has a row for each text, but `words` and `owners` one for each word."""

    def __init__(self, texts: Sequence[str]) -> None:
        count, (kind_table, lower_table) = len(texts), _tables()
        joined = " ".join(texts) + " " * (_STEM + 1)
        codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
        kinds = kind_table.take(codes, mode="clip")
        self.length = np.fromiter(map(len, texts), np.int64, count)
        ends = (self.length + 1).cumsum()
        owner = np.arange(count).repeat(self.length + 1)
        self.counts = np.bincount(owner * KINDS + kinds[: len(owner)], minlength=count * KINDS).reshape(count, KINDS).T
        self.first = kinds[ends - self.length - 1]
        self.last = kinds[ends - 2]

        in_word = (kinds - np.uint8(LOWER)) <= DIGIT - LOWER
        edges = np.diff(in_word, prepend=False).nonzero()[0]
        starts, sizes = edges[::2], edges[1::2] - edges[::2]
        self.owners = owner[starts]
        steps = np.arange(_STEM)[:, None]
        letters = lower_table.take(codes.take(starts + steps), mode="clip") * (steps < sizes)
        hashes = (letters * _FACTORS[:, None]).sum(axis=0, dtype=np.uint32)
        self.words = ((hashes ^ hashes >> 15) * _FACTORS[0] >> 16).astype(np.int64)

        initials = kinds[starts]
        is_long = sizes > 3
        self.word_count = np.bincount(self.owners, minlength=count)
        self.capitalised = np.bincount(self.owners[is_long & (initials == UPPER)], minlength=count)
        self.uncapitalised = np.bincount(self.owners[is_long & (initials == LOWER)], minlength=count)
        follows_stop = (kinds[starts - 2] == PERIOD) & (kinds[starts - 3] == LOWER) & (initials == UPPER)
        follows_stop &= owner.take(starts - 3, mode="clip") == self.owners
        self.sentences = np.bincount(self.owners[follows_stop], minlength=count)
        follows_gap = (kinds[starts - 2] == BLANK) & (kinds[starts - 3] == BLANK) | (codes[starts - 1] == ord("\t"))
        self.gaps = np.bincount(self.owners[follows_gap], minlength=count)
        # The first three words that are no numbers, to find the same title elsewhere.
        named, numbers = self.owners[initials != DIGIT], hashes[initials != DIGIT]
        rank = np.arange(len(named)) - named.searchsorted(named)
        self.key = np.bincount(named[rank < 4], (numbers >> 4)[rank < 4] * (rank[rank < 4] + 1), count).astype(np.int64)

    def classes(self) -> tuple[Array, Array]:
        """How many words of each class each text has, and the class of its last word."""
        classes, last = _classes()[self.words], np.zeros(len(self.length), np.int64)
        counts = np.bincount(self.owners * CLASSES + classes, minlength=CLASSES * len(last))
        last[self.owners] = classes
        return counts.reshape(-1, CLASSES).T[1:], last
