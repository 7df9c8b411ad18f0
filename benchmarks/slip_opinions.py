"""Checks page labels and `opinion_part` against the running header printed on each page of Supreme Court slip opinions.

    python -m benchmarks.slip_opinions FILE.jsonl.gz...

It reads the headers by rules of its own, which share nothing with the product's.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
from collections import Counter
from pathlib import Path

import lexchunk

PARTS = {
    "Syllabus": "syllabus",
    "Opinion of the Court": "majority",
    "Per Curiam": "majority",
    "dissenting": "dissent",
    "concurring": "concurrence",
}


def header_of(page: str) -> tuple[str | None, str | None]:
    """The number at either end of the page's first line, and the part that its next lines name."""
    lines = [line.strip() for line in page.split("\n") if line.strip()][:3]
    number = re.search(r"^(\d+)\s\s|\s\s(\d+)$", lines[0]) if lines else None
    heads = [" ".join(line.split()) for line in lines[1:] if len(line) < 70]
    part = next(
        (part for head in heads for words, part in PARTS.items() if re.search(rf"(^|J\., .*){words}", head)), None
    )
    return (number[1] or number[2] if number else None), part


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each disagreement")
    args = parser.parse_args()
    checked: Counter[str] = Counter()
    agreed: Counter[str] = Counter()
    for path in args.files:
        with gzip.open(path, "rt", encoding="utf-8") as records:
            for record in map(json.loads, records):
                headers = [header_of(page) for page in record["text"].split("\f")]
                for chunk in lexchunk.chunk_text(record["text"]).chunks:
                    label, part = headers[(chunk.page_start or 1) - 1]
                    for column, printed in (("page_label_start", label), ("opinion_part", part)):
                        if printed is not None:
                            checked[column] += 1
                            agreed[column] += getattr(chunk, column) == printed
                            if args.misses and getattr(chunk, column) != printed:
                                print(record["id"], chunk.page_start, column, getattr(chunk, column), "not", printed)
    for column, count in checked.items():
        print(f"{column}: {agreed[column]:,} of {count:,} chunks agree ({agreed[column] / count:.2%})")


if __name__ == "__main__":
    main()
