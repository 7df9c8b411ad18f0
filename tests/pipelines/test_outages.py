"""A store that goes down stops the run; a single file that fails, or memory that runs out, is tried again next time."""

import pytest

from lexchunk.storage import StorageError, StoreDown, open_storage, outages, remote
from tests.pipelines.servers import free_port
from tests.pipelines.support import InProcess, doc_ids, jsonl, reasons, records, rows, run, tables, text_on


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(remote, "PAUSES", (0,))
    outages.health_of.cache_clear()


def write_files(src, count, edition):
    for number in range(count):
        (src / f"{number}.txt").write_text(text_on(f"{edition} {number}"))


def failing(status, paths=""):
    return lambda request: (status, {}, b"") if request.command == "GET" and paths in request.path else None


@pytest.mark.parametrize("files", [3, 36])
@pytest.mark.parametrize("outage", ["errors", "errors on reading", "gone"])
def test_an_outage_commits_nothing(site, src, out, files, outage):
    write_files(src, files, "first")
    run(site.url, out)
    before = (out / "manifest.json").read_bytes()
    write_files(src, files, "the second")

    def go_down(task):
        site.answer = failing(503) if outage == "errors on reading" else lambda request: (503, {}, b"")
        site.requests.clear()
        if outage == "gone":
            site.stop()

    with pytest.raises(StoreDown, match="try again later"):
        run(site.url, out, runner=InProcess(go_down))
    assert (out / "manifest.json").read_bytes() == before
    assert len({request.path for request in site.requests}) < 25
    if outage != "gone":
        site.answer = lambda request: None
        assert run(site.url, out)["processed_documents"] == files


def test_a_server_that_is_down_at_the_start_is_no_deletion(out):
    with pytest.raises(StoreDown):
        run(f"http://127.0.0.1:{free_port()}/cases", out)


@pytest.mark.parametrize("status", [403, 500])
def test_one_file_that_fails_is_no_outage(site, src, out, status):
    write_files(src, 5, "first")
    site.answer = failing(status, "/2.txt")
    run(site.url, out)
    assert (len(doc_ids(out)), reasons(out)) == (4, ["unreadable"])
    site.answer = lambda request: None
    assert run(site.url, out)["processed_documents"] == 1


@pytest.mark.parametrize(
    ("protocol", "library"), [("s3", "s3fs"), ("gs", "gcsfs"), ("az", "adlfs"), ("http", "aiohttp")]
)
def test_a_store_that_never_answers_is_given_up(site, monkeypatch, protocol, library):
    pytest.importorskip(library)
    for name in ("SLOW_SECONDS", "ANSWER_SECONDS"):
        monkeypatch.setattr(outages, name, 1)
    site.answer = site.hang
    options = {
        "s3": {"endpoint_url": site.url},
        "gs": {"endpoint_url": site.url, "token": "anon", "project": "test-project"},
        "az": {"connection_string": f"AccountName=tests;AccountKey=a2V5;BlobEndpoint={site.url}/tests"},
    }
    with pytest.raises(StoreDown, match="down or out of reach"):
        open_storage(site.url if protocol == "http" else f"{protocol}://corpus/in", options).read("a.txt")


def test_a_slow_request_to_a_store_that_answers_is_waited_for(site, src, monkeypatch):
    monkeypatch.setattr(outages, "SLOW_SECONDS", 1)
    (src / "a.txt").write_text("late")

    def answer(request):
        if request.path == "/a.txt":
            site.stopped.wait()
        site.stopped.set()

    site.answer = answer
    assert open_storage(site.url).read("a.txt") == b"late"


def test_a_refusal_by_google_is_not_retried(site):
    pytest.importorskip("gcsfs")
    site.answer = failing(403)
    storage = open_storage("gs://corpus/in", {"endpoint_url": site.url, "token": "anon", "project": "test-project"})
    for number in range(5):
        with pytest.raises(StorageError, match="Forbidden") as raised:
            storage.read(f"{number}.txt")
        assert not isinstance(raised.value, StoreDown)
    assert len(site.requests) == 5


@pytest.mark.parametrize(
    "step",
    [
        "lexchunk.pipelines.work.fetching.read_records",
        "lexchunk.documents.parse_record",
        "lexchunk.transforms.stages.strip_headers",
        "lexchunk.pipelines.work.rows.to_tables",
    ],
)
def test_when_memory_runs_out_the_old_rows_stay_and_the_next_run_tries_again(src, out, tmp_path, monkeypatch, step):
    (src / "a.jsonl").write_bytes(jsonl(records("a", 3)))
    (src / "large.txt").write_text(text_on("costs"))
    run(src, out)
    before = rows(out, "chunks")
    (src / "large.txt").write_text(text_on("costs", "fees"))

    def run_out(*arguments):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(step, run_out)
        run(src, out)
    assert (reasons(out), rows(out, "chunks")) == (["out_of_memory"], before)
    assert run(src, out)["processed_documents"] == 1
    run(src, tmp_path / "fresh")
    assert tables(out) == tables(tmp_path / "fresh")


@pytest.mark.parametrize("code", ["KMS.DisabledException", "InvalidObjectState", "SomethingNew"])
def test_objects_that_s3_refuses_with_a_400_are_no_outage(site, code):
    pytest.importorskip("s3fs")
    site.answer = lambda request: (400, {}, f"<Error><Code>{code}</Code><Message>No key.</Message></Error>".encode())
    storage = open_storage("s3://corpus/in", {"endpoint_url": site.url})
    for number in range(5):
        with pytest.raises(StorageError) as raised:
            storage.read(f"{number}.txt")
        assert not isinstance(raised.value, StoreDown)
