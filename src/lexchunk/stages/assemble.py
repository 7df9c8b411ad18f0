"""Builds a document's rows from its validated windows."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from hashlib import sha256
from operator import attrgetter

from lexchunk.model.rows import Chunk, ChunkedDocument, Page, Removal
from lexchunk.model.stages import Cut, Frame, Window, WindowedParagraph
from lexchunk.stages.unwrap import source_spans
from lexchunk.text import prose

_TERMINATOR = re.compile(rf"[{prose.TERMINATORS}](?:(?<!\d\.)|(?!\d))")
_NO_PAGE = Page(0, None, None)
# A frozen record sets each field through a call, which costs more than all else that is done for a row. So a row is
# filled in as a twin with the same slots, then frozen by a change of class.
_DraftChunk, _DraftRemoval = (type("Draft", (), {"__slots__": row.__slots__}) for row in (Chunk, Removal))


def _chunk_id(doc_id: bytes, text: str, repeat: int) -> str:
    """A UUID that depends on nothing but the document's id, the text, and how often that text came before."""
    digits = sha256(doc_id + _prefixed(text) + (_prefixed(str(repeat)) if repeat else _FIRST)).hexdigest()
    return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:32]}"


def _prefixed(text: str) -> bytes:
    data = text.encode("utf-8", "surrogatepass")
    return len(data).to_bytes(8, "big") + data


_FIRST = _prefixed("0")


class Assembler:
    def __init__(self, frame: Frame, min_chars: int) -> None:
        self._frame = frame
        self._min_chars = min_chars
        self._pages = [_NO_PAGE, *frame.pages]
        self._page_starts = [page.start_char for page in frame.pages]
        self._id_prefix = _prefixed(frame.source.doc_id)
        self._repeats: dict[str, int] = {}
        self._chunks: list[Chunk] = []

    def add(
        self, number: int, paragraph: WindowedParagraph, windows: Sequence[Window], issues: Sequence[tuple[str, ...]]
    ) -> None:
        source, chunks = self._frame.source, self._chunks
        body, edges, sentences = paragraph.paragraph, paragraph.edges, paragraph.sentences
        section_path, _, opinion_part, role, footnote_label, cited_at = body.place
        pages, page_starts, chunk_type = self._pages, self._page_starts, self._type(paragraph, windows)
        index = covered = 0
        for window, found in zip(windows, issues, strict=True):
            first, stop, text = window.first, window.stop, window.text
            if not text:
                continue  # nothing but invisible characters
            repeat = self._repeats[text] = self._repeats.get(text, -1) + 1
            spans = source_spans(body, edges[first], edges[stop], source.text)
            start, end = spans[0][0], spans[-1][1]
            chunk = _DraftChunk()
            chunk.chunk_id = _chunk_id(self._id_prefix, text, repeat)
            chunk.doc_id, chunk.metadata = source.doc_id, source.metadata
            chunk.text, chunk.embed_text, chunk.token_count = text, window.embed_text, window.token_count
            chunk.start_char, chunk.end_char, chunk.spans = start, end, spans
            _, chunk.page_start, chunk.page_label_start = pages[bisect_right(page_starts, cited_at or start)]
            _, chunk.page_end, chunk.page_label_end = pages[bisect_right(page_starts, cited_at or end - 1)]
            chunk.section_path, chunk.opinion_part = section_path, opinion_part
            chunk.role, chunk.footnote_label = role, footnote_label
            chunk.type, chunk.paragraph, chunk.chunk_index = chunk_type, number, index
            chunk.sentence_start, chunk.sentence_end = sentences[first], sentences[stop - 1]
            chunk.sentence_count = chunk.sentence_end - chunk.sentence_start + 1
            chunk.is_buffered, chunk.split_by, chunk.issues = body.merged, paragraph.split_by, found
            chunk.overlap_with = chunks[-1].chunk_id if first < covered else None
            chunk.section_id = chunk.pinpoint = chunk.line_start = chunk.line_end = chunk.speaker = None
            chunk.defined_term = chunk.context = chunk.boxes = chunk.doc_type = chunk.title = None
            chunk.court = chunk.docket_number = chunk.case_name = chunk.date_filed = None
            chunk.__class__ = Chunk
            chunks.append(chunk)
            index, covered = index + 1, stop

    def _type(self, paragraph: WindowedParagraph, windows: Sequence[Window]) -> str:
        text = paragraph.paragraph.text
        if text[-1] != "." and not _TERMINATOR.search(text):
            return "empty_sentence_fallback"
        if len(windows) != 1:
            return "paragraph_chunk"
        if paragraph.paragraph.merged:
            return "merged_small_paragraphs"
        return "small_paragraph_last" if len(windows[0].text) < self._min_chars else "single_paragraph"

    def document(self, cuts: Iterable[Cut]) -> ChunkedDocument:
        source, caption = self._frame.source, self._frame.caption
        removed = []
        for start, end, reason in sorted(cuts):
            removal = _DraftRemoval()
            removal.doc_id, removal.start_char, removal.end_char = source.doc_id, start, end
            removal.text, removal.reason = source.text[start:end], reason
            removal.__class__ = Removal
            removed.append(removal)
        return ChunkedDocument(
            doc_id=source.doc_id,
            source=source.source,
            text=source.text,
            encoding=source.encoding,
            pages=self._frame.pages,
            court=caption.court,
            docket_number=caption.docket_number,
            case_name=caption.case_name,
            date_filed=caption.date_filed,
            chunks=tuple(sorted(self._chunks, key=attrgetter("start_char"))),
            removed=tuple(removed),
            sections=tuple(self._frame.sections),
        )
