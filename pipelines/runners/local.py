"""Worker processes on this machine, each with one in-memory Beam pipeline. The driver never imports Beam."""

import logging
import os
from collections import Counter, deque
from collections.abc import Sequence
from queue import SimpleQueue
from typing import Any

from lexchunk.errors import LexchunkError, UsageError

from ..work.child import Child, describe_exit
from ..work.tasks import Job, Task
from .progress import Progress

log = logging.getLogger(__name__)

MOST_ATTEMPTS = 3


class LocalRunner:
    def __init__(self, workers: int | None, beam_options: Sequence[str]) -> None:
        if beam_options:
            raise UsageError(f"the local runner takes no Beam options ({beam_options[0]}): use --workers, or --runner")
        self.parallel = workers or available_cores()
        self._workers: list[Child] = []
        self._inbox: SimpleQueue[tuple[Child, tuple[str, Any]]] = SimpleQueue()

    def check(self, job: Job) -> None:
        pass

    def run(self, job: Job, tasks: Sequence[Task], progress: Progress) -> None:
        waiting = deque(sorted(tasks, key=lambda task: -task.size))  # so that small ones fill the gaps at the end
        busy: dict[Child, Task] = {}
        deaths: Counter[str] = Counter()
        while waiting or busy:
            while waiting and len(busy) < job.parallel:
                worker = next((worker for worker in self._workers if worker not in busy), None) or self._start()
                task = busy[worker] = waiting.popleft()
                worker.send("task", (job, task))
            worker, (kind, content) = self._inbox.get()
            if kind == "written":
                progress.advance(busy[worker].name, *content)
            elif kind == "done":
                progress.finish(busy.pop(worker).name)
            elif kind == "error":
                raise LexchunkError(content)
            else:
                self._workers.remove(worker)
                how = describe_exit(worker.kill())
                if (lost := busy.pop(worker, None)) is not None:
                    deaths[lost.name] += 1
                    if deaths[lost.name] == MOST_ATTEMPTS:
                        raise LexchunkError(f"a worker {how}, {MOST_ATTEMPTS} times on the same work: is memory short?")
                    log.warning("a worker %s: doing its work again, one document at a time", how)
                    progress.restart(lost.name)
                    waiting.appendleft(lost)

    def close(self) -> None:
        for worker in self._workers:
            worker.kill()
        self._workers.clear()

    def _start(self) -> Child:
        worker = Child("lexchunk.pipelines.runners.worker", lambda child, message: self._inbox.put((child, message)))
        self._workers.append(worker)
        return worker


def available_cores() -> int:
    """In a container, the machine's cores are not all ours."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        with open("/sys/fs/cgroup/cpu.max", encoding="ascii") as file:
            quota, period = map(int, file.read().split())
    except (OSError, ValueError):
        return cores
    return max(1, min(cores, -(-quota // period)))
