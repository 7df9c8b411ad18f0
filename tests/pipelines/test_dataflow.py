"""Dataflow itself can't be reached from here: there is a dry run, and a stand-in for the service."""

from pathlib import Path
from types import SimpleNamespace

import apache_beam as beam
import pytest
from apache_beam.options.pipeline_options import PipelineOptions

from lexchunk.errors import LexchunkError
from lexchunk.pipelines.logs import safe
from lexchunk.pipelines.runners import dataflow, live_job
from lexchunk.storage import open_storage
from tests.pipelines.support import InProcess, lexchunk, run, text_on

FLAGS = ["--project=test-project", "--region=us-central1", "--no_auth", "--temp_location=gs://test-bucket/tmp"]


@pytest.fixture(autouse=True)
def one_file(src):
    (src / "a.txt").write_text(text_on("costs"))


class Service:
    """It stands for the pipeline, its result, and Google's client. A cancelled job takes a while to end."""

    def __init__(self, out):
        self.out, self.jobs, self.requests = out, [], []
        self.refusal = self.fault = self.staging_fault = None
        self.is_reachable, self.outage = True, ConnectionError("no route")

    def pipeline(self, runner, options):
        self.options = options
        return self

    def run(self):
        if self.staging_fault:
            raise self.staging_fault
        return self.submit_job_description()

    def submit_job_description(self):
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
            raise self.outage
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
    monkeypatch.setattr(live_job, "_connect", lambda options: service)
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
    with pytest.raises(LexchunkError, match="ConnectionError: lost"):
        run(src, out, runner=service.runner())
    with pytest.raises(LexchunkError, match=r"job lexchunk-\w+ may still be writing.*dataflow-job\.json"):
        run(src, out)
    service.is_reachable = True
    assert run(src, out)["documents"] == 1
    assert service.jobs == []


def test_a_job_that_was_refused_leaves_nothing_to_wait_for(service, src, out):
    service.refusal, service.is_reachable = PermissionError("denied"), False
    with pytest.raises(LexchunkError, match="denied"):
        run(src, out, runner=service.runner())
    assert run(src, out)["documents"] == 1


def test_a_job_that_was_never_sent_is_not_looked_for(service, src, out):
    service.staging_fault = OSError("cannot stage the wheel")
    with pytest.raises(LexchunkError, match="cannot stage the wheel"):
        run(src, out, runner=service.runner())
    assert run(src, out)["documents"] == 1
    assert service.requests == []


def test_a_clean_up_that_is_refused_hides_no_error_and_blocks_no_run(service, src, out):
    service.fault, service.is_reachable, service.outage = ConnectionError("lost"), False, PermissionError("denied")
    with pytest.raises(LexchunkError, match="ConnectionError: lost"):
        run(src, out, runner=service.runner())
    assert run(src, out)["documents"] == 1


@pytest.mark.servers
def test_the_clean_up_goes_to_the_jobs_endpoint_as_its_account(site, out, monkeypatch):
    apiclient = pytest.importorskip("apache_beam.runners.dataflow.internal.apiclient")
    accounts, output = [], open_storage(out)
    monkeypatch.setattr(apiclient, "create_storage_client", lambda *arguments: None)
    monkeypatch.setattr(
        apiclient,
        "get_service_credentials",
        lambda options: accounts.append(options.get_all_options()["impersonate_service_account"]),
    )
    site.answer = lambda request: (200, {}, b"{}")
    flags = [*FLAGS[:2], "--impersonate_service_account=job@example.com"]
    flags.append(f"--dataflow_endpoint={site.url.replace('127.0.0.1', 'localhost')}")
    live_job.note_job(output, PipelineOptions([*flags, "--job_name=ours"]).get_all_options())
    live_job.end_noted_job(output)
    assert accounts == ["job@example.com"]
    assert site.requests[0].path.startswith("/v1b3/projects/test-project/locations/us-central1/jobs")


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
