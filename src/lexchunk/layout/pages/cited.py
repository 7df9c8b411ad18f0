"""Chooses the page that is cited, among the numbers at a page's edges: it is the one that counts from page to page."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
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
_TWO_PAGES = 1.5
_MOST_UNPRINTED = 3
"""How many pages in a row may take their number from the count on both sides."""


class _Reading(NamedTuple):
    """A number at a page's edge. Of those that could be the page's, the least is cited."""

    on_rim: bool
    """It stands where stamps are put."""
    among_words: bool
    depth: int
    """The lines between it and the body. An exhibit's or a record's count is stamped outside the document's own."""
    value: int
    """0 for a label that is not counted, such as `A-3`."""
    label: str
    is_explicit: bool
    """`Page 39` needs no neighbour, as in the excerpts of a deposition."""
    after: str = ""
    """The characters before it, which tell the `3` of a date from page 3."""


def label_sheets(
    sheets: Sequence[Sheet], printed: Sequence[Sequence[Line]], stamped: dict[int, str], trust_labels: bool
) -> None:
    """`printed` has each sheet's own furniture, and `stamped` the page that a filing stamp gives.

    With `trust_labels`, a sheet keeps the label that it has if that counts with its neighbour's.
    """

    @cache
    def readings(index: int) -> list[_Reading]:
        return list(_readings(sheets[index], printed[index])) if 0 <= index < len(sheets) else []

    @cache
    def varying(index: int) -> list[_Reading]:
        """A year or a street number is the same on the next page."""
        same = {
            (reading.label, reading.after)
            for step in _NEAR
            for reading in readings(index + step)
            if reading.among_words
        }
        return [r for r in readings(index) if r.is_explicit or not (r.among_words and (r.label, r.after) in same)]

    def counts(reading: _Reading, index: int) -> bool:
        return any(0 < other.value == reading.value + step for step in _NEAR for other in varying(index + step))

    values = [0, *(_value(sheet.label or "") for sheet in sheets), 0]
    chosen: dict[int, _Reading] = {}
    for index, sheet in enumerate(sheets):
        before, value, after = values[index : index + 3]
        if not printed[index] or (trust_labels and value and value in (before + 1, after - 1)):
            continue
        best = min((r for r in varying(index) if r.is_explicit or counts(r, index)), default=None)
        # Where there are no form feeds, the number that showed the page's end is no longer among its lines.
        if best and (sheet.number or not sheet.label or not best.among_words):
            chosen[index] = best
    for index, best in chosen.items():
        # On a page that prints no number of its own, the count that lost on the pages nearby must not pass for one.
        near = (step for step in _NEAR if best.on_rim and not chosen.get(index + step, best).on_rim)
        is_stamp = any(r.on_rim and r.value == best.value + step for step in near for r in readings(index + step))
        sheets[index].label = None if is_stamp else best.label
    if sheets[0].number:
        _follow_count(sheets)
    else:
        _unlabel_doubles(sheets)
    if not any(sheet.label for sheet in sheets):
        for index, label in stamped.items():
            sheets[index].label = label


def _readings(sheet: Sheet, lines: Sequence[Line]) -> Iterator[_Reading]:
    above = sum(line.start < sheet.lines[0].start for line in lines) if sheet.lines else 0
    for position, line in enumerate(sorted(lines, key=lambda line: line.start)):
        depth, text = above - 1 - position if position < above else position - above, line.text
        on_rim = line.look.box is not None and forms.is_on_rim(line.look.box)
        if number := forms.page_number(text):
            label = number[0]
            yield _Reading(
                on_rim, False, depth, _value(label), label, number[1] or label == sheet.label or not _value(label)
            )
            continue
        said = forms.page_in_header(text) if "age" in text or "AGE" in text else None
        found = [(match[0], text[: match.start()].rstrip()[-3:]) for match in _NUMBER.finditer(text)]
        for label, after in [(said, "")] if said else found + [(i, "") for i in _ROMAN_AT_END.findall(text[-12:])]:
            yield _Reading(on_rim, True, depth, _value(label), label, label in (said, sheet.label), after)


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
