"""A label is right or null: headings that are hard to find, and sections that must end where one was missed."""

import pytest

from lexchunk.layout.labels import next_labels, read_label
from tests.layout.test_outline import designations, document, pinpoints
from tests.readers.pdf.building import block, chunked, line, pdf
from tests.samples import FILE, PLAN

MARK = "Zinc is weighed on arrival at the yard."
SIX = " | ".join("~" * 6)


def place(blocks, doc_type="contract"):
    """The pinpoint and path of the sentence that `@` stands for."""
    found = document(blocks.replace("@", MARK), doc_type)
    return next((chunk.pinpoint, " › ".join(chunk.section_path)) for chunk in found.chunks if MARK in chunk.text)


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("6.02", "6.01", "6.03"),
        ("2.0", "1.0", "3.0"),
        ("ARTICLE IV", "ARTICLE III", "ARTICLE V"),
        ("(b)", "(a)", "(c)"),
    ],
)
def test_the_labels_either_side_of_one(text, before, after):
    label, _ = read_label(text)
    assert (next_labels(label, -1), next_labels(label)) == ((before,), (after,))


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        # The gap in the count says which number to look for, whatever stands before it.
        ("1.1 Notices. ~ Email: hale.example 1.2 Waiver. @ ~ | 1.3 Term. ~", ("§ 1.2", "1.2 Waiver")),
        ("1. Fees. ~ Hale 30% Lee 70% 2. Closing. @ ~ | 3. Term. ~", ("§ 2", "2. Closing")),
        # The next item of a list stands in the middle of a later page.
        ("1. Fees. | (a) ~ | ~ (b) @ ~ | 2. Term. ~", ("§ 1(b)", "1. Fees.")),
        ("1. Fees. | (a) ~ | (i) ~ | (ii) ~ (b) @ ~ | 2. Term. ~", ("§ 1(b)", "1. Fees.")),
        ("1. Fees. a. Amount. ~ b. Tax. @ ~ | 2. Term. ~", ("§ 1(b)", "1. Fees › b. Tax")),
        # Labels as typists leave them.
        ("1.1 Fees. ~ | 1.2No Waiver. @ ~", ("§ 1.2", "1.2No Waiver")),
        ("1. Fees. ~ | 2.. Notices. @ ~", ("§ 2", "2.. Notices")),
        ("1. Fees. | (a). ~ | (b). @ ~", ("§ 1(b)", "1. Fees.")),
        # A schedule in one line with its text, or with what comes before it.
        (
            "1. Fees. ~ | 2. Term. ~ | EXHIBIT A SERVICE LEVELS The yard opens at six. @ ~",
            (None, "EXHIBIT A SERVICE LEVELS"),
        ),
        ("1. Fees. ~ | 2. Term. ~ EXHIBIT A PRICES The yard opens at six. @ ~", (None, "EXHIBIT A PRICES")),
        ("1. Fees. ~ | 2. Term. ~ as listed in EXHIBIT A PRICES. @ ~", ("§ 2", "2. Term")),
        # An odd number of straight quotes in a definition opens no quotation.
        ('1. Terms. ~ | "Pipe" means a 2" pipe. ~ | 2. Fees. @ ~ | 3. Size. ~ It is 3" wide.', ("§ 2", "2. Fees")),
        # A heading that lost its number, and an instrument that has only its first words for one.
        ("1. Fees. ~ | 2. Waiver. ~ | Notices. @ ~ | 4. Law. ~", (None, "Notices")),
        (
            f"~ | EXHIBIT A | PRICES | {SIX} | This Amendment is made on 3 May between Hale and Lee. @ ~",
            (None, "Amendment"),
        ),
        # The clauses are no part of the last recital.
        ("RECITALS | A. ~ | B. ~ | 1. Fees. ~ ~ ~ | 2. Term. ~ ~ ~ | 3. Law. ~ ~ ~ | 4. Tax. @ ~", ("§ 4", "4. Tax")),
        ("SECTION A COVER | PART A HOME | ~ | PART B ABROAD | ~ | SECTION B CLAIMS | @ ~", ("§ B", "SECTION B CLAIMS")),
    ],
)
def test_a_heading_is_found(blocks, expected):
    assert place(blocks) == expected


