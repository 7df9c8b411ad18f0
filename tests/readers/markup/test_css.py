import random

import cssselect2
import pytest
from lxml import etree

from lexchunk.readers.markup.css.selectors import Selectors
from tests.readers.markup.reading import blocks, live_text
from tests.readers.samples import marked, read_one

SHOWN, HIDDEN, BLACKED_OUT, ABSENT = ("Ada", []), ("Ada", ["Ada"]), ("█", []), ("", [])
LINKED = '<link rel="stylesheet" href="site.css">'
CASES = {
    '<span style="background:#000">Ada</span>': BLACKED_OUT,
    '<p style="color:#333"><mark style="background-color:rgb(0 0 0)">A <b>d</b><sup>1</sup>/2</mark>': BLACKED_OUT,
    '<style>.r{color:gray;background:currentColor}</style><i class="r">Ada</i>': BLACKED_OUT,
    '<table bgcolor="000000"><tr><td><font color="black">Ada</font></table>': BLACKED_OUT,
    '<table><tr bgcolor="navy"><td><font color="white">Ada</font></table>': SHOWN,
    '<body bgcolor="black" text="white">Ada': SHOWN,
    '<body bgcolor="#ffc"><p style="color:#FFFFCC">Ada': HIDDEN,
    '<p style="color:white">Ada': HIDDEN,
    '<p style="color:white"><a href="/">Ada': SHOWN,
    '<span style="background:black"><a href="/">Ada': BLACKED_OUT,
    '<p style="color:transparent">Ada': HIDDEN,
    '<p style="color:white;text-shadow:0 0 2px black">Ada': SHOWN,
    '<p style="background:rgba(0,0,0,.1)">Ada': SHOWN,
    '<div style="background:#fff url(sea.png)"><p style="color:white">Ada': SHOWN,
    '<div style="background:var(--brand)"><p style="color:white">Ada': SHOWN,
    '<div style="background:black;color:var(--ink)">Ada': SHOWN,
    '<p style="position:absolute;color:white">Ada': SHOWN,
    LINKED + '<div class="hero"><p style="color:white">Ada': SHOWN,
    LINKED + '<div style="background:black">Ada': SHOWN,
    LINKED + '<p class="a"><span style="background:black">Ada': BLACKED_OUT,
    '<p style="visibility:hidden;animation:in 1s forwards">Ada': SHOWN,
    '<p style="display:none;animation:in 1s">Ada': ABSENT,
    '<div style="font-size:0"><p style="font:var(--text)">Ada': SHOWN,
    '<div style="font-size:0"><p style="font-size:2em">Ada': ABSENT,
    "<style>@supports not (display:grid){p{display:none}}</style><p>Ada": SHOWN,
    "<style>p{display:none}@container (width>1px){p{display:block}}</style><p>Ada": SHOWN,
    "<style>p{display:block}@layer a{#x{display:none}}</style><p id=x>Ada": SHOWN,
    "<style>@layer b,a;@layer a{p{display:block}}@layer b{p{display:none}}</style><p>Ada": SHOWN,
    "<style>@layer a{p{display:none}}</style><p>Ada": ABSENT,
    "<style>p{display:none;&.open{display:block}}</style><p class=open>Ada<p>Bo": SHOWN,
    "<style>@media (width<600px){p{display:none}}</style><p>Ada": SHOWN,
    "<style>@media (min-width:3000px){p{display:none}}</style><p>Ada": SHOWN,
    "<style>@media only screen and (min-width:40em){p{display:none}}</style><p>Ada": ABSENT,
    "<style>:lang(fr){display:none}</style><p>Ada<p lang=fr-CA>Bo": SHOWN,
}


@pytest.mark.parametrize(("page", "expected"), CASES.items())
def test_what_shows(page, expected):
    document = read_one("a.html", f"<html>{page}")
    assert (document.text, [text for _, text in marked(document, "removed")]) == expected


def test_raised_text_and_fields_keep_nothing_that_is_blacked_out():
    bar = '<span style="background:#000">Ada</span>'
    document = read_one("a.html", f'<p class="parties">{bar} v. Vale</p><p>Rent<sup>see {bar}</sup></p>')
    assert "Ada" not in repr(document)


