"""The size cap: whether some of a paragraph fits, and where to cut a sentence that doesn't."""

from __future__ import annotations

import logging
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lexchunk.config import Config
from lexchunk.errors import LexchunkError
from lexchunk.model.stages import Frame, Paragraph, Window
from lexchunk.text.characters import final_text

log = logging.getLogger(__name__)

# Each match ends where the next piece would start.
_CLAUSE_EDGES = (
    re.compile(r"[;:\u037e] +(?:(?:and|or) +(?=\())?|[；：]"),
    re.compile(r", +(?:(?:and|or) +)?(?=\(\w{1,4}\) )"),
    re.compile(r", +|[—，、]"),
)
_LONGEST_LIGATURE = 3
_WORD_EDGE = re.compile(" +")


class Cap:
    """The caps on one document's chunks."""

    def __init__(self, frame: Frame, config: Config) -> None:
        self._config = config
        self._doc_id = frame.source.doc_id
        self._case_name = frame.caption.case_name
        self._contexts: dict[tuple[str, ...], str] = {}
        self._count = None
        if config.tokenizer is not None:
            from lexchunk.tokens import token_counter

            self._count = token_counter(config.tokenizer).count

    def window(self, paragraph: Paragraph, edges: Sequence[int], first: int, stop: int) -> Window | None:
        """The window over those units, or None if it is over a cap."""
        config = self._config
        start, end = edges[first], edges[stop]
        text = chunk_text_of(paragraph, start, end) if paragraph.rows else final_text(paragraph.text[start:end])
        if len(text) > config.max_chars:
            if len(text) > _LONGEST_LIGATURE or len(raw := paragraph.text[start:end].strip()) > 1:
                return None
            text = raw  # a ligature whose letters alone are over the cap
        embed_text = self._context(paragraph.place.section_path) + text if config.embed_context else None
        tokens = self._count(embed_text or text) if self._count else None
        if tokens is not None and config.max_tokens is not None and tokens > config.max_tokens:
            return None
        return Window(first, stop, text, embed_text, tokens)

    def fits(self, paragraph: Paragraph, start: int, end: int) -> bool:
        if self._config.max_tokens is None and _LONGEST_LIGATURE * (end - start) <= self._config.max_chars:
            return True  # even if every character is a ligature
        return self.window(paragraph, (start, end), 0, 1) is not None

    def divide(self, paragraph: Paragraph, start: int, end: int) -> Iterator[tuple[int, bool]]:
        """Where the later pieces of an oversized sentence start, and for each whether a list item or row does."""
        while (limit := self._reach(paragraph, start, end)) < end:
            items = paragraph.items
            index = bisect_right(items, limit)
            at_item = index > 0 and items[index - 1] > start + min(self._config.min_chars, (limit - start) // 2)
            start = items[index - 1] if at_item else self._cut(paragraph, start, limit, end)
            yield start, at_item

    def _reach(self, paragraph: Paragraph, start: int, end: int) -> int:
        """The furthest that a piece from `start` can go, never stopping before a space."""
        low, high = start, min(end, start + self._config.max_chars)
        while self.fits(paragraph, start, high):  # runs of spaces shrink, so more than `max_chars` may fit
            if high == end:
                return end
            low, high = high, min(end, 2 * high - start)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self.fits(paragraph, start, middle) else (low, middle)
        if low == start:
            raise LexchunkError(
                f"max_tokens = {self._config.max_tokens} leaves no room for {paragraph.text[start]!r}: raise it"
            )
        spaces = _WORD_EDGE.match(paragraph.text, low, end)
        return spaces.end() if spaces else low

    def _cut(self, paragraph: Paragraph, start: int, limit: int, end: int) -> int:
        text = paragraph.text
        earliest = start + (limit - start) // 3
        # Leave the last piece enough text to be worth embedding.
        latest = max(min(limit, end - self._config.min_chars), (start + limit + 1) // 2)
        for pattern in (*_CLAUSE_EDGES, _WORD_EDGE):
            floor, ceiling = (start, limit) if pattern is _WORD_EDGE else (earliest, latest)
            edges = [match.end() for match in pattern.finditer(text, floor, ceiling) if text[match.end()] != " "]
            edges = [edge for edge in edges if edge <= latest] or edges
            # A tokenizer may count less text as more tokens, so the choice is checked.
            if edge := next((edge for edge in reversed(edges) if self.fits(paragraph, start, edge)), None):
                if pattern is _WORD_EDGE:
                    log.debug("%s: no clause edge, cut a sentence between words: %.40r", self._doc_id, text[edge:limit])
                return edge
        log.debug("%s: no word edge, cut inside %.40r", self._doc_id, text[start:limit])
        edge = _last_grapheme_edge(text, start, limit)
        return edge if text[edge] != " " and self.fits(paragraph, start, edge) else limit

    def _context(self, section_path: tuple[str, ...]) -> str:
        """The case name and titles, less the outermost ones if they would take over half the token cap."""
        if section_path not in self._contexts:
            titles = [title for title in (self._case_name, *section_path) if title]
            while titles and self._count and 2 * self._count(" › ".join(titles)) > (self._config.max_tokens or 1e9):
                del titles[0]
            self._contexts[section_path] = " › ".join(titles) + "\n\n" if titles else ""
        return self._contexts[section_path]


def chunk_text_of(paragraph: Paragraph, start: int, end: int) -> str:
    """The final text of a range of the paragraph. Each table row keeps a line of its own."""
    text, rows = paragraph.text, paragraph.rows
    if not rows:
        return final_text(text[start:end])
    inside = rows[max(0, bisect_left(rows, (start, 0)) - 1) : bisect_left(rows, (end, 0))]
    edges = [start, *(edge for row in inside for edge in row if start < edge < end), end]
    return "\n".join(line for left, right in pairwise(edges) if (line := final_text(text[left:right])))


def _last_grapheme_edge(text: str, start: int, limit: int) -> int:
    import regex  # only text without spaces gets here, so other runs don't pay for the import

    edges = [grapheme.start() for grapheme in regex.compile(r"\X").finditer(text, start, limit + 1)]
    return edges[-1] if edges[-1] > start else limit
