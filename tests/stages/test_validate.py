import pytest

from lexchunk import Config, chunk_text
from tests.samples import FILE, PLAN, chunks, removed, texts

SPLICED = "It was fast-paced and it involved Under the terms of the Plan..."


@pytest.mark.parametrize(
    ("text", "issues"),
    [
        (PLAN, ()),
        (f"and so on. {PLAN}", ("bad_start",)),
        (f"“; and so on.” {PLAN}", ("bad_start",)),
        (f"(a) and so on. {PLAN}", ()),
        (f"{PLAN} It paid nothing", ("bad_end",)),
        (f"{PLAN} It was paid to", ("bad_end", "incomplete_sentence")),
        (f"{PLAN} That is what he agreed to.", ()),
        (f"{PLAN} He said “no.”12", ()),
        (f"{PLAN} It pays these:", ()),
        (f"(b) {PLAN[:-1]}; or", ()),
        (f"{PLAN} 契約は終了した。", ()),
        (f"{PLAN} {SPLICED}", ("incomplete_sentence",)),
        (f"{PLAN} It was sent to Tidewater Supply.", ()),
        (f"{PLAN} See Leval, Judging Under the Constitution.", ()),
        ("We affirm.", ("too_short",)),
    ],
)
def test_issues(text, issues):
    assert [chunk.issues for chunk in chunks(text)] == [issues]


def test_a_header_wrapped_over_two_lines_is_reported_and_under_strict_removed():
    text = (
        f"No. 31-4410   Marsh v. Tidewater   Page 2\n\n{PLAN} It paid No. 31-4410\nMarsh v. Tidewater nothing. {FILE}"
    )
    assert chunks(text)[0].issues == ("embedded_header",)
    assert texts(text, strict=True) == [PLAN]


def test_strict_trims_to_whole_sentences_and_records_what_went():
    kept = "The job of a network analyst at the company called for a great deal of technical expertise."
    text = f"and so on. {kept} {SPLICED}"
    assert texts(text, strict=True) == [kept]
    assert removed(text, strict=True) == [("bad_start", "and so on."), ("incomplete_sentence", SPLICED)]


def test_strict_drops_what_is_then_too_short():
    document = chunk_text("We affirm. It was paid to", Config(strict=True))
    assert document.chunks == ()
    assert [(r.reason, r.text) for r in document.removed] == [
        ("too_short", "We affirm."),
        ("bad_end", "It was paid to"),
    ]


def test_strict_removes_nothing_that_a_neighbouring_window_keeps():
    text = f"{PLAN} {SPLICED[:-2]} {FILE}"
    assert texts(text, strict=True, window=2, overlap=1) == [PLAN, f"{SPLICED[:-2]} {FILE}"]
    assert removed(text, strict=True, window=2, overlap=1) == []
