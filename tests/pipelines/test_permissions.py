"""A user's field is never lost, stale or another document's without the run stopping or saying so."""

import json
import unicodedata
from email.message import EmailMessage

import pytest

from lexchunk import Config, Failure, LexchunkError, chunk_file, chunk_text, read_changes
from lexchunk.errors import UsageError
from lexchunk.pipelines.cli import main
from lexchunk.tables.verify import verify_output
from tests.pipelines.support import doc_ids, jsonl, paragraph, reasons, records, rows, run, tables, text_on, zipped

LOG = f"id,text\nleases/harbour.txt,{paragraph('the settlement')}\n".encode()


def mail(**attachments):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@example.com", "Advice"
    message.set_content(paragraph("our advice"))
    for name, data in attachments.items():
        message.add_attachment(data, "application", "octet-stream", filename=name.replace("_", "."))
    return bytes(message)


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)


@pytest.fixture
def sync(src, out, tmp_path):
    """Runs the job with these lines as its metadata file."""

    def sync(*lines, header="doc_id,acl", output=out, **options):
        (tmp_path / "sheet.csv").write_text("\n".join([header, *lines, ""]))
        return run(src, output, metadata=str(tmp_path / "sheet.csv"), **options)

    return sync


@pytest.fixture
def ten(src):
    write(src, {f"open/{n}.txt": text_on(n) for n in range(10)})


def field(out, name="acl"):
    found = {(row["doc_id"], json.loads(row["metadata"] or "{}").get(name)) for row in rows(out, "chunks")}
    return {doc_id: value for doc_id, value in found if not doc_id.startswith("open/")}


def named(report, kind):
    return report["warnings"].get(kind, {}).get("first", [])


@pytest.mark.parametrize(
    ("name", "data", "record"),
    [
        ("a.eml", mail(log_csv=LOG), "a.eml/log.csv"),
        ("a.eml", mail(logs_zip=zipped({"log.csv": LOG})), "a.eml/logs.zip/log.csv"),
        ("a.zip", zipped({"a.eml": mail(log_csv=LOG)}), "a.zip/a.eml/log.csv"),
    ],
)
def test_a_record_in_a_mail_has_an_id_below_it(src, out, sync, name, data, record):
    write(src, {"leases/harbour.txt": text_on("rent"), f"mail/{name}": data})
    sync("leases/harbour.txt,everyone", "mail/,partners")
    found = field(out)
    assert found.pop("leases/harbour.txt") == "everyone"
    assert f"mail/{record}#leases/harbour.txt" in found
    assert set(found.values()) == {"partners"}


@pytest.mark.parametrize("holder", ["a.csv", "z.csv", "z.zip"])
def test_no_record_replaces_a_whole_file(src, out, ten, sync, holder):
    write(src, {"leases/harbour.txt": text_on("rent"), holder: zipped({"log.csv": LOG}) if "zip" in holder else LOG})
    assert named(sync("leases/,everyone"), "replaced_documents") == ["leases/harbour.txt"]
    assert [row["text"] for row in rows(out, "chunks") if row["metadata"]] == [paragraph("rent")]
    assert [(row["source"], row["reason"]) for row in rows(out, "errors")] == [(str(src / holder), "duplicate_id")]


@pytest.mark.parametrize("lease", [b"\0" * 99, None], ids=["unreadable", "deleted"])
@pytest.mark.parametrize("own_row", [["private/,partners"], []])
def test_a_record_never_takes_the_rows_of_a_file_that_is_not_there(src, out, sync, lease, own_row):
    write(src, {"leases/other.txt": text_on("rent"), "private/log.csv": LOG})
    write(src, {"leases/harbour.txt": lease} if lease else {})
    sync("leases/,everyone", "leases/harbour.txt,everyone", *own_row)
    assert field(out)["leases/harbour.txt"] == ("partners" if own_row else None)


def test_no_record_replaces_a_member_in_the_job_or_the_library(src, out, ten):
    write(src, {"a.zip": zipped({"x.txt": text_on("rent"), "z.jsonl": jsonl([("a.zip/x.txt", text_on("fees"))])})})
    run(src, out)
    member, record = chunk_file(src / "a.zip")
    assert (member.text, record.reason) == (text_on("rent"), "duplicate_id")
    assert [row["text"] for row in rows(out, "documents") if "zip" in row["doc_id"]] == [member.text]


def exports(*clients):
    return {f"{name}.jsonl": jsonl((str(n), text_on(f"{name} {n}")) for n in range(1, 5)) for name in clients}


@pytest.mark.parametrize("is_first", [True, False])
def test_two_exports_that_count_from_one_are_refused_until_their_ids_are_scoped(src, out, sync, is_first):
    if not is_first:
        write(src, exports("acme"))
        run(src, out)
    write(src, exports("acme", "birch"))
    with pytest.raises(LexchunkError, match=r"4 of 8 documents would be replaced.*'1', '2'.*keep both.*--scope-ids"):
        run(src, out)
    sync("acme.jsonl,Acme", "birch.jsonl,Birch", scope_ids=True, allow_deletes=not is_first)
    assert field(out) == {f"{name.lower()}.jsonl#{n}": name for name in ("Acme", "Birch") for n in range(1, 5)}


