"""The command as users run it, with real worker processes."""

import json
import os
import resource
import signal
import subprocess
import time

import duckdb
import pytest

from lexchunk.pipelines.cli import main
from tests.pipelines.support import (
    InProcess,
    command,
    doc_ids,
    jsonl,
    lexchunk,
    records,
    rows,
    run,
    sabotage,
    snapshot,
    tables,
    text_on,
)

SHOW_IMPORTS = {"PYTHONPROFILEIMPORTTIME": "1"}


def test_run_verify_and_changes(src, out, tmp_path):
    (src / "a.jsonl").write_bytes(jsonl(records("a", 20)) + b"{broken\n")
    (src / "b.txt").write_text("Short one.\n\n" + text_on("costs") + "\n- 1 -\n\f" + text_on("fees") + "\n- 2 -\n")
    (sheet := tmp_path / "sheet.csv").write_text("doc_id,client\nb.txt,Acme\n")
    first = lexchunk("run", src, "--output", out, "--metadata", sheet, "--workers", 2, "--unit-mb", 0.004, "--verbose")
    assert "from 21 documents" in first.stdout
    assert "1 error" in first.stdout
    assert "debug: b.txt" in first.stderr
    run(src, tmp_path / "in-process", metadata=str(sheet))
    assert tables(out) == tables(tmp_path / "in-process")
    assert duckdb.sql(f"select count(*) from '{out}/chunks/*.parquet'").fetchall() == [(len(rows(out, "chunks")),)]
    lexchunk("verify", out)

    second = lexchunk("run", src, "--output", out, "--metadata", sheet, env=SHOW_IMPORTS)
    assert "0 chunked by this run" in second.stdout
    assert "apache_beam" not in second.stderr
    assert "pyarrow" not in second.stderr
    changes = [json.loads(line) for line in lexchunk("changes", out, "--since", 0).stdout.splitlines()]
    assert sorted(row["text"] for row in changes) == sorted(row["text"] for row in rows(out, "chunks"))


def test_help_and_wrong_settings_import_nothing_heavy(src, out):
    for arguments, status in ((["run", "--help"], 0), (["run", src, "--output", out, "--window", 0], 2)):
        imported = lexchunk(*arguments, status=status, env=SHOW_IMPORTS).stderr
        assert "apache_beam" not in imported
        assert "pyarrow" not in imported


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--preset", "nope"], "unknown preset"),
        (["--limit", "0"], "--limit must be"),
        (["--workers", "0"], "workers must be"),
        (["--max-error-rate", "5"], "max_error_rate must be"),
        (["--", "--num_workers=3"], "takes no Beam options"),
        (["--runner", "nonesuch"], "nonesuch"),
        (["--runner", "dask"], "dask"),
        (["--", "--runner=DataflowRunner", "--project=p", "--region=r"], "--temp_location=gs://"),
        (["--runner=dataflow", "--", "--project=p", "--region=r", "--temp_location", "/tmp"], "--temp_location=gs://"),
        (["--runner=dataflow", "--", "--project=p", "--region=r", "--temp_location=gs://test-bucket/t"], "can't reach"),
    ],
)
def test_wrong_usage_stops_before_any_work(src, out, capsys, monkeypatch, flags, complaint):
    monkeypatch.delenv("DASK_SCHEDULER_ADDRESS", raising=False)
    (src / "a.txt").write_text(text_on("costs"))
    assert main(["run", str(src), "--output", str(out), *flags]) == 2
    assert complaint in capsys.readouterr().err
    assert not out.exists()


def test_a_dry_run_says_what_would_be_done(src, out, capsys):
    for name in "abc":
        (src / f"{name}.txt").write_text(text_on(name))
    assert main(["run", str(src), "--output", str(out), "--dry-run"]) == 0
    assert "3 files new" in capsys.readouterr().out
    assert not out.exists()
    run(src, out)
    (src / "a.txt").unlink()
    (src / "b.txt").write_text(text_on("edited"))
    before = snapshot(out)
    assert main(["run", str(src), "--output", str(out), "--dry-run"]) == 0
    said = capsys.readouterr().out
    assert all(part in said for part in ("1 file changed", "b.txt", "1 file unchanged", "1 document to drop"))
    assert "--allow-deletes" in said
    assert snapshot(out) == before


def test_one_document_cannot_stop_the_job(src, out, tmp_path):
    (src / "a.jsonl").write_bytes(jsonl(records("a", 6)))
    code = """
if document.doc_id == "a1": os.kill(os.getpid(), signal.SIGKILL)
if document.doc_id == "a2": raise ValueError("a bug")
if document.doc_id == "a4": time.sleep(600)
"""
    lexchunk("run", src, "--output", out, "--document-timeout", 8, env=sabotage(tmp_path / "site", code))
    assert doc_ids(out) == ["a0", "a3", "a5"]
    found = {row["doc_id"]: row["reason"] for row in rows(out, "errors")}
    assert found == {"a1": "crashed", "a2": "internal_error", "a4": "timeout"}
    assert run(src, out, document_timeout=8)["processed_documents"] == 0
    assert run(src, out, document_timeout=60)["processed_documents"] == 3


def test_a_pattern_that_never_ends_is_stopped(src, out):
    (src / "good.txt").write_text(text_on("costs"))
    (src / "stuck.txt").write_text("x" * 60 + "\n\n" + text_on("fees"))
    result = lexchunk("run", src, "--output", out, "--document-timeout", 2, "--header-pattern", "(x+x+)+y")
    assert "a worker ran out of time" in result.stderr
    assert doc_ids(out) == ["good.txt"]
    assert [(row["doc_id"], row["reason"]) for row in rows(out, "errors")] == [("stuck.txt", "timeout")]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM], ids=lambda stop: stop.name)
def test_a_stopped_run_takes_its_workers_along_and_resumes(src, out, tmp_path, stop):
    (src / "a.jsonl").write_bytes(jsonl(records("a", 30)))
    (src / "z.txt").write_text("The smallest unit comes last.")
    reached = tmp_path / "reached"
    code = f"""
if document.doc_id == "z.txt":
    open("{reached}", "w").close()
    time.sleep(600)
"""
    arguments = command("run", src, "--output", out, "--workers", 1, "--unit-mb", 0.004)
    environment = {**os.environ, **sabotage(tmp_path / "site", code)}
    with subprocess.Popen(arguments, env=environment, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c) as job:
        while not reached.exists():
            assert job.poll() is None
            time.sleep(0.05)
        assert main(["run", str(src), "--output", str(out)]) == 1  # a second run meanwhile
        job.send_signal(stop)
        said = job.communicate(timeout=60)[1]  # which waits for the worker too, as it holds the pipe
    assert stop == signal.SIGKILL or (job.returncode == 1 and "will resume" in said)
    assert "Traceback" not in said
    runner = InProcess()
    assert run(src, out, runner=runner, unit_mb=0.004)["documents"] == 31
    assert len(runner.units) == 1


def test_a_worker_that_cannot_write_fails_the_run_plainly(src, out):
    (src / "a.txt").write_text(text_on("costs"))
    run(src, out)
    before = tables(out)
    (src / "b.txt").write_text(os.urandom(30_000).hex(" ", 4))
    result = subprocess.run(
        command("run", src, "--output", out),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1] == f"error: cannot write to {out}: File too large"
    assert tables(out) == before
    assert run(src, out)["documents"] == 2


def heed_ctrl_c():
    """A shell starts background jobs, such as a CI script's, with it ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
