"""The work of a run, in three rounds of tasks: spool, chunk, then rewrite and compare."""

import logging
from collections import Counter

from lexchunk.errors import LexchunkError
from lexchunk.tables.manifest import Group, from_json

from ..commit.compare import plan_comparisons
from ..commit.fates import decide_fates
from ..commit.next_version import Staged
from ..commit.rewrite import plan_rewrites
from ..runners.base import Runner
from ..runners.dispatch import Dispatcher
from .survey import Survey

log = logging.getLogger(__name__)

MOST_DELETED = 0.2


def stage_run(survey: Survey, runner: Runner, allow_deletes: bool) -> Staged:
    job, output, base, listing = survey.job, survey.output, survey.base, survey.listing
    perform, plan = Dispatcher(job, output, runner).perform, survey.plan(runner)
    units = list(plan.units)
    for spool, receipt in zip(plan.spools, perform("Spooling", plan.spools), strict=True):
        units += plan.planner.units_of(spool.row, spool.pieces(receipt))
    if units:
        log.info("Reading %s of %s files", f"{plan.to_read.sum():,}", f"{len(listing.files):,}")
    receipts = perform("Chunking", units)
    fresh = [from_json(Group, receipt["group"]) for receipt in receipts]
    fates = decide_fates(output, plan.stored, fresh, listing.files, plan.to_read, keep=base.limit is None)
    intact, rewrites = plan_rewrites(job, fates.groups)
    comparisons, gone = plan_comparisons(job, output, fates.groups, base.run + 1)
    before = sum(group.documents for group in base.groups)
    if gone > MOST_DELETED * before and not allow_deletes and base.limit is None:
        raise LexchunkError(
            f"this run would drop {gone:,} of the {before:,} documents in {output.url}, so nothing was "
            "committed: check the inputs, or pass --allow-deletes"
        )
    results = perform("Comparing", [*rewrites, *comparisons])
    counts = sum((Counter(receipt["counts"]) for receipt in receipts), Counter[str]())
    counts.update(skipped_files=listing.skipped, files_kept=fates.files_kept, deleted_documents=gone)
    groups = intact + [from_json(Group, receipt["group"]) for receipt in results[: len(rewrites)]]
    is_complete = not fates.files_kept and not any(receipt["provisional"] for receipt in receipts)
    return Staged(groups, results[len(rewrites) :], counts, listing.signature if is_complete else None)
