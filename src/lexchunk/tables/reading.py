"""Reading the committed version of an output."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from lexchunk.errors import LexchunkError, UsageError
from lexchunk.storage import Storage, open_storage
from lexchunk.tables.manifest import Manifest, read_manifest
from lexchunk.tables.parquet import row_groups
from lexchunk.tables.schemas import SCHEMAS

Location = str | os.PathLike[str]
Options = Mapping[str, Any] | None


def read_table(
    output: Location, name: str, *, columns: Sequence[str] | None = None, storage_options: Options = None
) -> pa.Table:
    """One table of the last committed run, whole even while another run commits."""
    schema = _schema(name, columns)
    storage = open_storage(output, storage_options)
    manifest = read_manifest(storage)
    while True:
        try:
            files = storage.each(lambda file: list(row_groups(storage, file, schema)), manifest.files.get(name, []))
            return pa.concat_tables([part for parts in files for part in parts] or [schema.empty_table()])
        except FileNotFoundError as error:
            previous, manifest = manifest, read_manifest(storage)
            if manifest.token == previous.token:
                raise explain_missing(storage, manifest, error) from None


def explain_missing(
    storage: Storage, manifest: Manifest, error: FileNotFoundError, then: str = "read it again"
) -> LexchunkError:
    if read_manifest(storage).token != manifest.token:
        return LexchunkError(f"a new run was committed to {storage.url} while it was being read: {then}")
    return LexchunkError(f"a file that the manifest names is gone ({error}): run the job again to rebuild it")


def _schema(name: str, columns: Sequence[str] | None) -> pa.Schema:
    if name not in SCHEMAS:
        raise UsageError(f"unknown table {name!r}: choose from {', '.join(SCHEMAS)}")
    schema = SCHEMAS[name]
    for column in columns or ():
        if column not in schema.names:
            raise UsageError(f"{name} has no column {column!r}: choose from {', '.join(schema.names)}")
    return schema if columns is None else pa.schema([schema.field(column) for column in columns])
