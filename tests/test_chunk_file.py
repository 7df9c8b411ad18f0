import dataclasses
import gzip
import io
import json
import zipfile

import pytest

import lexchunk
from lexchunk import ChunkedDocument, Config, Failure, chunk_file
from tests.pipelines.support import TABLES, jsonl, records, rows, run, text_on


def archive(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return data.getvalue()


FILES = {
    "one.txt": b"BACKGROUND\n\n" + text_on("costs", "fees").encode(),
    "page.html": f"<h1>Lease</h1><h2>1. Rent</h2><p>{text_on('rent')}</p>".encode(),
    "twice.jsonl": jsonl(records("a", 3) + records("a", 1)) + b"{broken\n",
    "cut.jsonl.gz": gzip.compress(jsonl(records("b", 3)) + b" " * 600_000 + b"\n")[:-20],
    "bundle.zip": archive({"in/x.txt": text_on("x"), "bad.pdf": "%PDF-1.4 and no more"}),
    "é 100%.csv": f'id,text\nc,"{text_on("c")}"\n'.encode(),
}


def plain(value):
    if isinstance(value, tuple):
        return value._asdict() if hasattr(value, "_asdict") else list(map(plain, value))
    return value


@pytest.fixture(scope="module")
def job(tmp_path_factory, examples):
    folder = tmp_path_factory.mktemp("job")
    (folder / "in").mkdir()
    for name, data in {**FILES, **{file.name: file.read_bytes() for file in examples.iterdir()}}.items():
        (folder / "in" / name).write_bytes(data)
    (folder / "fields.csv").write_text("doc_id,client,date_filed\none.txt,Acme,2024-03-05\na1,Birch,\n")
    settings = {"metadata": str(folder / "fields.csv"), "embed_context": True, "window": 2, "overlap": 1}
    run(folder / "in", folder / "out", **settings)
    return folder, Config(**settings)


@pytest.mark.parametrize("table", TABLES)
def test_files_give_the_jobs_rows(job, table):
    folder, config = job
    results = [result for file in (folder / "in").iterdir() for result in chunk_file(file, config)]
    found = [result for result in results if isinstance(result, Failure) == (table == "errors")]
    if table not in ("documents", "errors"):
        found = [record for document in found for record in getattr(document, table)]
    expected = rows(folder / "out", table)
    assert expected
    assert sorted(({name: plain(getattr(row, name)) for name in expected[0]} for row in found), key=repr) == expected


def test_bytes_a_url_and_a_text_give_what_the_path_gives(job):
    folder, config = job
    (from_path,) = chunk_file(folder / "in/one.txt", config)
    (from_bytes,) = chunk_file(FILES["one.txt"], config, name="one.txt")
    assert from_bytes == dataclasses.replace(from_path, source="one.txt")
    assert list(chunk_file(f"file://{folder}/in/one.txt", config)) == [from_path]
    assert lexchunk.chunk_text(from_path.text, config, doc_id="one.txt").chunks == from_path.chunks
    assert json.loads(from_path.chunks[0].metadata) == {"client": "Acme"}


def test_a_name_takes_the_place_of_the_files_own(job):
    (document,) = chunk_file(job[0] / "in/one.txt", name="2024/one.txt")
    assert isinstance(document, ChunkedDocument)
    assert document.doc_id == "2024/one.txt"


@pytest.mark.parametrize(
    ("file", "error", "message"),
    [
        (b"%PDF", ValueError, "bytes need a name"),
        ("no-such.pdf", FileNotFoundError, "no-such.pdf is not a file"),
        (".", FileNotFoundError, "is not a file"),
        ("The court erred.\nWe reverse.", ValueError, "use chunk_text"),
        (io.BytesIO(), TypeError, "not BytesIO"),
    ],
)
def test_a_wrong_argument_raises_at_the_call(file, error, message):
    with pytest.raises(error, match=message):
        chunk_file(file)


def test_records_read_well_in_a_notebook():
    page = f"<h1>Rent</h1><p>{text_on('rent')}</p><h1>Term</h1><p>{text_on('term')}</p>"
    (document,) = chunk_file(page.encode(), name="a\x1b.html")
    document = dataclasses.replace(document, doc_type="contract", title="Lease", removed=())
    assert repr(document) == r"<ChunkedDocument a\x1b.html, contract, “Lease”: 2 sections, 2 chunks>"
    chunk = dataclasses.replace(document.chunks[0], pinpoint="§ 1", page_label_start="3")
    assert repr(chunk) == rf"<Chunk a\x1b.html, § 1, Rent, p. 3: '{chunk.text[:99]}…'>"
    section = lexchunk.Section("a", "id", None, 1, "4.2", "Rent", ("4.2",), 10, 90)
    assert repr(section) == "<Section 4.2 Rent, depth 1, characters 10-90>"
