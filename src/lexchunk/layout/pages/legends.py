"""What filing adds to a contract: its exhibit number, and the notice `Portions of this exhibit have been omitted…`.

They are often on some pages only, or run into a line of text, so peeling page edges doesn't find them.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import NamedTuple

from lexchunk.model.stages import Cut

_FEWEST = 3
_REACH = 600
"""How far a notice runs on either side of the word that gave it away."""
_MOST = 2000
"""Bounds the memory that a text of nothing but notices can take."""
_SIGNS = (
    re.compile("omit(?<= omit)"),
    re.compile("been (?<= been )(?:excluded|deleted|redacted)"),
    re.compile("MIT(?<= OMIT)"),
    re.compile("XCLUDED(?<= BEEN EXCLUDED)"),
)
"""Each starts with its rarest letters, which makes the search several times quicker."""
_SAYS_WHY = re.compile(r"confidential|competitive|filed\s+separately", re.IGNORECASE)
_IS_A_TERM = re.compile(r"\b(?:shall|will|may|must|agrees?)\b", re.IGNORECASE)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n|\f")
_LINE = re.compile(r"\S(?:.*\S)?")
_STARTS_SENTENCE = re.compile(r"\A|(?<=[\r\n\f\t])|(?<=[.;:\s] )")
_WORD = re.compile(r"\S+")
_PAGE_NUMBER_AND_LINE_END = re.compile(r"[ \t]*+(?:-? ?\d{1,4} ?-?[ \t]*+)?(?:[\r\n\f]|\Z)")
_EXHIBIT_NUMBER = re.compile(
    r"""(?: \A | \n | \ \  )
    ( (?:Exhibit|EXHIBIT) \ + \d\d? (?: \.\d{1,3}[A-Za-z]? | (?<!.{11})(?=\ *\n) ) (?:\(\w\))? )
    (?= [\ \t]*\n | \ \  | \ [A-Z][A-Za-z]\w )""",
    re.VERBOSE | re.DOTALL,
)
_IN_SENTENCE = re.compile(r"(?:,|\b(?:as|at|in|of|to|and|see|See))\s+\Z")
_FRONT = 800


class _Sighting(NamedTuple):
    """The words around a sign, nearest first. `after` starts with the sign."""

    before: list[re.Match[str]]
    after: list[re.Match[str]]


def exhibit_numbers(text: str) -> Iterator[Cut]:
    """`Exhibit 10.16` at the front numbers the whole document, and is no section of it. It may head later pages too."""
    first = _EXHIBIT_NUMBER.search(text, 0, _FRONT) if "xhibit" in text[:_FRONT].lower() else None
    if first and not _IN_SENTENCE.search(text, 0, first.start(1)):
        yield Cut(*first.span(1), "filing_stamp")
        at = first.end()
        while (at := text.find(first[1], at)) > 0:
            start, at = at, at + len(first[1])
            starts_line = text[max(0, start - 200) : start].rstrip(" ").endswith(("\n", "\f"))
            if starts_line and text.startswith(("\n", "  "), at):
                yield Cut(start, at, "filing_stamp")


def redaction_legends(text: str) -> Iterator[Cut]:
    if "onfidential" not in text and "ONFIDENTIAL" not in text and "ompetitive harm" not in text:
        return
    alike: dict[tuple[str, ...], list[_Sighting]] = defaultdict(list)
    signs = list(islice(_signs(text), _MOST))
    for sighting in (_sighting(text, at) for at in signs) if len(signs) >= _FEWEST else ():
        alike[tuple(word[0] for word in sighting.before[:2] + sighting.after[:3])].append(sighting)
    found: set[tuple[int, int]] = set()
    for sightings in alike.values():
        sightings, left = _agreeing(sightings, 0)
        sightings, right = _agreeing(sightings, 1)
        if len(sightings) >= _FEWEST:
            found.update(filter(None, (_notice(text, [*s.before[:left][::-1], *s.after[:right]]) for s in sightings)))
    reached = 0
    for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
        if start >= reached:
            yield from (Cut(*line.span(), "running_footer") for line in _LINE.finditer(text, start, end))
            reached = end


def _signs(text: str) -> Iterator[int]:
    """Where the text says that something was left out, and why."""
    for sign in _SIGNS:
        reached = 0
        for match in sign.finditer(text):
            at = text.rindex(" ", 0, match.start())
            if at >= reached:
                reached = at + _REACH // 3
                if _SAYS_WHY.search(text, max(0, at - _REACH), at + _REACH):
                    yield at


def _sighting(text: str, at: int) -> _Sighting:
    start, end = max(0, at - _REACH), at + _REACH
    start = max([start, *(gap.end() for gap in _BLANK_LINE.finditer(text, start, at))])
    end = gap.start() if (gap := _BLANK_LINE.search(text, at, end)) else end
    return _Sighting([*_WORD.finditer(text, start, at)][::-1], [*_WORD.finditer(text, at, end)])


def _agreeing(sightings: list[_Sighting], side: int) -> tuple[list[_Sighting], int]:
    """How many words on one side most of the sightings share, and the sightings that do."""
    enough, count = max(_FEWEST, (2 * len(sightings) + 2) // 3), 0
    while votes := Counter(s[side][count][0] for s in sightings if count < len(s[side])):
        word, times = votes.most_common(1)[0]
        if times < enough:
            break
        sightings = [s for s in sightings if count < len(s[side]) and s[side][count][0] == word]
        count += 1
    return sightings, count


def _notice(text: str, words: list[re.Match[str]]) -> tuple[int, int] | None:
    """Whole sentences at a line's edge. One in brackets, or inside a line, marks a gap in the text and stays."""
    words = list(dropwhile(lambda word: not _STARTS_SENTENCE.match(text, word.start()), words))
    while words and not words[-1][0].endswith(".") and not _PAGE_NUMBER_AND_LINE_END.match(text, words[-1].end()):
        words.pop()
    if len(words) < 8:
        return None
    start, end = words[0].start(), words[-1].end()
    notice = text[start:end]
    starts_line = not text[max(0, start - 200) : start].rstrip(" \t")[-1:].strip()
    if not (starts_line or _PAGE_NUMBER_AND_LINE_END.match(text, end)):
        return None
    is_placeholder = notice[0] in "[(" and notice.rstrip(".")[-1] in "])"
    if notice[0].islower() or is_placeholder or _IS_A_TERM.search(notice) or not _SAYS_WHY.search(notice):
        return None
    return start, end
