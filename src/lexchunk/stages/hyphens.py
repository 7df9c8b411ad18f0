"""How two lines join: with a space, with their hyphen, or as the halves of one word."""

import re
from functools import cached_property

from lexchunk.text import prose
from lexchunk.text.characters import HYPHENS, SOFT_HYPHEN
from lexchunk.text.dictionary import english

DASHES = "—–"

_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZàáâäçèéêëíîïñóôöúüÁÉÍÑÓÚßﬀﬁﬂﬃﬄ"
_HYPHENATED_PREFIXES = prose.words("non self co ex anti quasi cross post pre mid multi")
# No English word is one of these, so a line that starts with one shows that the extraction dropped hyphens.
_STRANDED_SUFFIX = re.compile(r"\n(?<=[a-z]\n) *(?:tions?|ments?|ing|sions?|tive|ity|ties|ence|ance|ous|tional)\b")
_ALSO_TWO_WORDS = prose.words(
    "maybe anyone anyway anymore anytime everyday hereabout into onto sometime therein inform"
)
# Words of law Latin and of citations, which the word list lacks.
_ALSO_WORDS = prose.words(
    """al alia ante arguendo banc certiorari curiae curiam de del ed en et ex facie facto ibid id infra judicata
    juris la limine novo nunc rata rel res sponte seq sua supra tem tunc voir vel"""
)
_COMMONEST = prose.DANGLING_WORDS | prose.words(
    """the a an is was were are be been had has have not for on its his her their this would could may did does also any
    such no but under if when it he she they we than court case"""
)
_ADDRESS = re.compile(r"(?:://|www\.|\.[a-z]{2,3}/|/[\w-]++/)\S*$|\w@$")
_ALWAYS_CHECKED_LENGTH = 5000
_SAMPLE = 40_000
_AFTER_HYPHEN = re.compile(r"-([a-z]+)")
_MOST_SEARCHES = 60
"""Searching the document for a word is far cheaper than listing all its words, until it has been done this often."""
_TO_WORDS = bytes(ord(c.lower()) if c.isascii() and (c.isalpha() or c == "-") else 32 for c in map(chr, range(256)))


# What a line break becomes.
SPACE = "a space"
GLUE = "nothing"
MEND = "nothing, and its hyphen goes"


class Speller:
    """Decides seams from the document's own spelling and from an English word list."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._searches = 0
        self._words = english()
        self._has_lost_hyphens = _STRANDED_SUFFIX.search(text, 0, _SAMPLE) is not None
        self.may_have_lost_hyphens = self._has_lost_hyphens or len(text) < _ALWAYS_CHECKED_LENGTH

    def seam(self, before: str, after: str) -> str:
        """`before` and `after` are the text on each side of a line break; neither is empty or has a space there."""
        last, first = before[-1], after[0]
        if last.islower():
            broken = first.islower() and self.may_have_lost_hyphens and self._is_broken_word(before, after)
            return GLUE if broken else SPACE
        if last == "/" and before[-3:-1].isalpha() and first.isalpha() and not _ADDRESS.search(before):
            return GLUE  # `and/` above `or`
        if last in "/@._":
            return GLUE if _ADDRESS.search(before) and self._goes_on_with_address(last, after) else SPACE
        if last in HYPHENS and first.isalpha() and before[-2:-1].isalpha():
            return self._hyphen(before[:-1], after)
        if last in HYPHENS or last in DASHES:
            return SPACE if before[-3:].rstrip(HYPHENS + DASHES)[-1:] in ("", " ") else GLUE
        return GLUE if last == SOFT_HYPHEN or (_is_unspaced(last) and _is_unspaced(first)) else SPACE

    def are_two_words(self, left: str, right: str) -> bool:
        """A quick answer for most line breaks: both are words, and together they make none."""
        words = self._words
        return left in words and right in words and left + right not in words

    def _goes_on_with_address(self, last: str, after: str) -> bool:
        """`example.gov/forms` does. `The` or `which` follows an address that has ended."""
        word = after.partition(" ")[0].rstrip(".,;:)")
        if last == ".":
            return word[:1].islower() and "/" in word
        is_no_word = not word.isalpha() or (word.islower() and word not in self._words)
        return word[:1].isalnum() and is_no_word

    def _is_broken_word(self, before: str, after: str) -> bool:
        """`sen⏎tence`, but not `a⏎part` or `5th⏎at`."""
        rest = before.rstrip(_LETTERS)
        left, right, words = before[len(rest) :].lower(), after[: len(after) - len(after.lstrip(_LETTERS))], self._words
        whole = left + right
        if self.are_two_words(left, right):
            return False
        if len(left) < 2 or len(right) < 2 or (rest[-1:].isalnum() or rest[-1:] in ("'", "’")):
            return False
        if left in words and right in words:
            return self._has_lost_hyphens and whole not in _ALSO_TWO_WORDS
        if whole in words:
            return self._has_lost_hyphens or right not in words or self._uses(whole)
        if self._has_lost_hyphens and right not in words and left not in words:
            return (right not in _ALSO_WORDS and left not in _ALSO_WORDS) or self._uses(whole)
        return left not in _COMMONEST and right not in _COMMONEST and self._uses(whole)

    def _hyphen(self, before: str, after: str) -> str:
        rest = before.rstrip(_LETTERS)
        left, right = before[len(rest) :], _first_word(after)
        if len(left) < 2 or not right:
            return MEND if left and (left + right).lower() in self._words else GLUE  # X-⏎ray
        if right[0].isupper() and not (left.isupper() and right.isupper()):
            return MEND if self._uses((left + right).lower()) else GLUE  # Mc-⏎Donald, Sanchez-⏎Marin
        left, right, words = left.lower(), right.lower(), self._words
        whole, halves_are_words = left + right, left in words and right in words
        if whole in words and not halves_are_words and left not in _HYPHENATED_PREFIXES:
            return MEND
        if right in self._after_hyphens and self._uses(f"{left}-{right}"):
            return GLUE
        if whole in words:
            return MEND
        if after.startswith(("and ", "or ")):
            return MEND if self._uses(whole) else SPACE  # pre-⏎and post-trial
        is_compound = halves_are_words or (left in words and len(right) > 6) or (rest[-1:] == "-" and right in words)
        return GLUE if (is_compound or left in _HYPHENATED_PREFIXES) and not self._uses(whole) else MEND

    def _uses(self, word: str) -> bool:
        self._searches += 1
        wanted = word.encode("ascii", "replace").translate(_TO_WORDS)
        if self._searches > _MOST_SEARCHES:
            return wanted in self._own_words
        # Spaces are so common that they slow a search down, so the word is looked for without them first.
        at = self._spaced_words.find(wanted, 1)
        return at > 0 and self._spaced_words.find(b" %s " % wanted, at - 1) >= 0

    @cached_property
    def _after_hyphens(self) -> frozenset[str]:
        return frozenset(_AFTER_HYPHEN.findall(self._text))

    @cached_property
    def _spaced_words(self) -> bytes:
        return b" %s " % self._text.encode("ascii", "replace").translate(_TO_WORDS)

    @cached_property
    def _own_words(self) -> frozenset[bytes]:
        return frozenset(self._spaced_words.split())


def _first_word(text: str) -> str:
    return text[: len(text) - len(text.lstrip(_LETTERS))]


def _is_unspaced(char: str) -> bool:
    """Chinese and Japanese wrap anywhere, so their line breaks stand for no space."""
    return "\u3001" <= char <= "\u30ff" or "\u4e00" <= char <= "\u9fff" or "\uff01" <= char <= "\uff1f"
