"""All the stages in a row."""

from __future__ import annotations

from typing import Any

from apache_beam.pvalue import PCollection

from lexchunk.config import Config

from .base import StageTransform
from .llm import ReviseSentences
from .stages import (
    DetectSentences,
    NormalizeText,
    RescueFragments,
    StripHeaders,
    ValidateChunks,
    WindowSentences,
)


class ChunkDocuments(StageTransform):
    """Takes `(doc_id, text)` pairs, and gives for each a `lexchunk.ChunkedDocument` or a `lexchunk.Failure`."""

    def expand(self, documents: PCollection[Any]) -> PCollection[Any]:
        chunked: PCollection[Any] = through_windows(documents, self._config) | ValidateChunks(self._config)
        return chunked


def through_windows(documents: PCollection[Any], config: Config, **llm_shared: Any) -> PCollection[Any]:
    documents = documents | NormalizeText(config) | StripHeaders(config) | RescueFragments(config)
    documents |= DetectSentences(config)
    if config.llm_url is not None:
        documents |= ReviseSentences(config)._sharing(**llm_shared)
    windowed: PCollection[Any] = documents | WindowSentences(config)
    return windowed
