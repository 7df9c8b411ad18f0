"""Writes labelled data as the benchmarks read it, and reads the tables that they print."""

import gzip
import json

SEAM = "The tenant paid the rent on the first day of every month for two years and then stopped without notice."
OTHER = "A jury heard the evidence over three days in March, and it found for the landlord on every count."
LEASE = f"""LEASE AGREEMENT

This Agreement is made by and between Ames and Bolt. Now, therefore, the parties agree as follows:

1. Rent. {SEAM}

2. Disputes. {OTHER}

3. Notices. Each notice must be in writing, and must be sent to the address that the other party last gave.
"""


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def write_set(folder, name, content, probes, set_name="cases", **shared):
    """One document, with probes of (kind, text, want)."""
    (folder / "docs" / set_name).mkdir(parents=True)
    (folder / "docs" / set_name / name).write_bytes(content)
    shared |= {"set": set_name, "doc": name}
    write(
        folder / "probes.jsonl.gz", [shared | {"kind": kind, "text": text, "want": want} for kind, text, want in probes]
    )


def table_rows(printed):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in printed.splitlines() if "|" in line]
