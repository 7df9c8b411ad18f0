"""Runs the job on large inputs of awkward shapes, and prints wall time, CPU use and each process's peak memory.

    python -m benchmarks.scale WORK_FOLDER [--scale 0.1] [--workers 2] [--only jsonl gzip]

The inputs are generated: paged opinions made of a few sentences, with names and numbers varied. At full scale the
folder needs about 5 GB. Memory is read from /proc, so this runs on Linux only.
"""

from __future__ import annotations

import argparse
import gzip
import json
import os
import random
import resource
import subprocess
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

SENTENCES = (
    "The district court granted summary judgment to {name} on the claim under 42 U.S.C. § {n}.",
    "See {name} v. {other}, {n} F.3d {m}, {m} (1st Cir. 20{yy}).",
    "We review that ruling de novo, and take the record in the light most favorable to {other}.",
    'Mr. {name} testified that he "never saw the notice" before Jan. {day}, 20{yy}.',
    "Nothing in section {n} of the agreement obliges {other} to pay more than ${m},000 in any one year.",
    "That argument was not raised below, and {name} offers no reason why we should reach it now.",
    "Id. at {m}.",
    "Because the {n} invoices were admitted without objection, the jury was free to weigh them as it saw fit.",
)
NAMES = ("Alder", "Brook", "Castell", "Dunmore", "Ellery", "Farrow", "Gault", "Hollis", "Ingram", "Joss", "Kerrin")

Step = tuple[str, Path, *tuple[str, ...]]
"""A label, the input to run on, and any flags."""


