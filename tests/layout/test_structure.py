"""Paragraphs, sections, captions and opinion parts."""

from datetime import date

import pytest

from lexchunk import Config, chunk_text
from lexchunk.chunking import chunk_document
from lexchunk.model.source import Mark, SourceDocument
from tests.samples import FILE, PLAN, REVIEW, chunks, texts, wrap

PARAGRAPHS = [f"{PLAN} {FILE} {REVIEW}", f"{FILE} {REVIEW} {PLAN}", f"{REVIEW} {PLAN} {FILE}"]


@pytest.mark.parametrize(
    ("first", "spacing", "between"),
    [(5, 0, "\n"), (0, 0, "\n\n"), (5, 1, "\n\n"), (0, 1, "\n\n\n\n"), (5, 0, "\n\f")],
)
def test_paragraphs_in_wrapped_text(first, spacing, between):
    assert texts(between.join(wrap(text, first=first, spacing=spacing) for text in PARAGRAPHS)) == PARAGRAPHS


@pytest.mark.parametrize("between", ["\n", "\n\n", "    "])
def test_paragraphs_that_are_one_line_each_or_run_together(between):
    assert texts(between.join(PARAGRAPHS)) == PARAGRAPHS


def test_a_wide_gap_does_not_part_a_run_in_label_from_its_title():
    text = f"ARTICLE 1 Terms   Section 1.01.    Benefits. {PLAN} {FILE}   Section 1.02.    Review. {REVIEW} {FILE}"
    assert [chunk.pinpoint for chunk in chunks(text, doc_type="contract")] == ["§ 1.01", "§ 1.02"]


def test_a_block_quotation_stays_with_its_lead_in_and_its_source():
    lead_in, source = f"{PLAN} {FILE} The policy says this:", "Id. at 276."
    text = "\n\n".join(
        [wrap(lead_in, spacing=1), wrap(REVIEW, 10, 10, width=56), source, wrap(PARAGRAPHS[1], spacing=1)]
    )
    assert texts(text) == [f"{lead_in} {REVIEW} {source}", PARAGRAPHS[1]]


def paths(*blocks):
    return [" › ".join(chunk.section_path) for chunk in chunks("\n\n".join(block or PLAN for block in blocks))]


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        (
            ["II. ANALYSIS", "A. Standing", "", "1. Injury", "", "B. Merits", "", "III. CONCLUSION", ""],
            [
                "II. ANALYSIS › A. Standing",
                "II. ANALYSIS › A. Standing › 1. Injury",
                "II. ANALYSIS › B. Merits",
                "III. CONCLUSION",
            ],
        ),
        (
            ["ARTICLE IV", f"4.2 Remedies. {PLAN}", f"4.3 {FILE}", "ARTICLE V", "TERM", ""],
            ["ARTICLE IV › 4.2 Remedies", "ARTICLE IV", "ARTICLE V TERM"],
        ),
        (
            ["PART 1004—MORTGAGES", "§ 1004.1 Authority and scope.", "", "§ 1004.2 Definitions.", ""],
            ["PART 1004—MORTGAGES › § 1004.1 Authority and scope.", "PART 1004—MORTGAGES › § 1004.2 Definitions."],
        ),
        (["# Plan", "## Who is covered", "", "# Claims", ""], ["Plan › Who is covered", "Claims"]),
        (
            ["F. Fees", "", "G. Costs", "", "H. Waiver", "", "I. Laches", ""],
            ["F. Fees", "G. Costs", "H. Waiver", "I. Laches"],
        ),
        (["Article 11 Term", "", f"12.1 Secrecy. {PLAN}"], ["Article 11 Term", "12.1 Secrecy"]),
        (["ANALYSIS", "Standard of Review", "", "CONCLUSION", ""], ["ANALYSIS › Standard of Review", "CONCLUSION"]),
        (["1. Term", "", "TAKE NOTE", "", "2. Fees", ""], ["1. Term", "1. Term › TAKE NOTE", "2. Fees"]),
        (
            ["The Evidence", "", "(2) Admission by Party", "", "The Sentence", ""],
            ["The Evidence"] * 2 + ["The Sentence"],
        ),
    ],
)
def test_section_paths(blocks, expected):
    assert paths(*blocks) == expected


