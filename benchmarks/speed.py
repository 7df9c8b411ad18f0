"""Time each of lexchunk's interfaces beside the fastest peer, on one document and on many. Linux and macOS.

    python -m benchmarks.speed DATA [--only INTERFACE...] [--formats NAME...] [--sizes small|large...] [--rounds N]

DATA holds corpus/*.jsonl.gz, whose lines have a `text`, and the files that `benchmarks.inputs` lists.
Every measurement is a process of its own. A command's CPU includes start-up; a library's is taken after a warm-up.
Each round runs lexchunk and then its peer, and the round with the median ratio is shown.
`workers` compares one worker with two, and `memory` the corpus with ten copies of it.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from benchmarks.files import print_table
from benchmarks.inputs import lay_out
from benchmarks.workloads import QUERY

ROOT = Path(__file__).resolve().parent.parent
RSS_UNIT = 1 if sys.platform == "darwin" else 1024
RUN_PEERS = {
    **dict.fromkeys(("JSONL", "CSV", "Parquet", "text"), "chonkie to Parquet"),
    "PDF": "liteparse",
    **dict.fromkeys(("Word", "HTML", "XML", "Markdown", "mail"), "xberg"),
}
LIBRARY_PEERS = {
    "chunk_text": {"JSONL": "chonkie"},
    "chunk_file": {"PDF": "liteparse", "Word": "xberg", "HTML": "xberg"},
    "ChunkDocuments": {"text": "chonkie in Beam"},
    "ChunkFiles": {"Word": "xberg in Beam"},
}
ON_AN_OUTPUT = {
    "changes": (["--since=0"], "duckdb to JSON"),
    "verify": ([], None),
    "search": ([QUERY], "sqlite, with indexing"),
    "show": (["--doc=0/0"], "duckdb, one document"),
}
"""Each command's arguments, and its peer."""
INTERFACES = ("run", *LIBRARY_PEERS, "re-run", *ON_AN_OUTPUT, "workers", "memory")
CORPUS_COPIES = "4"
"""For `run` on JSON Lines, so that start-up counts for little."""


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


class Pair(NamedTuple):
    interface: str
    input: str
    ours: Callable[[], Cost]
    peer: str | None
    theirs: Callable[[], Cost] | None


def measure(*command: str | Path, prints_cpu: bool = False) -> Cost:
    """Run a module. CPU is that of all its processes, and memory that of the largest."""
    with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-m", *command], cwd=ROOT, stdout=printed, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        printed.seek(0)
        log.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(map(str, command))} ended with {process.returncode}:\n{log.read()}")
        cpu = float(printed.readlines()[-1]) if prints_cpu else usage.ru_utime + usage.ru_stime
    return Cost(cpu, wall, usage.ru_maxrss * RSS_UNIT / 1e6)


