import pytest

from lexchunk.model.rows import Section
from lexchunk.model.stages import Block, Place
from lexchunk.stages.pinpoints import cite_lines, cite_range
from tests.samples import FILE, PLAN, REVIEW
from tests.stages.outlines import chunks_of, lines_of, outlined

DUTY = "deliver the goods that the schedule names to the buyer's yard"
LIST = [
    (0, "§ 4.2", "4.2 The seller shall:"),
    (1, "§ 4.2(a)", f"(a) {DUTY};"),
    (1, "§ 4.2(b)", "(b) insure them against:"),
    (2, "§ 4.2(b)(i)", "(i) fire, flood and every other accident on the way; and"),
    (2, "§ 4.2(b)(ii)", "(ii) theft by anyone but the buyer or its own staff; and"),
    (1, "§ 4.2(c)", f"(c) again {DUTY}."),
]


def cited(chunks):
    return [(chunk.pinpoint, chunk.section_id) for chunk in chunks]


@pytest.mark.parametrize(
    ("first", "last", "both"),
    [
        ("¶ 12", "¶ 13", "¶¶ 12–13"),
        ("§ 4.2(a)", "§ 4.2(c)", "§ 4.2(a)–(c)"),
        ("§ 1983(b)(1)", "§ 1983(b)(10)", "§ 1983(b)(1)–(10)"),
        ("§ 5(a)(2)", "§ 5(b)(1)", "§ 5(a)(2)–(b)(1)"),
        ("§ 4.2", "§ 4.3", "§§ 4.2–4.3"),
        ("§ 4.2(c)", "§ 4.3(a)", "§§ 4.2(c)–4.3(a)"),
        ("§ 2-201", "§ 2-202", "§§ 2-201 to 2-202"),
        ("Art. 6", "Art. 7", "Arts. 6–7"),
        ("recital 26", "recital 27", "recitals 26–27"),
        ("s. 3", "s. 4", "ss. 3–4"),
        ("sch. 2, ¶ 3", "sch. 2, ¶ 4", "sch. 2, ¶¶ 3–4"),
        ("recital 173", "Art. 1", "recital 173 to Art. 1"),
        ("sch. 1, ¶ 9", "sch. 2, ¶ 1", "sch. 1, ¶ 9 to sch. 2, ¶ 1"),
    ],
)
def test_ranges_are_written_as_a_lawyer_does(first, last, both):
    assert cite_range(first, last) == both


def test_a_transcript_is_cited_by_page_and_line_or_not_at_all():
    assert cite_lines("39", 23, "40", 4) == "39:23–40:4"
    assert cite_lines("39", 2, "39", 2) == "39:2"
    assert cite_lines("39", 23, None, 4) is cite_lines("39", 23, "39", 4) is None


def test_a_numbered_paragraph_is_its_own_chunk_and_small_ones_join_only_each_other():
    texts = [PLAN, "I agree.", FILE, "Denied.", "Admitted.", f"{REVIEW[:-1]}, as follows:", PLAN]
    found = outlined(*((0, f"¶ {n}", f"[{n}] {text}") for n, text in enumerate(texts, 1)))
    assert cited(found) == [(f"¶ {n}",) * 2 for n in (1, 2, 3)] + [("¶¶ 4–5", None), ("¶ 6",) * 2, ("¶ 7",) * 2]
    assert not any(chunk.issues or chunk.context for chunk in found)


def test_a_small_remark_stays_in_its_own_paragraph():
    found = outlined((0, "¶ 1", f"[1] {PLAN}"), (0, None, "We disagree."), (0, "¶ 2", f"[2] {FILE}"))
    assert [chunk.text for chunk in found] == [f"[1] {PLAN} We disagree.", f"[2] {FILE}"]


def test_a_lead_in_with_its_list_is_cited_as_the_parent():
    assert cited(outlined(*LIST)) == [("§ 4.2", "§ 4.2")]


