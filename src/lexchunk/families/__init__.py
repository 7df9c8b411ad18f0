"""The kinds of document, one file each."""

from lexchunk.families.contract import CONTRACT
from lexchunk.families.us_opinion import US_OPINION

GENERAL = US_OPINION._replace(doc_type=None, numbering=CONTRACT.numbering)
"""For a document of no known kind, which may have the habits of any."""