@pytest.mark.parametrize(
    "blocks",
    [
        # A number is missing.
        "1. Fees. ~ | 2. Waiver. ~ | 3, Notices. @ ~ | 4. Law. ~",
        "1. Fees. ~ | 2. Waiver. | (a) ~ | (b) ~ | (a) @ ~ | (b) ~ | 4. Law. ~",
        # The last clause is followed by something else.
        "1. Fees. ~ | 2. Term. ~ | 3. Law. ~ | PRICE LIST: The yard opens at six. @ ~",
        f"1. Fees. ~ | 2. Term. ~ | 3. Law. ~ | {SIX} | @ ~",
        "1. Fees. ~ | 2. Law. ~ Hale Storage By: Ann Hale | @ ~",
        "1. Fees. ~ | 2. Law. ~ IN WITNESS WHEREOF we sign. @ ~",
        # The converter gave the numbers first, and then the paragraphs.
        "1. | 2. | 3. | 4. | 5. | 6. | ~ | @ ~",
        # What is left of the contents, a page's number, and rows of a table.
        "Supply Agreement | Exhibit C Form of Notice | ~ | @ ~ | ~",
        "~ | Exhibit A-7 | @ ~",
        "~ | 327 Dover 169 48 114 21 9 | 328 Deal 137 270 56 153 22 | 329 Rye 12 15 80 33 41 | @ ~",
    ],
)
def test_text_gets_no_label_where_its_own_is_unknown(blocks):
    assert place(blocks) == (None, "")


@pytest.mark.parametrize(
    "words",
    [
        "Proprietary to Hale Page 6",
        "CONFIDENTIAL EXECUTION COPY",
        "Dated as of 4 February",
        "BILLING CODE 4910–13–P",
        "THE PORTAL MUST:",
        "Taxes. Except as has not had a Material Adverse Effect",
    ],
)
def test_a_legend_or_a_lead_in_is_no_heading(words):
    assert place(f"~ | {words} | @ ~") == (None, "")


def test_a_list_in_a_definition_is_not_cited_through_the_section():
    terms = "“Fee” means: | (a) ~ | (b) ~ | “Site” means the yard. @ ~ | “Term” means a year. ~"
    blocks = f"1. Terms. ~ | {terms} | 2. Fees. ~"
    assert place(blocks) == ("§ 1", "1. Terms")
    assert set(pinpoints(blocks, "contract")) == {"§ 1", "§ 2"}


def test_a_sentence_is_no_title_though_its_neighbours_have_one():
    sentence = "Section 3 As a full service dealer, the Buyer agrees to sign up ten new shops."
    found = document(f"Section 1 Fees | ~ | Section 2 Term | ~ | {sentence} | ~", "contract")
    assert [section.title for section in found.sections] == ["Fees", "Term", None]


def test_a_second_count_of_sections_is_cited_through_its_heading():
    blocks = "1. Rent. ~ | 2. Pets. ~ | IN WITNESS WHEREOF we sign. | HOUSE RULES | 1. ~ | 2. @ ~"
    assert place(blocks) == ("HOUSE RULES, § 2", "HOUSE RULES")


def test_an_exhibit_that_is_the_whole_document_is_left_out_of_its_citations():
    assert place("EXHIBIT C | PARKING | 1. Rent. ~ | 2. Pets. @ ~") == ("§ 2", "EXHIBIT C PARKING › 2. Pets")


def test_contents_that_run_on_from_their_title_are_removed_with_their_list_of_exhibits():
    contents = "TABLE OF CONTENTS Page Fees 1 Term 2 Notices and Waiver 4 Law 7 | Exhibit A Prices"
    found = document(f"{contents} | {PLAN} {FILE} | 1. Fees. ~ | 2. Term. ~", "contract")
    assert [(chunk.pinpoint, chunk.text[:20]) for chunk in found.chunks] == [
        (pinpoint, PLAN[:20]) for pinpoint in (None, "§ 1", "§ 2")
    ]


