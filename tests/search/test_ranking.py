import math
import random

import pytest

from lexchunk.search import ranking
from lexchunk.search.terms import opening_of, stem
from lexchunk.text.dictionary import english
from tests.report.rows import chunk, document, tables


def search(chunks, query, top=10, batch_rows=50):
    batches = tables([document("a", chunks)])["chunks"].to_batches(batch_rows)
    return ranking.rank(batches, query, top)


def texts(chunks, query):
    by_id = {row.chunk_id: row.text for row in chunks}
    return [by_id[row["chunk_id"]] for _, row in search(chunks, query).hits]


def corpus(size):
    rng = random.Random(0)
    words, weights = ["rent", "lease", "notice", "court", "filler"], [1, 2, 4, 8, 60]
    return [chunk(" ".join(rng.choices(words, weights, k=rng.randint(3, 40))), paragraph=at) for at in range(size)]


def test_scores_are_those_of_bm25():
    chunks = corpus(300)
    average = sum(len(row.text) + 1 for row in chunks) / len(chunks)

    def score(text, term):
        holders, count = sum(term in row.text for row in chunks), text.count(term)
        rarity = math.log(1 + (len(chunks) - holders + 0.5) / (holders + 0.5))
        return rarity * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * (len(text) + 1) / average))

    expected = sorted((score(row.text, "rent") + score(row.text, "court") for row in chunks), reverse=True)
    found = search(chunks, "The RENT, court")
    assert [score for score, _ in found.hits] == pytest.approx(expected[:10])
    assert (found.matching, found.searched) == (sum(value > 0 for value in expected), 300)


def test_neither_pruning_nor_order_changes_the_winners(monkeypatch):
    chunks = corpus(2000)
    whole = search(chunks, "rent lease court")
    monkeypatch.setattr(ranking, "CANDIDATES", 40)
    assert search(chunks[::-1], "rent lease court") == whole


@pytest.mark.parametrize(
    ("query", "matches", "misses"),
    [
        ("lease", "“Lease”—signed", "released leasehold"),
        ("terminating", "on termination,", "a term"),
        ("die", "the dying", "the diet"),
        ("caf", "caf", "café"),
        ("ÉTÉ", "un été", "un ete"),
        ("İzmir", "İZMIR", "Ankara"),
        ("ΟΔΟΣ", "οδος", "οδοι"),
        ("契約", "本契約は", "終了する"),
        ("1983", "§1983(a)", "19830"),
        ("a+b (c", "b", "ab"),
        ('"good faith"', "In Good-\nFaith.", "good in faith"),
        ("duty “of good faith”", "of good faith", "a duty: proof good faith"),
        ('"§ 1983" "the state"', "the State, §1983", "the states, § 1983"),
        ('"本契約"', "この本契約は", "契約の本"),
        ('5" pipe', "a pipe", "a tube"),
    ],
)
def test_terms_match_whole_words_in_any_case(query, matches, misses):
    assert texts([chunk(misses), chunk(matches)], query) == [matches]


def test_every_word_starts_with_the_opening_of_its_stem():
    words = [*sorted(english())[::10], "dying", "skies", "possibility", "hoping", "happy", "relational"]
    assert [word for word in words if not word.startswith(opening_of(stem(word)))] == []


def test_section_titles_count():
    assert texts([chunk("It ends."), chunk("It ends in May.", section_path=("IV", "Term"))], "term") == [
        "It ends in May."
    ]


def test_no_chunks_and_no_matches():
    assert search([], "rent") == ([], 0, 0)
    assert search([chunk("lease")], "rent") == ([], 0, 1)
