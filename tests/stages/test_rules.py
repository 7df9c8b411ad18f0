"""The contract's rules and the size cap, on generated text."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexchunk import Config, chunk_text
from lexchunk.chunking import chunk_document
from lexchunk.model.source import Mark, SourceDocument
from lexchunk.rules import ChunkRow, RemovedRow, SectionRow, broken_rules
from tests.samples import CHARACTERS

LINES = [
    "The court held that the plan pays benefits to any employee who cannot work for",
    "at least twenty-six weeks in a row.1 See Alder v. Birch, 210 *88 Ill. 45 (1999). The war-",
    "ranty of title, a third-",
    "party claim . . . and the ﬁnal sen",
    "tence of it. It involved Under the terms of the Plan...",
    "as follows:",
    "(a) suspend deliveries;",
    "(b) charge interest; or",
    "UNITED STATES COURT OF APPEALS",
    "No. 31-4410",
    "No. 31-4410   Marsh v. Tidewater Supply Co.   Page 2",
    "Marsh v. Tidewater",
    "v.",
    "Plaintiff,   )   Filed: January 1, 2031",
    "Case: 15-60376   Document: 005   Page: 3   Date Filed: 10/27/2016",
    "BACKGROUND",
    "§ 7. Fees",
    "(a)(1) The fee is due on the first day. (b) Waiver.—(1) It may be waived.",
    "[2] Section 9 provides:",
    "“(1) No fee is due",
    "Remedies ........ 12",
    "ARTICLE IV",
    "II.",
    "A. Standing *89",
    "4.2 Remedies. The seller may sue.",
    "1. TERM 1.1 Start The term begins. 1.2 (a)   It ends. 2 FEES",
    "2.1 Amount    Buyer pays. 2.1.1",
    "Exhibit 10.16",
    "IN WITNESS WHEREOF, we sign.   Confidential Page 2 of 5",
    "## Heading",
    "TABLE OF CONTENTS",
    "Filing fee        $402",
    "| a | b |",
    "COLE, Circuit Judge, dissenting.",
    "1",
    "2",
    "-2-",
    "- 3 -",
    "1 The plan was amended, but",
    "2 Id. at 5.",
    "* Sitting by designation.",
    "(continued...)",
    "——————",
    "text ---------- text",
    "Wash\xad",
    "契約は昨日終了した。",
    "A long clause, with more; " * 14 + "  12   (c)   End.   Next one. 13.2 Assignment. Except so.",
]
BREAKS = [
    "\n",
    "\n",
    "\n",
    "\n\n",
    "\n\n",
    "\n\n\n\n\n",
    "\f",
    "\n\f",
    "\r\n",
    "\n     ",
    "\n\n" + " " * 35,
    " ",
    "\t",
    "",
]

pieces = st.one_of(st.sampled_from(LINES), st.sampled_from(LINES), st.text(CHARACTERS, max_size=12))
legal_text = st.lists(st.tuples(pieces, st.sampled_from(BREAKS)), max_size=50).map(lambda ps: "".join(map("".join, ps)))
awkward_text = st.text(st.sampled_from("aA1. .\n\f\r\t-*\xad\u200b\u200d\u0301\x00ﬃ“(é。😀"), max_size=120)
texts = st.one_of(legal_text, legal_text, awkward_text, st.text(CHARACTERS, max_size=200))
configs = st.builds(
    lambda window, overlap, **rest: Config(window=window, overlap=overlap % window, **rest),
    window=st.integers(1, 8),
    overlap=st.integers(0, 3),
    min_chars=st.sampled_from([0, 20, 80]),
    max_chars=st.sampled_from([1, 7, 60, 200, 2000]),
    strict=st.booleans(),
)


def faults(document):
    chunks = [
        ChunkRow(c.chunk_id, c.text, c.start_char, c.end_char, c.spans, c.section_id, c.role) for c in document.chunks
    ]
    removed = [RemovedRow(r.start_char, r.end_char, r.text) for r in document.removed]
    sections = [SectionRow(s.start_char, s.end_char, s.section_id, s.parent_id, s.depth) for s in document.sections]
    return list(broken_rules(document.text, chunks, removed, sections))


def check(document, config):
    assert faults(document) == []
    assert all(0 < len(chunk.text) <= config.max_chars for chunk in document.chunks)
    assert len({chunk.chunk_id for chunk in document.chunks}) == len(document.chunks)
    edges = [edge for removal in document.removed for edge in (removal.start_char, removal.end_char)]
    assert edges == sorted(edges)
    if config.strict:
        assert {issue for chunk in document.chunks for issue in chunk.issues} <= {"sentence_cut"}


@settings(max_examples=400)
@given(texts, configs)
def test_nothing_is_lost_or_invented_and_every_chunk_fits(text, config):
    document = chunk_text(text, config)
    assert document.text == text
    check(document, config)


@settings(max_examples=200)
@given(st.lists(st.tuples(st.sampled_from(LINES), st.sampled_from(range(11))), max_size=25), configs)
def test_the_rules_hold_for_any_declared_structure(blocks, config):
    text, marks = "", []
    for line, choice in blocks:
        start, end = len(text), len(text) + len(line)
        kind = ["paragraph", "row", "heading"][choice % 3]
        marks += [Mark("footnote", start, end, "1")] * (choice == 3) + [Mark("part", start, end, "dissent")] * (
            choice == 4
        )
        marks += [Mark(kind, start, end, level=choice)] + [Mark("removed", start, end, "caption")] * (choice == 6)
        marks += [Mark("division", start, end, "section")] * (choice > 7) + [Mark("label", start, start + 1)] * (
            choice > 8
        )
        if star := re.search(r"\*\d+", line):
            marks.append(Mark("page", start + star.start(), start + star.end(), star[0][1:]))
        text += line + "\n\n"
    check(chunk_document(SourceDocument("d", text, marks=tuple(marks)), config), config)


@settings(max_examples=50)
@given(texts, configs)
def test_the_same_input_gives_the_same_rows(text, config):
    assert chunk_text(text, config) == chunk_text(text, config)


@pytest.mark.parametrize(
    ("chunks", "removed", "fault"),
    [
        ([("a", "One war-ranty.", 0, 15, [(0, 15)])], [], "lost: 'Two.'"),
        ([("a", "One warranty. Two.", 0, 20, [(0, 20)])], [(16, 20, "Two.")], "both in a chunk and removed"),
        ([("a", "One warranty. Too.", 0, 20, [(0, 20)])], [], "invented"),
        ([("a", "One warranty. Two.", 0, 21, [(0, 21)])], [], "outside the text"),
        ([("a", "One warranty. Two.", 1, 20, [(0, 20)])], [], "where its spans do"),
        ([("a", "One warranty.", 0, 15, [(0, 15)])], [(16, 20, "Too.")], "not the document's"),
    ],
)
def test_the_checker_sees_each_kind_of_breach(chunks, removed, fault):
    found = broken_rules("One war-\nranty. Two.", [ChunkRow(*c) for c in chunks], [RemovedRow(*r) for r in removed])
    assert fault in " ".join(found)


def test_the_checker_lets_a_hyphen_go_only_at_a_break():
    assert list(broken_rules("a third-party", [ChunkRow("a", "a thirdparty", 0, 13, [(0, 13)])], []))
