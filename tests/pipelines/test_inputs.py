import gzip
import os

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lexchunk.errors import LexchunkError, UsageError
from lexchunk.model.source import SourceDocument
from lexchunk.pipelines.work.spool import Spool
from tests.pipelines.support import InProcess, doc_ids, jsonl, reasons, records, rows, run, snapshot, tables, text_on


@pytest.fixture
def tree(src):
    for name in ["a.txt", "b.md", "x/c.txt", "x/y/d.txt", "odd [1]/é f.TXT", ".hidden.txt", ".git/config"]:
        (src / name).parent.mkdir(parents=True, exist_ok=True)
        (src / name).write_text(text_on("costs"))
    return src


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("", ["a.txt", "b.md", "odd [1]/é f.TXT", "x/c.txt", "x/y/d.txt"]),
        ("x/", ["c.txt", "y/d.txt"]),
        ("x/y/d.txt", ["d.txt"]),
        ("*.txt", ["a.txt"]),
        ("**/*.txt", ["a.txt", "x/c.txt", "x/y/d.txt"]),
        ("x/*/?.txt", ["y/d.txt"]),
        ("[x]", ["x/c.txt", "x/y/d.txt"]),
        ("odd [1]", ["é f.TXT"]),
        ("odd [1]/*", ["é f.TXT"]),
        (".hidden.txt", [".hidden.txt"]),
    ],
)
def test_ids_are_relative_to_the_input_that_named_the_file(tree, out, argument, expected):
    run(f"{tree}/{argument}", out)
    assert doc_ids(out) == expected


def test_hidden_files_are_counted(tree, out):
    assert run(tree, out)["counts"]["skipped_files"] == 2


@pytest.mark.parametrize("argument", ["nothing", "*.pdf", "a.txt/below", ".git/../.h*"])
def test_every_input_must_match(tree, out, argument):
    with pytest.raises(UsageError, match="matches nothing"):
        run([tree, f"{tree}/{argument}"], out)
    assert not out.exists()


def test_a_file_named_twice_is_read_once(tree, out):
    run([tree / "x", tree / "x/y", tree / "x/c.txt"], out)
    assert doc_ids(out) == ["c.txt", "d.txt"]
    assert reasons(out) == []


def test_two_files_with_one_id_are_refused(tree, out):
    (tree / "x/a.txt").write_text("Another.")
    with pytest.raises(UsageError, match=r"both have the id 'a\.txt'"):
        run([tree / "a.txt", tree / "x"], out)


def test_no_output_is_read_as_input(tree):
    run(tree, tree / "first")
    run(tree, tree / "out")
    report = run(tree, tree / "out")
    assert (report["documents"], report["errors"], report["processed_documents"]) == (5, 0, 0)
    with pytest.raises(UsageError, match="lies in the output"):
        run(tree / "out/documents", tree / "out")


def test_someone_elses_folder_is_refused_untouched(tree, out):
    out.mkdir()
    (out / "manifest.json").write_text('{"name": "their app"}')
    before = snapshot(out)
    with pytest.raises(UsageError, match="did not write"):
        run(tree, out)
    assert snapshot(out) == before
    with pytest.raises(UsageError, match="is a file"):
        run(tree, out / "manifest.json")


def test_links_and_names_that_are_not_utf8(src, out):
    (src / os.fsdecode(b"caf\xe9.txt")).write_text(text_on("coffee"))
    (src / "loop").symlink_to(src)
    (src / "broken.txt").symlink_to(src / "gone")
    run(src, out)
    assert doc_ids(out) == ["caf\\xe9.txt"]
    assert reasons(out) == ["unreadable"]


def test_a_listing_error_fails_the_run(tree, out, monkeypatch):
    run(tree, out)
    real = os.scandir

    def scandir(path):
        if str(path).endswith("/y"):
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    with pytest.raises(LexchunkError, match=r"cannot list .*/y: Permission denied"):
        run(tree, out, allow_deletes=True)
    assert len(doc_ids(out)) == 5


