import pytest

from tests.samples import FILE, PLAN, REVIEW, chunks, wrap

FIRST, SECOND = "The plan was amended later.", "See the letter of the fourth of May."
MIDDLE = f"{REVIEW} {FILE}\n\n" * 80


def notes(text):
    return [(chunk.footnote_label, chunk.text) for chunk in chunks(text) if chunk.role == "footnote"]


@pytest.mark.parametrize("title", ["", "NOTES\n\n"])
@pytest.mark.parametrize(
    ("marker", "label"),
    [(".{}", "{} "), (".{}", "{}. "), (".[{}]", "[{}] "), (" ({}).", "({}) "), (". ( {} )", "({}) "), ("./{}", "/{} ")],
)
def test_each_note_gets_the_section_of_its_marker(marker, label, title):
    text = f"I. FACTS\n\n{PLAN[:-1]}{marker.format(1)}\n\nII. LAW\n\n{FILE[:-1]}{marker.format(2)}\n\n{MIDDLE}"
    text += f"III. RESULT\n\n{PLAN}\n\n{title}{label.format(1)}{FIRST}\n\n{label.format(2)}{SECOND}"
    found = [(c.footnote_label, c.text, c.section_path) for c in chunks(text) if c.role == "footnote"]
    assert found == [("1", FIRST, ("I. FACTS",)), ("2", SECOND, ("II. LAW",))]


def test_the_count_may_start_again_for_an_annex():
    text = f"{PLAN[:-1]} (1).\n{FILE[:-1]} (2).\n{REVIEW[:-1]} (1).\n{MIDDLE}(1) {FIRST}\n(2) {SECOND}\n(1) Ibid."
    assert notes(text) == [("1", FIRST), ("2", SECOND), ("1", "Ibid.")]


def test_notes_whose_markers_were_lost_have_no_section():
    found = chunks(f"I. FACTS\n\n{MIDDLE}1 {FIRST}\n2 {SECOND}")[-2:]
    assert [(chunk.footnote_label, chunk.section_path) for chunk in found] == [("1", ()), ("2", ())]


@pytest.mark.parametrize(
    "text",
    [
        f"It is subject to paragraph (1). It pays in two (2) days.\n\n{MIDDLE}(1) {PLAN}\n\n(2) {FILE}",
        f"It was said at [1] and at [2].\n\n{MIDDLE}[1] {PLAN}\n\n[2] {FILE}",
        f"It is in s.1 and in para.2 of the Act.\n\n{MIDDLE}1. {PLAN}\n\n2. {FILE}",
        f"{PLAN}1 {FILE}2\n\n{MIDDLE}The court orders:\n\n1. {PLAN}\n\n2. {FILE}",
        f"1 {PLAN}\n\n2 {FILE}\n\n{MIDDLE}1 {PLAN}\n\n2 {FILE}",
        f"{MIDDLE}1 The buyer shall pay on time.\n2 The seller shall deliver.",
    ],
)
def test_numbered_paragraphs_at_the_end_are_no_notes(text):
    assert notes(text) == []


def test_a_closing_list_does_not_take_the_markers_of_footnotes():
    first = f"{wrap(f'{PLAN}1 {FILE}2')}\n\n\n1 {FIRST}\n2 {SECOND}\n\f"
    assert notes(f"{first}{wrap(REVIEW)}\n\n{wrap('1. ' + PLAN)}\n\n{wrap('2. ' + FILE)}") == [
        ("1", FIRST),
        ("2", SECOND),
    ]


def test_a_printouts_note_is_on_the_star_page_of_its_marker():
    text = f"*101 {PLAN}[1] {FILE} *102 {REVIEW}[2] *103 {FILE}\n\n[1] {FIRST}\n\n[2] {SECOND}"
    assert [chunk.page_label_start for chunk in chunks(text) if chunk.role == "footnote"] == ["101", "102"]
