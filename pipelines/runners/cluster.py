"""Beam's cluster runners. Tasks wait in the output, and the graph holds only a small ticket for each."""

from __future__ import annotations

import hashlib
import logging
import os
import pickle
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions

from lexchunk.errors import LexchunkError, UsageError
from lexchunk.storage import StorageError

from ..logs import safe, start_logging
from ..work.graph import ChunkUnits
from ..work.tasks import LARGEST_UNIT, Job, Task, Unit, receipt_names, run_plain_task
from .progress import Progress

log = logging.getLogger(__name__)

POLL_SECONDS = 10
UNKNOWN_WORKERS = 1000


class Ticket(NamedTuple):
    """Where a pickled task lies. The hash travels with the graph, so a worker unpickles only what we wrote."""

    file: str
    start: int
    end: int
    sha256: bytes


class ClusterRunner:
    """Any Beam runner that needs nothing special."""

    largest_unit = LARGEST_UNIT

    def __init__(self, name: str, beam_options: Sequence[str], workers: int | None) -> None:
        self._name, self._flags = name, list(beam_options)
        self.parallel = workers or UNKNOWN_WORKERS

    def check(self, job: Job) -> None:
        try:
            beam.runners.runner.create_runner(self._name)
        except (ValueError, ImportError) as error:
            raise UsageError(f"--runner {self._name}: {error}") from None

    def run(self, job: Job, tasks: Sequence[Task], progress: Progress) -> None:
        tasks = sorted(tasks, key=lambda task: -task.size)
        names = {task.name for task in tasks}
        with _watching(job, names, progress):
            try:
                self._submit_all(job, _issue_tickets(job, tasks), chunking=isinstance(tasks[0], Unit))
            except (LexchunkError, KeyboardInterrupt):
                raise
            except Exception as error:
                log.debug("the runner failed", exc_info=True)
                cause = safe(f"{type(error).__name__}: {str(error)[-2000:]}", job.config)
                raise LexchunkError(f"{self._name} failed, and the same command will resume: {cause}") from None
        if missing := names - receipt_names(job, job.open_output()):
            raise LexchunkError(f"{len(missing)} units left no receipt: do the workers see the same output as we do?")

    def close(self) -> None:
        pass

    def _submit_all(self, job: Job, tickets: Sequence[Ticket], *, chunking: bool) -> None:
        # One element is worked through in order, so fewer elements bound the load on a model server.
        lanes = min(job.parallel, len(tickets)) if chunking and job.config.llm_url else len(tickets)
        self._submit(job, [tickets[lane::lanes] for lane in range(lanes)], chunking=chunking)

    def _submit(self, job: Job, elements: Sequence[Sequence[Ticket]], *, chunking: bool) -> None:
        pipeline = beam.Pipeline(self._name, self._options())
        tasks = self._create(pipeline, elements) | "Load" >> beam.ParDo(_LoadTasks(job))
        _ = tasks | (
            ChunkUnits(job) if chunking else beam.MapTuple(lambda task, careful: run_plain_task(job, task, careful))
        )
        self._wait(pipeline.run())

    def _options(self) -> PipelineOptions:
        return PipelineOptions(["--no_save_main_session", *self._flags])

    def _create(self, pipeline: beam.Pipeline, elements: Sequence[Any]) -> Any:
        return pipeline | beam.Create(elements)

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


class _LoadTasks(beam.DoFn):
    """A task that was begun before and left no receipt has killed a worker, or met one that died."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def setup(self) -> None:
        if self._job.verbose:
            start_logging(self._job.config, verbose=True)

    def process(self, tickets: Sequence[Ticket]) -> Iterator[tuple[Any, bool]]:
        job, output = self._job, self._job.open_output()
        for ticket in tickets:
            data = output.read(ticket.file, ticket.start, ticket.end)
            if hashlib.sha256(data).digest() != ticket.sha256:
                raise LexchunkError(f"{output.url_of(ticket.file)} was altered during the run")
            task = pickle.loads(data)
            if output.stat(f"{job.receipts}/{task.name}.json") is None:
                begun = f"{job.staging}/begun/{job.token}-{task.name}"
                careful = output.stat(begun) is not None
                output.write(begun, b"1")
                yield task, careful


def _issue_tickets(job: Job, tasks: Sequence[Task]) -> list[Ticket]:
    name, data, tickets = f"{job.staging}/tasks/{os.urandom(8).hex()}", bytearray(), []
    for task in tasks:
        pickled = pickle.dumps(task)
        tickets.append(Ticket(name, len(data), len(data) + len(pickled), hashlib.sha256(pickled).digest()))
        data += pickled
    job.open_output().write(name, bytes(data))
    return tickets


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
