"""The size cap: whether some of a paragraph fits, and where to cut a sentence that doesn't."""

import logging
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial

from lexchunk.config import Config
from lexchunk.errors import LexchunkError
from lexchunk.model.stages import Frame, Paragraph
from lexchunk.sentences.splitter import splitter_for
from lexchunk.stages.contexts import context_at
from lexchunk.stages.prefixes import Prefixes, counter_for, leaves_room
from lexchunk.stages.rows import chunk_text_of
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

Contents = tuple[str, str | None, str | None, int | None]
"""A chunk's `text`, `context`, `embed_text` and `token_count`."""


class Cap:
    """The caps on one document's chunks."""

    def __init__(self, frame: Frame, config: Config) -> None:
        self._config = config
        self._doc_id = frame.source.doc_id
        self._splitter = splitter_for(config.abbreviations)
        self._count = counter_for(config)
        fits = partial(leaves_room, self._count, config.max_tokens)
        self._prefixes = Prefixes(frame.caption, frame.doc_type, fits) if config.embed_context else None

    def contents(self, paragraph: Paragraph, start: int, end: int) -> Contents | None:
        """Those of a chunk over that range, or None if it is over a cap."""
        config = self._config
        text = chunk_text_of(paragraph, start, end) if paragraph.rows else final_text(paragraph.text[start:end])
        if len(text) > config.max_chars:
            if len(text) > _LONGEST_LIGATURE or len(raw := paragraph.text[start:end].strip()) > 1:
                return None
            text = raw  # a ligature whose letters alone are over the cap
        context = context_at(paragraph, start, self._splitter) if start or paragraph.contexts else None
        embed_text = None
        if self._prefixes:
            embed_text = self._prefixes.prefix(paragraph.place.section_path, paragraph.defined_term, context) + text
        tokens = self._count(embed_text or text) if self._count else None
        if tokens is not None and config.max_tokens is not None and tokens > config.max_tokens:
            return None
        return text, context, embed_text, tokens

    def fits(self, paragraph: Paragraph, start: int, end: int) -> bool:
        config = self._config
        if config.max_tokens is None and _LONGEST_LIGATURE * (end - start) <= config.max_chars and not paragraph.rows:
            return True  # even if every character is a ligature
        return self.contents(paragraph, start, end) is not None

    def divide(self, paragraph: Paragraph, start: int, end: int) -> Iterator[tuple[int, bool]]:
        """Where the later pieces of an oversized sentence start, and for each whether a list item or row does."""
        while (limit := self._reach(paragraph, start, end)) < end:
            items = paragraph.items
            index = bisect_right(items, limit)
            # A row is kept whole even if that leaves a short piece before it.
            shortest = 0 if paragraph.rows else min(self._config.min_chars, (limit - start) // 2)
            at_item = index > 0 and items[index - 1] > start + shortest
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


def _last_grapheme_edge(text: str, start: int, limit: int) -> int:
    import regex  # only text without spaces gets here, so other runs don't pay for the import

    edges = [grapheme.start() for grapheme in regex.compile(r"\X").finditer(text, start, limit + 1)]
    return edges[-1] if edges[-1] > start else limit
