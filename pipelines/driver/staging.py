"""The work of a run, in rounds of tasks: spool, chunk, refresh the rows that are kept, then rewrite and compare."""

import logging
from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexchunk.tables.groups import numbers, read_index
from lexchunk.tables.manifest import REVISION, Group, from_json
from lexchunk.version import __version__

from ..commit.compare import plan_comparisons
from ..commit.fates import GroupFate, PieceFate
from ..commit.findings import findings_of
from ..commit.gone_bad import Replacement
from ..commit.guards import check_deletions, check_duplicates
from ..commit.ids import IdMatcher
from ..commit.next_version import Staged
from ..commit.rewrite import Rewrite, plan_rewrites
from ..plan.stored_pieces import StoredPieces
from ..runners.base import Runner
from ..runners.dispatch import Dispatcher
from ..work.supplements import Supplements, stage_metadata
from ..work.tasks import task_name
from .survey import Survey

log = logging.getLogger(__name__)


def stage_run(survey: Survey, runner: Runner, allow_deletes: bool) -> Staged:
    job, output, base, files = survey.job, survey.output, survey.base, survey.listing.files
    dispatcher = Dispatcher(job, output, runner)
    old, read, receipts = _chunk(survey, dispatcher)
    pa.default_memory_pool().release_unused()  # The plan's memory goes back to the system.

    fresh = StoredPieces(output, [from_json(Group, receipt["group"]) for receipt in receipts], files)
    new_readers = (base.version, base.revision) != (__version__, REVISION)
    new_readers |= base.supplements.get("ocr") != job.supplements.get("ocr")
    replacement = Replacement(output, files, old, fresh, read, keep=base.limit is None, new_readers=new_readers)
    fates = [*replacement.old, *replacement.fresh, *_refresh(survey, dispatcher, replacement)]
    matcher = IdMatcher(output, fates, survey.damaged, trust_hashes=not job.full)
    if not allow_deletes:
        check_duplicates(matcher)
        if base.limit is None:
            same_settings = base.fingerprint == job.fingerprint.hex()
            check_deletions(matcher, survey.committed.groups, output.url, same_settings=same_settings)

    intact, rewrites = plan_rewrites(job, fates)
    results = dispatcher.perform("Comparing", [*rewrites, *plan_comparisons(job, matcher.pairs(), base.run + 1)])
    groups = intact + [from_json(Group, receipt["group"]) for receipt in results[: len(rewrites)]]
    kept = replacement.kept[:-1]
    counts = sum((Counter(receipt["counts"]) for receipt in receipts), Counter[str]())
    counts.update(files_kept=int(kept.sum()), deleted_documents=matcher.counts["gone"])
    named = {kind: matcher.named(kind) for kind in ("lost_fields", "replaced_documents")}
    findings = findings_of(output, groups, survey.metadata, kept_files=(f.url for f in files.select(kept)), **named)
    is_complete = not kept.any() and not any(receipt["provisional"] for receipt in receipts)
    signature = survey.listing.signature if is_complete else None
    return Staged(groups, results[len(rewrites) :], counts, signature, findings, survey.listing.skipped, survey.strays)


def _chunk(survey: Survey, dispatcher: Dispatcher) -> tuple[StoredPieces, NDArray[np.bool_], list[dict[str, Any]]]:
    """Gives what was stored before, which files were read, and the units' receipts."""
    plan = survey.plan()
    units = list(plan.units)
    for spool, receipt in zip(plan.spools, dispatcher.perform("Spooling", plan.spools), strict=True):
        units += plan.planner.units_of(spool.row, spool.pieces(receipt))
    if units:
        log.info("Reading %s of %s files", f"{plan.to_read.sum():,}", f"{len(plan.to_read):,}")
        if survey.metadata is not None:
            stage_metadata(survey.job, survey.output, survey.metadata)
    return plan.stored, plan.to_read, dispatcher.perform("Chunking", units)


def _refresh(survey: Survey, dispatcher: Dispatcher, replacement: Replacement) -> list[GroupFate]:
    """A group that keeps rows with outdated fields or columns is copied. Gives the copies, which take its place."""
    job, output, outdated = survey.job, survey.output, []
    for fate in replacement.old:
        if replacement.kept[fate.files][fate.pieces != PieceFate.DROPPED].any():
            index = read_index(output, fate.group)
            fate.take_documents(numbers(index, "piece"))
            differs = Supplements(job, survey.metadata).outdated(index.filter(fate.documents > 0)).any()
            if differs or survey.base.revision != REVISION:
                outdated.append(fate)
    tasks = [Rewrite(task_name("f", job.token, number), (fate,), True) for number, fate in enumerate(outdated)]
    groups = [from_json(Group, receipt["group"]) for receipt in dispatcher.perform("Refreshing", tasks)]
    for fate in outdated:
        fate.pieces[:] = fate.documents[:] = 0
    copies = StoredPieces(output, groups, survey.listing.files)
    return GroupFate.each_of(copies, np.full(len(copies.file), PieceFate.KEPT, np.int8))
