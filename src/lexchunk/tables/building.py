"""Arrow tables from the columns that stage 6 gives, and from records."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain
from operator import attrgetter
from typing import Any

import numpy as np
import pyarrow as pa

from lexchunk.model.stages import Validated
from lexchunk.tables.schemas import SCHEMAS


def to_tables(documents: Iterable[Validated]) -> dict[str, pa.Table]:
    """`chunks`, `documents`, `removed` and `sections`, with rows in the order given."""
    documents = list(documents)
    schema = SCHEMAS["documents"]
    columns = [_array([document.document.get(field.name) for document in documents], field.type) for field in schema]
    table = pa.Table.from_arrays(columns, schema=schema)
    return {
        "chunks": _stacked("chunks", [document.chunks for document in documents], table),
        "documents": table,
        "removed": _stacked("removed", [document.removed for document in documents], table),
        "sections": to_table("sections", [section for document in documents for section in document.sections]),
    }


def to_table(name: str, records: Sequence[object]) -> pa.Table:
    schema = SCHEMAS[name]
    columns = [_array(list(map(attrgetter(field.name), records)), field.type) for field in schema]
    return pa.Table.from_arrays(columns, schema=schema)


def _stacked(name: str, parts: Sequence[Mapping[str, Sequence[Any]]], documents: pa.Table) -> pa.Table:
    """One table of all the documents' columns. A column that none gives is copied from `documents`, or is null."""
    counts, given = [len(part["text"]) for part in parts], set(chain.from_iterable(parts))
    owners, columns = pa.array(np.arange(len(parts)).repeat(counts)), []
    for field in SCHEMAS[name]:
        if field.name in given:
            own = [part.get(field.name) or [None] * count for part, count in zip(parts, counts, strict=True)]
            columns.append(_array([*chain.from_iterable(own)], field.type))
        elif field.name in documents.schema.names:
            columns.append(documents[field.name].take(owners))
        else:
            columns.append(pa.nulls(len(owners), field.type))
    return pa.table(columns, schema=SCHEMAS[name])


def _array(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    """Arrow is slow to read lists of tuples, so those are taken apart here."""
    if not (pa.types.is_list(kind) and pa.types.is_struct(kind.value_type)) or None in values or not any(values):
        return pa.array(values, kind)
    members = zip(zip(*chain.from_iterable(values), strict=True), kind.value_type, strict=True)
    items = pa.StructArray.from_arrays([pa.array(own, field.type) for own, field in members], fields=kind.value_type)
    return pa.ListArray.from_arrays(pa.array([0, *accumulate(map(len, values))], pa.int32()), items, kind)
