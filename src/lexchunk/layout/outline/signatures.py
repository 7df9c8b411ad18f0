"""Finds where signature blocks start, since they are no part of the provision above them."""

from __future__ import annotations

import re
from bisect import bisect_right

from lexchunk.layout.outline.body import Body
from lexchunk.text import prose

_MARKS = (
    re.compile("/s/"),
    re.compile("B[yY]:"),
    re.compile("Date:? ?___"),
)  # apart, since a literal start is much quicker to find
_PLACE_AND_DATE = re.compile(r"(?:[A-Z][\w .]{2,30}, )?(?:[A-Z][a-z]{2,8} \d\d?,|\d\d? [A-Z][a-z]{2,8}) \d{4}\.?")
"""`Geneva, 4 May 2004`, in one of the last passages."""
_LAST_PASSAGES = 6
_ATTESTS = re.compile(r"\b(?:sign(?:ed|ing|atures?)|executed|witness)\b", re.IGNORECASE)
_LONGEST_ATTESTATION = 300
_MOST_NAMES = 3


def signature_blocks(body: Body) -> set[int]:
    """Their passages, from the signer's name or from the sentence above it that says who signs."""
    passages: set[int] = set()
    for at in [match.start() for mark in _MARKS for match in mark.finditer(body.text)]:
        index = bisect_right(body.starts, at) - 1
        if index > 0 and at < body.ends[index]:
            is_at_start = at < body.starts[index] + _LONGEST_ATTESTATION
            passages.update(_above(body, index) if is_at_start else [index + 1])
    for index in range(max(1, len(body.passages) - _LAST_PASSAGES), len(body.passages)):
        if _PLACE_AND_DATE.fullmatch(body.first_lines[index]):
            passages.update(_above(body, index))
    return passages


def _above(body: Body, index: int) -> range:
    first = index
    while first > max(1, index - _MOST_NAMES) and _is_name(body, first - 1):
        first -= 1
    start, end = body.starts[first - 1], body.ends[first - 1]
    attests = end - start < _LONGEST_ATTESTATION and _ATTESTS.search(body.text, start, end) is not None
    return range(first - attests, index + 1)


def _is_name(body: Body, index: int) -> bool:
    return len(body.passages[index].lines) == 1 and body.is_short(index) and prose.is_title(body.first_lines[index])
