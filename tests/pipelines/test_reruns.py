import gzip
import json
import shutil

import pytest

from lexchunk import read_changes
from lexchunk.errors import LexchunkError, UsageError
from lexchunk.pipelines.cli import main
from lexchunk.pipelines.commit import rewrite
from lexchunk.pipelines.driver import survey
from lexchunk.storage.local import LocalStorage
from lexchunk.tables.verify import verify_output
from tests.pipelines.support import (
    InProcess,
    doc_ids,
    globbed,
    jsonl,
    paragraph,
    reasons,
    records,
    rows,
    run,
    snapshot,
    tables,
    text_on,
)


def net(output, since):
    return [row for batch in read_changes(output, since=since, resume=False) for row in batch.to_pylist()]


def parquet_files(output):
    return {path: identity for path, identity in snapshot(output).items() if path.suffix == ".parquet"}


@pytest.fixture
def corpus(src, out):
    for name in "abcdef":
        (src / f"{name}.jsonl").write_bytes(jsonl(records(name, 5)))
    run(src, out, unit_mb=0.004)
    return src


def test_an_unchanged_run_does_nothing(corpus, out):
    before, runner = parquet_files(out), InProcess()
    report = run(corpus, out, runner=runner, workers=7, storage_options={"key": "another"})
    assert (report["run"], report["documents"], report["processed_documents"]) == (2, 30, 0)
    assert runner.tasks == []
    assert parquet_files(out) == before
    assert net(out, 1) == []


def test_an_edit_changes_one_paragraph_and_one_group_of_files(corpus, out):
    before = parquet_files(out)
    edited = [(doc_id, text.replace(paragraph("c2 again"), paragraph("tax"))) for doc_id, text in records("c", 5)]
    (corpus / "c.jsonl").write_bytes(jsonl(edited))
    assert run(corpus, out, unit_mb=0.004)["processed_documents"] == 1
    found = {row["change"]: row for row in net(out, 1)}
    assert len(net(out, 1)) == 2
    assert found["added"]["text"] == paragraph("tax")
    assert (found["removed"]["doc_id"], found["removed"]["text"]) == ("c2", None)
    lost = dict(before.items() - parquet_files(out).items())
    assert sum(path.parent.name == "chunks" for path in lost) == 1


def test_a_new_file_leaves_all_other_files_alone(corpus, out):
    before = parquet_files(out)
    (corpus / "new.txt").write_text(text_on("news"))
    assert run(corpus, out)["processed_documents"] == 1
    assert before.items() <= parquet_files(out).items()


def test_records_added_to_a_split_file_are_all_that_is_chunked(src, out):
    (src / "a.jsonl").write_bytes(jsonl(records("a", 200)))
    run(src, out, unit_mb=0.01)
    (src / "a.jsonl").write_bytes(jsonl(records("first", 2) + records("a", 200) + records("last", 3)))
    assert run(src, out, unit_mb=0.01)["processed_documents"] == 5


def test_moved_and_updated(src, out):
    (src / "a.txt").write_text("BACKGROUND\n\n" + text_on("one"))
    run(src, out, embed_context=True)
    (src / "a.txt").write_text("\nBACKGROUND\n\n" + text_on("one"))
    assert run(src, out, embed_context=True)["changes"] == {"added": 0, "updated": 0, "moved": 1, "removed": 0}
    (src / "a.txt").write_text("\nDISCUSSION\n\n" + text_on("one"))
    assert run(src, out, embed_context=True)["changes"] == {"added": 0, "updated": 1, "moved": 0, "removed": 0}
    assert [(row["change"], row["run"]) for row in net(out, 1)] == [("updated", 3)]


@pytest.mark.parametrize("cause", ["setting", "version", "extractor", "full"])
def test_all_is_redone_when_rows_may_differ(corpus, out, monkeypatch, cause):
    if cause == "version":
        monkeypatch.setattr(survey, "__version__", "99")
    if cause == "extractor":
        monkeypatch.setattr(survey, "extractor_versions", lambda: {"pdf": "99"})
    report = run(corpus, out, full=cause == "full", window=9 if cause == "setting" else 8)
    assert report["processed_documents"] == 30
    assert not any(report["changes"].values())


