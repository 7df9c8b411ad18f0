"""Furniture, page labels and notes where the reader knows each line's place and type."""

import pytest

from tests.layout.printing import Printed, flow, printed
from tests.samples import FILE, PLAN, REVIEW, wrap

NAMES = ["Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir"]
NOTE = "The plan was amended later, but the amendment does not apply to this claim, as the parties agree."


def paragraph(name):
    return f"{PLAN} {FILE} {REVIEW}".replace("The", f"{name} says the").replace("plan", name.lower())


def page(name, above=(), below=()):
    body = flow(wrap(paragraph(name)), 110, pitch=28) + flow(wrap(paragraph(name + "wood")), 520, pitch=28)
    return [*above, *body, *below]


def body_of(*pages):
    return " ".join(chunk.text for chunk in printed(*pages).chunks)


def labels(*pages):
    return [page.label for page in printed(*pages).pages]


CLEAN = body_of(*map(page, NAMES))


@pytest.mark.parametrize(
    "foot",
    [
        ["This copy is for the use of the subscriber only, and it may not be passed on."],
        [f"line {word} of the firm's address" for word in ["one", "two", "three", "four", "five", "six", "seven"]],
        ["(555) 010-2000"],
        ["Id. Partners LLP"],
    ],
)
def test_whatever_recurs_under_the_body_goes(foot):
    assert body_of(*(page(name, below=flow("\n".join(foot), 715, pitch=9, size=8)) for name in NAMES)) == CLEAN


def test_a_firms_block_in_the_side_margin_goes():
    assert body_of(*(page(name, below=[Printed("Roe & Doe", 400, left=5, size=8)]) for name in NAMES)) == CLEAN


@pytest.mark.parametrize("odd", ["Remedies", "Standarcl of Revlew"])
def test_a_head_that_changes_or_is_misread_on_one_page_goes(odd):
    heads = ["Standard of Review"] * 3 + [odd] + ["Conclusions"] * 2
    assert body_of(*(page(name, [Printed(head, 40)]) for name, head in zip(NAMES, heads, strict=True))) == CLEAN


def test_words_that_end_two_pages_inside_the_body_stay():
    pages = [page(name) for name in NAMES]
    for lines in pages[1:3]:
        lines[-1] = lines[-1]._replace(text="Supreme Court of Ohio")
    assert body_of(*pages).count("Supreme Court of Ohio") == 2


def test_two_copies_of_a_page_both_stay():
    assert body_of(page("Alder"), page("Alder")).count("Alder says the alder pays") == 2


def stamp(n):
    return flow(f"Case 1:20-cv-00613-CCE Document 62 Filed 08/14/20 Page {n + 7} of 16 Page ID\n#:{n + 264}", 10)


@pytest.mark.parametrize("footer", ["COMPLAINT - {}", "{} - Opposition of 2021", "L 119/{}", "Roe, 12 Main St. | {}"])
def test_the_number_that_counts_in_a_footer_is_cited_and_not_the_stamps(footer):
    pages = [page(name, stamp(n), [Printed(footer.format(n + 3), 750)]) for n, name in enumerate(NAMES)]
    assert (labels(*pages), body_of(*pages)) == (list("345678"), CLEAN)


def test_a_stamps_page_is_cited_if_nothing_else_is_printed():
    assert labels(*(page(name, stamp(n)) for n, name in enumerate(NAMES[:3]))) == ["7", "8", "9"]


def test_the_documents_own_number_beats_an_exhibits():
    def foot(n):
        return [Printed(f"Page {10 * n + 12}", 725), Printed(f"Exhibit C - {n + 1}", 760)]

    assert labels(*(page(name, below=foot(n)) for n, name in enumerate(NAMES[:4]))) == ["12", "22", "32", "42"]


def test_the_count_gives_a_number_that_is_missing_or_misread():
    numbers = ["", "2", "3", "9", "", "6"]
    pages = [page(name, below=[Printed(n, 750, 300)] * bool(n)) for name, n in zip(NAMES, numbers, strict=True)]
    assert labels(*pages) == list("123456")


