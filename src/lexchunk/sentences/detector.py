"""The public sentence detector, for raw text."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from lexchunk.sentences.blocks import find_blocks
from lexchunk.sentences.splitter import splitter_for
from lexchunk.text.language import language_of

_ODD_SPACE = re.compile(r"[\t-\r\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
"""All that `str.isspace` accepts, bar the plain space."""


@dataclass(frozen=True, slots=True)
class SentenceBoundary:
    """One sentence: `text[start:end]`, with no white space at either end."""

    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start

    def contains(self, position: int) -> bool:
        return self.start <= position < self.end

    def overlaps_with(self, start: int, end: int) -> bool:
        """The sentence shares a character with `text[start:end]`."""
        return max(self.start, start) < min(self.end, end)


class SentenceBoundaryDetector:
    """Finds sentences in raw text, which may have wrapped lines, headings and blank lines.

    `abbreviations` are further words whose period ends no sentence. Positions out of range are clamped.
    """

    def __init__(self, abbreviations: Iterable[str] = ()) -> None:
        if isinstance(abbreviations, str):
            raise TypeError(f"abbreviations must be a list of words, such as [{abbreviations!r}]")
        self._abbreviations = tuple(abbreviations)
        self._latest: tuple[str, list[SentenceBoundary]] = ("", [])

    def get_boundaries(self, text: str) -> list[SentenceBoundary]:
        """The sentences, in order. Only white space lies outside them."""
        flat = _ODD_SPACE.sub(" ", text.replace("\n", " "))
        splitter, sentences = splitter_for(self._abbreviations, language_of(text)), []
        for offset, end in find_blocks(text, splitter):
            block = flat[offset:end]
            starts = splitter.starts(block)
            for start, next_start in zip(starts, [*starts[1:], len(block)], strict=True):
                sentences.append(
                    SentenceBoundary(offset + start, offset + start + len(block[start:next_start].rstrip()))
                )
        return sentences

    def find_sentence_start(self, text: str, position: int) -> int:
        """The start of the sentence at `position`. White space counts with the sentence before it."""
        sentence = self._sentence_at(text, position)
        return sentence.start if sentence else 0

    def find_sentence_end(self, text: str, position: int) -> int:
        """The end of the sentence at `position`. White space counts with the sentence before it."""
        sentence = self._sentence_at(text, position)
        return sentence.end if sentence else 0

    def find_word_start(self, text: str, position: int) -> int:
        """Where the word at or just before `position` starts. A word ends at white space or its sentence's edge."""
        position = _clamped(text, position)
        sentence = self._sentence_at(text, position)
        limit = sentence.start if sentence and sentence.start <= position else 0
        while position > limit and not text[position - 1].isspace():
            position -= 1
        return position

    def find_word_end(self, text: str, position: int) -> int:
        """Where the word at `position` ends; `position` itself on white space."""
        position = _clamped(text, position)
        sentence = self._sentence_at(text, position)
        limit = sentence.end if sentence else 0
        while position < limit and not text[position].isspace():
            position += 1
        return position

    def _sentence_at(self, text: str, position: int) -> SentenceBoundary | None:
        # Callers ask about one text many times over, so its sentences are kept.
        known, sentences = self._latest
        if known != text:
            sentences = self.get_boundaries(text)
            self._latest = (text, sentences)
        if not sentences:
            return None
        return sentences[max(0, bisect_right(sentences, position, key=attrgetter("start")) - 1)]


def _clamped(text: str, position: int) -> int:
    return max(0, min(position, len(text)))