def test_the_later_chunks_of_a_list_have_their_range_and_every_lead_in_above_them():
    found = outlined(*LIST, max_chars=120)
    assert [(chunk.pinpoint, chunk.section_id, chunk.context) for chunk in found] == [
        ("§ 4.2", "§ 4.2", None),
        ("§ 4.2(b)(i)–(ii)", "§ 4.2(b)", "4.2 The seller shall: (b) insure them against:"),
        ("§ 4.2(c)", "§ 4.2(c)", "4.2 The seller shall:"),
    ]


def test_a_provision_that_is_there_in_full_is_cited_without_its_children():
    lines = [(0, "§ 4.2", f"4.2 {PLAN}"), *LIST[1:]]
    assert outlined(*lines, max_chars=220)[1].pinpoint == "§ 4.2(a)–(b)"


def test_long_items_that_are_sentences_stand_alone_with_their_lead_in():
    items = [(1, f"§ 7({letter})", f"({letter}) {PLAN} {FILE} {REVIEW}") for letter in "abc"]
    found = outlined((0, "§ 7", f"7. {FILE} The seller warrants:"), *items, (0, "§ 8", f"8. {PLAN}"))
    assert [(chunk.pinpoint, chunk.context) for chunk in found] == [
        ("§ 7", None),
        ("§ 7(b)", "The seller warrants:"),
        ("§ 7(c)", "The seller warrants:"),
        ("§ 8", None),
    ]


def test_a_subsection_does_not_join_the_list_of_the_one_before():
    lines = [(1, "§ 5(1)", "(1) It must name—"), (2, "§ 5(1)(a)", f"(a) {FILE}"), (1, "§ 5(2)", f"(2) {PLAN}")]
    assert [chunk.pinpoint for chunk in outlined((0, "§ 5", f"5. {FILE}"), *lines)] == ["§ 5", "§ 5(1)", "§ 5(2)"]


def test_a_lead_in_does_not_cross_a_heading():
    text, blocks = lines_of([f"{FILE} They have adopted this:", f"(a) t{PLAN[1:]}"])
    blocks[1].place = Place(("Article 1",), 1)
    assert chunks_of(text, blocks, {})[1].context is None


def test_a_bulleted_phrase_is_no_lead_in_of_the_next():
    found = chunks_of(*lines_of(["The seller must:", *[f"• {DUTY}"] * 4]), {"max_chars": 90, "min_chars": 0})
    assert [chunk.context for chunk in found] == [None] + ["The seller must:"] * 3


def test_in_quoted_matter_a_lead_in_ends_with_its_list():
    texts = ["“(1) It applies if—", "“(A) the plan—", f"“(i) {DUTY}; and", f"“(B) {DUTY}.", f"“(2) {PLAN}"]
    found = chunks_of(*lines_of(texts), {"max_chars": 100, "min_chars": 0, "overlap": 0})
    assert found[-2].context == "“(1) It applies if—"
    assert found[-1].context is None


def test_two_labels_on_one_line_cite_the_inner_one_and_a_note_lies_in_its_marker_s_section():
    text, blocks = lines_of([f"(b)(1) {PLAN}[3]", f"(2) {FILE}", REVIEW])
    blocks[2] = Block(blocks[2].start, blocks[2].end, Place(role="footnote", footnote_label="3", marker=len(PLAN) + 7))
    sections = [
        Section("d", "b", None, 0, "(b)", None, (), 0, blocks[1].end),
        Section("d", "b1", "b", 1, "(1)", None, (), 3, blocks[0].end),
        Section("d", "b2", "b", 1, "(2)", None, (), blocks[1].start, blocks[1].end),
    ]
    found = chunks_of(text, blocks, {}, sections=sections, citations=["§ 9(b)", "§ 9(b)(1)", "§ 9(b)(2)"])
    assert cited(found) == [("§ 9(b)(1)", "b"), ("§ 9(b)(2)", "b2"), ("n.3", "b1")]
