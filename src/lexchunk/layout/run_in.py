"""Finds where a title would stop if it ran in with its text, as in `4.2 Remedies. The seller…`.

Whether those words are a title is for the scorer to say.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from lexchunk.sentences.splitter import splitter_for
from lexchunk.text import prose
from lexchunk.text.dictionary import english

# What sets the words apart.
DECLARED, EMPHASIS, DASH, STOP, COLON, SPACE, CAPITALS, CASE = range(1, 9)

_CAPITAL = "A-ZÀ-Ý"
_STOPPED = re.compile(
    rf"""(?P<title> [{_CAPITAL}] (?: [^.:—?]{{1,160}}+ | \.(?=\w|\ \d)(?!(?<=[a-z]{{4}}\.)\ 1\.\ [A-Z])
        | \.(?<=\b[A-Z]\.) | \.(?<=tc\.)(?=[,.]) | \?(?!\ ) ){{1,9}}+ )
    (?: (?P<dash> \.?— | \.-- | \.\ ?[–-]\ ? ) \s* | [.:?]\s+ ) (?=[{_CAPITAL}(“‘`"\[]|\d+\.\d|[a1]\.\ +[A-Z])""",
    re.VERBOSE,
)
_UNSTOPPED = re.compile(
    rf"""(?P<spaced> {prose.TITLE_WORD} (?:{prose.NEXT_TITLE_WORD}){{0,12}}+ ) (?<![’']s) (?: \ {{3,}}+ | \t | \ [-–]\ )
    (?= [A-Z][A-Za-z]*+ ,? (?:\ +[A-Z]\w*+){{0,4}}? \ +[a-z] | (?:\([a1i]\)|[Aa]\.) \ +[A-Z] | (?:[A-Z]+,?\ ){{10}} )
  | (?P<capitals> [A-Z][A-Z'’&/-]{{2,}}+ (?:[,;]?\ [A-Z&][A-Z'’&/-]*+){{0,11}}? ) \ ++ (?= [A-Z][a-z] | \([a1]\) )
  | (?P<cased> {prose.TITLE_WORD} (?:{prose.NEXT_TITLE_WORD}){{0,9}}? ) \ ++
    (?= (?:The|This|These|If|Each|Any|Neither|Either|Unless|You|We|It|Nothing|Notwithstanding) \ +[\w"“]
      | (?:In|All|No|Except|Subject|Upon|During|For|As|At|Without|Within) \ +[a-z\d]
      | (?:\([a1i]\)|a\.) \ +[A-Z] )""",
    re.VERBOSE,
)
"""Titles that only bold type or a line of their own set apart, before a converter lost it."""
_SENTENCE = re.compile(
    r"""(?! (?:Wh(?:en|ere|ether|ich|o|at)|How|If)\b ) (?: (?!(?:that|which|who|if|when|where)\ ) \S++\ ++ )+?
    (?: shall | should | will | may | must | means | agrees? | hereby | has | have | was | were
      | (?:is|are)\ (?:an?|the|\w+ed\ to) ) \ """,
    re.VERBOSE,
)
"""`The buyer shall pay`, but not `When a contract may be extended` or `Sums that may be withheld`."""
_SIGNS = {"spaced": SPACE, "capitals": CAPITALS, "cased": CASE}
_AFTER_TITLE = re.compile(r"[ \t.:—–-]*")
_LONGEST = 200


class RunIn(NamedTuple):
    sign: int = 0
    """0 if no words could be a title."""
    stop: int = 0
    """Where the title's words stop."""
    end: int = 0
    """Where the text starts."""


NONE = RunIn()


def marked_run_in(head: str, stop: int, sign: int) -> RunIn:
    """Markup or type sets apart what stands before `stop`. Emphasis may also be a sentence's first words."""
    end = _AFTER_TITLE.match(head, stop).end()  # type: ignore[union-attr]
    reads_on = (
        sign == EMPHASIS and head[end : end + 1].islower() and head[stop - 1 : end].strip()[-1:] not in (".", ":", "—")
    )
    return RunIn(sign, stop, end) if end < len(head) and not reads_on else NONE


@lru_cache(maxsize=4096)
def _ends_short(words: str) -> bool:
    """In an abbreviation. `Term.` is one as well as a word, but `Fed.` seldom is a word."""
    word = words[:-1].rpartition(" ")[2]
    return splitter_for(()).ends_in_abbreviation(words) and not (
        len(word) > 3 and (word.isupper() or word.lower() in english())
    )


def worded_run_in(head: str, start: int, is_labelled: bool) -> RunIn:
    """By punctuation or, after a label, by a change of case."""
    stopped = _STOPPED.match(head, start, start + _LONGEST)
    unstopped = (
        _UNSTOPPED.match(head, start, stopped.end("title") if stopped else start + _LONGEST) if is_labelled else None
    )
    if unstopped and (group := unstopped.lastgroup):
        return RunIn(_SIGNS[group], unstopped.end(group), unstopped.end())
    if not stopped:
        return NONE
    stop = stopped.end("title")
    if not stopped["dash"] and (
        _SENTENCE.match(head, start, stop) or _ends_short(head[max(start, stop - 8) : stop + 1])
    ):
        return NONE
    return RunIn(DASH if stopped["dash"] else COLON if head[stop] == ":" else STOP, stop, stopped.end())
