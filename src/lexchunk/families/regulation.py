"""Regulations, executive orders, agencies' notices of them, and acts of the European Union."""

from lexchunk.families.family import Family
from lexchunk.families.naming import REGULATION_NAMING
from lexchunk.layout.conventions.numbering import Numbering

_EU_CLOSINGS = ("done at ", "this regulation shall be binding in its entirety")

REGULATION = Family(
    name="regulation",
    doc_type="regulation",
    naming=REGULATION_NAMING,
    numbering=Numbering(
        sign="§",
        closings=("signed by authority", "signed at ", "list of subjects", "[fr doc", "dated: ", *_EU_CLOSINGS),
        amended_titles=("[Amended]",),
    ),
)
