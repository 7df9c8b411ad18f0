"""Dataflow itself can't be reached from here: there is a dry run, and a stand-in for the service."""

from pathlib import Path
from types import SimpleNamespace

import apache_beam as beam
import pytest

from lexchunk.errors import LexchunkError
from lexchunk.pipelines.logs import safe
from lexchunk.pipelines.runners import dataflow, live_job
from tests.pipelines.support import InProcess, lexchunk, run, text_on

FLAGS = ["--project=test-project", "--region=us-central1", "--no_auth", "--temp_location=gs://test-bucket/tmp"]


@pytest.fixture(autouse=True)
def one_file(src):
    (src / "a.txt").write_text(text_on("costs"))


class Service:
    """It stands for the pipeline, its result, and Google's client. A cancelled job takes a while to end."""

    def __init__(self, out):
        self.out, self.jobs, self.requests = out, [], []
        self.refusal = self.fault = None
        self.is_reachable = True

    def pipeline(self, runner, options):
        self.options = options
        return self

    def run(self):
        if self.refusal:
            raise self.refusal
        name, state = self.options.get_all_options()["job_name"], SimpleNamespace(name="JOB_STATE_RUNNING")
        self.jobs.append(SimpleNamespace(id="2026-01-01_123", name=name, current_state=state, polls_left=None))
        return self

    def job_id(self):
        return self.jobs[-1].id

    def wait_until_finish(self):
        if self.fault:
            raise self.fault
        InProcess().run(self.job, [ticket.redeem(self.job.open_output()) for (ticket,) in self.lanes], None)
        self.jobs.pop()

    def list_jobs(self, request):
        self.requests.append(("ListJobsRequest", request))
        if not self.is_reachable:
            raise ConnectionError("no route")
        assert not self.jobs or list(self.out.glob("_lexchunk/staging/all/tasks/*")), "a live job lost its staging"
        for job in self.jobs:
            job.polls_left = job.polls_left and job.polls_left - 1
        self.jobs = [job for job in self.jobs if job.polls_left != 0]
        return [*self.jobs, SimpleNamespace(name="another job")]

    def update_job(self, request):
        self.requests.append(("UpdateJobRequest", request))
        assert (request["job_id"], request["job"]) == (self.job_id(), {"requested_state": "JOB_STATE_CANCELLED"})
        self.jobs[-1].polls_left = 3

    def runner(self):
        runner = dataflow.DataflowRunner(FLAGS, None)
        runner.check = lambda job: None
        runner._build = lambda pipeline, job, lanes, chunking: vars(self).update(job=job, lanes=lanes)
        return runner


@pytest.fixture
def service(out, monkeypatch):
    service = Service(out)
    monkeypatch.setattr(beam, "Pipeline", service.pipeline)
    monkeypatch.setattr(live_job, "_connect", lambda: service)
    monkeypatch.setattr(live_job, "POLL_SECONDS", 0)
    return service


def test_the_jobs_id_and_address_are_shown(service, src, out, monkeypatch):
    lines = []
    monkeypatch.setattr(dataflow.log, "info", lambda message, *values: lines.append(safe(message % values, None)))
    assert run(src, out, runner=service.runner())["documents"] == 1
    assert "test-project: https://console.cloud.google.com/dataflow/jobs/us-central1/2026-01-01_123" in lines[0]
    assert not (out / live_job.NOTE).exists()


@pytest.mark.parametrize("fault", [ConnectionError("lost"), KeyboardInterrupt()], ids=repr)
def test_a_job_that_we_lose_sight_of_is_cancelled_and_waited_for(service, src, out, fault):
    service.fault = fault
    with pytest.raises((LexchunkError, KeyboardInterrupt)):
        run(src, out, runner=service.runner())
    assert service.jobs == []
    assert not (out / live_job.NOTE).exists()


def test_no_run_touches_the_staging_of_a_job_that_may_be_alive(service, src, out):
    service.fault, service.is_reachable = ConnectionError("lost"), False
    for runner in (service.runner(), InProcess()):
        with pytest.raises(LexchunkError, match=r"job lexchunk-\w+ may still be writing.*dataflow-job\.json"):
            run(src, out, runner=runner)
    service.is_reachable = True
    assert run(src, out)["documents"] == 1
    assert service.jobs == []


def test_a_job_that_was_refused_leaves_nothing_to_wait_for(service, src, out):
    service.refusal, service.is_reachable = PermissionError("denied"), False
    with pytest.raises(LexchunkError, match="denied"):
        run(src, out, runner=service.runner())
    assert run(src, out)["documents"] == 1


@pytest.mark.servers
def test_googles_client_takes_our_requests(service, src, out):
    client = pytest.importorskip("google.cloud.dataflow_v1beta3")
    service.fault = ConnectionError("lost")
    with pytest.raises(LexchunkError):
        run(src, out, runner=service.runner())
    requests = {kind: getattr(client, kind)(request) for kind, request in service.requests}
    assert requests["ListJobsRequest"].filter == client.ListJobsRequest.Filter.ACTIVE
    assert requests["UpdateJobRequest"].job.requested_state == client.JobState.JOB_STATE_CANCELLED


@pytest.mark.servers
def test_a_dry_run(src, out):
    pytest.importorskip("google.cloud.dataflow")
    flags = [*FLAGS, "--dry_run=true", "--staging_location=gs://test-bucket/stg"]
    flags += [f"--setup_file={Path(__file__).parents[2] / 'setup.py'}"]
    result = lexchunk("run", src, "--output", out, "--runner", "dataflow", "--", *flags)
    assert "built and checked, but not submitted" in result.stdout
    assert not (out / "manifest.json").exists()