def test_only_another_text_counts_as_a_replacement_and_only_once(src, out):
    write(src, exports("acme") | {"copy.jsonl": exports("acme")["acme.jsonl"]})
    assert run(src, out)["warnings"] == {}
    write(src, exports("fixes"))
    run(src, out, allow_deletes=True)
    write(src, exports("acme", "fixes"))
    assert run(src, out, window=5)["warnings"]["replaced_documents"]["count"] == 8


def test_the_most_specific_row_wins_field_by_field(src, out, sync):
    archive = zipped({"x.txt": text_on("x"), "in/y.txt": text_on("y"), "r.jsonl": jsonl(records("r", 2))})
    write(src, {"top.txt": text_on("top"), "m/a.zip": archive, "m/a.eml": mail(n_txt=b"A note."), "mm/b.txt": "B."})
    lines = ["/,nobody,Firm", "m/,team,", "m/a.zip,,Acme", "m/a.zip/in/,partners,", "m/a.zip/r.jsonl,clerks,"]
    report = sync(*lines, "r1,,Birch", "m/a.eml,ann,", header="doc_id,acl,client")
    clients = field(out, "client")
    assert {doc_id: (acl, clients[doc_id]) for doc_id, acl in field(out).items()} == {
        "top.txt": ("nobody", "Firm"),
        "mm/b.txt": ("nobody", "Firm"),
        "m/a.zip/x.txt": ("team", "Acme"),
        "m/a.zip/in/y.txt": ("partners", "Acme"),
        "r0": ("clerks", "Acme"),
        "r1": ("clerks", "Birch"),
        "m/a.eml": ("ann", "Firm"),
        "m/a.eml/n.txt": ("ann", "Firm"),
    }
    assert report["warnings"] == {}
    config = Config(metadata=str(src.parent / "sheet.csv"))
    stored = {row["doc_id"]: row["metadata"] for row in rows(out, "documents")}
    assert all(doc.metadata == stored[doc.doc_id] for doc in chunk_file(src / "m/a.zip", config, name="m/a.zip"))


def test_an_id_that_looks_like_a_path_gains_nothing_over_its_real_place(src, out, sync):
    files = {"private/a.jsonl": jsonl([("public/a", "A.")]), "b.jsonl": jsonl([("public/b", "B."), ("2021", "C.")])}
    write(src, files | {"2021/c.txt": "D."})
    sync("public/,everyone,yes", "private/,partners,", "2021,clerks,", header="doc_id,acl,shared")
    assert field(out) == {"public/a": "partners", "public/b": "everyone", "2021": "clerks", "2021/c.txt": None}
    assert field(out, "shared")["public/a"] is None


@pytest.mark.parametrize("typed", ["Baux/Café.txt", "Baux\\Café.txt", "baux/CAFÉ.TXT", "./Baux/Café.txt", "BAUX\\"])
@pytest.mark.parametrize("forms", [("NFC", "NFD"), ("NFD", "NFC")])
def test_ids_match_as_people_type_them(src, out, sync, typed, forms):
    write(src, {unicodedata.normalize(forms[0], "Baux/Café.txt"): text_on("rent")})
    assert sync(f"{unicodedata.normalize(forms[1], typed)},team")["warnings"] == {}
    assert list(field(out).values()) == ["team"]


def test_case_counts_where_it_tells_two_files_apart(src, out, ten, sync):
    write(src, {"Lease.txt": text_on(1)})
    sync("lease.txt,team")
    assert field(out) == {"Lease.txt": "team"}
    write(src, {"lease.txt": text_on(2)})
    assert named(run(src, out, metadata=str(src.parent / "sheet.csv")), "lost_fields") == ["Lease.txt"]
    assert field(out) == {"Lease.txt": None, "lease.txt": "team"}
    assert named(sync("LEASE.TXT,team"), "unmatched_metadata") == ["LEASE.TXT"]
    sync("lease.txt,team", "Lease.txt,partners")
    assert field(out) == {"Lease.txt": "partners", "lease.txt": "team"}


def test_a_row_that_fits_two_records_stops_the_run(src, out, sync):
    write(src, {"a.jsonl": jsonl([("x1A", "One."), ("x1a", "Two.")])})
    with pytest.raises(LexchunkError, match="fits both 'x1A' and 'x1a'"):
        sync("x1a,team")
    sync("x1a,team", "x1A,")
    assert field(out) == {"x1a": "team", "x1A": None}


def test_documents_that_no_row_covers_are_counted_and_can_be_refused(src, out, ten, sync, tmp_path):
    write(src, {"a.jsonl": jsonl(records("a", 2))})
    assert named(sync("open/,all"), "uncovered_documents") == ["a0", "a1"]
    for lines, covered in ([], []), (["a1,team"], ["a1"]), (["a.jsonl,team"], ["a0", "a1"]), (["a0,team"], ["a0"]):
        report = sync("open/,all", *lines, require_metadata=True, allow_deletes=True)
        assert (sorted(field(out)), reasons(out)) == (covered, ["no_metadata"] * (2 - len(covered)))
        assert report["warnings"] == {}
    sync("open/,all", "a0,team", require_metadata=True, output=tmp_path / "fresh")
    assert tables(out) == tables(tmp_path / "fresh")
    sync("open/,all", "a0,team")
    assert field(out) == {"a0": "team", "a1": None}


