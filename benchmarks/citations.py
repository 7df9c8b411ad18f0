"""Sets `lexchunk run --citations` beside eyecite alone on the raw text.

python -m benchmarks.citations OPINIONS.jsonl.gz ... [--every N]
"""

from __future__ import annotations

import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.files import read_rows
from lexchunk import read_table

SHORT_FORM = re.compile(r"^[Ii](?:bi)?d\.|\bsupra\b|\bat\s")


def eyecite_alone(texts: Sequence[str]) -> tuple[Counter[str], float]:
    start = time.process_time()
    from eyecite import get_citations, resolve_citations
    from eyecite.models import FullCitation

    counts: Counter[str] = Counter()
    for text in filter(str.strip, texts):
        for citations in resolve_citations(get_citations(text)).values():
            # `591 U. S. ___` names no page yet, so it can be no one's target.
            if citations[0].groups.get("page", "") is not None:
                counts.update("full" if isinstance(one, FullCitation) else "short" for one in citations)
    return counts, time.process_time() - start


def whole_job(texts: Sequence[str]) -> tuple[Counter[str], float]:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "opinions.jsonl"), Path(folder, "out")
        source.write_text("".join(json.dumps({"id": str(n), "text": text}) + "\n" for n, text in enumerate(texts)))
        command = [sys.executable, "-m", "lexchunk", "run", source, "-o", output, "--citations", "--workers=1"]
        subprocess.run(command, check=True, capture_output=True)
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        documents = read_table(output, "documents", columns=["doc_id", "text"]).to_pydict()
        chunks = read_table(output, "chunks", columns=["doc_id", "links"]).to_pylist()
    by_id = dict(zip(documents["doc_id"], documents["text"], strict=True))
    # Overlapping chunks share links, and `42 U.S.C. § 1983` has one for its title too: each citation counts once.
    places = {
        (chunk["doc_id"], link["start_char"], link["end_char"])
        for chunk in chunks
        for link in chunk["links"]
        if link["kind"] == "citation" and not link["target"].endswith(("U.S.C.", "C.F.R."))
    }
    return Counter("short" if SHORT_FORM.search(by_id[doc][start:end]) else "full" for doc, start, end in places), cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="JSON lines with a `text` field")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take one document in N")
    args = parser.parse_args()
    texts = [row["text"] for path in args.files for row in read_rows(path)][:: args.every]
    print(f"{len(texts):,} documents, {sum(map(len, texts)):,} characters\n")
    print("| | Full citations | Short forms resolved | CPU s |\n|---|--:|--:|--:|")
    for name, measure in (("lexchunk, the whole job", whole_job), ("eyecite alone", eyecite_alone)):
        counts, cpu = measure(texts)
        print(f"| {name} | {counts['full']:,} | {counts['short']:,} | {cpu:.1f} |")


if __name__ == "__main__":
    main()
