"""How a document and a chunk are described and numbered, in the terminal and the browser alike."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any

from lexchunk.display.strings import clip, counted, page_range, percent
from lexchunk.model.rows import Chunk, ChunkedDocument, Section
from lexchunk.viewer import paging

TITLE_CHARS = 90
WHEREABOUTS = (
    *("page_start", "page_end", "page_label_start", "page_label_end"),
    *("pinpoint", "opinion_part", "role", "footnote_label", "quote_depth", "legend"),
)


def name_of(document: ChunkedDocument) -> str:
    return document.case_name or document.title or document.doc_id


def facts(document: ChunkedDocument) -> list[str]:
    """What goes under the document's name."""
    filed = f"filed {document.date_filed.isoformat()}" if document.date_filed else None
    parties = None if document.case_name else "; ".join(document.parties)
    known = [document.doc_id, document.doc_type, document.title, parties, document.court, document.docket_number]
    known += [filed, document.citation]
    return [fact for fact in known if fact and fact != name_of(document)]


def figures(document: ChunkedDocument) -> list[str]:
    pages, unread = max(paging.page_starts(document), default=0), paging.unread_pages(document)
    lacking = f" (no text read on {paging.listed(unread)})" if unread else ""
    removed = sum(removal.end_char - removal.start_char for removal in document.removed)
    return [
        *[counted(pages, "page") + lacking] * (pages > 0),
        counted(len(document.chunks), "chunk"),
        counted(sum(len(chunk.issues) for chunk in document.chunks), "issue"),
        f"{percent(removed, len(document.text))} of {counted(len(document.text), 'character')} removed",
    ]


def whereabouts(row: Mapping[str, Any]) -> list[str]:
    """The pinpoint or footnote, the pages, whose words they are and how they are marked, from a row of `chunks`."""
    pages = page_range(row["page_start"], row["page_end"], row["page_label_start"], row["page_label_end"])
    note = f"footnote {row['footnote_label'] or ''}".strip() if row["role"] == "footnote" else None
    quoted = row["quote_depth"] and "quoted" + f" at depth {row['quote_depth']}" * (row["quote_depth"] > 1)
    return [part for part in (row["pinpoint"] or note, pages, row["opinion_part"], quoted, row["legend"]) if part]


def row_of(chunk: Chunk) -> dict[str, Any]:
    return {name: getattr(chunk, name) for name in WHEREABOUTS}


def subject(chunk: Chunk) -> str:
    """Its section's titles, and the term that it defines or the person who speaks."""
    term = chunk.defined_term and f"defines “{chunk.defined_term}”"
    return " · ".join(filter(None, [section(chunk.section_path), term, chunk.speaker]))


def heading(entry: Section) -> str:
    return clip(" ".join(filter(None, [entry.label, entry.title])), TITLE_CHARS)


def size(chunk: Chunk) -> str:
    tokens = [] if chunk.token_count is None else [counted(chunk.token_count, "token")]
    return ", ".join([counted(chunk.sentence_count, "sentence"), counted(len(chunk.text), "character"), *tokens])


def section(path: Sequence[str]) -> str:
    return " › ".join(clip(title, TITLE_CHARS) for title in path)


def chunk_numbers(document: ChunkedDocument) -> dict[str, int]:
    """By `chunk_id`, each chunk's number; and by `section_id`, that of the section's first chunk, if it has one."""
    numbers = {chunk.chunk_id: number for number, chunk in enumerate(document.chunks, 1)}
    body = [chunk for chunk in document.chunks if chunk.role == "body"]
    for section in document.sections:
        first = bisect_right(body, section.start_char, key=lambda chunk: chunk.end_char)
        if first < len(body) and body[first].start_char < section.end_char:
            numbers[section.section_id] = numbers[body[first].chunk_id]
    return numbers
