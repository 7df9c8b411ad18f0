"""What a person should look at after a run, in words: its warnings, and the queue of documents to review."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lexchunk.display.strings import counted
from lexchunk.tables.digest import LEAST_DOUBT, Digest, DocumentFigures

_NAMES_SHOWN = 10
_WARNINGS = {
    "lost_fields": ("document", "{} lost a field that the metadata file gave before"),
    "uncovered_documents": ("document", "no row of the metadata file covers {}"),
    "replaced_documents": ("document", "another text with the same id replaces {}; --scope-ids would keep both"),
    "kept_files": ("file", "kept the earlier rows of {} that can no longer be read in full"),
    "scanned_files": ("file", "scanned pages gave no text in {}"),
    "unmatched_metadata": ("row", "no document, file or folder has the doc_id of {} of the metadata file"),
    "stray_files": ("file", "the manifest doesn't name {} that other tools will read; delete"),
}


class Notice(NamedTuple):
    words: str
    names: Sequence[str] = ()
    """The first few files or ids that it is about."""
    others: int = 0


def notices(report: Mapping[str, Any]) -> Iterator[Notice]:
    for kind, warning in report.get("warnings", {}).items():
        noun, words = _WARNINGS[kind]
        if kind == "scanned_files" and not report["stats"]["settings"].get("ocr"):
            words += ", which --ocr would read"
        names = warning["first"][:_NAMES_SHOWN]
        yield Notice(f"{words.format(counted(warning['count'], noun))}:", names, warning["count"] - len(names))
    if failed := report.get("counts", {}).get("llm_failed"):
        paragraphs = counted(failed, "paragraph")
        yield Notice(
            f"THE MODEL DID NOT ANSWER FOR {paragraphs}: the rules split them, and the next run will try again"
        )


def review_queue(digest: Digest, output: str) -> Iterator[dict[str, str | None]]:
    for reason, rows in digest.errors.items():
        for row in rows if reason != "duplicate_id" else ():
            source = ", ".join(filter(None, (row.source, row.record)))
            why = f"{reason}: {row.message}"
            yield {"doc_id": row.doc_id or None, "source": source, "reason": why, "command": None}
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
