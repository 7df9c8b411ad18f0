"""How a document and a chunk are described, in the terminal and the browser alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from lexchunk.display.strings import clip, counted, page_range, percent
from lexchunk.model.rows import Chunk, ChunkedDocument

TITLE_CHARS = 90


def case_facts(document: ChunkedDocument) -> list[str]:
    """What goes under the title, which is the case name if there is one, else the id."""
    filed = document.date_filed and f"filed {document.date_filed.isoformat()}"
    facts = [document.case_name and document.doc_id, document.court, document.docket_number, filed]
    return [fact for fact in facts if fact]


def figures(document: ChunkedDocument) -> list[str]:
    pages = len({page.page for page in document.pages} - {None})
    removed = sum(removal.end_char - removal.start_char for removal in document.removed)
    return [
        *[counted(pages, "page")] * (pages > 0),
        counted(len(document.chunks), "chunk"),
        counted(sum(len(chunk.issues) for chunk in document.chunks), "issue"),
        f"{percent(removed, len(document.text))} of {counted(len(document.text), 'character')} removed",
    ]


def whereabouts(row: Mapping[str, Any]) -> list[str]:
    """The pages, the part of the opinion, and the footnote, from a row of `chunks`."""
    pages = page_range(row["page_start"], row["page_end"], row["page_label_start"], row["page_label_end"])
    note = f"footnote {row['footnote_label'] or ''}".strip() if row["role"] == "footnote" else None
    return [part for part in (pages, row["opinion_part"], note) if part]


def size(chunk: Chunk) -> str:
    tokens = [] if chunk.token_count is None else [counted(chunk.token_count, "token")]
    return ", ".join([counted(chunk.sentence_count, "sentence"), counted(len(chunk.text), "character"), *tokens])


def section(path: Sequence[str]) -> str:
    return " › ".join(clip(title, TITLE_CHARS) for title in path)
