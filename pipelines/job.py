"""One run, from the listing to the commit."""

from __future__ import annotations

import hashlib
import json
import logging
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from lexchunk.config import Config, row_settings
from lexchunk.errors import LexchunkError, UsageError
from lexchunk.pipelines.commit import Commit, check_ours, mark_ours, repair
from lexchunk.pipelines.compare import plan_comparisons
from lexchunk.pipelines.listing import Listing, list_inputs
from lexchunk.pipelines.lock import Lock
from lexchunk.pipelines.outcome import Outcome, next_version
from lexchunk.pipelines.plan import Plan, make_plan
from lexchunk.pipelines.progress import Progress
from lexchunk.pipelines.rewrite import plan_rewrites
from lexchunk.pipelines.runners import Runner
from lexchunk.pipelines.settle import settle
from lexchunk.pipelines.work import LLM_STATE, Job, Task, Unit, read_receipts, receipt_names
from lexchunk.readers import extractor_versions
from lexchunk.storage import Storage, local_path, open_storage
from lexchunk.tables.manifest import STATE, TABLES, Group, Manifest, find_manifest, from_json
from lexchunk.version import __version__

log = logging.getLogger(__name__)

MOST_DELETED = 0.2


@dataclass(frozen=True)
class Request:
    """What the user asked for."""

    inputs: Sequence[str]
    output: str
    config: Config
    limit: int | None = None
    full: bool = False
    allow_deletes: bool = False
    verbose: bool = False


@dataclass(frozen=True)
class Start:
    """How things stand before any work."""

    job: Job
    output: Storage
    listing: Listing
    committed: Manifest
    base: Manifest
    """The part of `committed` whose files are all still there."""

    def plan(self, runner: Runner) -> Plan:
        is_sample = self.job.limit is not None or self.base.limit is not None
        everything = self.job.full or is_sample or len(self.base.groups) < len(self.committed.groups)
        files = self.listing.files
        return make_plan(self.job, self.output, self.base, files, everything=everything, largest=runner.largest_unit)


def run_job(request: Request, runner: Runner) -> dict[str, Any]:
    """Chunk what has changed and commit it. Gives the report."""
    start = look(request, runner)
    if request.config.llm_url is not None:
        from lexchunk.llm.client import check_server

        check_server(request.config)
    mark_ours(start.output)
    with Lock(start.output, start.job.token) as lock, closing(runner):
        finished = repair(start.output)
        start = replace(start, **read_versions(start.output, request.limit))
        plan = start.plan(runner)
        if finished and not plan.to_read.any() and (plan.held.file < plan.held.gone).all():
            log.info("finished the interrupted commit of run %d", start.base.run)
            return dict(json.loads(start.output.read("report.json")))
        outcome = _Run(start, runner, request.allow_deletes).carry_out(plan)
        commit = Commit(start.output, start.job.staging, start.base.run + 1)
        manifest, report, pages = next_version(start.job, start.output, start.base, outcome, commit)
        commit.publish(lock, start.committed, manifest, pages)
        return report


def look(request: Request, runner: Runner) -> Start:
    """Check the request and list the inputs. Nothing is written."""
    config = request.config
    if not request.output:
        raise UsageError("the output is an empty string: name a folder")
    output, fingerprint = open_storage(request.output, config.storage_options), _fingerprint(config, request.limit)
    url, token = local_path(request.output) or request.output, os.urandom(8).hex()
    job = Job(config, url, tuple(request.inputs), fingerprint, token, request.limit, request.full, request.verbose)
    runner.check(job)
    check_ours(output)
    committed = _committed(output, request.limit)
    listing = list_inputs(request.inputs, output, config, fingerprint)
    return Start(replace(job, roots=listing.roots), output, listing, committed, committed)


def _fingerprint(config: Config, limit: int | None) -> bytes:
    settings = row_settings(config)
    facts: dict[str, Any] = {"version": __version__, "extractors": extractor_versions(), "limit": limit}
    if config.tokenizer is not None:
        from lexchunk.tokens import token_counter

        settings["tokenizer"] = token_counter(config.tokenizer).fingerprint
    if config.llm_url is not None:
        from lexchunk.llm.reviser import fingerprint

        facts["llm"] = fingerprint(config)
    return hashlib.sha256(json.dumps([facts, settings], sort_keys=True).encode()).digest()


def _committed(output: Storage, limit: int | None) -> Manifest:
    manifest = find_manifest(output) or Manifest()
    if limit is not None and manifest.run and manifest.limit is None:
        raise UsageError(f"--limit would replace the full run in {output.url} with a sample: name another output")
    return manifest


def read_versions(output: Storage, limit: int | None) -> dict[str, Any]:
    """The committed version, read again now that the lock is ours, and what of it can be built on."""
    committed = _committed(output, limit)
    present = {file.name for folder in (*TABLES, f"{STATE}/groups") for file in output.walk(folder)}
    if not committed.run and (strays := sorted(name for name in present if name.startswith(f"{STATE}/groups/"))):
        raise LexchunkError(f"{output.url} has lost its manifest but holds {strays[0]}: name a new or empty folder")
    if not (missing := committed.all_files() - present):
        return {"committed": committed, "base": committed}
    log.warning("%s is missing: rebuilding the output, whose earlier changes are lost", output.url_of(min(missing)))
    groups = [group for group in committed.groups if missing.isdisjoint(group.files.values())]
    base = replace(committed, groups=groups, files={}, blanks={}, changes=[], changes_since=committed.run + 1)
    return {"committed": committed, "base": base}


class _Run:
    """Three waves of tasks: spool, chunk, then rewrite and compare."""

    def __init__(self, start: Start, runner: Runner, allow_deletes: bool) -> None:
        self._start, self._runner, self._allow_deletes = start, runner, allow_deletes
        self._job, self._output = start.job, start.output
        self._done = self._tidy_staging()

    def carry_out(self, plan: Plan) -> Outcome:
        job, base, listing = self._job, self._start.base, self._start.listing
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
        return Outcome(groups, results[len(rewrites) :], counts)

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
