"""Numberings of documents that have no family of their own, and lines that end a section without opening one."""

import pytest

from lexchunk import chunk_file, chunk_text
from lexchunk.text import prose
from tests.layout.test_missed_headings import MARK, place
from tests.layout.test_outline import document

PROSE = "The yard keeps a record of each load that it takes in, and shows that record to anyone who asks for it."


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        ("38-12-101. Purpose. ~ | 38-12-102. Deposits. (1) ~ | (2) @ ~", ("§ 38-12-102(2)", "38-12-102. Deposits")),
        ("8.12.080 Noise. | ~ | 8.12.090 Dust. | ~ | 8.12.100 Fines. | @", ("§ 8.12.100", "8.12.100 Fines.")),
        ("83.43 Terms.—~ | 83.435 Preemption.—@ ~ | 83.44 Good faith.—~", ("§ 83.435", "83.435 Preemption")),
        ("Article 1 (Definitions) | ~ | Article 2 (Grant) | @", ("Art. 2", "Article 2 (Grant)")),
        ("Section 1 | ~ | Section 2 | The Board shall have Power | @", ("§ 2", "Section 2")),
        ("1 Short title | ~ | 2 Fees | ~ | 3 Person must not obstruct | @", ("§ 3", "3 Person must not obstruct")),
        (
            "CHAPTER 2 DOGS | DIVISION 1. - GENERALLY | Sec. 2-1. Tags. | @",
            ("§ 2-1", "CHAPTER 2 DOGS › DIVISION 1. - GENERALLY › Sec. 2-1. Tags."),
        ),
    ],
)
def test_the_sections_of_codes_and_acts(blocks, expected):
    assert place(blocks, "statute") == expected


def test_a_long_insertion_is_text_of_the_section_that_makes_it():
    items = " | ".join(f"({number}) The yard is open." for number in range(1, 70))
    inserted = f"“46A. Links | “live link” means a screen; | {items} | 46B. Warrants | (1) ~”."
    assert place(f"1. Links | After Article 46 insert— | {inserted} | 2. Fees | (1) @", "statute") == (
        "§ 2(1)",
        "2. Fees",
    )


def test_a_phrase_above_the_first_item_is_a_title():
    blocks = "§ 5.1 Records. | (a) Records kept by permittees before May 24, 2003. | (1) @ | (2) ~"
    assert place(blocks, "regulation")[1].endswith("(a) Records kept by permittees before May 24, 2003.")


def test_any_word_that_counts_through_the_document_names_its_divisions():
    blocks = "Article I | ~ | Amendment I | ~ | Amendment II | Section 1 | ~ | Section 2 | @ | Amendment III | ~"
    assert place(blocks, None) == ("Amendment II, § 2", "Amendment II › Section 2")


def test_a_word_that_counts_within_one_clause_divides_only_that():
    long = " ".join("~" * 12)
    blocks = f"1. Fees. {long} | 2. Work. ~ | Phase 1 | ~ | Phase 2 | @ | Phase 3 | ~ | 3. Term. {long}"
    assert place(blocks) == ("§ 2, Phase 2", "2. Work › Phase 2")


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        ("1. Use. You may copy it, provided that you meet these conditions: | (a) ~ | (b) @ ~ | 2. Term. ~", "§ 1(b)"),
        ("1. Scope | ~ | 2. Bodies | 2.1. General Rules | 1. ~ | 2. @ ~ | 3. Members | ~", "§ 2.1(2)"),
        ("A. Voting | A.1. Proposals | ~ | A.2. Ballots | @ | B. Language | ~", "§ A.2"),
    ],
)
def test_the_lists_of_licences_and_constitutions(blocks, expected):
    assert place(blocks, None)[0] == expected


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        (
            "1. Fees. ~ | 2. Term. ~ | Exhibit B Fee Schedule The yard opens at six. @ ~",
            (None, "Exhibit B Fee Schedule"),
        ),
        ("1. Fees. ~ | 2. Term. ~ | END OF TERMS AND CONDITIONS | @ ~", (None, "")),
        ("1. Fees. ~ | 2. Term. ~ In Witness whereof, the parties sign. @", (None, "")),
        ("1. Fees. | 1.1 ~ | 1.2 @ ~ | 1.2 ~ | 1.3 ~", ("§ 1", "1. Fees.")),
        ("1. Fees. | (a) ~ It is due in 2015. (b) @ ~ | (c) ~ | 2. Term. ~", ("§ 1(b)", "1. Fees.")),
        ("1. Fees. ~ | 2. Term. @ ~ | 2. Notices. ~ | 3. Law. ~", (None, "")),
        ("1. Fees. | (a) ~ Yard 4 (b) @ ~ | (c) ~ | 2. Term. ~", ("§ 1(b)", "1. Fees.")),
        (
            "EXHIBIT A | ~ | EXHIBIT B | ~ | TERMS AND CONDITIONS | 1. Use. ~ ~ ~ | 2. Fees. @ ~ ~ | 3. Law. ~",
            ("§ 2", "TERMS AND CONDITIONS › 2. Fees"),
        ),
        ("1. Fees. | 1.1 ~ | A plan is attached as Appendix I | 1.2 @ ~", ("§ 1.2", "1. Fees.")),
        ("Article I. Site. ~ | Part III: Report. ~ | Article II. Fee. @ ~", ("Art. II", "Article II. Fee")),
    ],
)
def test_no_label_outlasts_its_section(blocks, expected):
    assert place(blocks) == expected


