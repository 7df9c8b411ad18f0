"""A chunk's id, and the hashes that find copies, for which only letters and digits count, in any case."""

import re
from collections.abc import Iterable, Sequence
from hashlib import sha256
from unicodedata import normalize

import numpy as np

from lexchunk.model.stages import Repaired

_ASCII_SIGNS = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_SIGNS = re.compile(r"[\W_]+")
# By code point, for all up to the last, which is a letter. Any other character needs `letters_of`.
_IS_USUAL_SIGN = np.isin(np.arange(ord("一") + 1), [*map(ord, "“”‘’„«»—–‐‑−…§¶†‡•·●▪■█☐☒°®©£€\xad")])


def chunk_ids(doc_id: str, texts: Iterable[str]) -> list[str]:
    """UUIDs that depend on nothing but the document's id, the text, and how often that text came before."""
    prefix, first, ids, seen = _with_length(doc_id), _with_length("0"), [], dict[str, int]()
    for text in texts:
        digits = sha256(b"".join((prefix, data := _with_length(text), first))).hexdigest()
        repeats = seen[digits] = seen.get(digits, -1) + 1
        if repeats:
            digits = sha256(prefix + data + _with_length(str(repeats))).hexdigest()
        ids.append(f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:32]}")
    return ids


def _with_length(text: str) -> bytes:
    data = text.encode("utf-8", "surrogatepass")
    return len(data).to_bytes(8) + data


def text_hashes(repaired: Repaired, starts: Sequence[int], ends: Sequence[int]) -> list[str]:
    """Of each of those ranges, and last of the whole text. One pass finds the letters of all that are ASCII."""
    lower = repaired.codes | 32
    places = ((lower - ord("a") < 26) | (repaired.codes - ord("0") < 10)).nonzero()[0]
    plain, others = lower.take(places).tobytes(), repaired.wide[~_IS_USUAL_SIGN.take(repaired.points, mode="clip")]
    count, whole = len(starts), repaired.starts if len(others) else [0, len(repaired.text)]
    edges = np.array([[*starts, *whole[:-1]], [*ends, *(start - 1 for start in whole[1:])]])
    letters = list(map(plain.__getitem__, map(slice, *places.searchsorted(edges).tolist())))
    if len(others):
        indices = np.less(*others.searchsorted(edges)).nonzero()[0]
        ranges = list(zip(*edges[:, indices].tolist(), strict=True))
        found = {(start, end): letters_of(repaired.text[start:end]) for start, end in set(ranges)}
        for index, own in zip(indices.tolist(), ranges, strict=True):
            letters[index] = found[own]
    return [digest.hexdigest()[:32] for digest in map(sha256, [*letters[:count], b"".join(letters[count:])])]


def letters_of(text: str) -> bytes:
    """`“Rent” is $4.` gives `rentis4`."""
    rest = text.encode("utf-8", "ignore").translate(None, _ASCII_SIGNS).decode()
    return _SIGNS.sub("", normalize("NFKC", rest).casefold()).encode()
