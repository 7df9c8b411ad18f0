import pytest

from tests.samples import FILE, PLAN, REVIEW, chunks, wrap

TOP = f"{PLAN}1 {REVIEW} {FILE} The insurer must pay the whole of the sum that it owes to the employee within"
REST = f"thirty days of the claim. {FILE} {PLAN}"
NOTE = "The plan was amended later, but the amendment does not apply to this claim, as the parties agree."


def roles(text):
    return [(chunk.role, chunk.footnote_label, chunk.text) for chunk in chunks(text)]


@pytest.mark.parametrize("page_end", ["\n\n              -1-\n\f", "\n\f"])
@pytest.mark.parametrize("spacing", [0, 1])
@pytest.mark.parametrize("label", ["\n\n\n     1\n", "\n\n\n1 ", "\n\n\n1", "\n\n\n1.  ", "\n——————\n1 ", "\n\n\n¹ "])
def test_the_body_is_rejoined_round_a_note(label, spacing, page_end):
    top = TOP.replace("1", "¹") if "¹" in label else TOP
    text = wrap(top, spacing=spacing) + label + wrap(NOTE, first=0) + page_end + wrap(REST, first=0, spacing=spacing)
    assert roles(text) == [("body", None, f"{top} {REST}"), ("footnote", "1", NOTE)]


def test_a_label_printed_under_its_first_line():
    text = f"{wrap(TOP, spacing=1)}\n\n\n\n     The plan was amended.\n     1\n\n\n{' ' * 30}1\n\f"
    text += wrap(REST, first=0, spacing=1)
    assert roles(text)[1] == ("footnote", "1", "The plan was amended.")


@pytest.mark.parametrize("above", ["\n\n\n", "\n__________\n"])
@pytest.mark.parametrize("notice", ["", "\n(continued...)"])
def test_a_note_runs_on_to_the_next_page(above, notice):
    start, end = (
        "The plan was amended later, but the amendment does not apply to this claim, as",
        f"both sides agree. {REVIEW}",
    )
    text = f"{wrap(TOP, spacing=1)}{above}1 {wrap(start, first=0)}{notice}\n\f"
    text += f"{wrap(REST, first=0, spacing=1)}{above}{wrap(end, first=0)}\n\f"
    body, note = chunks(text)
    assert (body.text, note.text) == (f"{TOP} {REST}", f"{start} {end}")
    assert (note.page_start, note.page_end, len(note.spans)) == (1, 2, 2)


def test_a_note_belongs_to_the_section_that_refers_to_it():
    text = f"I. FACTS\n\n{wrap(PLAN + '1 ' + FILE)}\n\nII. LAW\n\n{wrap(REVIEW + '2')}"
    text += f"\n\n\n1 {wrap(NOTE, first=0)}\n2 Id.\n\f"
    notes = [(chunk.footnote_label, chunk.section_path) for chunk in chunks(text) if chunk.role == "footnote"]
    assert notes == [("1", ("I. FACTS",)), ("2", ("II. LAW",))]


@pytest.mark.parametrize(
    "text",
    [
        f"{wrap(PLAN + ' The suit is brought under')}\n1 U.S.C. § 7, as the court said.\n\f{wrap(FILE)}",
        f"{wrap(PLAN + ' It raises these claims:')}\n\n1. {FILE}\n\n2. {REVIEW}\n\f{wrap(PLAN)}",
        f"{PLAN} It is **vital**.\n\n* {FILE}\n* {REVIEW}",
        f"{PLAN}\n\n1. {FILE}\n\n2. {REVIEW}",
    ],
)
def test_volumes_lists_and_bullets_are_no_notes(text):
    assert {chunk.role for chunk in chunks(text)} == {"body"}


def test_a_marker_printed_above_its_line_does_not_cut_the_sentence():
    first, second, *rest = wrap(TOP.replace("1", "")).split("\n")
    page = "\n".join([first, " " * 30 + "1", second, *rest])
    text = f"{page}\n\n\n1 {wrap(NOTE, first=0)}\n\f{wrap(REST, first=0)}"
    assert roles(text) == [("body", None, f"{TOP.replace('1', '')} {REST}"), ("footnote", "1", NOTE)]


def test_a_centred_heading_with_a_notes_number_is_no_marker():
    text = f"{wrap(FILE)}\n{' ' * 30}1\n{wrap(TOP)}\n——————\n1 {wrap(NOTE, first=0)}\n\f{wrap(REST, first=0)}"
    assert chunks(text)[1].section_path == ("1",)


def test_a_label_alone_on_its_line_near_the_foot_is_no_page_number():
    def page(number, body, note=""):
        return f"{wrap(body, first=0)}\n\n\n{note}\n\n{' ' * 30}{number}\n\f"

    first = page(1, f"{FILE} {FILE}") + page(2, f"{FILE}1 {TOP}", f"        1\n{wrap(NOTE, first=10)}")
    found = chunks(first + page(3, f"{REST} {FILE}"))
    assert [chunk.text for chunk in found if chunk.role == "footnote"] == [NOTE]
