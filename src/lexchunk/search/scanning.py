"""A search of an output: one pass over the words of its chunks, and a lighter one for the hits and their copies."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexchunk.errors import LexchunkError
from lexchunk.search.filters import Where
from lexchunk.search.ranking import Ranking, rank
from lexchunk.storage import Storage
from lexchunk.tables.manifest import Manifest
from lexchunk.tables.parquet import open_parquet, read_row_group
from lexchunk.tables.reading import committed, schema_of


class _RowGroup(NamedTuple):
    file: pq.ParquetFile
    number: int
    url: str

    def read(self, *names: str) -> pa.RecordBatch:
        schema = schema_of("chunks", list(dict.fromkeys(names)))
        try:
            batch: pa.RecordBatch = read_row_group(self.file, self.number, schema).combine_chunks().to_batches()[0]
        except (pa.ArrowException, OSError) as error:
            raise LexchunkError(f"{self.url} is damaged ({error}): delete it and run the job again") from None
        return batch


def search(storage: Storage, query: str, where: Where, top: int, columns: Sequence[str], *, copies: bool) -> Ranking:
    """Each hit has `columns`, and `copies`: how many chunks that pass `where` have its words, itself included.

    Unless `copies` are wanted, only the best of equal chunks is a hit.
    """
    with committed(storage) as manifest:
        batches = (where.apply(_words(group, where)) for group in _row_groups(storage, manifest))
        ranking = rank(batches, query, top, copies=copies)
        where.check_names()
        ids, hashes = (pa.array([hit[1][key] for hit in ranking.hits], "string") for key in ("chunk_id", "text_hash"))
        rows: dict[str, dict[str, Any]] = {}
        counts: Counter[str] = Counter()
        for group in _row_groups(storage, manifest) if ranking.hits else ():
            keys = group.read("chunk_id", "text_hash", *where.columns)
            equal = where.apply(keys.filter(pc.is_in(keys["text_hash"], hashes, skip_nulls=True)))
            counts.update(equal["text_hash"].to_pylist())
            if (is_hit := pc.is_in(keys["chunk_id"], ids)).true_count:
                rows |= {row["chunk_id"]: row for row in group.read("chunk_id", *columns).filter(is_hit).to_pylist()}
    hits = [(score, rows[row["chunk_id"]] | {"copies": counts[row["text_hash"]] or 1}) for score, row in ranking.hits]
    return ranking._replace(hits=hits)


def _row_groups(storage: Storage, manifest: Manifest) -> Iterator[_RowGroup]:
    for name in manifest.files.get("chunks", []):
        with open_parquet(storage, name) as file:
            numbers = (number for number in range(file.num_row_groups) if file.metadata.row_group(number).num_rows)
            yield from (_RowGroup(file, number, storage.url_of(name)) for number in numbers)


def _words(group: _RowGroup, where: Where) -> pa.RecordBatch:
    """`text` is as large as `embed_text`, and is read only where that is missing."""
    batch = group.read("chunk_id", "text_hash", "embed_text", *where.columns)
    return group.read(*batch.schema.names, "section_path", "text") if batch["embed_text"].null_count else batch
