"""Regulations, directives and decisions of the European Union."""

import re

from lexchunk.families.family import Family, Sign
from lexchunk.families.naming import EU_NAMING
from lexchunk.layout.conventions.numbering import Numbering

EU_ACT = Family(
    doc_type="regulation",
    signs=(
        Sign(3, re.compile(r"(?:regulation|directive|decision) (?:\([a-z, ]{2,14}\) )?(?:no )?\d+/\d+"), within=400),
        Sign(3, re.compile(r"^(?:\w+ ){0,3}(?:regulation \(e[uc]\)|directive (?:\(eu\)|\d+/\d+/e))"), within=60),
        Sign(5, "having regard to the treaty", within=2000),
        Sign(3, "whereas: (1)|whereas:(1)"),
        Sign(2, "official journal of the european", within=400),
    ),
    naming=EU_NAMING,
    numbering=Numbering(sign="§", closings=("done at ", "this regulation shall be binding in its entirety")),
)
