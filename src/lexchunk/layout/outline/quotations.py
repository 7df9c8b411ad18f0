"""Finds the passages that are quoted from another document, whose numbers and headings are not this one's."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence

from lexchunk.layout.labels import OPENING_MARKS
from lexchunk.layout.passage import Passage
from lexchunk.model.source import Mark

_CLOSING_MARKS = {"“": "”", "«": "»"}
_OPENS_SINGLE = re.compile(r"[‘`'](?:(?<!')[‘`]*|(?<![^\s(\[]')'*(?=\S))")
_CLOSES_SINGLE = re.compile(r"[’'](?<=\S.)[’']*(?!\w)(?!(?<=s.) \w)")
"""Neither `party's` nor `parties' rights` closes anything."""
_QUOTED_WORDS = re.compile(r'["“][^"“”]{1,90}(?<! )["”](?!\w)')
"""A term that is being defined. Whatever marks the rest of the passage has, this one opens no long quotation."""
_LONGEST_QUOTATION = 60
"""In passages. A mark that nothing closes sooner was left open by mistake."""
_LONGEST_INSERTION = 600
"""An amendment may put in a whole chapter."""
_AMENDS = r"to\ read | insert(?:ing|ed)? | substitut(?:e|ed|ing) | replaced\ (?:by|with) | add(?:ing|ed) | restated"
_REPORTS = r"""provid(?:es|ing) | (?<![,;)]\ )provided | stat(?:es|ed|ing) | reads? | says | said | held
    | observed | explained | wrote | worded | sets\ (?:forth|out) | these\ terms | following\ terms
    | (?:relevant|pertinent|material)\ part | so\ far\ as"""
_AMENDING = re.compile(rf"\b(?:{_AMENDS})\b[^.:;]{{0,70}}[:—–-]+$", re.VERBOSE | re.IGNORECASE)
_QUOTING = re.compile(rf"\b(?:{_AMENDS}|{_REPORTS})\b[^.:;]{{0,70}}[:—–-]+$", re.VERBOSE)


def declared_quotations(passages: Sequence[Passage], marks: Sequence[Mark]) -> set[int]:
    starts = [passage.start for passage in passages] if marks else []
    return {at for mark in marks for at in range(bisect_left(starts, mark.start), bisect_left(starts, mark.end))}


def marked_quotations(passages: Sequence[Passage], heads: Sequence[str], text: str) -> set[int]:
    """The passages from one that starts with a quotation mark to the one that closes it."""
    quoted: set[int] = set()
    for first in [index for index, head in enumerate(heads) if head[0] in OPENING_MARKS]:
        if first in quoted or _QUOTED_WORDS.match(heads[first]):
            continue
        if _balance(text[passages[first].start : passages[first].end], heads[first][0]) < 1:
            continue
        mark = heads[first][0]
        is_inserted = first > 0 and introduces_quotation(passages[first - 1].lines[-1].text, reports=False)
        for last in range(
            first + 1, min(len(passages), first + (_LONGEST_INSERTION if is_inserted else _LONGEST_QUOTATION))
        ):
            whole = text[passages[last].start : passages[last].end]
            if whole[0] == mark and passages[last - 1].lines[-1].text[-1] == ":" and last - 1 > first:
                break  # another quotation is introduced, so this one was never closed
            # In US style each paragraph of a quotation opens with the mark again.
            term = _QUOTED_WORDS.match(whole) if mark == "“" else None
            is_term = term is not None and " " in whole[term.end() :]
            if _balance(whole if is_term else whole.lstrip(mark), mark) == (1 if mark == '"' else -1):
                quoted.update(range(first, last + 1))
                break
    return quoted


def _balance(whole: str, mark: str) -> int:
    """How many more quotations the text opens than it closes. A straight mark can't say which it does."""
    if mark in "“«":
        return whole.count(mark) - whole.count(_CLOSING_MARKS[mark])
    if mark == '"':
        return whole.count(mark) % 2
    return len(_OPENS_SINGLE.findall(whole)) - len(_CLOSES_SINGLE.findall(whole))


def introduces_quotation(lead_in: str, reports: bool) -> bool:
    """`is amended to read:`; and in a document that `reports` on others, `Section 5 provides:`."""
    return (_QUOTING if reports else _AMENDING).search(lead_in[-100:]) is not None