def test_a_line_that_may_be_a_heading_ends_the_one_above():
    text = f"What We Collect\n{PROSE}\nYour Content\n{PROSE}\nWe may change these terms\n{MARK} {PROSE}"
    assert [chunk.section_path for chunk in chunk_text(text).chunks if MARK in chunk.text] == [()]


def test_an_exhibit_in_a_list_does_not_go_on_from_the_last_item():
    blocks = "Item 5.02 Officers | ~ | Item 9.01 Exhibits | 10.1 Consulting Agreement | SIGNATURES | ~"
    assert [section.label for section in document(blocks, None).sections] == ["Item 5.02", "Item 9.01", None]


def test_contents_that_stay_in_the_text_head_nothing():
    assert place("~ | TABLE OF CONTENTS | @ ~", "filing") == (None, "")


def test_the_points_in_a_notice_are_not_its_sections():
    headings = "SUMMARY | ~ | DATES | ~ | ADDRESSES | ~ | OTHER MEASURES"
    assert place(f"{headings} | 1. Annual Limits. ~ | 2. Closed Areas. @ ~", "regulation")[0] is None


def test_numbered_paragraphs_of_background_are_no_recitals_outside_a_contract():
    blocks = "BACKGROUND | 1. ~ | 2. @ ~ | 3. ~ | DECISION | ~ ~"
    assert place(blocks, None)[0] == "¶ 2"


def test_a_new_list_does_not_lie_in_the_last_item_of_the_one_before():
    blocks = "FORMS | (1) Fees. ~ | (2) Permits. ~ | We also renew these forms: | (1) Exhibits. ~ | (2) Aviaries. @ ~"
    assert place(blocks, "regulation")[1] == "FORMS › (2) Aviaries"


def test_a_closing_date_lies_in_no_section():
    blocks = "Section 1. Purpose. ~ | Section 2. Effect. ~ | THE PALACE, | January 27, 2017."
    last = document(blocks, "regulation").chunks[-1]
    assert (last.pinpoint, last.section_path) == (None, ())


def test_a_name_above_an_address_is_no_heading():
    lines = ["<b>Rose Campbell</b>", "Harbour Law", "55 East Quay Suite 502", "Port Ellen", PROSE, PROSE]
    (found,) = chunk_file("".join(f"<p>{line}</p>" for line in lines).encode(), name="counsel.html")
    assert not found.sections


def test_a_dissent_may_number_its_paragraphs_afresh():
    majority = " | ".join(f"{number}. ~ ~" for number in range(1, 13))
    blocks = f"{majority} | LEE, J., dissenting. | 1. ~ ~ | 2. {MARK} ~ | 3. ~ ~"
    chunk = next(chunk for chunk in document(blocks, "opinion").chunks if MARK in chunk.text)
    assert (chunk.opinion_part, chunk.pinpoint) == ("dissent", "¶ 2")


@pytest.mark.parametrize(
    ("text", "is_item"), [("v. the fee is waived", True), ("v. Jones", False), ("v. the United Kingdom", False)]
)
def test_a_fifth_roman_item_is_told_from_versus(text, is_item):
    assert bool(prose.LIST_LABEL.match(text)) == is_item


@pytest.mark.parametrize("word", ["Artículo", "Artikel", "Articolo", "Artigo"])
def test_an_article_is_one_in_any_language(word):
    rent = "El arrendatario pagará la renta dentro de los primeros cinco días de cada mes."
    last = document(" | ".join(f"{word} {number}. Renta | {rent}" for number in (4, 5, 6)), "statute").chunks[-1]
    assert (last.pinpoint, last.section_path) == ("Art. 6", (f"{word} 6. Renta",))


def test_confidence_is_lower_where_the_headings_are_in_doubt():
    clear = document("ARTICLE 1 FEES | ~ | ARTICLE 2 TERM | ~ | ARTICLE 3 LAW | ~", "contract")
    doubtful = chunk_text(f"What We Collect\n{PROSE}\nYour Content\n{PROSE}\nWe may change these terms\n{PROSE}")
    assert 0 < doubtful.confidence < clear.confidence <= 1
    assert clear.confidence > 0.95
