"""Contracts."""

from lexchunk.families.family import Family
from lexchunk.layout.conventions.numbering import Numbering

CONTRACT = Family(
    doc_type="contract",
    numbering=Numbering(
        closings=("IN WITNESS WHEREOF", "In Witness Whereof", "In witness whereof", "IN WITNESS THEREOF")
    ),
)
