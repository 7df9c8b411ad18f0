"""Recognises the words with which an opinion opens."""

from __future__ import annotations

import re
from typing import NamedTuple

from lexchunk.layout.conventions.courts import Courts
from lexchunk.text import prose

_HINT_WITHIN = 100
_PARAGRAPH_LABEL = re.compile(r"(?:[{\[]?¶ ?\d{1,3}[}\].]?|\[\d{1,3}\]|\d{1,3}\.?) ")
_NAME_WORD = re.compile(r"[^\W\d_][\w’'-]{2,}")
_OFFICES = prose.words(
    """the lord lady justice justices judge judges chief mrs sir dame hon honourable honorable his her honour and
    circuit district senior presiding jja ljj acj president"""
)


class OpinionOpening(NamedTuple):
    part: str | None
    """What the words say outright; None for a bare name, and for an opinion apart whose stance they don't give."""
    is_bare: bool
    judges: frozenset[str]
    """The words of the authors' names, in lower case."""
    rest: str
    """What follows in the same passage."""

    is_vote: bool = False
    """`Justice Cole dissents.` may be all that the judge says."""

    @property
    def runs_in(self) -> bool:
        return len(self.rest) > 3


def opening_of(text: str, courts: Courts) -> OpinionOpening | None:
    if not (courts.opening_hint and courts.opening_hint.search(text, 0, _HINT_WITHIN)):
        return None
    text = prose.squeeze(text[:500])
    label = _PARAGRAPH_LABEL.match(text)
    match = next(filter(None, (form.match(text, label.end() if label else 0) for form in courts.openings)), None)
    if not match:
        return None
    said = {name.rstrip("_0123456789"): words for name, words in match.groupdict().items() if words is not None}
    part = separate_part(said["stance"]) if "stance" in said else "majority" if "court" in said else None
    is_bare = part is None and "apart" not in said
    return OpinionOpening(part, is_bare, name_words(said.get("judge", "")), text[match.end() :].strip(), "vote" in said)


def separate_part(stance: str) -> str:
    """An opinion that dissents even in part must never pass for the holding or for agreement with it."""
    return "dissent" if re.search("dissent|minority", stance.lower().replace(" ", "")) else "concurrence"


def name_words(text: str) -> frozenset[str]:
    return frozenset(_NAME_WORD.findall(text.lower())) - _OFFICES
