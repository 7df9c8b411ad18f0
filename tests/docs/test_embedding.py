"""Runs the snippets of docs/embedding.md as they stand in the page."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import lexchunk

PAGE = (Path(__file__).parents[2] / "docs/embedding.md").read_text(encoding="utf-8")
STANDING = "The county has no standing to appeal, because the order under review cost it nothing at all."
PARAGRAPHS = [
    "The owner bought the parcel in the spring and paid the tax on it for each of the next nine years.",
    STANDING,
    "The remaining arguments were not made below, and we do not consider them for the first time here.",
]


def chunk(folder, paragraphs):
    (folder / "in").mkdir(exist_ok=True)
    (folder / "in/order.md").write_text("# Analysis\n\n" + "\n\n".join(paragraphs))
    command = [sys.executable, "-m", "lexchunk", "run", "in", "--output", "out", "--embed-context", "--workers", "1"]
    subprocess.run(command, cwd=folder, check=True)
    return lexchunk.read_table(folder / "out", "chunks").to_pylist()


def run_snippet(package):
    pytest.importorskip(package)
    (code,) = (code for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL) if package in code)
    names = {}
    exec(code, names)
    return names


@pytest.fixture(scope="module")
def chunked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handoff")
    return folder, chunk(folder, PARAGRAPHS)


@pytest.fixture
def rows(chunked, monkeypatch):
    monkeypatch.chdir(chunked[0])
    return chunked[1]


def test_each_snippet_has_a_test_below():
    assert PAGE.count("```python") == 4


def test_langchain(rows):
    documents = run_snippet("langchain_core")["documents"]
    assert [document.id for document in documents] == [row["chunk_id"] for row in rows]
    assert documents[1].page_content == f"Analysis\n\n{STANDING}"
    assert documents[1].metadata["section_path"] == ["Analysis"]


def test_llamaindex(rows):
    nodes = run_snippet("llama_index.core")["nodes"]
    assert [node.get_content("embed") for node in nodes] == [row["embed_text"] for row in rows]
    assert {node.ref_doc_id for node in nodes} == {"order.md"}


def test_duckdb(rows):
    assert run_snippet("duckdb")["hits"] == [(None, None, "Analysis", STANDING)]


def test_a_vector_store_follows_the_changes_and_embeds_only_new_text(tmp_path, monkeypatch):
    snippet = run_snippet("qdrant_client")
    from qdrant_client import QdrantClient, models

    monkeypatch.chdir(tmp_path)
    client = QdrantClient(":memory:")
    client.create_collection("law", models.VectorParams(size=2, distance="Dot"))
    embedded = []

    def embed(texts):
        embedded.extend(texts)
        return [[len(text), 1.0] for text in texts]

    since = 0
    for paragraphs in (PARAGRAPHS, [PARAGRAPHS[0].replace("nine", "eleven"), *PARAGRAPHS[1:]]):
        rows = chunk(tmp_path, paragraphs)
        since = snippet["sync"](client, "law", embed, since)
        stored = {point.id: point.payload for point in client.scroll("law")[0]}
        assert stored == {row["chunk_id"]: {key: row[key] for key in snippet["KEEP"]} for row in rows}
    assert (since, len(embedded)) == (2, 4)
