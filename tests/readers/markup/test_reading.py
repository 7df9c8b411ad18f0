import json
from datetime import date

import pytest
from lxml import etree

from tests.readers.samples import CASE_XML, CFR_XML, PAGE_HTML, marked, read_one


def test_html():
    document = read_one("a.html", PAGE_HTML)
    assert document.text.split("\n\n") == [
        *("Home", "Terms", "The buyer pays & the seller ships.[1]", "Fees", "b. postage;", "c. tax."),
        *("Item\tPrice\nNails\t$5", "1 By sea."),
    ]
    assert marked(document, "heading") == [(1, "Terms"), (2, "Fees")]
    assert marked(document, "row") == [("header", "Item\tPrice"), (0, "Nails\t$5")]
    assert marked(document, "footnote") == [("1", "1 By sea.")]
    assert marked(document, "removed") == [("boilerplate", "Home")]


def test_case_law_xml():
    document = read_one("a.xml", CASE_XML)
    note = "1 1999 was the tax year.\n\nIt is not disputed."
    assert marked(document, "part") == [
        ("majority", f"The county *11appeals.[1] We affirm.\n\n{note}"),
        ("dissent", "I would reverse."),
    ]
    assert marked(document, "footnote") == [("1", note)]
    assert marked(document, "page") == [("10", ""), ("11", "*11")]
    assert document.case_name == "Ada ORRIN v. VALE COUNTY"
    assert (document.docket_number, document.date_filed) == ("04-738", date(2005, 8, 24))
    assert [reason for reason, _ in marked(document, "removed")] == ["case_name", "docket_number", "date_filed"]


def test_cfr_xml():
    document = read_one("a.xml", CFR_XML)
    assert marked(document, "heading") == [(1, "PART 9—PERMITS"), (2, "§ 9.1 Fees."), (2, "Appendix A"), (3, "Forms")]
    assert marked(document, "removed") == [("contents", "9.1 Fees.")]
    assert "Authority: 5 U.S.C. 301.\n\n§ 9.1 Fees.\n\n(a) General. A fee[1] is due yearly." in document.text
    assert marked(document, "footnote") == [("1", "1 See part 8.")]
    assert marked(document, "row") == [("header", "Kind\tFee"), (0, "Boat\t$5")]
    pages = [(mark.label, document.text[mark.start :][:6]) for mark in document.marks if mark.kind == "page"]
    assert pages == [("166", "§ 9.1 "), ("167", "yearly")]


@pytest.mark.parametrize(
    ("name", "markup", "blocks"),
    [
        ("a.html", "<p>Ada<br>v.<br>Vale<br><br>Next", ["Ada v. Vale", "Next"]),
        ("a.html", "<p>One.</p></body></html><p>After the end.", ["One.", "After the end."]),
        ("a.html", "<table><tr><td><p>(a)</td><td><p>Pay it.</td></tr></table>", ["(a) Pay it."]),
        ("a.html", "<table><tr><td><p>One.<p>Two.</td></tr></table>", ["One.", "Two."]),
        ("a.html", '<p>A deal<span style="display: none">x</span>.', ["A deal."]),
        ("a.html", '<p class="date">May 1, 2020</p><p class="parties">Ada and Vale.', ["May 1, 2020", "Ada and Vale."]),
        (
            "a.xml",
            "<d><x>The <court>Tax Court</court> held.</x><contents>So.</contents></d>",
            ["The Tax Court held.", "So."],
        ),
        ("a.xml", "<d><x>AT&T, &sect; 2 &#1;and &amp;c.</x></d>", ["AT&T, § 2 and &c."]),
        ("a.xml", '<!DOCTYPE d [<!ENTITY co "Vale Ltd">]><d>&co; pays.</d>', ["Vale Ltd pays."]),
        ("a.xml", "<d><body><![CDATA[<p>One &amp; all.</p><p>Two.</p>]]></body></d>", ["One & all.", "Two."]),
        ("a.xml", "<section><num>(a)</num><content>Pay it.</content></section>", ["(a) Pay it."]),
    ],
)
def test_paragraphs(name, markup, blocks):
    document = read_one(name, markup)
    assert document.text == "\n\n".join(blocks)
    assert [document.text[mark.start : mark.end] for mark in document.marks if mark.kind == "paragraph"] == blocks
    assert not marked(document, "row")


def test_lxml_alone_loses_words_from_xml_that_we_mend():
    markup = "<x>AT&T, &sect; 2</x>"
    assert etree.fromstring(markup, etree.XMLParser(recover=True)).text == "AT,  2"
    assert read_one("a.xml", markup).text == "AT&T, § 2"


def test_a_note_in_mid_sentence_is_moved_after_the_text():
    document = read_one(
        "a.xml", '<act><p>A fee<authorialNote marker="a"><p>Waived.</p></authorialNote> is due.</p></act>'
    )
    assert document.text == "A fee[a] is due.\n\na Waived."
    assert marked(document, "footnote") == [("a", "a Waived.")]


@pytest.mark.parametrize(
    "notes",
    [
        "<h2>NOTES</h2><p>[1] First.</p><p>[2] Second.</p><p>More.</p>",
        '<section class="footnotes"><ol><li><p>First.</p></li><li><p>Second.</p><p>More.</p></li></ol></section>',
        '<div id="ftn1"><p><a>[1]</a> First.</p></div><div id="ftn2"><p><a>[2]</a> Second.</p><p>More.</p></div>',
    ],
)
def test_ways_of_writing_notes(notes):
    found = marked(read_one("a.html", f"<p>Body.</p>{notes}"), "footnote")
    assert [(label, text.partition(" ")[2]) for label, text in found] == [("1", "First."), ("2", "Second.\n\nMore.")]


