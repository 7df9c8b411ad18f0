"""The job's Beam graph, a straight line: units → Read → the stages → Tabulate → Write.

No step changes its input or depends on the order of its elements, and every step may be repeated.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain
from typing import Any

import apache_beam as beam
from apache_beam.pvalue import PCollection
from apache_beam.transforms.window import GlobalWindows

from lexchunk.model.stages import Validated
from lexchunk.transforms.base import Batch, SizedCoder, apply_fn, count
from lexchunk.transforms.stages import ValidateColumnsFn
from lexchunk.transforms.whole import first_five_stages

from .gathering import UnitBatches, WaitingRows
from .rows import Rows, tabulate, write_group
from .tasks import LLM_STATE, Job, Unit
from .tickets import Ticket, issue_tickets
from .units import BatchId, read_unit

beam.coders.typecoders.registry.register_coder(Rows, SizedCoder)

Report = Callable[[int, int], None]
"""Is told each batch's number of documents, and its size."""


class JobFn(beam.DoFn):
    gives: Any = Any

    def __init__(self, job: Job) -> None:
        self.job = job

    def default_label(self) -> str:
        return type(self).__name__

    def infer_output_type(self, input_type: Any) -> Any:
        return self.gives


class Read(JobFn):
    gives = Batch

    def process(self, element: tuple[Unit, bool]) -> Iterator[Batch]:
        return read_unit(self.job, *element)


class Tabulate(JobFn):
    gives = Rows

    def __init__(self, job: Job, report: Report | None) -> None:
        super().__init__(job)
        self._report = report

    def process(self, batch: Batch) -> Iterator[Rows]:
        rows = tabulate(self.job, batch)
        chunked = [document for document in batch.documents if isinstance(document, Validated)]
        count(
            documents=len(chunked),
            chunks=sum(document.chunk_count for document in chunked),
            issues=sum(document.issue_count for document in chunked),
            errors=len(rows.failures),
        )
        if self._report is not None:
            self._report(len(batch.documents) + len(batch.context.reused), batch.size)
        yield rows


class Write(JobFn):
    """Writes each unit whose batches all come in one bundle, as they do when the runner fuses the steps.

    The other batches are staged when the bundle ends, and their tickets go on to `WriteScattered`.
    """

    gives = tuple[str, Any]

    def start_bundle(self) -> None:
        self._waiting = WaitingRows()

    def process(self, rows: Rows) -> Iterator[tuple[str, Any]]:
        if (whole := self._waiting.add(rows)) is not None:
            write_group(self.job, rows.id.unit, whole)
        yield from ()

    def finish_bundle(self) -> Iterator[Any]:
        for rows in self._waiting.take_rest():
            (ticket,) = issue_tickets(self.job.open_output(), f"{self.job.staging}/batches", [rows])
            yield GlobalWindows.windowed_value((rows.id.reading, (rows.id, ticket)))


class WriteScattered(JobFn):
    def process(self, element: tuple[str, Iterable[tuple[BatchId, Ticket]]]) -> Iterator[str]:
        output, reading = self.job.open_output(), UnitBatches[Ticket]()
        for batch, ticket in element[1]:
            reading.add(batch, ticket)
        if reading.is_whole:  # If it is not, the runner gave it up and read the unit again.
            write_group(self.job, batch.unit, (ticket.redeem(output) for ticket in reading.take()))
            yield batch.unit.name


class Fused(beam.DoFn):
    """Some steps as one, for a runner that would otherwise keep all that passes between them."""

    def __init__(self, steps: Sequence[beam.DoFn]) -> None:
        self._steps = steps

    def process(self, element: Any) -> Iterator[Any]:
        elements: Iterable[Any] = [element]
        for step in self._steps:
            step.setup()
            step.start_bundle()
            elements = chain.from_iterable(map(step.process, elements))
        yield from elements
        for step in self._steps:
            list(step.finish_bundle() or ())


def chunking_steps(job: Job, report: Report | None = None) -> list[beam.DoFn]:
    """From `(unit, careful)` pairs to `Rows`."""
    llm_state = f"{job.output.rstrip('/')}/{LLM_STATE}"
    stages = first_five_stages(job.config, state_url=llm_state, run_token=job.token, share=job.parallel)
    return [Read(job), *stages, ValidateColumnsFn(job.config), Tabulate(job, report)]


class ChunkUnits(beam.PTransform[Any, Any]):
    """Takes `(unit, careful)` pairs. Its result is the receipts that it leaves in the output."""

    def __init__(self, job: Job, report: Report | None = None) -> None:
        super().__init__()
        self._job, self._report = job, report

    def expand(self, units: PCollection[Any]) -> PCollection[Any]:
        scattered = reduce(apply_fn, [*chunking_steps(self._job, self._report), Write(self._job)], units)
        written: PCollection[Any] = apply_fn(scattered | beam.GroupByKey(), WriteScattered(self._job))
        return written
