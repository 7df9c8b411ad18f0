import gzip
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.pipelines.servers import free_port, serving
from tests.pipelines.support import jsonl, lexchunk, records, rows, run, sabotage, tables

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


def test_another_beam_runner_passes_through(corpus, out, tmp_path):
    lexchunk("run", corpus, "--output", out, "--unit-mb", 0.008, "--runner", "BundleBasedDirectRunner")
    run(corpus, tmp_path / "local")
    assert tables(out) == tables(tmp_path / "local")


@pytest.mark.servers
def test_dataflow_dry_run(corpus, out):
    if find_spec("google") is None or find_spec("google.cloud") is None or find_spec("google.cloud.dataflow") is None:
        pytest.skip("the [dataflow] extra is not installed")
    flags = ["--project=test-project", "--region=us-central1", "--no_auth", "--dry_run=true"]
    flags += ["--temp_location=gs://test-bucket/tmp", "--staging_location=gs://test-bucket/stg"]
    flags += [f"--setup_file={Path(__file__).parents[2] / 'setup.py'}"]
    result = lexchunk("run", corpus, "--output", out, "--runner", "dataflow", "--", *flags)
    assert "built and checked, but not submitted" in result.stdout
    assert not (out / "manifest.json").exists()
