"""Hashes that find copies: only letters and digits count, in any case."""

from __future__ import annotations

import re
from collections.abc import Iterable
from hashlib import sha256
from unicodedata import normalize

_ASCII = bytes(range(128))
_NOT_LETTERS = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())
_LOWER_CASE = bytes(range(256)).lower()
_ASCII_SIGNS = _NOT_LETTERS[:-128]
_LETTER = re.compile("[\\w\u0300-\u036f]")
"""Or an accent that belongs to the letter before it."""
_SIGNS = re.compile(r"[\W_]+")


def letters_of(text: str) -> bytes:
    """`“Rent” is $4.` gives `rentis4`. Most texts have no letter outside ASCII, and bytes are ten times as quick."""
    data = text.encode("utf-8", "ignore")
    if text.isascii() or not _LETTER.search(normalize("NFKC", data.translate(None, _ASCII).decode())):
        return data.translate(_LOWER_CASE, _NOT_LETTERS)
    return _SIGNS.sub("", normalize("NFKC", data.translate(None, _ASCII_SIGNS).decode()).casefold()).encode()


def hashes_of(letters: Iterable[bytes]) -> list[str]:
    return [digest.hexdigest()[:32] for digest in map(sha256, letters)]
