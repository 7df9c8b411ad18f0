import pytest

from tests.readers.samples import WORD, docx, marked, read_one, zipped
from tests.readers.word.building import NUMBERING, cell, field, paragraph, read, row, run, style, table, tags

SHOWN, HIDDEN, BLACKED_OUT = ("Ada", []), ("Ada", ["Ada"]), ("█", [])
WHITE, BLACK = run("Ada", "color=FFFFFF"), run("Ada", "color=000000")
BLACK_HEAD = '<w:rPr><w:color w:val="FFFFFF"/></w:rPr><w:tcPr><w:shd w:fill="000000"/></w:tcPr>'
STYLES = (
    style("Bar", run="highlight=black", kind="character")
    + style("Inked", run="color=000000 shd=fill:000000")
    + style("AlsoInked", "basedOn=Inked")
    + style("Band", paragraph=tags("shd=fill:1F3864"))
    + f'<w:style w:type="table" w:styleId="Dark"><w:tblStylePr w:type="firstRow">{BLACK_HEAD}</w:tblStylePr></w:style>'
    + style("AlsoDark", "basedOn=Dark", kind="table")
)
THEME = (
    '<theme><themeElements><clrScheme><accent1><srgbClr val="050505"/></accent1></clrScheme></themeElements></theme>'
)
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
PICTURE = run(f'<w:drawing><anchor xmlns="{DRAWING}" behindDoc="1"/></w:drawing>')


def own(properties):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>Ada</w:t></w:r>"


def box(shape, content):
    return paragraph(
        run(f"<w:pict><shape {shape}><box><w:txbxContent>{paragraph(content)}</w:txbxContent></box></shape></w:pict>")
    )


CASES = {
    "black highlight": (paragraph(run("Ada", "highlight=black")), BLACKED_OUT),
    "dark grey under a black highlight": (paragraph(run("Ada", "color=333333 highlight=black")), BLACKED_OUT),
    "white on a black highlight": (paragraph(run("Ada", "color=FFFFFF highlight=black")), SHOWN),
    "yellow highlight": (paragraph(run("Ada", "highlight=yellow")), SHOWN),
    "red on red": (paragraph(run("Ada", "color=FF0000 highlight=red")), BLACKED_OUT),
    "several runs": (
        paragraph(
            *(
                run(text, f"highlight=black {how}")
                for text, how in [("A ", "b"), ("1", "vertAlign=superscript"), ("da", "")]
            )
        ),
        BLACKED_OUT,
    ),
    "character style": (paragraph(run("Ada", "rStyle=Bar")), BLACKED_OUT),
    "highlight undone": (paragraph(run("Ada", "rStyle=Bar highlight=none")), SHOWN),
    "inherited paragraph style": (paragraph("Ada", own="pStyle=AlsoInked"), BLACKED_OUT),
    "solid shading": (
        paragraph(own('<w:color w:val="000000"/><w:shd w:val="solid" w:color="auto" w:fill="auto"/>')),
        BLACKED_OUT,
    ),
    "light shading": (
        paragraph(own('<w:color w:val="000000"/><w:shd w:val="pct10" w:color="auto" w:fill="auto"/>')),
        SHOWN,
    ),
    "automatic colour turns white": (paragraph("Ada", own="shd=fill:000000"), SHOWN),
    "shaded paragraph": (paragraph(BLACK, own="shd=fill:000000"), BLACKED_OUT),
    "white on a band": (paragraph(WHITE, own="pStyle=Band"), SHOWN),
    "navy on a band": (paragraph(run("Ada", "color=1F3864"), own="pStyle=Band"), HIDDEN),
    "nearly white": (paragraph(run("Ada", "color=FAFAFA")), HIDDEN),
    "outlined": (paragraph(run("Ada", "color=FFFFFF outline")), SHOWN),
    "the theme's white": (paragraph(run("Ada", "color=themeColor:background1")), HIDDEN),
    "the theme's white, darkened": (
        paragraph(own('<w:color w:val="808080" w:themeColor="background1" w:themeShade="80"/>')),
        SHOWN,
    ),
    "the theme's fill": (paragraph(run("Ada", "color=000000 shd=themeFill:accent1")), BLACKED_OUT),
    "white cell": (table(row(paragraph(WHITE))), HIDDEN),
    "dark cell": (table(row(cell(paragraph(WHITE), "shd=fill:000080"))), SHOWN),
    "table in a dark cell": (table(row(cell(table(row(paragraph(WHITE))), "shd=fill:000080"))), SHOWN),
    "black table": (table(row(paragraph(BLACK)), own="shd=fill:000000"), BLACKED_OUT),
    "a table style's first row": (table(row(paragraph(WHITE)), own="tblStyle=AlsoDark"), SHOWN),
    "a table style's other rows": (table(row(""), row(paragraph(WHITE)), own="tblStyle=Dark"), HIDDEN),
    "over a picture": (paragraph(PICTURE) + paragraph(WHITE), SHOWN),
    "the page after a picture": (
        paragraph(PICTURE) + paragraph(run('<w:br w:type="page"/>')) + paragraph(WHITE),
        HIDDEN,
    ),
    "white box": (box('fillcolor="white"', WHITE), HIDDEN),
    "clear box": (box('filled="f"', WHITE), SHOWN),
    "equation": (
        paragraph(f"<m:oMath><m:r><w:rPr>{tags('highlight=black')}</w:rPr><m:t>Ada</m:t></m:r></m:oMath>"),
        BLACKED_OUT,
    ),
}


