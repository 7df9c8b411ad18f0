"""Lines of wrapped opinions that look like something else: a heading, a row, a header."""

import textwrap

import pytest

from lexchunk import Config, chunk_text
from tests.samples import FILE, PLAN, REVIEW, chunks, texts, wrap

BEFORE, AFTER = f"{PLAN} {FILE} {REVIEW}", f"{REVIEW} {PLAN} {FILE}"


def between(*lines):
    return chunks("\n".join([wrap(BEFORE), *lines, wrap(AFTER)]))


@pytest.mark.parametrize(
    "lines",
    [
        [
            "     The question in this case is whether Congress meant by 18",
            "U. S. C. §3501 to discard the rule. It did not.",
        ],
        [
            "     In Alder Communications Inc. v. Law Offices of Curtis",
            "V. Birch, we held that a firm has no such duty.",
        ],
        [
            "     C. Marsh challenges his conviction for violating 18 U.S.C.",
            "   922(g)(1), which bars felons from having guns.",
        ],
        [
            "     The rule is old, and the leading treatise sets it out. See",
            "Kenneth W. Alder, Federal Practice and Procedure         5107",
            "(1977) (collecting the cases).",
        ],
    ],
)
def test_a_citation_that_wraps_stays_in_its_sentence(lines):
    assert [(chunk.section_path, chunk.text) for chunk in between(*lines)] == [
        ((), BEFORE),
        ((), " ".join(" ".join(lines).split())),
        ((), AFTER),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["A.   The District Court Erred as a Matter of Fact and Law in", "     Affording Relief to Marsh"],
        ["B.   The Board's Final Decision and Order (2009)"],
    ],
)
def test_a_heading_that_hangs_under_its_label_or_ends_in_a_year(lines):
    assert [(chunk.section_path, chunk.text) for chunk in between(*lines)] == [
        ((), BEFORE),
        ((" ".join(" ".join(lines).split()),), AFTER),
    ]


def test_the_title_of_a_quoted_rule_heads_nothing():
    quoted = ["        Rule 121. Waiver of Counsel", "        (A) Generally.", wrap(FILE, 8, 8)]
    found = chunks("\n\n".join([wrap(f"{BEFORE} It states, in part:"), *quoted, wrap(AFTER)]))
    assert {chunk.section_path for chunk in found} == {()}


def slip_page(number, head, body):
    return f"     Cite as: 999 U. S. ____ (2031)      {number}\n\n{head}\n\n{body}\n\f"


def test_each_short_separate_opinion_loses_its_caption():
    caption = "SUPREME COURT OF THE UNITED STATES\n\n          No. 31–223\n\n   MARSH, PETITIONER v. TIDEWATER\n"
    caption += " ON WRIT OF CERTIORARI TO THE HIGH COURT\n\n"
    heads = ["Opinion of the Court", "COLE, J., concurring", "LANE, J., dissenting"]
    bodies = [BEFORE, AFTER, f"Not so. {PLAN}"]
    text = "".join(
        slip_page(1, " " * 20 + head, caption + wrap(body)) for head, body in zip(heads, bodies, strict=True)
    )
    assert [(chunk.opinion_part, chunk.text) for chunk in chunks(text)][-2:] == [
        ("concurrence", bodies[1]),
        ("dissent", bodies[2]),
    ]


def test_heads_that_were_printed_over_one_another_go():
    head = "\n".join(" " * 20 + line for line in ["Opinion", "ofTthe    , J.", "Court", "HOMAS"])
    first, second = f"{BEFORE} The insurer must pay within", f"thirty days of the claim. {FILE}"
    text = slip_page(1, " " * 20 + "Opinion of the Court", wrap(first)) + slip_page(2, head, wrap(second, first=0))
    assert texts(text) == [f"{first} {second}"]


def flush(*paragraphs):
    """With no indent or blank line to show where a paragraph starts, as text copied from a PDF has."""
    return "\n".join(textwrap.fill(paragraph, 72) for paragraph in paragraphs)


def test_items_that_end_in_commas_start_their_own_lines_in_flush_text():
    text = flush(
        f"1. {BEFORE}",
        "2. In deciding a claim for benefits, the administrator must consider",
        "(a) whether the claimant has sent the file that the plan asks for, and",
        "(b) whether a second doctor has read the file and has agreed with it.",
        f"3. {AFTER}",
    )
    designations = [section.designation for section in chunk_text(text, Config(doc_type="statute")).sections]
    assert designations == [("1",), ("2",), ("2", "a"), ("2", "b"), ("3",)]


def test_references_that_wrap_before_their_labels_start_no_items():
    lines = [
        "     The administrator must decide every claim as is said in paragraph",
        "(a) of the plan, and must give reasons for it as is said in paragraph",
        "(b) of the plan, which the claimant may then take to a second doctor.",
    ]
    assert [chunk.text for chunk in between(*lines)] == [BEFORE, " ".join(" ".join(lines).split()), AFTER]


def test_a_section_under_a_long_heading_in_capitals_is_no_part_of_it():
    heading = "PART 2—CLAIMS FOR BENEFITS AND THEIR REVIEW BY A SECOND DOCTOR"
    text = flush("PART 1—PLANS", "SEC. 1. PLANS.", BEFORE, heading, "SEC. 2. CLAIMS.", AFTER)
    assert chunk_text(text, Config(doc_type="statute")).chunks[-1].section_path == (heading, "SEC. 2. CLAIMS.")
