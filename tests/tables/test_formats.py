"""Every release must open what an earlier one wrote. `format-1/` is two runs of 0.1.0: never remake it."""

import shutil
import subprocess
import sys
from pathlib import Path

from lexchunk import read_changes, read_table
from lexchunk.tables.verify import verify_output

OUTPUT = Path(__file__).with_name("format-1")


def changes(output, since):
    return sorted((row["change"], row["doc_id"]) for batch in read_changes(output, since) for row in batch.to_pylist())


def test_format_1_opens_whole():
    assert sorted(read_table(OUTPUT, "chunks")["text"].to_pylist()) == [
        "The claim was denied.",
        "The plan pays benefits. We affirm.",
    ]
    assert read_table(OUTPUT, "removed")["text"].to_pylist() == ["-1-"]
    assert read_table(OUTPUT, "errors")["reason"].to_pylist() == ["invalid_json"]
    assert changes(OUTPUT, 1) == [("added", "b.txt")]
    assert verify_output(OUTPUT).ok


def test_a_run_carries_on_from_format_1(tmp_path):
    output = shutil.copytree(OUTPUT, tmp_path / "out")
    (tmp_path / "b.txt").write_text("The claim was denied.")
    command = ["run", tmp_path / "b.txt", "--output", output, "--allow-deletes", "--workers", "1"]
    subprocess.run([sys.executable, "-m", "lexchunk", *command], check=True)
    assert changes(output, 2) == [("removed", "a")]
    assert verify_output(output).ok
