import logging
import uuid
from dataclasses import FrozenInstanceError
from hashlib import sha256

import pytest

from lexchunk import Chunk, Config, LexchunkError, chunk_by_paragraph, chunk_text
from tests.samples import FILE, PLAN, chunks, texts


def clauses(first, last):
    return " ".join(f"Clause number {n} binds the buyer in full." for n in range(first, last + 1))


def test_windows_stay_within_paragraphs():
    found = chunks("\n\n".join([clauses(1, 5), clauses(6, 15), clauses(16, 18)]))
    assert [chunk.text for chunk in found] == [clauses(1, 5), clauses(6, 13), clauses(12, 15), clauses(16, 18)]
    assert [chunk.overlap_with for chunk in found] == [None, None, found[1].chunk_id, None]
    assert [(c.paragraph, c.chunk_index, c.sentence_start, c.sentence_end, c.sentence_count) for c in found] == [
        (0, 0, 0, 4, 5),
        (1, 0, 0, 7, 8),
        (1, 1, 6, 9, 4),
        (2, 0, 0, 2, 3),
    ]


def test_under_the_cap_a_window_shrinks_and_always_adds_a_sentence():
    assert texts(clauses(1, 4), max_chars=90) == [clauses(1, 2), clauses(2, 3), clauses(3, 4)]
    assert texts(clauses(1, 3), max_chars=50) == [clauses(1, 1), clauses(2, 2), clauses(3, 3)]


def test_chunk_by_paragraph_makes_no_windows():
    document = chunk_by_paragraph(f"{clauses(1, 20)}\n\n{PLAN}")
    assert [chunk.text for chunk in document.chunks] == [clauses(1, 20), PLAN]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("no terminator at 3.14 here", "empty_sentence_fallback"),
        (clauses(1, 9), "paragraph_chunk"),
        (f"We disagree.\n\n{PLAN}", "merged_small_paragraphs"),
        ("We affirm.", "small_paragraph_last"),
        (PLAN, "single_paragraph"),
    ],
)
def test_type(text, kind):
    assert chunks(text)[0].type == kind


def test_a_long_sentence_is_cut_at_a_clause_then_a_word_then_a_grapheme(caplog):
    found = chunks(
        "The buyer pays the price, if it is due; the seller ships the goods by sea.", max_chars=50, min_chars=0
    )
    assert [chunk.text for chunk in found] == [
        "The buyer pays the price, if it is due;",
        "the seller ships the goods by sea.",
    ]
    assert [(chunk.issues, chunk.sentence_start, chunk.sentence_count) for chunk in found] == [
        (("sentence_cut",), 0, 1)
    ] * 2
    with caplog.at_level(logging.DEBUG, "lexchunk"):
        assert texts("Aaaa bbbb cccc dddd.", max_chars=12, min_chars=0) == ["Aaaa bbbb", "cccc dddd."]
    assert "between words" in caplog.text
    assert texts("e\u0301" * 5, max_chars=5) == ["e\u0301" * 2, "e\u0301" * 2, "e\u0301"]


def test_the_cap_counts_the_final_text():
    assert all(len(text) <= 10 for text in texts("ﬃ" * 30, max_chars=10))
    assert texts("One" + " " * 90 + "two.", max_chars=10) == ["One two."]


def test_a_long_list_is_divided_between_items_with_no_issue():
    items = [f"({letter}) deliver the goods named in the schedule on time;" for letter in "abcdef"]
    found = chunks("The seller shall do each of these things:\n\n" + "\n\n".join(items), max_chars=200)
    assert found[0].text.startswith("The seller shall do each of these things: (a)")
    assert all(chunk.text.endswith(";") and not chunk.issues for chunk in found)


def test_a_table_is_cut_between_rows():
    rows = [f"Service no. {n}. Standard rate        ${n}.00" for n in range(10, 40)]
    lines = [
        line for text in texts("The fees are these:\n\n" + "\n".join(rows), max_chars=300) for line in text.split("\n")
    ]
    assert set(lines) == {"The fees are these:", *(row.replace(" " * 8, "\t") for row in rows)}


def test_ids_hash_the_document_id_the_text_and_its_repeat():
    def expected(*parts):
        data = b"".join(len(part.encode()).to_bytes(8, "big") + part.encode() for part in parts)
        return str(uuid.UUID(bytes=sha256(data).digest()[:16]))

    found = chunk_text(f"{PLAN}\n\n{FILE}\n\n{PLAN}", doc_id="a").chunks
    assert [c.chunk_id for c in found] == [expected("a", PLAN, "0"), expected("a", FILE, "0"), expected("a", PLAN, "1")]


def test_chunks_are_frozen():
    (chunk,) = chunks(PLAN)
    assert type(chunk) is Chunk
    with pytest.raises(FrozenInstanceError):
        chunk.text = ""


@pytest.fixture
def word_tokenizer(tmp_path):
    """Counts words and punctuation marks."""
    pytest.importorskip("tokenizers")
    path = tmp_path / "tokenizer.json"
    path.write_text(
        '{"version": "1.0", "pre_tokenizer": {"type": "Whitespace"}, "added_tokens": [], "model": {"type": "WordPiece",'
        ' "vocab": {"[UNK]": 0}, "unk_token": "[UNK]", "continuing_subword_prefix": "##",'
        ' "max_input_chars_per_word": 100}}'
    )
    return str(path)


def test_the_token_cap_covers_embed_text(word_tokenizer):
    found = chunks(f"BACKGROUND\n\n{clauses(1, 4)}", tokenizer=word_tokenizer, max_tokens=19, embed_context=True)
    assert [(chunk.embed_text, chunk.token_count) for chunk in found] == [
        (f"BACKGROUND\n\n{clauses(n, n + 1)}", 19) for n in (1, 2, 3)
    ]


def test_titles_give_way_to_text_under_a_small_token_cap(word_tokenizer):
    text = f"# One two three four five six\n\n## Seven\n\n{clauses(1, 1)}"
    (chunk,) = chunks(text, tokenizer=word_tokenizer, max_tokens=10, embed_context=True)
    assert chunk.embed_text == f"Seven\n\n{clauses(1, 1)}"


def test_a_token_cap_with_room_for_nothing_is_an_error(monkeypatch):
    class Counter:
        count = staticmethod(lambda text: len(text) + 2)

    monkeypatch.setattr("lexchunk.tokens.token_counter", lambda name: Counter)
    with pytest.raises(LexchunkError, match="max_tokens = 2 leaves no room"):
        chunk_text(PLAN, Config(tokenizer="any", max_tokens=2))


@pytest.mark.parametrize(
    "line",
    [
        "Birch   County,   903   F.2d   49,   52   (1st   Cir.   1990)",
        "Birch   Servs.,   Inc.,   251   F.R.D.   121,      128",
        "Birch, a case that arose under 42 U.S.C.    1983",
    ],
)
def test_a_justified_citation_is_no_table_row(line):
    text = f"{PLAN} See Alder v.\n{line}\n(holding that the claim was late)."
    assert texts(text) == [" ".join(text.split())]
