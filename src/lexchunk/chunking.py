"""The six stages in a row, for one document in this process."""

from __future__ import annotations

import sys
from contextlib import closing
from dataclasses import replace

from lexchunk.config import Config
from lexchunk.model.rows import ChunkedDocument
from lexchunk.model.source import SourceDocument
from lexchunk.model.stages import Split
from lexchunk.stages.detect import detect_sentences
from lexchunk.stages.normalize import normalize
from lexchunk.stages.rescue import rescue_fragments
from lexchunk.stages.strip import strip_headers
from lexchunk.stages.validate import validate_chunks
from lexchunk.stages.window import window_sentences

_DEFAULTS = Config()


def chunk_text(text: str, config: Config | None = None, *, doc_id: str = "document") -> ChunkedDocument:
    """Repair and chunk one document. Form feeds in `text` mark its pages."""
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}: decode it first")
    return chunk_document(SourceDocument(doc_id, text), config or _DEFAULTS)


def chunk_by_paragraph(text: str, config: Config | None = None, *, doc_id: str = "document") -> ChunkedDocument:
    """As `chunk_text`, with one chunk a paragraph. Only a paragraph over the size cap is divided."""
    return chunk_text(text, replace(config or _DEFAULTS, window=sys.maxsize, overlap=0), doc_id=doc_id)


def chunk_document(source: SourceDocument, config: Config) -> ChunkedDocument:
    split = detect_sentences(rescue_fragments(strip_headers(normalize(source), config), config), config)
    if config.llm_url is not None:
        split = _revise(split, config)
    return validate_chunks(window_sentences(split, config), config)


def _revise(split: Split, config: Config) -> Split:
    from lexchunk.llm.reviser import Reviser

    with closing(Reviser(config)) as reviser:
        return reviser.revise(split)
