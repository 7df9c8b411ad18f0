from pathlib import Path
from textwrap import wrap

import pytest

from lexchunk import Config, chunk_text
from tests.samples import FILE, PLAN, REVIEW, chunks, texts

THINGS = ["gate", "truck", "ledger", "alarm", "window", "key", "invoice", "lamp"]
TURNS = [
    turn
    for place in ("yard", "office", "garage")
    for thing in THINGS
    for turn in (
        ("Q", f"Did you at any time that evening see the {thing} in the {place}, or ask anybody else to look for it?"),
        ("A", f"I saw the {thing} once, but I could not tell you whether it was still in the {place} when I left."),
    )
]


def spoken(label="{}.  ", turns=TURNS):
    return [line for who, said in turns for line in wrap(label.format(who) + said, 56, initial_indent="     ")]


def paged(page, line="{n:2}   {text}\n", lines=None, numbers=range(4, 99)):
    lines = lines or spoken()
    pages = [(lines[at : at + 25] + [""] * 25)[:25] for at in range(0, len(lines), 25)]
    return "".join(
        page.format(p=p, lines="".join(line.format(p=p, n=n, text=text) for n, text in enumerate(own, 1)))
        for p, own in zip(numbers, pages, strict=False)
    )


def pairs(label="{}. "):
    said = [label.format(who) + words for who, words in TURNS]
    return [f"{question} {answer}" for question, answer in zip(said[::2], said[1::2], strict=True)]


