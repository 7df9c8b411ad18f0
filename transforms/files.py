"""Files of any format, through all the stages."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

import apache_beam as beam
from apache_beam.io.filesystem import FileMetadata
from apache_beam.pvalue import PCollection

from lexchunk.config import Config
from lexchunk.documents import read_documents
from lexchunk.model.rows import Failure
from lexchunk.model.source import SourceDocument
from lexchunk.storage import StorageError, StoreDown
from lexchunk.storage.secrets import public_url

from .base import StageTransform, wrong_element
from .whole import ChunkDocuments

_WANTED = "paths, URLs, FileMetadata, or (name, file) pairs (ChunkDocuments takes texts)"


class ChunkFiles(StageTransform):
    """Gives a `lexchunk.ChunkedDocument` or a `lexchunk.Failure` for each document of each file.

    A file is a path, a URL or Beam's `FileMetadata`. In a `(name, file)` pair it may be bytes too, and `name` takes the
    place of the file's own name in `doc_id`.
    """

    def expand(self, files: PCollection[Any]) -> PCollection[Any]:
        documents = files | "Read" >> beam.FlatMap(_read, self._config).with_output_types(Any)
        chunked: PCollection[Any] = documents | ChunkDocuments(self._config)
        return chunked


def _read(element: Any, config: Config) -> Iterator[SourceDocument | Failure]:
    name, file = element if isinstance(element, tuple) and len(element) == 2 else (None, element)
    if isinstance(found := getattr(file, "metadata", file), FileMetadata):  # `ReadMatches` wraps it.
        file = found.path
    is_location = isinstance(file, str | os.PathLike) and "\n" not in os.fspath(file)
    if not isinstance(name, str | None) or not (is_location or (name and isinstance(file, bytes))):
        raise wrong_element("ChunkFiles", _WANTED, element)
    try:
        yield from read_documents(file, config, name)
    except StoreDown:
        raise
    except (OSError, StorageError) as error:
        source = name if isinstance(file, bytes) else public_url(os.fspath(file))
        yield Failure(source, None, None, "unreadable", f"cannot read the file ({error})")
