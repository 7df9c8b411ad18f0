"""Regulations, executive orders and agencies' notices of them."""

import re

from lexchunk.families.family import Family, Sign
from lexchunk.families.naming import REGULATION_NAMING
from lexchunk.layout.conventions.numbering import Numbering

REGULATION = Family(
    doc_type="regulation",
    signs=(
        Sign(4, re.compile(r"§ ?\d+\.\d+ [a-z]"), within=600),
        Sign(3, re.compile(r"^(?:sub)?part [\da-z]+ ?[—–-]"), within=20),
        Sign(2, "this part|this subpart", times=2),
        Sign(5, "these regulations", times=2),
        Sign(8, "regulations may be cited|rules may be cited|order may be cited|the annexed|following regulations"),
        Sign(8, re.compile(r"agency: .{3,300}? action: "), within=1500),
        Sign(5, "federal register /|federal register/|statutory instrument|statutory rule", within=300),
        Sign(5, "by the authority vested in me|in exercise of the powers", within=2000),
        Sign(4, re.compile(r"agency: .{3,300}? summary: |\[(?:release|docket) no\."), within=500),
        Sign(5, "executive order", within=20),
        Sign(1, " cfr ", times=2),
    ),
    naming=REGULATION_NAMING,
    numbering=Numbering(
        sign="§",
        closings=("signed by authority", "signed at ", "list of subjects", "[fr doc", "dated: "),
        amended_titles=("[Amended]",),
    ),
)
