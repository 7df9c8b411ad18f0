"""HTML gives what a browser shows."""

from dataclasses import astuple

import pytest

from tests.readers.markup.reading import blocks, chunked, live_text, outline
from tests.readers.samples import marked, read_one

SCRIPTS = {
    "pays $4,500<sup>1</sup> a year": "pays $4,500[1] a year",
    "under Rule 10<sup>2</sup> and": "under Rule 10[2] and",
    "it ends.<sup>1, 2</sup>": "it ends.[1][2]",
    "it ends <sup>(a)</sup>": "it ends[a]",
    "some 10<sup>6</sup> litres": "some 10⁶ litres",
    "5 × 10<sup>-3</sup> g": "5 × 10⁻³ g",
    "of 10<sup>1</sup><sup>2</sup>": "of 10¹²",
    "10<sup>4</sup> and 10<sup>6</sup>": "10⁴ and 10⁶",
    "of 2<sup>32</sup> keys": "of 2³² keys",
    "40 m<sup>2</sup>/s": "40 m²/s",
    "(1 + r)<sup>n</sup>": "(1 + r)ⁿ",
    "x<sup>a+b</sup>": "x^(a+b)",
    "e<sup>x<sup>2</sup></sup>": "e^(x²)",
    "H<sub>2</sub>O and PM<sub>2.5</sub>": "H₂O and PM_(2.5)",
    "the 1<sup>st</sup> of Acme<sup>®</sup>, M<sup>c</sup>Coy": "the 1st of Acme®, McCoy",
    "7<sup>1</sup>/<sub>2</sub>%": "7 1/2%",
    "7 <sup>1</sup>&frasl;<sub>2</sub>%": "7 1/2%",
    "7<font><sup>3</sup></font>/<small>8</small>%": "7 3/8%",
    "10<sup>1/2</sup>%": "10 1/2%",
    'of 10<span style="vertical-align: super">6</span>': "of 10⁶",
    'of 10<span style="position:relative; top:-3.5pt">6</span>': "of 10⁶",
    'CO<span style="font-size:8pt; vertical-align:-2pt">2</span>': "CO₂",
    '<font face="Symbol">³</font> 5%': "≥ 5%",
    "<math><mfrac><mn>1</mn><mn>365</mn></mfrac></math>": "1/365",
    "<math><mn>7</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>": "7 1/2",
    "<math><mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></mfrac><mi>x</mi></math>": "(a+b)/2 x",
    "<math><mi>A</mi><mo>=</mo><msup><mrow><mi>r</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></msup></math>": "A = (r+1)²",
    "<math><msqrt><msub><mi>x</mi><mn>1</mn></msub></msqrt></math>": "√x₁",
    "<math><semantics><mi>y</mi><annotation>\\upsilon</annotation></semantics></math>": "y",
}


@pytest.mark.parametrize(("markup", "text"), SCRIPTS.items())
def test_numbers_and_symbols_stay_what_they_are(markup, text):
    assert blocks(f"<p>{markup}</p>") == [text]


def page(sheet, body):
    return f"<html><head><style>{sheet}</style></head><body>{body}</body></html>"


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ("", "<del>sixty</del>"),
        ("del { text-decoration: none }", "<del>sixty</del>"),
        ("", "<s><b>sixty</b></s>"),
        ("", '<span style="TEXT-DECORATION: underline line-through red">sixty</span>'),
        ("p > .old { text-decoration-line: line-through }", '<span class="a old">sixty</span>'),
    ],
)
def test_struck_text_is_kept_and_removed(sheet, words):
    document = chunked(page(sheet, f"<p>Notice is due within {words}ninety days of the breach.</p>"))
    assert [chunk.text for chunk in document.chunks] == ["Notice is due within ninety days of the breach."]
    assert [(row.reason, row.text) for row in document.removed] == [("struck", "sixty")]


