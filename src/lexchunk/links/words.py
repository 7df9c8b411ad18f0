"""Finds any number of phrases in one pass over a text, with no Python object for a word."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

_LETTERS_ONLY = bytes(code if chr(code).isalnum() else 0 for code in range(256))
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_BITS = 14
_WIDEST_GAP = 3


class Words:
    """Each run of Latin letters and digits, with a 64-bit hash of its first and last eight."""

    def __init__(self, text: str) -> None:
        self.raw = np.frombuffer(data := f"\n{text}\n\n\n\n\n\n\n\n".encode("latin-1", "replace"), np.uint8)[1:]
        data = data.translate(_LETTERS_ONLY)
        is_letter = np.frombuffer(data, np.uint8) != 0
        edges = np.flatnonzero(is_letter[1:] != is_letter[:-1])
        self.starts, self.ends = edges[::2], edges[1::2]
        eights = np.ndarray(len(text), "<u8", data, offset=1, strides=1)
        lengths = self.ends - self.starts
        hashes = (eights[self.starts] & _FIRST_BYTES.take(lengths, mode="clip")) * _MIXER
        long = np.flatnonzero(lengths > 8)
        hashes[long] = (hashes[long] + eights[self.ends[long] - 8]) * _MIXER + lengths[long].astype(np.uint64)
        self.hashes = hashes

    def find(self, phrases: Phrases) -> tuple[Integers, Integers, Integers]:
        """For each word at which some of the phrases start: its index, that of the longest's last word, and which."""
        firsts = np.flatnonzero(phrases.sieve[_top_bits(self.hashes)])
        lasts, which = np.full((2, len(firsts)), -1)
        live, words, hashes = np.arange(len(firsts)), firsts, self.hashes[firsts]
        while len(live):
            places = np.searchsorted(phrases.prefixes, hashes).clip(max=len(phrases.prefixes) - 1)
            goes_on = phrases.prefixes[places] == hashes
            is_whole = goes_on & (phrases.wholes[places] >= 0)
            lasts[live[is_whole]], which[live[is_whole]] = words[is_whole], phrases.wholes[places[is_whole]]
            goes_on &= self.runs_on(words)
            live, words = live[goes_on], words[goes_on] + 1
            hashes = hashes[goes_on] * _MIXER + self.hashes[words]
        return firsts[which >= 0], lasts[which >= 0], which[which >= 0]

    def runs_on(self, words: Integers) -> NDArray[np.bool_]:
        """The next word follows closely, with no comma or paragraph break between."""
        ends = self.ends[words]
        gaps, after = self.starts.take(words + 1, mode="clip") - ends, self.raw[ends]
        is_parted = (after == ord(",")) | (after == ord("\n")) | ((after == ord(".")) & (gaps > 1))
        return np.asarray((gaps > 0) & (gaps <= _WIDEST_GAP) & ~is_parted)


class Phrases:
    """Of two that have the same words, the later is found."""

    def __init__(self, phrases: Sequence[str]) -> None:
        words = Words("\n".join(phrases))
        owners = np.searchsorted(np.cumsum([len(phrase) + 1 for phrase in phrases]), words.starts, "right").tolist()
        wholes: dict[int, int] = {}
        prefix, mixer = 0, int(_MIXER)
        for word, owner, following in zip(words.hashes.tolist(), owners, [*owners[1:], -1], strict=False):
            prefix = (prefix * mixer + word) % 2**64
            if owner == following:
                wholes.setdefault(prefix, -1)
            else:
                wholes[prefix], prefix = owner, 0
        self.prefixes = np.array(sorted(wholes), np.uint64)
        """The hash of each phrase, and of each way that one begins."""
        self.wholes = np.array([wholes[prefix] for prefix in sorted(wholes)], int)
        self.sieve = np.zeros(1 << _SIEVE_BITS, bool)
        self.sieve[_top_bits(self.prefixes)] = True


def _top_bits(hashes: NDArray[np.uint64]) -> Integers:
    return (hashes >> np.uint64(64 - _SIEVE_BITS)).view(np.int64)
