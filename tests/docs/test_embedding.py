"""Runs the snippets of docs/embedding.md as they stand in the page."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from datetime import date
from pathlib import Path

import pytest

import lexchunk
from benchmarks.minilm import MiniLM
from tests.pipelines.servers import free_port, program
from tests.pipelines.support import run

PAGE = (Path(__file__).parents[2] / "docs/embedding.md").read_text(encoding="utf-8")
STANDING = "[2] The county has no standing to appeal, because the order under review cost it nothing at all."
PARAGRAPHS = [
    "[1] The owner bought the parcel in the spring and paid the tax on it for each of the next nine years.",
    f"{STANDING}\n\nIt lost no money and no power, and it points to no other harm that we could put right today.",
    "[3] The remaining arguments were not made below, and we do not consider them for the first time here.",
]
ORRIN = {"id": "orrin", "case_name": "Orrin v. Vale County", "court": "Vale", "date_filed": "2031-05-14"}
QUESTION = "May the local government challenge the ruling on appeal?"


def chunk(folder, paragraphs=PARAGRAPHS, **corrections):
    """Three judgments, of which only Orrin's is from Vale and recent."""
    others = [{"id": "old", "court": "Vale", "date_filed": "2020-01-06"}, {"id": "far", "court": "Dale"}]
    records = [ORRIN | corrections | {"text": "ANALYSIS\n\n" + "\n\n".join(paragraphs)}]
    records += [ORRIN | other | {"case_name": "Ames v. Bell", "text": "\n\n".join(PARAGRAPHS)} for other in others]
    (folder / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    run(folder / "in.jsonl", folder / "out", embed_context=True, doc_type="opinion")
    return lexchunk.read_table(folder / "out", "chunks").to_pylist()


def run_snippet(package):
    pytest.importorskip(package)
    names = {}
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        if package in code or "def section_text" in code:
            exec(code, names)
    return names


@pytest.fixture
def rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return chunk(tmp_path)


@pytest.fixture(scope="module")
def minilm():
    pytest.importorskip("onnxruntime")
    return MiniLM()


@pytest.fixture
def postgres():
    """A connection to a new server. PostgreSQL refuses to run as root, and to others pytest's folders are closed."""
    psycopg = pytest.importorskip("psycopg")
    initdb, pg_ctl, port = program("initdb"), program("pg_ctl"), free_port()
    user = "nobody" if os.getuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        options = {"user": user, "cwd": folder, "check": True, "stdout": subprocess.DEVNULL}
        subprocess.run([initdb, "-D", "db", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-sync"], **options)
        subprocess.run([pg_ctl, "-D", "db", "-o", f"-h 127.0.0.1 -p {port} -k '' -F", "start"], **options)
        try:
            with psycopg.connect(f"postgresql://test@127.0.0.1:{port}/postgres", autocommit=True) as connection:
                if not connection.execute("SELECT FROM pg_available_extensions WHERE name = 'vector'").rowcount:
                    pytest.skip("this PostgreSQL has no pgvector")
                yield connection
        finally:
            subprocess.run([pg_ctl, "-D", "db", "-m", "immediate", "stop"], **options)


def test_each_snippet_has_a_test_below():
    assert PAGE.count("```python") == 6


def test_langchain(rows):
    documents = {document.id: document for document in run_snippet("langchain_core")["documents"]}
    (row,) = (row for row in rows if (row["doc_id"], row["text"]) == ("orrin", STANDING))
    assert len(documents) == len(rows)
    assert documents[row["chunk_id"]].page_content == f"Orrin v. Vale County › ANALYSIS\n\n{STANDING}"
    wanted = {"court": "Vale", "date_filed": "2031-05-14", "pinpoint": "¶ 2", "doc_type": "opinion"}
    assert documents[row["chunk_id"]].metadata.items() >= wanted.items()


def test_llamaindex(rows):
    nodes = run_snippet("llama_index.core")["nodes"]
    assert [node.get_content("embed") for node in nodes] == [row["embed_text"] for row in rows]
    assert {(node.ref_doc_id, node.metadata["court"]) for node in nodes} >= {("orrin", "Vale"), ("far", "Dale")}
    assert {node.metadata["pinpoint"] for node in nodes} == {"¶ 1", "¶ 2", "¶ 3"}


def test_duckdb(rows):
    assert run_snippet("duckdb")["hits"] == [
        ("Ames v. Bell", "¶ 2", "", STANDING),
        ("Orrin v. Vale County", "¶ 2", "ANALYSIS", STANDING),
    ]


def check_store(snippet, store, stored_ids, folder, minilm):
    """Filter, correct the court, edit a paragraph, and resume a sync whose end was never recorded."""
    embedded = []

    def embed(texts):
        embedded.extend(texts)
        return minilm.embed(texts)

    def sync(rows, since):
        embedded.clear()
        since = snippet["sync"](*store, embed, since)
        assert stored_ids() == {row["chunk_id"] for row in rows}
        return since, len(embedded)

    def find(court):
        return [hit[1:] for hit in snippet["find"](*store, minilm.embed, QUESTION, court, date(2030, 1, 1))]

    assert sync(chunk(folder), 0) == (1, 12)
    assert (len(find("Vale")), find("Vale")[0]) == (4, ("¶ 2", PARAGRAPHS[1]))
    assert sync(chunk(folder, court="Northland"), 1) == (2, 0)
    assert (find("Vale"), len(find("Northland"))) == ([], 4)
    for years, run_number in (("ten", 3), ("eleven", 4)):
        edited = [PARAGRAPHS[0].replace("nine", years), *PARAGRAPHS[1:]]
        assert sync(chunk(folder, edited, court="Northland"), 2) == (run_number, 1)


@pytest.mark.servers
def test_qdrant(tmp_path, monkeypatch, minilm):
    snippet = run_snippet("qdrant_client")
    monkeypatch.chdir(tmp_path)
    client = pytest.importorskip("qdrant_client").QdrantClient(":memory:")

    def stored_ids():
        return {point.id for point in client.scroll("law", limit=99)[0]}

    check_store(snippet, (client, "law"), stored_ids, tmp_path, minilm)


@pytest.mark.servers
def test_postgresql(tmp_path, monkeypatch, minilm, postgres):
    snippet = run_snippet("pgvector")
    monkeypatch.chdir(tmp_path)

    def stored_ids():
        return {chunk_id for (chunk_id,) in postgres.execute("SELECT chunk_id::text FROM chunks")}

    check_store(snippet, (postgres,), stored_ids, tmp_path, minilm)
