"""What every runner does: it sees that each task it is given leaves a receipt."""

from collections.abc import Sequence
from typing import Protocol

from lexchunk.errors import LexchunkError

from ..work.tasks import Job, Task
from .progress import Progress


class Runner(Protocol):
    parallel: int
    """How many tasks run at once, as far as is known."""

    def check(self, job: Job) -> None:
        """Raise if the job can't run here."""

    def run(self, job: Job, tasks: Sequence[Task], progress: Progress) -> None:
        """The tasks are all units or all plain tasks."""

    def close(self) -> None: ...


class NotSubmitted(LexchunkError):
    """The runner was asked only to build the job."""
