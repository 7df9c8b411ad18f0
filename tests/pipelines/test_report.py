"""What a run says of itself."""

import json
from datetime import datetime

import pytest

from lexchunk import LexchunkError
from lexchunk.pipelines.commit.lock import Lock
from lexchunk.storage import open_storage
from tests.pipelines.support import InProcess, run, text_on
from tests.readers.pdf.building import line, pdf


def reports(folder):
    return json.loads((folder / "report.json").read_text()), (folder / "report.html").read_text()


def interrupt(task):
    raise KeyboardInterrupt


@pytest.fixture
def committed(src, out):
    for name in "ab":
        (src / f"{name}.txt").write_text(text_on(name))
    run(src, out)
    (src / "b.txt").write_text(text_on("an edit"))


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ({"metadata": "no-such.csv"}, "refused", "no metadata file"),
        ({"max_error_rate": 0.1}, "refused", "bad.pdf"),
        ({"runner": InProcess(interrupt)}, "failed", "interrupted"),
    ],
)
def test_a_run_that_commits_nothing_says_so_in_the_report(committed, src, out, options, status, cause):
    (src / "bad.pdf").write_text("%PDF-1.7 and no more")
    with pytest.raises((LexchunkError, KeyboardInterrupt)):
        run(src, out, **options)
    report, page = reports(out)
    assert (report["status"], report["inputs"], report["run"], report["documents"]) == (status, [str(src)], 1, 2)
    assert datetime.fromisoformat(report["started_at"]) <= datetime.fromisoformat(report["finished_at"])
    assert cause in report["summary"] and cause in page and "still holds run 1" in page
    assert reports(out / "_lexchunk")[0]["status"] == "committed"
    run(src, out)
    report, page = reports(out)
    assert (report["status"], report["failed"]) == ("committed", 1)
    assert report["started_at"] in page and str(src) in page


def test_a_run_that_is_turned_away_leaves_the_report_to_the_one_that_holds_the_lock(committed, src, out):
    before = reports(out)
    for inputs in (src, src / "nothing"):
        with Lock(open_storage(out), "first"), pytest.raises(LexchunkError):
            run(inputs, out)
    assert reports(out) == before


def test_equal_documents_are_listed_on_every_run(src, out):
    for name, text in {"a.txt": text_on(1), "b.html": f"<p>{text_on(1)}</p>", "c.txt": text_on(2)}.items():
        (src / name).write_text(text)
    for name in ("empty.txt", "void.txt"):
        (src / name).write_text("")
    for _ in range(2):
        report = run(src, out, unit_mb=0.001)
        assert report["equal_documents"] == {"count": 1, "first": [{"count": 2, "first": ["a.txt", "b.html"]}]}
        assert [entry["doc_id"] for entry in report["review"] if "no chunk" in entry["reason"]] == [
            "empty.txt",
            "void.txt",
        ]
    assert "a.txt · b.html" in reports(out)[1]


def test_unread_pages_are_counted_in_files_that_failed_too(src, out):
    scan = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
    (src / "scan.pdf").write_bytes(pdf(scan, scan, scan))
    (src / "part.pdf").write_bytes(pdf(line("The motion to dismiss is denied.", 700), scan))
    report = run(src, out)
    assert report["counts"]["scanned_pages"] == 4
    assert [entry["doc_id"] for entry in report["review"]] == ["scan.pdf", "part.pdf"]
    assert "1 page could not be read" in report["review"][1]["reason"]