@pytest.mark.parametrize("constant", ["2021", "Page 403 U. S. 71{}"])
def test_a_number_that_stays_the_same_is_no_page(constant):
    def foot(n):
        return [Printed(constant.format(n), 725), Printed(f"Roe v. Hale - {n + 3}", 750)]

    assert labels(*(page(name, below=foot(n)) for n, name in enumerate(NAMES))) == list("345678")


def test_notes_that_count_on_within_a_page_are_no_pages():
    notes = [[], [1], [2], [3, 4], [5], []]

    def foot(n):
        return [*flow("\n".join(f"Footnote {note}" for note in notes[n]), 720), Printed(f"Roe v. Hale   {n + 6}", 770)]

    found = labels(*(page(name, below=[line for line in foot(n) if line.text]) for n, name in enumerate(NAMES)))
    assert all(label in (None, str(n)) for n, label in enumerate(found, 6)) and any(found)


def test_bates_numbers_go_and_are_no_labels():
    pages = [page(name, below=[Printed(f"ACME-00451{n}", 750, 450)]) for n, name in enumerate(NAMES)]
    assert (labels(*pages), body_of(*pages)) == ([None] * 6, CLEAN)


def notes(*pages):
    return [(chunk.footnote_label, chunk.text) for chunk in printed(*pages).chunks if chunk.role == "footnote"]


@pytest.mark.parametrize("label", ["^1 ", "^1\n", "1 ", "1", "1. ", "(1) "])
def test_a_note_is_found_by_its_raised_marker(label):
    lines = flow(wrap(f"{PLAN}^1 {FILE}"), 100) + flow(label + wrap(NOTE, first=0), 700, size=10)
    assert notes(lines) == [("1", NOTE)]


def test_a_note_may_be_a_bare_citation_or_have_a_letter():
    foot = flow("1 (2004) 3 SCC 155\nb Ibid.", 700, size=10)
    assert notes(flow(wrap(f"{PLAN}^1 {FILE}^b"), 100) + foot) == [("1", "(2004) 3 SCC 155"), ("b", "Ibid.")]


def test_a_numbered_paragraph_under_a_marker_with_its_number_is_no_note():
    lines = flow(wrap(f"1. {PLAN}^2"), 100) + flow(wrap(f"2. {FILE}"), 160) + flow(wrap(f"^2 {NOTE}"), 700, size=10)
    assert notes(lines) == [("2", NOTE)]


def test_raised_numbers_that_nothing_refers_to_open_no_notes():
    assert notes(flow(wrap(f"^1 {PLAN}"), 100) + flow(wrap(f"^2 {FILE}^7"), 160)) == []


@pytest.mark.parametrize(("size", "ruled"), [(10, False), (12, False), (12, True)])
def test_a_note_runs_on_under_the_next_pages_body(size, ruled):
    def foot(text):
        first, *rest = flow(wrap(text, first=0), 690, size=size)
        return [first._replace(ruled=ruled), *rest]

    start, end = NOTE[:-1], f"that it does not. {REVIEW}"
    pages = flow(wrap(f"{PLAN}^1 {FILE}"), 100, pitch=28) + foot(f"^1 {start}"), page("Birch")[:6] + foot(end)
    assert notes(*pages) == [("1", f"{start} {end}")]


def test_a_signature_under_its_rule_does_not_go_on_with_the_last_note():
    first = [*flow(wrap(f"{PLAN}^1 {FILE}"), 100), Printed(f"^1 {NOTE}", 700, ruled=True)]
    assert notes(first, [*flow(wrap(REVIEW), 100), Printed("Jane Roe, Judge", 200, 350, ruled=True)]) == [("1", NOTE)]


def test_each_column_has_its_notes():
    def column(number, left, text):
        foot = Printed(f"^{number} See part {number}.", 700, left, 9, column=number)
        return [*flow(wrap(text, width=40, first=0), 100, left=left, column=number), foot]

    page = column(1, 72, f"{PLAN}^1 The insurer must pay within") + column(2, 320, f"thirty days.^2 {FILE}")
    assert notes(page) == [("1", "See part 1."), ("2", "See part 2.")]
    assert "must pay within thirty days" in body_of(page)


