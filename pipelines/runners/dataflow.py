"""Google Cloud Dataflow."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from lexchunk.errors import UsageError
from lexchunk.storage import local_path

from ..work.tasks import Job
from .base import NotSubmitted
from .cluster import ClusterRunner

_BUCKET_FOLDER = re.compile(r"gs://[a-z0-9][-_.a-z0-9]+[a-z0-9]/.+")
_WAYS_TO_INSTALL = ("sdk_container_image", "extra_package", "extra_packages", "setup_file", "requirements_file")


class DataflowRunner(ClusterRunner):
    def __init__(self, beam_options: Sequence[str], workers: int | None) -> None:
        super().__init__("DataflowRunner", beam_options, workers)
        self._is_dry = bool(self._flag("dry_run"))  # as for Beam, any value will do
        # The stages hold the interpreter, so more threads would only stretch each document's time.
        if self._flag("number_of_worker_harness_threads") is None:
            self._flags.append("--number_of_worker_harness_threads=1")

    def check(self, job: Job) -> None:
        for name in ("project", "region"):
            if not self._flag(name):
                raise UsageError(f"--runner dataflow needs `-- --{name}=...`")
        # Given a bad location, Beam looks for credentials and makes a bucket of its own, even in a dry run.
        for name in ("temp_location", "staging_location"):
            location = self._flag(name)
            if (location is not None or name == "temp_location") and not _BUCKET_FOLDER.fullmatch(location or ""):
                raise UsageError(f"--runner dataflow needs `-- --{name}=gs://BUCKET/FOLDER`")
        if not self._is_dry:
            if local := next((url for url in (job.output, *job.roots) if local_path(url)), None):
                raise UsageError(f"Dataflow's workers can't reach {local}: use object storage")
            if not any(map(self._flag, _WAYS_TO_INSTALL)):
                raise UsageError("Dataflow's workers need lexchunk: add `-- --sdk_container_image=IMAGE`")
        try:
            import apache_beam.runners.dataflow.internal.apiclient  # noqa: F401
        except ImportError:
            raise UsageError("--runner dataflow needs lexchunk's [dataflow] extra") from None

    def _wait(self, result: Any) -> None:
        if self._is_dry:
            raise NotSubmitted("Dataflow dry run: the job was built and checked, but not submitted")
        super()._wait(result)
