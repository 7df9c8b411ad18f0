"""The kinds of document, one file each, and the guess of which one a text is."""

from __future__ import annotations

import re
from collections.abc import Sequence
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

FAMILIES = (US_OPINION, TRANSCRIPT, JUDGMENT, FILING, STATUTE, REGULATION, EU_ACT, CONTRACT, CORRESPONDENCE)
"""Of two that tie, the earlier wins."""
_HINTS = (family.courts.opening_hint for family in FAMILIES)
GENERAL = US_OPINION._replace(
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

_ENOUGH = 4
_DECISIVE = 13
"""No other family is weighed once one has this much, which saves most of the work."""
_TITLE_WEIGHT = 6
_LEAST_BESIDE_TITLE = 2
"""A title alone proves nothing: minutes have a `MOTION` too."""
_LEAST = 100
"""A shorter text shows too little to judge by."""
_FRONT = 5000
_MIDDLE = 2000
_LONGEST_TITLE = 110
_TO_PLAIN = bytes.maketrans(b"\n\t\f", b"   ").lower()
_GAP = re.compile(b"   *+")


def family_of(text: str, doc_type: str | None = None) -> Family:
    """The family whose signs weigh most; among those of `doc_type`, if that is given."""
    families = [family for family in FAMILIES if doc_type in (None, family.doc_type)]
    if len(families) < 2:
        return families[0] if families else GENERAL._replace(doc_type=doc_type)
    if len(text) < _LEAST and not doc_type:
        return GENERAL
    half = max(_FRONT, len(text) // 2)
    sample = _plain(f"{text[:_FRONT]} {text[half : half + _MIDDLE]}")
    titled = _titled(families, text)
    shapes = {at: weight for at, family in enumerate(families) if family.shape and (weight := family.shape(text))}
    weights: dict[int, int] = {}
    for at in dict.fromkeys([*shapes, *titled, *range(len(families))]):
        if at not in titled and at not in shapes and max(weights.values(), default=0) >= _DECISIVE:
            break
        signs = sum(sign.weight for sign in families[at].signs if _shows(sign, sample))
        weights[at] = signs + shapes.get(at, 0) + _TITLE_WEIGHT * (at in titled and signs >= _LEAST_BESIDE_TITLE)
    best = max(weights, key=weights.__getitem__)
    return families[best] if doc_type or weights[best] >= _ENOUGH else GENERAL


def _plain(text: str) -> str:
    """In lower case, with single spaces. Bytes are twice as quick at this."""
    data = text.encode("utf-8", "replace").translate(_TO_PLAIN)
    return _GAP.sub(b" ", data).decode().strip()


def _titled(families: Sequence[Family], text: str) -> list[int]:
    """The families of the first title: `ORDER GRANTING`, and not the `MOTION TO DISMISS` on the line under it."""
    titles = [(at, family.title.match) for at, family in enumerate(families) if family.title]
    for line in filter(None, text[:_FRONT].split("\n")):
        if line[-4:].islower() and "Brief" not in line:
            continue
        cell = line.rstrip().rpartition("   ")[2].lstrip("0123456789 \t\f[):\ufeff")
        may_be_title = len(cell) < _LONGEST_TITLE and (cell.isupper() or "Brief" in cell)
        if may_be_title and (found := [at for at, is_title in titles if is_title(cell)]):
            return found
    return []


def _shows(sign: Sign, sample: str) -> bool:
    _, wording, within, times = sign
    text = sample[:within] if times == 1 else sample
    if not isinstance(wording, str):
        return next(islice(wording.finditer(text), times - 1, None), None) is not None
    phrases = wording.split("|")
    return any(map(text.__contains__, phrases)) if times == 1 else sum(map(text.count, phrases)) >= times
