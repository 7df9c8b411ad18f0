"""How far a document's section paths can be trusted, by the scorer's own odds."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lexchunk.layout.draft import Draft
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.entries import Node
from lexchunk.text.dictionary import english

_WORD = re.compile(r"(?<!\S)[a-z]\S{2,}[a-z](?!\S)")
_SAMPLE = 50_000
_WELL_READ = 0.9
"""The share of a clean text's lower-case words that the dictionary has."""
_EVEN = 1.0
"""A parent is as doubtful as this, over this plus the square of the log of its odds."""


def confidence_of(draft: Draft, body: Body, holders: Sequence[Node | None]) -> float:
    """The expected share of the text whose path holds nothing false: each title is one, and none was missed since."""
    sureness: dict[Node | None, float] = {None: 1}
    total, expected, unbroken, last = 0, 0.0, 1.0, None
    for passage, start, end, holder in zip(body.passages, body.starts, body.ends, holders, strict=True):
        while holder and not holder.title:
            holder = holder.parent
        if holder is not last:
            last, unbroken = holder, 1
        elif holder and not (holder.is_continued and holder.entry.is_heading):
            unbroken *= 1 - passage.titled / 2
        total += end - start
        expected += (end - start) * unbroken * _sureness(holder, sureness, draft)
    if not total:
        return 1.0
    return round(expected / total * (_legibility(draft.text) if draft.source.ocr_pages else 1), 3)


def _sureness(node: Node | None, known: dict[Node | None, float], draft: Draft) -> float:
    if node and node not in known:
        own, parent = node.title.sureness if node.title else 1, node.parent
        if parent and parent.title and not parent.entry.division_end:
            holds = max(0, draft.nesting.get((parent.entry.stretch, node.entry.stretch), 9))
            own *= 1 - _EVEN / 2 / (_EVEN + holds * holds)
        known[node] = own * _sureness(parent, known, draft)
    return known[node]


def _legibility(text: str) -> float:
    """English words are known by the dictionary, and in any language a word has only letters."""
    words = _WORD.findall(text, 0, _SAMPLE)
    known = sum(map(english().__contains__, words)) / _WELL_READ if " the " in text else sum(map(str.isalpha, words))
    return min(1, known / len(words)) if words else 0.5
