import pytest

from lexchunk import chunk_file
from tests.links.linking import FILLER, linked, links_of

CONTRACT = f"""SUPPLY AGREEMENT

This Agreement is made between Acme Inc. and Birch LLC. {FILLER}

1. Supply.

1.1 Orders. {FILLER}

1.2 Delivery. {FILLER}

2. Price.

2.1 Amount. {FILLER}

(a) {FILLER}

(b) {FILLER}

(c) {FILLER} {{here}}

2.2 Taxes. The buyer pays (i) the duty and (ii) the tax. {FILLER}

3. Term.

3.1 Start. {FILLER}

SCHEDULE 1

1. Goods. {FILLER}

2. Packing. {FILLER} {{there}}

3. Marks. {FILLER}
"""


def sections(here="", there=""):
    return linked(CONTRACT.format(here=here, there=there), "section", doc_type="contract")


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("See Section 1.2.", [("Section 1.2", "1.2")]),
        ("See clause 2.1(b) of this Agreement.", [("clause 2.1(b)", "2.1 b")]),
        ("See Section 3 of the Agreement.", [("Section 3", "3")]),
        ("Sections 1.1, 1.2 and 3 survive.", [("Sections 1.1", "1.1"), ("1.2", "1.2"), ("3", "3")]),
        ("See Sections 2.1(a) through (b).", [("Sections 2.1(a)", "2.1 a"), ("(b)", "2.1 b")]),
        ("See paragraph (a) above.", [("paragraph (a)", "2.1 a")]),
        ("See Sub-clause 2.1(b).", [("Sub-clause 2.1(b)", "2.1 b")]),
        ("See paragraph (b) of Section 2.1.", [("paragraph (b)", "2.1 b"), ("Section 2.1", "2.1")]),
        ("See Section 2.2(ii).", [("Section 2.2(ii)", "2.2")]),
        ("See Schedule 1.", [("Schedule 1", "SCHEDULE 1")]),
        ("Under Section 1.1, 3 days are allowed.", [("Section 1.1", "1.1")]),
        ("NO CLAIM ARISES UNDER SECTION 3 AT ALL.", [("SECTION 3", "3")]),
    ],
)
def test_a_reference_leads_to_its_section(words, found):
    assert sections(words) == found


@pytest.mark.parametrize(
    "words",
    [
        "See section 2 of the Companies Act 2006.",
        "See Sections 1 and 3 of the Lease.",
        "See section 1 or section 2 of the Act.",
        "See paragraph (a) of section 2 of that Act.",
        "See 15 U.S.C. § 2 and Treasury Regulation Section 1.1.",
        "See the Act and Section 2 thereof.",
        "See § 2 BGB and Rule 3.",
        "See Section 9, Section 1.7 and Section 1.1(z).",
        "The Lease is amended by deleting Section 3.",
        "If (a) it rains or (b) it snows, clause (a) prevails.",
    ],
)
def test_what_is_not_surely_ours_has_no_link(words):
    assert sections(words) == []


def test_the_nearest_scope_wins():
    text = CONTRACT.format(here="See paragraph 1 of Schedule 1.", there="See paragraph 3 and clause 3.")
    document = next(chunk_file(text.encode(), name="a.txt"))
    titles = {section.section_id: section.title for section in document.sections}
    found = [titles[link.target] for chunk in document.chunks for link in chunk.links if link.kind == "section"]
    assert found == ["Goods", None, "Marks", "Term"]


def test_a_paragraph_is_that_of_the_article_that_speaks():
    article = "Article {}\n\nDuties\n\n1. " + FILLER + "\n\n2. {} " + FILLER + "\n\n"
    text = article.format(1, "") + article.format(2, "See paragraph 1, and Article 1, paragraph 2.")
    found = linked(text + article.format(3, ""), "section", doc_type="regulation")
    assert found == [("paragraph 1", "2 1"), ("Article 1", "1"), ("paragraph 2", "1 2")]


def test_a_judgment_links_only_what_it_says_is_its_own():
    said = [
        "",
        "",
        "See paragraph 2 above. Section 1 and paragraph 3 apply. It says “see paragraph 1 above”.",
        *[""] * 9,
    ]
    text = "".join(f"{number}. {FILLER} {words}\n\n" for number, words in enumerate(said, 1))
    assert linked(text, "section", doc_type="opinion") == [("paragraph 2", "2")]


def test_a_declared_link_counts_if_its_words_name_its_target():
    page = f"""<h2 id="a">1. Price</h2><p>{FILLER}</p><h2>2. Term</h2>
        <p>See <a href="#a">Price</a>, but not <a href="#a">the buyer</a> or <a href="#a">7</a>. {FILLER}</p>
        <p>See Section <a href="#a">1</a> of the Disclosure Schedule. {FILLER}</p>"""
    assert [words for words, _ in links_of(next(chunk_file(page.encode(), name="a.html")), "section")] == ["Price"]
