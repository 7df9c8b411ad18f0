"""Letters, mail and memoranda."""

from lexchunk.families.family import Family
from lexchunk.families.naming import CORRESPONDENCE_NAMING
from lexchunk.layout.conventions.numbering import Numbering

CORRESPONDENCE = Family(
    name="correspondence",
    doc_type="correspondence",
    naming=CORRESPONDENCE_NAMING,
    numbering=Numbering(sign="¶", closings=("sincerely", "yours ", "very truly yours", "kind regards")),
)