def test_dropping_over_a_fifth_needs_leave(corpus, out):
    (corpus / "a.jsonl").unlink()
    assert run(corpus, out)["changes"]["removed"] == 10
    (corpus / "b.jsonl").unlink()
    (corpus / "c.jsonl").write_bytes(jsonl(records("c", 4)))
    with pytest.raises(LexchunkError, match=r"drop 6 of the 25 documents.*--allow-deletes"):
        run(corpus, out)
    assert len(doc_ids(out)) == 25
    assert (out / "_SUCCESS").exists()
    assert run(corpus, out, allow_deletes=True)["documents"] == 19


def test_moving_the_corpus_deletes_nothing(corpus, out):
    report = run(corpus.rename(corpus.with_name("moved")), out)
    assert report["documents"] == 30
    assert not any(report["changes"].values())


WHOLE = jsonl(records("z", 60))


@pytest.mark.parametrize("unit_mb", [None, 0.001])
@pytest.mark.parametrize(
    ("name", "damaged"),
    [("z.jsonl", WHOLE[:9000]), ("z.jsonl", b"<html>\n404\n"), ("z.jsonl.gz", gzip.compress(WHOLE, 0)[:9000])],
    ids=["cut", "replaced", "cut-gzip"],
)
def test_a_file_gone_bad_keeps_its_rows_until_it_is_mended(src, out, name, damaged, unit_mb):
    encode = gzip.compress if name.endswith(".gz") else bytes
    (src / name).write_bytes(encode(WHOLE))
    run(src, out)
    good = rows(out, "chunks")
    (src / name).write_bytes(damaged)
    for window in (8, 2):
        assert run(src, out, unit_mb=unit_mb, window=window, overlap=0)["counts"]["files_kept"] == 1
        assert rows(out, "chunks") == good
        assert [row["source"] for row in rows(out, "errors")] == [str(src / name)]
    (src / name).write_bytes(encode(jsonl(records("z", 61))))
    assert run(src, out)["processed_documents"] == 1
    assert (len(doc_ids(out)), reasons(out)) == (61, [])


def test_a_file_that_always_ends_in_half_a_record_is_still_followed(src, out):
    for count in (2, 3):
        (src / "log.jsonl").write_bytes(jsonl(records("a", count + 1))[:-20])
        assert run(src, out)["documents"] == count


def test_a_file_that_could_not_be_opened_is_tried_again(corpus, out, monkeypatch):
    (corpus / "a.jsonl").write_bytes(jsonl(records("a", 6)))
    real = LocalStorage.open

    def refuse(self, name):
        if name == "a.jsonl":
            raise PermissionError(13, "Permission denied")
        return real(self, name)

    with monkeypatch.context() as patch:
        patch.setattr(LocalStorage, "open", refuse)
        assert run(corpus, out)["documents"] == 30
    assert "Permission denied" in rows(out, "errors")[0]["message"]
    report = run(corpus, out)
    assert (report["documents"], report["errors"]) == (31, 0)


def test_the_last_record_with_an_id_wins_and_the_other_comes_back(corpus, out):
    original = tables(out)
    (corpus / "z.jsonl").write_bytes(jsonl([("b1", text_on("first fix")), ("b1", text_on("second fix"))]))
    run(corpus, out)
    assert [row["text"] for row in rows(out, "chunks") if row["doc_id"] == "b1"] == [paragraph("second fix")]
    assert [(row["source"][-7:], row["doc_id"], row["reason"]) for row in rows(out, "errors")] == [
        ("b.jsonl", "b1", "duplicate_id"),
        ("z.jsonl", "b1", "duplicate_id"),
    ]
    (corpus / "z.jsonl").unlink()
    assert run(corpus, out)["processed_documents"] == 0
    assert tables(out) == original
    assert {row["change"] for row in net(out, 1)} == {"updated"}  # a consumer may have seen run 2 in part


def test_changes_expire(corpus, out):
    for n in range(3):
        (corpus / f"{n}.txt").write_text(text_on(n))
        run(corpus, out, keep_runs=2)
    assert {row["run"] for row in globbed(out, "changes")} == {3, 4}
    assert sorted(row["doc_id"] for row in net(out, 2)) == ["1.txt", "2.txt"]
    assert read_changes(out, since=2).run == 4
    with pytest.raises(LexchunkError, match="expired"):
        read_changes(out, since=1)
    (corpus / "2.txt").unlink()
    run(corpus, out, keep_runs=2)
    assert sorted((r["change"], r["chunk_id"]) for r in net(out, 0)) == sorted(
        ("added", r["chunk_id"]) for r in rows(out, "chunks")
    )
    told = [r["doc_id"] for batch in read_changes(out) for r in batch.to_pylist() if r["change"] == "removed"]
    assert told == ["2.txt"]  # A first load that was interrupted may hold it.
    with pytest.raises(UsageError, match="from 0 to 5"):
        read_changes(out, since=6)


