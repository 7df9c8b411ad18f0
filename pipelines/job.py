"""One run, from the listing to the commit."""

from __future__ import annotations

import json
import logging
from collections import Counter
from contextlib import closing
from typing import Any

from .commit import Commit, mark_ours, repair
from .lock import Lock
from .outcome import Outcome, next_version
from .runners import Runner
from .start import Request, look

log = logging.getLogger(__name__)


def run_job(request: Request, runner: Runner) -> dict[str, Any]:
    """Chunk what has changed and commit it. Gives the report."""
    start = look(request, runner)
    if request.config.llm_url is not None:
        from lexchunk.llm.client import check_server

        check_server(request.config)
    mark_ours(start.output)
    with Lock(start.output, start.job.token) as lock, closing(runner):
        finished = repair(start.output)
        start = start.checked()
        job, output, base = start.job, start.output, start.base
        if start.is_unchanged and finished:
            log.info("Finished the interrupted commit of run %d", base.run)
            return dict(json.loads(output.read("report.json")))
        if start.is_unchanged:
            outcome = Outcome(base.groups, [], Counter(skipped_files=start.listing.skipped), base.signature)
        else:
            from .waves import Waves

            outcome = Waves(start, runner, request.allow_deletes).carry_out()
        commit = Commit(output, job.staging, base.run + 1)
        manifest, report, pages = next_version(job, output, base, outcome, commit)
        commit.publish(lock, start.committed, manifest, pages)
        return report
