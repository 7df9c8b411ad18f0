import pytest

from lexchunk import Config
from lexchunk.chunking import chunk_document
from tests.readers.samples import WORD, docx, marked, read_one, zipped
from tests.readers.word.building import field, lines, paragraph, read, run, style, tags

UP, DOWN = "vertAlign=superscript", "vertAlign=subscript"
STYLES = "".join(
    style(name, own, run=properties, kind="character")
    for name, own, properties in [
        *(("Gone", "", "strike"), ("AlsoGone", "basedOn=Gone", ""), ("Secret", "", "vanish"), ("Up", "", UP)),
    ]
) + style("Note", run="vanish")


def math(inner):
    return f"<m:oMath>{inner}</m:oMath>"


def term(name, options="", **parts):
    def argument(text):
        return text if text.startswith("<") else f"<m:r><m:t>{text}</m:t></m:r>"

    inner = "".join(f"<m:{key}>{argument(text)}</m:{key}>" for key, text in parts.items())
    return f"<m:{name}><m:{name}Pr>{options}</m:{name}Pr>{inner}</m:{name}>"


def control(settings, text):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"


X = "<m:r><m:t>x</m:t></m:r>"
SHOWN = {
    "power": (["a risk of 10", run("-", UP), run("6", f"{UP} i")], "a risk of 10⁻⁶"),
    "power by style": (["40 m", run("2", "rStyle=Up")], "40 m²"),
    "formula": (["H", run("2", DOWN), "O"], "H₂O"),
    "ordinal": (["the 21", run("st", UP)], "the 21st"),
    "typed marker": (["$4,500", run("1", UP), run("2", UP)], "$4,500[12]"),
    "marker raised by a distance": (["$4,500", run("1", "position=8")], "$4,500[1]"),
    "shifted words": ([run(words, "position=8") for words in ("Pay in ", "12", " days")], "Pay in 12 days"),
    "built fraction": (["7", run("1", UP), "/", run("2", DOWN), "%"], "7 1/2%"),
    "symbol": ([run('<w:sym w:font="Symbol" w:char="F0B3"/>'), " 5%"], "≥ 5%"),
    "symbol in a font of letters": ([run('<w:sym w:font="Arial" w:char="F0A7"/>'), " 5"], "§ 5"),
    "symbol font": (["5 ", run("m", "rFonts=ascii:Symbol caps=0"), "g"], "5 μg"),
    "WordPerfect's quotes": ([run("A", "rFonts=ascii:WPTypographicSymbols"), "Rent"], "“Rent"),
    "capitals": ([run("As is", "caps")], "AS IS"),
    "hyphens": (["12", run("<w:noBreakHyphen/>"), "4 ten", run("<w:softHyphen/>"), "ant"], "12-4 tenant"),
    "hidden": (["A", run("b", "vanish"), run("c", "rStyle=Secret"), run("d", "rStyle=Secret vanish=off")], "Ad"),
    "hidden only on the web": ([run("A", "webHidden")], "A"),
    "changes": ([f"<w:{name}>{run(name)}</w:{name}>" for name in ("del", "ins", "moveFrom", "moveTo")], "insmoveTo"),
    "former formatting": (
        ["<w:r><w:rPr><w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange></w:rPr><w:t>A</w:t></w:r>"],
        "A",
    ),
    "ruby": ([run(f"<w:ruby><w:rt>{run('hō')}</w:rt><w:rubyBase>{run('法')}</w:rubyBase></w:ruby>")], "法"),
    "stored result": ([field("REF a", "7.3"), f'<w:fldSimple w:instr="DATE">{run(" May")}</w:fldSimple>'], "7.3 May"),
    "nested field": ([field(run("<w:instrText>IF </w:instrText>") + field("MERGEFIELD a", "Yes"), "Firm")], "Firm"),
    "fields that show nothing": (["A", field('XE "b"'), field("SET c", "d")], "A"),
    "tick boxes": (
        [
            field("FORMCHECKBOX", None, f"<w:checkBox>{tags(state)}</w:checkBox>")
            for state in ("checked", "default=1 checked=0")
        ],
        "☒ ☐",
    ),
    "drop-down": (
        [field("FORMDROPDOWN", None, f"<w:ddList>{tags('default=1 listEntry=A listEntry=B')}</w:ddList>")],
        "B",
    ),
    "symbol field": ([field(r'SYMBOL 163 \f "Symbol" \s 12'), field("SYMBOL 0xA7")], "≤§"),
    "button": ([field("MACROBUTTON NoMacro [Name here]")], "[Name here]"),
    "EQ field": (["7", field(r"EQ \F(1,2)"), " and ", field(r"EQ \r(,\f(a+b,2))")], "7 1/2 and √((a+b)/2)"),
    "control": ([control('<w:dropDownList><w:listItem w:value="Ohio"/></w:dropDownList>', "Utah")], "Utah"),
    "fraction": (["7", math(term("f", num="1", den="2"))], "7 1/2"),
    "fraction and factor": ([math(term("f", num="a+b", den="365") + X)], "((a+b)/365)x"),
    "scripts": ([math(term("sSubSup", e="x", sub="1", sup="a+b"))], "x₁^(a+b)"),
    "root as a power": ([math(term("sSup", e=term("d", e="1+r"), sup=term("f", num="1", den="12")))], "(1+r)^(1/12)"),
    "sum": ([math(term("nary", '<m:chr m:val="∑"/>', sub="i=1", sup="n", e="x"))], "∑ᵢ₌₁ⁿ x"),
    "root and function": ([math(term("rad", deg="3", e=term("func", fName="log", e="x")))], "³√(log(x))"),
    "hidden in an equation": ([math(X.replace("<m:t>", f"<w:rPr>{tags('vanish')}</w:rPr><m:t>") + X)], "x"),
    "change in an equation": ([math(f"<w:del>{X}</w:del><w:ins>{X}</w:ins>")], "x"),
}


