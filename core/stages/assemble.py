"""Builds a document's rows from its validated windows."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import fields, make_dataclass
from hashlib import sha256
from operator import attrgetter

from lexchunk.layout import prose
from lexchunk.records import Chunk, ChunkedDocument, Page, Removal
from lexchunk.stages.records import Cut, Frame, Window, WindowedParagraph
from lexchunk.stages.unwrap import source_spans

_TERMINATOR = re.compile(rf"[{prose.TERMINATORS}](?:(?<!\d\.)|(?!\d))")
_NO_PAGE = Page(0, None, None)
# A frozen record sets each field through a call, which costs more than all else that is done for a chunk. So a chunk
# is built as this twin with the same slots, then frozen by a change of class.
_DraftChunk = make_dataclass("_DraftChunk", [field.name for field in fields(Chunk)], slots=True)


def chunk_id(doc_id: str, text: str, repeat: int) -> str:
    """A UUID that depends on nothing but the document's id, the text, and how often that text came before."""
    digits = sha256(_prefixed(doc_id) + _prefixed(text) + _prefixed(str(repeat))).hexdigest()
    return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:32]}"


def _prefixed(text: str) -> bytes:
    data = text.encode("utf-8", "surrogatepass")
    return len(data).to_bytes(8, "big") + data


class Assembler:
    def __init__(self, frame: Frame, min_chars: int) -> None:
        self._frame = frame
        self._min_chars = min_chars
        self._pages = [_NO_PAGE, *frame.pages]
        self._page_starts = [page.start_char for page in frame.pages]
        self._repeats: dict[str, int] = {}
        self._chunks: list[Chunk] = []

    def add(
        self, number: int, paragraph: WindowedParagraph, windows: Sequence[Window], issues: Sequence[tuple[str, ...]]
    ) -> None:
        source, chunks = self._frame.source, self._chunks
        body, edges, sentences = paragraph.paragraph, paragraph.edges, paragraph.sentences
        place, chunk_type = body.place, self._type(paragraph, windows)
        index = covered = 0
        for window, found in zip(windows, issues, strict=True):
            first, stop, text = window.first, window.stop, window.text
            if not text:
                continue  # nothing but invisible characters
            repeat = self._repeats[text] = self._repeats.get(text, -1) + 1
            spans = source_spans(body, edges[first], edges[stop], source.text)
            start, end = spans[0].start_char, spans[-1].end_char
            first_page = self._pages[bisect_right(self._page_starts, place.cited_at or start)]
            last_page = self._pages[bisect_right(self._page_starts, place.cited_at or end - 1)]
            chunk = _DraftChunk(
                chunk_id=chunk_id(source.doc_id, text, repeat),
                doc_id=source.doc_id,
                text=text,
                embed_text=window.embed_text,
                start_char=start,
                end_char=end,
                spans=spans,
                page_start=first_page.page,
                page_end=last_page.page,
                page_label_start=first_page.label,
                page_label_end=last_page.label,
                section_path=place.section_path,
                role=place.role,
                footnote_label=place.footnote_label,
                opinion_part=place.opinion_part,
                type=chunk_type,
                paragraph=number,
                chunk_index=index,
                sentence_start=sentences[first],
                sentence_end=sentences[stop - 1],
                sentence_count=sentences[stop - 1] - sentences[first] + 1,
                is_buffered=body.merged,
                overlap_with=chunks[-1].chunk_id if first < covered else None,
                split_by=paragraph.split_by,
                token_count=window.token_count,
                issues=found,
                metadata=source.metadata,
            )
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
        removed = (Removal(source.doc_id, start, end, source.text[start:end], why) for start, end, why in sorted(cuts))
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
        )
