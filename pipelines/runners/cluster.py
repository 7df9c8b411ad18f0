"""Beam's cluster runners. Tasks wait in the output, and the graph holds only a small ticket for each."""

import logging
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions

from lexchunk.errors import LexchunkError, UsageError
from lexchunk.storage import StorageError
from lexchunk.transforms.base import apply_fn

from ..logs import safe, start_logging
from ..work.graph import ChunkUnits, JobFn
from ..work.tasks import Job, PlainTask, Task, Unit, begin, receipt_names, run_plain_task
from ..work.tickets import Ticket, issue_tickets
from .progress import Progress

log = logging.getLogger(__name__)

POLL_SECONDS = 10
UNKNOWN_WORKERS = 1000

_FORESEEN = re.compile(r"\b(?:LexchunkError|UsageError|StorageError|StoreDown|OSError|PermissionError)\b")
"""A worker's exception reaches us as text. After one of these, another try would fail the same way."""


class ClusterRunner:
    """Any Beam runner that needs nothing special."""

    def __init__(self, name: str, beam_options: Sequence[str], workers: int | None) -> None:
        self._name, self._flags = name, list(beam_options)
        self.parallel = workers or UNKNOWN_WORKERS

    def check(self, job: Job) -> None:
        try:
            beam.runners.runner.create_runner(self._name)
        except (ValueError, ImportError) as error:
            raise UsageError(f"--runner {self._name}: {error}") from None

    def run(self, job: Job, tasks: Sequence[Task], progress: Progress) -> None:
        """A job whose workers died is submitted again, for as long as that turns up new tasks to take care over."""
        output, suspects = job.open_output(), set[str]()
        tasks = sorted(tasks, key=lambda task: -task.size)
        with _watching(job, {task.name for task in tasks}, progress):
            while tasks:
                cause = self._attempt(job, tasks)
                done = receipt_names(job, output)
                tasks = [task for task in tasks if task.name not in done]
                if tasks and cause is None:
                    raise LexchunkError(
                        f"{len(tasks)} units left no receipt: do the workers see the same output as we do?"
                    )
                if tasks and cause is not None:
                    begun = {file.name for file in output.walk(f"{job.staging}/begun")}
                    lost = {task.name for task in tasks if job.begun(task) in begun}
                    if _FORESEEN.search(cause) or lost <= suspects:
                        raise LexchunkError(f"{self._name} failed, and the same command will resume: {cause}")
                    log.warning("%s failed: doing the lost work again, one document at a time", self._name)
                    suspects |= lost

    def close(self) -> None:
        pass

    def _attempt(self, job: Job, tasks: Sequence[Task]) -> str | None:
        """Runs one Beam job. If it fails, gives the cause."""
        tickets = issue_tickets(job.open_output(), f"{job.staging}/tasks", tasks)
        chunking = isinstance(tasks[0], Unit)
        # One element is worked through in order, so fewer elements bound the load on a model server.
        lanes = min(job.parallel, len(tickets)) if chunking and job.config.llm_url else len(tickets)
        try:
            pipeline = beam.Pipeline(self._name, PipelineOptions(["--no_save_main_session", *self._flags]))
            self._build(pipeline, job, [tickets[lane::lanes] for lane in range(lanes)], chunking=chunking)
            self._execute(pipeline, job)
        except LexchunkError:
            raise
        except Exception as error:
            log.debug("the runner failed", exc_info=True)
            return safe(f"{type(error).__name__}: {str(error)[-2000:]}", job.config)
        return None

    def _build(self, pipeline: beam.Pipeline, job: Job, lanes: Sequence[Sequence[Ticket]], *, chunking: bool) -> None:
        tasks = apply_fn(pipeline | beam.Create(lanes), Load(job))
        _ = tasks | ChunkUnits(job) if chunking else apply_fn(tasks, RunTask(job))

    def _execute(self, pipeline: beam.Pipeline, job: Job) -> None:
        self._wait(pipeline.run())

    def _wait(self, result: Any) -> None:
        try:
            result.wait_until_finish()
        except KeyboardInterrupt:
            with suppress(Exception):
                result.cancel()
            raise

    def _flag(self, name: str) -> str | None:
        """An option's value, read without Beam, whose own checks may call out. Empty if it is given bare."""
        for flag, following in reversed(list(zip(self._flags, [*self._flags[1:], "--"], strict=False))):
            if match := re.fullmatch(f"--{name}(?:=(.*))?", flag):
                return match[1] if match[1] is not None else "" if following.startswith("--") else following
        return None


class Load(JobFn):
    """Gives each task that has no receipt, and whether to take care over it.

    A task that was begun before shows that the bundle has failed. Dataflow ends the job when a bundle fails four times,
    so all the rest of the bundle is then done with care, and no second bad document can fail it again.
    """

    def setup(self) -> None:
        if self.job.verbose:
            start_logging(self.job.config, verbose=True)

    def start_bundle(self) -> None:
        self._careful = False

    def process(self, tickets: Sequence[Ticket]) -> Iterator[tuple[Task, bool]]:
        job, output = self.job, self.job.open_output()
        for ticket in tickets:
            task = ticket.redeem(output)
            self._careful |= output.stat(job.begun(task)) is not None
            if output.stat(f"{job.receipts}/{task.name}.json") is None:
                begin(job, task)
                yield task, self._careful


class RunTask(JobFn):
    def process(self, element: tuple[PlainTask, bool]) -> Iterator[str]:
        run_plain_task(self.job, *element)
        yield element[0].name


@contextmanager
def _watching(job: Job, names: set[str], progress: Progress) -> Iterator[None]:
    """Beam's metrics come only at the end, and on Dask not at all, so progress is read from the receipts."""
    stop, output, seen = threading.Event(), job.open_output(), set[str]()

    def count() -> None:
        with suppress(OSError, StorageError):
            if new := (receipt_names(job, output) & names) - seen:
                seen.update(new)
                for name in new:
                    progress.finish(name, quietly=True)
                progress.log_line()

    def watch() -> None:
        while not stop.wait(POLL_SECONDS):
            count()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stop.set()
        watcher.join()
    count()
