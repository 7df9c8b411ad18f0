import itertools
import textwrap

import pytest

from tests.readers.pdf.building import PROSE, block, chunked, line, lines, marked, pdf, read, rule, words

FRENCH = (
    "Le locataire doit garder les lieux en bon état et les rendre à la fin de la durée du bail dans un état égal à "
    "celui de la remise. Le bailleur peut entrer dans les lieux sur un préavis de deux jours pour voir que cela est "
    "fait. Si le locataire ne fait pas une réparation qui est due, le bailleur peut la faire et en recouvrer le coût. "
)


def in_columns(rows, count, y=700, stagger=0):
    """For each column, the drawing of its lines."""
    each, step = -(-len(rows) // count), 480 // count
    return [
        [line(row, y - 12 * n - stagger * c, 66 + step * c, 9) for n, row in enumerate(rows[c * each : (c + 1) * each])]
        for c in range(count)
    ]


def down(columns):
    return [drawn for column in columns for drawn in column]


def across(columns):
    return [drawn for row in itertools.zip_longest(*columns, fillvalue="") for drawn in row]


@pytest.mark.parametrize("count", [2, 3, 4])
@pytest.mark.parametrize("stagger", [0, 5])
@pytest.mark.parametrize("order", [down, lambda columns: down(columns[::-1]), across], ids=["down", "back", "across"])
def test_columns_under_a_title_however_they_are_drawn(count, stagger, order):
    title = "A TITLE THAT SPANS ALL THE COLUMNS OF THIS PAGE OF THE REPORT"
    columns = in_columns(textwrap.wrap(PROSE * 3, 104 // count), count, stagger=stagger)
    document = read(pdf([*order(columns), line(title, 725), *block(PROSE, y=300)]))
    assert words(document) == f"{title} {PROSE * 4}".strip()
    assert document.looks[-1].column == count + 1


def test_a_running_head_with_a_part_over_each_column_stays_above_both():
    head = line("Smith v. Jones", 750, size=9) + line("Page 12", 750, x=480, size=9)
    document = read(pdf([head, *across(in_columns(textwrap.wrap(PROSE * 2, 52), 2))]))
    assert words(document) == f"Smith v. Jones Page 12 {PROSE * 2}".strip()


@pytest.mark.parametrize("sign", [")", "§", ""])
def test_the_sides_of_a_caption_are_read_one_after_the_other(sign):
    left = ["ADA QUILL,", "Plaintiff,", "v.", "MARROWBANK BAKERY,", "Defendant."]
    right = ["Case No. 24-1001", "", "MOTION TO DISMISS", "THE COMPLAINT", ""]
    rows = enumerate(zip(left, right, strict=True))
    document = read(
        pdf([line(a, 700 - 14 * n) + line(sign, 700 - 14 * n, 300) + line(b, 700 - 14 * n, 330) for n, (a, b) in rows])
    )
    assert lines(document) == left + [text for text in right if text]
    assert (marked(document, "table"), "".join(marked(document, "removed", "rule")).split()) == (
        [],
        [sign] * 5 * bool(sign),
    )


def test_signature_blocks_side_by_side():
    left, right = ["LANDLORD", "By: A. Quill", "Title: Owner"], ["TENANT", "By: B. Marrow", "Title: Director"]
    rows = enumerate(zip(left, right, strict=True))
    assert lines(read(pdf([line(a, 500 - 20 * n) + line(b, 500 - 20 * n, 330) for n, (a, b) in rows]))) == left + right


@pytest.mark.parametrize(("note_x", "text_x"), [(40, 130), (480, 72)], ids=["left", "right"])
def test_a_marginal_note_stands_before_its_paragraph(note_x, text_x):
    notes = {700: "Duty of the tenant to repair", 600: "Entry by the landlord"}
    parts = [block(note, y, note_x, 14, 8, 10) + block(PROSE, y, text_x, 72) for y, note in notes.items()]
    assert words(read(pdf(down(parts)))) == "".join(f"{note} {PROSE}" for note in notes.values()).strip()


def test_a_paragraph_number_in_the_right_margin_opens_its_paragraph():
    paragraphs = [[*block(PROSE, y, font="C", size=9), line(str(n), y, 540)] for n, y in ((41, 700), (42, 600))]
    assert words(read(pdf(down(paragraphs)))) == f"41 {PROSE}42 {PROSE}".strip()


def test_each_language_of_a_bilingual_report_runs_on_overleaf():
    english, french = (textwrap.wrap(text * 5, 50) for text in (PROSE, FRENCH))
    pages = [
        [
            line(row, 700 - 12 * n, x, 9)
            for x, rows in ((66, english), (316, french))
            for n, row in enumerate(rows[part])
        ]
        + [line(label, 40, 300)]
        for label, part in (("51", slice(20)), ("52", slice(20, None)))
    ]
    chunks = chunked(pdf(*pages), window=1, overlap=0).chunks
    assert " ".join(chunk.text for chunk in chunks) == (PROSE * 5 + FRENCH * 5).strip()
    seams = [chunk for chunk in chunks if chunk.page_start != chunk.page_end]
    assert [(c.page_start, c.page_end, c.page_label_start, c.page_label_end) for c in seams] == [(1, 2, "51", "52")] * 2
    assert [[box.page for box in chunk.boxes] for chunk in seams] == [[1, 2]] * 2


def test_the_end_of_a_caption_overleaf_loses_its_signs():
    rows = ["Date: June 3, 2031", "Time: 11:15 a.m.", "Place: Courtroom 4"]
    content = [line(text, 720 - 14 * n, x) for n, row in enumerate(rows) for text, x in ((")", 300), (row, 330))]
    document = read(pdf(content + block(PROSE, y=640)))
    assert (lines(document)[:3], marked(document, "removed", "rule")) == (rows, [") ) )"])


def test_two_spaces_after_a_stop_are_no_gutter():
    rows = [
        "The court denied the motion.  The",
        "jury then convicted Mr. Roe.  The",
        "appeal was heard in the new year.",
    ]
    content = [line(row, 700 - 14 * n, size=10, font="C") for n, row in enumerate(rows)]
    assert [look.column for look in read(pdf(content)).looks] == [0, 0, 0]


@pytest.mark.parametrize("count", [1, 2])
def test_columns_of_a_few_lines_above_each_figure(count):
    rows = textwrap.wrap(PROSE * 2, 38)[: 9 * count]
    content = [
        line(row, 700 - 200 * (n // 9) - 10 * (n % 3), 50 + 170 * (n // 3 % 3), 7, font="C")
        for n, row in enumerate(rows)
    ]
    assert lines(read(pdf(content))) == rows


def test_addresses_that_were_drawn_pair_by_pair_are_read_so():
    blocks = [
        [f"{name} LLP", f"{n} High Street", f"Counsel for {name}"]
        for n, name in enumerate(["Alder", "Birch", "Cedar", "Elm"], 11)
    ]
    content = [
        line(row, 700 - 70 * (n // 2) - 14 * at, 72 + 250 * (n % 2))
        for n, rows in enumerate(blocks)
        for at, row in enumerate(rows)
    ]
    assert lines(read(pdf(content))) == [row for rows in blocks for row in rows]


def test_the_stretched_spaces_of_justified_lines_are_no_gutters():
    rows = ["those were the facts", "which led the court", "below into the error", "named in the brief"]
    content = [line(row, 700 - 14 * n, font="C", state=f"{14 + n % 2} Tw") for n, row in enumerate(rows)]
    assert lines(read(pdf(content))) == rows


def test_the_last_line_of_the_longer_column_stays_in_it():
    rows = textwrap.wrap(PROSE * 2, 40)[:20]
    content = [line(row, 300 - 14 * (n % 10), 72 + 250 * (n // 10), 10) for n, row in enumerate(rows)]
    content.insert(10, line("7. The tenant shall also", 140, size=10))
    content += [line(f"The foot has line {n} across the middle of the page", 60 - 12 * n, 200) for n in range(3)]
    assert lines(read(pdf(content)))[9:12] == [rows[9], "7. The tenant shall also", rows[10]]


def test_a_rule_parts_the_sides_of_a_caption_that_names_no_roles():
    left = ["ANNE MARIE ALDER;", "THOMAS JOHN BIRCH;", "CEDAR HOLDINGS INC.;", "MARY JANE DOGWOOD;"]
    right = ["Case No. 31-0412 AB", "ORDER GRANTING A STAY;", "AND SETTING A HEARING"]
    content = [
        line(text, 700 - 14 * n, x)
        for n in range(4)
        for side, x in ((left, 72), (right, 235))
        for text in side[n : n + 1]
    ]
    assert lines(read(pdf([*content, rule(226, 640, 226, 715)]))) == left + right


def test_addresses_under_bold_names_are_read_pair_by_pair_however_they_were_drawn():
    blocks = [[f"{name} LLP", "12 High Street", f"Counsel for {name}"] for name in ["Alder", "Birch", "Cedar", "Elm"]]
    content = [
        line(row, 700 - 70 * (n // 2) - 14 * at, 72 + 250 * (n % 2), font="F" if at else "B")
        for n in (0, 2, 1, 3)
        for at, row in enumerate(blocks[n])
    ]
    assert lines(read(pdf(content))) == [row for rows in blocks for row in rows]
