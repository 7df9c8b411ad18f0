"""Kinds of document that have no family of their own, in outline. `@` marks the sentence whose place is checked."""

import pytest

from lexchunk import chunk_file
from tests.layout.test_missed_headings import MARK, place
from tests.layout.test_outline import document
from tests.readers.pdf.building import PROSE, block, chunked, line, pdf

GUIDELINES = "1 SCOPE | 1. ~ | 2. ~ | 2 CONSENT | 3. {} ~ | 2.1 Freely given | 4. ~ | 3 CHILDREN | 5. {} ~"
CLAIMS = (
    "DESCRIPTION | [0001] ~ | [0002] ~ | [0003] ~ | What is claimed is: | 1. A valve with a seat. ~"
    " | 2. The valve of claim 1, with a spring. @ ~ | 3. The valve of claim 2, of steel. ~"
)
POLICY = (
    "SECTION I – PROPERTY | COVERAGE A – Dwelling | 1. ~ | 2. ~ | COVERAGE B – Other Structures | 1. ~ | 2. {} ~"
    " | SECTION I – EXCLUSIONS | {} ~ | 1. Flood | ~ | 2. War | ~ | SECTION II – LIABILITY | ~"
)
DECISION = (
    "Whereas: | 1. PROCEDURE | (1) ~ | (2) ~ | 2. FACTS | 2.1. The measure | (3) ~ | (4) @ ~ | 3. LAW | (5) ~"
    " | Article 1 | ~ | Article 2 | ~"
)
REQUESTS = (
    "INTERROGATORY NO. 26: | Say who drove the truck on that day, and for how many hours that person drove it."
    " | RESPONSE TO INTERROGATORY NO. 26: | ~ | INTERROGATORY NO. 27: {} ~ | INTERROGATORY NO. 28: ~"
    " | REQUEST FOR PRODUCTION NO. 1: {} ~"
)
PETITION = (
    "STATEMENT | A. The Law | 1. ~ | 2. ~ | B. The Facts | 1. ~ | 2. ~ | REASONS FOR GRANTING REVIEW"
    " | I. THE COURTS ARE DIVIDED | 1. ~ | 2. @ ~ | 3. ~ | II. THE DECISION IS WRONG | 1. ~ | 2. ~ | CONCLUSION | ~"
)
TITLES = ["Definitions.", "General authority.", "Task orders.", "Advisory services.", "Annual reports."]
CHAPTER = " | ".join(
    [
        "CHAPTER 41— DELIVERY CONTRACTS",
        *(f"{number}. | {title}" for number, title in enumerate(TITLES, 4101)),
        *(f"§ {number}. {title[:-1]} | {'@ ' * (number == 4102)}~" for number, title in enumerate(TITLES, 4101)),
    ]
)
SUBSECTIONS = "§ 1983. Civil action | (a) In general | ~ | (b) Exceptions | ~"


