import logging

import pytest

from tests.samples import FILE, PLAN, REVIEW, chunks, texts

LOST = "The convic\ntion stood. "  # shows that the extraction dropped its hyphens


@pytest.mark.parametrize(
    ("source", "joined"),
    [
        ("no war-\nranty", "no warranty"),
        ("no war‐ \n   ranty", "no warranty"),
        ("no war\xad\nranty", "no warranty"),
        ("no war-\n\franty", "no warranty"),
        ("a five-\nlevel rise", "a five-level rise"),
        ("an X-\nray", "an X-ray"),
        ("a co-\nconspirator", "a co-conspirator"),
        ("a pre-empt, to pre-\nempt", "to pre-empt"),
        ("to pre-\nempt", "to preempt"),
        ("by Sanchez-\nMarin", "by Sanchez-Marin"),
        ("by McDonald, by Mc-\nDonald", "by McDonald, by McDonald"),
        ("by Ash-\ncroft", "by Ashcroft"),
        ("the pre-\nand post-trial", "pre- and post-trial"),
        ("to sue-\nand-be-sued", "sue-and-be-sued"),
        ("at 12-\n14", "at 12-14"),
        ("one thing—\nand another", "thing—and"),
        ("one thing —\nand another", "thing — and"),
        ("at https://\nwww.example.gov/\nforms/12", "https://www.example.gov/forms/12"),
        ("at www.example.gov/\nwhich lists them", "www.example.gov/ which"),
        ("at www.\nexample.gov/forms/\n2031", "www.example.gov/forms/2031"),
        ("at www.example.gov/forms.\nThe clerk agrees", "forms. The clerk"),
        ("to clerk@\nexample.gov", "clerk@example.gov"),
        ("see 123 F.5th\nat 462", "F.5th at 462"),
        ("just a\npart", "a part"),
        (LOST + "It was an\nother matter", "another matter"),
        (LOST + "It may\nbe so", "may be so"),
        (LOST + "It acted sua\nsponte", "sua sponte"),
        (LOST + "It was disjunc\ntive", "disjunctive"),
        ("契約は昨日\n終了した", "契約は昨日終了した"),
    ],
)
def test_line_breaks(source, joined):
    assert joined in " ".join(texts(f"The record shows {source} in the end."))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("It involved", "supporting them."),
        ("It was sent to", "Tidewater Supply for review."),
        ("He named the plan", ", which paid."),
        ("It covers “a disability", "... from work.”"),
        ("See Alder v.", "Birch, 210 Ill. 45."),
        ("(See the letter of Jan.", "5, 2031.)"),
    ],
)
def test_a_fragment_is_rejoined_into_one_sentence(first, second):
    (chunk,) = chunks(f"{PLAN} {first}\n\n{second} {FILE}")
    assert chunk.text == f"{PLAN} {first} {second} {FILE}"
    assert (chunk.sentence_count, chunk.is_buffered, chunk.issues) == (3, True, ())


def test_a_number_that_a_blank_line_cut_at_its_dash_is_whole():
    assert texts("Docket No. FAA–\n\n2031–0686") == ["Docket No. FAA–2031–0686"]


def test_merging_goes_on_until_the_sentence_is_whole():
    assert texts(f"{PLAN} It\n\ninvolved\n\nsupporting\n\nthe staff.\n\n{FILE}") == [
        f"{PLAN} It involved supporting the staff.",
        FILE,
    ]


def test_nothing_merges_across_a_heading():
    found = chunks(f"We disagree.\n\nII. ANALYSIS\n\n{PLAN}")
    assert [(chunk.text, chunk.section_path) for chunk in found] == [("We disagree.", ()), (PLAN, ("II. ANALYSIS",))]


def test_a_list_item_is_no_fragment():
    assert texts(f"{PLAN}\n\n(a) t{FILE[1:]}\n\n(b) w{REVIEW[1:]}") == [PLAN, f"(a) t{FILE[1:]}", f"(b) w{REVIEW[1:]}"]


def test_long_items_that_end_in_a_semicolon_stay_with_their_list():
    item = f"{PLAN[:-1]}, " * 5
    assert len(chunks(f"The seller says this:\n\n(A) {item}and so on;\n\n(B) {item}and no more.")) == 1


def test_a_small_paragraph_joins_forward_unless_it_is_last_or_a_citation():
    assert texts(f"{PLAN}\n\nWe disagree.\n\n{FILE}") == [PLAN, f"We disagree. {FILE}"]
    assert texts(f"{PLAN}\n\n{FILE}\n\nWe affirm.") == [PLAN, f"{FILE} We affirm."]
    assert texts(f"{PLAN}\n\nId. at 5.\n\n{FILE}") == [f"{PLAN} Id. at 5.", FILE]
    assert texts(f"{PLAN}\n\nWe disagree.", min_chars=0) == [PLAN, "We disagree."]


def test_a_paragraph_that_ends_in_id_is_closed():
    assert texts(f"{PLAN} Id.\n\nPlaintiffs say so. {FILE}") == [f"{PLAN} Id.", f"Plaintiffs say so. {FILE}"]


def test_merges_are_logged(caplog):
    with caplog.at_level(logging.DEBUG, "lexchunk"):
        chunks(f"{PLAN} It involved\n\nsupporting them.\n\nPage 2 of 3")
    assert "merged the rest of a sentence" in caplog.text
    assert "removed page_number" in caplog.text
