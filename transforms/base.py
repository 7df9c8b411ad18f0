"""What every stage's DoFn and PTransform share."""

from __future__ import annotations

import logging
import reprlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, ClassVar

import apache_beam as beam
from apache_beam.metrics.metric import Metrics
from apache_beam.pvalue import PCollection

from lexchunk.config import Config
from lexchunk.errors import LexchunkError, unforeseen
from lexchunk.model.rows import Failure
from lexchunk.model.source import SourceDocument
from lexchunk.watchdog import exit_after

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Batch:
    """The job's element: some documents, all at one stage. A document that fails becomes a `Failure` in its place."""

    documents: tuple[Any, ...]
    size: int = 0
    """The bytes of input that they were read from."""
    deadline: float | None = None
    """Seconds that a stage may spend on the batch."""
    counts: Counter[str] = field(default_factory=Counter)
    is_unfinished: bool = False
    """The next run should do these documents again."""
    context: Any = None
    """Whatever the reader has to tell the writer."""


class SizedCoder(beam.coders.PickleCoder):
    """For elements that know their `size`. Beam would pickle some to measure it, even between fused steps."""

    def _create_impl(self) -> Any:
        inner = super()._create_impl()  # type: ignore[no-untyped-call]
        return beam.coders.coder_impl.CallbackCoderImpl(inner.encode, inner.decode, attrgetter("size"))

    @classmethod
    def from_type_hint(cls, typehint: Any, registry: Any) -> Any:
        return cls()


beam.coders.typecoders.registry.register_coder(Batch, SizedCoder)


class StageFn(beam.DoFn):
    """Applies one stage to an element, which is a document or a `Batch` of them."""

    takes: ClassVar[type]
    follows: ClassVar[str]
    """The transform whose output it takes."""

    def __init__(self, config: Config) -> None:
        self.config = config

    def default_label(self) -> str:
        return type(self).__name__.removesuffix("Fn")

    def apply(self, document: Any) -> Any:
        raise NotImplementedError

    def process(self, element: Any) -> Iterator[Any]:
        yield self.apply_to_batch(element) if isinstance(element, Batch) else self.attempt(self.accept(element))

    def accept(self, element: Any) -> Any:
        """Checks an element of a user's pipeline."""
        if not isinstance(element, self.takes | Failure):
            raise wrong_element(self.default_label(), f"the output of {self.follows}", element)
        return element

    def apply_to_batch(self, batch: Batch) -> Batch:
        with exit_after(batch.deadline):
            return replace(batch, documents=tuple(map(self.attempt, batch.documents)))

    def attempt(self, document: Any) -> Any:
        if isinstance(document, Failure):
            return document
        try:
            return self.apply(document)
        except LexchunkError:
            raise  # It is about the settings or a server, so the next document would fare no better.
        except Exception as error:
            source = document if isinstance(document, SourceDocument) else getattr(document, "frame", document).source
            log.debug("%s failed on %s", self.default_label(), source.doc_id, exc_info=True)
            return Failure(source.source, source.record, source.doc_id, *unforeseen(error, "document"))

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


def apply_fn(elements: PCollection[Any], fn: beam.DoFn) -> PCollection[Any]:
    step = beam.ParDo(fn).with_output_types(fn.infer_output_type(elements.element_type))
    output: PCollection[Any] = elements | fn.default_label() >> step
    return output


def count(**amounts: int) -> None:
    """Adds to Beam's counters in the namespace `lexchunk`. On a runner that has none it does nothing."""
    for name, amount in amounts.items():
        Metrics.counter("lexchunk", name).inc(amount)


def wrong_element(taker: str, wanted: str, element: object) -> TypeError:
    return TypeError(f"{taker} takes {wanted}, but got this {type(element).__name__}: {reprlib.repr(element)}")