@pytest.mark.parametrize(
    ("doc_type", "blocks", "pinpoint"),
    [
        (None, CLAIMS, "claim 2"),
        *(
            ("contract", f"7. Secrets | 7.1. Duty. ~ | {n} Courts. @ ~ | 7.3. Term. ~", "§ 7.2")
            for n in ("7 .2.", "7,2")
        ),
        ("contract", "7. Secrets | 7.1. ~ | 7. 2. @ ~ | 7.3. ~", "§ 7.2"),
        ("regulation", "§ 39.13 [Amended] | ~ | (a) Due Date | ~ | (b) Subject | @ ~", "§ 39.13"),
        (None, "1940. ~ | 1940.05. ~ | 1940.1. ~ | 1940.35. (a) ~ | (b) @ ~ | 1940.4. ~ | 1941. ~", "§ 1940.35(b)"),
        (None, "25100. ~ | 25100.1. ~ | 25101. @ ~", "§ 25101"),
        ("opinion", "ASSIGNMENT NO. 1 | ~ | ASSIGNMENT NO. 2 | @ ~ | ASSIGNMENT NO. 3 | ~", None),
        ("filing", PETITION, None),
        ("contract", "(a) Fees. ~ | (b) Term. @ ~ | (c) Law. ~", "§ (b)"),
        (None, GUIDELINES.format("@", ""), "¶ 3"),
        ("regulation", DECISION, "recital 4"),
        ("filing", REQUESTS.format("@", ""), "Interrogatory 27"),
        ("filing", REQUESTS.format("", "@"), None),
        (None, "INSTRUCTION NO. 1 | ~ | INSTRUCTION NO. 2 | @ ~ | INSTRUCTION NO. 3 | ~", "Instruction 2"),
        (None, "SECTION 1. AIM | ~ | SECTION 2. SCOPE | .01 ~ | .02 ~ | (1) ~ | (2) @ ~ | .03 ~", "§ 2.02(2)"),
        (None, "52.212-4 Terms. | (a) ~ | (b) ~ | 52.212-5 Statutes. | (a) ~ | (b) @ ~", "§ 52.212-5(b)"),
        (None, "Sec. 92.056. FEES. ~ | Sec. 92.0561. REPAIRS. ~ | Sec. 92.057. KEYS. @ ~", "§ 92.057"),
        (None, "§ 3211. Motions. ~ | § 3211-a. Costs. 1. ~ | 1-a. @ ~ | 2. ~", "§ 3211-a(1-a)"),
        (None, "PART 3 – POWERS | 3.3 ~ | 3.4 ~ | 3.4A @ ~", "§ 3.4A"),
        ("statute", "NEW SECTION. Sec. 1. ~ | Sec. 2. ~ | NEW SECTION. Sec. 3. @ ~", "§ 3"),
        ("statute", "1 Fees | ~ | 2 Costs | ~ | SCHEDULE 1 | Section 2 | FEES | 1 ~ | 2 @ ~", "Schedule 1, ¶ 2"),
        (
            None,
            "Section 433 | Duties in a purchase agreement | (1) ~ | (2) @ ~ | Section 434 | Defects | ~",
            "§ 433(2)",
        ),
        (
            None,
            "Section 4 | Defects | (1) ~ | (2) A thing is sound if | 1. it is whole, and | 2. it works. @",
            "§ 4(2)",
        ),
        ("contract", POLICY.format("@", ""), "Section I, COVERAGE B – Other Structures, § 2"),
        (
            "contract",
            "1. Fees. ~ | Schedule 1 Rights | Part 1 Ours | 1. ~ | 2. ~ | Part 2 Yours | 1. ~ | 1.1 @ ~ | 1.2 ~ | 2. ~",
            "Schedule 1, Part 2, § 1.1",
        ),
        (
            "contract",
            "Section 4.1 Notice. ~ Section 4.2 Cause, Illness or Death (a) @ ~ | Section 4.3 Pay. ~",
            "§ 4.2(a)",
        ),
    ],
)
def test_the_pinpoint(doc_type, blocks, pinpoint):
    assert place(blocks, doc_type)[0] == pinpoint


@pytest.mark.parametrize(
    ("blocks", "pinpoint"),
    [
        (f"{SUBSECTIONS} | (Pub. L. 96–170, Dec. 29, 1979, 93 Stat. 1284.) | @ ~ | § 1984. Fees | ~", "§ 1983"),
        (f"{SUBSECTIONS} | [37 FR 23608, Nov. 4, 1972] | @ ~ | § 1984. Fees | ~", "§ 1983"),
        (f"{SUBSECTIONS} | Editorial Notes | Amendments | @ ~ | § 1984. Fees | ~", "§ 1983"),
        (
            "Rule 1.7 Conflicts | (a) ~ | (b) ~ | Comment | In General | [1] ~ | [2] @ ~ | Rule 1.8 Gifts | ~",
            "Rule 1.7",
        ),
        ("Article 1 | ~ | Commentary | (1) ~ | (2) @ ~ | Article 2 | ~", "Art. 1"),
        ("2. Terms.—~ | 3. Theft.—~ | ~ | Illustrations | (a) ~ | (b) @ ~ | 4. Penalty.—~", "§ 3"),
        (
            "§ 90. Promises | (1) ~ | (2) ~ | Comment: | a. Scope. ~ | Illustrations: | 1. ~ | 2. @ ~ | b. Reliance. ~"
            " | 3. ~ | § 91. Conditions | ~",
            "§ 90",
        ),
    ],
)
def test_notes_and_comments_are_not_cited_as_subsections(blocks, pinpoint):
    assert place(blocks, "statute")[0] == pinpoint