def test_bracketed_pages_are_told_from_citations():
    paged = read_one("a.html", "<p>[5 Vt. 7] One [5 Vt. 8] two [5 Vt. 9] and [2 Vt. 40], [2 Vt. 9], [2 Vt. 1].")
    assert [label for label, _ in marked(paged, "page")] == ["7", "8", "9"]


def test_printed_pages_of_a_filing():
    document = read_one("a.htm", '<p>It is</p><p>- 1 -</p><hr style="page-break-after: always"><p>due.</p><p>2</p>')
    assert marked(document, "removed") == [("page_number", "- 1 -"), ("page_number", "2")]
    assert [(mark.label, mark.start) for mark in document.marks if mark.kind == "page"] == [("1", 0), ("2", 14)]


def test_running_headers_and_footers_of_a_filing():
    pages = (f"<p>NOTES</p><p>Exhibit {n}</p><p>Vale | 10-K | {n + 11}</p>" for n in range(3))
    document = read_one("a.htm", '<hr style="page-break-after: always">'.join(pages))
    assert [text for reason, text in marked(document, "removed") if reason == "running_header"] == ["NOTES"] * 2
    assert [reason for reason, _ in marked(document, "removed")].count("running_footer") == 3
    assert [label for label, _ in marked(document, "page")] == ["11", "12", "13"]


WRAPPED = "     The motion is\ndenied under 5 U.S.C. 1.\n\n\f          -2-\n\n     So ordered."


@pytest.mark.parametrize(
    "markup",
    [
        '<pre class="inline">'
        + WRAPPED.replace("5 U.S.C. 1", '</pre><span class="citation">5 U.S.C. 1</span><pre class="inline">')
        + "</pre>",
        f"<html><body><pre>{WRAPPED}</pre></body></html>",
        f"<DOCUMENT>\n<TYPE>EX-10\n<TEXT>{WRAPPED}</TEXT>\n</DOCUMENT>\n"
        "<DOCUMENT><TEXT>\nbegin 644 a.jpg\nM_</TEXT></DOCUMENT>",
    ],
    ids=["CourtListener", "pre", "EDGAR"],
)
def test_a_wrapper_round_plain_text_keeps_its_lines_and_marks_no_blocks(markup):
    document = read_one("a.txt", markup)
    assert (document.text, document.marks) == (WRAPPED, ())


def test_a_line_break_after_every_line_is_hard_wrapping():
    document = read_one("a.html", "<body>" + "one line of a page<br>\n" * 30)
    assert (document.text, document.marks) == ("\n".join(["one line of a page"] * 30), ())


@pytest.mark.parametrize(
    "prose",
    [
        "The tag <p> opens a paragraph, and </p> closes it.",
        "<p> opens a paragraph, and </p> closes it.",
        "<b>Held:</b> the claim fails.",
        "<PAGE>\n\nThe term is one year.\n\n<PAGE>",
        "<ada@example.test> wrote that 1 < 2 > 0.",
        "It used <p>a</p>.\n\nThen <p>b</p>.\n\nThen <div>c</div>",
    ],
)
def test_prose_that_contains_a_tag_stays_prose(prose):
    assert read_one("a.jsonl", json.dumps({"text": prose})).text == prose


@pytest.mark.parametrize(
    "markup", ["<p>One.</p><p>Two.</p>", "<h1>One.</h1>\n<p>Two.</p>", "<opinion><p>One.<p>Two.</opinion>"]
)
def test_markup_in_a_field_is_read_as_markup(markup):
    assert read_one("a.jsonl", json.dumps({"text": markup})).text == "One.\n\nTwo."


def test_an_external_entity_is_not_read(tmp_path):
    (tmp_path / "private.txt").write_text("PRIVATE")
    (tmp_path / "private.dtd").write_text('<!ENTITY x "PRIVATE">')
    for doctype in (f'[<!ENTITY x SYSTEM "{tmp_path}/private.txt">]', f'SYSTEM "{tmp_path}/private.dtd"'):
        assert read_one("a.xml", f"<!DOCTYPE d {doctype}><d>See &x;.</d>").text == "See &x;."


def test_entities_do_not_expand_without_bound():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    assert read_one("a.xml", f'<!DOCTYPE d [<!ENTITY e0 "ha">{entities}]><d>&e9;</d>').reason == "too_large"


@pytest.mark.parametrize(("name", "tag"), [("a.html", "div"), ("a.xml", "part")])
def test_nesting_is_bounded(name, tag):
    def nested(depth):
        return f"<{tag}>" * depth + "Deep." + f"</{tag}>" * depth

    assert read_one(name, nested(1500)).text == "Deep."
    assert read_one(name, nested(50), max_nesting=40).reason == read_one(name, nested(50_000)).reason == "too_deep"


def test_the_number_of_elements_and_attributes_is_bounded():
    assert read_one("a.html", "<p" + "".join(f" a{n}=1" for n in range(20_000)) + ">").reason == "too_large"
    assert read_one("a.html", "<p>" * 30_000, max_document_mb=1).reason == "too_large"


def test_xml_that_is_cut_short_is_refused():
    failure = read_one("a.xml", CFR_XML[:400])
    assert failure.reason == "invalid_xml"
    assert "line 6" in failure.message
