"""Weighs the words of a text for each family. `training/doc_types.py` makes the weights, which are integers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain, islice, pairwise, repeat
from pathlib import Path
from typing import Any

import numpy as np

WEIGHTS = Path(__file__).with_name("weights.npz")
UNIT = 1000
"""The score that makes a family e times as likely."""
FIRST_TITLE, SECOND_TITLE, SELF, TOP = b"1", b"2", b"@", b"^"
"""What a feature starts with, if it is the noun of a title, what follows `this`, or one of the first words."""

_FRONT = 5000
_FRONT_WORDS = 400
_TOP_WORDS = 45
_MIDDLE = 600
_END = 900
_SELF_WITHIN = 15_000
_TITLE_WITHIN = 70
_LONGEST_TITLE = 12
_TO_WORDS = bytes(byte if chr(byte).isalpha() or byte == 10 else 48 if 47 < byte < 58 else 32 for byte in range(256))
"""Letters and line ends stay, a digit becomes 0, and all else a space."""
_TO_LOWER = bytes(range(256)).decode("latin-1").lower().encode("latin-1")
_THIS = re.compile(rb"th(?:is|ese)\s+(\S+)")
_THIS_ABROAD = re.compile(rb"(?:sente?|diese[srm]?|deze|est[ae])\s+(\S+)")


class Guesser:
    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self._names: list[str] = arrays["names"].tolist()
        self._rows = {feature: row for row, feature in enumerate(arrays["features"].tolist(), 1)}
        self._weights = np.pad(arrays["weights"].astype(np.int64), ((1, 0), (0, 0)))
        self._nouns = frozenset(feature[1:] for feature in self._rows if feature.startswith(FIRST_TITLE))

    def scores(self, text: str) -> dict[str, int]:
        """By the family's name."""
        rows = np.fromiter({0, *map(self._rows.get, self.features(text), repeat(0))}, np.intp)
        return dict(zip(self._names, self._weights.take(rows, axis=0).sum(axis=0).tolist(), strict=True))

    def features(self, text: str) -> Iterator[bytes]:
        """Its first words and their pairs, some later ones, the nouns of its titles, and what it calls itself."""
        half = max(_FRONT, len(text) // 2)
        parts = text[:_SELF_WITHIN], f"{text[half : half + _MIDDLE]} {text[max(half, len(text) - _END) :]}"
        start, later = (part.encode("latin-1", "replace").translate(_TO_WORDS) for part in parts)
        lower = start.translate(_TO_LOWER)
        words = lower[:_FRONT].split(maxsplit=_FRONT_WORDS)[:_FRONT_WORDS] + later.translate(_TO_LOWER).split()
        titles = map(bytes.__add__, (FIRST_TITLE, SECOND_TITLE), self._title_nouns(start[:_FRONT]))
        selves = Counter(_THIS.findall(lower) or _THIS_ABROAD.findall(lower)).most_common()
        itself = islice((SELF + noun for noun, _ in selves if SELF + noun in self._rows), 1)
        return chain(words, map(b" ".join, pairwise(words)), map(TOP.__add__, words[:_TOP_WORDS]), titles, itself)

    def _title_nouns(self, front: bytes) -> Iterator[bytes]:
        """`ORDER GRANTING` above `MOTION TO DISMISS` gives `order`, then `motion`."""
        for line in islice(filter(bytes.strip, front.split(b"\n")), _TITLE_WITHIN):
            words = line.translate(_TO_LOWER).split()
            if self._nouns.isdisjoint(words) or len(words) > _LONGEST_TITLE or words[0] in (b"on", b"appeal"):
                continue
            noun, printed = next(filter(self._nouns.__contains__, words)), line.split()
            if 2 * sum(map(bytes.islower, printed)) <= len(words) and not (
                noun in printed and b"on" in printed
            ):  # `on brief`
                yield noun


@cache
def shipped() -> Guesser:
    with np.load(WEIGHTS) as arrays:
        return Guesser(arrays)
