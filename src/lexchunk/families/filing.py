"""What a party files with a court: complaints, motions and briefs."""

import re

from lexchunk.families.family import Family
from lexchunk.families.papers import PAPERS
from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.conventions.numbering import Numbering

FILING = Family(
    name="filing",
    doc_type="filing",
    courts=Courts(PAPERS),
    numbering=Numbering(sign="¶", closings=("dated:", "all of which is respectfully"), relief=re.compile("WHEREFORE,")),
)
