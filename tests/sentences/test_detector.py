import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexchunk import SentenceBoundary, SentenceBoundaryDetector
from tests.samples import CHARACTERS

detector = SentenceBoundaryDetector()
BASIC = [json.loads(line) for line in Path(__file__).with_name("basic.jsonl").read_text(encoding="utf-8").splitlines()]
PIECES = [*'.?!…。()[]“”"*1 \n\t\r\xa0\u2028', "\n\n", ". ", "The", "v.", "1) ", "2) ", "Date: ", " :) ", "end", "A"]
texts = st.text(CHARACTERS) | st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


def sentences(text, detector=detector):
    return [text[boundary.start : boundary.end] for boundary in detector.get_boundaries(text)]


@pytest.mark.parametrize("case", BASIC, ids=[case["kind"] for case in BASIC])
def test_basic_cases(case):
    assert sentences(case["text"]) == case["sentences"]


@pytest.mark.parametrize(
    "expected",
    [
        ["II. ANALYSIS", "\n\n", "We review de novo."],
        ["Standard of Review", "\n", "We review the grant of summary judgment de novo, as\nwe always have."],
        ["The motion was referred for a report to the United States\r\nMagistrate Judge.", "\r\n", "It failed."],
        ["ALDER, Appellant,\nv.\nBIRCH, Appellee.", "\n", "No. 12-345."],
        ["Filed: 03/13/15", "    ", "Decided: 03/24/15"],
        ["The court weighs:", "\n\n", "(1) the harm that was done; and\n\n(2) the need to deter."],
        ["The tenant must keep all the walls in good repair;\n\n43\n(II) the owner insures."],
        ["1) The first item", " ", "2) The second item"],
        ["Dear Sir,", "\n\n", "It arrived :)", " ", "Thank you."],
        [
            "The lender gave notice of default to the borrower in\n\nthe month of June, and after that it wrote to"
            " Alder\n\nHoldings and to each of the guarantors who signed the\n\nnote.",
            "  ",
            "None replied.",
        ],
    ],
)
def test_layout(expected):
    assert sentences("".join(expected)) == expected[::2]


@pytest.mark.parametrize(
    ("question", "text", "position", "answer"),
    [
        ("find_sentence_start", "First sentence. Second sentence.", 20, 16),
        ("find_sentence_start", "First sentence. Second sentence.", 15, 0),
        ("find_sentence_start", "First sentence. Second sentence.", 999, 16),
        ("find_sentence_end", "First sentence. Second sentence.", 0, 15),
        ("find_sentence_end", "First sentence. Second sentence.", -5, 15),
        ("find_sentence_end", "No terminator", 0, 13),
        ("find_word_start", "Hello world test", 8, 6),
        ("find_word_start", "Hello world test", 999, 12),
        ("find_word_end", "Hello world test", 6, 11),
        ("find_word_end", "Hello world test", -1, 5),
        ("find_word_end", "終了した。代金は未払い。", 1, 5),
    ],
)
def test_positions(question, text, position, answer):
    assert getattr(detector, question)(text, position) == answer


@pytest.mark.parametrize("question", ["find_sentence_start", "find_sentence_end", "find_word_start", "find_word_end"])
def test_empty_text(question):
    assert detector.get_boundaries("") == detector.get_boundaries(" \n") == []
    assert getattr(detector, question)("", 3) == 0


def test_boundary():
    boundary = SentenceBoundary(5, 10)
    assert boundary.length == 5
    assert [boundary.contains(position) for position in (4, 5, 9, 10)] == [False, True, True, False]
    assert [boundary.overlaps_with(*span) for span in ((0, 5), (0, 6), (9, 20), (10, 20))] == [False, True, True, False]


def test_abbreviations():
    text = "It is in Anlage. Seven of the file."
    assert sentences(text, SentenceBoundaryDetector(abbreviations=["Anlage"])) == [text]
    with pytest.raises(TypeError, match="list of words"):
        SentenceBoundaryDetector("Anlage")


@given(texts)
def test_only_white_space_lies_outside_the_sentences(text):
    found = sentences(text)
    assert all(sentence and sentence == sentence.strip() for sentence in found)
    assert "".join("".join(found).split()) == "".join(text.split())


@given(texts)
def test_the_four_answers_agree_with_the_boundaries(text):
    for boundary in detector.get_boundaries(text):
        for position in range(boundary.start, boundary.end):
            assert detector.find_sentence_start(text, position) == boundary.start
            assert detector.find_sentence_end(text, position) == boundary.end
            start, end = detector.find_word_start(text, position), detector.find_word_end(text, position)
            assert boundary.start <= start <= position <= end <= boundary.end


@pytest.mark.parametrize(
    ("what", "floors"),
    [("sentences", {"legal_f1": 0.99, "web_f1": 0.90}), ("cases", {"golden_passed": 45, "basic_passed": len(BASIC)})],
)
def test_accuracy_on_labelled_text(shared, what, floors):
    printed = subprocess.run([sys.executable, shared / "score.py", what], capture_output=True, check=True).stdout
    figures = json.loads(printed.splitlines()[-1])
    assert {name: figures[name] for name in floors if figures[name] < floors[name]} == {}
