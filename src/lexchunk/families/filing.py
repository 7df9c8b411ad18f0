"""What a party files with a court: complaints, motions and briefs."""

import re

from lexchunk.families.family import Family, Sign
from lexchunk.families.papers import FILING_TITLE, PAPERS
from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.conventions.numbering import Numbering

FILING = Family(
    doc_type="filing",
    signs=(
        Sign(2, "court", within=1500),
        Sign(1, "attorney for|attorneys for|counsel for|solicitors for", within=2500),
        Sign(3, "brief of |factum|’s brief|'s brief|opening brief|reply brief|skeleton argument", within=800),
        Sign(4, "jury trial demanded|demand for jury|points and authorities", 1500),
        Sign(2, "in support of|in opposition to", within=1000),
        Sign(4, "comes now|come now|by and through|undersigned counsel|please take notice|as follows upon", 2500),
        Sign(4, "respectfully submit|respectfully move|respectfully request|hereby move"),
        Sign(
            4,
            "hereby complain|alleges as follows|and alleges",
        ),
        Sign(2, "duly sworn|penalty of perjury|make oath|solemnly affirm", within=1500),
        Sign(4, "table of authorities|table of citations|table of cases"),
        Sign(2, "information and belief|at all relevant times|at all times relevant", times=2),
        Sign(2, "bar no.|bar number|sbn |pro hac vice", within=1000),
    ),
    title=FILING_TITLE,
    courts=Courts(PAPERS),
    numbering=Numbering(sign="¶", closings=("dated:", "all of which is respectfully"), relief=re.compile("WHEREFORE,")),
)
