"""Works out the parts of a decision whose judges speak in turn, each under a bare name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexchunk.layout.captions.openings import OpinionOpening, name_words, separate_part

# `Per Cole J. (dissenting)`, or a cover's `DISSENTING REASONS: Cole J.`
_STANCE_AFTER = re.compile(
    r"(?P<judges>(?:[A-Z][\w’'.-]*,? (?:and )?){1,9})\(?(?P<stance>dissenting|concurring(?=\):))"
)
_STANCE_BEFORE = re.compile(
    r"(?P<stance>DISSENTING|CONCURRING) REASONS[A-Z ]*: (?:\(paras?\.[^)]*\) )?(?P<judges>[^(:]{3,80}?JJ?\.)"
)
_AGREES = re.compile(
    r"\b(?:I|[Ww]e)(?: too| also| entirely| fully| respectfully)?,? (?:agree|concur)\b"
    r"|reasons s?he gives|\bI too would\b"
)
_DIFFERS = re.compile(
    r"\b(?:I|[Ww]e) (?:respectfully )?(?:disagree|differ|dissent)\b|\b(?:unable to|cannot|do not) (?:agree|concur)"
    r"|\bdifferent (?:conclusion|view|result)|\bmisfortune\b|\bpart company\b|\bminority\b"
)
_RESERVES = re.compile(r"\b(?:but|however|except|save|although|though|in part)\b", re.IGNORECASE)
_DISSENTS = re.compile(r"\bI (?:must |would |therefore |respectfully )*dissent\b|\bI am in (?:a|the) minority\b")
_SHORT = 2500
"""No opinion as short as this can be the one that the others agree with."""


class Speech(NamedTuple):
    opening: OpinionOpening
    first_words: str
    length: int


def parts_in_turn(speeches: Sequence[Speech], front: str) -> list[str | None]:
    """`front` is the text above the first speech, where a cover or a headnote may say who dissents."""
    stated = [
        (name_words(match["judges"]), separate_part(match["stance"]))
        for form in (_STANCE_BEFORE, _STANCE_AFTER)
        for match in form.finditer(front)
    ]
    parts = [
        speech.opening.part or next((part for judges, part in stated if judges & speech.opening.judges), None)
        for speech in speeches
    ]
    unknown = [at for at, speech in enumerate(speeches) if parts[at] is None and speech.opening.is_bare]
    agreeing = [at for at in unknown if _agrees(speeches[at].first_words)]
    for at in unknown:
        if _DISSENTS.search(speeches[at].first_words):
            parts[at] = "dissent"
    lead = parts.index("majority") if "majority" in parts else _lead(speeches, parts, unknown, agreeing)
    if lead is not None:
        parts[lead] = "majority"
        for at in agreeing:
            named = _named(speeches, at)
            if at != lead and parts[at] is None and (not named or lead in named):
                parts[at] = "concurrence"
    return parts


def _agrees(words: str) -> bool:
    agreement = _AGREES.search(words)
    if not agreement or _DIFFERS.search(words):
        return False
    return not _RESERVES.search(words[agreement.end() :].partition(". ")[0])


def _named(speeches: Sequence[Speech], at: int) -> set[int]:
    """The other speeches whose authors this one names at its start."""
    words = name_words(speeches[at].first_words.replace("’s", "").replace("'s", ""))
    return {other for other, speech in enumerate(speeches) if other != at and speech.opening.judges & words}


def _lead(
    speeches: Sequence[Speech], parts: Sequence[str | None], unknown: list[int], agreeing: list[int]
) -> int | None:
    """The speech that the others agree with; or else the first, unless a judge differs and no one says who prevails."""
    reasoned = [at for at in unknown if parts[at] is None and (at not in agreeing or speeches[at].length > _SHORT)]
    if not reasoned:
        return None
    followed = {other for at in agreeing for other in _named(speeches, at) if other in reasoned}
    if len(followed) == 1:
        return followed.pop()
    is_disputed = any(_DIFFERS.search(speeches[at].first_words) for at in reasoned) and len(reasoned) > 1
    return None if is_disputed else reasoned[0]
