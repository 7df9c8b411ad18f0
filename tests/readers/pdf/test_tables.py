import pytest

from tests.readers.pdf.building import PROSE, block, chunked, line, marked, pdf, read, rule

HEADER = ("Service", "Basis", "Fee")
FEES = [
    ("Filing a claim that is|worth over the limit", "For each claim", "$1,250"),
    ("Copies", "For each page, or|part of a page", "$2"),
    ("Search of the register", "For each name", "$40"),
]
ROWS = ["\t".join(row).replace("|", " ") for row in (HEADER, *FEES)]


def table(rows, y=600, xs=(72, 250, 420), ruled=False, gap=8):
    """`|` wraps a cell."""
    content, borders = [], [y + 12]
    for row in rows:
        for x, cell in zip(xs, row, strict=False):
            font = "B" if row == HEADER else "F"
            content += [line(text, y - 13 * n, x, 11, font=font) for n, text in enumerate(cell.split("|"))]
        y -= 13 * max(cell.count("|") + 1 for cell in row) + gap
        borders.append(y + 12)
    if ruled:
        content += [rule(68, at, 540, at) for at in borders]
        content += [rule(x - 4, borders[0], x - 4, borders[-1]) for x in (*xs, 544)]
    return content


@pytest.mark.parametrize(("ruled", "gap"), [(True, 4), (False, 8), (False, 0)])
def test_wrapped_cells_stay_whole(ruled, gap):
    document = read(pdf(block(PROSE) + table([HEADER, *FEES], ruled=ruled, gap=gap) + block(PROSE, y=450)))
    assert (marked(document, "row"), marked(document, "row", "header")) == (ROWS, ROWS[:1])
    assert len(marked(document, "table")) == 1


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("again", [[HEADER], []], ids=["header repeated", "header once"])
def test_a_table_goes_on_overleaf(ruled, again):
    later = [(f"Certificate of kind {letter}", "For each one", "$15") for letter in "ABC"]
    first = block(PROSE) + table([HEADER, *FEES], y=180, ruled=ruled) + [line("1", 40, 300)]
    data = pdf(first, [*table(again + later, y=700, ruled=ruled), line("2", 40, 300)])
    assert len(marked(read(data), "table")) == 1
    last = chunked(data, max_chars=120).chunks[-1]
    assert (last.type, last.context, last.page_start) == ("table", ROWS[0], 2)
    assert last.text.endswith("Certificate of kind C\tFor each one\t$15")


def test_a_currency_sign_goes_with_the_amount_to_its_right():
    rows = [("", "", "2023", "", "2022"), ("Sales", "$", "5,272", "$", "5,927"), ("Costs", "", "3,978", "", "4,555")]
    document = read(pdf(table([*rows, ("Profit", "$", "1,294", "$", "1,372")], xs=(72, 300, 340, 372, 410), gap=2)))
    assert marked(document, "row")[:3] == ["\t2023\t2022", "Sales\t$ 5,272\t$ 5,927", "Costs\t3,978\t4,555"]


def test_a_sentence_between_two_tables_is_in_neither():
    between = line("These fees are charged in the second year of the term:", 480, size=7)
    document = read(pdf([*table([HEADER, *FEES]), between, *table([HEADER, *FEES], y=455)]))
    assert (marked(document, "row"), len(marked(document, "table"))) == (ROWS * 2, 2)


@pytest.mark.parametrize(
    "content",
    [
        table([("I.", "Background", "1"), ("II.", "Argument", "4"), ("III.", "Conclusion", "12")], xs=(72, 110, 500)),
        table([("Quill v. Marrow", "7, 9"), ("State v. Lamb", "3"), ("Ames v. Ross", "passim")], xs=(72, 480)),
        table([(f"({letter})", "the rent that is due|under this lease;") for letter in "abcd"], xs=(72, 110)),
        table([("DATE:", "May 1, 2024"), ("TIME:", "2:00"), ("ROOM:", "14")], xs=(72, 200)),
        table([("ADA QUILL,|Plaintiff,", "No. 24-1001"), ("v.|BAKERY,|Defendant.", "ORDER")], xs=(72, 320), ruled=True),
        table([("THE COURT:", "Go on."), ("MR. LAMB:", "Thank you."), ("THE COURT:", "Well?")], xs=(72, 200)),
    ],
    ids=["contents", "authorities", "hanging labels", "fields", "ruled caption", "speakers"],
)
def test_what_only_lines_up_is_no_table(content):
    assert marked(read(pdf(content)), "row") == []


def test_the_dots_that_lead_from_a_cell_are_in_no_chunk():
    rows = [HEADER, ("Copies ..............", "Each page", "$2"), ("Search ..............", "Each name", "$40")]
    (chunk,) = chunked(pdf(table(rows, ruled=True))).chunks
    assert chunk.text.split("\n")[1:] == ["Copies\tEach page\t$2", "Search\tEach name\t$40"]


def test_the_numbers_of_rows_are_no_line_numbers():
    rows = [(f"{n} repair of the roof", "For each one", "$15") for n in range(1, 13)]
    chunks = chunked(pdf(block(PROSE) + table([HEADER, *rows], ruled=True))).chunks
    assert any("\n7 repair of the roof" in chunk.text for chunk in chunks)
    assert {chunk.line_start for chunk in chunks} == {None}


@pytest.mark.parametrize("first", ["1/13/2031", "1"])
def test_a_row_opens_no_footnote(first):
    rows = [HEADER, (first, "Drafting the motion", "$400"), ("2", "Hearing", "$900"), ("3", "Travel", "$90")]
    content = [part.replace("11 Tf", "9 Tf") for part in table(rows, y=200, ruled=True)]
    chunks = chunked(pdf(block(PROSE + "It is so.1") + content)).chunks
    assert any(f"\n{first}\tDrafting the motion\t$400" in chunk.text for chunk in chunks)


def test_short_cells_that_are_centred_beside_a_tall_one_share_its_row():
    content = table([HEADER])
    for n, fee in enumerate(["$10", "$20", "$30", "$40"]):
        y = 570 - 50 * n
        content += [line(text, y - 13 * at, 250, 11) for at, text in enumerate(["For each name", "that is", "sought"])]
        content += [line("Search", y - 13, 72, 11), line(fee, y - 13, 420, 11)]
    assert marked(read(pdf(content)), "row")[1:] == [f"Search\tFor each name that is sought\t${n}0" for n in "1234"]


def test_a_table_of_words_with_no_rules_goes_on_overleaf():
    rows = [(f"Duty of kind {letter}", "The tenant keeps the roof|in good repair.") for letter in "ABCDEF"]
    head = [line(text, 200, x, 11, font="B") for text, x in (("Duty", 72), ("Term", 250))]
    document = read(pdf(head + table(rows[:3], y=179), table(rows[3:], y=720)))
    assert (len(marked(document, "table")), len(marked(document, "row"))) == (1, 7)
