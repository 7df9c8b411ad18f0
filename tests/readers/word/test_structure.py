from tests.readers.samples import marked
from tests.readers.word.building import NUMBERING, cell, lines, paragraph, read, row, run, style, table, tags

CLAUSE = "The buyer shall pay each invoice within thirty days of the day on which it is received."
STYLES = (
    f"<w:docDefaults><w:rPrDefault><w:rPr>{tags('sz=22')}</w:rPr></w:rPrDefault></w:docDefaults>"
    + style("Kop1", "name=Heading1", tags("jc=center"), "b sz=28")
    + style("Sub", "", tags("outlineLvl=1"))
    + style("Quote")
)


def bold(text):
    return paragraph(run(text, "b"))


def test_looks_and_emphasis():
    clause = paragraph(run("Payment.", "u=single"), f" {CLAUSE}", own="ind=left:720 ind=hanging:360", item="11")
    document = read(paragraph("Terms", own="pStyle=Kop1"), clause, styles=STYLES, numbering=NUMBERING)
    assert [(look.size, look.bold, look.centred, look.indent) for look in document.looks] == [
        *((14, True, True, 0), (11, False, False, 18))
    ]
    assert (marked(document, "label"), marked(document, "emphasis")) == ([(2, "1.1")], [("underline", "Payment.")])


def test_a_heading_style_that_numbers_clauses_makes_no_headings():
    clauses = [paragraph(text, own="pStyle=Sub") for text in (CLAUSE, "Time is of the essence.", CLAUSE)]
    document = read(paragraph("Terms", own="pStyle=Kop1"), *clauses, styles=STYLES)
    assert marked(document, "heading") == [(1, "Terms")]


def test_a_style_separator_runs_a_heading_in():
    heading = paragraph("Payment.", own="pStyle=Sub", item="10", mark="vanish specVanish")
    document = read(heading, paragraph(CLAUSE), styles=STYLES, numbering=NUMBERING)
    assert (document.text, marked(document, "title")) == (f"1. Payment. {CLAUSE}", [(0, "Payment.")])


def test_a_quotation_style_marks_a_quotation():
    assert marked(read(paragraph("1. Quoted.", own="pStyle=Quote"), styles=STYLES), "quotation") == [(0, "1. Quoted.")]


def test_cells_stay_under_their_headers():
    document = read(
        table(
            row("Floor", "Kind", "Rent", own="tblHeader"),
            row(cell("Ground", "vMerge=restart"), "Base", "$4"),
            row(cell("Stale", "vMerge"), "Extra", "$3"),
            row("Gone", "Gone", "Gone", own="del"),
            row(cell("Total", "gridSpan=2"), "$7"),
            row("$0", own="gridBefore=2"),
        )
    )
    assert document.text == "Floor\tKind\tRent\nGround\tBase\t$4\n\tExtra\t$3\nTotal\t\t$7\n\t\t$0"
    assert [label for label, _ in marked(document, "row")] == ["header", 0, 0, 0, 0]
    assert marked(document, "table") == [(0, document.text)]


def test_a_first_row_that_is_set_apart_is_the_header():
    styles = '<w:style w:styleId="Grid"><w:tblStylePr w:type="firstRow"/></w:style>'
    plain, body = row("Item", "Price"), row("Nails", "$5")
    tables = {
        table(row(bold("Item"), bold("Price")), body): "header",
        table(row(cell("Item", "shd=fill:DDDDDD"), cell("Price", "shd=fill:DDDDDD")), body): "header",
        table(plain, body, own="tblStyle=Grid"): "header",
        table(plain, body, own="tblStyle=Grid tblLook=firstRow:0"): 0,
        table(row(bold("Item"), "Price"), body): 0,
    }
    assert [marked(read(markup, styles=styles), "row")[0][0] for markup in tables] == list(tables.values())


def test_a_one_row_table_may_lay_out_a_heading():
    document = read(table(row(bold("Item 1A."), bold("Risk Factors"))), table(row(bold("Rent:"), bold("$500"))))
    assert marked(document, "heading") == [(0, "Item 1A. Risk Factors")]
    assert marked(document, "row") == [(0, "Rent:\t$500")]


def test_a_table_may_lay_out_numbered_paragraphs():
    document = read(table(row(paragraph(item="10"), CLAUSE), row("", "(a)", "in cash;")), numbering=NUMBERING)
    assert marked(document, "paragraph") == [(0, f"1. {CLAUSE}"), (0, "(a) in cash;")]
    assert marked(document, "label") == [(1, "1."), (0, "(a)")]
    assert lines(table(row("1", "Nails"), row("2", "Bolts"))) == ["1\tNails\n2\tBolts"]


def test_the_label_of_a_long_cell_stays_a_row():
    document = read(table(row(paragraph("Fees", own="pStyle=Kop1"), paragraph(CLAUSE) * 20)), styles=STYLES)
    assert marked(document, "row") == [(0, f"Fees\t{CLAUSE}")]
    assert (len(marked(document, "paragraph")), marked(document, "heading")) == (19, [])


def test_a_block_has_the_typeface_and_colour_of_most_of_its_words():
    title = paragraph(run("Terms", "rFonts=ascii:Arial color=1F3864"))
    clause = paragraph(run("Pay.", "rFonts=ascii:Arial color=FF0000"), run(CLAUSE, "rFonts=ascii:Garamond"))
    looks = read(title, clause, title, styles=STYLES).looks
    assert [(look.font, look.colour) for look in looks] == [(1, 0x1F3864), (2, 0), (1, 0x1F3864)]
