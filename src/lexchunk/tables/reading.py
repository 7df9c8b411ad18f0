"""Reading the committed version of an output."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexchunk.errors import LexchunkError, UsageError
from lexchunk.storage import Storage, open_storage
from lexchunk.tables.manifest import Group, Manifest, read_manifest
from lexchunk.tables.parquet import open_parquet, read_row_group, row_groups
from lexchunk.tables.schemas import SCHEMAS

Location = str | os.PathLike[str]
Options = Mapping[str, Any] | None


class _ReplacedError(LexchunkError):
    """A later run has deleted a file of the version that was being read."""


def read_table(
    output: Location, name: str, *, columns: Sequence[str] | None = None, storage_options: Options = None
) -> pa.Table:
    """One table of the last committed run, whole even while another run commits."""
    schema, storage = schema_of(name, columns), open_storage(output, storage_options)
    while True:
        with suppress(_ReplacedError), committed(storage) as manifest:
            files = storage.each(lambda file: list(row_groups(storage, file, schema)), manifest.files.get(name, []))
            return pa.concat_tables([part for parts in files for part in parts] or [schema.empty_table()])


@contextmanager
def committed(storage: Storage, known: Manifest | None = None, then: str = "read it again") -> Iterator[Manifest]:
    """The committed version, or the `known` one. A file of it that turns out to be gone is explained."""
    manifest = known or read_manifest(storage)
    try:
        yield manifest
    except FileNotFoundError as error:
        if read_manifest(storage).token != manifest.token:
            raise _ReplacedError(f"a new run was committed to {storage.url} while it was being read: {then}") from None
        problem = f"a file that the manifest names is gone ({error}): run the job again to rebuild it"
        raise LexchunkError(problem) from None


def rows_with(
    storage: Storage, group: Group, table: str, key: str, values: Iterable[str], columns: Sequence[str] | None = None
) -> Iterator[pa.Table]:
    """The rows that have one of the values as their `key`, a row group at a time. Of others, only the key is read."""
    wanted = pa.array(values, pa.string())
    if len(wanted) and table in group.files:
        with open_parquet(storage, group.files[table]) as file:
            for number in range(file.num_row_groups):
                is_wanted = pc.is_in(read_row_group(file, number, schema_of(table, [key]))[key], wanted)
                if pc.any(is_wanted).as_py():
                    yield read_row_group(file, number, schema_of(table, columns)).filter(is_wanted)


def schema_of(name: str, columns: Sequence[str] | None) -> pa.Schema:
    if name not in SCHEMAS:
        raise UsageError(f"unknown table {name!r}: choose from {', '.join(SCHEMAS)}")
    schema = SCHEMAS[name]
    for column in columns or ():
        if column not in schema.names:
            raise UsageError(f"{name} has no column {column!r}: choose from {', '.join(schema.names)}")
    return schema if columns is None else pa.schema(map(schema.field, columns))
