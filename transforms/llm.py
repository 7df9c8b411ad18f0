"""The optional LLM sentence split, between stages 4 and 5."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from lexchunk.config import Config
from lexchunk.errors import LexchunkError, UsageError
from lexchunk.model.stages import Split

from .base import Batch, StageFn, StageTransform


class ReviseSentencesFn(StageFn):
    takes, follows = Split, "DetectSentences"

    def __init__(self, config: Config, **shared: Any) -> None:
        """`shared` is for the job, whose workers share a cache and a budget: the `Reviser`'s further arguments."""
        super().__init__(config)
        self._shared = shared

    def start_bundle(self) -> None:
        from lexchunk.llm.reviser import Reviser  # It needs the `llm` extra.

        self._reviser = Reviser(self.config, **self._shared)

    def apply(self, document: Split) -> Split:
        return self._reviser.revise(document)

    def apply_to_batch(self, batch: Batch) -> Batch:
        """There is no deadline here: the client has time-outs of its own."""
        try:
            revised = iter(self._reviser.revise_many([item for item in batch.documents if isinstance(item, Split)]))
            documents = tuple(next(revised) if isinstance(item, Split) else item for item in batch.documents)
        except (LexchunkError, OSError):
            raise
        except Exception:  # One at a time, to find the document that is to blame.
            documents = tuple(map(self.attempt, batch.documents))
        counts = self._reviser.take_counts()
        return replace(batch, documents=documents, counts=batch.counts + counts, is_unfinished=counts["llm_failed"] > 0)

    def finish_bundle(self) -> None:
        self._reviser.close()


class ReviseSentences(StageTransform):
    """Lets the model at `config.llm_url` revise the boundaries that `DetectSentences` found."""

    fn = ReviseSentencesFn

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        if self._config.llm_url is None:
            raise UsageError("ReviseSentences needs llm_url and llm_model in its config")
