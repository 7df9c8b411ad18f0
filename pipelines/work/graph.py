"""The Beam graph that every runner gets: units → Read → the stages → Write, in a straight line."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.pvalue import PCollection

from lexchunk.transforms.base import Batch
from lexchunk.transforms.stages import ValidateColumns
from lexchunk.transforms.whole import through_windows

from .tasks import LLM_STATE, Job, Unit
from .units import UnitWriter, read_unit

SPENT = -1
"""In place of a batch's number: no writer will take it a second time."""


class Written(NamedTuple):
    """One batch is done."""

    documents: int
    size: int


class _ReadUnit(beam.DoFn):
    def __init__(self, job: Job) -> None:
        self._job = job

    def process(self, element: tuple[Unit, bool]) -> Iterator[Batch]:
        return read_unit(self._job, *element)


class _WriteUnit(beam.DoFn):
    def __init__(self, job: Job) -> None:
        self._job = job
        self._writer: UnitWriter | None = None

    def process(self, batch: Batch) -> Iterator[Written]:
        context = batch.context
        if context.number == 0 or self._writer is None:
            self.teardown()
            self._writer = UnitWriter(self._job, context.unit)
        try:
            self._writer.write(batch)
        except BaseException:
            self.teardown()
            raise
        if context.is_last:
            self._writer = None
        written = Written(len(batch.documents) + len(context.reused), context.size)
        for spent in (batch.documents, context.origins, context.reused):
            spent.clear()
        context.number = SPENT
        yield written

    def teardown(self) -> None:
        if self._writer is not None:
            self._writer.abandon()
            self._writer = None


class ChunkUnits(beam.PTransform[Any, Any]):
    """Takes `(unit, careful)` pairs. Its real result is the receipts that it leaves in the output."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job

    def expand(self, units: PCollection[Any]) -> PCollection[Any]:
        job = self._job
        batches = units | "Read" >> beam.ParDo(_ReadUnit(job))
        llm_state = f"{job.output.rstrip('/')}/{LLM_STATE}"
        batches = through_windows(batches, job.config, state_url=llm_state, run_token=job.token, share=job.parallel)
        batches |= ValidateColumns(job.config)
        written: PCollection[Any] = batches | "Write" >> beam.ParDo(_WriteUnit(job))
        return written
