"""A Dataflow job outlives a driver that dies or loses its connection, and goes on writing to the staging folder.

So the job is noted in the output before it is submitted, and no run touches the output until that job has ended.
"""

import json
import logging
import time
from collections.abc import Mapping
from typing import Any

from lexchunk.errors import LexchunkError
from lexchunk.storage import Storage
from lexchunk.storage.outages import is_refusal
from lexchunk.tables.manifest import STATE

log = logging.getLogger(__name__)

NOTE = f"{STATE}/dataflow-job.json"
POLL_SECONDS, MOST_POLLS = 10, 90
_OPTIONS = ("project", "region", "job_name", "dataflow_endpoint", "impersonate_service_account", "no_auth")


def note_job(output: Storage, options: Mapping[str, Any]) -> None:
    """Notes the Beam options that say where the job is, and as whom it was submitted."""
    output.write(NOTE, json.dumps({name: options[name] for name in _OPTIONS}).encode())


def forget_job(output: Storage) -> None:
    output.delete([NOTE])


def end_noted_job(output: Storage) -> None:
    """Cancels the job if it is still running, and waits. The units that it finished are kept."""
    if (note := output.read_if_there(NOTE)) is None:
        return
    name = "that is noted there"
    try:
        job = json.loads(note)
        name = job["job_name"] = job.pop("name", None) or job["job_name"]  # 0.4.0 wrote `name`.
        _cancel_and_wait(_connect(job), {"project_id": job["project"], "location": job["region"]}, name)
    except Exception as error:
        problem = (
            f"the Dataflow job {name} may still be writing to {output.url}, and could not be stopped "
            f"({type(error).__name__}: {error!s:.300})"
        )
        if not is_refusal(error):
            raise LexchunkError(
                f"{problem}: run again, or see that it has ended and delete {output.url_of(NOTE)}"
            ) from None
        # Every later run would be refused too. Workers write only to the staging, and never commit.
        log.warning("%s: cancel it yourself", problem)
    forget_job(output)


def _connect(options: Mapping[str, Any]) -> Any:
    """Beam's own client, so that the endpoint and the account are those of the submission. It needs the extra."""
    from apache_beam.options.pipeline_options import PipelineOptions
    from apache_beam.runners.dataflow.internal.apiclient import DataflowApplicationClient

    return DataflowApplicationClient(PipelineOptions([], **options))._jobs_client


def _cancel_and_wait(client: Any, place: dict[str, str], name: str) -> None:
    cancelled = set()
    for _ in range(MOST_POLLS):
        active = [job for job in client.list_jobs(request={**place, "filter": "ACTIVE"}) if job.name == name]
        if not active:
            return
        for job in active:
            if job.id not in cancelled and job.current_state.name != "JOB_STATE_CANCELLING":
                log.warning("cancelling the Dataflow job %s, and waiting for it to end", job.id)
                client.update_job(
                    request={**place, "job_id": job.id, "job": {"requested_state": "JOB_STATE_CANCELLED"}}
                )
                cancelled.add(job.id)
        time.sleep(POLL_SECONDS)
    raise TimeoutError("it was cancelled, but has not ended")
