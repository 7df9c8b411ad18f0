import json
import random
import shlex
import subprocess
import sys
from dataclasses import replace

import pyarrow as pa

import lexchunk
from lexchunk.model.issues import SEVERITY
from lexchunk.model.rows import Failure
from lexchunk.report.render import build_report, render_html
from lexchunk.report.validation import MEANINGS
from lexchunk.tables.digest import Digest
from lexchunk.tables.scan import digest_of
from tests.report.rows import chunk, document, tables


def corpus(size, seed=0):
    rng = random.Random(seed)
    return [
        document(
            doc_id,
            [
                chunk(
                    "é" * rng.randint(1, 3000),
                    doc_id,
                    type=rng.choice(["single_paragraph", "paragraph_chunk"]),
                    sentence_count=rng.randint(1, 50),
                    is_buffered=rng.random() < 0.3,
                    overlap_with=rng.choice([None, "x"]),
                    issues=tuple(rng.sample(list(SEVERITY), rng.randint(0, 2))),
                )
                for _ in range(rng.randint(0, 6))
            ],
            [(f"Header {rng.choice('ABC')} {page}", "running_header") for page in range(rng.randint(0, 4))],
        )
        for doc_id in (f"doc-{seed}-{number}" for number in range(size))
    ]


def test_the_summary_line_counts_by_severity():
    chunks = [chunk("a", issues=("bad_start", "too_short")), chunk("b"), chunk("c", issues=("bad_end",))]
    report = lexchunk.validation_report(iter(chunks))
    assert str(report) == "3 issues found in 3 chunks (1 critical, 1 high, 1 medium)"
    assert not report.is_valid
    assert [(i.code, i.severity, i.chunk_id) for i in report.issues][2] == ("bad_end", "high", chunks[2].chunk_id)


def test_clean_chunks_are_valid():
    report = lexchunk.validation_report([chunk("a")] * 42)
    assert report.is_valid
    assert str(report) == "0 issues found in 42 chunks (0 critical, 0 high, 0 medium)"


def test_every_issue_is_explained():
    assert MEANINGS.keys() == SEVERITY.keys()


def test_chunk_stats():
    second = chunk("a" * 15, type="paragraph_chunk", sentence_count=4, is_buffered=True, overlap_with="x")
    assert lexchunk.chunk_stats([chunk("a" * 10), second]) == {
        "total_chunks": 2,
        "average_chars": 12.5,
        "by_type": {"paragraph_chunk": 1, "single_paragraph": 1},
        "buffered_chunks": 1,
        "unbuffered_chunks": 1,
        "average_sentences": 2.5,
        "overlapping_chunks": 1,
    }
    assert lexchunk.chunk_stats([])["average_chars"] == 0


def test_the_library_and_the_page_need_no_pyarrow():
    code = "import sys, lexchunk.report.render; sys.exit('pyarrow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_report_json_agrees_with_the_library():
    documents = corpus(40)
    chunks = [row for doc in documents for row in doc.chunks]
    report = build_report(digest_of(tables(documents)), {"window": 8}, {"processed_documents": 7})
    assert report["summary"] == str(lexchunk.validation_report(chunks))
    assert report["stats"] == {**lexchunk.chunk_stats(chunks), "settings": {"window": 8}}
    assert (report["documents"], report["chunks"], report["processed_documents"]) == (40, len(chunks), 7)
    assert report["removed"] == {"running_header": sum(len(row.text) for doc in documents for row in doc.removed)}
    assert report["chunks_with_issues"] == sum(bool(row.issues) for row in chunks)


def test_merged_parts_equal_the_whole_in_any_order():
    documents = corpus(60)
    failures = [Failure(f"f{number}", None, None, "bad_json", "No.") for number in range(60)]
    parts = [tables(documents[at : at + 7], failures[at : at + 7]) for at in range(0, 60, 7)]
    whole = digest_of(tables(documents, failures)).to_bytes()
    for seed in range(3):
        random.Random(seed).shuffle(parts)
        stored = [Digest.from_bytes(digest_of(part).to_bytes()) for part in parts]
        assert Digest.merge(stored).to_bytes() == whole
    joined = {name: pa.concat_tables(part[name] for part in parts) for name in parts[0]}
    assert digest_of(joined).to_bytes() == whole


def test_removed_lines_that_differ_in_numbers_or_spacing_count_as_one():
    removed = [("Page 1  of 12", "page_number"), (" Page 10 of\n12", "page_number"), ("- 3 -", "page_number")]
    digest = digest_of(tables([document("a", removed=removed)]))
    assert digest.lines == {"page_number": {"Page # of #": 2, "- # -": 1}}


def test_the_review_queue_gives_failures_then_empty_documents_then_the_least_certain():
    prose = "The tenant shall pay the rent on the first day of each month, and keep the roof in repair. " * 3

    def sample(doc_id, removed=(), confidence=0.99):
        return replace(
            document(doc_id, [chunk("x" * 3000, doc_id, issues=("too_short",))], removed), confidence=confidence
        )

    documents = [
        sample("-it's lost", [(prose, "running_header")]),
        sample("unsure", confidence=0.4),
        sample("indexed", [("abandon 12:4 able 3:1 about 7:7 " * 99, "index"), (prose, "struck")]),
        sample("stamped", [(f"{prose} Page {page}", "running_footer") for page in range(3)]),
        document("blank"),
    ]
    failures = [
        Failure("z.pdf", None, "z.pdf", "corrupt", "Fetch it."),
        Failure("a", "line 1", "1", "duplicate_id", ""),
    ]
    queue = build_report(digest_of(tables(documents, failures)), {}, {}, "my out")["review"]
    assert [(entry["doc_id"], entry["reason"]) for entry in queue] == [
        ("z.pdf", "corrupt: Fetch it."),
        ("blank", "it gave no chunk"),
        ("unsure", "confidence in its headings and text is 0.40"),
        ("-it's lost", "273 removed characters read as prose"),
    ]
    assert shlex.split(queue[-1]["command"])[:4] == ["lexchunk", "show", "my out", "--doc=-it's lost"]


def test_the_report_names_scanned_files_and_counts_failures_apart_from_duplicates():
    reasons = ["needs_ocr", "duplicate_id", "duplicate_id"]
    rows = tables([], [Failure("scan.pdf", None, None, r, "") for r in reasons])
    digest = digest_of(rows)
    report = build_report(digest, {}, {"warnings": {"scanned_files": {"count": 2, "first": ["brief.pdf", "scan.pdf"]}}})
    page = render_html(digest, report)
    assert "<b>1 file or record failed</b> · 2 duplicates replaced · 0 issues" in page
    assert "no text in 2 files" in page and "<li><code>brief.pdf</code></li><li><code>scan.pdf</code></li>" in page


def test_the_digest_and_page_stay_small():
    long = "w" * 100_000
    extremes = [document(long, [chunk(long, long, issues=("bad_end",))], [(long, "caption")])]
    failures = [Failure(f"{long}{number}", long, long, "bad_json", long) for number in range(30)]
    digest = Digest.merge([digest_of(tables(corpus(500))), digest_of(tables(extremes, failures))])
    assert len(json.dumps(vars(digest), ensure_ascii=False)) < 50_000
    assert len(render_html(digest, build_report(digest, {}, {}))) < 80_000


def test_an_empty_output_has_a_report():
    assert digest_of({}) == digest_of(tables([])) == Digest.merge([]) == Digest()
    report = build_report(Digest(), {}, {})
    assert (report["documents"], report["chunks"], report["errors"], report["issues"]) == (0, 0, 0, {})
    assert "There are no chunks." in render_html(Digest(), report)
