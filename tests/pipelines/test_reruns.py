import gzip
import json
import random
import shutil

import pytest

from lexchunk import read_changes
from lexchunk.errors import LexchunkError, UsageError
from lexchunk.pipelines.commit import rewrite
from lexchunk.pipelines.driver import survey
from lexchunk.storage.local import LocalStorage
from lexchunk.tables import buckets, changes, writing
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
    return [row for batch in read_changes(output, since=since) for row in batch.to_pylist()]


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
    (src / "a.md").write_text("# Costs\n\n" + text_on("one"))
    run(src, out, embed_context=True)
    (src / "a.md").write_text("\n# Costs\n\n" + text_on("one"))
    assert run(src, out, embed_context=True)["changes"] == {"added": 0, "updated": 0, "moved": 1, "removed": 0}
    (src / "a.md").write_text("\n# Fines\n\n" + text_on("one"))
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
    with pytest.raises(UsageError, match="from 0 to 4"):
        read_changes(out, since=5)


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


def test_only_our_own_files_are_deleted(corpus, out):
    (out / "chunks/notes.txt").write_text("mine")
    run(corpus, out, full=True)
    assert (out / "chunks/notes.txt").read_text() == "mine"


@pytest.mark.parametrize("seed", range(4))
def test_any_history_ends_as_a_fresh_run_would_and_changes_lead_there(src, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(writing, "ROW_GROUP_BYTES", 1500)
    monkeypatch.setattr("lexchunk.pipelines.work.units.BATCH_BYTES", 1500)
    monkeypatch.setattr(rewrite, "MOST_SMALL_GROUPS", 2)
    monkeypatch.setattr(changes, "BUCKET_ROWS", 20)
    monkeypatch.setattr(buckets, "MEMORY_BYTES", 1000)
    chance, out = random.Random(seed), tmp_path / "out"
    files, versions = {"anchor": [("anchor", text_on("anchor"))]}, [{}]

    def record():
        topics = chance.sample(range(5), chance.randrange(4))
        return f"d{chance.randrange(20)}", chance.choice(["", "FACTS\n\n"]) + text_on(*topics)

    for step in range(6):
        for name in chance.sample("abcde", 2):
            kept = [pair for pair in files.get(name, []) if chance.random() < 0.8]
            files[name] = kept + kept[:1] + [record() for _ in range(chance.randrange(1, 8))]
        files.pop(chance.choice("abcdefgh"), None)
        for path in src.iterdir():
            if path.stem not in files:
                path.unlink()
        for name, pairs in files.items():
            path, data = src / f"{name}.jsonl", jsonl(records(name, 1) + pairs) + b"{broken\n" * (len(pairs) % 3)
            if not path.exists() or path.read_bytes() != data:
                path.write_bytes(data)
        report = run(src, out, allow_deletes=True, unit_mb=chance.choice([0.003, 0.02, None]))
        fresh = run(src, tmp_path / f"fresh{step}")
        assert tables(out) == tables(tmp_path / f"fresh{step}") == {name: globbed(out, name) for name in tables(out)}
        assert all(report[key] == fresh[key] for key in ("documents", "chunks", "errors", "issues", "removed"))
        versions.append({row["chunk_id"]: row for row in rows(out, "chunks")})

    for since, earlier in enumerate(versions):
        store, found = dict(earlier), net(out, since)
        assert len({row["chunk_id"] for row in found}) == len(found)
        for row in found:
            change, _ = row.pop("change"), row.pop("run")
            assert (row["chunk_id"] in store) == (change != "added")
            if change == "removed":
                del store[row["chunk_id"]]
            else:
                store[row["chunk_id"]] = row
        assert store == versions[-1]
    differing = {i for i in {*versions[-2], *versions[-1]} if versions[-2].get(i) != versions[-1].get(i)}
    assert {row["chunk_id"] for row in net(out, len(versions) - 2)} == differing
    assert json.loads((out / "manifest.json").read_text())["run"] == 6