@pytest.mark.parametrize(
    ("doc_type", "blocks", "expected"),
    [
        # A will, a treaty, rules of court, an award, an Indian act and an amending schedule.
        (None, "FIRST: ~ | SECOND: ~ | (a) ~ | (b) @ ~ | THIRD: ~", ("Art. SECOND(b)", "")),
        (None, "Article 2 | ~ | Article 2 bis | @ ~ | Article 3 | ~", ("Art. 2 bis", "Article 2 bis")),
        (None, "Article 1 | ~ | PROTOCOL I | Article 1 | @ ~", ("Protocol I, Art. 1", "PROTOCOL I › Article 1")),
        (None, "Rule 3. Filing | ~ | Rule 3.1. Cover Sheet | @ ~", ("Rule 3.1", "Rule 3.1. Cover Sheet")),
        (None, "I. FACTS | 1. ~ | 2. ~ | II. LAW | @ ~ | A. Duty | 3. ~ | B. Breach | 4. ~", (None, "II. LAW")),
        ("statute", "1. Fees.—~ | 5 [1A. Refunds.—@ ~] | 2. Penalty.—~", ("§ 1A", "1A. Refunds")),
        ("statute", "1. Fees.—~ | (a) ~ | [(aa) @ ~] | (b) ~ | 2. Penalty.—~", ("§ 1(a)–(aa)", "1. Fees")),
        ("statute", "1. Fees.—~ | 2[1A. Refunds.—@ ~] | 2. Penalty.—~", ("§ 1A", "1A. Refunds")),
        ("statute", "1 Fees | Insert: | 9A Grain | (1) ~ | (2) @ ~ | 2 Costs | ~", ("§ 1", "1 Fees")),
        # The times in the record of a debate number nothing.
        (None, "~ | 3.42 pm | ~ | 4.15 pm | @ ~", (None, "")),
        # A rule that a complaint sets out, and a list that an opinion quotes.
        ("filing", "1. ~ | 2. ~ | 3. ~ | (a) Filing Fees. ~ | (b) Late Fees. @ ~", ("¶ 3(b)", "(b) Late Fees")),
        ("opinion", "The rule provides: | (1) ~ | (2) ~ | ~ | I | ~ | II | @ ~", (None, "II")),
        # The heading of a count's third part was garbled.
        ("filing", "~ | 111 ALLEGATIONS | ~ | IV. FIRST CLAIM | @ ~ | V. SECOND CLAIM | ~", (None, "IV. FIRST CLAIM")),
    ],
)
def test_other_kinds_of_document(doc_type, blocks, expected):
    assert place(blocks, doc_type) == expected


def test_an_answer_is_no_heading_though_the_question_has_no_mark():
    assert designations("~ | Q. Tell us about the yard. | A. Yes. I ran it. ~ | ~", "opinion") == ""


AMENDMENT = 'This Amendment No. 1 (this "Amendment") is made on March 3, 2031, between Arden Mills and Bolt Freight.'
MAIN = "1. Fees. ~ | 2. Term. ~ | 3. Law. ~ | 4. Notices. ~ | 5. Waiver. ~"


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        (f"EXHIBIT A | PRICES | ~ | {AMENDMENT} | @ ~", (None, "Amendment No. 1")),
        (
            f"EXHIBIT A | PRICES | ~ | {AMENDMENT} | 1. Fees. ~ | 2. Effect. @ ~",
            ("Amendment No. 1, § 2", "Amendment No. 1 › 2. Effect"),
        ),
        (
            f"EXHIBIT A | PRICES | ~ | {AMENDMENT} | RECITALS | ~ | AGREEMENT | 1. Fees. ~ | 2. Effect. @ ~",
            ("Amendment No. 1, § 2", "Amendment No. 1 › AGREEMENT › 2. Effect"),
        ),
        (
            f"EXHIBIT A | FORM OF AMENDMENT | ~ | {AMENDMENT} | 1. Fees. ~ | 2. Effect. @ ~",
            ("Exhibit A, § 2", "EXHIBIT A FORM OF AMENDMENT › 2. Effect"),
        ),
    ],
)
def test_an_amendment_bound_in_after_an_exhibit_is_not_cited_as_the_exhibit(rest, expected):
    assert place(f"{MAIN} | {rest}") == expected