@pytest.mark.parametrize(("contents", "shown"), SHOWN.values(), ids=SHOWN)
def test_the_text_is_what_word_shows(contents, shown):
    assert read(paragraph(*contents), styles=STYLES).text == shown


@pytest.mark.parametrize("properties", ["strike", "dstrike", "rStyle=AlsoGone"])
def test_struck_words_are_removed_and_in_no_chunk(properties):
    source = read(paragraph("Pay in ", run("sixty", properties), run("ninety", "strike=0"), " days."), styles=STYLES)
    document = chunk_document(source, Config())
    assert [chunk.text for chunk in document.chunks] == ["Pay in ninety days."]
    assert [(row.text, row.reason) for row in document.removed] == [("sixty", "struck")]


def test_a_character_style_reverses_the_paragraph_style():
    assert read(paragraph("Hidden", run("Shown", "rStyle=Secret"), own="pStyle=Note"), styles=STYLES).text == "Shown"


def test_white_words_are_hidden_only_on_white():
    white = run("Unseen.", "color=FFFFFF")
    assert marked(read(paragraph("Seen. ", white)), "removed") == [("hidden", "Unseen.")]
    assert marked(read(paragraph(white, own="shd=fill:000080")), "removed") == []


def test_a_field_that_never_ends_does_not_swallow_the_document():
    assert lines(paragraph("One.", run('<w:fldChar w:fldCharType="begin"/>')), paragraph("Two.")) == ["One.", "Two."]


def test_generated_contents_and_indexes_are_removed():
    two_lines = run("Rent 1") + "</w:p><w:p>" + field("PAGEREF a", "Term 2")
    document = read(paragraph(field(r"TOC \o", two_lines)), paragraph("Text."), paragraph(field("TOA", "Roe 3")))
    assert marked(document, "removed") == [("contents", "Rent 1"), ("contents", "Term 2"), ("index", "Roe 3")]


def test_a_text_box_follows_its_paragraph_once():
    box = f"<w:txbxContent>{paragraph('Aside.')}</w:txbxContent>"
    both = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    hidden = run(f'<w:pict><shape style="visibility:hidden">{box}</shape></w:pict>')
    anchor = run(f"<mc:AlternateContent>{both}</mc:AlternateContent>")
    assert lines(paragraph("Fees ", anchor, hidden, "follow.")) == ["Fees follow.", "Aside."]


def test_the_words_of_a_diagram_follow_its_paragraph():
    anchor = run(
        '<w:drawing><relIds xmlns="http://schemas.openxmlformats.org/drawingml/2006/diagram" r:dm="0"/></w:drawing>'
    )
    data = "<model><t><p><r><t>Parent </t></r><r><t>Ltd</t></r></p></t><t><p/></t></model>"
    assert lines(paragraph("Group:", anchor), files={"diagramData:d.xml": data}) == ["Group:", "Parent Ltd"]


def test_a_drop_cap_joins_its_word():
    assert lines(paragraph("W", own="framePr=dropCap:drop"), paragraph("hereas")) == ["Whereas"]


def test_a_bound_control_shows_its_data():
    binding = (
        """<w:dataBinding w:prefixMappings="xmlns:a='urn:a'" w:xpath="/a:deal[1]/a:sum[2]" w:storeItemID="{A}"/>"""
    )
    custom = "http://schemas.openxmlformats.org/officeDocument/2006/customXml"
    files = {
        "customXml:item.xml": '<deal xmlns="urn:a"><sum>$1</sum><sum>$9</sum></deal>',
        "_rels/item.xml.rels": '<all><one Id="1" Target="props.xml"/></all>',
        "props.xml": f'<item xmlns:ds="{custom}" ds:itemID="{{a}}"/>',
    }
    assert read(paragraph(control(binding + "<w:text/>", "[Price]")), files=files).text == "$9"


def cite(number, kind="footnote", mark=None):
    custom = "" if mark is None else ' w:customMarkFollows="1"'
    return run(f'<w:{kind}Reference w:id="{number}"{custom}/>' + (f"<w:t>{mark}</w:t>" if mark else ""), UP)