LAYOUTS = {
    "no form feeds": paged("{p:04}\n{lines}"),
    "numbered at the foot": paged("{lines}\n{p:60}\n\n"),
    "head and foot": paged("J. Roe - Direct          {p}\n{lines}\nThe reporter keeps the copyright in this page.\n\f"),
    "times on the left": paged("Page {p}\n{lines}\f", "10:{p:02}:{n:02} {n:2}   {text}\n"),
    "times on the right": paged("Page {p}\n{lines}\f", "{n:2}   {text:60}  10:{p:02}:{n:02}\n"),
    "page in the margin": paged("{lines}", "{p:05}:{n:02}   {text}\n"),
    "spacing dots": paged("Page {p}\n{lines}\f", "{n:·>2}· · ·{text}\n"),
    "as OCR reads it": paged("Page {p}\n{lines}\f", "{n} {text}\n").replace("\n11 ", "\nll ").replace("\n25 ", "\n2S "),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_question_is_with_its_answer_and_has_its_page_and_line(layout):
    document = chunk_text(LAYOUTS[layout])
    assert document.doc_type == "transcript"
    assert [chunk.text for chunk in document.chunks] == pairs()
    assert {(chunk.speaker, chunk.section_path) for chunk in document.chunks} == {("Q", ())}
    assert [document.chunks[n].pinpoint for n in (0, 6)] == ["4:1–4:4", "4:25–5:3"]


def test_a_short_answer_stays_with_its_question():
    text = (Path(__file__).parents[1] / "cases/txt-short-answer.txt").read_text()
    assert texts(text)[0].endswith("go back in for you? A. No.")


@pytest.mark.parametrize("label", ["{}    ", "{} ", "{}: "])
def test_other_ways_to_print_q_and_a(label):
    assert texts(paged("Page {p}\n{lines}\f", lines=spoken(label))) == pairs(label.strip() + " ")


def speakers(*lines):
    return [chunk.speaker for chunk in chunks("\n".join(lines), doc_type="transcript", min_chars=0)]


@pytest.mark.parametrize(
    "name",
    ["THE COURT", "MR. T. O'NEIL", "CHIEF JUSTICE ROE", "LORD JUSTICE ROE", "PROSPECTIVE JUROR NO. 4", "Ms. Doe"],
)
def test_speakers_are_given_as_printed(name):
    assert speakers(f"    {name}: {PLAN}", f"    THE CLERK: {FILE}") == [name, "THE CLERK"]


def test_a_hearing_names_its_speakers_with_a_period():
    assert speakers(f"    Senator Roe. {PLAN}", f"    The Chairman. {FILE}") == ["Senator Roe", "The Chairman"]


@pytest.mark.parametrize(
    "going_on", ["A. It was not signed by anybody.", "A lot of it was missing.", "Mr. Roe. He signed it.", "The Court:"]
)
def test_a_line_that_only_looks_like_a_speakers_goes_on(going_on):
    assert speakers("    MR. DOE: Your Honor, that paper is what", "we have been calling Exhibit", going_on) == [
        "MR. DOE"
    ]


def test_the_examiners_line_opens_the_question_and_is_never_a_running_head():
    lines = spoken()
    for at in (25, 50):
        lines[at:at] = ["BY MS. DOE:", "     Q.  And then?", "     A.  I went home."]
    assert " ".join(texts(paged("Page {p}\n{lines}\f", lines=lines))).count("BY MS. DOE: Q. And then?") == 2


def test_a_name_on_line_one_of_every_page_is_a_running_head():
    lines = spoken()
    for at in range(0, len(lines), 25):
        lines.insert(at, "            J. Roe")
    assert texts(paged("Page {p}\n{lines}\f", lines=lines)) == pairs()


def test_no_turn_runs_across_pages_that_an_excerpt_leaves_out():
    found = chunks(paged("Page {p}\n{lines}\f", numbers=(4, 39, 40, 41)))
    assert ("4", "39") not in [(chunk.page_label_start, chunk.page_label_end) for chunk in found]
    assert next(chunk.speaker for chunk in found if chunk.pinpoint == "39:1") is None


@pytest.mark.parametrize("last", ["     Q.  Did you see the gate before you left the yard?", "BY MR. DOE:"])
@pytest.mark.parametrize("first", ["     A.  No, I never did.", "     Q.  And the alarm?", "     MR. ROE:  Objection."])
def test_nothing_before_missing_pages_is_the_context_of_what_follows(last, first):
    lines = [*spoken()[:24], last, first, "     A.  No.", *spoken()]
    found = chunks(paged("Page {p}\n{lines}\f", lines=lines, numbers=(40, 53, 54, 55)))
    assert ("40", "53") not in [(chunk.page_label_start, chunk.page_label_end) for chunk in found]
    assert {chunk.context for chunk in found if chunk.page_label_start == "53"} == {None}


def test_a_title_and_the_certificate_are_spoken_by_no_one():
    lines = [
        f"     THE COURT: {PLAN}",
        "             CROSS-EXAMINATION",
        f"     MR. DOE: {FILE}",
        "CERTIFICATE",
        REVIEW,
    ]
    assert speakers(*lines)[:4] == ["THE COURT", None, "MR. DOE", None]


@pytest.mark.parametrize("page_break", ["\f", "\n"])
def test_the_word_index_is_removed(page_break):
    index = "".join(f"{thing} 4:{n} 5:{n},12     {thing}s 6:{n}\n" for thing in THINGS for n in (1, 2))
    document = chunk_text(paged("Page {p}\n{lines}" + page_break) + index)
    assert [chunk.text for chunk in document.chunks] == pairs()
    assert "\n".join(cut.text for cut in document.removed if cut.reason == "index") == index.strip()


def test_a_margin_that_numbers_every_fifth_line():
    lines = (f"{n if n % 5 == 0 else '':2}  {text}" for n, text in enumerate(spoken()[:40], 1))
    found = chunk_text("\n".join(lines), Config(doc_type="transcript")).chunks
    assert [chunk.text for chunk in found] == pairs()[:10]
    assert (found[2].line_start, found[2].line_end) == (9, 12)


@pytest.mark.parametrize("paragraphs", [5, 25])
def test_an_opinion_that_quotes_testimony_is_no_transcript(paragraphs):
    prose = f"{PLAN} {FILE} {REVIEW}\n\n" * paragraphs
    quoted = "\n".join(spoken(turns=TURNS[:20]))
    text = f"SUPREME COURT OF OHIO\n\nRoe v. Doe\n\nLANE, Justice.\n\n{prose}{quoted}\n\n{prose}We affirm."
    assert chunk_text(text).doc_type != "transcript"