@pytest.mark.parametrize(
    ("sheet", "attributes", "is_shown"),
    [
        ("", "hidden", False),
        ("", 'style="visibility: hidden"', False),
        ("", 'style="font-size: 0"', False),
        ("", 'style="opacity: 0"', False),
        ("", 'style="mso-hide: all"', False),
        ("", 'style="position: absolute; left: -9999px"', False),
        (".x { position: absolute; clip: rect(0, 0, 0, 0) }", 'class="x"', False),
        ("<!-- /* a } */ #x, .y { display: none } -->", 'id="x"', False),
        ("p span[data-x] { display: none }", "data-x", False),
        (".x { display: none !important }", 'class="x" style="display: inline"', False),
        ("@media screen { .x { display: none } }", 'class="x"', False),
        ("p::!! { a } .x { display: none }", 'class="x"', False),
        ("@media print { .x { display: none } }", 'class="x"', True),
        ("@media (max-width: 600px) { .x { display: none } }", 'class="x"', True),
        (".x { display: none } p .x { display: inline }", 'class="x"', True),
        (".x { display: none }", 'class="x" style="display: inline"', True),
        (".x:hover, .x::after, div .x { display: none }", 'class="x"', True),
        ("body { display: none }", "", True),
        ("", 'aria-hidden="true"', True),
    ],
)
def test_hidden_text_is_left_out(sheet, attributes, is_shown):
    text = read_one("a.html", page(sheet, f"<p>Pay <span {attributes}>twice </span>now.</p>")).text
    assert text == ("Pay twice now." if is_shown else "Pay now.")


def test_a_long_hidden_block_is_left_out_unless_a_click_opens_it():
    words = "The fee is due. " * 30
    assert blocks(f'<p>Terms</p><div style="display:none">{words}</div>') == ["Terms"]
    panel = f'<h2><button aria-controls="a">Fees</button></h2><div id="a" hidden>{words}</div>'
    assert blocks(panel) == ["Fees", words.strip()]


def test_form_fields_show_their_values():
    form = (
        '<p>I, <input value="Ada Orrin"><input type="hidden" value="x">, of '
        "<select><option>Oregon<option selected>Vermont</select>, <input type=checkbox checked>agree "
        '<input type=checkbox>object: <textarea>see below</textarea><input type="submit" value="Send"></p>'
    )
    assert blocks(form) == ["I, Ada Orrin, of Vermont, ☒ agree ☐ object: see below"]


def test_embedded_data_is_left_out():
    assert blocks(f'<p>Seal<img alt="x" src="data:image/png;base64,AAAA"></p><div>{"QUJD" * 100}</div>') == ["Seal"]


COUNTERS = (
    "ol { counter-reset: item; list-style: none } li { counter-increment: item }"
    'li::before { content: counters(item, ".") " " }'
)


@pytest.mark.parametrize(
    ("sheet", "body", "labels"),
    [
        ("", '<ol start="4"><li>x<li value="9">x<li>x</ol>', "4. 9. 10."),
        ("", "<ol reversed><li>x<li>x</ol>", "2. 1."),
        ("", '<ol start="0"><li>x<li hidden>x<li>x</ol>', "0. 1."),
        ("", '<ol type="a" start="27"><li>x<li>x<li type="I">x</ol>', "aa. ab. XXIX."),
        ("", "<ol><li>x<ol><li>x</ol><li>x</ol><ol><li>x</ol>", "1. 1. 2. 1."),
        ("", "<ol><li>x</li><ol><li>x<li>x</ol><li>x</ol>", "1. 1. 2. 2."),
        ("", '<ul style="list-style: upper-roman inside"><li>x</ul>', "I."),
        ("", '<ol style="list-style-type: none"><li>x</ol><ul><li>x</ul>', ""),
        ("ol ol { list-style-type: lower-alpha }", "<ol><li>x<ol><li>x</ol></ol>", "1. a."),
        ("ol { list-style-type: decimal-leading-zero }", '<ol type="a"><li>x</ol>', "01."),
        (COUNTERS, "<ol><li>x<ol><li>x<li>x</ol><li>x<ol><li>x</ol></ol>", "1 1.1 1.2 2 2.1"),
        ('li::marker { content: "(" counter(list-item, lower-roman) ") " }', "<ol><li>x<li>x</ol>", "(i) (ii)"),
        (
            "body { counter-reset: a } h2 { counter-increment: a; counter-reset: b }"
            'p:before { counter-increment: b; content: counter(a) "." counter(b) }',
            "<h2>x</h2><p>x<p>x<h2>x</h2><p>x",
            "1.1 1.2 2.1",
        ),
    ],
)
def test_list_numbers_are_those_of_a_browser(sheet, body, labels):
    assert [label for _, label in marked(read_one("a.html", page(sheet, body)), "label")] == labels.split()


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<div>Sales of <div style="display:inline">$5</div> rose.</div>', "Sales of $5 rose."),
        ('<p><span style="display:block">One.</span>Two.</p>', "One.|Two."),
        ('<p><span>(a)</span><span style="padding-left:14pt">Pay it.</span></p>', "(a) Pay it."),
        ('<p><span style="display:inline-block;width:36pt">1.</span>Pay it.</p>', "1. Pay it."),
        ('<div style="display:flex"><div>(a)</div><div>Pay it.</div></div>', "{# (a)} Pay it."),
        ('<p><span class="no">(1)</span><span class="text">Pay it.</span></p>', "(1) Pay it."),
        ('<link rel="stylesheet" href="a.css"><ol class="x"><li>(a) Pay it.</ol>', "(a) Pay it."),
        ('<p><span class="sr-only">Marginal note:</span>Fees</p>', "Fees"),
        ("<div><s><p>One.</p><p>Two.</p></s><p>Three.</p></div>", "{struck One.}|{struck Two.}|Three."),
        ("<pre>Fees\n<TABLE>\n<S> <C>\nBoat 5</TABLE></pre>", "Fees\n       \n       \nBoat 5        "),
        ("<p>He said <q>no</q>.</p><blockquote><p>1. So.</p></blockquote>", "He said “no”.|{Q 1. So.}"),
    ],
)
def test_styles_decide_where_blocks_and_words_end(markup, text):
    assert outline(read_one("a.html", markup)) == text