@pytest.mark.parametrize(
    ("doc_type", "blocks", "path"),
    [
        (None, GUIDELINES.format("", "@"), "3 CHILDREN"),
        ("contract", POLICY.format("", "@"), "SECTION I – EXCLUSIONS"),
        (None, "~ | what we collect | ~ | your rights | @ ~", "your rights"),
        (None, "~ | Sharing Your Data | ~ | your rights | @ ~", ""),
        (None, "MINUTES OF HALE LIMITED | Held at Dover on 4 May 2031 | 1 QUORUM | ~ | 2 LOAN | @ ~", "2 LOAN"),
        ("opinion", "Summary | ~ | 1. Background | ~ | 2. Discussion | @ ~ | 3. Comments | ~", "2. Discussion"),
        (None, "TITLE ONE | RIGHTS | Art. 1 ~ | Art. 2 ~ | FINAL PROVISIONS | @ ~", "FINAL PROVISIONS"),
        ("statute", "SECTION 1. Noise. ~ | SECTION 2. Date. ~ | PASSED AND ADOPTED by the Council. @ ~", ""),
        ("statute", "83.44 Good faith.—~ | 83.45 Unfair terms.— | (1) ~ | (2) @ ~", "83.45 Unfair terms."),
        ("filing", "1. ~ | 2. ~ | 3. ~ | EXHIBIT A | Dear Mr. Bolt: | @ ~", "EXHIBIT A"),
        ("filing", "COUNT ONE | ~ | FIRST DEFENSE (Lack of Notice) | @ ~", "FIRST DEFENSE (Lack of Notice)"),
        ("filing", PETITION, "REASONS FOR GRANTING REVIEW › I. THE COURTS ARE DIVIDED"),
        ("statute", CHAPTER, "CHAPTER 41— DELIVERY CONTRACTS › § 4102. General authority"),
        ("opinion", "FACTS | ~ | DISCUSSION | ~ | IT IS HEREBY ORDERED that the fee be paid. @ ~", ""),
        ("opinion", "FACTS | ~ | CONCLUSION | ~ | IT IS HEREBY ORDERED that the fee be paid. @ ~", "CONCLUSION"),
        ("filing", "FACTS | ~ | CLAIMS FOR RELIEF | ~ | WHEREFORE, Hale prays for costs. @ ~", ""),
        ("filing", "COUNT I | ~ | WHEREFORE, Hale prays. ~ | COUNT II | ~ | WHEREFORE, Hale prays. @ ~", "COUNT II"),
        (
            "contract",
            "1. Fees. ~ | APPENDIX A: (Report) | APPENDIX B: Storage. | IN WITNESS WHEREOF we sign. @ ~",
            "",
        ),
        (
            None,
            "1. Forms | a. Take | b. Harm | ~ We describe them below: | a. New Take | ~ | b. New Harm | @ ~"
            " | 2. Fees | ~",
            "1. Forms › b. New Harm",
        ),
        ("filing", "STATE OF OREGON ) | @ ~", ""),
        (
            "statute",
            "PART 1 PORTS | Licences | 1 Duty | ~ | 2 Fees | ~ In force at Royal Assent | Offences | 3 Penalty | @ ~",
            "PART 1 PORTS › Offences › 3 Penalty",
        ),
        (
            "contract",
            "ARTICLE 1 – HOURS | 1.01 ~ | ARTICLE 2 – PAY | 2.01 ~ | SIDE LETTER | Re: Shifts | ~ | 1. ~ | 2. @ ~",
            "SIDE LETTER",
        ),
        # A heading is no ancestor of what the count shows to lie outside it.
        ("opinion", "I | A | ~ | B | ~ | 1. ~ | 2. ~ | A | ~ | B | @ ~ | III | ~", "B"),
        (
            "opinion",
            "I. FACTS | A. Sale | ~ | B. Suit | ~ | C. Trial | ~ | II. LAW | A. Standard | ~ | D | @ ~ | B. Merits | ~",
            "II. LAW › A. Standard",
        ),
        (
            "opinion",
            "BACKGROUND | I. The Harbor | ~ | II. The Suit | ~ The claims are: | (1) ~ | (2) ~ | DISCUSSION | ~"
            " | 9. Cir. | I. Standard of Review | ~ | II. Jurisdiction | ~ | III. The Mandate | @ ~",
            "DISCUSSION › III. The Mandate",
        ),
        (
            "contract",
            "PART 1 TERMS | 1.1 ~ | PART 2 FEES | 2.1 ~ | 2.2 ~ | PARTS | ENFORCEMENT | 3.1 ~ | 3.2 Costs. @ ~",
            "3.2 Costs",
        ),
    ],
)
def test_the_path(doc_type, blocks, path):
    assert place(blocks, doc_type)[1] == path


