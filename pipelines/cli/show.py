"""`lexchunk show`: one document's chunks, from a file or from an output."""

from __future__ import annotations

import argparse
import os
import re
import sys
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from lexchunk.config import Config
from lexchunk.display.strings import counted, printable
from lexchunk.errors import LexchunkError, UsageError
from lexchunk.model.rows import ChunkedDocument, Failure
from lexchunk.storage import Storage, local_path, open_parent, open_storage
from lexchunk.viewer.paging import is_printed
from lexchunk.viewer.terminal import Terminal, document_lines, write_lines

from .options import add_settings, config_from

if TYPE_CHECKING:
    from lexchunk.viewer.pictures import Pictures

_FIRST = "this is the first. Choose another with --doc ID."
_CHUNK_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="FILE|OUTPUT", help="a file to chunk now, or the output of a run")
    parser.add_argument("--doc", metavar="ID", help="which document (default: the first)")
    parser.add_argument("--chunk", metavar="ID", help="show only the chunk with this id, or open the page at it")
    parser.add_argument("--html", metavar="FILE", type=Path, help="write the source beside its chunks to this page")
    pages = "put pictures of up to this many of a PDF's or scan's pages in the web page (default: 50)"
    parser.add_argument("--pages", metavar="N", type=int, default=50, help=pages)
    add_settings(parser, job=False)


def main(args: argparse.Namespace) -> int:

    config = config_from(args)
    local = local_path(args.target)
    if local and not os.path.exists(local):
        raise UsageError(f"there is no file or folder {args.target}")
    if local and args.html and args.html.exists() and args.html.samefile(local):
        raise UsageError(f"--html {args.html} would overwrite the document: choose another name")
    storage = open_storage(args.target, config.storage_options)
    is_file = os.path.isfile(local) if local else bool(storage.stat(""))
    if is_file:
        document = _from_file(local or args.target, storage.url, args.doc, config)
    else:
        _refuse_settings(args)
        document = _from_output(storage, args.doc, args.chunk)

    # A chunk's id may also stand where a document's is expected.
    numbers = {chunk.chunk_id: number for number, chunk in enumerate(document.chunks, 1)}
    if (number := numbers.get(args.chunk or args.doc)) is None and args.chunk:
        raise LexchunkError(f"{document.doc_id!r} has no chunk {args.chunk!r}: an id changes when the text does")
    if args.html:
        pictures = _pictures(document, args.target if is_file else storage, number, args.pages, config)
        _write_page(document, args.html, number, pictures)
    else:
        write_lines(document_lines(document, Terminal.of(sys.stdout), number), sys.stdout)
    return 0


def _from_file(location: str, name: str, doc_id: str | None, config: Config) -> ChunkedDocument:
    from lexchunk.chunking import chunk_document
    from lexchunk.documents import read_documents

    chosen, failure = None, None
    try:
        for item in read_documents(location, config):
            if isinstance(item, Failure):
                is_relevant = doc_id in (None, item.doc_id) or item.record is None
                failure = failure or (item if is_relevant else None)
            elif doc_id is None and chosen is not None:
                _note(f"{name} holds more documents: {_FIRST}")
                break
            elif doc_id in (None, item.doc_id):
                chosen = item
    except OSError as error:
        raise LexchunkError(f"cannot read {name}: {error.strerror or type(error).__name__}") from None
    if chosen is None:
        wanted = "no documents" if doc_id is None else f"no document {doc_id!r}"
        raise LexchunkError(_describe(failure, name) if failure else f"{name} holds {wanted}")
    if failure:
        _note(_describe(failure, name))
    return chunk_document(chosen, config)


def _describe(failure: Failure, name: str) -> str:
    return f"{', '.join(filter(None, [name, failure.record]))}: {failure.reason}: {failure.message}"


def _refuse_settings(args: argparse.Namespace) -> None:
    given = [field.name for field in fields(Config) if hasattr(args, field.name)] + ["preset"] * bool(args.preset)
    if given:
        raise UsageError(f"an output is shown as it was chunked: to try {', '.join(given)}, show the input file")


def _from_output(storage: Storage, doc_id: str | None, chunk_id: str | None) -> ChunkedDocument:
    from lexchunk.tables.reading import committed
    from lexchunk.viewer.stored import load_document, owner_of

    with committed(storage) as manifest:
        if wanted := chunk_id or (doc_id if _CHUNK_ID.fullmatch(doc_id or "") else None):
            owner = owner_of(storage, manifest, wanted)
            if owner is None and chunk_id:
                raise LexchunkError(f"{storage.url} has no chunk {chunk_id!r}: a later run may have changed its text")
            doc_id = owner or doc_id
        count = sum(group.documents for group in manifest.groups)
        if doc_id is None and count > 1:
            _note(f"{storage.url} holds {counted(count, 'document')}: {_FIRST}")
        return load_document(storage, manifest, doc_id)


def _pictures(
    document: ChunkedDocument, origin: str | Storage, start_at: int | None, most: int, config: Config
) -> Pictures | None:
    """`origin` is the document's file, or the output that says where that is."""

    location = origin if isinstance(origin, str) else document.source
    if most < 1 or not location or not is_printed(document):
        return None
    from lexchunk.viewer.pictures import draw_pages

    around = (start_at and document.chunks[start_at - 1].page_start) or 1
    try:
        pictures = draw_pages(document, location, around, most, config)
        if isinstance(origin, str) or not _has_changed(location, origin, config):
            return pictures
    except (LexchunkError, OSError) as error:
        _note(f"The printed pages of {document.source} are left out: {getattr(error, 'strerror', None) or error}")
        return None
    return pictures._replace(caution="The file was changed or copied after the run, so its pages may differ.")


def _has_changed(url: str, output: Storage, config: Config) -> bool:
    from lexchunk.viewer.stored import source_stamps

    from ..work.tasks import stamp_hash

    storage, name = open_parent(url, config.storage_options)
    now, then = storage.stat(name), source_stamps(output, url)
    return bool(now and then and stamp_hash(now.stamp) not in then)


def _write_page(document: ChunkedDocument, path: Path, start_at: int | None, pictures: Pictures | None) -> None:
    from lexchunk.viewer.browser import render_document

    try:
        path.write_text(render_document(document, start_at, pictures), encoding="utf-8")
    except OSError as error:
        raise LexchunkError(f"cannot write {path}: {error.strerror}") from None
    _note(f"Wrote {path}: {document.doc_id}, {counted(len(document.chunks), 'chunk')}.")


def _note(message: str) -> None:
    print(printable(message), file=sys.stderr)
