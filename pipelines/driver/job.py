"""One run, from the listing to the commit."""

import json
import logging
import os
from collections import Counter
from contextlib import closing, suppress
from datetime import UTC, datetime
from typing import Any

from lexchunk.errors import LexchunkError, Refused, UsageError
from lexchunk.report.render import render_uncommitted
from lexchunk.storage import Storage, open_storage
from lexchunk.storage.secrets import public_url
from lexchunk.tables.manifest import STATE, Manifest, find_manifest

from ..commit.lock import Lock
from ..commit.next_version import Staged, next_version
from ..commit.publish import MARKER, Commit, mark_ours, repair, write_reports
from ..logs import explain
from ..runners.base import Runner
from ..runners.live_job import end_noted_job
from .survey import Request, Survey, take_survey

log = logging.getLogger(__name__)


def run_job(request: Request, runner: Runner) -> dict[str, Any]:
    """Chunk what has changed and commit it. Gives the report."""
    about = {"started_at": _now(), "inputs": list(map(public_url, request.inputs))}
    try:
        survey = take_survey(request, runner)
        if request.config.llm_url is not None:
            from lexchunk.llm.client import check_server

            check_server(request.config)
    except (Exception, KeyboardInterrupt) as error:
        # A folder that is not ours, or that another run holds, is left alone. So is any by a mere sample.
        with suppress(OSError, LexchunkError):
            output = open_storage(request.output, request.config.storage_options)
            if request.limit is None and output.stat(MARKER):
                with Lock(output, os.urandom(8).hex()):
                    _report_uncommitted(output, about | _failure(error, request))
        raise
    mark_ours(survey.output)
    with Lock(survey.output, survey.job.token) as lock, closing(runner):
        try:
            return _run_locked(survey, lock, runner, request.allow_deletes, about)
        except (Exception, KeyboardInterrupt) as error:
            with suppress(OSError, LexchunkError):
                lock.check()
                if (find_manifest(survey.output) or Manifest()).token != survey.job.token:
                    _report_uncommitted(survey.output, about | _failure(error, request))
            raise


def _run_locked(
    survey: Survey, lock: Lock, runner: Runner, allow_deletes: bool, about: dict[str, Any]
) -> dict[str, Any]:
    end_noted_job(survey.output)
    finished = repair(survey.output)
    survey = survey.checked()
    job, output, base = survey.job, survey.output, survey.base
    if survey.is_unchanged and finished:
        log.info("Finished the interrupted commit of run %d", base.run)
        return dict(json.loads(output.read("report.json")))
    if survey.is_unchanged:
        staged = Staged(
            base.groups, [], Counter(), base.signature, base.findings, survey.listing.skipped, survey.strays
        )
    else:
        from .staging import stage_run  # It imports Arrow.

        _report_uncommitted(output, about | {"status": "unfinished", "summary": "it is under way, or was killed"})
        staged = stage_run(survey, runner, allow_deletes)
    commit = Commit(output, job.staging, base.run + 1)
    about = {"status": "committed", "finished_at": _now(), **about}
    manifest, report = next_version(job, output, base, staged, commit, about)
    commit.publish(lock, survey.committed, manifest)
    return report


def _failure(error: BaseException, request: Request) -> dict[str, Any]:
    status = "refused" if isinstance(error, Refused | UsageError) else "failed"
    summary = "it was interrupted" if isinstance(error, KeyboardInterrupt) else explain(error, request.config)
    return {"status": status, "summary": summary or type(error).__name__, "finished_at": _now()}


def _report_uncommitted(output: Storage, about: dict[str, Any]) -> None:
    held = find_manifest(output) or Manifest()
    sizes = {name: sum(getattr(group, name) for group in held.groups) for name in ("documents", "chunks")}
    report = about | {"run": held.run, **sizes}
    write_reports(output, report, render_uncommitted(report, output.stat(f"{STATE}/report.html") is not None))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
