import textwrap

import pytest

from tests.readers.pdf.building import PROSE, block, chunked, line, lines, marked, pdf, read, with_ocr_layer, words

ROWS = textwrap.wrap(PROSE * 4, 72)[:20]
TESTIMONY = [
    "Q. Did you see the truck on page",
    "{} of the report?",
    "A. I saw it there, and I told",
    "the officer so.",
] * 6


def numbers(document):
    return [mark.level for mark in document.marks if mark.label == "line_number"]


def numbered(rows, labels, x=40, text_x=72, y=720, pitch=24, size=11, **style):
    drawn = [line(str(label), y - pitch * n, x, size, **style) for n, label in enumerate(labels)]
    return drawn + [line(row, y - pitch * n, text_x, size, **style) for n, row in enumerate(rows)]


def test_pleading_paper():
    firm = line("QUILL & MARROW LLP", 300, x=25, size=8, matrix="0 1 -1 0")
    document = read(pdf([*numbered(ROWS, range(1, 29)), firm]))
    assert (lines(document), numbers(document)) == (ROWS, list(range(1, 29)))
    assert max(abs(look.indent) for look in document.looks) < 1
    assert marked(document, "removed", "margin") == ["QUILL & MARROW LLP"]


def test_a_short_last_page_is_numbered_if_the_others_are():
    document = read(pdf(numbered(ROWS, range(1, 21)), numbered(["This Act takes effect.", "Passed."], (1, 2))))
    assert (lines(document)[-2:], numbers(document)[-3:]) == (["This Act takes effect.", "Passed."], [20, 1, 2])


@pytest.mark.parametrize("x", [40, 540], ids=["left", "right"])
def test_every_fifth_line(x):
    document = read(pdf(numbered(ROWS, [n if n % 5 == 0 else "" for n in range(1, 21)], x=x, pitch=14)))
    assert (lines(document), numbers(document)) == (ROWS, [5, 10, 15, 20])


def test_numbers_that_ocr_mangled_or_missed_get_their_true_values():
    labels = ["I", "Z", 3, 4, "S", 6, "", 8, 9, "l0", "ll", 12, 13, 74, 15, 16, 17, "18|", 19, 20]
    document = read(pdf(with_ocr_layer(numbered(ROWS, labels))))
    assert (lines(document), numbers(document)) == (ROWS, list(range(1, 21)))


@pytest.mark.parametrize("form", ["10:15:{n:02} {n:2} {row}", "{n:2} {row:36}10:15:{n:02}"], ids=["before", "after"])
def test_numbers_and_times_that_are_typed_in_the_line(form):
    content = [line(form.format(n=n, row=row), 740 - 24 * n, font="C") for n, row in enumerate(TESTIMONY, 1)]
    document = read(pdf(content))
    assert (lines(document), numbers(document)) == (TESTIMONY, list(range(1, 25)))
    assert marked(document, "removed", "time_stamp") == [f"10:15:{n:02}" for n in range(1, 25)]


def test_the_letters_down_a_law_report():
    letters = [line(letter, 720 - 84 * n, 40) for n, letter in enumerate("ABCDEFGH")]
    document = read(pdf(letters + block(PROSE * 8, y=720)))
    assert (words(document), marked(document, "removed", "margin")) == ((PROSE * 8).strip(), list("ABCDEFGH"))


@pytest.mark.parametrize(
    "content",
    [
        numbered([f"Heading of section {n}" for n in range(12)], range(1, 13)),
        [part for n in range(9) for part in (line(str(n + 1), 720 - 70 * n, 40), *block(PROSE[:300], 720 - 70 * n))],
    ],
    ids=["contents", "paragraphs"],
)
def test_labels_are_no_line_numbers(content):
    assert numbers(read(pdf(content))) == []


@pytest.mark.parametrize("order", [(5, 6, 7, 8), (5, 7, 6, 8)], ids=["down", "across"])
def test_a_condensed_transcript_is_read_page_by_page(order):
    content = [line("Quill v. Marrowbank", 770, 260, 9), line("2 (Pages 5 to 8)", 30, 480, 9)]
    for page, (x, y) in zip(order, ((40, 720), (40, 380), (320, 720), (320, 380)), strict=True):
        content += [line(f"Page {page}", y + 14, x + 210, 8)]
        content += numbered([row.format(page) for row in TESTIMONY], range(1, 25), x, x + 22, y, 13, 9, font="C")
    chunks = [chunk for chunk in chunked(pdf(content), doc_type="transcript").chunks if "Q." in chunk.text]
    first = {chunk.page_label_start: chunk for chunk in reversed(chunks)}
    assert list(first) == ["8", "7", "6", "5"]
    for page, chunk in first.items():
        assert f"on page {page} of the report?" in chunk.text
        assert chunk.pinpoint.startswith(f"{page}:")


@pytest.mark.parametrize("label_x", [0, 210], ids=["above the line numbers", "on the right"])
def test_one_condensed_sheet_in_capitals_with_bare_page_numbers(label_x):
    content = [line("Deposition of Jane Quill", 750, 40, 9), line("Marrowbank Reporting", 40, 260, 9)]
    for page, (x, y) in zip((5, 6, 7, 8), ((40, 700), (40, 370), (320, 700), (320, 370)), strict=True):
        content += [line(str(page), y + 14, x + label_x, 9, font="C")]
        rows = [f"Q. WHAT IS ON PAGE {page}?", "A. IT IS THE PLAN", *["THAT WE MADE AND"] * 9, "THEN LOST."] * 2
        content += numbered(rows, range(1, 25), x, x + 22, y, 12, 9, font="C")
    chunks = chunked(pdf(content), doc_type="transcript").chunks
    assert [chunk.pinpoint for chunk in chunks] == [
        f"{page}:{line}–{page}:{line + 11}" for page in "5678" for line in (1, 13)
    ]
    assert not any("Quill" in chunk.text or "Marrowbank" in chunk.text for chunk in chunks)


def test_the_numbers_of_a_scanned_small_page_stop_above_the_next():
    content = []
    for y in (720, 390):
        content += numbered([row.format(1) for row in TESTIMONY[:22]], range(1, 23), 40, 62, y, 13, 9, font="C")
    assert numbers(read(pdf(with_ocr_layer(content)))) == [*range(1, 23)] * 2