@pytest.mark.parametrize(
    "sheet",
    [
        "ol{list-style:none outside none}",
        "ol{list-style:outside url(dot.png) none}",
        "ol{list-style-type:var(--kind)}",
        "ol{list-style-type:house-style}",
        "@supports (display:grid){ol{list-style:none}}",
        "ol{list-style:none;counter-reset:n calc(2 + 2)}li::before{counter-increment:n;content:counter(n) '.'}",
        "ol{list-style:none}li::before{counter-increment:n;content:var(--part) '.' counter(n)}",
    ],
)
def test_a_list_gets_no_number_that_is_in_doubt(sheet):
    assert blocks(f"<style>{sheet}</style><ol><li>Rent.<li>Term.</ol>") == ["Rent.", "Term."]


@pytest.mark.parametrize(
    ("box", "is_kept"),
    [
        ('<div id="onetrust-banner-sdk"><p>We use cookies.</p></div>', False),
        ('<div role="dialog"><p>We use cookies.</p><button>Accept all</button></div>', False),
        ('<div class="cookies"><p>We use cookies.</p><a href="#">Got it</a></div>', False),
        ('<section id="cookies"><p>We use cookies.</p><button>Cookie settings</button></section>', True),
        ('<div class="cookie-policy"><p>We use cookies.</p></div>', True),
    ],
)
def test_a_cookie_banner_is_removed_and_a_cookie_policy_is_not(box, is_kept):
    assert ("We use cookies" in live_text(f"<html><p>Rent is due.</p>{box}")) == is_kept


def test_a_comment_from_google_docs_is_no_note():
    cited = '<p>Rent is due.<sup><a href="#cmnt1" id="cmnt_ref1">[a]</a></sup></p>'
    document = read_one("a.html", f'{cited}<div><p><a href="#cmnt_ref1" id="cmnt1">[a]</a>Too low.</p></div>')
    assert (document.text, marked(document, "removed")) == ("Rent is due.\n\nToo low.", [("comment", "Too low.")])


def test_a_line_break_is_no_space_in_chinese_or_japanese():
    assert blocks("<p>所有\n  権の<b>移</b>\n<b>転</b> に<br>必要\nA\n계약\n조건</p>") == [
        "所有権の移転 に必要 A 계약 조건"
    ]


def test_links_within_a_page():
    page = '<a name="a"></a><h2 id="b">Rent</h2><p><a href="#a">A</a> <a href="#b">B</a>'
    document = read_one("a.html", page + '<a href="#c">C</a> <a href="other.html#b">D</a>')
    assert marked(document, "link") == [("a", "A"), ("b", "B")]
    assert marked(document, "anchor") == [("a", ""), ("b", "Rent")]
    assert marked(read_one("a.md", "# Late Fees\n\nSee [this](#late-fees)."), "link") == [("late-fees", "this")]


def test_selectors_match_what_the_library_matches():
    pick = random.Random(1).choice
    simple = ["p", "div", "*", ".a", "p.b", "[class^=a]", ":first-child", "p:last-of-type", ":nth-child(2n+1)"]
    simple += [
        ":only-child",
        ":not(.a, p)",
        ":is(.a, .b)",
        ":has(> p)",
        ":has(+ .a)",
        ":has(.b)",
        ":nth-last-child(-n+2)",
    ]
    elements = [root := etree.Element("div")]
    for _ in range(80):
        elements.append(etree.SubElement(pick(elements), pick(["p", "div"]), {"class": pick(["a", "b", "a b", ""])}))
    ours, theirs = Selectors(root), cssselect2.ElementWrapper.from_html_root(root)
    for _ in range(300):
        selector = pick(simple) + "".join(f" {pick(' >+~')} {pick(simple)}" for _ in range(pick([0, 1, 2])))
        (parsed,) = cssselect2.parser.parse(selector)
        assert ours.matching(parsed.parsed_tree) == {each.etree_element for each in theirs.query_all(selector)}, (
            selector
        )
