import json
import subprocess
import sys

from benchmarks.speed import ROOT
from tests.benchmarks.labelled import SEAM, table_rows


def speed(*arguments):
    command = [sys.executable, "-m", "benchmarks.speed", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_every_job_gets_every_copy(tmp_path):
    (tmp_path / "a.txt").write_text(SEAM)
    (tmp_path / "b.jsonl").write_text(json.dumps({"id": "b", "text": SEAM}) + "\n{broken\n")
    done = speed(tmp_path, "--repeat", 3, "--workers", 1, "--peers")
    assert done.returncode == 0, done.stderr
    assert f"6 documents, {6 * len(SEAM)} characters; 1 unreadable" in done.stdout
    rows = table_rows(done.stdout)
    jobs = [row for row in rows if row[0].endswith(("1 worker", "no chunking"))]
    assert [row[-1] for row in jobs] == ["6", "6"]
    assert all(float(cell) > 0 for row in jobs for cell in row[1:])
    assert {"strip headers", "write Parquet", "lexchunk get_boundaries"} <= {row[0] for row in rows}


def test_an_empty_folder_is_a_usage_error(tmp_path):
    done = speed(tmp_path, "--peers")
    assert done.returncode == 2
    assert "readable documents" in done.stderr
