"""Judgments of UK, Canadian, Australian, Indian and European courts."""

import re

from lexchunk.families.family import Family, Sign
from lexchunk.layout.conventions.numbering import Numbering

JUDGMENT = Family(
    doc_type="opinion",
    signs=(
        Sign(7, "neutral citation|reasons for judgment|reasons for decision|advocate general", within=2500),
        Sign(3, re.compile(r"\d\d\d\d(?:\] [a-z]{2,8}| (?:scc|[a-z]{2}(?:ca|sc|qb|kb)|fca?|insc)) \d"), within=800),
        Sign(5, "court of justice|court of canada|court of india|court of australia|of judicature|tribunal", 600),
        Sign(3, "lord justice|lady justice|mr justice|mrs justice|coram|hearing date|instructed by"),
        Sign(2, "judgment|j u d g m e n t", within=3000),
        Sign(1, "appellant|claimant|applicant", within=3000),
    ),
    numbering=Numbering(sign="¶"),
)
