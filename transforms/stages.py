"""The six stages. Each gives one element for each it takes, and passes a `Failure` through."""

from __future__ import annotations

from typing import Any

from lexchunk.model.rows import ChunkedDocument, Failure
from lexchunk.model.source import SourceDocument
from lexchunk.model.stages import Normalized, Rescued, Split, Stripped, Validated, Windowed
from lexchunk.stages.detect import detect_sentences
from lexchunk.stages.normalize import normalize
from lexchunk.stages.rescue import rescue_fragments
from lexchunk.stages.strip import strip_headers
from lexchunk.stages.validate import validate_chunks, validate_columns
from lexchunk.stages.window import window_sentences

from .base import StageFn, StageTransform


class _NormalizeText(StageFn):
    def attempt(self, document: Any) -> Any:
        return super().attempt(document if isinstance(document, SourceDocument | Failure) else _from_pair(document))

    def apply(self, document: SourceDocument) -> Normalized:
        return normalize(document)


class _StripHeaders(StageFn):
    def apply(self, document: Normalized) -> Stripped:
        return strip_headers(document, self.config)


class _RescueFragments(StageFn):
    def apply(self, document: Stripped) -> Rescued:
        return rescue_fragments(document, self.config)


class _DetectSentences(StageFn):
    def apply(self, document: Rescued) -> Split:
        return detect_sentences(document, self.config)


class _WindowSentences(StageFn):
    def apply(self, document: Split) -> Windowed:
        return window_sentences(document, self.config)


class _ValidateChunks(StageFn):
    def apply(self, document: Windowed) -> ChunkedDocument:
        return validate_chunks(document, self.config)


class _ValidateColumns(StageFn):
    def apply(self, document: Windowed) -> Validated:
        return validate_columns(document, self.config)


class NormalizeText(StageTransform):
    """Stage 1. Takes `(doc_id, text)` pairs."""

    fn = _NormalizeText


class StripHeaders(StageTransform):
    """Stage 2: sets apart page furniture, the caption, headings and footnotes."""

    fn = _StripHeaders


class RescueFragments(StageTransform):
    """Stage 3: unwraps lines and rejoins cut sentences."""

    fn = _RescueFragments


class DetectSentences(StageTransform):
    """Stage 4: finds each paragraph's sentences by rule."""

    fn = _DetectSentences


class WindowSentences(StageTransform):
    """Stage 5: groups sentences into overlapping windows under the size cap."""

    fn = _WindowSentences


class ValidateChunks(StageTransform):
    """Stage 6. Gives a `ChunkedDocument`, or a `Failure`, for each document."""

    fn = _ValidateChunks


class ValidateColumns(StageTransform):
    """Stage 6 as the job runs it: each document's rows stay in columns, ready for Arrow."""

    fn = _ValidateColumns


def _from_pair(pair: object) -> SourceDocument | Failure:
    match pair:
        case (str(doc_id), str(text)):
            return SourceDocument(doc_id, text)
        case (doc_id, text):
            kinds = f"{type(doc_id).__name__} and {type(text).__name__}"
            return Failure(None, None, str(doc_id), "bad_record", f"doc_id and text must be str, not {kinds}")
    raise TypeError(f"expected a (doc_id, text) pair, not {type(pair).__name__}")