class Bench:
    """Makes each input when it is first needed, in a scratch folder."""

    def __init__(self, data: Path, scratch: Path) -> None:
        self._data, self._scratch = data, scratch
        self._labels: dict[Path, str] = {}

    def input(self, kind: str, size: str) -> tuple[Path, str]:
        if (folder := self._scratch / f"{kind}-{size}") not in self._labels:
            # This process must stay small, as a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
                self._labels[folder] = pool.submit(lay_out, self._data, kind, size, folder).result()
        return folder, self._labels[folder]

    def run(self, folder: Path, workers: int = 1, *, afresh: bool = True) -> Cost:
        if afresh:
            shutil.rmtree(f"{folder}.out", ignore_errors=True)
        return measure("lexchunk", "run", folder, f"--output={folder}.out", f"--workers={workers}")

    def output(self, folder: Path) -> Path:
        if not (output := Path(f"{folder}.out")).exists():
            self.run(folder, workers=2)
        return output

    def run_after_edit(self, folder: Path) -> Cost:
        with (folder / "0.txt").open("a", encoding="utf-8") as file:
            file.write("\nIt is so ordered.\n")
        return self.run(folder, afresh=False)

    def workload(self, name: str | None, source: Path, *warm_up: Path) -> Callable[[], Cost] | None:
        command = ("benchmarks.workloads", name, source, self._scratch / "written", *warm_up)
        return partial(measure, *command, prints_cpu=bool(warm_up)) if name else None

    def pairs(self, interface: str, formats: Sequence[str], size: str) -> Iterator[Pair]:
        if interface == "run":
            for kind in formats:
                folder, label = self.input(kind, CORPUS_COPIES if (kind, size) == ("JSONL", "large") else size)
                peer = RUN_PEERS[kind]
                yield Pair(interface, label, partial(self.run, folder), peer, self.workload(peer, folder))
        elif interface in LIBRARY_PEERS:
            for kind, peer in LIBRARY_PEERS[interface].items():
                if kind in formats:
                    (folder, label), (warm_up, _) = self.input(kind, size), self.input(kind, "warm-up")
                    ours, theirs = (self.workload(name, folder, warm_up) for name in (interface, peer))
                    yield Pair(interface, label, ours, peer, theirs)
        elif interface == "re-run":
            (folder, label), peer = self.input("text", size), RUN_PEERS["text"]
            self.output(folder)
            theirs = self.workload(peer, folder)
            yield Pair("re-run, unchanged", label, partial(self.run, folder, afresh=False), peer, theirs)
            yield Pair("re-run, one edited", label, partial(self.run_after_edit, folder), peer, theirs)
        elif interface in ON_AN_OUTPUT:
            (folder, label), (arguments, peer) = self.input("JSONL", size), ON_AN_OUTPUT[interface]
            ours = partial(measure, "lexchunk", interface, self.output(folder), *arguments)
            yield Pair(interface, label, ours, peer, self.workload(peer, self.output(folder)))


def timed(pair: Pair, rounds: int) -> list[str]:
    runs = [(pair.ours(), pair.theirs and pair.theirs()) for _ in range(rounds)]
    ours, theirs = sorted(runs, key=lambda run: run[0].cpu / (run[1].cpu if run[1] else 1))[(rounds - 1) // 2]
    compared = [pair.peer, f"{theirs.cpu:.4g}", f"{ours.cpu / theirs.cpu:.2f}"] if theirs else [""] * 3
    row = [pair.interface, pair.input, f"{ours.cpu:.4g}", f"{ours.megabytes:.0f}", *compared]
    print(*row, sep="; ", file=sys.stderr)  # The whole table takes many minutes.
    return row


def compare_jobs(bench: Bench, title: str, jobs: Sequence[tuple[str, int]]) -> None:
    """Each job has a size and a number of workers."""
    rows = []
    for size, workers in jobs:
        folder, label = bench.input("JSONL", size)
        rows.append([label, str(workers), *(f"{figure:.1f}" for figure in bench.run(folder, workers))])
    print_table(title, ["Input", "Workers", "CPU s", "Wall s", "Peak MB"], rows)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--formats", nargs="+", choices=RUN_PEERS, default=list(RUN_PEERS))
    parser.add_argument("--sizes", nargs="+", choices=("small", "large"), default=("small", "large"))
    parser.add_argument("--rounds", type=int, choices=range(1, 100), default=1, metavar="N")
    args = parser.parse_args(arguments)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy's idle threads would count as CPU.

    with tempfile.TemporaryDirectory() as scratch:
        # An installed package has bytecode. Where an installer left it out, the first run makes it.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = f"{scratch}/bytecode"
        bench = Bench(args.data.resolve(), Path(scratch))
        for pair in (pair for name in args.only for pair in bench.pairs(name, args.formats, "small")):
            for warm_up in filter(None, (pair.ours, pair.theirs)):
                warm_up()
        for size in args.sizes:
            pairs = (pair for interface in args.only for pair in bench.pairs(interface, args.formats, size))
            if rows := [timed(pair, args.rounds) for pair in pairs]:
                headings = ["Interface", "Input", "CPU s", "Peak MB", "Peer", "Its CPU s", "Ratio"]
                print_table(f"{size.capitalize()} inputs", headings, rows)
        if "workers" in args.only:
            compare_jobs(bench, "Workers", [(CORPUS_COPIES, 1), (CORPUS_COPIES, 2)])
        if "memory" in args.only:
            compare_jobs(bench, "Memory", [("large", 2), ("10", 2)])


if __name__ == "__main__":
    main()
