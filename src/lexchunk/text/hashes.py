"""Hashes that find copies: only letters and digits count, in any case."""

from __future__ import annotations

import re
from collections.abc import Iterable
from hashlib import sha256
from unicodedata import normalize

_NOT_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_LETTER = re.compile("[\\w\u0300-\u036f]")
"""Or an accent that belongs to the letter before it."""
_SIGNS = re.compile(r"[\W_]+")


def letters_of(text: str) -> bytes:
    """`“Rent” is $4.` gives `rentis4`."""
    rest = text.encode("utf-8", "ignore").translate(None, _NOT_LETTERS).decode()
    return _SIGNS.sub("", normalize("NFKC", rest).casefold()).encode()


def letters_among(characters: Iterable[str]) -> list[str]:
    """Those that `letters_of` keeps: `é` and `½`, but not `§`."""
    return [character for character in characters if _LETTER.search(normalize("NFKC", character))]


def hash_of(letters: bytes) -> str:
    return sha256(letters).hexdigest()[:32]
