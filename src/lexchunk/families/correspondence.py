"""Letters, mail and memoranda."""

import re

from lexchunk.families.family import Family, Sign
from lexchunk.families.naming import CORRESPONDENCE_NAMING
from lexchunk.layout.conventions.numbering import Numbering

CORRESPONDENCE = Family(
    doc_type="correspondence",
    signs=(
        Sign(4, re.compile(r"dear (?:m[rs]s?\b|dr\b|sirs?\b|madam|judge|counsel|[a-z]+[,:])"), within=1200),
        Sign(4, re.compile(r"from: .{3,300}? (?:subject|re): "), within=800),
    ),
    naming=CORRESPONDENCE_NAMING,
    numbering=Numbering(sign="¶", closings=("sincerely", "yours ", "very truly yours", "kind regards")),
)
