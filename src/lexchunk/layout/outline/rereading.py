"""Reads some labels again, where the labels round them show that they are not what they seem."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from lexchunk.layout.labels import CODED, ROMAN, SECTION, Label, Reading, Value, comes_after, parse_label
from lexchunk.layout.outline.entries import Entry

_LOOK_ALIKES = {"0": "Oo", "1": "Iil", "3": "J", "5": "Ss", "8": "B", "9": "gq", "l": "I"}
_HIGH_NUMBER = re.compile(r"([1-9]\d{2,4})(?:\.(\d{1,3}))?\.")
_BROKEN_NUMBER = re.compile(r"(\d\d?)(?: \.|\. |,)(\d\d?)(?:\.\s*|\s+)(?=[A-Z“\"])")
_FEWEST_SECTIONS = 3


def mend_misread(entries: Sequence[Entry]) -> None:
    """OCR and typists give `(k)`, `(1)`, `(m)`. The letters on both sides must agree, and it stays as printed."""
    labels = [entry.label for entry in entries if entry.label]
    for at in [at for at, label in enumerate(labels) if label.name in _LOOK_ALIKES and at]:
        above = labels[at - 1]
        if len(above.name) != 1 or not above.name.isalpha() or above.word:
            continue
        letter = _next_letter(above.name)
        is_sure = _is_misread(labels[at], letter, above) and _is_confirmed(labels[at + 1 : at + 3], letter, above)
        if is_sure and (mended := parse_label(above.printed.replace(above.name, letter))):
            entries[at].label, labels[at] = mended._replace(printed=labels[at].printed), mended


def _next_letter(letter: str) -> str:
    return chr(ord(letter) + 1)


def _is_misread(label: Label, letter: str, peer: Label) -> bool:
    return letter in _LOOK_ALIKES.get(label.name, "") and label.printed.replace(label.name, peer.name) == peer.printed


def _is_confirmed(later: Sequence[Label], letter: str, peer: Label) -> bool:
    for label in later:
        letter = _next_letter(letter)
        if not _is_misread(label, letter, peer):
            return label.printed == peer.printed.replace(peer.name, letter)
    return False


def part_headings_from_paragraphs(entries: Sequence[Entry]) -> None:
    """Where paragraphs are numbered on through `1 Scope` and `2 Terms`, those are a count of their own, further out."""
    numbered = [(e, e.label) for e in entries if e.label and e.label.readings[0].style == "1." and not e.in_quotation]
    headings = [(entry, label) for entry, label in numbered if entry.has_title and entry.is_heading]
    if len(headings) < 2 or any(label.name != str(number) for number, (_, label) in enumerate(headings, 1)):
        return
    paragraphs = [(e.start, label.readings[0].value[0]) for e, label in numbered if not (e.has_title and e.is_heading)]
    counting_on = {at for at, (one, other) in enumerate(pairwise(paragraphs), 1) if other[1] == one[1] + 1}
    crossed = sum(bisect_left(paragraphs, (entry.start, 0)) in counting_on for entry, _ in headings[1:])
    if 2 * crossed >= len(headings):
        for entry, label in headings:
            entry.label = label._replace(readings=(Reading("1", ROMAN, label.readings[0].value),))


def find_code_sections(entries: Sequence[Entry]) -> None:
    """`1940.`, `1940.05.`, `1940.1.` and `1941.` rise as decimals, and none of them is a part of another."""
    found = [(e, e.label, number) for e in entries if e.label and (number := _HIGH_NUMBER.fullmatch(e.label.printed))]
    values = [(int(number[1]), int((number[2] or "").ljust(3, "0"))) for _, _, number in found]
    if len(found) < _FEWEST_SECTIONS or not any(fraction for _, fraction in values):
        return
    counts_up_to_them = any(entry.label and entry.label.name == str(values[0][0] - 1) for entry in entries)
    if sum(one < other for one, other in pairwise(values)) >= 0.9 * (len(values) - 1) and not counts_up_to_them:
        for (entry, label, _), value in zip(found, values, strict=True):
            entry.label = label._replace(readings=(Reading(CODED, SECTION, value),))


def read_broken_number(text: str, last: Value) -> tuple[Label, int] | None:
    """`7 .2`, `7. 2` or `7,2`, if it is the next after the last dotted number; and where the text after it begins."""
    broken = _BROKEN_NUMBER.match(text)
    label = broken and parse_label(f"{broken[1]}.{broken[2]}")
    if broken and label and comes_after(last, label.readings[0].value):
        return label._replace(printed=broken[0].rstrip()), broken.end()
    return None
