"""The parts of `benchmarks.speed` that call the timed code directly. Each is called in a process of its own."""

from __future__ import annotations

import gc
import gzip
import json
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.files import read_rows
from benchmarks.pdf_peers import bare_text

SAMPLE_CHARS = 10_000_000
SLICE_CHARS = 10_000


class CorpusSize(NamedTuple):
    documents: int
    chars: int
    unreadable: int


class SentenceSpeed(NamedTuple):
    chars: int
    cpu: float
    median_ms: float
    worst_ms: float


def copy_corpus(folder: Path, corpus: Path, repeat: int) -> CorpusSize:
    """Write the documents `repeat` times as gzipped JSON lines under fresh ids, so that all read the same bytes."""
    from lexchunk import Config, Failure
    from lexchunk.documents import read_documents
    from lexchunk.readers import skip_reason

    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    documents = chars = unreadable = 0
    corpus.mkdir()
    for number, name in enumerate(name for name in names if not skip_reason(name)):
        items = list(read_documents(folder / name, Config()))
        texts = [item.text for item in items if not isinstance(item, Failure)]
        for copy in range(repeat if texts else 0):
            with gzip.open(corpus / f"{copy}-{number}.jsonl.gz", "wt", compresslevel=6, encoding="utf-8") as file:
                for at, text in enumerate(texts):
                    print(json.dumps({"id": f"{copy}/{name}/{at}", "text": text}, ensure_ascii=False), file=file)
        documents += len(texts) * repeat
        chars += sum(map(len, texts)) * repeat
        unreadable += len(items) - len(texts)
    return CorpusSize(documents, chars, unreadable)


def time_bare_text(pdfs: Sequence[Path]) -> tuple[int, float]:
    """The number of pages, and the CPU seconds that pdfium takes for their text alone, without start-up."""
    import pypdfium2

    pages, start = 0, time.process_time()
    for path in pdfs:
        with suppress(pypdfium2.PdfiumError):  # The job reports such a file, and goes on too.
            pages += bare_text(path).count("\n\f") + 1
    return pages, time.process_time() - start


def count_chunks(output: Path) -> int:
    import pyarrow.parquet as pq

    return sum(pq.read_metadata(path).num_rows for path in output.glob("chunks/*.parquet"))


def time_stages(corpus: Path) -> dict[str, float]:
    """CPU seconds in each of the functions that the job's DoFns call."""
    from lexchunk import Config, Failure
    from lexchunk.readers import parse_record, read_records
    from lexchunk.stages.detect import detect_sentences
    from lexchunk.stages.normalize import normalize
    from lexchunk.stages.rescue import rescue_fragments
    from lexchunk.stages.strip import strip_headers
    from lexchunk.stages.validate import validate_columns
    from lexchunk.stages.window import window_sentences
    from lexchunk.storage import open_storage
    from lexchunk.tables.building import to_tables
    from lexchunk.tables.parquet import write_parquet
    from lexchunk.tables.scan import digest_of

    stages: dict[str, Callable[[Any, Config], Any]] = {
        "normalize": lambda document, _: normalize(document),
        "strip headers": strip_headers,
        "rescue fragments": rescue_fragments,
        "detect sentences": detect_sentences,
        "window": window_sentences,
        "validate": validate_columns,
    }
    config = Config()
    gc.freeze()
    gc.set_threshold(200_000, 20, 20)  # as in a worker
    seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def clock(name: str) -> Iterator[None]:
        start = time.process_time()
        yield
        seconds[name] += time.process_time() - start

    for path in sorted(corpus.iterdir()):
        with clock("read"), path.open("rb") as stream:
            records = read_records(stream, str(path), path.name, config)
            batch: list[Any] = [parse_record(raw, config) for raw in records if not isinstance(raw, Failure)]
        for at in range(len(batch)):
            for name, stage in stages.items():
                with clock(name):
                    batch[at] = stage(batch[at], config)
        with clock("build columns"):
            tables = to_tables(batch)
        with tempfile.TemporaryDirectory() as scratch, clock("write Parquet"):
            for name, table in tables.items():
                write_parquet(open_storage(scratch), f"{name}.parquet", table)
        with clock("digest for the report"):
            digest_of(tables)
    return dict(seconds)


def time_sentences(corpus: Path, size: CorpusSize, repeat: int, name: str) -> SentenceSpeed:
    """Split some whole documents, and 10 KB of some others. No text is split twice, so caches can't help."""
    split: Callable[[str], object]
    if name == "nupunkt":
        from nupunkt import sentence_spans as split
    else:
        from lexchunk import SentenceBoundaryDetector

        split = SentenceBoundaryDetector().get_boundaries
    split("Dr. Ames loads the model. It is not timed.")

    every = max(2, -(-size.chars // repeat // SAMPLE_CHARS))
    texts = (row["text"] for path in sorted(corpus.glob("0-*")) for row in read_rows(path))
    chars, cpu, slices = 0, 0.0, []
    for number, text in enumerate(texts):
        if number % every == 0:
            chars += len(text)
            cpu += _cpu(split, text)
        elif number % every == 1 and len(text) >= SLICE_CHARS:
            slices.append(1000 * _cpu(split, text[:SLICE_CHARS]))
    slices = slices or [float("nan")]
    return SentenceSpeed(chars, cpu, statistics.median(slices), max(slices))


def _cpu(split: Callable[[str], object], text: str) -> float:
    start = time.process_time()
    split(text)
    return time.process_time() - start
