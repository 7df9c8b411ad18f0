"""Turns aligned sentences into sentence starts, and lets failed attempts vote with the rules."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import pairwise

from lexchunk.sentences.rules import LIKELY, NO, UNLIKELY, YES

Spans = Sequence[tuple[int, int]]

RULES_VOTE = {YES: 1.5, LIKELY: 0.5, UNLIKELY: -0.5, NO: -1.5}
"""An attempt's vote is 1 or -1: one attempt settles a doubt, and it takes two to overrule a certainty."""

_LONGEST_WORD = 60
_WORD_HEAD = re.compile(r"[^ ]*\Z")
_WORD_TAIL = re.compile(r"[^ ]*")
_GAP = re.compile(r"(?: +[.”’)\]»]+(?= |\Z))* *")
_NOTE_MARKER = re.compile(r"[\"'”’)\]]*\[?\d{1,3}\]?")
_CLOSED = re.compile(r"[.!?…。！？][\"'”’)\]」』]*\Z")
_CLOSED_WORD = re.compile(r"[^\W\d_]{2}[.!?][\"'”’)\]]*\Z")


def cuts_between(text: str, spans: Spans) -> tuple[set[int], list[int]]:
    """The sentence starts that the spans imply, and the places where they would cut a word."""
    starts: set[int] = set()
    inside_words = []
    for (_, end), (start, _) in pairwise(spans):
        # Where the model left text out, the boundary is at whichever side of the hole follows a stop.
        edges = [at for at in (end, start) if _CLOSED.search(text[max(0, at - 8) : at].rstrip())] or [start]
        for edge in edges:
            at = _word_edge(text, edge)
            if at is None:
                inside_words.append(edge)
            elif 0 < at < len(text):
                starts.add(at)
    return starts, inside_words


def vote(text: str, attempts: Sequence[Spans], verdicts: Mapping[int, int]) -> set[int]:
    """The starts with more votes for than against. An attempt abstains on text that it left out."""
    ballots = [(cuts_between(text, spans)[0], spans) for spans in attempts]

    def support(at: int) -> float:
        votes = (1 if at in starts else -any(start < at < end for start, end in spans) for starts, spans in ballots)
        return RULES_VOTE[verdicts.get(at, NO)] + sum(votes)

    return {at for at in set(verdicts).union(*(starts for starts, _ in ballots)) if support(at) > 0}


def _word_edge(text: str, at: int) -> int | None:
    """Move a cut off quotes, note markers and spaces to where a word starts. None if it lies inside a word."""
    head = _WORD_HEAD.findall(text[max(0, at - _LONGEST_WORD) : at])[0]
    tail = _WORD_TAIL.findall(text[at : at + _LONGEST_WORD])[0]
    if head and tail:
        is_marker = _NOTE_MARKER.fullmatch(tail) and _CLOSED.search(head) and not head[-2:-1].isdigit()
        if is_marker or not any(map(str.isalnum, tail)):
            at += len(tail)
        elif not any(map(str.isalnum, head)):
            at -= len(head)
        elif not _needs_no_space(head, tail):
            return None
    if at > 0 and text[at - 1] == " ":
        at -= 1
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _needs_no_space(head: str, tail: str) -> bool:
    """A lost space, as in `the end.The next`, or a script that writes none."""
    if unicodedata.category(tail[0]).startswith("M"):
        return False
    if unicodedata.east_asian_width(head[-1]) in "WF" and unicodedata.east_asian_width(tail[0]) in "WF":
        return tail[0].isalnum() or unicodedata.category(tail[0]) == "Ps"
    return _CLOSED_WORD.search(head) is not None and tail[0].isupper() and not set("@/") & set(head + tail)
