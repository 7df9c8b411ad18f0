"""Statutes, codes, bills and treaties."""

from lexchunk.families.family import Family
from lexchunk.families.naming import STATUTE_NAMING
from lexchunk.layout.conventions.numbering import Numbering

STATUTE = Family(
    name="statute",
    doc_type="statute",
    naming=STATUTE_NAMING,
    numbering=Numbering(sign="§", closings=("done at ", "in witness whereof")),
)
