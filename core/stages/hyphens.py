"""How two lines join: with a space, with their hyphen, or as the halves of one word."""

from __future__ import annotations

import re
from enum import Enum
from functools import cache, cached_property
from importlib import resources

from lexchunk.stages.normalize import SOFT_HYPHEN

HYPHENS = "-‐‑"
DASHES = "—–"

_REACH = 30
_FIRST_WORD = re.compile(r"[^\W\d_]*")
_HYPHENATED_PREFIXES = frozenset(["non", "self", "co", "ex", "anti", "quasi", "cross", "post", "pre", "mid", "multi"])
# No English word is one of these, so a line that starts with one shows that the extraction dropped hyphens.
_STRANDED_SUFFIX = re.compile(r"\n(?<=[a-z]\n) *(?:tions?|ments?|ing|sions?|tive|ity|ties|ence|ance|ous|tional)\b")
_ALSO_TWO_WORDS = frozenset(
    ["maybe", "anyone", "anyway", "anymore", "anytime", "everyday", "into", "onto", "sometime", "therein", "inform"]
)
_ALWAYS_CHECKED_LENGTH = 5000
_TO_WORDS = bytes(ord(c.lower()) if c.isascii() and (c.isalpha() or c == "-") else 32 for c in map(chr, range(256)))


class Seam(Enum):
    SPACE = "space"
    GLUE = "glue"
    MEND = "mend"
    """Glue, and drop the hyphen."""


@cache
def english() -> frozenset[str]:
    lines = resources.files("lexchunk.stages").joinpath("words.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(line for line in lines if not line.startswith("#"))


class Speller:
    """Decides seams from the document's own spelling first, and from an English word list next."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _own_words(self) -> frozenset[bytes]:
        return frozenset(self._text.encode("ascii", "replace").translate(_TO_WORDS).split())

    @cached_property
    def may_have_lost_hyphens(self) -> bool:
        return len(self._text) < _ALWAYS_CHECKED_LENGTH or self._has_lost_hyphens

    @cached_property
    def _has_lost_hyphens(self) -> bool:
        return _STRANDED_SUFFIX.search(self._text) is not None

    def seam(self, before: str, after: str) -> Seam:
        """`before` and `after` are the text on each side of a line break; neither is empty or has a space there."""
        last = before[-1]
        if last == SOFT_HYPHEN:
            return Seam.GLUE
        if last in HYPHENS or last in DASHES:
            if before[-3:].rstrip(HYPHENS + DASHES)[-1:] in ("", " "):
                return Seam.SPACE
            if last in HYPHENS and before[-2].isalpha() and after[0].isalpha():
                return self._hyphen(_last_word(before[:-1]), _first_word(after), before)
            return Seam.GLUE
        if last.islower() and after[0].islower() and self.may_have_lost_hyphens:
            return Seam.GLUE if self.is_broken_word(_last_word(before), _first_word(after)) else Seam.SPACE
        return Seam.GLUE if _unspaced_script(last) and _unspaced_script(after[0]) else Seam.SPACE

    def is_broken_word(self, left: str, right: str) -> bool:
        """`sen⏎tence`, but not `a⏎part` or `in⏎deed`."""
        left, words = left.lower(), english()
        whole = left + right
        if len(left) < 2 or len(right) < 2:
            return False
        if left in words and right in words:
            return self._has_lost_hyphens and whole in words and whole not in _ALSO_TWO_WORDS
        if whole in words or self._uses(whole):
            return self._has_lost_hyphens or right not in words or self._uses(whole)
        return False

    def _hyphen(self, left: str, right: str, before: str) -> Seam:
        if right[0].isupper() and not (left.isupper() and right.isupper()):
            return Seam.MEND if self._uses((left + right).lower()) else Seam.GLUE  # Mc-⏎Donald, Sanchez-⏎Marin
        left, right, words = left.lower(), right.lower(), english()
        whole, halves_are_words = left + right, left in words and right in words
        if whole in words and not halves_are_words and left not in _HYPHENATED_PREFIXES:
            return Seam.MEND
        if self._uses(f"{left}-{right}"):
            return Seam.GLUE
        if whole in words or self._uses(whole):
            return Seam.MEND
        if right in ("and", "or"):
            return Seam.SPACE  # pre-⏎and post-trial
        in_compound = before[-len(left) - 2 : -len(left) - 1] == "-" and right in words
        return Seam.GLUE if halves_are_words or in_compound or left in _HYPHENATED_PREFIXES else Seam.MEND

    def _uses(self, word: str) -> bool:
        return word.encode("ascii", "replace").replace(b"?", b" ") in self._own_words


def _first_word(text: str) -> str:
    return _FIRST_WORD.match(text, 0, _REACH)[0]  # type: ignore[index]


def _last_word(text: str) -> str:
    return _first_word(text[: -_REACH - 1 : -1])[::-1]


def _unspaced_script(char: str) -> bool:
    """Chinese and Japanese wrap anywhere, so their line breaks stand for no space."""
    return "\u3001" <= char <= "\u30ff" or "\u4e00" <= char <= "\u9fff" or "\uff01" <= char <= "\uff1f"
