"""The part of a text where a query's matches are densest."""

import difflib
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import regex

from lexchunk.errors import UsageError
from lexchunk.search.terms import LETTER, WORD, fold, query_terms, stem
from lexchunk.sentences.detector import SentenceBoundaryDetector

TERM_WEIGHT, FUZZY_WEIGHT, PHRASE_WEIGHT = 2.0, 1.0, 0.5
FUZZY_RATIO = 0.8  # "terminate" and "termination" score just this
FUZZY_MIN_LETTERS = 4
CUT_BEFORE, CUT_AFTER = "… ", " …"

_SPACE, _LAST_SPACE, _GRAPHEME = regex.compile(r"\s"), regex.compile(r"(?r)\s"), regex.compile(r"\X")


class Match(NamedTuple):
    start: int
    length: int
    weight: float

    @property
    def end(self) -> int:
        return self.start + self.length


@dataclass(frozen=True, slots=True)
class Snippet:
    text: str
    """The source from `start` to `end`, with `…` on each side where more was cut."""
    start: int
    end: int
    highlights: tuple[tuple[int, int], ...]
    """The matches, as ascending ranges of this `text`."""


def highest_density_position(
    length: int, matches: Iterable[tuple[int, int, float]], window: int = 100, step: int = 10
) -> tuple[int, float]:
    """Slide a window over `length` characters: the centre of the best, and the sum of the weights that overlap it.

    A match is (position, length, weight). No match gives (0, 0.0), and one gives its own position and weight.
    """
    if window < 1 or step < 1:
        raise UsageError(f"window and step must be at least 1, not {window} and {step}")
    found = [Match(*match) for match in matches]
    if len(found) < 2:
        return (found[0].start, float(found[0].weight)) if found else (0, 0.0)
    if length <= window:
        return max(length, 0) // 2, math.fsum(match.weight for match in found)

    step = min(step, window)  # a longer step would jump over matches
    last = math.ceil((length - window) / step)  # this window is drawn back to end with the text
    changes: dict[int, Fraction] = defaultdict(Fraction)  # exact, so that equal windows tie
    for match in found:
        start = min(max(match.start, 0), length - 1)
        end = max(match.end, start + 1)
        changes[max((start - window) // step + 1, 0)] += Fraction(match.weight)
        changes[last + 1 if end > length - window else (end - 1) // step + 1] -= Fraction(match.weight)

    # Many windows in a row hold the same matches. The middle one has them nearest its centre.
    runs, score, edges = [], Fraction(), sorted(changes)
    for first, stop in pairwise(edges):
        score += changes[first]
        runs.append((score, (first + stop - 1) // 2))
    score, best = max(runs, key=lambda run: run[0])
    return min(best * step, length - window) + window // 2, float(score)


def snippet(
    text: str, query: str, max_chars: int = 200, phrases: Iterable[str] = (), entities: Iterable[str] = ()
) -> Snippet:
    """Up to `max_chars` of `text` around its densest matches: whole sentences if they fit, else whole words.

    A word of the query weighs 2.0, another form or a near spelling of one 1.0, and a phrase or entity 0.5.
    """
    if max_chars < 1:
        raise UsageError(f"max_chars must be at least 1, not {max_chars}")
    matches = sorted([*_word_matches(text, query), *_phrase_matches(text, phrases), *_phrase_matches(text, entities)])
    frame = _Room(text, max_chars)
    start, end = (frame.first, frame.last) if frame.fits(frame.first, frame.last) else _best_range(frame, matches)
    before, after = frame.marks(start, end)
    shift = len(before) - start
    highlights: list[tuple[int, int]] = []
    for match in matches:
        left, right = max(match.start, start) + shift, min(match.end, end) + shift
        if highlights and left <= highlights[-1][1] and left < right:
            highlights[-1] = (highlights[-1][0], max(right, highlights[-1][1]))
        elif left < right:
            highlights.append((left, right))
    return Snippet(before + text[start:end] + after, start, end, tuple(highlights))


class _Room:
    """A text, and the room that a snippet of it has."""

    def __init__(self, text: str, max_chars: int) -> None:
        self.text, self.max_chars = text, max_chars
        self.last = len(text.rstrip())
        self.first = min(len(text) - len(text.lstrip()), self.last)
        self.has_room_for_marks = max_chars > len(CUT_BEFORE + CUT_AFTER)
        self.room = max_chars - len(CUT_BEFORE + CUT_AFTER) * self.has_room_for_marks

    def marks(self, start: int, end: int) -> tuple[str, str]:
        if not self.has_room_for_marks:
            return "", ""
        return CUT_BEFORE * (start > self.first), CUT_AFTER * (end < self.last)

    def fits(self, start: int, end: int) -> bool:
        return end - start + len("".join(self.marks(start, end))) <= self.max_chars


def _word_matches(text: str, query: str) -> Iterator[Match]:
    terms = query_terms(query)
    words = [(found.start(), fold(found[0])) for found in WORD.finditer(text)] if terms else []
    spellings = {word for _, word in words if len(word) >= FUZZY_MIN_LETTERS}
    weights: dict[str, float] = {}
    # A number that is nearly right is wrong: section 1983 is not section 1985.
    for term in (term for term in terms if len(term) >= FUZZY_MIN_LETTERS and term.isalpha()):
        alike = [word for word in spellings if word[0] == term[0]]
        weights |= dict.fromkeys(difflib.get_close_matches(term, alike, len(alike) + 1, FUZZY_RATIO), FUZZY_WEIGHT)
    stems, initials = set(map(stem, terms)), {term[0] for term in terms}
    weights |= {word: FUZZY_WEIGHT for _, word in words if word[0] in initials and stem(word) in stems}
    weights |= dict.fromkeys(terms, TERM_WEIGHT)
    return (Match(start, len(word), weights[word]) for start, word in words if word in weights)


def _phrase_matches(text: str, phrases: Iterable[str]) -> Iterator[Match]:
    for phrase in dict.fromkeys([phrases] if isinstance(phrases, str) else phrases):
        if words := phrase.split():
            edge = rf"(?!(?<={LETTER}){LETTER})"
            pattern = edge + r"\s+".join(map(regex.escape, words)) + edge
            for found in regex.finditer(pattern, text, regex.V1 | regex.IGNORECASE):
                yield Match(found.start(), len(found[0]), PHRASE_WEIGHT)


def _best_range(frame: _Room, matches: Sequence[Match]) -> tuple[int, int]:
    centre, _ = highest_density_position(len(frame.text), matches, frame.room, step=1)
    left = centre - frame.room // 2
    dense = [match for match in matches if match.end > left and match.start < left + frame.room]
    sentences = [(found.start, found.end) for found in SentenceBoundaryDetector().get_boundaries(frame.text)]
    sentences = sentences or [(frame.first, frame.last)]
    best = max(range(len(sentences)), key=lambda at: _weight(dense, *sentences[at]))
    if frame.fits(*sentences[best]):
        return _whole_sentences(frame, sentences, best, matches)
    start, end = sentences[best]
    inside = [match for match in dense if match.end > start and match.start < end] or [Match(start, 1, 0.0)]
    return _whole_words(frame, start, end, inside)


def _weight(matches: Sequence[Match], start: int, end: int) -> float:
    return sum(match.weight for match in matches if match.end > start and match.start < end)


def _whole_sentences(
    frame: _Room, sentences: Sequence[tuple[int, int]], best: int, matches: Sequence[Match]
) -> tuple[int, int]:
    """Add neighbours while they fit: the one with more matches, else the one that follows."""
    first = last = best
    while True:
        wider = [(first, last + 1)] * (last + 1 < len(sentences)) + [(first - 1, last)] * (first > 0)
        wider = [(a, b) for a, b in wider if frame.fits(sentences[a][0], sentences[b][1])]
        if not wider:
            return sentences[first][0], sentences[last][1]
        first, last = max(wider, key=lambda run: _weight(matches, sentences[run[0]][0], sentences[run[1]][1]))


def _whole_words(frame: _Room, low: int, high: int, matches: Sequence[Match]) -> tuple[int, int]:
    """Fill the room around `matches`, within a sentence that runs from `low` to `high`."""
    text, core_start = frame.text, max(matches[0].start, low)
    core_end = min(max(match.end for match in matches), core_start + frame.room, high)
    start = max(low, min(core_start - (frame.room - (core_end - core_start)) // 2, high - frame.room))
    end = min(start + frame.room, high)
    if start > low and (space := _SPACE.search(text, start - 1, core_start)):
        start = space.end()
    if end < high and (space := _LAST_SPACE.search(text, core_end, end + 1) or _LAST_SPACE.search(text, start, end)):
        end = space.start() if space.start() > core_start else end
    # Where one word is longer than the room, at least keep an accent with its letter.
    edges = [found.start() for found in _GRAPHEME.finditer(text, max(low, start - 32), end + 1)] + [len(text)]
    edges = [edge for edge in edges if start <= edge <= end]
    start, end = (edges[0], edges[-1]) if len(edges) > 1 else (start, end)
    kept = text[start:end]
    start += len(kept) - len(kept.lstrip())
    return start, start + len(kept.strip())
