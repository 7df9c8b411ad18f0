"""Print how often lexchunk's labels are right, and how often wrong, on folders of labelled documents.

    python -m benchmarks.structure FOLDER... [--sets NAME...] [--without-families]

A FOLDER holds docs/SET/FILE and probes.jsonl.gz, whose lines have set, doc (the FILE), kind, text and want.

    kind           the text...
    whole          is unbroken in one chunk
    body           is unbroken in a chunk of the body
    absent         is in no chunk
    footnote       is in the note whose label is `want`
    pinpoint       is in a section whose designation starts with `want`, in a chunk with a pinpoint
    heading        is under the title `want`, with no false heading below that and no contents page above
    row            is in a chunk with the value want[0], and with the header want[1] in its text or context
    page_label, line, speaker, opinion_part: is in a chunk that gives `want`
    case_name, court, date_filed, docket_number: no text; the document gives `want`, which may be null

A probe that is neither right nor wrong got no label, or a true one that is less precise.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.files import Row, print_table, read_rows
from benchmarks.labels import DOCUMENT_FIELDS, KINDS, Examiner, Verdict
from lexchunk import Config, Failure, families
from lexchunk.chunking import chunk_document
from lexchunk.documents import read_documents
from lexchunk.model.source import SourceDocument
from lexchunk.stages.normalize import normalize

OUTLINE_KINDS = ("pinpoint", "heading")

Tally = Counter[tuple[str, Verdict]]
"""How many probes of each kind had each verdict."""


class Results(NamedTuple):
    by_set: defaultdict[str, Tally]
    with_family: defaultdict[str, Tally]
    without_family: defaultdict[str, Tally]
    family_sizes: Counter[str]


def probes_by_file(folder: Path) -> dict[Path, list[Row]]:
    grouped = defaultdict(list)
    for probe in read_rows(folder / "probes.jsonl.gz"):
        if probe["kind"] not in KINDS:
            sys.exit(f"{folder / 'probes.jsonl.gz'} has a probe of the unknown kind {probe['kind']!r}: see --help")
        grouped[folder / "docs" / probe["set"] / probe["doc"]].append(probe)
    if missing := [path for path in grouped if not path.is_file()]:
        sys.exit(f"{missing[0]} has probes, but is not a file")
    return dict(sorted(grouped.items()))


def measure(files: dict[Path, list[Row]], *, without_families: bool) -> Results:
    results = Results(defaultdict(Counter), defaultdict(Counter), defaultdict(Counter), Counter())
    for path, probes in files.items():
        source = _read(path)
        tally = _tally(source, probes)
        results.by_set[path.parent.name] += tally
        if without_families and source and (name := _family_name(source)):
            others = tuple(family for family in families.FAMILIES if family is not getattr(families, name.upper()))
            with patch.object(families, "FAMILIES", others):
                results.without_family[name] += _tally(replace(source, doc_type=None), probes)
            results.with_family[name] += tally
            results.family_sizes[name] += 1
    return results


def _read(path: Path) -> SourceDocument | None:
    """The file's own document, without any attachments."""
    for item in read_documents(path, Config()):
        if isinstance(item, Failure):
            print(f"{path}: {item.message}", file=sys.stderr)
        elif item.doc_id == path.name:
            return item
    return None


def _tally(source: SourceDocument | None, probes: Sequence[Row]) -> Tally:
    examiner = source and Examiner(chunk_document(source, Config()))
    return Counter(
        (
            "fields" if probe["kind"] in DOCUMENT_FIELDS else probe["kind"],
            examiner.verdict(probe) if examiner else Verdict.SILENT,
        )
        for probe in probes
    )


def _family_name(source: SourceDocument) -> str | None:
    family = families.family_of(normalize(source).text, source.doc_type)
    names = (name.lower() for name, value in vars(families).items() if value is family)
    return next(names) if family in families.FAMILIES else None


def _cells(tally: Tally, *kinds: str) -> list[str]:
    """The number of probes of those kinds, or of all, and the shares that are right and wrong."""
    counts = Counter(verdict for kind, verdict in tally.elements() if kind in kinds or not kinds)
    total = counts.total()
    return [f"{total:,}", *(f"{counts[one] / total:.4f}" if total else "" for one in (Verdict.RIGHT, Verdict.WRONG))]


def _family_rows(results: Results) -> Iterator[list[str]]:
    groups = {f"{name} ({size})": [name] for name, size in sorted(results.family_sizes.items())}
    for label, names in (groups | {"all": list(results.family_sizes)}).items():
        used, unused = (
            sum((tallies[name] for name in names), Tally()) for tallies in (results.with_family, results.without_family)
        )
        for kind in OUTLINE_KINDS:
            if (cells := _cells(used, kind))[1]:
                yield [label, kind, *cells, *_cells(unused, kind)[1:]]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--sets", nargs="+", metavar="NAME", help="only these sets")
    parser.add_argument(
        "--without-families",
        action="store_true",
        help="also chunk each document as if its family had no file, and its markup declared no doc_type",
    )
    args = parser.parse_args(arguments)
    if unlabelled := [folder for folder in args.folders if not (folder / "probes.jsonl.gz").is_file()]:
        parser.error(f"{unlabelled[0]} holds no probes.jsonl.gz: see --help for the layout")
    labelled = {folder: probes_by_file(folder) for folder in args.folders}
    if unknown := set(args.sets or ()) - {path.parent.name for files in labelled.values() for path in files}:
        parser.error(f"no probe is in {' or '.join(sorted(unknown))}")

    shares = ["Probes", "Right", "Wrong"]
    for folder, files in labelled.items():
        chosen = {path: probes for path, probes in files.items() if not args.sets or path.parent.name in args.sets}
        results = measure(chosen, without_families=args.without_families)
        whole = sum(results.by_set.values(), Tally())
        by_kind = [[kind, *_cells(whole, kind)] for kind in sorted({kind for kind, _ in whole})]
        print_table(f"{folder}: {len(chosen)} documents", ["Kind", *shares], [*by_kind, ["all", *_cells(whole)]])
        by_set = [[name, *_cells(tally)] for name, tally in results.by_set.items()]
        print_table(f"{folder}, by set", ["Set", *shares], by_set)
        if args.without_families:
            headings = ["Family (documents)", "Kind", *shares, "Right without it", "Wrong without it"]
            print_table(f"{folder}, with each family switched off in turn", headings, _family_rows(results))


if __name__ == "__main__":
    main()
