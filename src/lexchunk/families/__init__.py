"""The kinds of document, one file each, and the guess of which one a text is."""

from __future__ import annotations

import re

from lexchunk.families.contract import CONTRACT
from lexchunk.families.correspondence import CORRESPONDENCE
from lexchunk.families.family import Family
from lexchunk.families.filing import FILING
from lexchunk.families.guess import UNIT, Guesser, shipped
from lexchunk.families.judgment import JUDGMENT
from lexchunk.families.naming import ANY_NAMING
from lexchunk.families.regulation import REGULATION
from lexchunk.families.statute import STATUTE
from lexchunk.families.transcript import TRANSCRIPT
from lexchunk.families.us_opinion import US_OPINION

FAMILIES = (US_OPINION, TRANSCRIPT, JUDGMENT, FILING, STATUTE, REGULATION, CONTRACT, CORRESPONDENCE)
"""Of two that tie, the earlier wins."""
_HINTS = (family.courts.opening_hint for family in FAMILIES)
GENERAL = US_OPINION._replace(
    name="general",
    doc_type=None,
    furniture=US_OPINION.furniture._replace(exhibit_legends=True),
    courts=JUDGMENT.courts._replace(
        day_first=None,
        dates_decision=US_OPINION.courts.dates_decision,
        openings=(*US_OPINION.courts.openings[:-1], *JUDGMENT.courts.openings),
        opening_hint=re.compile("|".join(hint.pattern for hint in _HINTS if hint)),
        parts_in_heads=US_OPINION.courts.parts_in_heads,
        decides=False,
    ),
    naming=ANY_NAMING,
    habits=CONTRACT.habits,
    numbering=CONTRACT.numbering._replace(sign=None),
)
"""For a document of no known kind, which may have the habits of any."""

_LEAST = 100
"""A shorter text shows too little to judge by."""
_SHAPED = 4
_LEAD = 6 * UNIT // 10
"""How far the best family must be ahead of those of every other `doc_type`."""
_ENOUGH = 22 * UNIT // 10
"""More than a title alone gives: minutes have a `MOTION` too."""


def family_of(text: str, doc_type: str | None = None, guesser: Guesser | None = None) -> Family:
    """The family that its words speak for; among those of `doc_type`, if that is given."""
    families = [family for family in (*FAMILIES, GENERAL) if doc_type in (None, family.doc_type)]
    if len(families) < 2:
        return families[0] if families else GENERAL._replace(doc_type=doc_type)
    if len(text) < _LEAST and not doc_type:
        return GENERAL
    if shaped := next((family for family in families if family.shape and family.shape(text) >= _SHAPED), None):
        return shaped
    scores = (guesser or shipped()).scores(text)
    best = max(families, key=lambda family: scores[family.name])
    rivals = (scores[family.name] + _LEAD for family in families if family.doc_type != best.doc_type)
    return best if doc_type or scores[best.name] >= max(_ENOUGH, *rivals) else GENERAL
