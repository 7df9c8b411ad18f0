"""Time the whole lexchunk job beside its peers, on a folder of documents. Linux and macOS.

    python -m benchmarks.speed FOLDER [--repeat N] [--peers NAME...] [--workers N...] [--rounds N] [--jobs-only]
    python -m benchmarks.speed FOLDER --pdfs [--repeat N] [--rounds N]

Each job is a process of its own, start-up included, that reads the same gzipped JSON lines and writes Parquet.
With --pdfs, the job reads the PDFs themselves with one worker, beside pdfium's bare text extraction.
"""

from __future__ import annotations

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple, TypeVar

from benchmarks import timing
from benchmarks.files import print_table
from benchmarks.peers import PEERS, add_peers_option, versions
from lexchunk import __version__

T = TypeVar("T")
ROOT = Path(__file__).resolve().parent.parent
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    chunks: int


def measure(command: Sequence[str]) -> Cost:
    """Run a command that takes its output folder last. CPU is that of all its processes, memory that of the largest."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+", errors="replace") as log:
        output = Path(scratch, "out")
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-m", *command, output], cwd=ROOT, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read()}")
        chunks = apart(timing.count_chunks, output)
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * RSS_UNIT / 1e6, chunks)


def apart(function: Callable[..., T], *arguments: object) -> T:
    """Call in a fresh process. This one must stay small, as a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def compare_jobs(corpus: Path, peers: dict[str, str], workers: Sequence[int], rounds: int) -> dict[int, Cost]:
    """Print the table of whole jobs, and return ours by number of workers."""
    ours = {count: f"lexchunk {__version__}, {count} worker{'s' * (count > 1)}" for count in workers}
    commands = {
        **{ours[count]: ["lexchunk", "run", str(corpus), "--workers", str(count), "--output"] for count in workers},
        **{label: ["benchmarks.baseline", name, str(corpus)] for name, label in peers.items()},
        "no chunking": ["benchmarks.baseline", "none", str(corpus)],
    }
    runs: dict[str, list[Cost]] = {label: [] for label in commands}
    for label in list(commands) * rounds:
        print(f"Running {label}", file=sys.stderr)
        runs[label].append(measure(commands[label]))
    costs = {label: sorted(costs)[(rounds - 1) // 2] for label, costs in runs.items()}

    unit = next(iter(peers.values()), "no chunking")
    rows = [
        [label, f"{cpu:.1f}", f"{cpu / costs[unit].cpu:.2f}", f"{wall:.1f}", f"{megabytes:.0f}", f"{chunks:,}"]
        for label, (cpu, wall, megabytes, chunks) in costs.items()
    ]
    print_table(
        "Whole jobs; memory is that of the largest process",
        ["Job", "CPU s", f"CPU / {unit}", "Wall s", "Peak MB", "Chunks"],
        rows,
    )
    return {count: costs[ours[count]] for count in workers}


def show_stages(corpus: Path, whole: Cost) -> None:
    seconds = apart(timing.time_stages, corpus)
    seconds["the rest: start-up, Beam, planning, commit"] = max(whole.cpu - sum(seconds.values()), 0)
    rows = [[name, f"{cpu:.2f}", f"{cpu / sum(seconds.values()):.0%}"] for name, cpu in seconds.items()]
    print_table("lexchunk by stage, timed in a separate pass", ["Stage", "CPU s", "Share"], rows)


def compare_sentences(corpus: Path, size: timing.CorpusSize, repeat: int, peers: dict[str, str]) -> None:
    labels = {"lexchunk": "lexchunk get_boundaries"}
    if "nupunkt" in peers:
        labels["nupunkt"] = f"{peers['nupunkt']} sentence_spans"
    rows = []
    for name, label in labels.items():
        chars, cpu, median, worst = apart(timing.time_sentences, corpus, size, repeat, name)
        rows.append([label, f"{chars:,}", f"{cpu:.2f}", f"{median:.1f}", f"{worst:.1f}"])
    print_table("Sentences alone", ["Splitter", "Characters", "CPU s", "10 KB, median ms", "10 KB, worst ms"], rows)


def compare_pdfs(pdfs: Sequence[Path], rounds: int) -> None:
    """Each round times both, one after the other, so that a busy spell of the machine affects them alike."""
    with tempfile.TemporaryDirectory() as corpus:
        for number, path in enumerate(pdfs):
            shutil.copyfile(path, Path(corpus, f"{number}.pdf"))
        runs = []
        for _ in range(rounds):
            pages, bare = apart(timing.time_bare_text, pdfs)
            if not pages:
                sys.exit(f"pdfium can open none of the PDFs, such as {pdfs[0]}")
            job = measure(["lexchunk", "run", corpus, "--workers", "1", "--output"])
            runs.append((job.cpu / bare, bare, job))
    _, bare, job = sorted(runs)[(rounds - 1) // 2]
    costs = [("pdfium, text alone", bare, ""), (f"lexchunk {__version__}, 1 worker", job.cpu, f"{job.megabytes:.0f}")]
    rows = [[label, f"{cpu:.2f}", f"{cpu / bare:.2f}", f"{1000 * cpu / pages:.1f}", peak] for label, cpu, peak in costs]
    print_table(f"{len(pdfs):,} PDFs, {pages:,} pages", ["Job", "CPU s", "CPU / pdfium", "ms a page", "Peak MB"], rows)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="documents in any format that lexchunk reads")
    parser.add_argument("--repeat", type=positive, default=1, metavar="N", help="copies of them, under fresh ids")
    parser.add_argument("--workers", type=positive, nargs="+", default=[1, 2], metavar="N", help="default: 1 2")
    parser.add_argument("--rounds", type=positive, default=1, metavar="N", help="run each job N times; show the median")
    add_peers_option(parser, [name for name, peer in PEERS.items() if peer.chunker])
    parser.add_argument("--jobs-only", action="store_true", help="don't time the stages and the sentences alone")
    parser.add_argument("--pdfs", action="store_true", help="time only the folder's PDFs, beside pdfium")
    args = parser.parse_args(arguments)
    if args.pdfs:
        if not (pdfs := sorted(path for path in args.folder.rglob("*.[pP][dD][fF]") if path.is_file())):
            parser.error(f"{args.folder} is not a folder that holds PDFs")
        compare_pdfs(pdfs * args.repeat, args.rounds)
        return
    peers, workers = versions(parser, args.peers), sorted(set(args.workers))

    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus")
        size = apart(timing.copy_corpus, args.folder, corpus, args.repeat)
        if not size.documents:
            parser.error(f"{args.folder} is not a folder that holds readable documents")
        print(f"{size.documents:,} documents, {size.chars:,} characters; {size.unreadable} unreadable and left out.")
        print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}.")
        ours = compare_jobs(corpus, peers, workers, args.rounds)
        fewest = ours[workers[0]]
        for count in workers[1:]:
            print(f"\n{count} workers are {fewest.wall / ours[count].wall:.2f} times as fast as {workers[0]}.")
        if not args.jobs_only:
            show_stages(corpus, fewest)
            compare_sentences(corpus, size, args.repeat, peers)


if __name__ == "__main__":
    main()
