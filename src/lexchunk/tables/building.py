"""Records to Arrow tables, a column at a time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter

import pyarrow as pa

from lexchunk.model.rows import ChunkedDocument, Failure
from lexchunk.tables.schemas import SCHEMAS


def to_tables(documents: Iterable[ChunkedDocument], failures: Iterable[Failure] = ()) -> dict[str, pa.Table]:
    """`chunks`, `documents`, `removed` and `errors`, with rows in the order given."""
    documents = list(documents)
    return {
        "chunks": to_table("chunks", list(chain.from_iterable(document.chunks for document in documents))),
        "documents": to_table("documents", documents),
        "removed": to_table("removed", list(chain.from_iterable(document.removed for document in documents))),
        "errors": to_table("errors", list(failures)),
    }


def to_table(name: str, records: Sequence[object]) -> pa.Table:
    schema = SCHEMAS[name]
    columns = [pa.array(list(map(attrgetter(column.name), records)), column.type) for column in schema]
    return pa.Table.from_arrays(columns, schema=schema)
