"""The kinds of document, one file each, and the guess of which one a text is."""

from __future__ import annotations

from itertools import islice

from lexchunk.families.contract import CONTRACT
from lexchunk.families.correspondence import CORRESPONDENCE
from lexchunk.families.eu_act import EU_ACT
from lexchunk.families.family import Family, Sign
from lexchunk.families.filing import FILING
from lexchunk.families.judgment import JUDGMENT
from lexchunk.families.naming import ANY_NAMING
from lexchunk.families.regulation import REGULATION
from lexchunk.families.statute import STATUTE
from lexchunk.families.transcript import TRANSCRIPT
from lexchunk.families.us_opinion import US_OPINION

FAMILIES = (TRANSCRIPT, US_OPINION, JUDGMENT, FILING, STATUTE, REGULATION, EU_ACT, CONTRACT, CORRESPONDENCE)
"""Of two that tie, the earlier wins."""
GENERAL = US_OPINION._replace(
    doc_type=None,
    furniture=US_OPINION.furniture._replace(exhibit_legends=True),
    naming=ANY_NAMING,
    numbering=CONTRACT.numbering._replace(sign=None),
)
"""For a document of no known kind, which may have the habits of any."""

_ENOUGH = 4
_FRONT = 5000
_MIDDLE = 2000


def family_of(text: str, doc_type: str | None = None) -> Family:
    """The family whose signs weigh most; among those of `doc_type`, if that is given."""
    families = [family for family in FAMILIES if doc_type in (None, family.doc_type)]
    if len(families) < 2:
        return families[0] if families else GENERAL._replace(doc_type=doc_type)
    half = max(_FRONT, len(text) // 2)
    front, middle = (" ".join(part.lower().split()) for part in (text[:_FRONT], text[half : half + _MIDDLE]))
    sample = f"{front} {middle}"
    weights = [sum(sign.weight for sign in family.signs if _shows(sign, sample)) for family in families]
    return families[weights.index(max(weights))] if doc_type or max(weights) >= _ENOUGH else GENERAL


def _shows(sign: Sign, sample: str) -> bool:
    _, wording, within, times = sign
    text = sample[:within] if times == 1 else sample
    if not isinstance(wording, str):
        return next(islice(wording.finditer(text), times - 1, None), None) is not None
    return sum(map(text.count, wording.split("|"))) >= times
