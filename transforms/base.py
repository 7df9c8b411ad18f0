"""What every stage's DoFn and PTransform share."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import apache_beam as beam
from apache_beam.pvalue import PCollection

from lexchunk.config import Config
from lexchunk.errors import LexchunkError
from lexchunk.model.rows import Failure
from lexchunk.model.source import SourceDocument
from lexchunk.watchdog import exit_after

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Batch:
    """The job's element: some documents, all at one stage. A document that fails becomes a `Failure` in its place.

    Whoever takes a batch empties it, because Dask keeps every stage's output until its job ends. Runners retry from
    the unit, never from a batch; were one to, the writer would find documents missing and fail.
    """

    documents: list[Any]
    deadline: float | None = None
    """Seconds that a stage may spend on the batch."""
    counts: Counter[str] = field(default_factory=Counter)
    is_unfinished: bool = False
    """The next run should do these documents again."""
    context: Any = None
    """Whatever the reader has to tell the writer."""


class BatchCoder(beam.coders.PickleCoder):
    """Fused stages pass objects along, but Beam still pickles a sample of them to measure their size."""

    def _create_impl(self) -> Any:
        inner = super()._create_impl()  # type: ignore[no-untyped-call]
        return beam.coders.coder_impl.CallbackCoderImpl(inner.encode, inner.decode, lambda batch: 1 << 20)

    def to_type_hint(self) -> type:
        return Batch

    @classmethod
    def from_type_hint(cls, typehint: Any, registry: Any) -> Any:
        return cls()


beam.coders.typecoders.registry.register_coder(Batch, BatchCoder)


class StageFn(beam.DoFn):
    """Applies one stage to an element, which is a document or a `Batch` of them."""

    def __init__(self, config: Config) -> None:
        self.config = config

    def apply(self, document: Any) -> Any:
        raise NotImplementedError

    def process(self, element: Any) -> Iterator[Any]:
        if not isinstance(element, Batch):
            yield self.attempt(element)
            return
        result = self.apply_to_batch(element)
        element.documents.clear()
        yield result

    def apply_to_batch(self, batch: Batch) -> Batch:
        with exit_after(batch.deadline):
            return replace(batch, documents=[self.attempt(document) for document in batch.documents])

    def attempt(self, document: Any) -> Any:
        if isinstance(document, Failure):
            return document
        try:
            return self.apply(document)
        except LexchunkError:
            raise  # about the settings or a server, so the next document would fare no better
        except Exception as error:
            source = _source_of(document)
            log.debug("%s failed on %s", type(self).__name__, source.doc_id, exc_info=True)
            message = f"lexchunk failed on this document ({type(error).__name__}: {error!s:.200})"
            return Failure(source.source, source.record, source.doc_id, "internal_error", message)

    def infer_output_type(self, input_type: Any) -> Any:
        return Batch if input_type is Batch else beam.typehints.Any


class StageTransform(beam.PTransform[Any, Any]):
    fn: ClassVar[type[StageFn]]

    def __init__(self, config: Config | None = None) -> None:
        super().__init__()
        if not isinstance(config, Config | None):
            raise TypeError(f"config must be a lexchunk.Config, not {type(config).__name__}")
        self._config = config or Config()

    def expand(self, documents: PCollection[Any]) -> PCollection[Any]:
        return apply_fn(documents, self.fn(self._config))


def apply_fn(documents: PCollection[Any], fn: StageFn) -> PCollection[Any]:
    output: PCollection[Any] = documents | beam.ParDo(fn).with_output_types(
        fn.infer_output_type(documents.element_type)
    )
    return output


def _source_of(document: Any) -> SourceDocument:
    source: SourceDocument = (
        document if isinstance(document, SourceDocument) else getattr(document, "frame", document).source
    )
    return source
