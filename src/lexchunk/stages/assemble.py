"""Builds a document's columns from its validated windows."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from hashlib import sha256
from itertools import repeat
from operator import itemgetter
from typing import Any, TypeVar

from lexchunk.citing.cite_as import derived
from lexchunk.citing.markings import markings
from lexchunk.citing.own_citation import own_citation
from lexchunk.config import Config
from lexchunk.model.rows import Chunk, ChunkedDocument, Page, Removal
from lexchunk.model.stages import Cut, Frame, Paragraph, Place, Turn, Validated, Window, WindowedParagraph
from lexchunk.stages.boxes import boxes_of
from lexchunk.stages.pinpoints import Pinpointer, cite_lines
from lexchunk.stages.rows import rows_in
from lexchunk.stages.unwrap import source_spans
from lexchunk.text import prose
from lexchunk.text.hashes import hashes_of, letters_of
from lexchunk.text.language import language_of

Record = TypeVar("Record", Chunk, Removal)
Columns = dict[str, Sequence[Any]]

_TERMINATOR = re.compile(rf"[{prose.TERMINATORS}](?:(?<!\d\.)|(?!\d))")
_NO_PAGE = Page(0, None, None)
# What `Assembler.add` notes of each window, in order.
_NOTED = (
    "start_char", "end_char", "spans", "chunk_id", "text", "embed_text", "token_count", "context", "issues", "type",
    "paragraph", "chunk_index", "sentence_start", "sentence_end", "sentence_count", "is_buffered", "split_by",
    "overlap_with", "defined_term", "place", "letters",
)  # fmt: skip


def _chunk_id(doc_id: bytes, text: str, repeats: int) -> str:
    """A UUID that depends on nothing but the document's id, the text, and how often that text came before."""
    data = text.encode("utf-8", "surrogatepass")
    parts = doc_id, len(data).to_bytes(8), data, _prefixed(str(repeats)) if repeats else _FIRST
    digits = sha256(b"".join(parts)).hexdigest()
    return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:32]}"


def _prefixed(text: str) -> bytes:
    data = text.encode("utf-8", "surrogatepass")
    return len(data).to_bytes(8, "big") + data


_FIRST = _prefixed("0")


class Assembler:
    def __init__(self, frame: Frame, config: Config) -> None:
        self._frame = frame
        self._min_chars = config.min_chars
        self._id_prefix = _prefixed(frame.source.doc_id)
        self._repeats: dict[str, int] = {}
        self._noted: list[tuple[Any, ...]] = []
        self._content: list[bytes] = []

    def add(
        self, number: int, paragraph: WindowedParagraph, windows: Sequence[Window], issues: Sequence[tuple[str, ...]]
    ) -> None:
        body, edges, sentences = paragraph.paragraph, paragraph.edges, paragraph.sentences
        prose_type = self._type(body, windows)
        letters = letters_of(body.text)
        self._content.append(letters)
        index = covered = 0
        previous = None
        for window, found in zip(windows, issues, strict=True):
            first, stop, text = window.first, window.stop, window.text
            if not text:
                continue  # nothing but invisible characters
            repeats = self._repeats[text] = self._repeats.get(text, -1) + 1
            chunk_id = _chunk_id(self._id_prefix, text, repeats)
            spans = source_spans(body, edges[first], edges[stop], self._frame.source.text)
            kind = "table" if body.rows and _is_table(body, edges[first], edges[stop]) else prose_type
            opening, closing = sentences[first], sentences[stop - 1]
            self._noted.append((
                spans[0][0], spans[-1][1], spans, chunk_id, text, window.embed_text, window.token_count, window.context,
                found, kind, number, index, opening, closing, closing - opening + 1, body.merged, paragraph.split_by,
                previous if first < covered else None, body.defined_term, body.place,
                letters if stop - first == len(sentences) else letters_of(text),
            ))  # fmt: skip
            index, covered, previous = index + 1, stop, chunk_id

    def _type(self, paragraph: Paragraph, windows: Sequence[Window]) -> str:
        if paragraph.text[-1] != "." and not _TERMINATOR.search(paragraph.text):
            return "empty_sentence_fallback"
        if len(windows) != 1:
            return "paragraph_chunk"
        if paragraph.merged:
            return "merged_small_paragraphs"
        return "small_paragraph_last" if len(windows[0].text) < self._min_chars else "single_paragraph"

    def finish(self, cuts: Iterable[Cut]) -> Validated:
        frame, source = self._frame, self._frame.source
        chunks = _transposed(sorted(self._noted, key=itemgetter(0)), _NOTED)
        places = chunks.pop("place")
        chunks["text_hash"] = hashes_of(chunks.pop("letters"))
        of_places = _transposed(places, Place._fields)
        copied = ("section_path", "opinion_part", "role", "footnote_label", "quote_depth")
        chunks |= {name: of_places[name] for name in copied}
        if frame.pages:
            chunks |= _pages(frame.pages, chunks, of_places["cited_at"])
        if frame.margin_lines:
            chunks |= _lines(frame, chunks)
        if frame.turns:
            chunks["speaker"] = _speakers(frame.turns, chunks)
        if source.has_boxes:
            chunks["boxes"] = [boxes_of(source.looks, spans) for spans in chunks["spans"]]
        chunks |= _citations(frame, chunks, places)
        chunks |= markings(frame, chunks["start_char"], chunks["end_char"])

        removed = _transposed(sorted(cuts), ("start_char", "end_char", "reason"))
        removed["text"] = [source.text[start:end] for start, end in _ranges(removed)]
        document = {name: getattr(source, name) for name in ("doc_id", "source", "text", "encoding", "metadata")}
        document |= frame.caption._asdict()
        document |= {"doc_type": frame.doc_type, "pages": frame.pages, "ocr_pages": source.ocr_pages}
        document["confidence"] = frame.confidence
        document["content_hash"] = hashes_of([b"".join(self._content)])[0] if places else None
        document |= {"citation": own_citation(frame), "language": language_of(source.text)}
        of_document, of_chunks = derived(document, chunks)
        document |= of_document
        chunks |= of_chunks
        return Validated(source, document | {"chunk_count": len(places)}, chunks, removed, frame.sections)


