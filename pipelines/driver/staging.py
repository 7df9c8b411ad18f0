"""The work of a run, in three rounds of tasks: spool, chunk, then rewrite and compare."""

import logging
from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexchunk.errors import LexchunkError
from lexchunk.tables.manifest import REVISION, Group, from_json
from lexchunk.version import __version__

from ..commit.compare import plan_comparisons
from ..commit.findings import findings_of
from ..commit.gone_bad import Replacement
from ..commit.ids import IdMatcher
from ..commit.next_version import Staged
from ..commit.rewrite import plan_rewrites
from ..plan.stored_pieces import StoredPieces
from ..runners.base import Runner
from ..runners.dispatch import Dispatcher
from ..work.supplements import stage_metadata
from .survey import Survey

log = logging.getLogger(__name__)

MOST_DELETED = 0.2


def stage_run(survey: Survey, runner: Runner, allow_deletes: bool) -> Staged:
    job, output, base, files = survey.job, survey.output, survey.base, survey.listing.files
    dispatcher = Dispatcher(job, output, runner)
    old, read, receipts = _chunk(survey, dispatcher)
    pa.default_memory_pool().release_unused()  # The plan's memory goes back to the system.

    fresh = StoredPieces(output, [from_json(Group, receipt["group"]) for receipt in receipts], files)
    new_readers = (base.version, base.revision) != (__version__, REVISION)
    new_readers |= base.supplements.get("ocr") != job.supplements.get("ocr")
    replacement = Replacement(output, files, old, fresh, read, keep=base.limit is None, new_readers=new_readers)
    for fate in replacement.old:
        fate.is_outdated = base.revision != REVISION
    fates = [*replacement.old, *replacement.fresh]
    matcher = IdMatcher(output, fates, survey.damaged, trust_hashes=not job.full)
    if not allow_deletes and base.limit is None:
        _check_deletions(survey, matcher.counts)

    intact, rewrites = plan_rewrites(job, fates)
    results = dispatcher.perform("Comparing", [*rewrites, *plan_comparisons(job, matcher.pairs(), base.run + 1)])
    groups = intact + [from_json(Group, receipt["group"]) for receipt in results[: len(rewrites)]]
    kept = replacement.kept[:-1]
    counts = sum((Counter(receipt["counts"]) for receipt in receipts), Counter[str]())
    counts.update(files_kept=int(kept.sum()), deleted_documents=matcher.counts["gone"])
    findings = findings_of(output, groups, (file.url for file in files.select(kept)), survey.metadata)
    is_complete = not kept.any() and not any(receipt["provisional"] for receipt in receipts)
    return Staged(groups, results[len(rewrites) :], counts, survey.listing.signature if is_complete else None, findings)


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


def _check_deletions(survey: Survey, counts: Counter[str]) -> None:
    """Other settings may rightly give fewer chunks, so a document that only shrinks counts if they are the same."""
    before = survey.committed.groups
    known = sum(group.documents for group in (*survey.base.groups, *survey.damaged))
    documents, chunks = sum(group.documents for group in before), sum(group.chunks for group in before)
    # Without a group's index we know only how many documents it had, and take new ones to be the same.
    gone = counts["gone"] + max(documents - known - counts["new"], 0)
    is_comparable = survey.committed.fingerprint == survey.job.fingerprint.hex()
    lost = counts["lost_chunks"] + (counts["cut_chunks"] if is_comparable else 0)
    for dropped, total, what in ((gone, documents, "documents"), (lost, chunks, "chunks")):
        if dropped > MOST_DELETED * total:
            raise LexchunkError(
                f"this run would drop {dropped:,} of the {total:,} {what} in {survey.output.url}, so nothing was "
                "committed: check the inputs, or pass --allow-deletes"
            )