def test_nightly_crumbs_are_merged(src, out, monkeypatch):
    monkeypatch.setattr(rewrite, "MOST_SMALL_GROUPS", 3)
    for n in range(9):
        (src / f"{n}.txt").write_text(text_on(n))
        assert run(src, out)["changes"] == {"added": 1, "updated": 0, "moved": 0, "removed": 0}
        assert len(list((out / "chunks").iterdir())) <= 3
    assert len(doc_ids(out)) == 9


@pytest.mark.parametrize("lost", ["chunks", "_lexchunk"])
def test_lost_files_are_rebuilt_and_consumers_told(corpus, out, lost):
    expected = tables(out)
    shutil.rmtree(out / lost)
    run(corpus, out)
    assert {name: globbed(out, name) for name in expected} == expected
    with pytest.raises(LexchunkError, match="expired"):
        read_changes(out, since=1)
    assert len(net(out, 0)) == len(expected["chunks"])


def test_only_our_own_files_are_deleted(corpus, out):
    (out / "chunks/notes.txt").write_text("mine")
    run(corpus, out, full=True)
    assert (out / "chunks/notes.txt").read_text() == "mine"


def test_a_consumer_that_was_interrupted_learns_of_chunks_that_came_and_went(corpus, out, capsys):
    (corpus / "brief.txt").write_text(text_on("news"))
    run(corpus, out)
    (seen,) = net(out, 1)
    changes = read_changes(out, since=1)
    (corpus / "brief.txt").unlink()
    run(corpus, out)
    with pytest.raises(LexchunkError, match="since run 1 again"):
        list(changes)
    assert net(out, 1) == []
    assert main(["changes", str(out), "--since", "1"]) == 0
    told = json.loads(capsys.readouterr().out)
    assert (told["change"], told["chunk_id"]) == ("removed", seen["chunk_id"])


def test_correcting_a_records_court_changes_exactly_its_chunks(src, out, capsys):
    def write(court):
        fields = [{"id": "a", "court": court, "date_filed": "2021-03-04"}, {"id": "b", "court": "ca2"}]
        (src / "a.jsonl").write_text("".join(json.dumps({**f, "text": text_on(1, 2)}) + "\n" for f in fields))

    write("ca1")
    run(src, out)
    write("ca9")
    assert run(src, out)["processed_documents"] == 1
    assert main(["changes", str(out), "--since", "1"]) == 0
    told = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(r["change"], r["doc_id"], r["court"], r["date_filed"]) for r in told] == [
        ("moved", "a", "ca9", "2021-03-04")
    ] * 2


def test_a_replaced_record_names_whichever_now_replaces_it(corpus, out):
    def winners():
        return {row["message"].partition(f"{corpus}/")[2] for row in rows(out, "errors")}

    for name, before in (("y", 0), ("y", 2), ("z", 0)):
        (corpus / f"{name}.jsonl").write_bytes(jsonl([*records("new", before), ("b1", text_on(1, 2))]))
        run(corpus, out)
        assert winners() == {f"{name}.jsonl, line {before + 1}"}


def test_an_edit_that_changes_a_targets_id_moves_the_chunks_that_link_to_it(src, out):
    def night(amount):
        clauses = [
            f'1. "Rent" means {amount} dollars a month',
            "2. The tenant shall pay the Rent",
            "3. Notice is by post",
        ]
        rest = ", as the parties have agreed after taking advice from their own lawyers.\n\n"
        (src / "lease.txt").write_text("LEASE AGREEMENT\n\n" + rest.join([*clauses, ""]))
        run(src, out)

    night(900)
    night(950)
    found = {row["change"]: row for row in net(out, 1)}
    assert (len(net(out, 1)), found["moved"]["text"][:2]) == (3, "2.")
    assert [link["target"] for link in found["moved"]["links"]] == [found["added"]["chunk_id"]]
    assert verify_output(out).ok