def test_the_library_can_require_a_row_too(tmp_path):
    (tmp_path / "sheet.csv").write_text("doc_id,acl\nopen/,all\n")
    config = Config(metadata=str(tmp_path / "sheet.csv"), require_metadata=True)
    (refused,) = chunk_file(b"So ordered.", config, name="a.txt")
    assert isinstance(refused, Failure) and refused.reason == "no_metadata"
    assert chunk_text("So ordered.", config, doc_id="open/a").metadata == '{"acl": "all"}'
    with pytest.raises(LexchunkError, match="no row"):
        chunk_text("So ordered.", config)
    with pytest.raises(UsageError, match="--metadata"):
        Config(require_metadata=True)


@pytest.mark.parametrize("loss", ["flag", "rows", "column", "renamed"])
def test_fields_that_vanish_count_as_deletions(src, out, ten, sync, loss):
    lines = [f"open/{n}.txt,team,Acme" for n in range(10)]
    sync(*lines, header="doc_id,acl,client")
    night = {
        "flag": lambda **options: run(src, out, **options),
        "rows": lambda **options: sync(lines[0], header="doc_id,acl,client", **options),
        "column": lambda **options: sync("open/,Acme", header="doc_id,client", **options),
        "renamed": lambda **options: sync(*lines, header="doc_id,ACL,client", **options),
    }[loss]
    with pytest.raises(LexchunkError, match=r"of the 10 documents.*lose a field.*'open/1\.txt'"):
        night()
    assert all("acl" in row["metadata"] for row in rows(out, "chunks"))
    assert "open/9.txt" in named(night(allow_deletes=True), "lost_fields")
    assert named(night(), "lost_fields") == []


def test_the_summary_names_lost_fields_and_counts_deletions(src, out, ten, sync, tmp_path, capsys):
    sync("open/1.txt,team", "open/2.txt,team")
    (src / "open/0.txt").unlink()
    (tmp_path / "sheet.csv").write_text("doc_id,acl\nopen/2.txt,partners\n")
    assert main(["run", str(src), "-o", str(out), "--metadata", str(tmp_path / "sheet.csv"), "--workers", "1"]) == 0
    summary = capsys.readouterr().out
    assert "Deleted: 1 document\n" in summary
    assert "1 document lost a field that the metadata file gave before:\n  open/1.txt\n" in summary
    assert "no row of the metadata file covers 8 documents" in summary


FILES = {
    "file": ("a.txt", text_on("rent", "term"), b""),
    "member": ("a.zip", zipped({"x.txt": text_on("x"), "y.txt": "Y."}), zipped({"x.txt": "", "y.txt": "Y."})),
    "records": ("a.jsonl", jsonl(records("a", 2) + records("a", 1)), b"<html>404"),
    "record": ("a.jsonl", jsonl(records("a", 2)), jsonl([*records("a", 1), ("a1", None)])),
}


@pytest.mark.parametrize("kind", FILES)
def test_kept_rows_take_the_new_fields_and_all_that_follows_from_them(src, out, ten, sync, tmp_path, kind):
    name, good, bad = FILES[kind]
    header = "doc_id,acl,client,case_name,court,docket_number,citation,parties,date_filed"
    nights = [
        "everyone,Acme,Ames v. Bell,First Circuit,3:17-CV-00072-NKM,1 F.3d 1,Ames; Bell,2020-01-02",
        "partners,Acme,Ames v. Bell,First Circuit,3:17-CV-00072-NKM,1 F.3d 1,Ames; Bell,2020-01-02",
        "partners,,Cole v. Dale,Second Circuit,1:20-cv-5,2 F.3d 2,Cole,2021-01-02",
        ",,,,,,,",
    ]
    for number, line in enumerate(nights):
        options = {"header": header, "embed_context": True, "allow_deletes": True}
        write(src, {name: good})
        sync(f"{name},{line}", output=tmp_path / f"fresh{number}", **options)
        write(src, {name: bad if number else good})
        assert bool(named(sync(f"{name},{line}", **options), "kept_files")) == bool(number)
        assert tables(out) | {"errors": []} == tables(tmp_path / f"fresh{number}") | {"errors": []}
        told = {row["change"] for batch in read_changes(out, number) for row in batch.to_pylist()}
        assert told == {["added", "moved", "updated", "updated"][number]}
    assert verify_output(out).ok


def test_kept_rows_that_no_row_covers_go_if_one_is_required(src, out, ten, sync):
    write(src, {"a.txt": text_on("rent")})
    sync("open/,all", "a.txt,team", require_metadata=True)
    write(src, {"a.txt": ""})
    assert sync("open/,all", require_metadata=True)["changes"]["removed"] == 1
    assert "a.txt" not in doc_ids(out)
