"""What a party files with a court: complaints, motions and briefs."""

import re

from lexchunk.families.family import Family, Sign
from lexchunk.layout.conventions.numbering import Numbering

FILING = Family(
    doc_type="filing",
    signs=(
        Sign(2, "court", within=1500),
        Sign(1, " v. | vs. | vs | v |versus|in re |between:", within=3000),
        Sign(1, "attorney for|attorneys for|counsel for|solicitors for", within=2500),
        Sign(4, "brief for |brief of |factum|’s brief|'s brief|opening brief|reply brief|skeleton argument", 800),
        Sign(4, "complaint for |complaint and |jury trial demanded|demand for jury|points and authorities", 1500),
        Sign(4, re.compile(r"(?:memorandum|brief|declaration|affidavit)(?: of law)? in (?:support|opposition)"), 1000),
        Sign(4, "comes now|come now|by and through|undersigned counsel|please take notice|as follows upon", 2500),
        Sign(4, "respectfully submit|respectfully move|respectfully request|hereby move|files this|hereby complain"),
        Sign(4, "table of authorities|table of citations|table of cases"),
        Sign(2, "information and belief|at all relevant times|at all times relevant", times=2),
        Sign(2, "bar no.|bar number|sbn |pro hac vice", within=1000),
    ),
    numbering=Numbering(sign="¶", closings=("respectfully submitted", "dated:", "all of which is respectfully")),
)
