"""The programs that `benchmarks.speed` times, other than lexchunk's own commands.

    python -m benchmarks.workloads NAME INPUT OUTPUT [WARM_UP]

With WARM_UP, the work is first done on that, and the CPU seconds for INPUT alone are printed.
Each imports only what it needs, so that a whole process is a fair measure of it too.
"""

from __future__ import annotations

import csv
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from benchmarks.files import Row, read_rows
from benchmarks.parsers import PARSERS
from benchmarks.peers import Chunker, chonkie_chunker

Work = Callable[[Path, Path], object]
"""Takes the input folder, and a path that it may write to."""
QUERY = "limit on liability"


@cache
def _chonkie() -> Chunker:
    return chonkie_chunker()


@cache
def _parser(name: str) -> Callable[[Path], str]:
    return PARSERS[name]()


def _files(folder: Path) -> list[Path]:
    return sorted(folder.iterdir())


def _records(path: Path) -> Iterable[Row]:
    if path.suffix == ".parquet":
        import pyarrow.parquet as pq

        return pq.read_table(path).to_pylist()
    if path.suffix == ".csv":
        csv.field_size_limit(sys.maxsize)
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))
    return read_rows(path) if path.suffix == ".gz" else [{"id": path.name, "text": path.read_text(encoding="utf-8")}]


def _texts(folder: Path) -> Iterator[tuple[str, str]]:
    return ((record["id"], record["text"]) for path in _files(folder) for record in _records(path))


def chonkie_job(folder: Path, output: Path) -> None:
    """Read, chunk and write Parquet, as a plain script would."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    names, rows = ["doc_id", "text", "start_char"], []
    schema = pa.schema(zip(names, [pa.string(), pa.string(), pa.int64()], strict=True))
    with pq.ParquetWriter(output, schema) as writer:
        for path in (paths := _files(folder)):
            rows += [(record["id"], *piece) for record in _records(path) for piece in _chonkie()(record["text"])]
            if rows and (len(rows) > 1000 or path == paths[-1]):
                writer.write_table(pa.table(list(zip(*rows, strict=True)), schema=schema))
                rows.clear()


def chonkie(folder: Path, _: Path) -> None:
    deque((_chonkie()(text) for _, text in _texts(folder)), 0)


def parse(name: str, folder: Path, _: Path) -> None:
    deque(map(_parser(name), _files(folder)), 0)


def chunk_text(folder: Path, _: Path) -> None:
    import lexchunk

    deque((lexchunk.chunk_text(text) for _, text in _texts(folder)), 0)


def chunk_file(folder: Path, _: Path) -> None:
    import lexchunk

    deque((document for path in _files(folder) for document in lexchunk.chunk_file(path)), 0)


def in_beam(name: str, folder: Path, _: Path) -> None:
    import apache_beam as beam

    if name == "chonkie":
        items, transform = _texts(folder), beam.FlatMap(lambda item: _chonkie()(item[1]))
    elif name == "xberg":
        items, transform = map(str, _files(folder)), beam.Map(lambda path: _parser("xberg")(Path(path)))
    else:
        from lexchunk import transforms

        items = _texts(folder) if name == "ChunkDocuments" else map(str, _files(folder))
        transform = getattr(transforms, name)()
    with beam.Pipeline("FnApiRunner", argv=[]) as pipeline:
        _ = pipeline | beam.Create(list(items)) | transform


def duckdb_export(chunked: Path, output: Path, *, one_document: bool = False) -> None:
    import duckdb

    chunks = duckdb.read_parquet(f"{chunked}/chunks/*.parquet").set_alias("chunks")
    if one_document:
        chunks = chunks.filter(duckdb.ColumnExpression("doc_id") == duckdb.ConstantExpression("0/0"))
    chunks.select("to_json(chunks)").write_csv(str(output), quotechar="", header=False)


def sqlite_search(chunked: Path, _: Path) -> None:
    """BM25 by SQLite's FTS5, which must first build its index."""
    import sqlite3

    import pyarrow.parquet as pq

    index = sqlite3.connect(":memory:")
    index.execute("CREATE VIRTUAL TABLE chunks USING fts5(text, tokenize = porter)")
    index.executemany(
        "INSERT INTO chunks VALUES (?)", zip(pq.read_table(chunked / "chunks", columns=["text"])[0].to_pylist())
    )
    index.execute("SELECT * FROM chunks(?) ORDER BY rank LIMIT 10", [" OR ".join(QUERY.split())]).fetchall()


WORKLOADS: dict[str, Work] = {
    "chunk_text": chunk_text,
    "chunk_file": chunk_file,
    "ChunkDocuments": partial(in_beam, "ChunkDocuments"),
    "ChunkFiles": partial(in_beam, "ChunkFiles"),
    "chonkie": chonkie,
    "chonkie to Parquet": chonkie_job,
    "chonkie in Beam": partial(in_beam, "chonkie"),
    "xberg in Beam": partial(in_beam, "xberg"),
    "duckdb to JSON": duckdb_export,
    "duckdb, one document": partial(duckdb_export, one_document=True),
    "sqlite, with indexing": sqlite_search,
    **{name: partial(parse, name) for name in PARSERS},
}


def main(name: str, source: str, output: str, warm_up: str | None = None) -> None:
    if warm_up:
        WORKLOADS[name](Path(warm_up), Path(output))
    start = time.process_time()
    WORKLOADS[name](Path(source), Path(output))
    print(time.process_time() - start, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
    os._exit(0)  # A process that used xberg sometimes dies as Python shuts down.
