"""Runs the snippets of docs/embedding.md and the guides as they stand."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from email.message import EmailMessage
from pathlib import Path

import pytest

import lexchunk
from benchmarks.minilm import MiniLM
from lexchunk.pipelines.cli import main
from tests.pipelines.servers import free_port, program
from tests.pipelines.support import run

DOCS = Path(__file__).parents[2] / "docs"
STANDING = "[2] The county has no standing to appeal, because the order under review cost it nothing at all."
PARAGRAPHS = [
    "[1] The owner bought the parcel in the spring and paid the tax on it for each of the next nine years.",
    f"{STANDING}\n\nIt lost no money and no power, and it points to no other harm that we could put right today.",
    "[3] The remaining arguments were not made below, and we do not consider them for the first time here.",
]
ORRIN = {"id": "orrin", "case_name": "Orrin v. Vale County", "citation": "59 P.3d 1237", "acl": "everyone"}
QUESTION = "May the local government challenge the ruling on appeal?"
LEASE = """# Lease

## 1. Definitions

1.1 "Rent" means the sum of nine hundred dollars a month, as it may be raised from time to time by agreement.

## 2. Payment

2.1 The tenant shall pay the Rent on the first day of each month, subject to Section 3.[^1]

## 3. Abatement

3.1 Nothing is payable for any period in which the premises cannot be used because of fire or flood.

3.2 The landlord shall repair such damage within ninety days of being told of it by the tenant in writing.

## 4. Notices

4.1 A notice must be in writing, and takes effect on the second working day after it is put in the post.

