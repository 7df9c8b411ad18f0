"""Print lexchunk's accuracy beside its peers', on a folder of labelled data.

    python -m benchmarks.accuracy DATA [--peers NAME...] [--only FIGURES...]

DATA may hold any of these. The files are JSON lines with the fields shown.

    sentences/NAME.jsonl.gz      text, sentences: [[start, end]]
    cases/NAME.jsonl             text, sentences: [string]
    pages/NAME_docs.jsonl.gz     id, text
    pages/pdf/*.pdf
    pages/probes.jsonl.gz        set, doc, kind, text
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import lexchunk
from benchmarks import retrieval, scoring
from benchmarks.files import Row, print_table, read_rows
from benchmarks.parsers import bare_text
from benchmarks.peers import PEERS, Chunker, Splitter, add_peers_option, versions

OF_SPLITTERS = {"sentences": scoring.sentences, "cases": scoring.cases}


def our_splitter() -> Splitter:
    detector = lexchunk.SentenceBoundaryDetector()
    return lambda text: [(found.start, found.end) for found in detector.get_boundaries(text)]


def our_job(inputs: Sequence[Path]) -> dict[str, list[Row]]:
    with tempfile.TemporaryDirectory() as scratch:
        output = str(Path(scratch, "out"))
        command = [sys.executable, "-m", "lexchunk", "run", *map(str, inputs), "--output", output]
        if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
            sys.exit(f"lexchunk run failed:\n{done.stderr}")
        rows = lexchunk.read_table(output, "chunks").to_pylist()
    chunks = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["start_char"]):
        chunks[row["doc_id"]].append(row)
    return dict(chunks)


def peer_job(chunk: Chunker, inputs: Sequence[Path]) -> dict[str, list[Row]]:
    return {doc_id: retrieval.peer_rows(chunk, text) for path in inputs for doc_id, text in _texts(path)}


def _texts(path: Path) -> Iterator[tuple[str, str]]:
    """These peers don't read PDF, so each gets the bare text. `benchmarks.unseen` has those that do."""
    if path.suffix == ".pdf":
        yield path.name, bare_text(path)
    else:
        yield from ((row["id"], row["text"]) for row in read_rows(path))


def score(what: str, data: Path, peers: dict[str, str]) -> dict[str, scoring.Figures]:
    """The figures of lexchunk and of each peer that can do the work, by label."""
    ours = f"lexchunk {lexchunk.__version__}"
    if what in OF_SPLITTERS:
        splitters = {label: build() for name, label in peers.items() if (build := PEERS[name].splitter)}
        return {label: OF_SPLITTERS[what](data, split) for label, split in {ours: our_splitter(), **splitters}.items()}
    chunkers = {label: make() for name, label in peers.items() if (make := PEERS[name].chunker)}
    jobs: dict[str, scoring.Job] = {label: partial(peer_job, chunk) for label, chunk in chunkers.items()}
    return {label: scoring.pages(data, job) for label, job in {ours: our_job, **jobs}.items()}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    everything = [*OF_SPLITTERS, "pages"]
    parser.add_argument("--only", nargs="+", choices=everything, default=everything, help="which figures to measure")
    add_peers_option(parser, list(PEERS))
    args = parser.parse_args(arguments)
    peers = versions(parser, args.peers)

    measured = False
    for what in args.only:
        results = score(what, args.data, peers)
        if names := list(next(iter(results.values()))):
            rows = [[name, *(_cell(figures[name]) for figures in results.values())] for name in names]
            print_table(what.capitalize(), ["Figure", *results], rows)
            measured = True
    if not measured:
        parser.error(f"{args.data} holds no labelled data for {', '.join(args.only)}: see --help for the layout")


def _cell(value: float) -> str:
    return str(value) if isinstance(value, int) else f"{value:.4f}"


if __name__ == "__main__":
    main()