@pytest.mark.parametrize("heading", ["     a. Particular social groups", " " * 30 + "a"])
def test_a_lower_case_heading_in_wrapped_text(heading):
    found = chunks("\n".join([wrap(PARAGRAPHS[0]), heading, wrap(PARAGRAPHS[1])]))
    assert [(chunk.text, chunk.section_path) for chunk in found] == [
        (PARAGRAPHS[0], ()),
        (PARAGRAPHS[1], (heading.strip(),)),
    ]


def test_a_long_centred_heading_is_one_title():
    title = ["  MOTION TO STAY BRIEFING PENDING DECISION IN THE CASE OF", "                    ALDER AND BIRCH"]
    assert chunks("\n\n".join([wrap(PARAGRAPHS[0]), "\n".join(title), wrap(PARAGRAPHS[1])]))[1].section_path == (
        " ".join(" ".join(title).split()),
    )


def test_a_heading_with_no_text_under_it_stays_a_chunk():
    found = chunks(f"ARTICLE I\n\n1.1 Reserved\n\n1.2 Term\n\n{PLAN}\n\nEXHIBIT A")
    assert [(chunk.text, chunk.section_path) for chunk in found] == [
        ("1.1 Reserved", ("ARTICLE I",)),
        (PLAN, ("ARTICLE I", "1.2 Term")),
        ("EXHIBIT A", ()),
    ]


@pytest.mark.parametrize(
    "text",
    [
        wrap(f"{PLAN} {FILE}")
        + "\n"
        + wrap(f"Under the Equal Protection Clause of the Fourteenth Federal Amendment, {REVIEW}"),
        f"{PLAN}\n\nS. Rep. No. 438, at 29. {FILE}",
        f"{PLAN}\n\nQ. Did you sign it?\n\nA. Yes.\n\n{FILE}",
        f"{PLAN}\n\nDeveloped Property\n\nshall mean all that the seller makes. {FILE}",
    ],
)
def test_text_that_only_looks_like_a_heading(text):
    assert {chunk.section_path for chunk in chunks(text)} == {()}


def test_a_table_of_contents_is_in_no_chunk_and_a_signature_block_is_one():
    contents = "\n".join(f"ARTICLE {n}\n{n}.1 Some Terms ........ {n}" for n in range(1, 7))
    signature = (
        "ACME HOLDINGS\n\nBy: /s/ A. Signer\n\nName: A. Signer\n\nTitle: President\n\nBIRCH SUPPLY\n\nBy: /s/ B. Signer"
    )
    found = chunks(f"TABLE OF CONTENTS\n\n{contents}\n\nARTICLE 1\n\n{PARAGRAPHS[0]}\n\n{signature}")
    assert [chunk.section_path for chunk in found] == [("ARTICLE 1",), ()]
    assert found[1].text == " ".join(signature.split())


CAPTION = """\
          IN THE UNITED STATES DISTRICT COURT
            FOR THE DISTRICT OF EXAMPLE

LARKSPUR ORCHARDS, INC.,        )
     Plaintiff,                 )
v.                              )      Case No. 1:31-cv-00613
TIDEWATER COLD STORAGE CO.,     )
     Defendant.                 )

     Argued: January 8, 2031        Decided: March 3, 2031

"""


def test_the_caption_becomes_fields_and_its_parties_one_chunk():
    document = chunk_text(CAPTION + wrap(PARAGRAPHS[0]))
    assert (document.court, document.docket_number, document.case_name, document.date_filed) == (
        "UNITED STATES DISTRICT COURT FOR THE DISTRICT OF EXAMPLE",
        "1:31-cv-00613",
        "LARKSPUR ORCHARDS, INC. v. TIDEWATER COLD STORAGE CO.",
        date(2031, 3, 3),
    )
    assert [chunk.text for chunk in document.chunks] == [
        "LARKSPUR ORCHARDS, INC., Plaintiff, v. Case No. 1:31-cv-00613 TIDEWATER COLD STORAGE CO., Defendant.",
        PARAGRAPHS[0],
    ]


