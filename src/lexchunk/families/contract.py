"""Contracts, deeds, licences, policies and terms of use."""

import re

from lexchunk.families.family import Family, Sign
from lexchunk.families.naming import CONTRACT_NAMING
from lexchunk.layout.conventions.numbering import Numbering

_NAMES_ITSELF = (
    "this agreement|the agreement|this contract|this lease|this licen|this deed|this guarant|this indenture"
    "|these terms|this policy|privacy policy"
)

CONTRACT = Family(
    doc_type="contract",
    signs=(
        Sign(2, re.compile(r"this (?:[\w&,/-]+ ){0,7}?(?:agreement|contract|lease|amendment|addendum|deed)\b"), 2500),
        Sign(2, "agreement", within=300),
        Sign(3, _NAMES_ITSELF, times=3),
        Sign(2, "hereby grant|licensor|guarantor|lessor|grantor", times=2),
        Sign(2, "confidential information|personal information|personal data", times=3),
        Sign(3, "offer letter|non-disclosure|non disclosure|nondisclosure", within=150),
        Sign(-6, "form 8-k|form 10-|schedule 14a", within=600),
        Sign(1, "between", within=2000),
        Sign(2, "entered into|by and between|by and among|dated as of|effective date", within=2500),
        Sign(2, "agree as follows|now, therefore|now therefore|witnesseth|it is agreed|hereby agree"),
        Sign(3, "privacy policy|privacy notice|privacy statement|terms of use|terms of service", within=400),
        Sign(2, "terms and conditions", within=1500),
        Sign(1, " shall | will ", times=5),
    ),
    title=re.compile(
        r"(?:\S+ +){0,9}?(?:AGREEMENT|CONTRACT|LEASE|LICEN[CS]E|DEED|GUARANTY|INDENTURE|TERMS OF (?:USE|SERVICE))\b"
    ),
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
