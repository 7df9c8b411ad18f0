"""Contracts as converters leave them: clauses run into one line, and titles with nothing to set them apart."""

import pytest

from lexchunk import Config, chunk_text
from lexchunk.layout.labels import comes_after
from tests.samples import FILE, PLAN, REVIEW, chunks, removed, texts


def placed(text):
    return [(" › ".join(chunk.section_path), chunk.text) for chunk in chunks(text)]


@pytest.mark.parametrize(
    ("last", "number", "expected"),
    [
        ((4, 2), (4, 3), True),
        ((4, 2), (4, 2, 1), True),
        ((4, 2), (5,), True),
        ((4, 2, 7), (5, 1), True),
        ((4, 2), (4, 2), False),
        ((4, 2), (4,), False),
        ((4, 2), (4, 4), False),
        ((4, 2), (5, 2), False),
    ],
)
def test_which_numbers_continue_a_count(last, number, expected):
    assert comes_after(last, number) is expected


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("1. TERM", "2. FEES AND COSTS"),
        ("1 TERM", "2 FEES"),
        ("1.TERM", "2.FEES"),
        ("1. Term of service", "2. Fees, and how to pay"),
        ("ARTICLE ONE TERM", "ARTICLE TWO FEES"),
        ("ARTICLE - 1 TERM", "ARTICLE - 2 FEES"),
        ("Article 1 -- Term", "Article 2 -- Fees"),
    ],
)
def test_a_page_in_one_line_is_divided_at_the_numbers_that_count_on(first, second):
    text = f"{PLAN} {first} 1.1 {FILE} 1.2 Renewal. {REVIEW} {second} 2.1 Amount. {PLAN} 2.2 {FILE}"
    assert placed(text) == [
        ("", PLAN),
        (first, f"1.1 {FILE}"),
        (f"{first} › 1.2 Renewal", REVIEW),
        (f"{second} › 2.1 Amount", PLAN),
        (second, f"2.2 {FILE}"),
    ]


@pytest.mark.parametrize(
    "mention",
    [
        "The fee is set under Section 1.2 (Fees) and is final.",
        "Section 1.2 Fees are due in advance.",
        "The form is Exhibit 1.2 Part A and is binding.",
        "The cap is between 1.1 and 1.2 Million dollars.",
        "It was filed as No. 2. The clerk kept it.",
        "The meeting is on January 2. Notice is waived.",
        "Delivery is due in 2 Business Days.",
    ],
)
def test_a_number_that_is_mentioned_starts_no_clause(mention):
    clause = f"{PLAN} {mention} {FILE}"
    assert placed(f"1. TERM\n\n1.1 Start. {clause}") == [("1. TERM › 1.1 Start", clause)]


@pytest.mark.parametrize(
    ("clause", "title", "text"),
    [
        ("1.2 Early Termination {}", "1.2 Early Termination", FILE),
        ("1.2 FORCE MAJEURE {}", "1.2 FORCE MAJEURE", FILE),
        ("1.2 Insurance {}", "1.2 Insurance", f"(a) {FILE}"),
        ("1.2 Transfer Upon Death    {}", "1.2 Transfer Upon Death", f"Buyer may ask. {FILE}"),
        ("1.2 Time is of the Essence. {}", "1.2 Time is of the Essence", FILE),
        ("1.2 AUDIT BY NCB. {}", "1.2 AUDIT BY NCB", FILE),
    ],
)
def test_less_is_asked_of_a_title_whose_number_counts_on(clause, title, text):
    assert placed(f"1.1 Start. {PLAN}\n\n{clause.format(text)}")[1] == (title, text)


@pytest.mark.parametrize(
    "sentence", ["Acme Holdings shall pay.", "Buyer means Acme Big Steel Works.", "Fed. R. Civ. P. 12 applies."]
)
def test_a_name_that_starts_a_clause_is_no_title(sentence):
    clause = f"1.2 {sentence} {FILE}"
    assert placed(f"1.1 Start. {PLAN}\n\n{clause}")[1] == ("", clause)


@pytest.mark.parametrize("between", ["CONFIDENTIAL COPY", "(a) Late Fees."])
def test_a_clause_lies_under_its_number_whatever_came_between(between):
    blocks = ["BACKGROUND", PLAN, "1. FEES", f"1.1 Amount. {FILE}", between, REVIEW, f"1.2 {PLAN}", f"1.3 Tax. {FILE}"]
    paths = [path for path, _ in placed("\n\n".join(blocks))]
    assert [paths[1], *paths[3:]] == ["1. FEES › 1.1 Amount", "1. FEES", "1. FEES › 1.3 Tax"]


def test_an_exhibit_that_starts_its_own_count_is_not_left():
    blocks = ["EXHIBIT A", f"3. Fees. {PLAN}", "EXHIBIT B", FILE, f"3.1 Scope. {REVIEW}"]
    assert placed("\n\n".join(blocks))[-1] == ("EXHIBIT B › 3.1 Scope", REVIEW)


def test_the_signatures_are_not_in_the_last_clause():
    signed = "IN WITNESS WHEREOF, the parties have signed this Agreement on the day first written above."
    assert placed(f"EXHIBIT A\n\n9. Waiver. {PLAN}\n\n{signed}") == [
        ("EXHIBIT A › 9. Waiver", PLAN),
        ("EXHIBIT A", signed),
    ]