def _is_table(paragraph: Paragraph, start: int, end: int) -> bool:
    """One stray row doesn't make a table of the prose round it."""
    rows = rows_in(paragraph, start, end)
    return len(rows) > 1 or any(2 * (row.end_char - row.start_char) >= end - start for row in rows)


def _transposed(rows: Sequence[tuple[Any, ...]], names: Sequence[str]) -> Columns:
    return dict(zip(names, zip(*rows, strict=True), strict=True)) if rows else dict.fromkeys(names, ())


def _ranges(columns: Columns) -> Iterable[tuple[int, int]]:
    return zip(columns["start_char"], columns["end_char"], strict=True)


def _pages(pages: Sequence[Page], chunks: Columns, cited_at: Sequence[int | None]) -> Columns:
    starts, numbers, labels = zip(_NO_PAGE, *pages, strict=True)
    columns: Columns = {}
    for edge, back in (("start", 0), ("end", 1)):
        offsets = zip(cited_at, chunks[f"{edge}_char"], strict=True)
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


def _citations(frame: Frame, chunks: Columns, places: Sequence[Place]) -> Columns:
    pinpointer = Pinpointer(frame)
    found = [
        pinpointer.locate(start, end) if place.role == "body" else pinpointer.locate_note(place)
        for place, (start, end) in zip(places, _ranges(chunks), strict=True)
    ]
    columns = _transposed(found, ("section_id", "pinpoint"))
    if frame.habits.cites_lines and frame.margin_lines and frame.pages:
        names = ("page_label_start", "line_start", "page_label_end", "line_end")
        by_line = map(cite_lines, *(chunks[name] for name in names))
        columns["pinpoint"] = [lines or other for lines, other in zip(by_line, columns["pinpoint"], strict=True)]
    return columns


def to_records(columns: Validated) -> ChunkedDocument:
    row = columns.document
    return ChunkedDocument(
        **{name: value for name, value in row.items() if name != "chunk_count"},
        chunks=_records(Chunk, columns.chunks, row),
        removed=_records(Removal, columns.removed, row),
        sections=tuple(columns.sections),
    )


def _records(record: type[Record], columns: Mapping[str, Sequence[Any]], row: Mapping[str, Any]) -> tuple[Record, ...]:
    names = [field.name for field in fields(record)]
    return tuple(map(record, *(columns[name] if name in columns else repeat(row.get(name)) for name in names)))