@pytest.mark.parametrize(
    ("doc_type", "blocks", "words"),
    [
        (None, "1. ~ | 2. Urges Member States: | (a) ~ | (b) ~ | 3. ~ | 4. ~", "Urges Member States:"),
        (
            "contract",
            "8. Warranties. | 8.1 ~ | 8.2 ~ | 8.3 Lee's business, including any business done through the Hale"
            " | Web Site, breaks no law. ~ | 8.4 ~",
            "Lee's business, including",
        ),
        ("filing", REQUESTS.format("", ""), "Say who drove the truck"),
    ],
)
def test_a_lead_in_or_a_question_stays_in_the_text(doc_type, blocks, words):
    assert any(words in chunk.text for chunk in document(blocks, doc_type).chunks)


def pinpoint_in(page):
    return next(chunk.pinpoint for chunk in chunked(pdf(page), doc_type="statute").chunks if MARK in chunk.text)


def test_a_section_at_the_very_top_of_a_page_is_no_stamp():
    page = [
        line("Sec. 1983. Civil action", 775, size=11),
        *block(f"(a) {PROSE}", 735),
        *block(f"(b) {MARK} {PROSE}", 620),
    ]
    assert pinpoint_in(page) == "§ 1983(b)"


def test_the_paragraphs_of_a_schedule_at_the_foot_of_a_page_are_no_notes():
    page = [*block(f"Forms F1 and F2 must be used. {PROSE * 3}"), line("SCHEDULE", 330, size=11)]
    page += [*block(f"1 {PROSE}", 302), *block(f"2 {MARK} {PROSE}", 204)]
    assert pinpoint_in(page) == "Schedule, ¶ 2"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p><b>Your data</b><br>~</p><p><b>Your rights</b><br>@ ~</p>", (None, ("Your rights",))),
        ("<p><b>Hale Limited</b><br>may end this at any time. @ ~</p>", (None, ())),
        ("<p>(Code 5/1)<br>Sec. 1. Rent. ~</p><p>(Code 5/2)<br>Sec. 2. Keys. @ ~</p>", ("§ 2", ("Sec. 2. Keys",))),
    ],
)
def test_a_line_break_may_part_a_heading_from_its_text(body, expected):
    page = f"<html><body>{body.replace('~', PROSE).replace('@', MARK)}</body></html>"
    chunk = next(chunk for chunk in next(chunk_file(page.encode(), name="a.html")).chunks if MARK in chunk.text)
    assert (chunk.pinpoint, chunk.section_path) == expected


STEPS = "1. ~ | 2. ~ | 3. Services: ~"
OPENING, CLOSING = "Opening an Account | ~", "Closing an Account | ~ The steps are these:"


@pytest.mark.parametrize(
    ("blocks", "path"),
    [
        (f"{OPENING} | {STEPS} | ~ | 1. ~ | 2. ~ | Closing an Account | ~ | 1. ~ | 2. @ ~", "Closing an Account"),
        (f"{OPENING} | {STEPS} | {CLOSING} | a) ~ | b) @ ~", "Closing an Account"),
        (f"{OPENING} | {STEPS} | a. ~ | b. ~ | {CLOSING} | a) ~ | b) @ ~", "Closing an Account"),
        (f"{STEPS} |       a. ~ |       b. ~ | {CLOSING} | a) ~ | b) @ ~", "Closing an Account"),
        (f"{OPENING} | {STEPS} | ~ | 1. ~ | 2. @ ~", "Opening an Account"),
    ],
)
def test_the_last_step_of_a_procedure_does_not_hold_the_next_procedure(blocks, path):
    pinpoint, found = place(f"~ | SCHEDULE 1 | ~ | {blocks}")
    assert found == f"SCHEDULE 1 › {path}"
    assert "3" not in (pinpoint or "")


def test_lists_that_start_again_under_one_heading_are_not_cited_alike():
    steps = "1. ~ | 2. {} ~ | 3. ~ | 4. ~ | 5. ~"
    schedule = f"1. Fees. ~ | 2. Term. ~ | SCHEDULE 1 | {steps} | ~ | {steps}"
    assert place(schedule.format("@", ""))[0] == "Schedule 1, § 2"
    assert place(schedule.format("", "@"))[0] is None
