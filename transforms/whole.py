"""All the stages in a row."""

from __future__ import annotations

from functools import reduce
from typing import Any

from apache_beam.pvalue import PCollection

from lexchunk.config import Config

from .base import StageFn, StageTransform, apply_fn
from .llm import ReviseSentencesFn
from .stages import (
    DetectSentencesFn,
    NormalizeTextFn,
    RescueFragmentsFn,
    StripHeadersFn,
    ValidateChunksFn,
    WindowSentencesFn,
)


class ChunkDocuments(StageTransform):
    """Gives a `lexchunk.ChunkedDocument` or a `lexchunk.Failure` for each `(doc_id, text)` pair.

    A third item, if there is one, is a dict that stands for the document's row in a `--metadata` file.
    """

    def expand(self, documents: PCollection[Any]) -> PCollection[Any]:
        return reduce(apply_fn, [*first_five_stages(self._config), ValidateChunksFn(self._config)], documents)


def first_five_stages(config: Config, **llm_shared: Any) -> list[StageFn]:
    stages = [NormalizeTextFn(config), StripHeadersFn(config), RescueFragmentsFn(config), DetectSentencesFn(config)]
    if config.llm_url is not None:
        stages.append(ReviseSentencesFn(config, **llm_shared))
    return [*stages, WindowSentencesFn(config)]
