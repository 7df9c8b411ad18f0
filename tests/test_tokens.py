import json
import sys

import pytest

from lexchunk.errors import UsageError
from lexchunk.tokens import token_counter

pytest.importorskip("tokenizers")


def write_tokenizer(path, words=("the", "court", "##s", ".")):
    """A BERT-like tokenizer that, like MiniLM's, truncates and pads."""
    vocabulary = {word: index for index, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *words])}
    definition = {
        "version": "1.0",
        "truncation": {"direction": "Right", "max_length": 8, "strategy": "LongestFirst", "stride": 0},
        "padding": {
            "strategy": {"Fixed": 8},
            "direction": "Right",
            "pad_id": 0,
            "pad_type_id": 0,
            "pad_token": "[PAD]",
        },
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 3], "cls": ["[CLS]", 2]},
        "decoder": None,
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": vocabulary,
        },
    }
    path.write_text(json.dumps(definition))
    return str(path)


def test_counts_have_special_tokens_and_are_neither_padded_nor_truncated(tmp_path):
    counter = token_counter(write_tokenizer(tmp_path / "tokenizer.json"))
    assert [*map(counter.count, ["", "The courts.", "the " * 50, "the \ud800"])] == [2, 6, 52, 4]


def test_the_fingerprint_follows_the_contents_not_the_name(tmp_path):
    path = write_tokenizer(tmp_path / "tokenizer.json")
    counter = token_counter(path)
    assert token_counter(path) is counter
    assert (
        token_counter(str(tmp_path)).fingerprint == token_counter(f"file://{path}").fingerprint == counter.fingerprint
    )
    write_tokenizer(tmp_path / "tokenizer.json", words=("courts",))
    assert token_counter(path).fingerprint != counter.fingerprint


@pytest.mark.parametrize(("content", "words"), [(None, "does not exist"), ("{}", "is not a tokenizer.json")])
def test_a_missing_or_wrong_file_is_a_usage_error(tmp_path, content, words):
    path = tmp_path / "t.json"
    if content:
        path.write_text(content)
    with pytest.raises(UsageError, match=words):
        token_counter(str(path))


def test_a_model_that_the_hub_refuses_is_a_usage_error(monkeypatch):
    def refuse(*arguments):
        raise OSError("404 Not Found")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(UsageError, match=r"cannot fetch the tokenizer nobody/nothing .*404"):
        token_counter("nobody/nothing")


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(UsageError, match=r"lexchunk\[tokens\]"):
        token_counter("some/model")