def test_how_blocks_look():
    body = '<p class="t">TERMS</p><p style="margin: 0 0 0 .5in; text-indent: -18pt"><u>Fees</u>. They are due.</p>'
    document = read_one("a.html", page(".t { font: bold 14pt Arial; text-align: center }", body))
    looks = [(look.size, look.bold, look.centred, look.indent) for look in document.looks]
    assert looks == [(14, True, True, 0), (12, False, False, 18)]
    assert marked(document, "emphasis") == [("underline", "Fees")]


def table(*rows):
    cells = ("".join(cell if cell.startswith("<t") else f"<td>{cell}</td>" for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (table(["<b>Item 1.</b>", "<b>Business</b>"]), "Item 1. Business"),
        (
            table(["", "(a)", "<p>Pay it.</p><p>Now.</p>"], ["", "(b)", "Ship it."]),
            "{# (a)} Pay it.|Now.|{# (b)} Ship it.",
        ),
        (table(["1.", "Pay:" + table(["(a)", "rent;"])]), "{# 1.} Pay:|{# (a)} rent;"),
        (table(["•", "Pay it."]), "• Pay it."),
        (table(["2019", "Fee waived"], ["2020", "Fee paid"]), "{table 2019\tFee waived\n2020\tFee paid}"),
        (table(["<th>No.</th>", "<th>Item</th>"], ["1.", "Nails"]), "{table No.\tItem\n1.\tNails}"),
        (table(["A", "B", "C"], ["1", "", "3"]), "{table A\tB\tC\n1\t\t3}"),
        (table(['<td rowspan="2">A</td>', "B", "C"], ["2", "3"]), "{table A\tB\tC\n\t2\t3}"),
        (
            table(["", '<td colspan="3">2023</td>'], ["Loss", "$", "(12", ")"], ["Rate", "", "5", "%"]),
            "{table \t2023\nLoss\t$(12)\nRate\t5%}",
        ),
        (table(["A", "<ol><li>x</ol>"], ["B", "y"]), "{table A\t1. x\nB\ty}"),
    ],
)
def test_tables_of_data_are_told_from_tables_of_layout(markup, text):
    assert outline(read_one("a.html", markup)) == text


def test_bold_rows_at_the_top_are_the_header():
    document = read_one("a.html", table(["<b>Item</b>", "<b>Price</b>"], ["Nails", "$5"], ["<b>All</b>", "<b>$5</b>"]))
    assert [label for label, _ in marked(document, "row")] == ["header", 0, 0]


