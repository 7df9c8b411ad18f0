import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexchunk.model.words import Phrases, Words
from tests.links.linking import FILLER, linked


def terms(*paragraphs, doc_type="contract"):
    return linked("\n\n".join(f"{words} {FILLER}" for words in paragraphs), "term", doc_type=doc_type)


@pytest.mark.parametrize(
    "definition",
    [
        "“Seller” means Acme Inc. and its heirs.",
        "Acme Inc. (the “Seller”) sells.",
        'Acme Inc. ("Seller") sells.',
        "Acme Inc. (‘the Seller’) sells.",
        "Acme and Birch (each a “Seller,” and together the “Group”) sell.",
        "Acme Inc., hereinafter referred to as the “Seller”, sells.",
    ],
)
def test_the_first_use_in_a_chunk_leads_to_the_definition(definition):
    found = terms(definition, "The Seller’s goods are those of the Seller.", "Both Sellers agree.")
    assert found == [("Seller", f"{definition} {FILLER}"), ("Sellers", f"{definition} {FILLER}")]


@pytest.mark.parametrize("use", ["Any seller may.", "Acme Seller Group may.", "A non-Seller may.", "Sellerton may."])
def test_other_words_are_no_use_of_it(use):
    assert terms("Acme Inc. (the “Seller”) sells.", use) == []


def test_a_quotation_defines_nothing():
    assert terms("The court said so (quoting “Seller”) and (“The seller lied”).", "The Seller agrees.") == []


def test_the_longest_term_wins_also_across_a_line_break():
    found = terms("“Price” means ten dollars.", "“Price List” means the list.", f"{FILLER} See the Price\nList, then.")
    assert [(words, target[:12]) for words, target in found] == [("Price List", "“Price List”")]


def test_a_definition_that_only_points_elsewhere_gives_way():
    found = terms("“Goods” has the meaning given in the recitals.", "Apples (the “Goods”) are sold.", "Ship the Goods.")
    assert {target[:6] for _, target in found} == {"Apples"}


def test_a_definition_holds_only_where_it_says():
    sections = [
        f"§ {number}. Duties\n\n(a) The owner shall pay. {FILLER}\n\n(b) {words}"
        for number, words in enumerate(["In this section, “owner” means a tenant.", "Nothing.", "Nothing more."], 1)
    ]
    assert [words for words, _ in terms(*sections, doc_type="statute")] == ["owner"]


WORDS = st.sampled_from(["a", "Party", "Indemnitor", "Indemnitee", "é", "Representative", "Representatives", "7"])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(WORDS, max_size=30), st.lists(st.lists(WORDS, min_size=1, max_size=3).map(" ".join), min_size=1))
def test_the_scan_finds_what_a_pattern_would(words, phrases):
    text = " ".join(words)
    pattern = re.compile(rf"\b(?=({'|'.join(sorted(phrases, key=len, reverse=True))})\b)")
    scanned = Words(text.encode("latin-1"))
    firsts, _, which = scanned.find(Phrases(phrases))
    found = [(start, phrases[number]) for start, number in zip(scanned.starts[firsts], which, strict=True)]
    assert found == [(match.start(), match[1]) for match in pattern.finditer(text)]
