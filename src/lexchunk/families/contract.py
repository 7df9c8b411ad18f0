"""Contracts, deeds, licences, policies and terms of use."""

import re

from lexchunk.families.family import Family
from lexchunk.families.naming import CONTRACT_NAMING
from lexchunk.layout.conventions.numbering import Numbering

CONTRACT = Family(
    name="contract",
    doc_type="contract",
    naming=CONTRACT_NAMING,
    numbering=Numbering(
        sign="§",
        cites_letters=True,
        opening=re.compile(r"T(?:his|HIS) .{3,200}?(?i: is (?:made|entered into|dated)).{0,150}?(?i: between| among)"),
        closings=(
            "now, therefore",
            "now therefore",
            "in witness whereof",
            "in witness thereof",
            "as witness",
            "executed as a deed",
            "[signature page",
            "done at ",
            "what is claimed",
        ),
    ),
)
