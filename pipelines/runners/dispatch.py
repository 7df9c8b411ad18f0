"""Hands a runner the tasks that an interrupted run has not already done."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lexchunk.storage import Storage, StorageError

from ..work.tasks import LLM_STATE, Job, Task, Unit, read_receipts, receipt_names
from .base import Runner
from .progress import Progress

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, job: Job, output: Storage, runner: Runner) -> None:
        self._job, self._output, self._runner = job, output, runner
        self._begun = {file.name: file.size for file in output.walk(f"{job.staging}/begun")}
        self._done = self._tidy_staging()

    def perform(self, label: str, tasks: Sequence[Task]) -> list[dict[str, Any]]:
        """Gives the tasks' receipts, in order."""
        to_do = [task for task in tasks if task.name not in self._done]
        if len(to_do) < len(tasks):
            log.info("%s: resuming, with %d of %d units done", label, len(tasks) - len(to_do), len(tasks))
        if to_do:
            config = self._job.config
            most = config.llm_concurrency if config.llm_url and isinstance(to_do[0], Unit) else len(to_do)
            job = replace(self._job, parallel=min(self._runner.parallel, len(to_do), most))
            # A task that has been through two kills runs alone, so that no other is blamed for the next.
            is_suspect = {task.name: self._begun.get(job.begun(task), 0) > len("{}") for task in to_do}
            rounds = [[task] for task in to_do if is_suspect[task.name]]
            rounds.append([task for task in to_do if not is_suspect[task.name]])
            try:
                with Progress(label, {task.name: task.size for task in to_do}) as progress:
                    for some in filter(None, rounds):
                        self._runner.run(job, some, progress)
            except BaseException:
                self._runner.close()
                raise
            finally:
                with suppress(OSError, StorageError):
                    self._output.delete(map(job.begun, to_do))
        return read_receipts(self._job, self._output, [task.name for task in tasks])

    def _tidy_staging(self) -> set[str]:
        """Delete what an interrupted run left that can't be used, as the disk may be full. Gives the tasks done."""
        job, output = self._job, self._output
        names = sorted(name for name in receipt_names(job, output) if name[0] in "us")
        receipts = zip(names, read_receipts(job, output, names), strict=True)
        files = {file.name for file in output.walk(job.staging)} - self._begun.keys()
        done = {name for name, receipt in receipts if not receipt["provisional"] and files.issuperset(receipt["files"])}
        useless = [name for name in files if name.rpartition("/")[2].replace("-", ".").partition(".")[0] not in done]
        output.delete(sorted(useless, key=lambda name: not name.startswith(job.receipts)))
        output.clear(f"{LLM_STATE}/budget")
        return done
