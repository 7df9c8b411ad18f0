"""The work of a run, in three waves of tasks: spool, chunk, then rewrite and compare."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lexchunk.errors import LexchunkError
from lexchunk.tables.manifest import Group, from_json

from .compare import plan_comparisons
from .outcome import Outcome
from .progress import Progress
from .rewrite import plan_rewrites
from .runners import Runner
from .settle import settle
from .start import Start
from .work import LLM_STATE, Task, Unit, read_receipts, receipt_names

log = logging.getLogger(__name__)

MOST_DELETED = 0.2


class Waves:
    def __init__(self, start: Start, runner: Runner, allow_deletes: bool) -> None:
        self._start, self._runner, self._allow_deletes = start, runner, allow_deletes
        self._job, self._output = start.job, start.output
        self._done = self._tidy_staging()

    def carry_out(self) -> Outcome:
        job, base, listing = self._job, self._start.base, self._start.listing
        plan = self._start.plan(self._runner)
        units = list(plan.units)
        for spool, receipt in zip(plan.spools, self._perform("Spooling", plan.spools), strict=True):
            units += plan.planner.units_of(spool.row, spool.pieces(receipt))
        if units:
            log.info("Reading %s of %s files", f"{plan.to_read.sum():,}", f"{len(listing.files):,}")
        receipts = self._perform("Chunking", units)
        fresh = [from_json(Group, receipt["group"]) for receipt in receipts]
        settlement = settle(self._output, plan.held, fresh, listing.files, plan.to_read, keep=base.limit is None)
        intact, rewrites = plan_rewrites(job, settlement.rulings)
        comparisons, gone = plan_comparisons(job, self._output, settlement.rulings, base.run + 1)
        self._check_deletions(gone)
        results = self._perform("Comparing", [*rewrites, *comparisons])
        counts = sum((Counter(receipt["counts"]) for receipt in receipts), Counter[str]())
        counts.update(skipped_files=listing.skipped, files_kept=settlement.files_kept, deleted_documents=gone)
        groups = intact + [from_json(Group, receipt["group"]) for receipt in results[: len(rewrites)]]
        is_complete = not settlement.files_kept and not any(receipt["provisional"] for receipt in receipts)
        return Outcome(groups, results[len(rewrites) :], counts, listing.signature if is_complete else None)

    def _perform(self, label: str, tasks: Sequence[Task]) -> list[dict[str, Any]]:
        to_do = [task for task in tasks if task.name not in self._done]
        if len(to_do) < len(tasks):
            log.info("%s: resuming, with %d of %d units done", label, len(tasks) - len(to_do), len(tasks))
        if to_do:
            config = self._job.config
            most = config.llm_concurrency if config.llm_url and isinstance(to_do[0], Unit) else len(to_do)
            job = replace(self._job, parallel=min(self._runner.parallel, len(to_do), most))
            with Progress(label, {task.name: task.size for task in to_do}) as progress:
                self._runner.run(job, to_do, progress)
        return read_receipts(self._job, self._output, [task.name for task in tasks])

    def _tidy_staging(self) -> set[str]:
        """Delete what an interrupted run left that can't be used, as the disk may be full. Gives the tasks done."""
        job, output = self._job, self._output
        names = sorted(name for name in receipt_names(job, output) if name[0] in "us")
        receipts = zip(names, read_receipts(job, output, names), strict=True)
        files = {file.name for file in output.walk(job.staging)}
        done = {name for name, receipt in receipts if not receipt["provisional"] and files.issuperset(receipt["files"])}
        useless = [name for name in files if name.rpartition("/")[2].replace("-", ".").partition(".")[0] not in done]
        output.delete(sorted(useless, key=lambda name: not name.startswith(job.receipts)))
        output.clear(f"{LLM_STATE}/budget")
        return done

    def _check_deletions(self, gone: int) -> None:
        base = self._start.base
        before = sum(group.documents for group in base.groups)
        if gone > MOST_DELETED * before and not self._allow_deletes and base.limit is None:
            raise LexchunkError(
                f"this run would drop {gone:,} of the {before:,} documents in {self._output.url}, so nothing was "
                "committed: check the inputs, or pass --allow-deletes"
            )
