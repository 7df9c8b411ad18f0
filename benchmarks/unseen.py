"""Score labelled documents fold by fold, each with weights that were trained without its fold.

    python -m benchmarks.unseen DATA --weights FOLDER [--peers NAME...]

DATA/assorted is laid out as `benchmarks.structure` describes. Each probe also has a `fold`, and the names of the
English sets start with `en-`. FOLDER holds K.npz for each fold K:

    python -m training.train DATA --without-fold K --output FOLDER/K.npz

The guess at a document's type is learned too. Its weights for each fold are trained here, and kept in FOLDER.
Plain-text copies need poppler's pdftotext. A peer's Markdown headings give its paths, and Chonkie cuts its sections.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

import lexchunk
from benchmarks.files import Row, print_table
from benchmarks.labels import Verdict
from benchmarks.parsers import PARSERS, Parser
from benchmarks.peers import Chunker, add_peers_option, chonkie_chunker, versions
from benchmarks.structure import Tally, own_document, print_kinds, probes_by_file, shares, tally_of
from lexchunk import ChunkedDocument, Config, families
from lexchunk.families.guess import Guesser
from training import doc_types

Labelled = dict[Path, list[Row]]

KINDS_FOR_PEERS = ("path", "nearest heading", "whole", "absent")
_HEADING = re.compile(r"^(#{1,6}) +(.*)$", re.MULTILINE)
_TAG = re.compile(r"</?(?:br|mark|su[bp]|u)>|<!--[\w -]*-->|(?<=\])\(\w+:\S*\)")
"""HTML and the addresses of links, whose letters would count against a peer."""


def guessers_by_fold(data: Path, weights: Path, folds: Iterable[int]) -> dict[int, Guesser]:
    paths = {fold: weights / f"doc_types-{fold}.npz" for fold in folds}
    if untrained := [fold for fold, path in paths.items() if not path.exists()]:
        examples = list(doc_types.read_examples(data))
        for fold in untrained:
            np.savez_compressed(paths[fold], **doc_types.train([one for one in examples if one.fold != fold]))
    return {fold: Guesser(dict(np.load(path))) for fold, path in paths.items()}


def copies_of(path: Path) -> Iterator[tuple[str, Path | bytes, str]]:
    """The file, and for an English PDF its text: each with its group and its name."""
    is_english = path.parent.name.startswith("en-")
    yield "English" if is_english else "Other languages", path, path.name
    if is_english and path.suffix == ".pdf":
        command = ["pdftotext", "-q", "-layout", str(path.absolute()), "-"]
        yield "English PDFs as plain text", subprocess.check_output(command), f"{path.name}.txt"


def from_markdown(markdown: str, chunk: Chunker) -> ChunkedDocument:
    """A peer's document. Its first heading is taken for its title, which a path may hold at no cost."""
    blank = lexchunk.chunk_text("It is so ordered.")
    parts = ["", "", *_HEADING.split(_TAG.sub(" ", markdown))]
    chunks, titles = [], dict[int, str]()
    for marks, title, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if marks:
            titles = {level: above for level, above in titles.items() if level < len(marks)} | {len(marks): title}
        chunks += [replace(blank.chunks[0], text=one.text, section_path=tuple(titles.values())) for one in chunk(text)]
    return replace(blank, chunks=tuple(chunks), title=parts[4] if titles else None)


def compared_tally(document: ChunkedDocument | None, probes: Sequence[Row]) -> Tally:
    """`nearest heading` is `path` judged by its last title alone, for a parser that finds headings but not levels."""
    tally = tally_of(document, (probe for probe in probes if probe["kind"] in KINDS_FOR_PEERS))
    if document:
        chunks = tuple(replace(chunk, section_path=chunk.section_path[-1:]) for chunk in document.chunks)
        document = replace(document, chunks=chunks)
    nearest = tally_of(document, (probe for probe in probes if probe["kind"] == "path"))
    return tally + Counter({("nearest heading", verdict): count for (_, verdict), count in nearest.items()})


def score_peer(parse: Parser, pdfs: Labelled) -> Tally:
    tally, chunk = Tally(), chonkie_chunker()
    for path, probes in pdfs.items():
        try:
            document = from_markdown(parse(path), chunk)
        except Exception as error:  # Each parser has errors of its own.
            print(f"{path}: {error!r}", file=sys.stderr)
            document = None
        tally += compared_tally(document, probes)
    return tally


def wrong_in_least_sure_fifth(documents: Iterable[tuple[float, Tally]]) -> str:
    """Of each document's confidence and tally."""
    wrong = [tally["path", Verdict.WRONG] for _, tally in sorted(documents, key=lambda one: one[0])]
    return f"{sum(wrong[: round(len(wrong) / 5)])} of {sum(wrong)} wrong paths"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--weights", type=Path, required=True, metavar="FOLDER")
    add_peers_option(parser, list(PARSERS))
    args = parser.parse_args(arguments)
    peers, files = versions(parser, args.peers), probes_by_file(args.data / "assorted")
    weights = {probes[0]["fold"]: args.weights / f"{probes[0]['fold']}.npz" for probes in files.values()}
    if missing := [path for path in weights.values() if not path.is_file()]:
        parser.error(f"{missing[0]} is missing: see --help for the command that makes it")
    guessers = guessers_by_fold(args.data, args.weights, weights)
    pdfs = {path: files[path] for path in files if path.match("en-*/*.pdf")}

    groups, ours = defaultdict(list), Tally()
    for path, probes in files.items():
        fold = probes[0]["fold"]
        for group, file, name in copies_of(path):
            with patch.object(families, "shipped", return_value=guessers[fold]):
                document = own_document(file, name, Config(weights=str(weights[fold])))
            groups[group].append(((document and document.confidence) or 0, tally_of(document, probes)))
            if file in pdfs:
                ours += compared_tally(document, probes)
    for group, documents in groups.items():
        print_kinds(f"{group}: {len(documents)} documents", sum((tally for _, tally in documents), Tally()))
        print(f"\nThe fifth with the lowest confidence holds {wrong_in_least_sure_fifth(documents)}.")

    tallies = {f"lexchunk {lexchunk.__version__}": ours}
    tallies |= {label: score_peer(PARSERS[name](), pdfs) for name, label in peers.items()}
    rows = [
        [kind, shares(ours, kind)[0], *(" / ".join(shares(tally, kind)[1:]) for tally in tallies.values())]
        for kind in KINDS_FOR_PEERS
    ]
    print_table(f"{len(pdfs)} English PDFs, right / wrong", ["Kind", "Probes", *tallies], rows)


if __name__ == "__main__":
    main()
