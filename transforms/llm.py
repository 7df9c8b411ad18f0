"""The optional LLM sentence split, between stages 4 and 5."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from apache_beam.pvalue import PCollection

from lexchunk.config import Config
from lexchunk.errors import LexchunkError, UsageError
from lexchunk.model.stages import Split

from .base import Batch, StageFn, StageTransform, apply_fn


class _ReviseSentences(StageFn):
    def __init__(self, config: Config, **shared: Any) -> None:
        super().__init__(config)
        self._shared = shared

    def start_bundle(self) -> None:
        from lexchunk.llm.reviser import Reviser

        self._reviser = Reviser(self.config, **self._shared)

    def apply(self, document: Split) -> Split:
        return self._reviser.revise(document)

    def apply_to_batch(self, batch: Batch) -> Batch:
        """There is no deadline here: the client has time-outs of its own."""
        try:
            revised = iter(self._reviser.revise_many([item for item in batch.documents if isinstance(item, Split)]))
            documents = [next(revised) if isinstance(item, Split) else item for item in batch.documents]
        except (LexchunkError, OSError):
            raise
        except Exception:  # find the document that is to blame
            documents = [self.attempt(item) for item in batch.documents]
        counts = self._reviser.take_counts()
        return replace(batch, documents=documents, counts=batch.counts + counts, is_unfinished=counts["llm_failed"] > 0)

    def finish_bundle(self) -> None:
        self._reviser.close()


class ReviseSentences(StageTransform):
    """Lets the model at `config.llm_url` revise the boundaries that `DetectSentences` found."""

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        if config.llm_url is None:
            raise UsageError("ReviseSentences needs llm_url and llm_model in its config")
        self._shared: dict[str, Any] = {}

    def _sharing(self, **shared: Any) -> ReviseSentences:
        """For the job, whose workers share a cache and a budget: the `Reviser`'s further arguments."""
        self._shared = shared
        return self

    def expand(self, documents: PCollection[Any]) -> PCollection[Any]:
        return apply_fn(documents, _ReviseSentences(self._config, **self._shared))
