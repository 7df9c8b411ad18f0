"""Every release must open what an earlier one wrote. `format-1/` is from 0.1.0, and `format-1.2/` from 0.4.0.

Never make them again.
"""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from lexchunk import read_changes, read_table
from lexchunk.tables.schemas import SCHEMAS
from lexchunk.tables.verify import verify_output
from tests.pipelines.support import apply_changes, rows, run, tables
from tests.tables.corpus import FILES, FOLDER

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
    assert len(read_table(OUTPUT, "sections")) == 0
    assert read_table(OUTPUT, "chunks")["pinpoint"].to_pylist() == [None, None]
    assert read_table(OUTPUT, "documents")["parties"].to_pylist() == [None, None]


def test_a_run_over_format_1_equals_a_fresh_one_and_its_changes_lead_there(tmp_path):
    output = shutil.copytree(OUTPUT, tmp_path / "out")
    store = {row["chunk_id"]: row for row in rows(output, "chunks")}
    (tmp_path / "b.txt").write_text("BACKGROUND\n\nThe claim was denied.")
    for folder in (output, tmp_path / "fresh"):
        run(tmp_path / "b.txt", folder, allow_deletes=True)
    assert tables(output) == tables(tmp_path / "fresh")
    assert changes(output, 2) == [("moved", "b.txt"), ("removed", "a")]
    apply_changes(store, (row for batch in read_changes(output, 2) for row in batch.to_pylist()))
    assert list(store.values()) == rows(output, "chunks")
    assert verify_output(output).ok


@pytest.mark.parametrize(
    ("contents", "kept"), [("", ["b.txt"]), ("\f" * len("The claim was denied."), [])], ids=["emptied", "same"]
)
def test_rows_kept_from_format_1_gain_the_new_columns(tmp_path, contents, kept):
    """A file of its old length that gives no chunk is taken to be read differently, not to have gone bad."""
    output, folder = shutil.copytree(OUTPUT, tmp_path / "out"), tmp_path / "in"
    folder.mkdir()
    (folder / "b.txt").write_text(contents)
    (path,) = output.glob("_lexchunk/groups/00002-*.sources.parquet")
    pq.write_table(pq.read_table(path).set_column(0, "url", [[str(folder / "b.txt")]]), path)
    run(folder, output, allow_deletes=True)
    assert [row["doc_id"] for row in rows(output, "chunks")] == kept
    for name, schema in SCHEMAS.items():
        assert all(pq.read_schema(file).equals(schema) for file in (output / name).iterdir())


@pytest.fixture
def released(tmp_path):
    """The output of 0.4.0, as if it had been made from the files that are now in `in`."""
    output, folder = shutil.copytree(OUTPUT.with_name("format-1.2"), tmp_path / "out"), tmp_path / "in"
    for name, data in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    for path in output.glob("_lexchunk/groups/*.sources.parquet"):
        sources = pq.read_table(path)
        urls = [url.replace(FOLDER, str(folder)) for url in sources["url"].to_pylist()]
        pq.write_table(sources.set_column(0, "url", [urls]), path)
    return folder, output, {"metadata": str(folder / "sheet.csv"), "embed_context": True}


def test_the_output_of_0_4_opens_whole(released):
    _, output, _ = released
    sizes = {name: len(read_table(output, name)) for name in ("chunks", "documents", "errors", "changes")}
    assert sizes == {"chunks": 21, "documents": 11, "errors": 2, "changes": 21}
    lease = [row for row in rows(output, "chunks") if row["pinpoint"] == "§ 2.1"]
    assert [(row["metadata"], row["cite_as"], row["links"]) for row in lease] == [('{"acl": "everyone"}', None, None)]
    assert (len(changes(output, 0)), changes(output, 1)) == (21, [("added", "order.txt")])
    assert verify_output(output).ok


def test_a_run_over_the_output_of_0_4_equals_a_fresh_one_and_its_changes_lead_there(released, tmp_path):
    folder, output, settings = released
    store = {row["chunk_id"]: row for row in rows(output, "chunks")}
    reports = [run(folder, each, **settings) for each in (output, tmp_path / "fresh")]
    assert tables(output) == tables(tmp_path / "fresh")
    assert reports[0]["warnings"] == reports[1]["warnings"]
    apply_changes(store, (row for batch in read_changes(output, 2) for row in batch.to_pylist()))
    assert sorted(store.values(), key=repr) == rows(output, "chunks")


def test_the_fields_that_0_4_gave_are_guarded_and_kept_rows_take_new_ones(released):
    folder, output, settings = released
    (folder / "a.jsonl").write_bytes(b"<html>404")
    (folder / "sheet.csv").write_text("doc_id,team\na.jsonl,clerks\n")
    assert run(folder, output, **settings)["warnings"]["lost_fields"]["first"] == ["leases/harbour.txt"]
    kept = [row for row in rows(output, "chunks") if row["doc_id"] in ("a0", "a2")]
    assert [(json.loads(row["metadata"]), row["court"]) for row in kept] == [({"team": "clerks"}, None)] * 4
    assert all(row["cite_as"] for row in kept)
    assert verify_output(output).ok
