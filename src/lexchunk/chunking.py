"""The six stages in a row, in this process."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from lexchunk.config import Config
from lexchunk.errors import LexchunkError, unforeseen
from lexchunk.model.rows import ChunkedDocument, Failure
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
    document, config = SourceDocument(doc_id, text), config or _DEFAULTS
    if config.metadata is not None:
        from lexchunk.metadata import open_metadata  # The readers are slow to import.

        if isinstance(given := open_metadata(config).apply(document), Failure):
            raise LexchunkError(f"{doc_id}: {given.message}")
        document = given
    return chunk_document(document, config)


def chunk_by_paragraph(text: str, config: Config | None = None, *, doc_id: str = "document") -> ChunkedDocument:
    """As `chunk_text`, with one chunk a paragraph. Only a paragraph over the size cap is divided."""
    return chunk_text(text, replace(config or _DEFAULTS, window=sys.maxsize, overlap=0), doc_id=doc_id)


def chunk_file(
    file: str | os.PathLike[str] | bytes, config: Config | None = None, *, name: str | None = None
) -> Iterator[ChunkedDocument | Failure]:
    """Each document of a file of any format, or why it has no chunks, as the job would give them.

    `file` is a path, a URL or the file's bytes. `name` takes the place of the file's own name, and bytes need one.
    """
    from lexchunk.documents import read_documents  # The readers are slow to import.

    config = config or _DEFAULTS
    return (_chunk_safely(document, config) for document in read_documents(file, config, name))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The stages make many small objects and few cycles, which can wait until the document is done."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def split_document(source: SourceDocument, config: Config) -> Split:
    return detect_sentences(rescue_fragments(strip_headers(normalize(source), config), config), config)


def chunk_document(source: SourceDocument, config: Config) -> ChunkedDocument:
    split = split_document(source, config)
    if config.llm_url is not None:
        from lexchunk.llm.reviser import Reviser  # It needs the `llm` extra.

        with closing(Reviser(config)) as reviser:
            split = reviser.revise(split)
    with _collector_paused():
        return validate_chunks(window_sentences(split, config), config)


def _chunk_safely(document: SourceDocument | Failure, config: Config) -> ChunkedDocument | Failure:
    if isinstance(document, Failure):
        return document
    try:
        return chunk_document(document, config)
    except LexchunkError:
        raise
    except Exception as error:
        return Failure(document.source, document.record, document.doc_id, *unforeseen(error, "document"))
