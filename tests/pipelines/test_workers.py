"""Worker processes, and what they print."""

import json
import os
import subprocess
from queue import SimpleQueue

import pytest

from lexchunk.pipelines.logs import safe
from lexchunk.pipelines.work.child import Child
from tests.pipelines.support import command, doc_ids, lexchunk, rows, sabotage, text_on


def test_a_workers_standard_input_is_not_its_message_pipe(tmp_path, monkeypatch):
    (tmp_path / "reads_input.py").write_text(
        "import os\ndef main(parent):\n    parent.send('read', (os.read(0, 9), parent.receive()))\n    parent.receive()"
    )
    monkeypatch.syspath_prepend(tmp_path)
    replies = SimpleQueue()
    child = Child("reads_input", lambda _, message: replies.put(message))
    try:
        child.send("hello")
        assert replies.get(timeout=60) == ("read", (b"", ("hello", None)))
    finally:
        child.kill()


def test_a_worker_runs_blas_on_one_thread_whatever_the_shell_says(monkeypatch, tmp_path):
    (tmp_path / "tells_threads.py").write_text(
        "import os\ndef main(parent):\n    parent.send(os.environ['OPENBLAS_NUM_THREADS'])\n    parent.receive()"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    replies = SimpleQueue()
    child = Child("tells_threads", lambda _, message: replies.put(message))
    try:
        assert replies.get(timeout=60)[0] == "1"
    finally:
        child.kill()


def test_steps_with_their_own_deadlines_are_no_timeout_in_a_worker_or_its_sandbox(src, out, tmp_path):
    """The scan is slow first in the worker, which the other file then kills, and again in the sandbox."""
    for name in ("a-scan", "b-fatal"):
        (src / f"{name}.txt").write_text(text_on(name))
    code = f"""
from lexchunk.watchdog import own_deadline
if document.doc_id == "b-fatal.txt": os.kill(os.getpid(), signal.SIGKILL)
if document.doc_id == "a-scan.txt":
    print(os.getpid(), file=open("{tmp_path}/scans", "a"))
    if len(open("{tmp_path}/scans").readlines()) <= 2:
        with own_deadline(60): time.sleep(2.5)
"""
    result = lexchunk("run", src, "--output", out, "--document-timeout", 2, env=sabotage(tmp_path / "site", code))
    assert "ran out of time" not in result.stderr
    assert len(set((tmp_path / "scans").read_text().split())) == 3
    assert (doc_ids(out), [row["reason"] for row in rows(out, "errors")]) == (["a-scan.txt"], ["crashed"])


def test_a_document_that_takes_the_whole_container_with_it_is_isolated_by_the_retries(src, out, tmp_path):
    for name in "abc":
        (src / f"{name}.txt").write_text(text_on(name))
    env = sabotage(tmp_path / "site", 'if document.doc_id == "b.txt": os.killpg(0, signal.SIGKILL)')
    for status in (-9, -9, -9, 0):
        job = subprocess.run(command("run", src, "-o", out), env=os.environ | env, start_new_session=True)
        report = json.loads((out / "report.json").read_text())
        assert (job.returncode, report["status"]) == (status, "unfinished" if status else "committed")
    assert (doc_ids(out), [row["reason"] for row in rows(out, "errors")]) == (["a.txt", "c.txt"], ["crashed"])


@pytest.mark.parametrize("control", "\x1b\x9b\r\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
def test_the_log_spells_out_what_a_terminal_would_obey(control):
    assert safe(f"removed {control}é\n\tat", None) == f"removed {ascii(control)[1:-1]}é\n\tat"
