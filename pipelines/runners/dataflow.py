"""Google Cloud Dataflow."""

import logging
import os
import re
import traceback
from collections.abc import Sequence
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import GoogleCloudOptions

from lexchunk.errors import LexchunkError, UsageError
from lexchunk.storage import local_path
from lexchunk.storage.outages import is_refusal

from ..work.tasks import Job
from .base import NotSubmitted
from .cluster import ClusterRunner
from .live_job import end_noted_job, forget_job, note_job

log = logging.getLogger(__name__)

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

    def _execute(self, pipeline: beam.Pipeline, job: Job) -> None:
        if self._is_dry:
            pipeline.run()
            raise NotSubmitted("Dataflow dry run: the job was built and checked, but not submitted")
        output, cloud = job.open_output(), pipeline.options.view_as(GoogleCloudOptions)
        cloud.job_name = cloud.job_name or f"lexchunk-{os.urandom(6).hex()}"
        note_job(output, pipeline.options.get_all_options())
        result: Any = None
        try:
            result = pipeline.run()
            url = f"https://console.cloud.google.com/dataflow/jobs/{cloud.region}/{result.job_id()}"
            # The address goes without `?project=`, because the log drops every query as a possible secret.
            log.info("Dataflow job %s in project %s: %s", result.job_id(), cloud.project, url)
            result.wait_until_finish()
        except BaseException as error:
            if _may_be_running(error, is_submitted=result is not None):
                try:
                    end_noted_job(output)
                except LexchunkError as other:
                    log.warning("%s", other)
                    raise LexchunkError(f"DataflowRunner failed: {type(error).__name__}: {error}") from None
            forget_job(output)
            raise
        forget_job(output)


def _may_be_running(error: BaseException, *, is_submitted: bool) -> bool:
    """A job whose request was never sent, or was refused, never began. One that has its name already is not ours."""
    kind = type(error).__name__
    if is_submitted:
        return kind != "DataflowRuntimeException"  # Beam raises that for a job that has ended.
    was_sent = any(frame.name == "submit_job_description" for frame in traceback.extract_tb(error.__traceback__))
    return was_sent and not is_refusal(error) and "AlreadyExists" not in kind
