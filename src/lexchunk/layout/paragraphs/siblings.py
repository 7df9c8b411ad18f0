"""Divides a passage that starts with a label where the next label of its count follows in the same line."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lexchunk.layout.labels import next_labels, parse_label, read_label
from lexchunk.layout.passage import Passage

_LABEL_STARTS = frozenset("(0123456789")
_ENDS_ITEM = re.compile(
    r"""(?: [a-z)\]”"]{2} \. ["”)]* | ; (?:\s+(?:and|or|and/or))? | ,\s+(?:and|or) ) \s+ \Z""", re.VERBOSE
)
_FIRST_ITEM = re.compile(r"(?:[^.:]{3,100}+\.\s+)?(\([ai1A]\))\s")
"""The `(a)` of `4.2 Fees. (a) The buyer pays.`"""
_SHORTEST_ITEM = 20


def divide_at_siblings(passages: list[Passage], text: str) -> list[Passage]:
    """`(a) The fee is due. (b) Interest runs.` would otherwise be cited as (a) throughout."""
    divided: list[Passage] = []
    for passage in passages:
        first = passage.lines[0].text
        if passage.kind == "text" and (
            first[0] in _LABEL_STARTS or first[1:2] in (".", ")") or first[:3] in ("Sec", "SEC")
        ):
            divided += _items(passage, text)
        else:
            divided.append(passage)
    return divided


def _items(passage: Passage, text: str) -> Iterator[Passage]:
    while (found := read_label(passage.lines[0].text)) and not found[0].is_bare:
        inner = _FIRST_ITEM.match(passage.lines[0].text, found[1])
        labels = [found[0], *filter(None, [inner and parse_label(inner[1])])]
        starts = [at for label in labels for printed in next_labels(label) if (at := _find(printed, passage, text))]
        if not starts or not (rest := passage.cut_off(min(starts))):
            break
        yield passage
        passage = rest
    yield passage


def _find(printed: str, passage: Passage, text: str) -> int | None:
    at, end = passage.start + _SHORTEST_ITEM, passage.end
    while (at := text.find(printed, at + 1, end)) > 0:
        after = text[at + len(printed) : at + len(printed) + 8]
        is_item = after[:1].isspace() and (printed[-1] == ")" or after.lstrip()[:1].isupper())
        if is_item and not after.lstrip().startswith(("of ", "above", "below", "here")):
            before = _ENDS_ITEM.search(text, at - _SHORTEST_ITEM, at)
            if before and (printed[-1] == ")" or "." in before[0]) and text[before.start() - 1] != ")":
                return at
    return None
