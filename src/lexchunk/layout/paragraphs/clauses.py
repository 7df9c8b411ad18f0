"""Follows a contract's clause numbers. One that continues the count starts a clause, wherever in a line it stands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from lexchunk.layout.labels import CONTAINER, TIERS, comes_after
from lexchunk.layout.lines import Line
from lexchunk.layout.passage import Passage
from lexchunk.sentences.vocabulary import NUMBERED, REFERRERS
from lexchunk.text import prose

_NUMBER = re.compile(
    r"""([1-9] (?<![^ \t].) \d? (?:\.\d{1,3}){0,3}+ ) (\.?+)
    (?= \s*+(?:[-–—:]+\s*+)? (?<![\d.]) [A-Z"“(\[] | (?:(?<=\.\d\d)|(?<=\.\d))[A-Z][a-z]
      | (?<=\.)[A-Z][A-Za-z]{2} | $ )""",
    re.VERBOSE,
)
_WORD_BEFORE = re.compile(r"\b(ARTICLE|Article|SECTION|Section|CLAUSE|Clause)[ -]+$")
_ENDS_CLAUSE = re.compile(r'(?:[.:;\]*][)"”]*|:-|; +(?:and|or)|[)"”](?=  )|\w(?=   ))\s+$')
_TITLE_AHEAD = re.compile(
    r"\W*(?:[A-Z]{4}|[A-Z][a-z]+(?:,? (?:[A-Z]\w+|of|and|or|the|to|by|for)){0,6}?(?:\. | (?:The|This|In|For|\(a\)) ))"
)
_MONTHS = prose.words("January February March April May June July August September October November December")
_CITED_BY = prose.words("s. ss. c. p. r.")
_CAPITALS_AHEAD = re.compile(r" +[A-Z]{4}")
_LONGEST_TITLE = 130
_LOOK_BACK = 30

# What stands before a number.
_NOTHING, _SENTENCE, _TITLE, _WORD = range(4)


@dataclass(slots=True)
class _Number:
    passage: int
    text: str
    """The passage's."""
    start: int
    """With its word, if it has one."""
    end: int
    parts: tuple[int, ...]
    word: str
    is_bare: bool
    """A whole number with no word or period, as pages and quantities are."""
    after: int
    is_parent: bool = False

    @property
    def has_title(self) -> bool:
        return _TITLE_AHEAD.match(self.text, self.end) is not None


def follow_clauses(passages: Sequence[Passage]) -> list[Passage]:
    """The one-line passages, divided where a clause starts inside one."""
    starts: dict[int, list[_Number]] = {}
    count = _Count()
    for number, following in pairwise([*_numbers(passages), None]):
        assert number is not None
        number.is_parent = following is not None and _is_parent(number, following, passages)
        if count.takes(number, following.parts if following else ()):
            starts.setdefault(number.passage, []).append(number)
    divided: list[Passage] = []
    for index, passage in enumerate(passages):
        divided += _divide(passage.lines[0], starts[index]) if index in starts else (passage,)
    return divided


def _numbers(passages: Sequence[Passage]) -> Iterator[_Number]:
    for index, passage in enumerate(passages):
        text = passage.lines[0].text
        for match in _NUMBER.finditer(text) if passage.kind == "text" else ():
            start, end = match.span()
            word = _WORD_BEFORE.search(text, max(0, start - 14), start) if start else None
            start = word.start() if word else start
            after = _kind_of_end(text[max(0, start - _LOOK_BACK) : start]) if start else _NOTHING
            if after is not None and (after != _WORD or match[1].endswith(".1")):
                parts = tuple(map(int, match[1].removesuffix(".0").split(".")))
                is_bare = not word and "." not in match[0]
                yield _Number(index, text, start, end, parts, word[1].lower() if word else "", is_bare, after)


def is_referred_to(text: str, at: int) -> bool:
    """The label at that offset stands after a word such as `under`, `Exhibit` or `No.`, or in a series."""
    word = "".join(text[max(0, at - _LOOK_BACK) : at].split()[-1:])
    is_minor = word.lower() in prose.MINOR_WORDS and word != "A"
    return is_minor or word[-1:] in (",", "§", "$", "¶") or _refers(word) or prose.ends_in_reference(word)


def _refers(word: str) -> bool:
    is_named = word.removesuffix("s") in REFERRERS or word in _MONTHS or TIERS.get(word.lower()) == CONTAINER
    return is_named or word in _CITED_BY or (word[:-1] in NUMBERED and not word.islower())


def _kind_of_end(before: str) -> int | None:
    """None where a number is being referred to."""
    word = prose.last_word(before.rstrip())
    if _refers(word):
        return None
    if _ENDS_CLAUSE.search(before):
        return _SENTENCE
    if word.isdecimal() or word[-1:].isupper() or (word[:1].isupper() and word[-1] != ","):
        return _TITLE  # or the page number of an entry in the contents
    return _WORD if word.isalpha() and len(word) > 2 and word not in prose.DANGLING_WORDS else None


def _is_parent(number: _Number, following: _Number, passages: Sequence[Passage]) -> bool:
    """`8 OWNERSHIP 8.1`: nothing but a title lies between the number and its first clause."""
    if following.parts != (*number.parts, 1) or following.passage - number.passage > 2 or number.after == _WORD:
        return False
    between = passages[number.passage : following.passage]
    return sum(len(passage.lines[0].text) for passage in between) + following.start - number.end <= _LONGEST_TITLE


class _Count:
    """Where the numbering stands. A list inside a clause has a count of its own, so that is kept apart."""

    def __init__(self) -> None:
        self._clause: tuple[int, ...] = (0,)
        self._whole = 0
        self._forms: dict[int, tuple[str, bool]] = {}
        """How the last number of each depth was written."""
        self._under_title = False

    def takes(self, number: _Number, following: tuple[int, ...]) -> bool:
        parts = number.parts
        taken = number.is_parent or self._continues(number, following)
        if taken or (number.after == _NOTHING and not number.is_bare):
            self._forms[len(parts)] = number.word, number.is_bare
            self._whole = parts[0] if len(parts) == 1 else self._whole
            if len(parts) > 1 or number.word or number.is_parent or comes_after(self._clause, parts):
                self._clause = parts
        self._under_title = number.is_parent
        return taken

    def _continues(self, number: _Number, following: tuple[int, ...]) -> bool:
        parts, is_dotted = number.parts, len(number.parts) > 1
        is_next = comes_after(self._clause, parts) or parts == (self._whole + 1,)
        is_alike = self._forms.get(len(parts)) == (number.word, number.is_bare)
        if number.after == _WORD:
            return self._under_title
        if number.is_bare:
            is_shown = is_alike or following == (*parts, 1)
            return is_next and is_shown and number.after != _TITLE and number.has_title
        if number.after == _NOTHING:
            return is_next or comes_after(parts, following)
        if number.end == len(number.text):
            return False
        if number.word:
            return is_next and (is_alike or (number.after == _SENTENCE and number.has_title))
        if number.after == _TITLE:
            return is_next and (is_dotted or number.has_title)
        if is_dotted:
            return is_next or comes_after(parts, following)
        if is_next:
            return parts != (1,) or number.has_title
        return _CAPITALS_AHEAD.match(number.text, number.end) is not None


def _divide(line: Line, numbers: Sequence[_Number]) -> list[Passage]:
    edges = sorted({0, *(number.start for number in numbers)})
    return [Passage([line.piece(start, end)]) for start, end in pairwise([*edges, len(line.text)])]
