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
_SIGNS = re.compile(r"[\W_]+")


def letters_of(text: str) -> bytes:
    """`“Rent” is $4.` gives `rentis4`. Most texts have no letter outside ASCII, and bytes are ten times as quick."""
    data = text.encode("utf-8", "ignore")
    if text.isascii() or not _folded(data.translate(None, _ASCII)):
        return data.translate(_LOWER_CASE, _NOT_LETTERS)
    return _folded(data.translate(None, _ASCII_SIGNS)).encode()


def _folded(data: bytes) -> str:
    return _SIGNS.sub("", normalize("NFKC", data.decode()).casefold())


def hashes_of(letters: Iterable[bytes]) -> list[str]:
    return [digest.hexdigest()[:32] for digest in map(sha256, letters)]