LETTERS = "1. Fees. | (a) ~ | (b) ~ | (c) ~ | (d) ~ | (e) ~ | (f) ~ | (g) ~ | (h) ~"


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("(1) @ ~ | (j) ~", "§ 1(i)"),
        ("(i) ~ | (j) ~ | (k) ~ | (1) @ ~ | (m) ~", "§ 1(l)"),
        ("(1) ~ | (2) @ ~ | (i) ~ | (j) ~", "§ 1(h)(2)"),
        ("(1) ~ | (2) @ ~ | (k) ~ | (l) ~", "§ 1"),
    ],
)
def test_a_digit_is_a_letter_only_where_both_neighbours_say_so(rest, expected):
    assert place(f"{LETTERS} | {rest} | 2. Term. ~")[0] == expected


def test_two_misread_letters_in_a_row():
    items = " | ".join(f"({letter}) ~" for letter in "ABCDEFGH")
    assert place(f"1. Fees. | {items} | (1) ~ | (3) @ ~ | (K) ~ | 2. Term. ~")[0] == "§ 1(J)"


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        ("AUDIT | ~ There is one audit in three years | SUPPLY SECURITY | @ ~", "SUPPLY SECURITY"),
        ("Price | ~ | Co-located Servers | @ ~", "Co-located Servers"),
        (
            "Price | ~ | Duties of Lee | Lee agrees that the ability of Hale to do all of its work in time is"
            " dependent upon | Lee's help. @ ~",
            "Duties of Lee",
        ),
        ("Price | ~ | Term | ~ | Dover, Kent   hale.example   hale | Server Rooms | @ ~", "Server Rooms"),
        ("Price | ~ | Term | ~ | Further Services | Project Management | @ ~", ""),
        ("~ | Waiver | Waiver The failure of one party waives nothing. Notices All are in writing. @ ~", ""),
        ("~ | ENTERED October 2, 2031. | @ ~", ""),
    ],
)
def test_an_unnumbered_heading_does_not_run_past_the_next(blocks, expected):
    assert place(blocks)[1] == expected


def path_in(page, doc_type):
    return next(chunk.section_path for chunk in chunked(pdf(page), doc_type=doc_type).chunks if MARK in chunk.text)


def test_a_heading_at_the_margin_ends_the_last_section_whose_text_hangs():
    page = []
    for number, title in enumerate(["I. Software", "II. Backups", "III. Repairs"]):
        top = 720 - 110 * number
        page += [line(title, top, font="B", size=11), *block(f"{PLAN} {FILE}", top - 20, x=108)]
    page += [line("Opening Hours", 380, font="B", size=11), *block(f"{MARK} {PLAN} {FILE}", 360)]
    assert path_in(page, "contract") == ("Opening Hours",)


def test_the_heading_of_a_list_is_not_the_title_of_a_centred_appendix():
    page = [*block(f"{PLAN} {FILE} " * 4), line("APPENDIX", 500, x=280, font="B", size=11)]
    for top, title, last in ((470, "Exhibits", "3. Payroll"), (380, "Court Record", f"3. {MARK}")):
        page += [line(title, top, font="B", size=11), line("1. Petition", top - 16)]
        page += [line("2. Answer", top - 32), line(last, top - 48)]
    assert path_in(page, "opinion") == ("APPENDIX", "Court Record")


@pytest.mark.parametrize("gap", [" ", " " * 7])
def test_the_only_clause_of_an_amendment_in_one_line_is_cited(gap):
    clause = f"1.{gap}Changes. (a)       ~ (b)       @ ~"
    blocks = f"1.1 Fees. ~ | 1.2 Term. ~ | IN WITNESS WHEREOF we sign. | {AMENDMENT} ~ They agree as follows: {clause}"
    assert place(blocks)[0] == "Amendment No. 1, § 1(b)"


def test_a_count_that_falls_back_under_no_heading_is_another_instruments():
    clauses = "1. Fees. ~ | 2. Term. ~ | 3. Waiver. ~ | 4. Law. ~ | IN WITNESS WHEREOF we sign. | ~"
    assert place(f"{clauses} | 1.5 @ ~ | 1.6 ~ | 1.7 ~")[0] is None
