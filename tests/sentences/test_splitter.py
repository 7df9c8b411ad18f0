import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexchunk.sentences.rules import LIKELY, UNLIKELY, YES
from lexchunk.sentences.splitter import splitter_for

splitter = splitter_for(())

# "|" stands where a sentence starts.
PARAGRAPHS = [
    "See Alder v. Birch, 573 U. S. 373, 381 (2014). |Id., at 5. |Ibid. |Smith disagrees.",
    "See Acme Tools, Inc. v. Birch Corp., 662 So. 2d 1156 (Ala. 1995). |So it is.",
    "It is barred. |28 U. S. C. §2244(d). |Pub. L. No. 104-132 says so.",
    "For the rule in full, see 12 Zool. Rev. 3 (1990). |Defs.' Mot. 4 agrees.",
    "The case is No. CV 12-3. |No. |It is not.",
    "See Technicon Zools. Corp. v. Birch, No. Civ. 96-2746. |Sent. Tr. 31.",
    "The point was waived. |Id. (“We decline to reach it.”). |Id. 40 |In this case it was not.",
    "They sat in the front row.1 |The usher objected.",
    "He said, “It is done.” 12 |Next came the appeal.",
    "That was the end.[7] |Then came the end.² |Then another end.* |Then no more.",
    "It closed in 1999.12 |Birch bought it.",
    "See id. at 4 n.3 (noting the point). |It stands.",
    "See Section 4.2 The Remedies for more.",
    "It is settled law. |3 Nimmer on Copyright says so.",
    "Rent is due. |2. The tenant repairs. |(a) Walls are included. |4.2 Notice is by mail. |¶ 3 We agree.",
    "Section 4.2. The tenant repairs. |b. The owner insures.",
    "The terms are these: 1. The tenant pays; 2. The owner repairs.",
    "See Alder, at 5 (“It failed. We reverse.”). |The point stands.",
    "A stray ( bracket stays open. |It stops nothing.",
    "The court called it “‘plain error.’ ” |Id., at 9.",
    "It was sold to Acme, Inc. |Birch objected to the Acme, Inc. Pension Plan.",
    "The lease is Exhibit A. |Birch signed it for John Q. Public.",
    "He wrote to the SEC. |Birch did not.",
    "The U.S. Congress met. |It adjourned.",
    "She used Yahoo! Messenger daily.",
    "The term ended.|The tenant stayed.",
    "Any methods, equipment. or processes are included.",
    "i liked it. |it was cheap.",
    "Remedies .......... 12",
    "यह पहला वाक्य है। |यह दूसरा है।",
    "彼は「終わった。」|次が始まる。",
]


@pytest.mark.parametrize("marked", PARAGRAPHS)
def test_starts(marked):
    text = marked.replace("|", "")
    starts = splitter.starts(text)
    assert "|".join(text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)) == marked


def test_users_add_abbreviations():
    text = "It lies under Anlage. Schriftsatz four."
    assert len(splitter.starts(text)) == 2
    assert splitter_for(("anlage.",)).starts(text) == [0]


def test_verdicts_say_how_sure_the_rules_are():
    text = "The sale closed in June. Acme, Inc. Birch objected to the Acme Corp. Pension Plan."
    assert [verdict for _, verdict in splitter.verdicts(text)] == [YES, LIKELY, UNLIKELY]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(Admin. R.", True),
        ("Smith v.", True),
        ("29 U.S.C.", True),
        ("Case No.", True),
        ("The answer is no.", False),
        ("It ended in 1999.", False),
        ("See example.com.", False),
        ("Smith v", False),
        (".", False),
        ("", False),
    ],
)
def test_ends_in_abbreviation(text, expected):
    assert splitter.ends_in_abbreviation(text) is expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("It was sold by Tidewater Co.", "The buyer never paid.", True),
        ("The appeal is dismissed.", "12 We note one point.", True),
        ("See Smith v.", "Jones, 1 F.3d 2.", False),
        ("The claim was denied by the", "Board in June.", False),
        ("", "", False),
    ],
)
def test_is_boundary(before, after, expected):
    assert splitter.is_boundary(before, after) is expected


@given(
    st.lists(st.sampled_from([*".?!…。()[]“”\"'*12², ", " ", ". ", "The", "v", "Inc", "A", "id", "end"])).map("".join)
)
def test_starts_ascend_and_never_fall_on_a_space(text):
    text = text.strip()
    starts = splitter.starts(text)
    assert starts[0] == 0
    assert starts == sorted(set(starts))
    assert all(text[start] != " " for start in starts[1:])
