"""Print how often lexchunk's labels are right, and how often wrong, on folders of labelled documents.

    python -m benchmarks.structure FOLDER...

A FOLDER holds docs/SET/FILE and probes.jsonl.gz, whose lines have set, doc (the FILE), kind, text and want.

    kind           the text...
    whole          is unbroken in one chunk
    body           is unbroken in a chunk of the body
    note           is in a chunk of a note
    absent         is in no chunk
    footnote       is in the note whose label is `want`
    pinpoint       is in a section whose designation starts with `want`, in a chunk with a pinpoint;
                   or has no pinpoint, if `want` is empty
    path           has a section_path with the innermost heading of want["path"], and no false or stale title
    link           mentions a provision at letter want["at"], and links to want["designation"], or to none if empty
    heading        is under the title `want`, with no false heading below that and no contents page above
    row            is in a chunk with the value want[0], and with the header want[1] in its text or context
    page_label, line, speaker, opinion_part: is in a chunk that gives `want`
    case_name, citation, court, date_filed, doc_type, docket_number, title: no text; the document gives `want`

A probe that is neither right nor wrong got no label, or a true one that is less precise.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.files import Row, print_table, read_rows
from benchmarks.labels import DOCUMENT_FIELDS, KINDS, Examiner, Verdict
from lexchunk import ChunkedDocument, Config, Failure, chunk_file

Tally = Counter[tuple[str, Verdict]]
"""How many probes of each kind had each verdict."""


def probes_by_file(folder: Path) -> dict[Path, list[Row]]:
    if not (labels := folder / "probes.jsonl.gz").is_file():
        sys.exit(f"{folder} holds no probes.jsonl.gz: see --help for the layout")
    grouped = defaultdict(list)
    for probe in read_rows(labels):
        if probe["kind"] not in KINDS:
            sys.exit(f"{labels} has a probe of the unknown kind {probe['kind']!r}: see --help")
        grouped[folder / "docs" / probe["set"] / probe["doc"]].append(probe)
    if missing := [path for path in grouped if not path.is_file()]:
        sys.exit(f"{missing[0]} has probes, but is not a file")
    return dict(sorted(grouped.items()))


def own_document(file: Path | bytes, name: str, config: Config) -> ChunkedDocument | None:
    """The file's own document, without any attachments."""
    for item in chunk_file(file, config, name=name):
        if isinstance(item, Failure):
            print(f"{name}: {item.message}", file=sys.stderr)
        elif item.doc_id == name:
            return item
    return None


def tally_of(document: ChunkedDocument | None, probes: Iterable[Row]) -> Tally:
    examiner = document and Examiner(document)
    return Counter(
        (
            "fields" if probe["kind"] in DOCUMENT_FIELDS else probe["kind"],
            examiner.verdict(probe) if examiner else Verdict.SILENT,
        )
        for probe in probes
    )


def shares(tally: Tally, *kinds: str) -> list[str]:
    """The number of probes of those kinds, or of all, and the shares that are right and wrong."""
    counts = Counter(verdict for kind, verdict in tally.elements() if kind in kinds or not kinds)
    total = counts.total()
    return [f"{total:,}", *(f"{counts[one] / total:.4f}" if total else "" for one in (Verdict.RIGHT, Verdict.WRONG))]


def print_kinds(title: str, tally: Tally) -> None:
    rows = [[kind, *shares(tally, kind)] for kind in sorted({kind for kind, _ in tally})]
    print_table(title, ["Kind", "Probes", "Right", "Wrong"], rows)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    labelled = {folder: probes_by_file(folder) for folder in parser.parse_args(arguments).folders}
    for folder, files in labelled.items():
        if any("fold" in probe for probes in files.values() for probe in probes):
            parser.error(f"the shipped weights were trained on {folder}: score it with benchmarks.unseen")
    for folder, files in labelled.items():
        by_set: dict[str, Tally] = defaultdict(Counter)
        for path, probes in files.items():
            by_set[path.parent.name] += tally_of(own_document(path, path.name, Config()), probes)
        print_kinds(f"{folder}: {len(files)} documents", sum(by_set.values(), Tally()))
        rows = [[name, *shares(tally)] for name, tally in by_set.items()]
        print_table(f"{folder}, by set", ["Set", "Probes", "Right", "Wrong"], rows)


if __name__ == "__main__":
    main()
