"""The issues that a chunk's text can have."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lexchunk.layout import prose
from lexchunk.stages.records import OwnHeader

_OPENERS = re.compile(rf"[{prose.OPENERS}\s]*")
_BAD_FIRST = ".!?,;:-"
# "it involved Under the terms". Words that start sentences but no names, between two lower-case words.
_SPLICE = re.compile(
    r"""\ (?=[A-Z]) (?<=[a-z]{2}\ )
    (?: The|This|These|Those|That|There|Under|However,?|Although|Because|Accordingly,?|Therefore,?|Moreover,?|Thus,?
      | Furthermore,?|When|While|After|Before|If|It|We|He|She|They|In(?!\ re\b)|On|For|As|At|But|Pursuant|Since )
    \ [a-z]""",
    re.VERBOSE,
)


def starts_badly(text: str) -> bool:
    if text[0].isupper():
        return False
    start = _OPENERS.match(text).end()  # type: ignore[union-attr]
    if label := prose.LIST_LABEL.match(text) or prose.LIST_LABEL.match(text, start):
        first = text[label.end() : label.end() + 1]
        return first != "" and first in _BAD_FIRST
    first = text[start : start + 1]
    return first.islower() or (first != "" and first in _BAD_FIRST)


def holds_header(text: str, headers: Sequence[OwnHeader]) -> bool:
    return any(header.word in text and header.pattern.search(text) for header in headers)


def _has_splice(sentence: str) -> bool:
    """The word before is in lower case: `Judging Under the Constitution` is a title."""
    return any(
        prose.last_word(sentence[max(0, m.start() - 30) : m.start()]).islower() for m in _SPLICE.finditer(sentence)
    )


def ending_issues(text: str, last_sentence: str) -> list[str]:
    """`bad_end` and `incomplete_sentence`, as they apply."""
    issues = []
    dangles = False
    if prose.ends_closed(text):
        dangles = text.endswith("...") and prose.last_word(text[:-3]) in prose.DANGLING_WORDS
    elif not (prose.ends_lead_in(text) or prose.ends_list_item(text)):
        issues.append("bad_end")
        dangles = prose.last_word(text) in prose.DANGLING_WORDS
    if dangles or _has_splice(last_sentence):
        issues.append("incomplete_sentence")
    return issues
