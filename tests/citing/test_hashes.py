from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexchunk import Config, chunk_text
from lexchunk.stages.hashes import letters_of

ORDER = "The motion is denied. The “Seller” shall file its final answer by Monday. Each side bears its own costs."


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("The “Rent” is due—now.", 'the "rent"  is due -- now', True),
        ("ﬁnal café ®", "FINAL cafe\u0301", True),
        ("Straße § 4", "STRASSE 4", True),
        ("within 30 days", "within 80 days", False),
        ("§ 4 Договор", "§ 4 Решение", False),
    ],
)
def test_only_letters_and_digits_count(one, other, same):
    assert (letters_of(one) == letters_of(other)) == same


def test_copies_have_one_content_hash_however_they_are_divided():
    plain, narrow = chunk_text(ORDER), chunk_text(ORDER.replace(". ", ".\n\n").replace("“", '"'), Config(min_chars=1))
    assert len(plain.chunks) != len(narrow.chunks)
    assert plain.content_hash == narrow.content_hash != chunk_text(ORDER.replace("denied", "granted")).content_hash


def test_a_chunk_has_the_hash_of_its_own_text():
    whole = chunk_text(
        f"{ORDER} {ORDER.replace('Monday', 'Friday')} Nothing else is decided today.", Config(max_chars=120)
    )
    assert len({chunk.text_hash for chunk in whole.chunks}) == len({chunk.text for chunk in whole.chunks}) > 1
    assert all(chunk_text(chunk.text, doc_id="x").content_hash == chunk.text_hash for chunk in whole.chunks)


def test_a_document_with_no_chunks_is_a_copy_of_none():
    assert chunk_text(" ").content_hash is None


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.text("aZ09 .?@[`{“§—éßﬁ½²™Д中\u0301\U0001d400", min_size=1, max_size=40), max_size=4))
def test_the_hash_is_that_of_the_letters_in_any_script(paragraphs):
    document = chunk_text("\n\n".join(f"It says {words} here." for words in paragraphs), Config(min_chars=1))
    for chunk in document.chunks:
        assert chunk.text_hash == sha256(letters_of(chunk.text)).hexdigest()[:32]
