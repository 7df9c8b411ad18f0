"""Chooses the page that is cited, among the numbers at a page's edges: it is the one that counts from page to page."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from lexchunk.layout.lines import Line, Sheet
from lexchunk.layout.pages import forms
from lexchunk.text.roman import ROMANS

_NUMBER = re.compile(r"(?<![\w#:.])(?<!\w-)(?<!#\ )[1-9]\d{0,4}(?![\w:]|[.,]\d|-\w)")
"""It stands alone in `COMPLAINT - 3` and `L 119/15`, but not in a date, a docket number or `ACME-004512`."""
_ROMAN_AT_END = re.compile(r"(?:\ \ |[-–|]\ ?|age\ )([ivx]{1,5})(?:\ ?[-–])?$")
_NEAR = (-2, -1, 1, 2)
_STEADY = 3
"""A count that goes on over this many of those pages beats a number that fits fewer than two."""
_TWO_PAGES = 1.5
_MOST_UNPRINTED = 3
"""How many pages in a row may take their number from the count on both sides."""


class _EdgeNumber(NamedTuple):
    """A number at a page's edge. Of those that could be the page's, the least is cited."""

    on_rim: bool
    """It stands where stamps are put."""
    among_words: bool
    depth: int
    """The lines between it and the body. An exhibit's or a record's count is stamped outside the document's own."""
    value: int
    """0 for a label that is not counted, such as `A-3`."""
    label: str
    is_certain: bool
    """A first page needs no neighbour, nor does a line `Page 39`, as in the excerpts of a deposition."""
    is_explicit: bool
    """It stands where this page's number would, and needs no neighbour unless another number has some."""
    after: str = ""
    """The characters before it, which tell the `3` of a date from page 3."""


class _Edges:
    """The numbers at the edges of each page."""

    def __init__(self, sheets: Sequence[Sheet], printed: Sequence[Sequence[Line]]) -> None:
        self._sheets, self._printed = sheets, printed
        self._numbers: dict[int, list[_EdgeNumber]] = {}
        self._varying: dict[int, list[_EdgeNumber]] = {}

    def numbers(self, index: int) -> list[_EdgeNumber]:
        if index not in self._numbers and 0 <= index < len(self._sheets):
            self._numbers[index] = list(_read(self._sheets[index], self._printed[index]))
        return self._numbers.get(index, [])

    def varying(self, index: int) -> list[_EdgeNumber]:
        """A year or a street number is the same on a page nearby, and notes count on within one page."""
        if index in self._varying:
            return self._varying[index]
        own = self.numbers(index)
        same = {(other.label, other.after) for step in _NEAR for other in self.numbers(index + step)}
        listed = {(other.value + step, other.after) for other in own for step in (-1, 1) if other.value}

        def may_be_page(number: _EdgeNumber) -> bool:
            if (number.value, number.after) in listed:
                return not number.among_words and self._support(number, index, self.numbers) >= _STEADY
            if (number.label, number.after) in same:  # but each of several short papers has a page 2
                is_own = number.is_explicit or not number.among_words
                return is_own and self._support(number, index, self.numbers) > 0
            return True

        return self._varying.setdefault(index, [number for number in own if number.is_certain or may_be_page(number)])

    def _support(self, number: _EdgeNumber, index: int, among: Callable[[int], list[_EdgeNumber]]) -> int:
        """On how many pages nearby its count goes on."""
        return sum(any(0 < other.value == number.value + step for other in among(index + step)) for step in _NEAR)

    def best(self, index: int) -> _EdgeNumber | None:
        supported = [(number, self._support(number, index, self.varying)) for number in self.varying(index)]
        rivals = [number for number, pages in supported if pages >= _STEADY]

        def will_do(number: _EdgeNumber, pages: int) -> bool:
            has_rival = any(number.among_words or not rival.on_rim for rival in rivals)
            return number.is_certain or pages > has_rival or (number.is_explicit and not has_rival)

        return min((number for number, pages in supported if will_do(number, pages)), default=None)


