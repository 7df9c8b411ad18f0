"""Finds any number of phrases in one pass over a text, with no Python object for a word."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexchunk.model.ranges import Integers

_LETTERS_ONLY = bytes(code if chr(code).isalnum() else 0 for code in range(256))
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_BITS = 14
_WIDEST_GAP_AFTER = np.array([{",": 0, "\n": 0, ".": 1}.get(chr(code), 3) for code in range(256)])


class Words:
    """Each run of Latin letters and digits."""

    def __init__(self, latin_1: bytes) -> None:
        self.raw = np.frombuffer(data := b"\n%s\n\n\n\n\n\n\n\n" % latin_1, np.uint8)[1:]
        data = data.translate(_LETTERS_ONLY)
        is_letter = np.frombuffer(data, np.uint8) != 0
        edges = (is_letter[1:] != is_letter[:-1]).nonzero()[0]
        self.starts, self.ends = edges[::2], edges[1::2]
        self._eights, self._lengths = np.ndarray(len(latin_1), "<u8", data, 1, 1), self.ends - self.starts
        self._heads = (self._eights[self.starts] & _FIRST_BYTES.take(self._lengths, mode="clip")) * _MIXER
        self.top_bits = (self._heads >> np.uint64(64 - _SIEVE_BITS)).view(np.int64)
        """A short hash of each word's first eight letters."""

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        """A 64-bit hash of each word's length, and of its first and last eight letters."""
        hashes, long = np.array(self._heads), (self._lengths > 8).nonzero()[0]
        hashes[long] = (hashes[long] + self._eights[self.ends[long] - 8]) * _MIXER + self._lengths[long].view(np.uint64)
        return hashes

    def sifted(self, phrases: Phrases) -> Integers:
        """The indices of the words at which one of the phrases may start. A few are false alarms."""
        return np.flatnonzero(phrases.sieve.take(self.top_bits))

    def starts_of(self, phrases: Phrases) -> Integers:
        return np.take(self.starts, self.sifted(phrases))

    def find(self, phrases: Phrases) -> tuple[Integers, Integers, Integers]:
        """For each word at which some of the phrases start: its index, that of the longest's last word, and which."""
        firsts = self.sifted(phrases)
        lasts, which = np.full((2, len(firsts)), -1)
        live, words, hashes = np.arange(len(firsts)), firsts, self.hashes[firsts]
        while len(live):
            places = phrases.places_of(hashes)
            is_whole, goes_on = phrases.wholes[places] >= 0, phrases.goes_on[places]
            lasts[live[is_whole]], which[live[is_whole]] = words[is_whole], phrases.wholes[places[is_whole]]
            if not goes_on.any():
                break
            goes_on &= self.runs_on(words)
            live, words = live[goes_on], words[goes_on] + 1
            hashes = hashes[goes_on] * _MIXER + self.hashes[words]
        is_found = which >= 0
        return firsts[is_found], lasts[is_found], which[is_found]

    def runs_on(self, words: Integers) -> NDArray[np.bool_]:
        """The next word follows closely, with no comma, full stop or paragraph break between."""
        ends = self.ends[words]
        gaps = self.starts.take(words + 1, mode="clip") - ends
        return np.asarray((gaps > 0) & (gaps <= _WIDEST_GAP_AFTER[self.raw[ends]]))


class Phrases:
    """Of two that have the same words, the later is found."""

    def __init__(self, phrases: Sequence[str]) -> None:
        words = Words("\n".join(phrases).encode("latin-1", "replace"))
        owners = np.searchsorted(np.cumsum([len(phrase) + 1 for phrase in phrases]), words.starts, "right").tolist()
        wholes: dict[int, int] = {}
        begun: set[int] = set()
        prefix, mixer = 0, int(_MIXER)
        for word, owner, following in zip(words.hashes.tolist(), owners, [*owners[1:], -1], strict=False):
            prefix = (prefix * mixer + word) % 2**64
            if owner == following:
                begun.add(prefix)
            else:
                wholes[prefix], prefix = owner, 0
        prefixes = sorted({*begun, *wholes})
        # The hash of each phrase and of each way that one begins. The last place is for any other hash.
        self._prefixes = np.array([*prefixes, 2**64 - 1], np.uint64)
        self.wholes = np.array([*(wholes.get(prefix, -1) for prefix in prefixes), -1])
        self.goes_on = np.array([*(prefix in begun for prefix in prefixes), False])
        self.sieve = np.zeros(1 << _SIEVE_BITS, bool)
        self.sieve[words.top_bits[np.diff([-1, *owners]) > 0]] = True

    def places_of(self, hashes: NDArray[np.uint64]) -> Integers:
        places = self._prefixes.searchsorted(hashes)
        return np.where(self._prefixes[places] == hashes, places, -1)
