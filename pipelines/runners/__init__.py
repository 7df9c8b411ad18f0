"""Where tasks run. A runner's only duty is to see that each task it is given leaves a receipt."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from lexchunk.errors import LexchunkError

if TYPE_CHECKING:
    from ..progress import Progress
    from ..work import Job, Task


class Runner(Protocol):
    parallel: int
    """How many tasks run at once, as far as is known."""
    largest_unit: int

    def check(self, job: Job) -> None:
        """Raise if the job can't run here."""

    def run(self, job: Job, tasks: Sequence[Task], progress: Progress) -> None:
        """The tasks are all units or all chores."""

    def close(self) -> None: ...


class NotSubmitted(LexchunkError):
    """The runner was asked only to build the job."""


def choose_runner(name: str | None, beam_options: Sequence[str], workers: int | None) -> Runner:
    """Beam's users are used to naming the runner among its options, so that counts too."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--runner")
    named, beam_options = parser.parse_known_args(beam_options)
    name = name or named.runner or "direct"
    kind = name.lower().rpartition(".")[2].removesuffix("runner")
    # Beam's own DirectRunner would download Prism.
    if kind in ("direct", "fnapi", "local"):
        from .local import LocalRunner

        return LocalRunner(workers, beam_options)
    if kind == "dask":
        from .dask import DaskRunner

        return DaskRunner(beam_options, workers)
    if kind == "dataflow":
        from .dataflow import DataflowRunner

        return DataflowRunner(beam_options, workers)
    from .cluster import ClusterRunner

    return ClusterRunner(name, beam_options, workers)
