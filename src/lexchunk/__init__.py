"""Sentence-window chunks of legal documents, for retrieval.

The public surface is the names below and those that `lexchunk.transforms` exports. Every other module is internal.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexchunk.version import __version__ as __version__

# Each name is imported on first use, so that `--help` and the detector don't pay for pyarrow.
_HOMES = {
    "Chunk": "model.rows",
    "ChunkedDocument": "model.rows",
    "Config": "config",
    "Failure": "model.rows",
    "LexchunkError": "errors",
    "Removal": "model.rows",
    "Section": "model.rows",
    "SentenceBoundary": "sentences.detector",
    "SentenceBoundaryDetector": "sentences.detector",
    "chunk_by_paragraph": "chunking",
    "chunk_file": "chunking",
    "chunk_stats": "report.stats",
    "chunk_text": "chunking",
    "highest_density_position": "search.snippets",
    "read_changes": "tables.changes",
    "read_table": "tables.reading",
    "related": "tables.related",
    "snippet": "search.snippets",
    "validation_report": "report.validation",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from lexchunk.chunking import chunk_by_paragraph as chunk_by_paragraph
    from lexchunk.chunking import chunk_file as chunk_file
    from lexchunk.chunking import chunk_text as chunk_text
    from lexchunk.config import Config as Config
    from lexchunk.errors import LexchunkError as LexchunkError
    from lexchunk.model.rows import Chunk as Chunk
    from lexchunk.model.rows import ChunkedDocument as ChunkedDocument
    from lexchunk.model.rows import Failure as Failure
    from lexchunk.model.rows import Removal as Removal
    from lexchunk.model.rows import Section as Section
    from lexchunk.report.stats import chunk_stats as chunk_stats
    from lexchunk.report.validation import validation_report as validation_report
    from lexchunk.search.snippets import highest_density_position as highest_density_position
    from lexchunk.search.snippets import snippet as snippet
    from lexchunk.sentences.detector import SentenceBoundary as SentenceBoundary
    from lexchunk.sentences.detector import SentenceBoundaryDetector as SentenceBoundaryDetector
    from lexchunk.tables.changes import read_changes as read_changes
    from lexchunk.tables.reading import read_table as read_table
    from lexchunk.tables.related import related as related
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'lexchunk' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"lexchunk.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
