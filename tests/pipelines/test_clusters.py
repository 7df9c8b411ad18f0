import gzip
import json
import sys
from contextlib import ExitStack

import apache_beam as beam
import pytest

from lexchunk.errors import LexchunkError
from lexchunk.pipelines.cli import main
from lexchunk.pipelines.runners.cluster import ClusterRunner, Load
from lexchunk.pipelines.work.graph import Write, WriteScattered, chunking_steps
from lexchunk.pipelines.work.tasks import Unit
from lexchunk.transforms.base import apply_fn
from tests.pipelines.servers import free_port, serving
from tests.pipelines.support import InProcess, jsonl, lexchunk, records, rows, run, sabotage, tables, text_on

NO_DASHBOARD = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def corpus(src):
    (src / "a.jsonl").write_bytes(jsonl(records("a", 40)) + b"{broken\n")
    (src / "b.jsonl.gz").write_bytes(gzip.compress(jsonl(records("b", 30) + records("a", 1)), 0))
    return src


def test_dask_gives_the_same_tables_though_a_worker_is_killed(corpus, out, tmp_path):
    dask, port, killed = [sys.executable, "-m", "dask"], free_port(), tmp_path / "killed"
    pytest.importorskip("distributed")
    code = f"""
if document.doc_id == "a20" and not os.path.exists("{killed}"):
    open("{killed}", "w").close()
    os.kill(os.getpid(), signal.SIGKILL)
"""
    address, environment = f"tcp://127.0.0.1:{port}", sabotage(tmp_path / "site", code)
    worker = [*dask, "worker", address, "--host", "127.0.0.1", "--nthreads", 1, "--no-nanny", *NO_DASHBOARD]
    with ExitStack() as stack:
        stack.enter_context(serving([*dask, "scheduler", "--host", "127.0.0.1", "--port", port, *NO_DASHBOARD], port))
        workers = [stack.enter_context(serving(worker, env=environment)) for _ in range(2)]
        flags = ["--unit-mb", 0.008, "--runner", "dask", "--", f"--dask_client_address={address}"]
        result = lexchunk("run", corpus, "--output", out, *flags)
        assert [process.poll() for process in workers].count(None) == 1
    assert "Chunking: 100%" in result.stderr
    run(corpus, tmp_path / "local")
    assert tables(out) == tables(tmp_path / "local")
    assert rows(out, "changes") == rows(tmp_path / "local", "changes")


class Unfused(ClusterRunner):
    """The job's steps with a shuffle before each, and some of their input twice."""

    def run(self, job, tasks, progress):
        (super() if isinstance(tasks[0], Unit) else InProcess()).run(job, tasks, progress)

    def _build(self, pipeline, job, lanes, *, chunking):
        elements = apply_fn(pipeline | beam.Create(lanes), Load(job))
        for step in [*chunking_steps(job), Write(job)]:
            label = step.default_label()
            if label in ("Read", "DetectSentences"):
                elements |= f"Repeat before {label}" >> beam.FlatMap(lambda element: [element, element])
            elements = apply_fn(elements | f"Shuffle before {label}" >> beam.Reshuffle(), step)
        apply_fn(elements | beam.GroupByKey(), WriteScattered(job))


@pytest.mark.parametrize("runner", [ClusterRunner, Unfused])
def test_beams_portable_runner_gives_the_local_rows(src, out, tmp_path, runner):
    """The records are padded, so that each unit has several batches but little text."""
    lines = [{"id": f"a{n % 7}", "text": text_on(n, "costs"), "padding": "x" * 300_000} for n in range(8)]
    (src / "a.jsonl").write_text("\n".join(map(json.dumps, lines)) + "\n{broken\n")
    port, service = free_port(), "apache_beam.runners.portability.local_job_service_main"
    flags = [f"--job_endpoint=localhost:{port}", "--direct_num_workers=2", "--sdk_location=container"]
    flags += ["--environment_type=beam:env:harness_subprocess_python:v1"]
    flags += [f"--environment_config={sys.executable} -m apache_beam.runners.worker.sdk_worker_main"]
    with serving([sys.executable, "-m", service, "--port", port], port):
        run(src, out, runner=runner("PortableRunner", flags, None), unit_mb=1.3)
    run(src, tmp_path / "local")
    assert len(rows(out, "documents")) == 7
    assert tables(out) == tables(tmp_path / "local")
    assert rows(out, "changes") == rows(tmp_path / "local", "changes")


def test_another_beam_runner_passes_through(corpus, out, tmp_path):
    arguments = ["run", corpus, "--output", out, "--unit-mb", 0.008, "--runner", "BundleBasedDirectRunner"]
    assert main(list(map(str, arguments))) == 0
    run(corpus, tmp_path / "local")
    assert tables(out) == tables(tmp_path / "local")


class Crashing(ClusterRunner):
    """One bundle holds every unit, and each kills its worker unless it is done with care."""

    def __init__(self, tries, cause="the worker lost contact with the service"):
        super().__init__("FnApiRunner", [], None)
        self.tries, self.cause, self.jobs, self.crashes = tries, cause, 0, 0

    def _build(self, pipeline, job, lanes, *, chunking):
        self.tickets = [ticket for lane in lanes for ticket in lane]
        if chunking:
            self.units, self.jobs = len(self.tickets), self.jobs + 1

    def _execute(self, pipeline, job):
        for _ in range(self.tries):
            load = Load(job)
            load.start_bundle()
            for task, careful in (pair for ticket in self.tickets for pair in load.process([ticket])):
                if isinstance(task, Unit) and not careful:
                    self.crashes += 1
                    break
                InProcess().run(job, [task], None)
            else:
                return
        raise RuntimeError(self.cause)


@pytest.fixture
def six_units(src):
    for number in range(6):
        (src / f"{number}.txt").write_text(text_on(number))
    return src


@pytest.mark.parametrize(("tries", "jobs"), [(4, 1), (1, 2)], ids=["as on Dataflow", "a runner that never retries"])
def test_many_bad_documents_in_one_bundle_fail_it_once(six_units, out, tries, jobs):
    runner = Crashing(tries)
    assert run(six_units, out, runner=runner, unit_mb=0.001)["documents"] == 6
    assert (runner.units, runner.crashes, runner.jobs) == (6, 1, jobs)


@pytest.mark.parametrize(("tries", "cause"), [(0, "no workers started"), (1, "StoreDown: the store is down")])
def test_a_job_that_would_fail_again_is_not_submitted_again(six_units, out, tries, cause):
    runner = Crashing(tries, cause)
    with pytest.raises(LexchunkError, match=f"will resume.*{cause}"):
        run(six_units, out, runner=runner)
    assert runner.jobs == 1
