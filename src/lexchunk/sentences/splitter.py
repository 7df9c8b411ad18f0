"""Finds where the sentences of one unwrapped paragraph start."""

import re
from collections.abc import Iterable
from functools import lru_cache

from lexchunk.sentences.languages import LanguageRules
from lexchunk.sentences.rules import LIKELY, UNLIKELY, YES, Rules
from lexchunk.sentences.stops import (
    LONGEST_LABEL,
    OTHER_TERMINATORS,
    PERIOD,
    STOP,
    Stop,
    after_spaced_marker,
    word_before,
)
from lexchunk.sentences.vocabulary import LANGUAGES

LONGEST_ASIDE = 500
"""A bracket that stays open for longer is taken for a stray one."""

_BRACKET = re.compile(r"[()]")


class Splitter:
    def __init__(self, abbreviations: tuple[str, ...] = (), language: str | None = None) -> None:
        known = LANGUAGES.get(language or "en")
        self._rules = LanguageRules(abbreviations, known) if known else Rules(abbreviations)

    def starts(self, paragraph: str, terminators: Iterable[str] = OTHER_TERMINATORS) -> list[int]:
        """Where each sentence starts: ascending, 0 first, never on a space.

        `terminators` are those but the period that may be in it.
        """
        for terminator in terminators:
            if terminator in paragraph:
                return self._scan(paragraph, STOP)
        return self._scan(paragraph, PERIOD)

    def verdicts(self, paragraph: str) -> list[tuple[int, int]]:
        """Each place after 0 where a sentence starts or might start, with the rules' verdict on it."""
        verdicts: list[tuple[int, int]] = []
        self._scan(paragraph, STOP, verdicts)
        return verdicts

    def _scan(
        self, paragraph: str, pattern: re.Pattern[str], verdicts: list[tuple[int, int]] | None = None
    ) -> list[int]:
        judge, tails = self._rules.judge, self._rules.tails
        starts, sentence_start = [0], 0
        for stop in pattern.finditer(paragraph):
            at, start = stop.span()
            # Most stops stand between a word that can be no abbreviation or label and a capital.
            if stop[1] is not None and paragraph[at - 4 : at] not in tails and at - sentence_start > LONGEST_LABEL:
                verdict = YES
            elif not (verdict := judge(stop, sentence_start)):
                continue
            if verdict >= LIKELY:
                if paragraph.rfind("(", sentence_start + 1, start) > 0 and _inside_aside(stop, sentence_start):
                    verdict = UNLIKELY
                else:
                    if paragraph[start] in "0123456789*†‡":
                        start = after_spaced_marker(stop) or start
                    starts.append(sentence_start := start)
            if verdicts is not None:
                verdicts.append((start, verdict))
        return starts

    def ends_in_abbreviation(self, text: str) -> bool:
        """The text's final period belongs to an abbreviation or an initial: `(Admin. R.`, `Smith v.`"""
        return text.endswith(".") and self._rules.is_abbreviation(word_before(text, len(text) - 1))

    def is_boundary(self, before: str, after: str) -> bool:
        """A sentence would end between the two, were they one line."""
        before = before[-200:].strip()
        joined = f"{before} {after[:100].lstrip()}"
        starts = self.starts(joined)
        # A note marker at the head of `after` moves the start a few characters on.
        return any(start > len(before) and not joined[len(before) : start].strip(" 0123456789*†‡") for start in starts)


@lru_cache(maxsize=64)
def splitter_for(abbreviations: tuple[str, ...], language: str | None = None) -> Splitter:
    """A language that has no lists of its own gets the English rules."""
    return Splitter(abbreviations, language)


def _inside_aside(stop: Stop, sentence_start: int) -> bool:
    """The stop lies in brackets that opened in mid-sentence and close soon: `at 5 (“It failed. We reverse.”).`"""
    text, end = stop.string, stop.end()
    first = text.find("(", max(sentence_start + 1, end - LONGEST_ASIDE), end)
    if first < 0 or text.count("(", first, end) <= text.count(")", first, end):
        return False
    depth = 1
    for bracket in _BRACKET.finditer(text, end, end + LONGEST_ASIDE):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            return True
    return False
