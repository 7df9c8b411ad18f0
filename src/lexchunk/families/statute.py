"""Statutes, codes and bills."""

import re

from lexchunk.families.family import Family, Sign
from lexchunk.families.naming import STATUTE_NAMING
from lexchunk.layout.conventions.numbering import Numbering

STATUTE = Family(
    doc_type="statute",
    signs=(
        Sign(8, "be it enacted|be it resolved|enacts as follows|do enact| enacts: "),
        Sign(8, "be it ordained|does ordain|do ordain as|ordains as"),
        Sign(
            5,
            re.compile(r"\b(?:an act|a bill) (?:to|respecting|relating|concerning|providing|making|for) "),
            within=400,
        ),
        Sign(4, "this act", times=2),
        Sign(6, "act may be cited", within=2000),
        Sign(5, "public law |th congress", within=300),
        Sign(3, "this chapter|this subchapter|this title|this subsection", times=2),
        Sign(2, "in this chapter|in this subchapter|in this title|in this act"),
        Sign(2, ", eff. |history: |added by stats|amended by stats"),
        Sign(-4, "securities and exchange commission", within=200),
        Sign(3, re.compile(r"^(?:title|chapter) \d|^§ ?\d+[a-z]?(?:[-–]\d+[\w.]*)?\. "), within=20),
        Sign(2, "(pub. l. |; pub. l. ", times=2),
        Sign(1, " shall | must ", times=3),
    ),
    naming=STATUTE_NAMING,
    numbering=Numbering(sign="§"),
)
