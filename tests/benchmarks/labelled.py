"""Writes labelled data as the benchmarks read it, and reads the tables that they print."""

import gzip
import json

SEAM = "The tenant paid the rent on the first day of every month for two years and then stopped without notice."
OTHER = "A jury heard the evidence over three days in March, and it found for the landlord on every count."


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def write_set(folder, name, content, probes):
    """One document in the set `cases`, with probes of (kind, text, want)."""
    (folder / "docs/cases").mkdir(parents=True)
    (folder / "docs/cases" / name).write_bytes(content)
    rows = [{"set": "cases", "doc": name, "kind": kind, "text": text, "want": want} for kind, text, want in probes]
    write(folder / "probes.jsonl.gz", rows)


def table_rows(printed):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in printed.splitlines() if "|" in line]
