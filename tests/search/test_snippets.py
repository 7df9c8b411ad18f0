import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexchunk import highest_density_position, snippet
from tests.samples import CHARACTERS

OPINION = (
    "The parties signed the lease in March. The tenant paid on time for two years. "
    "Dr. Ames then gave notice of termination, and the notice cited the lease. "
    "The landlord kept the deposit. A jury found for the tenant."
)


def marked(found):
    return [found.text[start:end] for start, end in found.highlights]


def test_no_match_and_one_match():
    assert highest_density_position(300, []) == (0, 0.0)
    assert highest_density_position(300, [(123, 5, 2.0)]) == (123, 2.0)


def test_a_cluster_beats_a_lone_match():
    position, score = highest_density_position(300, [(at, 5, 2.0) for at in (50, 60, 70, 200)], window=50)
    assert 40 <= position <= 80
    assert score == 6.0


def test_a_text_shorter_than_the_window():
    assert highest_density_position(30, [(0, 3, 2.0), (27, 3, 0.5)]) == (15, 2.5)


def test_matches_at_the_very_end():
    assert highest_density_position(305, [(10, 2, 1.0), (302, 1, 1.0), (304, 1, 1.0)]) == (255, 2.0)


@given(
    st.integers(60, 200),
    st.lists(st.tuples(st.integers(0, 199), st.integers(1, 9), st.sampled_from([0.5, 1.0, 2.0])), min_size=2),
    st.integers(12, 59),
    st.integers(1, 12),
)
def test_the_best_window_is_the_one_that_brute_force_finds(length, matches, window, step):
    matches = [(at % length, size, weight) for at, size, weight in matches]

    def score(start):
        return sum(weight for at, size, weight in matches if at < start + window and at + size > start)

    position, best = highest_density_position(length, matches, window, step)
    assert best == max(map(score, [*range(0, length - window, step), length - window]))
    assert score(position - window // 2) == best


def test_impossible_arguments_are_named():
    with pytest.raises(ValueError, match="step"):
        highest_density_position(10, [], step=0)
    with pytest.raises(ValueError, match="max_chars"):
        snippet("text", "query", max_chars=0)


def test_a_short_text_comes_whole():
    found = snippet(" The LEASE ended. ", "lease")
    assert (found.text, found.start, found.end, marked(found)) == ("The LEASE ended.", 1, 17, ["LEASE"])


def test_it_snaps_to_sentences_and_marks_the_cuts():
    found = snippet(OPINION, "the notice", max_chars=110)
    expected = (
        "Dr. Ames then gave notice of termination, and the notice cited the lease. The landlord kept the deposit."
    )
    assert found.text == f"… {expected} …"
    assert OPINION[found.start : found.end] == expected
    assert marked(found) == ["notice", "notice"]


def test_a_long_sentence_is_cut_at_words():
    found = snippet(OPINION, "termination", max_chars=40)
    assert found.text == "… notice of termination, and the …"


def test_no_match_shows_the_start():
    assert snippet(OPINION, "zebra", max_chars=50).text == "The parties signed the lease in March. …"


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("They terminated it; termination followed.", "terminate", ["terminated", "termination"]),
        ("Sections 19833 and 1983.", "§ 1983", ["1983"]),
        ("Release the lease.", "lease", ["lease"]),
        ("The court’s view (a.*b).", "court .*", ["court"]),
        ("İZMIR and ΟΔΟΣ", "İzmir ΟΔΟΣ", ["İZMIR", "ΟΔΟΣ"]),
        ("本契約は終了する。", "契約", ["契約"]),
        ("To be or not.", "to be", ["To", "be"]),
    ],
)
def test_what_is_highlighted(text, query, expected):
    assert marked(snippet(text, query)) == expected


def test_terms_outweigh_fuzzy_matches_which_outweigh_phrases():
    filler = "Nothing else of any note happened during that long year. " * 2
    parts = ["Acme Corp. sold it. ", "They terminated it. ", "We terminate it. "]
    for count, expected in ((1, "Acme Corp."), (2, "terminated"), (3, "terminate")):
        text = filler + filler.join(parts[:count]) + filler
        assert marked(snippet(text, "terminate", max_chars=40, entities=["Acme Corp."])) == [expected]


def test_a_phrase_matches_across_a_line_break_and_merges_with_terms():
    assert marked(snippet("He acted in good\nfaith.", "faith", phrases=["Good faith", ""])) == ["good\nfaith"]


@given(
    st.lists(
        st.sampled_from(["lease", "Lease. ", " ", "\n\n", "The ", "x" * 30, "é"]) | st.text(CHARACTERS, max_size=4)
    ),
    st.integers(1, 60),
)
def test_a_snippet_is_a_marked_slice_that_fits(parts, max_chars):
    text = "".join(parts)
    found = snippet(text, "lease", max_chars)
    assert len(found.text) <= max_chars
    before = "… " * (max_chars > 4 and bool(text[: found.start].strip()))
    after = " …" * (max_chars > 4 and bool(text[found.end :].strip()))
    assert found.text == before + text[found.start : found.end] + after
    assert all(0 <= start < end <= len(found.text) for start, end in found.highlights)
    if snippet(text, "lease", len(text) + 1).highlights:
        assert found.highlights