def seen(document):
    return document.text, [text for reason, text in marked(document, "removed") if reason == "hidden"]


@pytest.mark.parametrize(("body", "expected"), CASES.values(), ids=CASES)
def test_words_in_the_colour_of_what_is_behind_them(body, expected):
    assert seen(read(body, styles=STYLES, files={"theme:theme1.xml": THEME})) == expected


@pytest.mark.parametrize(
    ("words", "expected"), [(WHITE, SHOWN), (run("Ada"), SHOWN), (run("Ada", "color=000080"), HIDDEN)]
)
def test_a_coloured_page(words, expected):
    page = f'<w:document {WORD}><w:background w:color="000080"/><w:body>{paragraph(words)}</w:body></w:document>'
    assert seen(read_one("a.docx", zipped({"word/document.xml": page}))) == expected


def test_nothing_blacked_out_is_left_in_a_header_a_note_or_a_comment():
    words = paragraph("For ", run("Ada", "highlight=black"))
    parts = {
        "header": words,
        "footnotes": f'<w:footnote w:id="1">{words}</w:footnote>',
        "comments": f"<w:comment>{words}</w:comment>",
    }
    document = read_one("a.docx", docx(paragraph("Rent.", run('<w:footnoteReference w:id="1"/>')), **parts))
    assert document.text == "Rent.[1]\n\n1 For █\n\nFor █\n\nFor █"
    assert marked(document, "removed") == [("comment", "For █"), ("running_header", "For █")]


def test_references_link_to_the_paragraphs_of_their_bookmarks():
    rent = paragraph('<w:bookmarkStart w:name="rent"/><w:bookmarkStart w:name="unused"/>', "Rent.", item="10")
    links = (field(r"REF rent \r \h", "1"), ", ", f'<w:hyperlink w:anchor="term">{run("the term")}</w:hyperlink>')
    outside = (" and ", field(r'HYPERLINK "b.docx" \l "rent"', "theirs"), field("REF gone", "."))
    document = read(rent, '<w:bookmarkStart w:name="term"/>', paragraph("See ", *links, *outside), numbering=NUMBERING)
    assert marked(document, "link") == [("rent", "1"), ("term", "the term")]
    assert marked(document, "anchor") == [("rent", "1. Rent."), ("term", "See 1, the term and theirs.")]
