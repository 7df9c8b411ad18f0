import gzip
import json
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lexchunk import Config, read_changes
from lexchunk.errors import UsageError
from lexchunk.metadata import open_metadata
from lexchunk.model.source import SourceDocument
from lexchunk.pipelines.cli import main
from tests.pipelines.support import InProcess, jsonl, records, rows, run, tables, text_on

CLEAN = 'doc_id,client,court,date_filed,parties\n7,Café Ltd,ca1,2021-03-24,"Acme, Inc.; Birch"\n8,,,,\n'
ROW = {
    "doc_id": 7.0,
    "client": "Café Ltd",
    "court": "ca1",
    "date_filed": date(2021, 3, 24),
    "parties": ["Acme, Inc.", "Birch"],
}


def parquet(rows):
    sink = pa.BufferOutputStream()
    pq.write_table(pa.Table.from_pylist(rows), sink)
    return sink.getvalue().to_pybytes()


def opened(path, data):
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return open_metadata(Config(metadata=str(path)))


SAVED = {
    "clean.csv": CLEAN,
    "bom-crlf.csv": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows.csv": CLEAN.encode("cp1252"),
    "excel.txt": CLEAN.replace(",", "\t")
    .replace("\t Inc", ", Inc")
    .replace("2021-03-24", "3/24/2021")
    .encode("utf-16"),
    "titled.csv": "Matters;;;;\n;;;;\nCourt;Doc ID;Date Filed;client;Parties\n"
    'ca1; 7 ;24 March 2021;Café Ltd;"Acme, Inc.; Birch"\n;;;;\n',
    "spaced.csv": 'doc_id, client, court, date_filed, parties\n7, Café Ltd\0, ca1, 2021-03-24,"Acme, Inc.; Birch"\n',
    "twice.csv.gz": gzip.compress((CLEAN * 2).encode()),
    "lines.jsonl": json.dumps(ROW | {"matter": None}, default=str) + "\n",
    "table.parquet": parquet([ROW | {"fee": float("nan")}]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_users_save_it_gives_the_same_fields(tmp_path, name):
    metadata = opened(tmp_path / name, SAVED[name])
    read = SourceDocument("7", "Text.", court="ca9", title="Order", metadata='{"client": "old", "page": 1}')
    given = metadata.apply(read)
    assert (given.court, given.date_filed, given.title) == ("ca1", date(2021, 3, 24), "Order")
    assert (given.parties, json.loads(given.metadata)) == (("Acme, Inc.", "Birch"), {"client": "Café Ltd", "page": 1})
    for doc_id in ("8", "9"):
        assert metadata.apply(SourceDocument(doc_id, "Text.", court="ca9")) == SourceDocument(
            doc_id, "Text.", court="ca9"
        )


@pytest.mark.parametrize(
    ("name", "data", "complaint"),
    [
        ("a.csv", "file,client\na,b\n", "a.csv: it has no doc_id column.*file, client"),
        ("a.jsonl", '{"id": "a", "client": "b"}\n', "no row with a doc_id"),
        ("a.csv", "", "no row with a doc_id"),
        ("a.csv", "doc_id,date_filed\na,2020-01-02\nb,01/02/2020\n", "line 3: date_filed is '01/02/2020'.*YYYY-MM-DD"),
        ("a.csv", "doc_id,Doc Type\na,NDA\n", "line 2: Doc Type is 'NDA'.*contract.*rename"),
        ("a.csv", "doc_id,client\na,b\na,c\n", "line 3: an earlier row for 'a'"),
        ("a.csv", "doc_id,client\na,Acme, Inc.\n", "line 2: the row has 3 fields"),
        ("a.csv", "doc_id,client,acl\na,Acme, Inc.,\n", "line 2: the row has 4 fields"),
        ("a.csv", "doc_id,fee,acl\na,1,000,\n", "line 2: the row has 4 fields"),
        ("a.csv", "doc_id,client,acl\na,Acme, Inc.\n", "line 2: only some of the row's commas"),
        ("a.csv", "doc_id,client,acl\na,b,c\nd,team\ne,f,g\n", "line 3: the row has 2 fields"),
        ("a.tsv", "doc_id\tclient\tacl\nd\tteam\n", "line 2: the row has 2 fields"),
        ("a.csv", "doc_id,client,acl\na,b,c\ndoc_id,acl,client\nd,e,f\n", "line 3 repeats the header in another"),
        ("a.csv", "doc_id,client,acl\na,b,c\nACL,Doc ID,client\nd,e,f\n", "line 3 repeats the header in another"),
        ("a.csv", "doc_id,client,acl\na,b,c\ndoc_id,matter,client\nd,e,f\n", "line 3: the row is another header"),
        ("a.csv", "doc_id,court,Court\na,b,c\n", "line 2: two columns give court"),
        ("a.csv", "doc_id,acl\na/b,team\na\\b,all\n", "line 3: an earlier row"),
        ("a.jsonl", '{"doc_id": "a"}\n{"doc_id": "b", "cli', "line 2"),
        ("a.xlsx", b"PK\x03\x04", "spreadsheet"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(tmp_path, name, data, complaint):
    with pytest.raises(UsageError, match=complaint):
        opened(tmp_path / name, data)


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_an_empty_list_or_a_false_value_overrides_the_folders(tmp_path, name):
    sheet = [{"doc_id": "/", "allowed": ["all"], "open": True}, {"doc_id": "a", "allowed": [], "open": False}]
    data = parquet(sheet) if "parquet" in name else "\n".join(map(json.dumps, sheet))
    given = opened(tmp_path / name, data).apply(SourceDocument("a", "Text."))
    assert json.loads(given.metadata) == {"allowed": [], "open": False}


def test_a_row_sets_the_citation_and_no_value_keeps_a_nul(tmp_path):
    row = {"doc_id": "a", "Citation": "59 P.3d 1237", "title": "The\0Order", "tags": {"k\0": ["x\0"]}}
    given = opened(tmp_path / "a.jsonl", json.dumps(row)).apply(SourceDocument("a", "Text."))
    assert (given.citation, given.title, given.metadata) == ("59 P.3d 1237", "The Order", '{"tags": {"k ": ["x "]}}')


@pytest.fixture
def matter(tmp_path):
    """The sheet lies among the documents, as it often does."""
    folder = tmp_path / "in"
    folder.mkdir()
    (folder / "a.jsonl").write_bytes(jsonl(records("a", 3)))
    (folder / "b.txt").write_text(text_on("costs"))
    (folder / "sheet.csv").write_text("doc_id,client,title\na0,Acme,\na1,Birch,\nb.txt,Cole,Lease\nc.txt,Dale,\n")
    return folder, tmp_path / "out", str(folder / "sheet.csv")


def test_editing_a_row_redoes_and_changes_only_that_document(matter, tmp_path):
    folder, out, sheet = matter
    assert run(folder, out, metadata=sheet)["errors"] == 0
    (lease,) = (row for row in rows(out, "chunks") if row["doc_id"] == "b.txt")
    assert (lease["title"], lease["metadata"]) == ("Lease", '{"client": "Cole"}')
    for number, (rows_now, changed) in enumerate(
        [
            ("a0,Acme,\na1,Birch LLC,\nb.txt,Cole,Lease\n", ["a1", "a1"]),
            ("b.txt,Cole,Lease\na1,Birch LLC,\na0,Acme,\n", []),
            ("a0,Acme,\na1,Birch LLC,\n", ["b.txt"]),
            ("a0,Acme,\na1,Birch LLC,\na2,Ames,\n", ["a2", "a2"]),
        ],
        1,
    ):
        (folder / "sheet.csv").write_text("doc_id,client,title\n" + rows_now)
        assert run(folder, out, metadata=sheet, allow_deletes=True)["processed_documents"] == len(set(changed))
        found = [(row["change"], row["doc_id"]) for batch in read_changes(out, number) for row in batch.to_pylist()]
        assert found == [("moved", doc_id) for doc_id in changed]
    run(folder, tmp_path / "fresh", metadata=sheet)
    assert tables(out) == tables(tmp_path / "fresh")
    (folder / "sheet.csv").unlink()
    assert run(folder, out, allow_deletes=True)["processed_documents"] == 3
    assert {row["metadata"] for row in rows(out, "documents")} == {None}


def test_ids_that_match_nothing_are_named_on_every_run(matter, capsys):
    folder, out, sheet = matter
    assert run(folder, out, metadata=sheet)["warnings"]["unmatched_metadata"] == {"count": 1, "first": ["c.txt"]}
    assert main(["run", str(folder), "--output", str(out), "--metadata", sheet]) == 0
    assert "1 row of the metadata file:\n  c.txt\n" in capsys.readouterr().out
    (folder / "c.txt").write_text(text_on("fees"))
    assert "unmatched_metadata" not in run(folder, out, metadata=sheet)["warnings"]


def test_work_done_before_the_file_was_edited_is_not_resumed(matter):
    folder, out, sheet = matter

    def interrupt(task):
        if runner.tasks:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(folder, out, metadata=sheet, runner=(runner := InProcess(interrupt)))
    (folder / "sheet.csv").write_text("doc_id,client\nb.txt,Eve\n")
    run(folder, out, metadata=sheet)
    assert {row["metadata"] for row in rows(out, "documents")} == {None, '{"client": "Eve"}'}


def test_workers_fetch_the_rows_from_a_remote_output(matter, tmp_path):
    folder, _, sheet = matter
    run(folder, f"memory:/{tmp_path}", metadata=sheet)
    assert "Lease" in {row["title"] for row in rows(f"memory:/{tmp_path}", "documents")}


@pytest.mark.parametrize(("name", "complaint"), [("none.csv", "no metadata file"), ("b.txt", "no doc_id column")])
def test_a_wrong_file_stops_the_run_before_any_work(matter, capsys, name, complaint):
    folder, out, _ = matter
    assert main(["run", str(folder), "--output", str(out), "--metadata", str(folder / name)]) == 2
    assert complaint in capsys.readouterr().err
    assert not out.exists()