@pytest.mark.parametrize("names", [("1", "2"), ("i", "ii")])
def test_raised_endnotes_run_over_pages_and_stop_at_their_end(names):
    first = flow(wrap(f"{PLAN}^{names[0]} {FILE}^{names[1]}"), 100)
    last = flow(f"^{names[0]} {NOTE}\n^{names[1]} See above.", 100) + page("Cedar")[3:]
    assert notes(first, page("Birch"), last, *map(page, NAMES)) == [(names[0], NOTE), (names[1], "See above.")]


def test_double_spaced_text_under_a_captions_rule_does_not_go_on_with_the_last_note():
    first = flow(wrap(f"{PLAN}^1 {FILE}"), 110, pitch=28) + flow(wrap(f"^1 {NOTE} {NOTE}"), 680)
    second = [Printed("Alder, Plaintiff", 80), *flow(wrap(paragraph("Birch")), 140, pitch=28)]
    second[1] = second[1]._replace(ruled=True)
    notes = [chunk.text for chunk in printed(first, second).chunks if chunk.role == "footnote"]
    assert notes == [f"{NOTE} {NOTE}"]


def test_a_stamp_of_any_form_on_the_rim_of_the_only_page_goes():
    stamp = [Printed("Lodged with the Registry", 10, 400, 9), Printed("31-0412 on 3 February", 21, 400, 9)]
    assert body_of(page("Alder", stamp)) == body_of(page("Alder"))


def test_a_foot_goes_whether_or_not_its_parts_share_a_line():
    apart = [Printed("MOTION TO STAY", 740, size=9), Printed("Roe & Doe LLP", 740, 400, 9)]
    shared = [Printed("MOTION TO STAY            Roe & Doe LLP", 740, size=9)]
    assert body_of(page("Alder", below=apart), page("Birch", below=shared)) == body_of(page("Alder"), page("Birch"))


@pytest.mark.parametrize("stamp", ["{} of 6", "L-412-31 2/3/2031 Pg {} of 6", "Lodged 2/3/2031 and February 4, 2031"])
def test_a_count_or_a_date_on_the_rim_does_not_hide_the_documents_own_number(stamp):
    pages = [
        page(name, [Printed(stamp.format(n), 10, 250, 9)], [Printed(f"MOTION - {n + 1}", 730), Printed("Roe LLP", 742)])
        for n, name in enumerate(NAMES, 1)
    ]
    assert labels(*pages) == list("234567")


def test_a_note_numbered_like_a_paragraph_follows_one_that_runs_on():
    first = [*flow(wrap(f"{PLAN}^1 {FILE}"), 110), Printed("1.  The plan was amended later, but the", 700, ruled=True)]
    second = flow(wrap(f"{REVIEW}^2 {FILE}"), 110)
    second += [Printed("amendment does not apply.", 680, ruled=True), Printed("2.  So the parties agree.", 694)]
    assert [chunk.footnote_label for chunk in printed(first, second).chunks if chunk.role == "footnote"] == ["1", "2"]


def test_the_footnotes_of_one_page_in_columns_are_no_endnotes():
    left = [*flow(wrap(f"{PLAN}^1 {FILE}"), 110, column=1), Printed(f"^1 {NOTE}", 700, size=9, column=1)]
    right = [
        *flow(wrap(f"{paragraph('Birch')}^2"), 110, left=320, column=2),
        Printed(f"^2 {NOTE}", 700, 320, 9, column=2),
    ]
    assert [chunk.text for chunk in printed(left + right).chunks if chunk.role == "footnote"] == [NOTE, NOTE]


def test_a_note_with_no_raised_marker_ends_with_its_column():
    left = flow(wrap(f"{paragraph('Alder')}1 {paragraph('Elm')}"), 110, column=1)
    left.append(Printed(f"1 {NOTE}", 700, size=9, ruled=True, column=1))
    right = flow(wrap(f"{paragraph('Birch')} {paragraph('Fir')}"), 110, left=320, column=2)
    assert [chunk.text for chunk in printed(left + right, page("Cedar")).chunks if chunk.role == "footnote"] == [NOTE]


def test_the_notice_in_the_feet_goes_from_under_the_end_of_the_text_too():
    notice = "© 2031 Fremont Law Reports. No claim to public works."
    pages = [page(name, below=[Printed(notice, 760, size=8)]) for name in NAMES]
    pages[-1].insert(-1, Printed(f"The End            {notice}", 740, size=8))
    assert body_of(*pages) == CLEAN
