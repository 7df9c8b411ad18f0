"""Counts tokens, and cuts a long paragraph into pieces that fit the model."""

import math
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

from lexchunk.config import Config
from lexchunk.llm.prompt import Messages, messages_for
from lexchunk.tokens import token_counter

FEEDBACK_TOKENS = 100
_MESSAGE_TOKENS = 8
"""What a chat template adds around each message."""
_REPLY_GROWTH, _REPLY_WRAPPING = 1.1, 32
"""A reply is the text again, with JSON's quotes and commas."""
_SMALLEST_PIECE = 16


class Excerpt(NamedTuple):
    """A range of a paragraph that goes in one request. Its answer decides the starts in `owned`."""

    start: int
    end: int
    owned: range


class Sizer:
    def __init__(self, config: Config) -> None:
        self._config = config
        self.count: Callable[[str], int] = self._estimate
        if config.llm_tokenizer is not None:
            self.count = token_counter(config.llm_tokenizer).count
        room = config.llm_context_tokens - self.prompt_tokens(messages_for("")) - FEEDBACK_TOKENS - _REPLY_WRAPPING
        largest = min(room / (1 + _REPLY_GROWTH), (config.llm_output_tokens - _REPLY_WRAPPING) / _REPLY_GROWTH)
        self._whole = max(_SMALLEST_PIECE, min(config.llm_whole_tokens, int(largest)))
        self._piece = min(config.llm_piece_tokens, self._whole)

    def _estimate(self, text: str) -> int:
        """On the safe side: rounded up, and with a token for each further byte of a character outside ASCII."""
        further_bytes = len(text.encode("utf-8", "surrogatepass")) - len(text)
        return math.ceil(len(text) / self._config.llm_chars_per_token) + further_bytes

    def prompt_tokens(self, messages: Messages) -> int:
        return sum(self.count(message["content"]) + _MESSAGE_TOKENS for message in messages)

    def reply_tokens(self, text: str) -> int:
        return int(self.count(text) * _REPLY_GROWTH) + _REPLY_WRAPPING

    def output_limit(self, messages: Messages) -> int:
        """The configured limit, lowered to what the context has left."""
        left = self._config.llm_context_tokens - self.prompt_tokens(messages)
        return max(_REPLY_WRAPPING, min(self._config.llm_output_tokens, left))

    def pieces(self, text: str) -> list[Excerpt]:
        if self.count(text) <= self._whole:
            return [Excerpt(0, len(text), range(len(text)))]
        return self._cut(text, self._piece)

    def halves(self, text: str) -> list[Excerpt]:
        """Two or three pieces, for text that turned out not to fit."""
        return self._cut(text, max(_SMALLEST_PIECE, self.count(text) * 5 // 8))

    def _cut(self, text: str, size: int) -> list[Excerpt]:
        shared = min(self._config.llm_shared_tokens, size // 3)
        pieces = []
        start = owned_from = 0
        while (end := self._piece_end(text, start, size)) < len(text):
            next_start = self._shared_start(text, start, end, shared)
            # Each piece decides the half of the shared text that it sees with more context.
            middle = max(owned_from, (next_start + end + 1) // 2)
            pieces.append(Excerpt(start, end, range(owned_from, middle)))
            start, owned_from = next_start, middle
        return [*pieces, Excerpt(start, len(text), range(owned_from, len(text)))]

    def _piece_end(self, text: str, start: int, size: int) -> int:
        lengths = range(1, min(len(text) - start, 16 * size) + 1)
        end = start + max(1, bisect_right(lengths, size, key=lambda length: self.count(text[start : start + length])))
        space = text.rfind(" ", (start + end) // 2 + 1, end + 1)
        return space if end < len(text) and space >= 0 else end

    def _shared_start(self, text: str, start: int, end: int, shared: int) -> int:
        lengths = range(1, (end - start) // 2 + 1)
        at = end - bisect_right(lengths, shared, key=lambda length: self.count(text[end - length : end]))
        space = text.find(" ", at - 1, end + 1)
        return space + 1 if space >= 0 else at