class Prose:
    def __init__(self) -> None:
        self._random = random.Random(0)
        self._paragraphs = [textwrap.fill(self._sentences(2, 12), 72, initial_indent="    ") for _ in range(20_000)]

    def document(self, characters: int) -> str:
        """Wrapped paragraphs on numbered pages."""
        paragraphs = self._random.choices(self._paragraphs, k=max(1, characters // 570))
        pages = ["\n\n".join(paragraphs[at : at + 5]) for at in range(0, len(paragraphs), 5)]
        return "\f".join(f"{page}\n\n{f'- {number} -':^72}\n" for number, page in enumerate(pages, 1))

    def clause(self) -> str:
        return self._sentences(1, 2)

    def _sentences(self, fewest: int, most: int) -> str:
        pick, number = self._random.choice, self._random.randint
        return " ".join(
            pick(SENTENCES).format(
                name=pick(NAMES),
                other=pick(NAMES),
                n=number(2, 999),
                m=number(2, 999),
                yy=number(10, 25),
                day=number(1, 28),
            )
            for _ in range(number(fewest, most))
        )


def line(doc_id: str, text: str) -> str:
    return json.dumps({"id": doc_id, "text": text}) + "\n"


def small_files(folder: Path, scale: float) -> Iterator[Step]:
    prose, count = Prose(), int(100_000 * scale)
    for number in range(count):
        path = folder / f"{number // 1000:04}" / f"{number}.txt"
        path.parent.mkdir(exist_ok=True)
        path.write_text(prose.document(2000), encoding="utf-8")
    yield f"{count:,} files of 2 KB", folder
    yield "  unchanged", folder
    (folder / "0000/0.txt").write_text(prose.document(2000), encoding="utf-8")
    yield "  one edited", folder


def tiny_files(folder: Path, scale: float) -> Iterator[Step]:
    """What the driver needs for each file, and for each row of `--metadata`."""
    count, sheet = int(1_000_000 * scale), folder.with_name("metadata.csv")
    names = [f"{number // 1000:04}/filing-{number:07}.txt" for number in range(count)]
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("It is so ordered.", encoding="utf-8")
    rows = ["doc_id,client,matter\n", *(f"{name},{NAMES[n % 11]},M-{n // 50}\n" for n, name in enumerate(names))]
    sheet.write_text("".join(rows), encoding="utf-8")
    yield f"{count:,} tiny files, each with a row of metadata", folder, f"--metadata={sheet}"
    yield "  unchanged", folder, f"--metadata={sheet}"
    (folder / names[-1]).write_text("The motion is denied.", encoding="utf-8")
    rows[1] = f"{names[0]},Another,M-0\n"
    sheet.write_text("".join(rows), encoding="utf-8")
    yield "  one file and one row edited", folder, f"--metadata={sheet}"


def one_jsonl(folder: Path, scale: float, *, compressed: bool = False) -> Iterator[Step]:
    prose, path, size, count = Prose(), folder / ("all.jsonl.gz" if compressed else "all.jsonl"), 0, 0
    with gzip.open(path, "wt", 1, "utf-8") if compressed else path.open("w", encoding="utf-8") as file:
        while size < 1e9 * scale:
            size += file.write(line(f"opinion-{count}", prose.document(40_000)))
            count += 1
    yield f"one JSONL file of {size / 1e6:,.0f} MB{', gzipped' if compressed else ''}", path
    if not compressed:
        with path.open("a", encoding="utf-8") as file:
            file.writelines(line(f"new-{number}", prose.document(40_000)) for number in range(100))
        yield "  100 records appended", path


def tiny_records(folder: Path, scale: float) -> Iterator[Step]:
    prose, count = Prose(), int(1_000_000 * scale)
    lines = [line(f"clause-{number}", prose.clause()) for number in range(count)]
    (folder / "2024.jsonl").write_text("".join(lines), encoding="utf-8")
    yield f"{count:,} tiny records", folder
    yield "  unchanged", folder
    spread = range(0, count, count // 100)[:100]
    (folder / "2025.jsonl").write_text("".join(line(f"clause-{n}", prose.clause()) for n in spread), encoding="utf-8")
    yield "  100 corrected by a new file", folder
    for number in spread:
        lines[number + 1] = line(f"clause-{number + 1}", prose.clause())
    (folder / "2024.jsonl").write_text("".join(lines), encoding="utf-8")
    yield "  100 edited in place", folder


CASES: dict[str, Callable[[Path, float], Iterator[Step]]] = {
    "files": small_files,
    "million": tiny_files,
    "jsonl": one_jsonl,
    "gzip": lambda folder, scale: one_jsonl(folder, scale, compressed=True),
    "records": tiny_records,
}


def measure(source: Path, output: Path, flags: list[str]) -> list[str]:
    command = [sys.executable, "-m", "lexchunk", "run", str(source), "--output", str(output), *flags]
    peaks: dict[int, float] = {}
    cpu_before, began = _children_cpu(), time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as driver:
        while driver.poll() is None:
            _note_peaks(driver.pid, peaks)
            time.sleep(0.05)
    wall, cpu = time.monotonic() - began, _children_cpu() - cpu_before
    if driver.returncode:
        sys.exit(f"the job failed on {source}")
    report = json.loads((output / "report.json").read_text(encoding="utf-8"))
    driver_peak = peaks.pop(driver.pid)
    return [
        f"{report['processed_documents']:,}",
        f"{wall:.1f}",
        f"{cpu:.1f}",
        f"{cpu / wall:.2f}",
        f"{driver_peak:.0f}",
        f"{max(peaks.values()):.0f}" if peaks else "-",
        str(len(os.listdir(output / "chunks"))),
    ]


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _note_peaks(pid: int, peaks: dict[int, float]) -> None:
    """The kernel's own high-water mark, in MB, for a process and all below it."""
    with suppress(OSError, IndexError):  # it has just ended
        peaks[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            _note_peaks(int(child), peaks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="where to put the inputs and outputs; each is deleted after use")
    parser.add_argument("--scale", type=float, default=1.0, help="a multiple of the full sizes")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    columns = ["Case", "Chunked", "Wall s", "CPU s", "Cores busy", "Driver MB", "Worker MB", "Chunk files"]
    print(f"| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}", flush=True)
    for name in args.only:
        with TemporaryDirectory(dir=args.folder) as work:
            Path(work, "in").mkdir()
            for label, source, *flags in CASES[name](Path(work, "in"), args.scale):
                figures = measure(source, Path(work, "out"), [*flags, f"--workers={args.workers}"])
                print(f"| {' | '.join([label, *figures])} |", flush=True)


if __name__ == "__main__":
    main()
