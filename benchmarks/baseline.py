"""A peer's whole job, as a plain script would do it: read, chunk, write Parquet. `benchmarks.speed` times it.

python -m benchmarks.baseline PEER|none CORPUS OUTPUT
"""

from __future__ import annotations

import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.files import read_rows
from benchmarks.peers import PEERS, Chunker, Piece


def _whole(text: str) -> list[Piece]:
    return [Piece(text, 0)]


def chunk_folder(chunk: Chunker, corpus: Path, output: Path) -> None:
    (output / "chunks").mkdir(parents=True)
    for number, path in enumerate(sorted(corpus.iterdir())):
        rows = [(record["id"], *piece) for record in read_rows(path) for piece in chunk(record["text"])]
        if rows:
            table = pa.table(list(zip(*rows, strict=True)), names=["doc_id", "text", "start_char"])
            pq.write_table(table, output / "chunks" / f"{number}.parquet")


if __name__ == "__main__":
    name, corpus, output = sys.argv[1:]
    build = PEERS[name].chunker if name != "none" else None
    chunk_folder(build() if build else _whole, Path(corpus), Path(output))
