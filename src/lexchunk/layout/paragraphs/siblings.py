"""Divides passages where a label stands in mid-line, if the labels round it show that it belongs to their count."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator

from lexchunk.layout.labels import (
    DOTTED,
    ITEM,
    LETTER,
    ROMAN,
    Label,
    Reading,
    Value,
    next_labels,
    parse_label,
    read_label,
)
from lexchunk.layout.lines import LONG_LINE
from lexchunk.layout.paragraphs.clauses import is_referred_to
from lexchunk.layout.passage import Passage

_LABEL_STARTS = frozenset("(0123456789")
_LABEL_WORDS = frozenset(["Sec", "SEC", "Art", "ART", "NEW"])
_ENDS_ITEM = re.compile(
    r"""(?: [a-z)\]”"]{2} \. ["”)]* | ; (?:\s+(?:and|or|and/or))? | ,\s+(?:and|or) ) \s+ \Z""", re.VERBOSE
)
_ENDS_SENTENCE = re.compile(r"""[\w)\]”"]{2} ,?[.:] ["”)]* \s+ (?:\d{1,3}\s+)? \Z""", re.VERBOSE)
"""A page's number may stand after it."""
_OPENS_SENTENCE = re.compile(r"""\.?\s*+ (?: [A-Z][A-Za-z\ ] | ["“\[] | \([a1i]\) )""", re.VERBOSE)
_LOWER_CASE_WORD = re.compile(r"\b[a-z]+\s+\Z")
_FIRST_ITEM = re.compile(r"(?:[^.:—]{3,160}+[.—-]++\s*)?(\([ai1A]\)|a\.)\s")
"""The `(a)` of `4.2 Fees. (a) The buyer pays.`"""
# One pattern for each initial, since a literal start is much quicker to find.
_DIVISIONS = [
    re.compile(rf"{word} +[\dA-Z\"“][\w.\"”-]* [ :–—-]*(?!OF |AND |OR |ABOVE|BELOW|HERE|SHALL|ATTACHED)[A-Z]{{2}}")
    for word in ("A(?:RTICLE|PPENDIX|NNEX)", "EXHIBIT", "SCHEDULE")
]
_CLOSINGS = [re.compile(r"I[Nn] (?i:witness (?:wh|th)ereof)"), re.compile("Respectfully submitted")]
_SHORTEST_ITEM = 20
_FURTHEST_BACK = 40
"""In passages, how far back a missing label is looked for."""


def divide_at_siblings(passages: list[Passage], text: str, has_divisions: bool) -> list[Passage]:
    """`(a) The fee is due. (b) Interest runs.` would otherwise be cited as (a) throughout.

    `has_divisions`: an article or a schedule may have been run into the text before it.
    """
    divider = _Divider(text)
    for passage in _with_divisions_apart(passages, text, _DIVISIONS + _CLOSINGS if has_divisions else _CLOSINGS):
        first = passage.lines[0].text
        may_have_label = first[0] in _LABEL_STARTS or first[1:2] in (".", ")") or first[:3] in _LABEL_WORDS
        if (may_have_label or (divider.items and len(first) >= LONG_LINE)) and passage.kind == "text":
            divider.divide(passage)
        else:
            divider.passages.append(passage)
    return divider.passages


def _with_divisions_apart(passages: list[Passage], text: str, openings: list[re.Pattern[str]]) -> list[Passage]:
    """`Title: President EXHIBIT A PRICES`, where a converter ran a page into one line."""
    passages = passages.copy()
    for at, pattern in [(match.start(), each) for each in openings for match in each.finditer(text)]:
        if text[at - 1].isspace() and not is_referred_to(text, at):
            index = bisect_right(passages, at, key=lambda passage: passage.start)
            lines = passages[index - 1].lines if index and passages[index - 1].kind == "text" else []
            is_apart = any(line.start == at or len(line.text) >= LONG_LINE or pattern in _CLOSINGS for line in lines)
            if is_apart and (rest := passages[index - 1].cut_off(at)):
                passages.insert(index, rest)
    return passages


