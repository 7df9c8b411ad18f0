"""Lays out the inputs that `benchmarks.speed` times: for each format a large folder, a small one and a warm-up."""

from __future__ import annotations

import csv
import gzip
import json
import shutil
from collections.abc import Callable, Sequence
from email.message import EmailMessage
from pathlib import Path

from benchmarks.files import Row, read_rows

FOUND = {
    "PDF": ("assorted/docs/*/*.pdf",),
    "Word": ("*/docs/*/*.docx", "specimens/*.docx"),
    "HTML": ("*/docs/*/*.html", "specimens/*.html"),
    "XML": ("*/docs/*/*.xml", "specimens/*.xml"),
}
"""Formats of which DATA has real files. The others are written from the corpus."""
ONE_IN = 4
"""So much of the corpus is written in each format but JSON Lines."""
_RECORDS_A_FILE = 125
_WARM_UP = 3


def _jsonl(records: Sequence[Row], folder: Path) -> None:
    for at in range(0, len(records), _RECORDS_A_FILE):
        lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records[at : at + _RECORDS_A_FILE])
        (folder / f"{at}.jsonl.gz").write_bytes(gzip.compress("".join(lines).encode(), 1))


def _csv(records: Sequence[Row], folder: Path) -> None:
    with (folder / "all.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *(record.values() for record in records)])


def _parquet(records: Sequence[Row], folder: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.Table.from_pylist(records), folder / "all.parquet")


def _text(records: Sequence[Row], folder: Path, suffix: str = "txt") -> None:
    for number, record in enumerate(records):
        (folder / f"{number}.{suffix}").write_text(record["text"], encoding="utf-8")


def _mail(records: Sequence[Row], folder: Path) -> None:
    for number, record in enumerate(records):
        message = EmailMessage()
        message["From"], message["To"], message["Subject"] = "ames@example.com", "bolt@example.com", record["id"]
        message.set_content(record["text"])
        (folder / f"{number}.eml").write_bytes(bytes(message))


WRITTEN: dict[str, Callable[[Sequence[Row], Path], None]] = {
    "JSONL": _jsonl,
    "CSV": _csv,
    "Parquet": _parquet,
    "text": _text,
    "Markdown": lambda records, folder: _text(records, folder, "md"),
    "mail": _mail,
}


def lay_out(data: Path, kind: str, size: str, folder: Path) -> str:
    """Fill the folder, and say what it holds.

    `size` is `small` for the median document, `warm-up` for a few just below it, `large`, or a number of copies.
    """
    if kind in FOUND:
        items = [path for pattern in FOUND[kind] for path in sorted(data.glob(pattern))]
        by_size = sorted(items, key=lambda path: path.stat().st_size)
    else:
        items = [row["text"] for path in sorted(data.glob("corpus/*.jsonl.gz")) for row in read_rows(path)]
        by_size = sorted(items, key=len)
        items = items if kind == "JSONL" else items[::ONE_IN]
    if not items:
        raise SystemExit(f"{data} holds nothing to time as {kind}: see --help for the layout")
    middle = len(by_size) // 2
    chosen = {"warm-up": by_size[:middle][-_WARM_UP:], "small": [by_size[middle]]}.get(size, items)
    folder.mkdir()
    if kind in FOUND:
        for number, path in enumerate(chosen):
            shutil.copyfile(path, folder / f"{number}{path.suffix}")
        return f"{len(chosen):,} {kind}, {sum(path.stat().st_size for path in chosen) / 1e3:,.0f} kB"
    copies = range(int(size) if size.isdigit() else 1)
    records = [{"id": f"{copy}/{number}", "text": text} for copy in copies for number, text in enumerate(chosen)]
    WRITTEN[kind](records, folder)
    return f"{len(records):,} {kind}, {len(copies) * sum(map(len, chosen)):,} characters"