def notes(*contents, kind="footnote"):
    label = run(f"<w:{kind}Ref/>", UP)
    bodies = [paragraph(*content) if isinstance(content, list) else paragraph(label, content) for content in contents]
    return "".join(f'<w:{kind} w:id="{n}">{body}</w:{kind}>' for n, body in enumerate(bodies))


def test_notes_are_numbered_as_they_are_cited():
    document = read(
        paragraph("Title", cite(3, mark="*"), " $4,500 ", cite(1), f"<w:del>{cite(2)}</w:del>", " [", cite(0), "]"),
        paragraph("End", cite(0, "endnote")),
        footnotes=notes(". Second.", "1999 was first.", "Deleted.", [run("*", UP), " Starred."]),
        endnotes=notes(" Last.", kind="endnote"),
    )
    assert document.text.startswith("Title[*] $4,500[1][2]\n\nEnd[i]\n\n")
    assert marked(document, "footnote") == [
        *(("*", "* Starred."), ("1", "1 1999 was first."), ("2", "2 Second."), ("i", "i Last."))
    ]


@pytest.mark.parametrize(
    ("first", "second", "shown"),
    [
        ("numStart=7", "numStart=7", "7 8 9"),
        ("numFmt=chicago", "numFmt=chicago", "* † ‡"),
        ("", "numFmt=lowerLetter numRestart=eachSect", "1 2 a"),
        ("numRestart=eachPage", "numRestart=eachPage", "1 1 1"),
    ],
)
def test_each_section_numbers_its_notes(first, second, shown):
    first, second = (f"<w:footnotePr>{tags(properties)}</w:footnotePr>" for properties in (first, second))
    document = read(
        paragraph("A", cite(0), run("<w:lastRenderedPageBreak/>"), "B", cite(1), section=first),
        paragraph("C", cite(2)),
        f"<w:sectPr>{second}</w:sectPr>",
        footnotes=notes("a", "b", "c"),
    )
    assert [label for label, _ in marked(document, "footnote")] == shown.split()


def test_page_headers_are_removed_text():
    document = read(paragraph("Text."), files={"header:h.xml": f"<w:hdr {WORD}>{paragraph('Draft')}</w:hdr>"})
    assert marked(document, "removed") == [("running_header", "Draft")]


EMBEDDING = paragraph("Before.") + '<w:altChunk r:id="0"/>' + paragraph("After.")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.html", "<html><p>Fee of <b>€5</b>.</p></html>"),
        ("a.txt", "Fee of €5."),
        ("a.docx", docx(paragraph("Fee of €5."))),
    ],
    ids=["html", "text", "docx"],
)
def test_an_embedded_file_is_read_in_its_place(name, data):
    assert lines(EMBEDDING, files={f"aFChunk:{name}": data}) == ["Before.", "Fee of €5.", "After."]


def test_strict_documents_are_read():
    strict = 'xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main"'
    document = f"<w:document {strict}><w:body>{paragraph('One.', own='ind=start:0.5in')}</w:body></w:document>"
    read_back = read_one("a.docx", zipped({"word/document.xml": document}))
    assert (read_back.text, read_back.looks[0].indent) == ("One.", 36)


def test_a_document_saved_as_one_xml_file_is_read():
    document = f"<w:document {WORD}><w:body>{paragraph('One.', run('Two.', 'vanish'))}</w:body></w:document>"
    part = f'<pkg:part pkg:name="/word/document.xml"><pkg:xmlData>{document}</pkg:xmlData></pkg:part>'
    flat = f'<pkg:package xmlns:pkg="http://schemas.microsoft.com/office/2006/xmlPackage">{part}</pkg:package>'
    assert read_one("a.xml", f'<?xml version="1.0"?>\n<?mso-application progid="Word.Document"?>{flat}').text == "One."


def test_refusals():
    assert read(paragraph(run("<w:drawing/>"))).reason == "needs_ocr"
    assert read(EMBEDDING).reason == "corrupt"
    assert read_one("a.docx", docx(paragraph("One."))[:-30]).reason == "truncated"
    assert read_one("a.docx", zipped({"a.txt": "One."})).reason == "unsupported_format"


def test_limits():
    assert read_one("a.docx", docx(paragraph("a" * 1_100_000)), max_document_mb=1).reason == "too_large"
    repeated = docx(EMBEDDING * 20, files={"aFChunk:a.txt": "a " * 50_000})
    assert read_one("a.docx", repeated, max_document_mb=1).reason == "too_large"
    assert read("<w:tbl><w:tr><w:tc>" * 60 + paragraph("A") + "</w:tc></w:tr></w:tbl>" * 60).reason == "too_deep"
    assert read("<w:tbl><w:tr><w:tc>" * 47 + paragraph("A") + "</w:tc></w:tr></w:tbl>" * 47).text == "A"
    data = docx(paragraph("Deep."))
    for _ in range(6):
        data = docx(EMBEDDING, files={"aFChunk:a.docx": data})
    assert read_one("a.docx", data).reason == "too_deep"
