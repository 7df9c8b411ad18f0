"""Nothing that happens to the inputs or the output overnight loses chunks without a word."""

import json
import shutil
from dataclasses import replace

import pytest

from lexchunk import LexchunkError
from lexchunk.pipelines.cli import main
from lexchunk.pipelines.driver import survey
from lexchunk.pipelines.work import units
from lexchunk.tables.verify import verify_output
from tests.pipelines.support import doc_ids, jsonl, paragraph, reasons, records, rows, run, tables, text_on, zipped
from tests.readers.pdf.building import line, pdf

GOOD = {
    "a.txt": text_on("text"),
    "a.html": f"<html><body><p>{paragraph('html')}</p></body></html>",
    "a.xml": f"<opinion><p>{paragraph('xml')}</p></opinion>",
    "a.json": json.dumps([{"id": "json", "text": text_on("json")}]),
    "a.csv": f"id,text\ncsv,{paragraph('csv')}\n",
    "a.jsonl": jsonl(records("jsonl", 2)).decode(),
}
HOLLOW = {
    "a.txt": " \n\f\n",
    "a.html": "<html><body><script>wait()</script></body></html>",
    "a.xml": "<opinion/>",
    "a.json": "[]",
    "a.csv": "id,text\n",
    "a.jsonl": "\0" * 500,
}


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)


@pytest.fixture
def thirty(src, out):
    write(src, {f"{n:02}.txt": text_on(n, "costs", "fees") for n in range(30)})
    run(src, out)
    return sorted(src.iterdir())


@pytest.mark.parametrize("bad", [dict.fromkeys(GOOD, ""), HOLLOW], ids=["truncated", "hollow"])
def test_a_file_that_had_chunks_and_has_none_keeps_them(src, out, bad):
    write(src, GOOD)
    run(src, out)
    before = tables(out)
    write(src, bad)
    for window in (8, 4):
        report = run(src, out, allow_deletes=True, window=window)
        assert tables(out) | {"errors": []} == before
        named = [str(src / name) for name in sorted(GOOD)]
        assert (
            report["warnings"]["kept_files"]["first"] == sorted(row["source"] for row in rows(out, "errors")) == named
        )
    write(src, GOOD)
    assert not any(run(src, out)["changes"].values())
    assert tables(out) == before


def test_a_file_that_a_setting_leaves_no_chunks_has_not_gone_bad(thirty, src, out):
    (src / "stamp.txt").write_text("Confidential and privileged.\n")
    run(src, out)
    assert run(src, out, header_patterns=("Confidential.*",))["changes"]["removed"] == 1
    assert reasons(out) == []


def test_a_file_that_a_new_version_refuses_is_dropped_as_in_a_fresh_run(thirty, src, out, monkeypatch):
    (src / "a.jsonl").write_text('{"text": "It is so ordered."}\n')
    run(src, out)
    assert run(src, out, text_field="body")["counts"]["files_kept"] == 1
    monkeypatch.setattr("lexchunk.pipelines.driver.staging.__version__", "99")
    monkeypatch.setattr(survey, "__version__", "99")
    assert run(src, out, text_field="body")["documents"] == 30


def test_the_guard_weighs_the_chunks_of_documents_that_go(thirty, src, out):
    (src / "long.txt").write_text(text_on(*range(40)))
    run(src, out)
    (src / "long.txt").unlink()
    with pytest.raises(LexchunkError, match=r"drop 40 of the 130 chunks.*--allow-deletes"):
        run(src, out)


def test_the_guard_weighs_the_chunks_of_documents_that_shrink(thirty, src, out):
    for path in thirty[:10]:
        path.write_text(path.read_text()[:100])
    with pytest.raises(LexchunkError, match=r"drop 10 of the 30 documents.*10 lose most of their text"):
        run(src, out)


@pytest.mark.parametrize("page", ["Access denied", "Your session has ended. " * 9], ids=["short", "long"])
def test_small_files_that_all_become_an_error_page_are_refused(src, out, page):
    write(src, {f"{n}.txt": text_on(n) for n in range(8)} | {"long.txt": text_on(*range(99))})
    run(src, out)
    write(src, {f"{n}.txt": page for n in range(8)})
    with pytest.raises(LexchunkError, match="drop 8 of the 9 documents"):
        run(src, out)


def test_copies_that_are_edited_alike_are_no_error_page(src, out):
    for topic in ("costs", "fees"):
        write(src, {f"{n}.txt": text_on(topic) for n in range(4)})
        assert run(src, out)["changes"]["added"] == 4


def test_the_guard_weighs_lost_text_under_new_settings_but_not_larger_windows(thirty, src, out):
    (src / "long.txt").write_text(text_on(*range(60)))
    run(src, out, window=1, overlap=0, min_chars=0)
    assert run(src, out)["chunks"] == 150
    (src / "long.txt").write_text(text_on(1))
    with pytest.raises(LexchunkError, match=r"of the [\d,]+ characters"):
        run(src, out, window=5)


@pytest.mark.parametrize("holder", ["a.jsonl", "a.zip"])
@pytest.mark.parametrize("text", ["", " \n", None, 7])
def test_a_record_that_loses_its_text_has_gone_bad(src, out, holder, text):
    def night(pairs):
        (src / holder).write_bytes(jsonl(pairs) if holder == "a.jsonl" else zipped({"a.jsonl": jsonl(pairs)}))
        return run(src, out)

    night(records("a", 2))
    for added in (2, 0):
        report = night([("a0", text), *records("a", 3)[1:]])
        assert report["changes"] == {"added": added, "updated": 0, "moved": 0, "removed": 0}
        assert (report["counts"]["files_kept"], [row["doc_id"] for row in rows(out, "errors")]) == (1, ["a0"])
    assert not any(night(records("a", 3))["changes"].values())
    assert reasons(out) == []