def test_bad_records_and_files_become_error_rows(src, out):
    (src / "a.jsonl").write_bytes(jsonl(records("a", 2)) + b"{broken\n" + jsonl(records("b", 1)))
    (src / "cut.jsonl.gz").write_bytes(gzip.compress(jsonl(records("c", 300)))[:-40])
    (src / "old.doc").write_bytes(b"\xd0\xcf\x11\xe0 and so on")
    assert run(src, out)["errors"] == 3
    assert doc_ids(out) == ["a0", "a1", "b0"]
    assert {row["source"] for row in rows(out, "errors")} == set(map(str, src.iterdir()))
    runner = InProcess()
    assert run(src, out, runner=runner)["errors"] == 3
    assert runner.tasks == []


def test_a_document_that_arrow_refuses_fails_alone(src, out, monkeypatch):
    def parse(raw, config):
        return SourceDocument("lone \ud800" if raw.name == "b.txt" else raw.name, text_on("costs"), raw.source)

    monkeypatch.setattr("lexchunk.pipelines.work.units.parse_safely", parse)
    for name in "abc":
        (src / f"{name}.txt").write_text(name)
    run(src, out)
    assert doc_ids(out) == ["a.txt", "c.txt"]
    assert [(row["doc_id"], row["reason"]) for row in rows(out, "errors")] == [("lone \\ud800", "internal_error")]


def test_bad_documents_fail_a_run_only_if_all_are_or_too_many(src, out):
    (src / "a.jsonl").write_bytes(b'{"title": "no text"}\n')
    with pytest.raises(LexchunkError, match=r"(?s)no document could be chunked.*a\.jsonl"):
        run(src, out)
    (src / "b.jsonl").write_bytes(jsonl(records("b", 3) * 2))
    with pytest.raises(LexchunkError, match="1 of 7 documents are bad"):
        run(src, out, max_error_rate=0.1)
    assert not (out / "manifest.json").exists()
    assert run(src, out, max_error_rate=0.15)["documents"] == 3


def write_parquet(path, pairs, row_group_size):
    ids, texts = zip(*pairs, strict=True)
    pq.write_table(pa.table({"id": ids, "text": texts}), path, row_group_size=row_group_size, compression="none")


@pytest.mark.parametrize(
    ("name", "spooled"), [("a.jsonl", False), ("a.jsonl.gz", True), ("a.parquet", False), ("whole.parquet", True)]
)
def test_one_large_file_is_shared_out_and_gives_the_same_rows(src, tmp_path, name, spooled):
    pairs = [(doc_id, text + os.urandom(60).hex()) for doc_id, text in records("a", 100)] + records("a", 2)
    data = jsonl(pairs[:50]) + b"{broken\n" + jsonl(pairs[50:])
    if name.endswith(".parquet"):
        write_parquet(src / name, pairs, 1000 if spooled else 5)
    else:
        (src / name).write_bytes(gzip.compress(data) if spooled else data)
    runner = InProcess()
    run(src, tmp_path / "parts", runner=runner, unit_mb=0.008)
    run(src, tmp_path / "whole")
    assert len(runner.units) > 4
    assert any(isinstance(task, Spool) for task in runner.tasks) == spooled
    assert tables(tmp_path / "parts") == tables(tmp_path / "whole")
    assert len(doc_ids(tmp_path / "parts")) == 100


def test_small_files_share_parquet_files(src, out):
    for n in range(200):
        (src / f"{n}.txt").write_text(text_on(n))
    run(src, out)
    assert len(list((out / "chunks").iterdir())) == 1


def test_a_file_that_changes_while_it_is_read_waits_for_the_next_run(src, out):
    (src / "a.txt").write_text(text_on("one"))
    (src / "b.txt").write_text(text_on("two"))
    run(src, out, runner=InProcess(lambda task: (src / "b.txt").write_text(text_on("three"))))
    assert (doc_ids(out), reasons(out)) == (["a.txt"], ["changed_while_reading"])
    run(src, out)
    assert (doc_ids(out), reasons(out)) == (["a.txt", "b.txt"], [])


def test_a_sample_never_replaces_a_full_run(src, out):
    (src / "a.jsonl").write_bytes(jsonl(records("a", 2)))
    (src / "b.jsonl").write_bytes(jsonl(records("b", 4)))
    run(src, out, limit=3)
    assert doc_ids(out) == ["a0", "a1", "b0"]
    run(src, out, limit=1)
    assert doc_ids(out) == ["a0"]
    assert run(src, out)["documents"] == 6
    before = snapshot(out)
    with pytest.raises(UsageError, match="--limit would replace"):
        run(src, out, limit=1)
    assert snapshot(out) == before