def label_sheets(
    sheets: Sequence[Sheet], printed: Sequence[Sequence[Line]], stamped: dict[int, str], trust_labels: bool
) -> None:
    """`printed` has each sheet's own furniture, and `stamped` the page that a filing stamp gives.

    With `trust_labels`, a sheet keeps the label that it has if that counts with its neighbour's.
    """
    edges, values = _Edges(sheets, printed), [0, *(_value(sheet.label or "") for sheet in sheets), 0]
    chosen: dict[int, _EdgeNumber] = {}
    for index, sheet in enumerate(sheets):
        before, value, after = values[index : index + 3]
        if not printed[index] or (trust_labels and value and value in (before + 1, after - 1)):
            continue
        # Where there are no form feeds, the number that showed the page's end is no longer among its lines.
        if (best := edges.best(index)) and (sheet.number or not sheet.label or not best.among_words):
            chosen[index] = best
        elif any(number.label == sheet.label for number in {*edges.numbers(index)} - {*edges.varying(index)}):
            sheet.label = None
    for index, best in chosen.items():
        # On a page that prints no number of its own, the count that lost on the pages nearby must not pass for one.
        near = (step for step in _NEAR if best.on_rim and not chosen.get(index + step, best).on_rim)
        is_stamp = any(r.on_rim and r.value == best.value + step for step in near for r in edges.numbers(index + step))
        sheets[index].label = None if is_stamp else best.label
    if sheets[0].number:
        _follow_count(sheets)
    else:
        _unlabel_doubles(sheets)
    if not any(sheet.label for sheet in sheets):
        for index, label in stamped.items():
            sheets[index].label = label


def _read(sheet: Sheet, lines: Sequence[Line]) -> Iterator[_EdgeNumber]:
    above = sum(line.start < sheet.lines[0].start for line in lines) if sheet.lines else 0
    for position, line in enumerate(sorted(lines, key=lambda line: line.start)):
        depth, text = above - 1 - position if position < above else position - above, line.text
        on_rim = line.look.box is not None and forms.is_on_rim(line.look.box)
        if number := forms.page_number(text):
            label = number[0]
            is_certain = number[1] or label == "1" == sheet.label or not _value(label)
            yield _EdgeNumber(on_rim, False, depth, _value(label), label, is_certain, label == sheet.label)
            continue
        said = forms.page_in_header(text) if "age" in text or "AGE" in text else None
        found = [(match[0], text[: match.start()].rstrip()[-3:]) for match in _NUMBER.finditer(text)]
        for label, after in [(said, "")] if said else found + [(i, "") for i in _ROMAN_AT_END.findall(text[-12:])]:
            is_explicit = label in (said, sheet.label)
            yield _EdgeNumber(
                on_rim, True, depth, _value(label), label, is_explicit and label == "1", is_explicit, after
            )


def _value(label: str) -> int:
    return int(label) if label.isdecimal() else ROMANS.get(label, 0)


def _unlabel_doubles(sheets: Sequence[Sheet]) -> None:
    """Without form feeds, a count that skips a page beside a long sheet shows that the sheet holds two."""
    lengths = [after.start - sheet.start for sheet, after in pairwise(sheets)]
    values = [_value(sheet.label or "") for sheet in sheets]
    for index, (value, following) in enumerate(pairwise(values)):
        if value and following == value + 2:
            longer = max(range(index, min(index + 2, len(lengths))), key=lengths.__getitem__)
            if lengths[longer] > _TWO_PAGES * median_low(lengths):
                sheets[longer].label = None


def _follow_count(sheets: Sequence[Sheet]) -> None:
    """A page that prints no number, or one that OCR misread, has the number that the pages round it leave for it."""
    counted = [(index, int(sheet.label)) for index, sheet in enumerate(sheets) if (sheet.label or "").isdecimal()]  # type: ignore[arg-type]
    last_seen: dict[int, int] = {}
    for index, number in counted:
        before = last_seen.get(number - index, index)
        if index - before <= _MOST_UNPRINTED + 1:
            for between in range(before + 1, index):
                sheets[between].label = str(number - index + between)
        last_seen[number - index] = index
        first = sheets[max(0, index - number + 1) : index] if number <= _MOST_UNPRINTED else ()
        if len(first) == number - 1 and all(sheet.lines and not sheet.label for sheet in first):
            for value, sheet in enumerate(first, 1):
                sheet.label = str(value)
