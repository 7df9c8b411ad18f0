"""Inputs on a web server."""

import gzip
import json
import re

import pytest

from lexchunk import Config, chunk_file
from lexchunk.storage import open_storage, remote
from tests.pipelines.support import doc_ids, jsonl, reasons, records, run, tables, text_on

TEXT = text_on(*"abcdefghij")


@pytest.fixture
def cases(src):
    (src / "cases/2024").mkdir(parents=True)
    (src / "cases/a.txt").write_text(TEXT)
    (src / "cases/2024/b.txt").write_text(text_on("fees"))
    (src / "cases/2024/many.jsonl").write_bytes(jsonl(records("m", 40)))
    return src / "cases"


def with_ranges(src, *, compress=False):
    def answer(request):
        if not (file := src / request.path.lstrip("/")).is_file():
            return None
        data, headers = file.read_bytes(), {"ETag": "1"}
        if compress and "gzip" in request.headers["Accept-Encoding"]:
            data, headers["Content-Encoding"] = gzip.compress(data), "gzip"
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d+)", request.headers.get("Range", "")):
            return 206, headers, data[int(wanted[1]) : int(wanted[2]) + 1]
        return 200, headers, data

    return answer


@pytest.mark.parametrize("server", ["plain", "ranges", "ranges and compression"])
@pytest.mark.parametrize("folder", ["cases", "cases/"])
def test_a_folder_gives_its_files_and_not_its_index_page(site, src, cases, out, tmp_path, monkeypatch, server, folder):
    monkeypatch.setattr(remote, "BLOCK_BYTES", 500)
    if server != "plain":
        site.answer = with_ranges(src, compress="compression" in server)
    run(f"{site.url}/{folder}", out, unit_mb=0.003)
    run(cases, tmp_path / "local")
    assert tables(out, without=["source"]) == tables(tmp_path / "local", without=["source"])
    assert open_storage(f"{site.url}/cases").has_ranges("a.txt") == (server != "plain")
    assert run(f"{site.url}/{folder}", out)["processed_documents"] == 0


@pytest.mark.parametrize(
    ("pattern", "found"),
    [("cases/*.txt", ["a.txt"]), ("cases/**/*.txt", ["2024/b.txt", "a.txt"]), ("*/a.txt", ["cases/a.txt"])],
)
def test_a_glob(site, cases, out, pattern, found):
    run(f"{site.url}/{pattern}", out)
    assert (doc_ids(out), reasons(out)) == (found, [])


def test_an_index_pages_other_links_are_no_files(site, cases, out):
    links = ["?C=N;O=D", "#top", "../", "../other.txt", "mailto:clerk", "./a.txt", "a.txt", "/cases/a.txt", "/"]
    (cases / "index.html").write_text("".join(f'<a href="{link}">link</a>' for link in links))
    run(f"{site.url}/cases/", out)
    assert (doc_ids(out), reasons(out)) == (["a.txt"], [])


def test_a_page_that_lists_nothing_is_a_document_though_it_ends_in_a_slash(site, src, out):
    (src / "opinion").mkdir()
    (src / "opinion/index.html").write_text(f'<html><p>{TEXT}</p><a href="/about">About</a></html>')
    run(f"{site.url}/opinion/", out)
    assert (doc_ids(out), reasons(out)) == (["opinion"], [])


def test_a_file_that_is_always_sent_compressed(site):
    site.answer = lambda request: (200, {"Content-Encoding": "gzip"}, gzip.compress(TEXT.encode()))
    (document,) = chunk_file(f"{site.url}/a.txt?signature=secret")
    assert (document.text, document.source) == (TEXT, f"{site.url}/a.txt")


@pytest.mark.parametrize("block", [100, 1 << 20], ids=["large", "small"])
def test_an_object_that_google_decompresses_as_it_sends_it(site, out, monkeypatch, block):
    """The emulator doesn't do this. Like Google, this server lists the stored size and ignores ranges."""
    pytest.importorskip("gcsfs")
    monkeypatch.setattr(remote, "BLOCK_BYTES", block)
    stored = gzip.compress(jsonl(records("a", 60)))
    about = {"kind": "storage#object", "name": "a.jsonl", "size": str(len(stored)), "generation": "1"}

    def answer(request):
        if "alt=media" in request.path:
            return 200, {"Content-Encoding": "gzip"}, stored
        body = {**about, "contentEncoding": "gzip"} if "/o/" in request.path else {"kind": "storage#objects"}
        return 200, {"Content-Type": "application/json"}, json.dumps(body).encode()

    site.answer, options = answer, {"token": "anon", "endpoint_url": site.url, "project": "test-project"}
    assert run("gs://corpus/a.jsonl", out, storage_options=options, unit_mb=0.0015)["documents"] == 60
    assert len(list(chunk_file("gs://corpus/a.jsonl", Config(storage_options=options)))) == 60
