"""A local worker process."""

import gc
import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lexchunk.errors import LexchunkError

from ..logs import explain, safe, start_logging
from ..work.child import Parent
from ..work.tasks import Job, Task, Unit, begin, run_plain_task

log = logging.getLogger(__name__)

OPTIONS = {"direct_running_mode": "in_memory", "direct_num_workers": 1, "save_main_session": False}

# Optional parts that Beam loads at import, and that can double or triple its time. We read and write through fsspec.
_BEAM_CONNECTORS = (
    "apache_beam.io.aws.s3filesystem",
    "apache_beam.io.azure.blobstoragefilesystem",
    "apache_beam.io.gcp.bigquery",
    "apache_beam.io.gcp.gcsfilesystem",
    "apache_beam.io.hadoopfilesystem",
    "bson",
)

# Beam pickles what it runs, so the pipeline reaches the driver through this module.
_parent: Parent
_next: tuple[Job, Task]


def main(parent: Parent) -> None:
    global _parent, _next
    _parent = parent
    _, _next = parent.receive()
    job = _next[0]
    start_logging(job.config, verbose=job.verbose, others=False)
    try:
        while True:
            job, task = _next
            if isinstance(task, Unit):
                _chunk_units(job)
            else:
                run_plain_task(job, task, begin(job, task))
                _ask_for_next()
    except Exception as error:
        log.debug("the worker failed", exc_info=True)
        cause = _first_cause(error)
        if isinstance(cause, OSError) and cause.filename is None:  # a fault in reading is an error row by now
            cause = LexchunkError(f"cannot write to {job.output}: {cause.strerror or cause}")
        if isinstance(cause, MemoryError):
            cause = LexchunkError("a worker ran out of memory: run again with fewer --workers, or a lower --unit-mb")
        is_foreseen = isinstance(cause, LexchunkError | OSError)
        parent.send("error", explain(cause, job.config) if is_foreseen else safe(repr(cause), job.config))


def _first_cause(error: BaseException) -> BaseException:
    """Beam raises a DoFn's exception again as a new one, with the step's name added."""
    while "[while running" in str(error) and error.__context__ is not None:
        error = error.__context__
    return error


def _chunk_units(job: Job) -> None:
    """One pipeline serves every unit that the driver sends in a row: building one costs as much as a small unit."""
    gc.disable()  # importing makes many objects and no garbage
    with _without(_BEAM_CONNECTORS):
        import apache_beam as beam
    from apache_beam.options.pipeline_options import PipelineOptions
    from apache_beam.runners.portability.fn_api_runner.fn_runner import FnApiRunner

    from ..work.graph import ChunkUnits

    with beam.Pipeline(FnApiRunner(), PipelineOptions([], **OPTIONS)) as pipeline:
        _ = pipeline | beam.Impulse() | beam.FlatMap(_pull_units) | ChunkUnits(job, _report)


@contextmanager
def _without(modules: Sequence[str]) -> Iterator[None]:
    """Importing these fails, as if they weren't installed."""
    hidden = [name for name in modules if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


def _pull_units(_: bytes) -> Iterator[Any]:
    # The stages make millions of small objects and no cycles, so the collector need hardly run.
    gc.freeze()
    gc.set_threshold(200_000, 20, 20)
    gc.enable()
    while isinstance(_next[1], Unit):
        yield _next[1], begin(*_next)  # the stages are fused, so this returns once the unit is written
        _ask_for_next()


def _ask_for_next() -> None:
    global _next
    _parent.send("done")
    _, _next = _parent.receive()


def _report(documents: int, size: int) -> None:
    _parent.send("written", (documents, size))
