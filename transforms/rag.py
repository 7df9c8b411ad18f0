"""The hand-over to `apache_beam.ml.rag`, which embeds items and writes them to a vector store."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterator
from dataclasses import fields
from datetime import date
from typing import TYPE_CHECKING, Any

import apache_beam as beam
from apache_beam.pvalue import PCollection

from lexchunk.display.strings import printable
from lexchunk.model.rows import Chunk, ChunkedDocument, Failure

from .base import wrong_element

if TYPE_CHECKING:
    from apache_beam.ml.rag.types import EmbeddableItem

log = logging.getLogger(__name__)

_COLUMNS = [field.name for field in fields(Chunk) if field.name != "embed_text"]


class ToRagChunks(beam.PTransform[Any, Any]):
    """Takes `ChunkedDocument`s or `Chunk`s, and gives an `EmbeddableItem` for each chunk. A `Failure` is logged."""

    def expand(self, documents: PCollection[Any]) -> PCollection[Any]:
        items: PCollection[Any] = documents | beam.FlatMap(_items)
        return items


def _items(element: Any) -> Iterator[Any]:
    if isinstance(element, ChunkedDocument):
        yield from map(_item, element.chunks, range(len(element.chunks)))
    elif isinstance(element, Chunk):
        yield _item(element)
    elif isinstance(element, Failure):
        log.warning("%s", printable(f"{element.doc_id or element.source} has no chunks: {element.message}"))
    else:
        raise wrong_element("ToRagChunks", "the output of ChunkDocuments or ChunkFiles, or its chunks", element)


def _item(chunk: Chunk, index: int = 0) -> EmbeddableItem:
    """Every store takes JSON's types, and some refuse a null."""
    from apache_beam.ml.rag.types import Content, EmbeddableItem  # It would slow the start of the job's workers.

    columns = {name: _plain(value) for name in _COLUMNS if (value := getattr(chunk, name)) is not None}
    if chunk.metadata is not None:
        columns["metadata"] = json.loads(chunk.metadata)
    return EmbeddableItem(Content(chunk.embed_text or chunk.text), chunk.chunk_id, index, columns)


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return value._asdict() if hasattr(value, "_asdict") else list(map(_plain, value))
    return value.isoformat() if isinstance(value, date) else value