@pytest.mark.parametrize("title", ["TABLE OF CONTENTS", ""])
def test_contents_in_one_line_are_removed_and_head_nothing(title):
    names = ["TERM", "FEES", "TAXES", "NOTICES"]
    entries = [entry for n, name in enumerate(names, 1) for entry in (f"{n}. {name} {n}", f"{n}.1 Scope {n}")]
    text = "\n\n".join([title, "  ".join(entries), f"{PLAN} {FILE}", "1. TERM", f"1.1 Scope. {REVIEW}"])
    assert placed(text) == [("", f"{PLAN} {FILE}"), ("1. TERM › 1.1 Scope", REVIEW)]
    assert [line for reason, line in removed(text) if reason == "contents"] == [*filter(None, [title]), *entries]


@pytest.mark.parametrize("number", ["Exhibit 10.16\n\n", "EXHIBIT 10.16 ", "Exhibit 4\n\n"])
def test_the_exhibit_number_of_a_filing_is_no_section(number):
    text = f"{number}SUPPLY AGREEMENT\n\n{PLAN}\n\n1. Term. {FILE}"
    assert placed(text) == [("", f"SUPPLY AGREEMENT {PLAN}"), ("1. Term", FILE)]
    assert removed(text)[0] == ("filing_stamp", number.strip())


def test_an_exhibit_that_is_cited_at_the_front_stays():
    assert texts(f"{PLAN} It is attached as\nExhibit 2.1\nand is binding.") == [
        f"{PLAN} It is attached as Exhibit 2.1 and is binding."
    ]


def pages(template, count=5):
    bodies = [
        f"{PLAN} {FILE} {REVIEW} It is the {word} term." for word in ["first", "next", "main", "last", "best"][:count]
    ]
    return bodies, "\n\n\n\n\n\n".join(template.format(body=body, n=n) for n, body in enumerate(bodies, 1))


@pytest.mark.parametrize(
    "template",
    [
        "{body} Confidential Page {n} of 5 Initials: CL MD",
        "{body} Supply Agreement {n} Acme Holdings Limited",
        "{body}   CONFIDENTIAL",
        "{body} -{n}-",
        "-{n}-    {n} {body}",
    ],
)
def test_furniture_that_was_run_into_a_page(template):
    bodies, text = pages(template)
    assert texts(text) == bodies


def test_signature_blocks_that_end_each_page_stay():
    _, text = pages("{body} THE HOLDING TRUST By: DELAWARE TRUST COMPANY As Trustee")
    assert removed(text) == []


def test_a_header_goes_from_a_page_whose_start_left_no_other_sign():
    header = "Acme Confidential Supply Agreement"
    bodies, text = pages(f"{header}\n\n{{body}}")
    assert texts(f"{text}\n\n{header}\n\n{FILE}") == [*bodies, FILE]


def test_a_sentence_in_capitals_is_rejoined_over_a_page_break():
    first = (
        "NEITHER PARTY MAKES ANY WARRANTY OF ANY KIND, WHETHER EXPRESS OR IMPLIED, AS TO THE VALUE OF THE GOODS "
        "OR THEIR FREEDOM FROM ANY LIENS, CLAIMS OR SECURITY INTERESTS"
    )
    second = "OF ANY THIRD PARTY, OR AS TO ANY OTHER MATTER CONCERNING THE GOODS OR THE BUSINESS."
    assert texts(f"{first}\n\n-8-\n\n{second}") == [f"{first} {second}"]


def test_a_note_ends_at_the_next_clause():
    note = "The system is shut down for repairs on the first Sunday of each month, for two hours."
    text = f"9.1 Hours. {PLAN}1\n\n__________\n\n1  {note}\n\n9.2 Speed. {FILE}\n\n9.3 Credits. {REVIEW}"
    found = [(chunk.role, chunk.text) for chunk in chunks(text)]
    assert found == [("body", f"{PLAN}1"), ("footnote", note), ("body", FILE), ("body", REVIEW)]


def test_cells_and_signers_are_no_headings():
    duties = "\n\n".join(f"Perform\n\n{PLAN} It is duty {number}." for number in range(6))
    signer = "ACME STEEL WORKS\n\nBy: ____ as agent for the owners of the works and of all their land"
    assert {path for path, _ in placed(f"{duties}\n\n{signer}")} == {""}


@pytest.mark.parametrize(
    "sentence",
    [
        "Distributor is authorized to resell only those Products which are on the Price List.",
        "Distributor may purchase Products by placing orders which are accepted by Orrin.",
        "The Bank is a member of the Federal Home Loan Bank of Vale.",
    ],
)
def test_a_first_sentence_is_no_title_though_the_clauses_round_it_have_them(sentence):
    text = f"1. Fees. {PLAN}\n\n2. {sentence} {FILE}\n\n3. Notices. {PLAN}\n\n4. Term. {FILE}"
    document = chunk_text(text, Config(doc_type="contract"))
    assert [section.title for section in document.sections] == ["Fees", None, "Notices", "Term"]
