"""One run, from the listing to the commit."""

from __future__ import annotations

import json
import logging
from collections import Counter
from contextlib import closing
from typing import Any

from ..commit.lock import Lock
from ..commit.next_version import Staged, next_version
from ..commit.publish import Commit, mark_ours, repair
from ..runners.base import Runner
from ..runners.live_job import end_noted_job
from .survey import Request, take_survey

log = logging.getLogger(__name__)


def run_job(request: Request, runner: Runner) -> dict[str, Any]:
    """Chunk what has changed and commit it. Gives the report."""
    survey = take_survey(request, runner)
    if request.config.llm_url is not None:
        from lexchunk.llm.client import check_server

        check_server(request.config)
    mark_ours(survey.output)
    with Lock(survey.output, survey.job.token) as lock, closing(runner):
        end_noted_job(survey.output)
        finished = repair(survey.output)
        survey = survey.checked()
        job, output, base = survey.job, survey.output, survey.base
        if survey.is_unchanged and finished:
            log.info("Finished the interrupted commit of run %d", base.run)
            return dict(json.loads(output.read("report.json")))
        if survey.is_unchanged:
            staged = Staged(base.groups, [], Counter(), base.signature, base.findings)
        else:
            from .staging import stage_run

            staged = stage_run(survey, runner, request.allow_deletes)
        commit = Commit(output, job.staging, base.run + 1)
        manifest, report, pages = next_version(job, output, base, staged, commit, survey.listing.skipped, survey.strays)
        commit.publish(lock, survey.committed, manifest, pages)
        return report