@pytest.mark.parametrize(
    ("marker", "note"),
    [
        ('<a id="r" href="#n">1</a>', '<p><a id="n" href="#r">1</a> By sea.</p>'),
        (' (<a id="r" href="#n"><span>1</span></a>)', '<p>(<a id="n" href="#r">1</a>) By sea.</p>'),
        ('<sup id="r"><a href="#n">1</a></sup>', '<ol><li id="n">By sea. <a href="#r">↩</a></li></ol>'),
        ('<a href="#n"><sup>1</sup></a>', '<p><a name="n"></a>1. By sea.</p>'),
        ('<a name="r"></a><a href="#n">[1]</a>', table(['<a name="n" href="#r">1</a>', "By sea."])),
        ("<sup>1</sup>", "<p><sup>1</sup> By sea.</p>"),
    ],
)
def test_notes_that_only_links_or_raised_labels_declare(marker, note):
    markup = f"<p>The seller ships the goods to the buyer.{marker}</p>{note}"
    assert live_text(markup) == "The seller ships the goods to the buyer.[1] By sea."
    assert chunked(markup).chunks[-1].footnote_label == "1"


def test_notes_that_only_line_breaks_part():
    body = '<p>Pay<a id="r1" href="#n1">1</a> now<a id="r2" href="#n2">2</a></p>'
    notes = '<p><a id="n1" href="#r1">1</a> One.<br><a id="n2" href="#r2">2</a> Two.</p>'
    assert outline(read_one("a.html", body + notes)) == "Pay[1] now[2]|{N 1 One.}|{N 2 Two.}"


def test_contents_and_headings_that_link_to_each_other_are_no_notes():
    markup = '<p><a id="t" href="#s">1.</a> Fees</p><h2><a id="s" href="#t">1.</a> Fees</h2>'
    assert outline(read_one("a.html", markup)) == "1. Fees|{H 1. Fees}"


def test_a_link_to_a_numbered_paragraph_is_no_note():
    assert blocks('<p>See paragraph <a href="#p2">2</a>.</p><p id="p2">2 So.</p>') == ["See paragraph 2.", "2 So."]


def test_a_block_has_a_typeface_and_a_colour():
    page = '<body style="font:12pt Georgia,serif"><p><font face="Arial" color="navy">Terms</font><p>Pay <a>now</a>.'
    assert [(look.font, look.colour) for look in read_one("a.html", page).looks] == [(1, 0x80), (2, 0)]


def test_an_empty_cell_keeps_its_column_and_what_a_link_or_a_sheet_gives_it():
    rows = '<tr><th>A<th>B<th>C<tr><td>1<td></td><td>3<tr><td>4<td id="x"></td><td>6<td class="n"></td>'
    sheet = '<style>.n::before { content: "n/a" }</style>'
    document = read_one("a.html", f'<html>{sheet}<p><a href="#x">See below</a></p><table><col>{rows}</table>')
    assert document.text == "See below\n\nA\tB\tC\n1\t\t3\n4\t\t6 n/a"
    assert [mark.label for mark in document.marks if mark.kind == "anchor"] == ["x"]


@pytest.mark.parametrize("holder", ["table", "tbody", "tr"])
@pytest.mark.parametrize("how", ["hidden", 'style="display:none"', 'class="gone"'])
def test_a_hidden_point_of_an_eu_act_is_left_out(holder, how):
    point = "<table><col><tbody><tr><td><p>(a)</p></td><td><p>{}</p></td></tr></tbody></table>"
    hidden = point.format("Ada.").replace(f"<{holder}>", f"<{holder} {how}>")
    start = '<html><style>.gone { display: none }</style><p class="ti-art">Article 1</p>'
    assert blocks(start + point.format("Fees.") + hidden) == ["Article 1", "(a) Fees."]


@pytest.mark.parametrize("style", ["display:none", "background:#000", "text-decoration:line-through", "color:#fff"])
@pytest.mark.parametrize(
    "markup",
    [
        "<p>Pay <math><mi>x</mi><mtext {}>Ada</mtext></math> now.</p>",
        '<p>Pay<span class="footnotemark">1<b {}>Ada</b></span> now.</p>',
        '<p>Pay <span class="star-pagination">*<b {}>Ada</b></span> now.</p>',
        '<p class="parties">Bo v. Cy <b {}>Ada</b></p><p>Pay now.</p>',
    ],
)
def test_what_is_concealed_in_a_formula_a_marker_or_a_caption_stays_so(markup, style):
    shown, concealed = (chunked("<html>" + markup.format(how)) for how in ("", f'style="{style}"'))
    assert "Ada" in repr([astuple(chunk) for chunk in shown.chunks])
    assert "Ada" not in repr([astuple(chunk) for chunk in concealed.chunks])
    assert "now." in concealed.chunks[-1].text