[^1]: Payment by standing order is preferred, but the landlord will also accept a cheque.
"""


def snippets(page, language="python"):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def chunk(folder, paragraphs=PARAGRAPHS, **corrections):
    """A judgment and two copies, of which one is sealed."""
    copies = [{"id": "copy", "title": "With\0NUL"}, {"id": "sealed", "acl": ["partners"]}]
    records = [ORRIN | corrections | {"text": "ANALYSIS\n\n" + "\n\n".join(paragraphs)}]
    records += [ORRIN | copy | {"text": "\n\n".join(PARAGRAPHS)} for copy in copies]
    (folder / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    run(folder / "in.jsonl", folder / "out", embed_context=True, doc_type="opinion", keep_fields=("acl",))
    return lexchunk.read_table(folder / "out", "chunks").to_pylist()


def run_snippet(package):
    pytest.importorskip(package)
    names = {}
    for code in snippets("embedding.md"):
        if package in code or "def payload" in code:
            exec(code, names)
    return names


def run_commands(block):
    for line in block.splitlines():
        assert main(shlex.split(line)[1:]) == 0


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
    assert len(snippets("embedding.md")) == 6


def test_langchain(rows):
    documents = {document.id: document for document in run_snippet("langchain_core")["documents"]}
    (row,) = (row for row in rows if (row["doc_id"], row["text"]) == ("orrin", STANDING))
    assert len(documents) == len(rows)
    assert documents[row["chunk_id"]].page_content == f"Orrin v. Vale County › ANALYSIS\n\n{STANDING}"
    wanted = {"cite_as": row["cite_as"], "metadata": {"acl": "everyone"}, "pinpoint": "¶ 2"}
    assert documents[row["chunk_id"]].metadata.items() >= wanted.items()


def test_llamaindex(rows):
    nodes = run_snippet("llama_index.core")["nodes"]
    assert [node.get_content("embed") for node in nodes] == [row["embed_text"] for row in rows]
    assert [(n.ref_doc_id, n.metadata["cite_as"]) for n in nodes] == [(row["doc_id"], row["cite_as"]) for row in rows]


def test_duckdb(rows):
    ((cite_as, text, copies),) = run_snippet("duckdb")["hits"]
    assert ("59 P.3d 1237" in cite_as, text, copies) == (True, STANDING, 2)


def test_a_payload_has_no_nul(rows):
    pytest.importorskip("pgvector")
    assert run_snippet("json")["payload"](rows[0] | {"title": "A\0B"})["title"] == "A B"


def check_store(snippet, store, stored_ids, folder, minilm):
    """Filter, revoke a permission, edit a paragraph, and resume a sync whose end was never recorded."""
    embedded = []

    def embed(texts):
        embedded.extend(texts)
        return minilm.embed(texts)

    def sync(rows, since):
        embedded.clear()
        since = snippet["sync"](*store, embed, since)
        assert stored_ids() == {row["chunk_id"] for row in rows}
        return since, len(embedded)

    def find(*groups):
        hits = snippet["find"](*store, minilm.embed, QUESTION, list(groups))
        assert all("59 P.3d 1237" in hit["cite_as"] and "page_label_start" in hit for hit, _ in hits)
        assert "partners" in groups or all(hit["doc_id"] != "sealed" for hit, _ in hits)
        return [(hit["text"], copies) for hit, copies in hits]

    assert sync(chunk(folder), 0) == (1, 12)
    assert (len(find("everyone")), find("everyone")[0], find("clerks")) == (4, (STANDING, 2), [])
    assert find("everyone", "partners")[0] == (STANDING, 3)
    assert sync(chunk(folder, acl=[]), 1) == (2, 0)
    assert find("everyone")[0] == (STANDING, 1)
    for years, run_number in (("ten", 3), ("eleven", 4)):
        edited = [PARAGRAPHS[0].replace("nine", years), *PARAGRAPHS[1:]]
        assert sync(chunk(folder, edited, acl=[]), 2) == (run_number, 1)


@pytest.fixture
def qdrant(tmp_path, monkeypatch):
    """Like a server in strict mode, it refuses a filter on a field that has no index."""
    client, indexed = pytest.importorskip("qdrant_client").QdrantClient(":memory:"), set()
    monkeypatch.chdir(tmp_path)
    client.create_payload_index = lambda collection, key, kind: indexed.add(key)

    def strict(method):
        def call(*arguments, **options):
            assert set(re.findall(r"key='([^']+)'", repr((arguments, options)))) <= indexed
            return method(*arguments, **options)

        return call

    for name in ("query_points_groups", "count", "scroll"):
        setattr(client, name, strict(getattr(client, name)))
    return client


@pytest.mark.servers
def test_qdrant(tmp_path, minilm, qdrant):
    def stored_ids():
        return {point.id for point in qdrant.scroll("law", limit=99)[0]}

    check_store(run_snippet("qdrant_client"), (qdrant, "law"), stored_ids, tmp_path, minilm)


@pytest.mark.servers
def test_postgresql(tmp_path, monkeypatch, minilm, postgres):
    snippet = run_snippet("pgvector")
    monkeypatch.chdir(tmp_path)

    def stored_ids():
        return {chunk_id for (chunk_id,) in postgres.execute("SELECT id::text FROM chunks")}

    check_store(snippet, (postgres,), stored_ids, tmp_path, minilm)


@pytest.mark.servers
def test_a_hit_comes_with_its_definitions_targets_and_notes(tmp_path, minilm, qdrant):
    snippet = run_snippet("qdrant_client")
    (tmp_path / "lease.md").write_text(LEASE)
    (tmp_path / "sheet.csv").write_text("doc_id,acl\n/,everyone\n")
    run(tmp_path / "lease.md", tmp_path / "out", metadata="sheet.csv")
    snippet["sync"](qdrant, "law", minilm.embed, 0)
    hits = {hit["text"][:3]: hit for hit, _ in snippet["find"](qdrant, "law", minilm.embed, "tenant", ["everyone"])}
    linked = snippet["linked"](qdrant, "law", hits["2.1"], ["everyone"])
    assert [row["text"][:3] for row in linked] == ["1.1", "3.1", "3.2", "Pay"]
    assert snippet["linked"](qdrant, "law", hits["2.1"], ["clerks"]) == []
    assert snippet["linked"](qdrant, "law", hits["3.2"], ["everyone"]) == []


@pytest.mark.servers
def test_the_nightly_guide(tmp_path, minilm, qdrant, capsys):
    advice = EmailMessage()
    advice["From"] = "ann@example.com"
    advice.set_content("Our advice is attached.")
    advice.add_attachment("The rent is due, but we advise withholding it.", filename="advice.txt")
    files = {
        "precedents/lease.md": LEASE,
        "acme/lease.md": LEASE,
        "new/lease.md": LEASE,
        "acme/advice.eml": str(advice),
    }
    for name, text in files.items():
        (tmp_path / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "docs" / name).write_text(text)
    page, names = "guides/nightly.md", run_snippet("qdrant_client") | {"client": qdrant, "embed": minilm.embed}
    (rows,) = snippets(page, "json")
    for permissions, copies in ((rows, 2), (rows.replace('"acme-team", ', ""), 1)):
        (tmp_path / "permissions.jsonl").write_text(permissions)
        run_commands(*snippets(page, "sh"))
        capsys.readouterr()
        exec("".join(snippets(page)), names)
        shown = capsys.readouterr().out
        assert f"§ 2.1 ({copies} found): 2.1 The tenant shall pay" in shown
        assert "withholding" not in shown


def test_the_guide_to_checking(tmp_path, monkeypatch, examples, capsys):
    monkeypatch.chdir(tmp_path)
    (shutil.copytree(examples, tmp_path / "examples") / "blank.txt").write_text("")
    run_commands("".join(snippets("guides/checking.md", "sh")))
    exec(*snippets("guides/checking.md"), {})
    shown = capsys.readouterr().out
    assert "OK: " in shown and "lexchunk show out --chunk" in shown
    (tmp_path / "view.html").unlink()
    run_commands(shown.partition("blank.txt it gave no chunk ")[2].splitlines()[0])
    assert (tmp_path / "view.html").exists()