class _Divider:
    def __init__(self, text: str) -> None:
        self._text = text
        self.passages: list[Passage] = []
        self.items: dict[str, Label] = {}
        """The last item of each list that is open, outermost first."""
        self._lasts: dict[str, tuple[Value, int]] = {}
        """The last value of each style, and where its label stands."""

    def divide(self, passage: Passage) -> None:
        while True:
            head, start, end, own = passage.lines[0].text, passage.start, passage.end, []
            if (found := read_label(head)) and not found[0].is_bare:
                own.append(label := found[0])
                if not (reading := self._continued(label)) and all(each.value[-1] > 1 for each in label.readings):
                    self._recover(label)
                self._note(label, reading, start)
                if (inner := _FIRST_ITEM.match(head, found[1])) and (item := parse_label(inner[1])):
                    own.append(item)
                    self._note(item, self._continued(item), start)
            self.passages.append(passage)
            labels = [*own, *self.items.values()] if len(head) >= LONG_LINE else own
            starts = [
                at
                for label in labels
                for printed in next_labels(label)
                if self._text.find(printed, start + _SHORTEST_ITEM, end) > 0
                for at in self._next(printed, passage, label in own)
            ]
            if not starts or not (rest := passage.cut_off(min(starts))):
                return
            passage = rest

    def _note(self, label: Label, continued: Reading | None, start: int) -> None:
        style, tier, value = continued or label.readings[0]
        self._lasts[style] = value, start
        while self.items and (tier < ITEM or style in self.items):
            self.items.popitem()
        if tier == ITEM:
            self.items[style] = label

    def _continued(self, label: Label) -> Reading | None:
        for reading in label.readings:
            last, value = self._lasts.get(reading.style), reading.value
            if last and last[0][-1] == value[-1] - 1 and last[0][:-1] == value[:-1]:
                return reading
        return None

    def _next(self, printed: str, passage: Passage, is_own: bool) -> Iterator[int]:
        """Where that label stands in the passage. One that follows an earlier passage's must start a sentence."""
        text, at, end = self._text, passage.start + _SHORTEST_ITEM, passage.end
        may_start_sentence = not is_own or printed[0] == "("
        while (at := text.find(printed, at + 1, end)) > 0:
            if (is_own and _is_next_item(text, at, printed)) or (
                may_start_sentence and _starts_sentence(text, at, printed)
            ):
                yield at
                return

    def _recover(self, label: Label) -> None:
        """Before `13.5` there is a `13.4`. If no passage started with it, it may stand inside one."""
        floor = max(self._lasts.get(reading.style, ((), 0))[1] for reading in label.readings) + _SHORTEST_ITEM
        passages = self.passages
        index, stop = len(passages) - 1, max(0, len(passages) - _FURTHEST_BACK)
        reach = passages[-1].end if passages else 0
        if all(self._text.find(printed.rstrip("."), floor, reach) < 0 for printed in next_labels(label, -1)):
            return
        while index >= stop and (earlier := next_labels(label, -1)) and passages[index].end > floor:
            passage = passages[index]
            found = ((at, printed) for printed in earlier for at in self._before(label, printed, passage, floor))
            at, printed = max(found, default=(0, ""))
            if at and (rest := passage.cut_off(at)):
                passages.insert(index + 1, rest)
                label = parse_label(printed) or label
            else:
                index -= 1

    def _before(self, label: Label, printed: str, passage: Passage, floor: int) -> Iterator[int]:
        text, at, tier = self._text, passage.end, label.readings[0].tier
        is_distinct = tier == DOTTED or bool(label.word)
        printed = printed.rstrip(".") if is_distinct else printed
        while passage.kind == "text" and (at := text.rfind(printed, max(floor, passage.start + 1), at)) > 0:
            if tier in (ROMAN, LETTER, ITEM) and printed[-1] != ")":
                opens = _is_set_off(text, passage, at, printed) or _starts_sentence(text, at, printed)
            else:
                opens = text[at - 1].isspace() and _OPENS_SENTENCE.match(text, at + len(printed)) is not None
                opens = opens and not is_referred_to(text, at)
                if tier == ITEM:  # `four (4) Business Days`
                    opens = opens and not _LOWER_CASE_WORD.search(text, max(0, at - _SHORTEST_ITEM), at)
                    opens = opens or _is_set_off(text, passage, at, printed)
            if opens:
                yield at
                return


def _is_set_off(text: str, passage: Passage, at: int, printed: str) -> bool:
    return text.startswith("  ", at + len(printed)) and any(line.start == at for line in passage.lines)


def _is_next_item(text: str, at: int, printed: str) -> bool:
    after = text[at + len(printed) : at + len(printed) + 8]
    is_item = after[:1].isspace() and (printed[-1] == ")" or after.lstrip()[:1].isupper())
    if not is_item or after.lstrip().startswith(("of ", "above", "below", "here")):
        return False
    before = _ENDS_ITEM.search(text, at - _SHORTEST_ITEM, at)
    return before is not None and (printed[-1] == ")" or "." in before[0]) and text[before.start() - 1] != ")"


def _starts_sentence(text: str, at: int, printed: str) -> bool:
    opens = _OPENS_SENTENCE.match(text, at + len(printed))
    return opens is not None and _ENDS_SENTENCE.search(text, max(0, at - _SHORTEST_ITEM), at) is not None