@pytest.mark.parametrize("lost", ["chunks", "_lexchunk"])
def test_the_guard_counts_damaged_groups(thirty, src, out, lost):
    for path in thirty[:25]:
        path.unlink()
    shutil.rmtree(out / lost)
    with pytest.raises(LexchunkError, match="drop 25 of the 30 documents"):
        run(src, out)
    assert run(src, out, allow_deletes=True)["documents"] == 5


@pytest.mark.parametrize("pattern", ["", "**/*.txt"])
def test_a_linked_folder_that_vanishes_keeps_its_documents(thirty, src, out, tmp_path, pattern):
    write(tmp_path / "share", {"x.txt": text_on("x"), "y.txt": text_on("y")})
    (src / "share").symlink_to(tmp_path / "share")
    run(f"{src}/{pattern}", out)
    before = tables(out)
    (tmp_path / "share").rename(tmp_path / "away")
    for _ in range(2):
        assert run(f"{src}/{pattern}", out)["warnings"]["kept_files"]["first"] == [str(src / "share")]
        assert (rows(out, "chunks"), reasons(out)) == (before["chunks"], ["unreadable"])
    (tmp_path / "away").rename(tmp_path / "share")
    run(f"{src}/{pattern}", out)
    assert tables(out) == before
    (src / "share").unlink()
    assert run(f"{src}/{pattern}", out)["documents"] == 30


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("order.pdf", pdf(line("The motion to dismiss is denied.", 700)), b"%PDF-1.7 and no more"),
        ("order.txt", text_on("order"), b""),
        ("2024/all.jsonl", jsonl(records("j", 2)), b"<html>\n404\n"),
        ("inner.zip", zipped({"x.txt": text_on("x")}), b"PK\x03\x04 and no more"),
    ],
    ids=["pdf", "emptied", "records", "archive"],
)
def test_a_member_of_an_archive_that_goes_bad_keeps_its_rows_while_the_others_change(thirty, src, out, name, good, bad):
    (src / "a.zip").write_bytes(zipped({name: good, "other.txt": text_on("before"), "gone.txt": text_on("gone")}))
    run(src, out)
    members = set(doc_ids(out)) - {"a.zip/gone.txt"}
    (src / "a.zip").write_bytes(zipped({name: bad, "other.txt": text_on("after")}))
    for changed in ({"added": 1, "removed": 2}, {}):
        report = run(src, out)
        assert {kind: count for kind, count in report["changes"].items() if count} == changed
        assert (set(doc_ids(out)), report["counts"]["files_kept"]) == (members, 1)
        assert {row["record"].partition(",")[0] for row in rows(out, "errors")} == {name}
    (src / "a.zip").write_bytes(zipped({name: good, "other.txt": text_on("after")}))
    assert not any(run(src, out)["changes"].values())
    assert reasons(out) == []


def test_a_record_that_meets_an_accident_keeps_its_rows(src, out, monkeypatch):
    (src / "a.jsonl").write_bytes(jsonl(records("a", 3)))
    run(src, out)
    (src / "a.jsonl").write_bytes(jsonl((doc_id, text + text_on("more")) for doc_id, text in records("a", 3)))
    real = units.parse_safely

    def parse(raw, config):
        document = real(raw, config)
        return replace(document, court="\ud800") if document.doc_id == "a1" else document

    with monkeypatch.context() as patch:
        patch.setattr(units, "parse_safely", parse)
        assert run(src, out)["changes"] == {"added": 2, "updated": 0, "moved": 0, "removed": 0}
    assert reasons(out) == ["internal_error"]
    assert (run(src, out)["changes"]["added"], reasons(out)) == (1, [])


def test_files_left_by_a_copy_over_an_older_one_are_named(thirty, src, out, tmp_path, capsys):
    mirror = shutil.copytree(out, tmp_path / "mirror")
    (stray,) = (f"chunks/{path.name}" for path in (out / "chunks").iterdir())
    run(src, out, full=True)
    shutil.copytree(out, mirror, dirs_exist_ok=True)
    assert main(["verify", str(mirror)]) == 1
    assert f"stray: {stray}" in capsys.readouterr().out
    assert main(["run", str(src), "--output", str(mirror)]) == 0
    named = [line.strip() for line in capsys.readouterr().out.splitlines() if line.endswith(".parquet")]
    assert stray in named
    for name in named:
        (mirror / name).unlink()
    assert verify_output(mirror).ok


@pytest.mark.parametrize("damage", ['{"totals": {"chu', "", "[]", "{}"])
def test_a_damaged_digest_is_made_again(thirty, src, out, damage):
    (path,) = out.glob("_lexchunk/groups/*.digest.json")
    whole = json.loads(path.read_text())
    path.write_text(damage)
    assert run(src, out)["chunks"] == 90
    assert json.loads(path.read_text()) == whole


@pytest.mark.parametrize(
    "name", ["manifest.json", "_lexchunk/commit.json", "*/*/*.index.parquet", "*/*/*.sources.parquet"]
)
def test_any_other_damaged_file_is_named(thirty, src, out, name):
    path = next(out.glob(name), out / name)
    path.write_bytes(b'{"tok')
    thirty[0].write_text(text_on(1, 2, 3))
    with pytest.raises(LexchunkError, match=f"{path.name} is damaged"):
        run(src, out)
