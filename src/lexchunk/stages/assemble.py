"""Builds a document's columns from its validated windows."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any

from lexchunk.citing.cite_as import derived
from lexchunk.citing.markings import markings
from lexchunk.citing.own_citation import own_citation
from lexchunk.config import Config
from lexchunk.links.columns import link_columns
from lexchunk.model.rows import Chunk, ChunkedDocument, Page, Record, Removal, from_columns
from lexchunk.model.stages import Cut, Frame, Paragraph, Place, Split, Turn, Validated, Window
from lexchunk.stages.boxes import boxes_of
from lexchunk.stages.hashes import chunk_ids, text_hashes
from lexchunk.stages.pinpoints import pinpoints
from lexchunk.stages.rows import rows_in
from lexchunk.stages.unwrap import source_spans
from lexchunk.text import prose

Columns = dict[str, Sequence[Any]]

_TERMINATOR = re.compile(rf"[{prose.TERMINATORS}](?:(?<!\d\.)|(?!\d))")
_NO_PAGE = Page(0, None, None)
# What `_rows` gives for each window. `start` and `end` are positions in the repaired text.
_ROW = (
    "start_char", "end_char", "spans", "start", "end", "chunk_id", "text", "context", "embed_text", "token_count",
    "issues", "type", "paragraph", "chunk_index", "sentence_start", "sentence_end", "sentence_count", "is_buffered",
    "split_by", "overlap_with", "defined_term", *Place._fields,
)  # fmt: skip


def assemble(
    split: Split, windows: Sequence[Window], issues: Sequence[tuple[str, ...]], cuts: Iterable[Cut], config: Config
) -> Validated:
    frame, source, repaired = split.frame, split.frame.source, split.repaired
    chunks = _transposed(sorted(_rows(split, windows, issues, config.min_chars)), _ROW)
    *chunks["text_hash"], content_hash = text_hashes(repaired, chunks["start"], chunks["end"])
    if frame.pages:
        chunks |= _pages(frame.pages, chunks)
    if frame.margin_lines:
        chunks |= _lines(frame, chunks)
    if frame.turns:
        chunks["speaker"] = _speakers(frame.turns, chunks)
    if source.has_boxes:
        chunks["boxes"] = boxes_of(source.looks, chunks["spans"])
    chunks |= pinpoints(frame, chunks) | markings(frame, chunks["start_char"], chunks["end_char"])

    removed = _transposed(sorted(cuts), ("start_char", "end_char", "reason"))
    removed["text"] = [source.text[start:end] for start, end in _ranges(removed)]
    document = {name: getattr(source, name) for name in ("doc_id", "source", "text", "encoding", "metadata")}
    document |= frame.caption._asdict()
    document |= {"doc_type": frame.doc_type, "pages": frame.pages, "ocr_pages": source.ocr_pages}
    document |= {"confidence": frame.confidence, "content_hash": content_hash if windows else None}
    document |= {"citation": own_citation(frame), "language": split.language, "chunk_count": len(windows)}
    of_document, of_chunks = derived(document, chunks)
    chunks |= of_chunks | link_columns(frame, repaired, chunks, document["citation"], config.citations)
    return Validated(source, document | of_document, chunks, removed, frame.sections)


def _rows(
    split: Split, windows: Sequence[Window], issues: Sequence[tuple[str, ...]], min_chars: int
) -> Iterable[tuple[Any, ...]]:
    source, repaired = split.frame.source, split.repaired
    ids = chunk_ids(source.doc_id, [window.text for window in windows])
    counts = Counter([window.paragraph for window in windows])
    current, index, covered, previous = -1, 0, 0, None
    for window, chunk_id, found in zip(windows, ids, issues, strict=True):
        number, edges, sentences, first, stop, text, context, embed_text, tokens = window
        paragraph, start, end, base = split.paragraphs[number], edges[first], edges[stop], repaired.starts[number]
        if number != current:
            current, index, covered = number, 0, 0
            prose_type = _type(paragraph, counts[number], len(text) < min_chars)
        kind = "table" if paragraph.rows and _is_table(paragraph, start, end) else prose_type
        spans = source_spans(paragraph, start, end, source.text)
        opening, closing = sentences[first], sentences[stop - 1]
        yield (
            spans[0][0], spans[-1][1], spans, base + start, base + end, chunk_id, text, context, embed_text, tokens,
            found, kind, number, index, opening, closing, closing - opening + 1, paragraph.merged,
            split.split_by[number], previous if first < covered else None, paragraph.defined_term, *paragraph.place,
        )  # fmt: skip
        index, covered, previous = index + 1, stop, chunk_id


def _type(paragraph: Paragraph, chunk_count: int, is_small: bool) -> str:
    if paragraph.text[-1] != "." and not _TERMINATOR.search(paragraph.text):
        return "empty_sentence_fallback"
    if chunk_count > 1:
        return "paragraph_chunk"
    if paragraph.merged:
        return "merged_small_paragraphs"
    return "small_paragraph_last" if is_small else "single_paragraph"


def _is_table(paragraph: Paragraph, start: int, end: int) -> bool:
    """One stray row doesn't make a table of the prose round it."""
    rows = rows_in(paragraph, start, end)
    return len(rows) > 1 or any(2 * (row.end_char - row.start_char) >= end - start for row in rows)


