import pytest

from lexchunk import chunk_text
from tests.samples import FILE, PLAN, REVIEW, chunks, removed, texts, wrap

FIRST, SECOND = f"{PLAN} The insurer must pay within", f"thirty days of the claim. {FILE}"
WHOLE = f"{FIRST} {SECOND}"


@pytest.mark.parametrize("page_break", ["\n\n{}\n\f", "\n\f{}\n\n", "\n\n{}\n\n"])
@pytest.mark.parametrize(
    "furniture",
    [
        "-2-",
        "Page 2 of 9",
        "                              2",
        "Case 1:20-cv-00613-CCE Document 62 Filed 08/14/20 Page 2 of 16 PageID #: 264",
        "Case: 15-60376   Document: 00513737035   Page: 2   Date Filed: 10/27/2016",
        "USCA4 Appeal: 17-2218 Doc: 17 Filed: 10/31/2017 Pg: 2 of 3",
        "<PAGE>",
        "Source: ACME CORP, 10-K, 3/21/2019",
        "No. 31-4410   Marsh v. Tidewater Supply Co.   Page 2",
    ],
)
def test_known_forms_go_without_repetition_with_or_without_form_feeds(furniture, page_break):
    assert texts(wrap(FIRST) + page_break.format(furniture) + wrap(SECOND, first=0)) == [WHOLE]


@pytest.mark.parametrize("number", ["[2]", "2.", "ii", "A-2", "2 | Page", "\uf02d2\uf02d", "2/9"])
def test_page_numbers_in_other_styles(number):
    assert texts(f"{wrap(FIRST)}\n\n{' ' * 30}{number}\n\f{wrap(SECOND, first=0)}") == [WHOLE]


def test_alternating_headers_give_the_printed_pages():
    heads = ["ALDER v. BIRCH                     817", "818                     FOURTEENTH CIRCUIT"]
    heads += ["ALDER v. BIRCH                     819", "820                     FOURTEENTH CIRCUIT"]
    bodies = [PLAN, FILE, REVIEW, f"So it is. {PLAN}"]
    found = chunks("\f".join(f"{head}\n\n{wrap(body)}\n" for head, body in zip(heads, bodies, strict=True)))
    assert [(c.text, c.page_start, c.page_label_start) for c in found] == [
        (body, n + 1, str(817 + n)) for n, body in enumerate(bodies)
    ]


def test_pages_are_unknown_without_form_feeds():
    (chunk,) = chunks(PLAN)
    assert (chunk.page_start, chunk.page_label_start) == (None, None)


def test_a_citation_that_ends_two_pages_by_chance_stays():
    pages = [
        f"{wrap(f'{body} See Alder, 594 F.3d 28 (1st')}\nCir. {2010 + n}).\n" for n, body in enumerate([PLAN, FILE])
    ]
    assert removed("\f".join([*pages, wrap(REVIEW)])) == []


def test_a_watermark_goes_from_the_middle_of_each_page():
    page = f"{wrap(FIRST)}\n               DRAFT\n{wrap(SECOND, first=0)}\n"
    other = page.replace("plan", "fund").replace("occasions", "days")
    assert removed(f"{page}\f{other}") == [("watermark", "DRAFT")] * 2


def test_users_patterns_remove_whole_lines():
    text = f"{FIRST}\nACME-004512\n{SECOND} See ACME-004512."
    assert texts(text, header_patterns=(r"ACME-\d+",)) == [f"{WHOLE} See ACME-004512."]


@pytest.mark.parametrize(
    "inside",
    [
        "No. 31-4410 Marsh v. Tidewater Supply Co. Page 3",
        "Case 18-10248-MFW Doc 632-1 Filed 04/18/18 Page 9 of 60",
        "Source: ACME CORP, 10-K, 3/21/2019",
    ],
)
def test_an_unmistakable_header_goes_from_inside_a_line(inside):
    assert texts(f"{FIRST} {inside} {SECOND}") == [WHOLE]


def test_a_footer_goes_from_inside_a_line_once_it_is_known():
    text = f"{REVIEW}\n\nExample Mutual | Page 1\n\f{FIRST} Example Mutual | Page 2 {SECOND}\n\nExample Mutual | Page 3"
    assert texts(text) == [REVIEW, WHOLE]


def test_text_after_a_stamp_on_its_line_stays():
    text = f"{PLAN}\n\nCase 18-10248-MFW Doc 632-1 Filed 04/18/18 Page 9 of 60 Notice goes to Suite 12"
    assert texts(text) == [f"{PLAN} Notice goes to Suite 12"]


def test_page_numbers_run_into_the_text_go_if_they_count_up():
    body = f"{PLAN} {FILE} {REVIEW} {PLAN}"
    text = "".join(f"Part {word}: {body} {n}\n\n\n\n\n\n" for n, word in enumerate(["one", "two", "six"], 1))
    assert removed(text) == [("page_number", "1"), ("page_number", "2"), ("page_number", "3")]
    assert [chunk.page_label_start for chunk in chunks(text)] == ["1", "2", "3"]


def test_numbered_clauses_are_no_pleading_lines():
    text = "\n".join(f"{n}  Clause number {n} binds the buyer in full." for n in range(1, 9))
    assert removed(text) == []


def test_a_lone_star_cite_in_a_long_text_is_no_star_page():
    document = chunk_text(f"{PLAN}\n\n" * 90 + f"{FILE} 1 W. Blackstone, Commentaries *129. {REVIEW}")
    assert (document.removed, document.pages) == ((), ())


