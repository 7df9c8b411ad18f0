import json
import logging
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexchunk import Config
from lexchunk.llm.reviser import estimate
from lexchunk.llm.sizing import Sizer
from tests.llm.revising import revise, split_of
from tests.llm.scripted import error, reply, split_at_periods


def clauses(count):
    """Sentences that the rules can't find, and a model can."""
    return [f"clause {number} binds the parties and their heirs etc." for number in range(count)]


def prompt_tokens(request):
    return sum(len(message["content"]) for message in request.body["messages"]) / 4


def test_a_long_paragraph_goes_in_overlapping_pieces(server, caplog):
    sentences = clauses(600)
    with caplog.at_level(logging.DEBUG, "lexchunk"):
        revised = revise(server.config(), " ".join(sentences))
    assert (revised.sentences, revised.split_by) == (sentences, ["llm"])
    texts = [request.text for request in server.requests]
    assert [round(len(text) / 4, -1) for text in texts[:-1]] == [3000, 3000]
    for text, following in pairwise(texts):
        assert 780 < len(text) - text.rindex(following[:100]) <= 800
    assert "tokens, in 3 pieces" in caplog.text
    assert "merged 600 sentences" in caplog.text


def test_a_paragraph_of_3500_tokens_goes_whole(server):
    revise(server.config(), " ".join(clauses(400))[:14000].strip())
    assert [request.body["max_tokens"] for request in server.requests] == [4096]


def test_the_output_limit_is_lowered_before_the_input_shrinks(server):
    text = " ".join(clauses(100))
    revise(server.config(llm_context_tokens=4096), text)
    (request,) = server.requests
    assert len(text) / 4 < request.body["max_tokens"] <= 4096 - prompt_tokens(request)


@pytest.mark.parametrize("limits", [{"llm_context_tokens": 1024}, {"llm_output_tokens": 256}])
def test_the_input_shrinks_until_prompt_feedback_and_reply_fit(server, limits):
    server.script(lambda request: split_at_periods(request) if request.feedback else reply(["what?"]))
    config = server.config(**limits)
    assert revise(config, " ".join(clauses(100)))[:2] == (clauses(100), ["llm"])
    for request in server.requests:
        assert len(request.text) / 4 < request.body["max_tokens"] <= config.llm_output_tokens
        assert prompt_tokens(request) + request.body["max_tokens"] <= config.llm_context_tokens


@pytest.mark.parametrize(
    "overflow", [error(400, "the request exceeds the available context size"), reply("{", "length")]
)
def test_text_that_turns_out_not_to_fit_is_halved(server, overflow):
    server.script(lambda request: overflow if len(request.text) > 5000 else split_at_periods(request))
    assert revise(server.config(), " ".join(clauses(200)))[:2] == (clauses(200), ["llm"])


def test_a_server_that_counts_the_output_limit_against_its_context_takes_a_short_paragraph(server):
    refusal = error(400, "This model's maximum context length is 2048 tokens")
    server.script(lambda request: refusal if request.body["max_tokens"] > 1500 else split_at_periods(request))
    assert revise(server.config(), " ".join(clauses(3)))[:2] == (clauses(3), ["llm"])


def test_a_piece_that_fails_makes_the_paragraph_hybrid(server):
    server.script(lambda request: reply("no") if "clause 0 " in request.text else split_at_periods(request))
    revised = revise(server.config(), " ".join(clauses(600)))
    assert (revised.sentences[-300:], revised.split_by) == (clauses(600)[-300:], ["hybrid"])


def test_the_models_own_tokenizer_counts(tmp_path):
    pytest.importorskip("tokenizers")
    model = {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"}
    (tmp_path / "tokenizer.json").write_text(
        json.dumps({"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "WhitespaceSplit"}, "model": model})
    )
    sizer = Sizer(Config(llm_tokenizer=str(tmp_path / "tokenizer.json")))
    text = " ".join(["a"] * 4000)
    assert [len(text[start:end].split()) for start, end, _ in sizer.pieces(text)] == [3000, 1200]
    assert len(Sizer(Config()).pieces(text)) == 1


@given(
    words=st.lists(st.sampled_from(["a", "word", "x" * 300, "契約" * 30, "", "é"]), min_size=1, max_size=80),
    shared=st.integers(0, 31),
)
def test_pieces_fit_and_own_each_place_once(words, shared):
    text = " ".join(words).strip() or "a"
    sizer = Sizer(Config(llm_whole_tokens=32, llm_piece_tokens=32, llm_shared_tokens=shared))
    pieces = sizer.pieces(text)
    assert [at for piece in pieces for at in piece.owned] == list(range(len(text)))
    for start, end, owned in pieces:
        assert sizer.count(text[start:end]) <= 32
        assert all(start <= at < end or text[at] == " " for at in owned)


def test_the_estimate_matches_the_requests_made(server):
    config, paragraphs = server.config(), [" ".join(clauses(600)), "So ordered."]
    expected = estimate(split_of(config, *paragraphs), config)
    assert server.requests == []
    revise(config, *paragraphs)
    assert (expected["llm_paragraphs"], expected["llm_requests"]) == (2, len(server.requests))
    assert expected["llm_prompt_tokens"] == pytest.approx(sum(map(prompt_tokens, server.requests)), rel=0.05)