def _transposed(rows: Sequence[tuple[Any, ...]], names: Sequence[str]) -> Columns:
    return dict(zip(names, zip(*rows, strict=True), strict=True)) if rows else dict.fromkeys(names, ())


def _ranges(columns: Columns) -> Iterable[tuple[int, int]]:
    return zip(columns["start_char"], columns["end_char"], strict=True)


def _pages(pages: Sequence[Page], chunks: Columns) -> Columns:
    starts, numbers, labels = zip(_NO_PAGE, *pages, strict=True)
    columns: Columns = {}
    for edge, back in (("start", 0), ("end", 1)):
        offsets = zip(chunks["cited_at"], chunks[f"{edge}_char"], strict=True)
        found = [bisect_right(starts, cited or offset - back, 1) - 1 for cited, offset in offsets]
        columns[f"page_{edge}"] = [numbers[index] for index in found]
        columns[f"page_label_{edge}"] = [labels[index] for index in found]
    return columns


def _lines(frame: Frame, chunks: Columns) -> Columns:
    """A chunk has both numbers or neither."""
    starts, numbers = zip((-1, None), *frame.margin_lines, strict=True)
    pairs = [
        (numbers[bisect_right(starts, start) - 1], numbers[bisect_right(starts, end - 1) - 1])
        for start, end in _ranges(chunks)
    ]
    return _transposed([(None, None) if None in pair else pair for pair in pairs], ("line_start", "line_end"))


def _speakers(turns: Sequence[Turn], chunks: Columns) -> list[str | None]:
    """After a line that no one speaks, such as `BY MR. COLE:`, the speaker is the chunk's first."""
    starts, speakers = zip((-1, None), *turns, strict=True)
    return [
        next(filter(None, speakers[bisect_right(starts, start) - 1 : bisect_right(starts, end - 1)]), None)
        if role == "body"
        else None
        for role, (start, end) in zip(chunks["role"], _ranges(chunks), strict=True)
    ]


def to_records(rows: Validated) -> ChunkedDocument:
    def records(record: type[Record], columns: Mapping[str, Sequence[Any]]) -> tuple[Record, ...]:
        return from_columns(record, len(columns["text"]), lambda name: columns.get(name) or repeat(row.get(name)))

    row = {name: value for name, value in rows.document.items() if name != "chunk_count"}
    chunks, removed = records(Chunk, rows.chunks), records(Removal, rows.removed)
    return ChunkedDocument(**row, chunks=chunks, removed=removed, sections=tuple(rows.sections))
