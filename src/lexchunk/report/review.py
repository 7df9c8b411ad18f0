"""The review queue: what a person should look at first, and why."""

import shlex
from collections.abc import Iterator

from lexchunk.display.strings import counted
from lexchunk.tables.digest import LEAST_DOUBT, Digest, DocumentFigures


def review_queue(digest: Digest, output: str) -> Iterator[dict[str, str | None]]:
    for reason, rows in digest.errors.items():
        for row in rows if reason != "duplicate_id" else ():
            source = ", ".join(filter(None, (row.source, row.record)))
            yield {
                "doc_id": row.doc_id or None,
                "source": source,
                "reason": f"{reason}: {row.message}",
                "command": None,
            }
    for document in digest.documents:
        command = shlex.join(["lexchunk", "show", output, f"--doc={document.doc_id}", "--html", "view.html"])
        yield {"doc_id": document.doc_id, "source": None, "reason": "; ".join(_reasons(document)), "command": command}


def _reasons(document: DocumentFigures) -> Iterator[str]:
    if not document.chunks:
        yield "it gave no chunk"
    if document.unread_pages:
        yield f"{counted(document.unread_pages, 'page')} could not be read"
    if document.removed_prose:
        yield f"{document.removed_prose:,} removed characters read as prose"
    if document.chunks and document.confidence is not None and 1 - document.confidence >= LEAST_DOUBT:
        yield f"confidence in its headings and text is {document.confidence:.2f}"