def test_a_star_page_inside_a_heading_is_removed_once():
    assert removed(f"II. THE *922 CLAIM\n\n{PLAN}") == [
        ("heading", "II. THE "),
        ("star_page", "*922"),
        ("heading", " CLAIM"),
    ]


NOTICE = "* Portions of this page have been omitted under a request for confidential treatment. They are on file."


def redacted(page_end, pages=(1, 4, 8)):
    terms = [f"Buyer {name} takes lot {name} at the price of [***]." for name in "ABCDEFGHJK"]
    return "\f".join(term + (page_end if n in pages else "") + "\n" for n, term in enumerate(terms))


@pytest.mark.parametrize("page_end", [f"\n\n{NOTICE}", f"   {NOTICE}", "\n\n" + NOTICE.replace(" under", "\nunder")])
def test_a_notice_of_redaction_goes_though_it_is_on_few_pages(page_end):
    text = redacted(page_end)
    assert "omitted" not in " ".join(texts(text))
    assert " ".join(cut for _, cut in removed(text)) == " ".join([NOTICE] * 3)


@pytest.mark.parametrize(
    "page_end",
    [
        " [Confidential material has been omitted here and filed separately with the Commission.]",
        " Confidential terms that are omitted from a filing shall be listed for the other party.",
    ],
)
def test_a_placeholder_or_a_term_about_redaction_stays(page_end):
    assert removed(redacted(page_end)) == []


def test_a_notice_of_redaction_that_is_printed_once_stays():
    assert "omitted" in " ".join(texts(redacted(f"   {NOTICE}", pages=(4,))))


def test_a_second_reporters_star_pages_go_and_are_not_cited():
    document = chunk_text(f"*250 {FIRST} **425 {SECOND}\n\n*251 {REVIEW} **426 {PLAN}")
    assert [(c.text, c.page_label_start) for c in document.chunks] == [(WHOLE, "250"), (f"{REVIEW} {PLAN}", "251")]


def test_a_star_page_that_ocr_ran_into_an_ellipsis_of_stars():
    assert [page.label for page in chunk_text(f"*215 {PLAN}\n\n{FILE} *216*** {REVIEW}").pages] == ["215", "216"]


@pytest.mark.parametrize(
    "stamp",
    [
        "FILED: FREMONT COUNTY CLERK 02/03/2031 04:12 PM",
        "Filing # 412 E-Filed 02/03/2031 04:12:09 PM",
        "RECEIVED, 02/03/2031 04:12:09 PM, Clerk",
        "Quillsign Envelope ID: 0A1B2C3D-0000-4A4A-9B9B-0123456789AB",
    ],
)
def test_a_stamp_is_known_by_its_time_or_serial_number(stamp):
    assert removed(f"{stamp}\n\n{PLAN}\n\f{FILE}") == [("filing_stamp", stamp)]


def test_two_pages_with_no_number_between_them_have_no_label():
    body = f"{PLAN} {FILE} {REVIEW}\n\n"
    text = "".join(f"{body * (1 + (n == 4))}- {n} -\n\n" for n in (1, 2, 4, 5, 6))
    assert [page.label for page in chunk_text(text).pages] == ["1", "2", None, "5", "6"]


def test_bold_numbers_are_no_star_pages():
    assert removed(f"It is due in **2 days** or in **3 days** at most. {PLAN}") == []


@pytest.mark.parametrize("stamp", ["Page 2 of\n30", "Page 2 of 30 Pageid#:\n12382", "Page 2 of 30 Page ID\n#:59"])
@pytest.mark.parametrize("page_break", ["\n\n{}\n\f", "\n\f{}\n\n"])
def test_a_stamp_that_wraps_goes_whole(stamp, page_break):
    stamp = f"Case 3:17-cv-00072-NKM Document 823 Filed 08/07/20 {stamp}"
    assert texts(wrap(FIRST) + page_break.format(stamp) + wrap(SECOND, first=0)) == [WHOLE]


def test_pleading_paper_gives_lines_and_loses_a_footer_that_wraps():
    sentences = [
        f"Lot {name} was sold to the buyer who had bid the most for it at the sale." for name in "ABCDEFGH" * 5
    ]
    lines = wrap(" ".join(sentences), first=0, width=60).split("\n")
    footer = "opposition to the motion of the sellers for an order that\nthe lots be returned, and for costs - {}"
    text = "".join(
        "".join(f"{n:2} | {line}\n" for n, line in enumerate(lines[at : at + 17], 1)) + f"\n{footer.format(page)}\n\f"
        for page, at in enumerate(range(0, len(lines), 17), 7)
    )
    found = chunks(text, window=1, overlap=0)
    assert [chunk.text for chunk in found] == sentences
    assert [(c.page_label_start, c.line_start, c.page_label_end, c.line_end) for c in found[14:15]] == [
        ("7", 17, "8", 1)
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [f"{year} {year - 1990} hundred units" for year in range(2001, 2020)],
        [f"{clause} Notices and other papers" for clause in range(1, 22)],
        [f"{days} days  {days // 5} percent" for days in range(5, 50, 5)],
    ],
)
def test_a_table_that_counts_has_no_line_numbers(rows):
    assert removed(f"{PLAN}\n\n" + "\n".join(rows)) == []
