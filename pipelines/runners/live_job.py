"""A Dataflow job outlives a driver that dies or loses its connection, and goes on writing to the staging folder.

So the job is noted in the output before it is submitted, and no run touches the output until that job has ended.
"""

from __future__ import annotations

import json
import logging
import time
from typing import Any

from lexchunk.errors import LexchunkError
from lexchunk.storage import Storage
from lexchunk.tables.manifest import STATE

log = logging.getLogger(__name__)

NOTE = f"{STATE}/dataflow-job.json"
POLL_SECONDS, MOST_POLLS = 10, 90


def note_job(output: Storage, project: str, region: str, name: str) -> None:
    output.write(NOTE, json.dumps({"project": project, "region": region, "name": name}).encode())


def forget_job(output: Storage) -> None:
    output.delete([NOTE])


def end_noted_job(output: Storage) -> None:
    """Cancels the job if it is still running, and waits. The units that it finished are kept."""
    if (note := output.read_if_there(NOTE)) is None:
        return
    name = "that is noted there"
    try:
        job = json.loads(note)
        name = job["name"]
        _cancel_and_wait(_connect(), {"project_id": job["project"], "location": job["region"]}, name)
    except Exception as error:
        raise LexchunkError(
            f"the Dataflow job {name} may still be writing to {output.url}, and could not be stopped "
            f"({type(error).__name__}: {error!s:.300}): run again, or see that it has ended and delete "
            f"{output.url_of(NOTE)}"
        ) from None
    forget_job(output)


def _connect() -> Any:
    from google.cloud.dataflow_v1beta3 import JobsV1Beta3Client  # It needs the `dataflow` extra.

    return JobsV1Beta3Client()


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
