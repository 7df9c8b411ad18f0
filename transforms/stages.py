"""The six stages. Each gives one element for each it takes, and passes a `Failure` through."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from lexchunk.metadata import Metadata, open_metadata, with_fields
from lexchunk.model.rows import ChunkedDocument, Failure
from lexchunk.model.source import SourceDocument
from lexchunk.model.stages import Normalized, Rescued, Split, Stripped, Validated, Windowed
from lexchunk.readers import UnreadableError
from lexchunk.stages.detect import detect_sentences
from lexchunk.stages.normalize import normalize
from lexchunk.stages.rescue import rescue_fragments
from lexchunk.stages.strip import strip_headers
from lexchunk.stages.validate import validate_chunks, validate_columns
from lexchunk.stages.window import window_sentences

from .base import StageFn, StageTransform, count, wrong_element

_PAIRS = "(doc_id, text) pairs or (doc_id, text, metadata) triples"


class NormalizeTextFn(StageFn):
    _metadata: Metadata | None = None
    """Opened on first use. It can't be a property, as Beam reads a DoFn's properties before it pickles it."""

    def accept(self, element: Any) -> SourceDocument | Failure:
        match element:
            case SourceDocument() | Failure():
                return element
            case (doc_id, text):
                return self._document(doc_id, text, None)
            case (doc_id, text, fields):
                return self._document(doc_id, text, fields)
        raise wrong_element(
            "NormalizeText, the first step of ChunkDocuments,", f"{_PAIRS} (ChunkFiles takes files)", element
        )

    def apply(self, document: SourceDocument) -> Normalized:
        return normalize(document)

    def _document(self, doc_id: object, text: object, fields: object) -> SourceDocument | Failure:
        if not (isinstance(doc_id, str) and isinstance(text, str)):
            kinds = f"{type(doc_id).__name__} and {type(text).__name__}"
            return Failure(None, None, str(doc_id), "bad_record", f"doc_id and text must be str, not {kinds}")
        if not isinstance(fields, Mapping | None):
            return Failure(None, None, doc_id, "bad_record", f"metadata must be a dict, not {type(fields).__name__}")
        document = SourceDocument(doc_id, text)
        try:
            document = with_fields(document, fields) if fields else document
        except UnreadableError as error:
            return Failure(None, None, doc_id, error.reason, error.message)
        if self.config.metadata is None:
            return document
        self._metadata = self._metadata or open_metadata(self.config)
        return self._metadata.apply(document)


class StripHeadersFn(StageFn):
    takes, follows = Normalized, "NormalizeText"

    def apply(self, document: Normalized) -> Stripped:
        return strip_headers(document, self.config)


class RescueFragmentsFn(StageFn):
    takes, follows = Stripped, "StripHeaders"

    def apply(self, document: Stripped) -> Rescued:
        return rescue_fragments(document, self.config)


class DetectSentencesFn(StageFn):
    takes, follows = Rescued, "RescueFragments"

    def apply(self, document: Rescued) -> Split:
        return detect_sentences(document, self.config)


class WindowSentencesFn(StageFn):
    takes, follows = Split, "DetectSentences or ReviseSentences"

    def apply(self, document: Split) -> Windowed:
        return window_sentences(document, self.config)


class ValidateChunksFn(StageFn):
    takes, follows = Windowed, "WindowSentences"

    def apply(self, document: Windowed) -> ChunkedDocument:
        return validate_chunks(document, self.config)

    def attempt(self, document: Any) -> Any:
        result = super().attempt(document)
        if isinstance(result, Failure):
            count(errors=1)
        else:
            count(documents=1, chunks=len(result.chunks), issues=sum(len(chunk.issues) for chunk in result.chunks))
        return result


class ValidateColumnsFn(StageFn):
    """Stage 6 as the job runs it: each document's rows stay in columns, ready for Arrow."""

    def apply(self, document: Windowed) -> Validated:
        return validate_columns(document, self.config)


class NormalizeText(StageTransform):
    """Stage 1. Takes `(doc_id, text)` pairs, or `(doc_id, text, metadata)`."""

    fn = NormalizeTextFn


class StripHeaders(StageTransform):
    """Stage 2: sets apart page furniture, the caption, headings and footnotes."""

    fn = StripHeadersFn


class RescueFragments(StageTransform):
    """Stage 3: unwraps lines and rejoins cut sentences."""

    fn = RescueFragmentsFn


class DetectSentences(StageTransform):
    """Stage 4: finds each paragraph's sentences by rule."""

    fn = DetectSentencesFn


class WindowSentences(StageTransform):
    """Stage 5: groups sentences into overlapping windows under the size cap."""

    fn = WindowSentencesFn


class ValidateChunks(StageTransform):
    """Stage 6. Gives a `ChunkedDocument`, or a `Failure`, for each document."""

    fn = ValidateChunksFn
