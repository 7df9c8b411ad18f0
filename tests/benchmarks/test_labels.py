from dataclasses import replace
from datetime import date

import pytest

import lexchunk
from benchmarks.labels import Examiner
from lexchunk.model.rows import Link
from tests.benchmarks.labelled import OTHER, SEAM

TEXT = f"{SEAM} {OTHER}"
PROBE = "a JURY heard the evidence over three days"


def verdict(kind, want, text=PROBE, source=TEXT, sections=(), fields=None, **columns):
    document = lexchunk.chunk_text(source)
    (chunk,) = document.chunks
    document = replace(document, chunks=(replace(chunk, **columns),), sections=tuple(sections), **fields or {})
    return Examiner(document).verdict({"kind": kind, "text": text, "want": want}).value


def section(*designation, title=None, start=0, end=10_000):
    return lexchunk.Section("document", "id", None, len(designation), None, title, designation, start, end)


@pytest.mark.parametrize(
    ("sections", "pinpoint", "expected"),
    [
        ([section("4.2"), section("4.2", "b", start=len(SEAM) + 1)], "§ 4.2", "right"),
        ([section("4", "2", "b", "i")], "§ 4", "right"),
        ([section("4.2", "b")], None, "silent"),
        ([section("4.2"), section("4.2", "b", end=len(SEAM) + 1)], "§ 4.2", "silent"),
        ([], None, "silent"),
        ([section("4.2", "a")], "§ 4.2(a)", "wrong"),
        ([section("5")], None, "wrong"),
    ],
)
def test_a_pinpoint_is_that_of_the_probes_own_first_letter(sections, pinpoint, expected):
    assert verdict("pinpoint", ["4.2", "b"], sections=sections, pinpoint=pinpoint) == expected


@pytest.mark.parametrize(
    ("path", "run_in", "expected"),
    [
        (("Part 1", "II. The Trial"), None, "right"),
        (("The Trial", "(a)"), None, "right"),
        (("The Trial", "(a) The tenant"), None, "right"),
        (("Part 1",), "The Trial", "right"),
        ((), None, "silent"),
        (("Part 1",), None, "wrong"),
        (("The Trial", "Page Footer"), None, "wrong"),
        (("TABLE OF CONTENTS", "The Trial"), None, "wrong"),
        ((f"The Trial {OTHER}",), None, "wrong"),
    ],
)
def test_a_heading_has_nothing_false_around_it(path, run_in, expected):
    assert verdict("heading", "the trial", sections=[section(title=run_in)], section_path=path) == expected


@pytest.mark.parametrize(
    ("kind", "want", "columns", "expected"),
    [
        ("page_label", "ii", {"page_label_start": "i", "page_label_end": "ii"}, "right"),
        ("page_label", "8", {"page_label_start": "7", "page_label_end": "9"}, "right"),
        ("page_label", "8", {"page_label_start": "7", "page_label_end": "90"}, "wrong"),
        ("page_label", "8", {}, "silent"),
        ("line", "2", {"line_start": 24, "line_end": 3, "page_start": 1, "page_end": 2}, "right"),
        ("line", "2", {"line_start": 3, "line_end": 6}, "wrong"),
        ("line", "2", {}, "silent"),
        ("footnote", "3", {"role": "footnote", "footnote_label": "3"}, "right"),
        ("footnote", "3", {}, "wrong"),
        ("note", None, {"role": "footnote"}, "right"),
        ("note", None, {}, "wrong"),
        ("body", None, {"role": "footnote"}, "wrong"),
        ("opinion_part", "dissent", {"opinion_part": "majority"}, "wrong"),
        ("opinion_part", "dissent", {"opinion_part": None}, "silent"),
        ("row", ["March", "Month of trial"], {"context": "Case | Month of trial"}, "right"),
        ("row", ["March", "Month of trial"], {}, "wrong"),
        ("absent", None, {}, "wrong"),
    ],
)
def test_a_chunks_columns(kind, want, columns, expected):
    assert verdict(kind, want, **columns) == expected


def test_only_a_label_may_be_judged_by_the_start_of_its_text():
    overrun = f"{OTHER} The tenant appealed."
    assert verdict("opinion_part", "dissent", overrun, opinion_part="dissent") == "right"
    assert [verdict(kind, None, overrun) for kind in ("whole", "body", "absent")] == ["wrong", "wrong", "right"]


def test_a_turn_inside_a_chunk_names_the_speaker():
    source = f"Yes, it was so. THE COURT: {OTHER}"
    assert verdict("speaker", "THE COURT", source=source, speaker="A") == "right"
    assert verdict("speaker", "THE COURT", "it was so", source=source, speaker="A") == "wrong"


@pytest.mark.parametrize(
    ("field", "value", "want", "expected"),
    [
        ("case_name", "AMES v. BOLT, INC.", "Jane Ames v. Bolt", "right"),
        ("case_name", "Ames v. Carr", "Ames v. Bolt", "wrong"),
        ("case_name", "Ames v. Bolt", None, "wrong"),
        ("case_name", None, None, "right"),
        ("court", "Court", "Supreme Court of Ohio", "silent"),
        ("court", None, "Supreme Court of Ohio", "silent"),
        ("docket_number", "No. 21-1043", "21-1043", "right"),
        ("docket_number", "21", "21-1043", "wrong"),
        ("title", "Lease", "Lease of the Old Mill and its Yard", "silent"),
        ("title", "Lease of the Old Mill and its Yard", "Lease", "wrong"),
        ("citation", "59 P.3d 1237 (2002)", "59 P.3d 1237", "right"),
        ("doc_type", "filing", "opinion", "wrong"),
        ("date_filed", date(2021, 3, 4), "2021-03-04", "right"),
    ],
)
def test_a_documents_fields(field, value, want, expected):
    assert verdict(field, want, fields={field: value}) == expected


def test_text_that_is_cited_by_page_has_no_pinpoint():
    assert verdict("pinpoint", [], sections=[section("4")], pinpoint=None) == "right"
    assert verdict("pinpoint", [], sections=[section("4")], pinpoint="§ 4") == "wrong"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (("Part 1", "II. The Trial"), "right"),
        (("Trial",), "right"),
        (("Ames v. Bolt", "Part 1", "The Trial", "(a) Verdict"), "right"),
        (("Part 1",), "silent"),
        ((), "silent"),
        (("The Trial", "Part 1"), "wrong"),
        (("II. The", "Trial"), "wrong"),
        (("Filed in March", "The Trial"), "wrong"),
    ],
)
def test_a_path_has_no_false_title(path, expected):
    headings = [{"text": text, "run_in": False} for text in ("PART 1", "II. The Trial")]
    want = {"path": headings, "title": "Ames v. Bolt", "openings": ["(a) Verdict. A jury heard the evidence"]}
    assert verdict("path", want, section_path=path) == expected


@pytest.mark.parametrize(
    ("target", "wanted", "expected"),
    [
        (("Article 4", "b"), ["4"], "right"),
        (("4",), ["4", "b"], "silent"),
        (None, ["4"], "silent"),
        (("5",), ["4"], "wrong"),
        (("4",), [], "wrong"),
        (None, [], "right"),
    ],
)
def test_a_link_leads_to_the_provision_or_nowhere(target, wanted, expected):
    at = TEXT.index("jury")
    links = [Link("section", at, at + 4, "id")] if target else []
    want = {"at": 1, "designation": wanted}
    assert verdict("link", want, sections=[section(*target or ())], links=links) == expected
