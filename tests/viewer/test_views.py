import io
import re
from dataclasses import replace

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import lexchunk
from lexchunk.display.strings import page_range, printable
from lexchunk.model.rows import Failure, Page
from lexchunk.report.render import build_report, render_html
from lexchunk.tables.scan import digest_of
from lexchunk.viewer.browser import render_document
from lexchunk.viewer.joins import find_joins
from lexchunk.viewer.pictures import draw_pages
from lexchunk.viewer.terminal import Terminal, document_lines, write_lines
from tests.readers.pdf.building import line, pdf
from tests.report.rows import tables
from tests.samples import CHARACTERS
from tests.viewer.samples import HOSTILE, MARKUP, SOURCE, hostile, opinion

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


def of_class(root, name):
    return [element.text_content() for element in root.find_class(name)]


def test_a_seam_and_an_overlap_are_placed_despite_ligatures_and_a_mended_hyphen():
    document = opinion()
    first, second, *_ = find_joins(document)
    (seam,), text = second.seams, document.chunks[1].text
    assert first == ([], 0)
    assert text[: second.shared] == "It leased a floor."
    assert text[seam.at :] == "lord sued, and won"
    assert SOURCE[: seam.stop].endswith("land-") and SOURCE[seam.resume :].startswith("lord")


def test_the_page_marks_removals_footnotes_overlaps_seams_and_pages():
    page = lxml.html.fromstring(render_document(opinion()))
    source = page.get_element_by_id("source")
    assert [(e.text_content(), e.get("data-reason")) for e in source.find_class("removed")] == [
        ("I. FACTS", "heading"),
        ("1", "footnote label"),
        ("No. 31-4410", "running header"),
    ]
    assert of_class(source, "note") == ["A note on the lease."]
    assert of_class(source, "shared") == ["It leased a ﬂoor."]
    assert len(source.find_class("seam")) == 2
    assert [e.get("data-label") for e in source.find_class("page")] == ["Page 1, cited as 7", "Page 2, cited as 8"]
    card = page.get_element_by_id("chunk-2")
    assert (of_class(card, "shared"), of_class(card, "badge")) == (["It leased a floor."], ["bad_end"])


def test_a_divider_gives_no_label_where_the_cited_page_turns_in_mid_page():
    first, second = opinion().pages
    page = lxml.html.fromstring(render_document(replace(opinion(), pages=(first, second, Page(200, 2, "9")))))
    assert [e.get("data-label") for e in page.xpath("//*[@data-label]")][1:] == ["Page 2", "p. 9"]


def test_what_is_marked_for_redaction_is_black_in_the_picture(tmp_path):
    redaction = "/Annots [<< /Subtype /Redact /Rect [70 690 200 715] >>]"
    (path := tmp_path / "a.pdf").write_bytes(
        pdf([line("Account 12345678", 700), line("It is closed.", 600)], entries=redaction)
    )
    picture = draw_pages(next(lexchunk.chunk_file(path)), str(path), 1, 1, lexchunk.Config()).pages[1]
    area = [round(points * picture.height / 792) for points in (74, 81, 196, 98)]
    assert Image.open(io.BytesIO(picture.jpeg)).convert("L").crop(area).getextrema()[1] < 40


@given(
    st.lists(
        st.sampled_from(["It ran on. ", "the ﬁrm", "\n", "\n\n", "\f", "\r\n", "- 2 -\n", "<b>", "I. FACTS"])
        | st.text(CHARACTERS)
    )
)
def test_the_page_shows_the_whole_source_and_every_chunk(parts):
    document = lexchunk.chunk_text("".join(parts), lexchunk.Config(window=2, overlap=1, min_chars=5))
    page = lxml.html.fromstring(render_document(document))

    def letters(text):
        return re.sub(r"[\W_]", "", text)

    shown = printable(re.sub("[\r\v\f\x85\u2028\u2029]", "\n", document.text), keep="\n\t")
    assert letters(page.get_element_by_id("source").text_content()) == letters(shown)
    cards = [letters(card.text_content()) for card in page.xpath("//article/p")]
    assert cards == [letters(printable(row.text, keep="\n\t")) for row in document.chunks]


def hostile_report():
    digest = digest_of(tables([hostile()], [Failure(*[HOSTILE] * 5)]))
    return render_html(digest, build_report(digest, {HOSTILE: HOSTILE}, {"run": 2, "counts": {HOSTILE: 1}}))


@pytest.mark.parametrize("render", [lambda: render_document(hostile()), hostile_report], ids=["viewer", "report"])
def test_markup_comes_out_as_text(render):
    html = render()
    page = lxml.html.fromstring(html)
    assert not page.xpath("//img | //*[@id='planted'] | //*[@onerror]")
    assert not CONTROLS.search(html)
    assert MARKUP + r"\x1b]0;title\x07" in page.body.text_content()


@pytest.mark.parametrize("terminal", [Terminal(), Terminal(colour=True, width=60)])
def test_escapes_come_out_as_text(terminal):
    shown = "\n".join(document_lines(hostile(), terminal))
    assert r"\x1b[2J\x9b31m\r\u202e" in shown
    assert not CONTROLS.search(re.sub(r"\x1b\[[0-9;]+m", "", shown) if terminal.colour else shown)


def test_the_terminal_lists_the_outline_pinpoints_pages_sections_and_issues():
    lines = list(document_lines(opinion(), Terminal()))
    assert lines[:2] == ["Ames v. Bell", "a · 31-4410"]
    assert lines[4:7] == ["Outline", "    I. FACTS", "      [1] … [60]"]
    assert lines[11:13] == [
        "[2] pp. 7–8 (pages 1–2 of the file) · I. FACTS (1 sentence, 45 characters, overlaps the one before) !bad_end",
        "    It leased a floor. The landlord sued, and won",
    ]
    assert lines[14].startswith("[3] footnote 1 ")
    assert lines[17].startswith("[4] ¶ 1 ")


def test_colours_take_no_room_when_lines_are_wrapped():
    terminal = Terminal(colour=True, width=20)
    assert terminal.indented(terminal.highlight("They act in good faith now.", [(12, 16)])) == [
        "    They act in \x1b[1;33mgood\x1b[0m",
        "    faith now.",
    ]


def test_a_stream_that_is_not_utf8_gets_escapes_for_what_it_lacks():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii", newline="\n")
    write_lines(["§ 1"], stream)
    assert stream.buffer.getvalue() == b"\\xa7 1\n"


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        ((None, None, None, None), ""),
        ((3, 3, None, None), "p. 3"),
        ((3, 4, "3", "4"), "pp. 3–4"),
        ((None, None, "153", "154"), "pp. 153–154"),
        ((26, 26, "1", "1"), "p. 1 (page 26 of the file)"),
    ],
)
def test_page_range(pages, expected):
    assert page_range(*pages) == expected
