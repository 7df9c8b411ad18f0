"""Settings of the six text stages."""

import re
from dataclasses import dataclass

from lexchunk.errors import UsageError
from lexchunk.settings.fields import setting

DOC_TYPES = ("opinion", "filing", "transcript", "statute", "regulation", "contract", "correspondence")


@dataclass(frozen=True, kw_only=True)
class ChunkSettings:
    window: int = setting(8, "sentences in a chunk", minimum=1)
    overlap: int = setting(2, "sentences shared with the previous chunk of the paragraph", minimum=0)
    min_chars: int = setting(80, "a shorter paragraph joins its neighbour", minimum=0)
    max_chars: int = setting(2000, "hard cap on a chunk's characters", minimum=1)
    max_tokens: int | None = setting(None, "hard cap on a chunk's tokens; needs a tokenizer", minimum=1)
    tokenizer: str | None = setting(None, "a Hugging Face model name, or a tokenizer.json")
    embed_context: bool = setting(False, "fill embed_text with the case name, section path and text")
    doc_type: str | None = setting(None, "the kind of every document, in place of the guess", choices=DOC_TYPES)
    strict: bool = setting(False, "trim or drop chunks that have issues")
    citations: bool = setting(False, "link US case citations and their short forms; needs the citations extra")
    weights: str | None = setting(None, "a file of weights for the line scorer, in place of those shipped")
    abbreviations: tuple[str, ...] = setting((), "a word whose period ends no sentence", flag="abbreviation")
    header_patterns: tuple[str, ...] = setting((), "a regex for whole lines to remove", flag="header-pattern")

    def _check_chunking(self) -> None:
        if self.max_tokens is not None and self.tokenizer is None:
            raise UsageError("max_tokens needs a tokenizer: set it to a Hugging Face model name or a tokenizer.json")
        for pattern in self.header_patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise UsageError(f"header_patterns: {pattern!r} is not a regular expression: {error}") from None
