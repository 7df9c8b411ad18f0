from lexchunk.model.rows import Page
from lexchunk.model.stages import MarginLine, Turn
from tests.samples import FILE, PLAN
from tests.stages.outlines import chunks_of, lines_of

ASKED = "Q. Did you at any time that evening go back into the warehouse, or ask anybody to go in?"


def spoken(*turns, **settings):
    """Each turn is on a line of its own, from 39:23."""
    text, blocks = lines_of(turns)
    speakers = [None if turn.startswith("BY ") else turn[0] if turn[1] == "." else turn.split(":")[0] for turn in turns]
    known = {
        "turns": [Turn(block.start, speaker) for block, speaker in zip(blocks, speakers, strict=True)],
        "margin_lines": [MarginLine(block.start, (22 + n) % 25 + 1) for n, block in enumerate(blocks)],
        "pages": tuple(Page(block.start, n + 1, str(39 + n)) for n, block in enumerate(blocks[::3])),
    }
    return chunks_of(text, blocks, settings, doc_type="transcript", **known)


def test_a_question_stays_with_its_answer_through_an_objection():
    found = spoken("BY MR. COLE:", ASKED, "MS. LANE: Objection.", "A. No.", ASKED, "A. Yes.")
    assert [(chunk.text, chunk.speaker, chunk.pinpoint, chunk.line_start, chunk.line_end) for chunk in found] == [
        (f"BY MR. COLE: {ASKED} MS. LANE: Objection. A. No.", "Q", "39:23–40:1", 23, 1),
        (f"{ASKED} A. Yes.", "Q", "40:2–40:3", 2, 3),
    ]


def test_the_later_chunks_of_an_answer_have_the_question():
    found = spoken(ASKED, "A. " + f"{PLAN} {FILE} " * 2 + "That is all.", f"THE COURT: {PLAN}", window=3, overlap=0)
    assert [(chunk.speaker, chunk.context) for chunk in found] == [("Q", None), ("A", ASKED), ("THE COURT", None)]


def test_a_short_remark_closes_the_turn_before_so_that_a_long_turn_keeps_its_speaker():
    found = spoken(f"MR. COLE: {PLAN}", "THE COURT: All right.", f"MS. LANE: {FILE[:-1]} -")
    assert [(chunk.speaker, chunk.issues) for chunk in found] == [("MR. COLE", ()), ("MS. LANE", ())]


def test_in_argument_a_short_reply_joins_the_question_and_a_long_one_has_it_as_context():
    asked = f"JUDGE LANE:{ASKED[2:]}"
    found = spoken(asked, "MR. COLE: No.", asked, f"MR. COLE: {PLAN} --", f"JUDGE LANE: -- t{FILE[1:]}")
    assert [(chunk.text, chunk.context) for chunk in found] == [
        (f"{asked} MR. COLE: No.", None),
        (asked, None),
        (f"MR. COLE: {PLAN} --", asked),
        (f"JUDGE LANE: -- t{FILE[1:]}", None),
    ]
