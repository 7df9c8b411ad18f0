"""The invented documents from which 0.4.0 wrote `format-1.2/`, in two runs: the second added `order.txt`."""

from tests.pipelines.support import jsonl, records, text_on, zipped

FOLDER = "/tmp/corpus"
LEASE = """LEASE AGREEMENT

1. Definitions

1.1 "Rent" means the sum of 900 dollars, payable on the first day of each month of the term.

2. Payment

2.1 The tenant shall pay the Rent without set-off, subject to Section 1.1 and to any statute that applies.
\f2.2 A late payment bears interest at five per cent a year until it is made in full to the landlord.

- 2 -
"""
FILES = {
    "leases/harbour.txt": LEASE.encode(),
    "a.jsonl": jsonl(records("a", 8)) + b"{broken\n",
    "fixes.jsonl": jsonl([("a1", text_on("a correction", "costs"))]),
    "filings.zip": zipped({"brief.txt": text_on("standing")}),
    "sheet.csv": b"doc_id,acl,court\nleases/harbour.txt,everyone,\na0,partners,ca1\n",
    "order.txt": text_on("the order").encode(),
}
