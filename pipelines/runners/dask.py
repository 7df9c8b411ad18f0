"""A Dask cluster."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

import apache_beam as beam

from lexchunk.errors import UsageError

from ..work.graph import Fused, Write, chunking_steps
from ..work.tasks import Job
from ..work.tickets import Ticket
from .cluster import ClusterRunner, Load, RunTask


class DaskRunner(ClusterRunner):
    def __init__(self, beam_options: Sequence[str], workers: int | None) -> None:
        super().__init__("apache_beam.runners.dask.dask_runner.DaskRunner", beam_options, workers)
        if self._flag("dask_partition_size") is None and self._flag("dask_npartitions") is None:
            self._flags.append("--dask_partition_size=1")

    def check(self, job: Job) -> None:
        if find_spec("distributed") is None:
            raise UsageError("--runner dask needs lexchunk's [dask] extra")
        named = self._flag("dask_client_address") or self._flag("dask_scheduler_file")
        if not named and not os.environ.get("DASK_SCHEDULER_ADDRESS"):
            raise UsageError("--runner dask needs a scheduler: add `-- --dask_client_address=tcp://HOST:PORT`")

    def _build(self, pipeline: beam.Pipeline, job: Job, lanes: Sequence[Sequence[Ticket]], *, chunking: bool) -> None:
        """Beam's Dask runner fuses nothing, and keeps every step's output until the job ends, so we fuse the steps."""
        steps = [*chunking_steps(job), Write(job)] if chunking else [RunTask(job)]
        _ = pipeline | beam.Create(lanes, reshuffle=False) | beam.ParDo(Fused([Load(job), *steps]))

    def _wait(self, result: Any) -> None:
        with result.client:
            super()._wait(result)