def test_an_input_field_beats_the_caption():
    source = SourceDocument("a", CAPTION + PLAN, date_filed=date(2032, 1, 1), opinion_part="dissent")
    document = chunk_document(source, Config())
    assert (document.date_filed, document.docket_number) == (date(2032, 1, 1), "1:31-cv-00613")
    assert {chunk.opinion_part for chunk in document.chunks} == {"dissent"}


@pytest.mark.parametrize(
    ("opening", "part"),
    [
        ("COLE, Circuit Judge, concurring.", "concurrence"),
        ("COLE, Senior Circuit Judge (dissenting).", "dissent"),
        ("Cole, J., concurring in part and dissenting in part:", "dissent"),
        ("JUSTICE COLE, with whom JUSTICE LANE joins, dissenting.", "dissent"),
        ("As Judge Cole said, dissenting in Alder, it is so.", "majority"),
        ("See Alder, at 5 (Cole, J., dissenting).", "majority"),
    ],
)
def test_opening_lines_start_a_part_and_end_the_sections(opening, part):
    last = chunks(f"PER CURIAM. {PLAN}\n\nII. ANALYSIS\n\n{FILE}\n\n{opening} {REVIEW}")[-1]
    assert (last.opinion_part, last.section_path) == (part, ("II. ANALYSIS",) if part == "majority" else ())


def test_a_signature_opens_nothing_and_a_contract_has_no_parts():
    assert {c.opinion_part for c in chunks("\n\n".join([*PARAGRAPHS * 9, "LANE, District Judge.", PLAN]))} == {None}


def test_running_headers_name_the_part_and_each_part_counts_its_own_pages():
    pages = [(1, "Syllabus"), (1, "Opinion of the Court"), (2, "Opinion of the Court"), (1, "COLE, J., dissenting")]
    text = "".join(
        f"     Cite as: 999 U. S. ____ (2031)      {number}\n\n          {head}\n\n{wrap(body)}\n\f"
        for (number, head), body in zip(pages, [PLAN, FILE, REVIEW, f"Not so. {PLAN}"], strict=True)
    )
    assert [(c.page_start, c.page_label_start, c.opinion_part) for c in chunks(text)] == [
        (1, "1", "syllabus"),
        (2, "1", "majority"),
        (3, "2", "majority"),
        (4, "1", "dissent"),
    ]


def test_declared_structure_is_used_and_an_endnote_takes_its_markers_page():
    blocks = ["lower-case title", f"*430 {PLAN}1", "Part two", f"*431 {FILE}", f"1 {REVIEW}"]
    text, marks = "\n\n".join(blocks), []
    for block, kind in zip(blocks, ["heading", "paragraph", "heading", "paragraph", "paragraph"], strict=True):
        start = text.index(block)
        marks.append(Mark(kind, start, start + len(block), level=1))
        marks += [Mark("page", start, start + 4, block[1:4])] * (block[0] == "*")
    marks.append(Mark("footnote", text.index(blocks[-1]), len(text), "1"))
    found = chunk_document(SourceDocument("a", text, marks=tuple(marks)), Config()).chunks
    assert [(c.text, c.section_path, c.page_label_start, c.footnote_label) for c in found] == [
        (f"{PLAN}1", ("lower-case title",), "430", None),
        (FILE, ("Part two",), "431", None),
        (REVIEW, ("lower-case title",), "430", "1"),
    ]


@pytest.mark.parametrize("hyphen", "-\u2010\u2011\u2013")
def test_a_docket_number_is_read_whole_with_any_hyphen(hyphen):
    text = f"UNITED STATES COURT OF APPEALS\n\nNo. 31{hyphen}4410\n\n{PLAN}"
    assert chunk_text(text).docket_number == f"31{hyphen}4410"
