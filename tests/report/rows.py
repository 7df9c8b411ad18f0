"""Invented records, and the tables that hold them."""

import hashlib
import uuid
from dataclasses import asdict, fields

import pyarrow as pa

from lexchunk.model.rows import Chunk, ChunkedDocument, Removal, Span
from lexchunk.tables.schemas import SCHEMAS


def chunk(text, doc_id="a", **columns):
    digest = hashlib.sha256(repr((doc_id, text, columns)).encode()).digest()
    defaults = dict.fromkeys(field.name for field in fields(Chunk)) | {
        "chunk_id": str(uuid.UUID(bytes=digest[:16])),
        "start_char": 0,
        "end_char": len(text),
        "spans": (Span(0, len(text)),),
        "section_path": (),
        "role": "body",
        "type": "single_paragraph",
        "sentence_count": 1,
        "is_buffered": False,
        "split_by": "rules",
        "issues": (),
    }
    return Chunk(**defaults | {"doc_id": doc_id, "text": text} | columns)


def document(doc_id, chunks=(), removed=(), text=None):
    """`removed` holds (text, reason) pairs."""
    removals = tuple(Removal(doc_id, 0, len(line), line, reason) for line, reason in removed)
    if text is None:
        text = "".join(row.text for row in (*chunks, *removals))
    return ChunkedDocument(doc_id, None, text, None, (), None, None, None, None, tuple(chunks), removals)


def tables(documents, failures=()):
    rows = {
        "chunks": [asdict(row) for doc in documents for row in doc.chunks],
        "documents": [
            {name: getattr(doc, name) for name in ("doc_id", "text", "chunk_count", "confidence")} for doc in documents
        ],
        "removed": [asdict(row) for doc in documents for row in doc.removed],
        "sections": [asdict(row) for doc in documents for row in doc.sections],
        "errors": [asdict(row) for row in failures],
    }
    return {name: pa.Table.from_pylist(rows[name], SCHEMAS[name]) for name in rows}
