"""Takes out tables of contents and of authorities, and notes the headings that they list."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from lexchunk.layout.draft import Draft
from lexchunk.layout.labels import CONTAINER, SCHEDULE, TIERS, read_label
from lexchunk.layout.passage import Passage
from lexchunk.model.stages import Cut
from lexchunk.text import prose

_TITLE = re.compile(
    r"""(?:\W*part\ \w+\W+)?
    (?: (?:table|index|list)\ +of\ +(?:cited\ +)?(?:contents?|authorities|citations|cases|provisions|points\ and\ \w+
                                                     |defined\ terms)
      | contents | sections(?=:) | (?:subject\ )?index
      | arrangement\ of\ (?:sections|clauses|regulations|rules|articles) )
    (?:\ +cited)? (?:\W*cont(?:inued|['’]?d)?\W*)? [.:]? (?:\s+(?:pages?|para\w*)(?:\(s\))?)? $""",
    re.VERBOSE | re.IGNORECASE,
)
_TITLE_IN_LINE = re.compile("T(?:ABLE OF CONTENTS?|able of Contents?)")
_PAGE_IN_LINE = re.compile(r"\b([A-Za-z]++)[)\].]*+ ++\d{1,3}(?= |$)")
"""`Term 4 2.2 Fees 5`, where a converter ran the entries together."""
_TITLE_STARTS = frozenset("TILCSAP")
_PAGES = r"(?:\d{1,4}|[ivx]{1,5}|passim|[A-Z]{1,2}-\d{1,3})"
_ENDS_IN_PAGE = re.compile(rf"(?:^|[\s.…_]){_PAGES}(?: ?[,–-] ?{_PAGES})*,?$")
_PAGE_ENDINGS = frozenset("0123456789ivxm,")
_LEADER = re.compile(r"\.{4}|(?:\. ){4}|……")
_FIRST_PAGE = re.compile(r"[.…] *(\d{1,3})(?:[,–-] ?\d{1,3}(?!\d))*$")
_AUTHORITY = re.compile(r" v\. |§|\d{4}\)")
_AMOUNT = re.compile(r"[$€£] ?\d{1,3}[,.]\d\d")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_NOT_ASCII_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_KEY_LETTERS = 24
_LONGEST_ENTRY = 200
_LONGEST_SILENCE = 700
"""How much text may lie between two lines that end in a page number: an argument's heading, or a long citation."""
_SCHEDULES = re.compile(r"^(?:\w+ ){0,2}?(?:exhibits|schedules|annexes|appendices)\W+", re.IGNORECASE)
_MOST_SCHEDULES = 60
_FEWEST_ENTRIES, _FEWEST_LEADERS, _FEWEST_UNTITLED = 3, 5, 8


def title_key(words: str) -> str:
    """What a heading and its entry in the contents have in common."""
    words = words[: 4 * _KEY_LETTERS].lower()
    if words.isascii():
        return words.encode().translate(None, _NOT_ASCII_LETTERS)[:_KEY_LETTERS].decode()
    return _NOT_LETTERS.sub("", words)[:_KEY_LETTERS]


def take_contents(draft: Draft) -> list[Cut]:
    passages = draft.passages
    _set_titles_apart(passages, draft.text)
    tables = list(_Finder(passages).tables())
    if not tables:
        return []
    gone = {index for first, stop in tables for index in range(first, stop)}
    draft.listed = frozenset(key for index in gone if len(key := _entry_key(passages[index])) > 2)
    draft.listed_titles = dict(filter(None, (_numbered_title(passages[index]) for index in sorted(gone))))
    draft.contents_ends = [passages[stop - 1].end for _, stop in tables]
    draft.passages = [passage for index, passage in enumerate(passages) if index not in gone]
    return [line.cut("contents") for index in gone for line in passages[index].lines]


def _set_titles_apart(passages: list[Passage], text: str) -> None:
    """A title in one line with the cover above it, or with its entries, becomes a passage of its own."""
    for title in _TITLE_IN_LINE.finditer(text):
        if len(_PAGE_IN_LINE.findall(" ".join(text[title.end() : title.end() + 400].split()))) >= _FEWEST_ENTRIES:
            after = text[title.end() : title.end() + 40]
            for at in (title.start(), title.end() + len(after) - len(after.lstrip())):
                index = bisect_right(passages, at, key=lambda passage: passage.start)
                if index and len(passages[index - 1].lines) == 1 and (rest := passages[index - 1].cut_off(at)):
                    passages.insert(index, rest)


def _pages_within(passage: Passage) -> int:
    """How many entries a line holds, if it holds nothing else."""
    text = passage.lines[0].text
    pages = sum(word.lower() not in TIERS for word in _PAGE_IN_LINE.findall(text)) if len(passage.lines) == 1 else 0
    return pages if pages * _LONGEST_ENTRY > len(text) and (len(text) < 20 or prose.is_title(text)) else 0


def _entry_key(passage: Passage) -> str:
    head = passage.head
    found = read_label(head)
    words = head[found[1] if found else 0 :][: 4 * _KEY_LETTERS]
    return title_key(_ENDS_IN_PAGE.sub("", words) if words[-1:] in _PAGE_ENDINGS else words)


def _numbered_title(passage: Passage) -> tuple[str, str] | None:
    """An entry's number, and the letters of its title."""
    head = passage.head
    found = read_label(head)
    letters = found and letters_of(_ENDS_IN_PAGE.sub("", head[found[1] :]))
    return (found[0].name, letters) if found and letters else None


def letters_of(words: str) -> str:
    return _NOT_LETTERS.sub("", words).lower()


def _is_paged(passage: Passage, needs_leader: bool = False) -> bool:
    """`Remedies ..... 12`. A paragraph of prose may end a line in a number too, but has no leader."""
    lines = passage.lines
    if len(lines) == 1 and lines[0].text[-1] not in _PAGE_ENDINGS:
        return False
    if any(_LEADER.search(line.text) and _ENDS_IN_PAGE.search(line.text[-40:]) for line in lines):
        return True
    last = lines[-1].text
    if needs_leader or not (page := _ENDS_IN_PAGE.search(last, max(0, len(last) - 40))):
        return False
    label = read_label(last)
    is_only_label = label is not None and bool(label[0].word) and label[1] == len(last)
    is_set_apart = last[page.start()] == "\t" or last[: page.start()].endswith(" ")
    return not is_only_label and (is_set_apart or passage.end - passage.start < _LONGEST_ENTRY)


def _is_item(passage: Passage) -> bool:
    """It is part of a sentence, as in `(a) the total amount,`. Later provisions may say the same again."""
    head = passage.head
    found = read_label(head)
    return head[found[1] if found else 0 :][:1].islower() or head[-1] in ",;—"


def _is_text(passage: Passage) -> bool:
    head = passage.head
    is_sentence = len(head) > _LONGEST_ENTRY or (len(head) > 60 and head[-1] in ".;:")
    return (
        is_sentence and passage.is_prose and not prose.is_title(head[:_LONGEST_ENTRY]) and not _is_paged(passage, True)
    )


class _Finder:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._tried = 0

    def tables(self) -> Iterator[tuple[int, int]]:
        """Each table's first passage, and the one after its last."""
        passages, run, reached = self._passages, 0, 0
        for index, passage in enumerate(passages):
            if index < reached:
                continue
            text = passage.lines[0].text
            if len(text) < _LONGEST_ENTRY // 2 and text[0] in _TITLE_STARTS and _TITLE.match(text):
                stop = self._end(index + 1, _FEWEST_ENTRIES, is_titled=True)
                if stop > index + 1 or _is_paged(passage, True):
                    yield index, (stop := self._after_schedules(stop))
                    run, reached = 0, stop
            elif passage.kind == "row" and _is_paged(passage, True) and (found := self._by_leaders(index, reached)):
                yield found
                run, reached = 0, found[1]
            elif len(text) > _LONGEST_ENTRY or len(passage.lines) > 3 or (len(text) > 60 and text[-1] in ".;:"):
                run = 0
            elif (run := run + 1) == _FEWEST_UNTITLED:
                first = next((at for at in range(index + 1 - run, index) if self._opens_untitled(at)), index)
                if first < index and self._lists_headings(first, stop := self._end(first, _FEWEST_UNTITLED)):
                    yield first + self._heads_table(first, stop), stop
                    reached = stop
                run = 0 if reached > index else -_FEWEST_UNTITLED

    def _by_leaders(self, index: int, reached: int) -> tuple[int, int] | None:
        """A table that has lost its title. Unlike a price list, its numbers count up or it lists citations."""
        passages = self._passages
        if index < self._tried:
            return None
        self._tried = stop = self._end(index, _FEWEST_ENTRIES)
        lines = [line.text for passage in passages[index:stop] for line in passage.lines]
        pages = [int(page[1]) for text in lines if _LEADER.search(text) and (page := _FIRST_PAGE.search(text))]
        counts_up = sum(one <= other for one, other in pairwise(pages)) >= 0.85 * (len(pages) - 1)
        is_cited = 3 * sum(_AUTHORITY.search(text) is not None for text in lines) >= len(pages)
        if len(pages) < _FEWEST_LEADERS or not (counts_up or is_cited) or any("$" in text for text in lines[:8]):
            return None
        first = index
        while first > max(reached, index - 3) and passages[first - 1].kind == "text":
            head = passages[first - 1].head
            if len(head) > _LONGEST_ENTRY or head[-1] in ".:;" or not (is_cited or head.lower().startswith("page")):
                break
            first -= 1
        return first, stop

    def _opens_untitled(self, index: int) -> bool:
        """A table with no title is known by its labels or leaders."""
        passages = self._passages[index : index + _FEWEST_UNTITLED]
        marked = [bool(read_label(p.lines[0].text)) or _is_paged(p, needs_leader=True) for p in passages[:1]]
        if not marked[0]:
            return False
        marked += [bool(read_label(p.lines[0].text)) or _is_paged(p, needs_leader=True) for p in passages[1:]]
        return 3 * sum(marked) > len(passages) and not any(map(_is_text, passages))

    def _heads_table(self, index: int, stop: int) -> bool:
        """A chapter's heading stands above the list of its sections, and unlike them doesn't come again."""
        found = read_label(self._passages[index].head)
        if not found or found[0].readings[0].tier != CONTAINER or _is_paged(self._passages[index]):
            return False
        printed = found[0].printed.lower()
        return not any(passage.lines[0].text.lower().startswith(printed) for passage in self._passages[stop:])

    def _end(self, first: int, fewest: int, is_titled: bool = False) -> int:
        """After the last entry that has a page number; where they have none, where the first is met again."""
        passages = self._passages
        paged: list[int] = []
        seen: dict[str, int] = {}
        stop = len(passages)
        for index in range(first, len(passages)):
            passage = passages[index]
            is_silent = len(paged) >= _FEWEST_ENTRIES and passage.start - passages[paged[-1]].end > _LONGEST_SILENCE
            if is_silent and not _is_paged(passage, True):
                stop = index
                break
            if pages := (is_titled and _pages_within(passage)) or _is_paged(passage):
                paged += [index] * pages
            elif _is_text(passage) and not any(_is_paged(p, True) for p in passages[index + 1 : index + 4]):
                stop = index
                break
        if len(paged) >= _FEWEST_ENTRIES and 5 * len(paged) >= paged[-1] - first:
            return paged[-1] + 1 if is_titled or paged[-1] + 1 - first >= fewest else first
        for index in range(first, stop):
            key = _entry_key(passages[index])
            is_met_again = len(key) > 3 and seen.setdefault(key, index) < min(index - 1, first + _FEWEST_UNTITLED)
            if is_met_again and stop - index <= _FEWEST_UNTITLED:  # the body's first headings, above its first text
                stop = index
                break
        listed = [index for index in range(first, stop) if self._recurs(index, stop)]
        return listed[-1] + 1 if len(listed) >= _FEWEST_ENTRIES and listed[-1] + 1 - first >= fewest else first

    def _after_schedules(self, stop: int) -> int:
        """The contents end with a list of the schedules, which has no page numbers."""
        for index, passage in enumerate(self._passages[stop : stop + _MOST_SCHEDULES], stop):
            head = passage.head
            found = read_label(_SCHEDULES.sub("", head))
            if index > stop + 1 or _is_text(passage):
                break
            if found and found[0].readings[0].tier == SCHEDULE and head != found[0].printed:
                stop = index + 1
        return stop

    def _lists_headings(self, first: int, stop: int) -> bool:
        keys = {key: index for index in range(first, stop) if len(key := _entry_key(self._passages[index])) > 3}
        again = [places for index in keys.values() if (places := self._recurs(index, stop))]
        recurring, own = len(again), self._passages[first:stop]
        if any(_AMOUNT.search(passage.head) for passage in own) or 4 * sum(map(_is_item, own)) > len(own):
            return False
        if 2 * sum(map(self._heads_text, again)) < recurring:
            return False
        pages = [
            passage.lines[-1].text.rpartition(" ")[2] for passage in self._passages[first:stop] if _is_paged(passage)
        ]
        if len(pages) >= _FEWEST_UNTITLED and all(map(str.isdecimal, pages)) and pages == sorted(pages, key=int):
            return recurring > 0
        return recurring >= _FEWEST_ENTRIES and 3 * recurring >= 2 * len(keys)

    def _heads_text(self, places: Sequence[int]) -> bool:
        """A list that is only printed twice has no text under its items the second time either."""
        return any(passage.is_prose for at in places for passage in self._passages[at : at + 3])

    def _recurs(self, index: int, after: int) -> list[int]:
        """The later passages that start with the same words."""
        key, later = _entry_key(self._passages[index]), self._keys
        at = bisect_left(later, (key, 0))
        found = (where for other, where in later[at : at + 12] if other.startswith(key) and where >= after)
        return list(found) if len(key) > 3 else []

    @cached_property
    def _keys(self) -> list[tuple[str, int]]:
        return sorted((_entry_key(passage), index) for index, passage in enumerate(self._passages))
