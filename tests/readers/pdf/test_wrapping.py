import pytest

from tests.readers.pdf.building import PROSE, block, chunked, line, pdf, read

FULL = "As a result of what was done on that day and on those that followed it, Defendants ALDER,"


def under_prose(*rows):
    """Each row is a text and its left edge."""
    return pdf(block(PROSE, width=90) + [line(text, 600 - 14 * n, x, 11) for n, (text, x) in enumerate(rows)])


@pytest.mark.parametrize("x", [72, 108])
def test_a_sentence_runs_on_through_a_line_of_capitals(x):
    rest = "BIRCH, CEDAR, DOGWOOD and ELM"
    data = under_prose((FULL, 72), (rest, x), ("are liable to the plaintiff.", x))
    assert any(f"{FULL} {rest} are liable" in chunk.text for chunk in chunked(data).chunks)
    assert read(data).looks[-2].continues


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("Defendants ALDER and", "BIRCH are liable."),
        (FULL[:-1] + ".", "Birch is liable too."),
        (FULL, "(b)  Birch, who drove the van"),
        (FULL, "Section 4 Remedies"),
    ],
    ids=["short line", "closed sentence", "item", "heading"],
)
def test_a_line_that_its_writer_ended_does_not_run_on(above, below):
    assert not read(under_prose((above, 72), (below, 72))).looks[-1].continues


@pytest.mark.parametrize(("work", "rest"), [("8 U.S.C.", "§ 1158 gives the rule."), ("Roe Aff.", "¶7. He did not go.")])
def test_a_citation_that_is_cut_before_its_sign_runs_on_overleaf(work, rest):
    first = [*block(PROSE, width=90), line(f"{FULL[:-8]} {work}", 630, size=11)]
    chunks = chunked(pdf(first, block(f"{rest} {PROSE}", width=90))).chunks
    assert any(f"{work} {rest}" in chunk.text for chunk in chunks)


@pytest.mark.parametrize("rest", ["§3582(c)(2) Relief as such.", "E. C. Birch, who drove."])
def test_a_sign_or_an_initial_in_mid_sentence_opens_nothing(rest):
    assert read(under_prose((FULL[:-17] + " put an absolute bar on", 72), (rest, 72))).looks[-1].continues


def test_a_name_in_bold_that_fills_a_pages_last_line_is_no_heading():
    name = "Alder Bearings and Pistons Limited v. Birch Engine Components and Spare Parts"
    held = "This was held by the court of appeal at its last sitting of the year, in the very well known case of"
    first = [
        *block(
            PROSE + held,
            width=88,
        )
    ]
    first.append(line(name, 700 - 14 * len(first), size=11, font="B"))
    chunks = chunked(pdf(first, block(f"India Limited, where it was said. {PROSE}", width=88))).chunks
    assert any(f"{name} India Limited" in chunk.text for chunk in chunks)


def test_a_definition_in_brackets_stays_in_its_paragraph():
    text = 'Interest is due at the bank rate. (Explanation: "Bank rate" shall mean the rate that the bank fixes.)'
    assert [chunk.text for chunk in chunked(pdf(block(text))).chunks] == [text]


def test_words_that_a_slash_joins_are_closed_up_over_a_line_break():
    (chunk,) = chunked(pdf(line(f"{FULL[:-18]} the Health/", 700), line("Hospice unit was closed.", 700))).chunks
    assert chunk.text.endswith("the Health/Hospice unit was closed.")


def test_a_page_that_is_spaced_wider_than_the_rest_is_read_by_its_own_spacing():
    above = "2.1   This supplement is made as of the third day of August by and between Alder and the Texas"
    rest = "Office of Court Administration."
    wide = [*block(PROSE, width=90, pitch=17), line(above, 560, size=11), line(rest, 543, 108, 11)]
    data = pdf(*(block(f"{name} {PROSE * 6}", width=90) for name in ("First.", "Second.")), wide)
    assert any(f"and the Texas {rest}" in chunk.text for chunk in chunked(data).chunks)
    assert read(data).looks[-1].continues


def test_a_full_first_line_with_a_verb_is_no_title_though_its_terms_have_capitals():
    above = "2.   Service Level Three Defect means a Service Level One Defect with a Remedy, or a Service"
    rest = "Level Two Defect that affects only one user."
    first = [line("1.   Scope", 730, size=11), *block(PROSE, width=90)]
    last = [line("3.   Term", 540, size=11), *block(PROSE, 520, width=90)]
    chunks = chunked(
        pdf([*first, line(above, 600, size=11), line(rest, 580, 108, 11), *last]), doc_type="contract"
    ).chunks
    assert any("Service Level Three Defect means" in chunk.text for chunk in chunks)
