import errno
import itertools
import json
import os
import shutil
import threading
import time
from contextlib import suppress

import pytest

from lexchunk import read_table
from lexchunk.errors import LexchunkError
from lexchunk.pipelines.commit import lock as locking
from lexchunk.pipelines.commit.lock import LEASES, Lock
from lexchunk.storage import open_storage
from lexchunk.tables import reading
from lexchunk.tables.manifest import TABLES, read_manifest
from tests.pipelines.faults import Killed, stop_at
from tests.pipelines.support import InProcess, globbed, jsonl, records, rows, run, snapshot, tables, text_on


def everything(output):
    return {name: rows(output, name) for name in TABLES}


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(
    ("error", "is_first"),
    [
        (Killed(), True),
        (Killed(), False),
        (OSError(errno.ENOSPC, "No space left"), False),
        (KeyboardInterrupt(), False),
    ],
    ids=["kill-first-run", "kill", "full-disk", "ctrl-c"],
)
def test_stopped_at_any_step_it_shows_one_version_and_resumes(src, tmp_path, monkeypatch, error, is_first):
    base, unbroken = tmp_path / "base", tmp_path / "unbroken"
    (src / "a.jsonl").write_bytes(jsonl(records("a", 5)))
    base.mkdir()
    before = None if is_first else (run(src, base), everything(base))[1]
    (src / "b.jsonl").write_bytes(jsonl([("a1", text_on("a correction")), *records("b", 1)]))
    run(src, shutil.copytree(base, unbroken))
    after, seen = everything(unbroken), set()

    for step in itertools.count(0, 1 if isinstance(error, Killed) else 3):
        out = shutil.copytree(base, tmp_path / f"out{step}")
        with monkeypatch.context() as patch:
            was_stopped = stop_at(patch, step, error)
            with suppress(type(error)):
                run(src, out)
            if not was_stopped():
                break
        now = everything(out) if (out / "manifest.json").exists() else None
        assert now in (before, after)
        seen.add(now == after)
        if (out / "_SUCCESS").exists():
            assert {name: globbed(out, name) for name in TABLES} == now
        run(src, out)
        assert {name: globbed(out, name) for name in TABLES} == after
        assert json.loads((out / "report.json").read_text())["documents"] == 6
        named = read_manifest(open_storage(out)).all_files()
        others = {str(path.relative_to(out)) for path in snapshot(out) if not path.name.endswith(".draft")} - named
        assert others == {"_SUCCESS", "manifest.json", "report.json", "report.html"} | {
            "_lexchunk/README.txt",
            "_lexchunk/lock",
            "_lexchunk/report.json",
            "_lexchunk/report.html",
        }
    assert step > 25
    assert seen == {False, True}


def test_a_resumed_run_does_only_the_units_left(src, out):
    for name in "abcdef":
        (src / f"{name}.jsonl").write_bytes(jsonl(records(name, 5)))

    def interrupt(task):
        if len(first.tasks) == 4:
            raise KeyboardInterrupt

    first, second = InProcess(interrupt), InProcess()
    with pytest.raises(KeyboardInterrupt):
        run(src, out, runner=first, unit_mb=0.003)
    assert run(src, out, runner=second, unit_mb=0.003)["documents"] == 30
    assert second.units
    assert not {unit.name for unit in first.units} & {unit.name for unit in second.units}


@pytest.fixture
def committed(src, out):
    (src / "a.jsonl").write_bytes(jsonl(records("a", 2)))
    run(src, out)
    (src / "b.jsonl").write_bytes(jsonl(records("b", 2)))
    return tables(out)


def edit_manifest(out, **changes):
    (out / "manifest.json").write_text(json.dumps({**json.loads((out / "manifest.json").read_text()), **changes}))


def test_the_second_of_two_runs_stops(src, out, committed):
    with Lock(open_storage(out), "first"), pytest.raises(LexchunkError, match=rf"another run \(process {os.getpid()}"):
        run(src, out)
    assert run(src, out)["documents"] == 4


@pytest.mark.parametrize("meddling", ["lock", "manifest"])
def test_lock_and_base_are_checked_again_before_the_commit(src, out, committed, meddling):
    def meddle(task):
        shutil.rmtree(out / LEASES, True) if meddling == "lock" else edit_manifest(out, token="theirs")

    with pytest.raises(LexchunkError, match="another run"):
        run(src, out, runner=InProcess(meddle))
    assert {name: globbed(out, name) for name in committed} == committed


def test_a_lease_on_remote_storage(tmp_path, monkeypatch):
    output = open_storage(f"memory:/{tmp_path}")
    with Lock(output, "alive") as alive:
        lease = output.read(f"{LEASES}/alive.json")
        with pytest.raises(LexchunkError, match="another run"), Lock(output, "second"):
            pass
        os.close(alive._witness)  # as the system would, had the process been killed
        alive._witness = None
        with Lock(output, "successor"), pytest.raises(LexchunkError, match="has taken the lock"):
            alive.check()

    output.write(f"{LEASES}/alive.json", lease)  # its witness is gone, so it looks like a run on another machine
    with pytest.raises(LexchunkError, match="expires within 300 seconds"), Lock(output, "early"):
        pass
    monkeypatch.setattr(locking, "EXPIRE_SECONDS", 0)
    with Lock(output, "late") as late:
        late.check()


@pytest.mark.parametrize("delays", [(0, 0), (0.3, 0), (0, 0.3), (0.3, 0.2), (0.2, 0.3)])
def test_a_lease_has_one_holder_however_slow_the_writes(tmp_path, monkeypatch, delays):
    monkeypatch.setattr(locking, "POLL_SECONDS", 0.1)
    holders, ended = [], threading.Barrier(2, timeout=60)

    def contend(token, delay):
        output = open_storage(f"memory:/{tmp_path}")
        write = output.write
        output.write = lambda *arguments: (time.sleep(delay), write(*arguments))
        try:
            with Lock(output, f"{token}{os.getpid()}"):
                holders.append(token)
                ended.wait()
        except LexchunkError:
            ended.wait()

    threads = [threading.Thread(target=contend, args=pair) for pair in zip("ab", delays, strict=True)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert len(holders) == 1


def test_a_newer_format_is_refused(src, out, committed):
    edit_manifest(out, format_version=2)
    before = snapshot(out)
    for action in (lambda: run(src, out), lambda: read_table(out, "chunks")):
        with pytest.raises(LexchunkError, match=r"format_version 2.*upgrade"):
            action()
    assert snapshot(out) == before


def test_keys_from_a_later_release_are_passed_over(src, out, committed):
    edit_manifest(out, novelty=1)
    assert run(src, out)["documents"] == 4


def test_a_manifest_cannot_name_files_outside_the_output(src, out, committed):
    edit_manifest(out, files={"chunks": ["chunks/../../in/a.jsonl"]})
    with pytest.raises(LexchunkError, match="damaged"):
        run(src, out)
    assert (src / "a.jsonl").exists()


def test_a_reader_overtaken_by_a_commit_gets_the_new_version(src, out, committed, monkeypatch):
    real = reading.row_groups

    def overtaken(*arguments):
        monkeypatch.setattr(reading, "row_groups", real)
        run(src, out, full=True)
        return real(*arguments)

    monkeypatch.setattr(reading, "row_groups", overtaken)
    assert len(read_table(out, "documents")) == 4
