"""A Dask cluster."""

from __future__ import annotations

import os
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

import apache_beam as beam

from lexchunk.errors import UsageError

from ..work.tasks import Job
from .cluster import ClusterRunner, Ticket

UNITS_A_THREAD = 16
"""Dask may keep a job's results until it ends, so units go in waves."""


class DaskRunner(ClusterRunner):
    largest_unit = 16 << 20  # Dask takes a whole unit through one stage before it starts the next

    def __init__(self, beam_options: Sequence[str], workers: int | None) -> None:
        super().__init__("apache_beam.runners.dask.dask_runner.DaskRunner", beam_options, workers)
        if self._flag("dask_partition_size") is None and self._flag("dask_npartitions") is None:
            self._flags.append("--dask_partition_size=1")
        self._threads = workers or 2

    def check(self, job: Job) -> None:
        if find_spec("distributed") is None:
            raise UsageError("--runner dask needs lexchunk's [dask] extra")
        named = self._flag("dask_client_address") or self._flag("dask_scheduler_file")
        if not named and not os.environ.get("DASK_SCHEDULER_ADDRESS"):
            raise UsageError("--runner dask needs a scheduler: add `-- --dask_client_address=tcp://HOST:PORT`")

    def _submit_all(self, job: Job, tickets: Sequence[Ticket], *, chunking: bool) -> None:
        while tickets:
            size = job.parallel if chunking and job.config.llm_url else UNITS_A_THREAD * self._threads
            self._submit(job, [[ticket] for ticket in tickets[:size]], chunking=chunking)
            tickets = tickets[size:]

    def _create(self, pipeline: beam.Pipeline, elements: Sequence[Any]) -> Any:
        return pipeline | beam.Create(elements, reshuffle=False)

    def _wait(self, result: Any) -> None:
        with result.client:
            self._threads = max(sum(result.client.nthreads().values()), 1)
            super()._wait(result)
