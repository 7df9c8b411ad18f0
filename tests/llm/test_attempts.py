import json
import logging
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexchunk
from lexchunk.model.rows import Span
from tests.llm.revising import paragraph, revise
from tests.llm.scripted import reply
from tests.samples import CHARACTERS

SENTENCES = ["The lease ended in May and the tenant stayed on", "rent is owed for June.", "The owner may recover it."]
TEXT = " ".join(SENTENCES)
BY_RULES = [" ".join(SENTENCES[:2]), SENTENCES[2]]
REWORDED = [SENTENCES[0], "rent is due for June.", SENTENCES[2]]
AS_JSON = json.dumps({"sentences": SENTENCES})


@pytest.mark.parametrize(
    "content",
    [
        SENTENCES,
        [sentence.upper() for sentence in SENTENCES],
        [f" {sentence.replace(' ', '  ')}\n" for sentence in SENTENCES],
        [SENTENCES[0] + ".", "Ｒent is owed for June.", "", SENTENCES[2]],
        f"Here you are:\n```json\n{AS_JSON}\n```",
        f'<think>Perhaps {{"sentences": ["no"]}}?</think>{AS_JSON}',
    ],
)
def test_a_faithful_reply_gives_its_boundaries_and_none_of_its_text(server, content):
    server.script(reply(content))
    revised = revise(server.config(), TEXT)
    assert (revised.sentences, revised.split_by) == (SENTENCES, ["llm"])
    assert revised.counts == {
        "llm_paragraphs": 1,
        "llm_accepted": 1,
        "llm_requests": 1,
        "llm_prompt_tokens": 100,
        "llm_completion_tokens": 20,
    }


@pytest.mark.parametrize(
    ("proposed", "expected"),
    [
        (["So ordered.", "It is.", "So ordered.", "So ordered."], None),
        (["The ﬁling was late.", "Straße is a street."], None),
        (["契約は昨日終了した", "代金は未払いである。"], None),
        (["They sat in row.", "1 He left."], ["They sat in row.1", "He left."]),
        (["He said “stop.", "” She left."], ["He said “stop.”", "She left."]),
        (["He left. “", "Stop,” she said."], ["He left.", "“Stop,” she said."]),
        (["It ended.", "The end."], None),
    ],
)
def test_cuts_fall_on_word_edges(server, proposed, expected):
    server.script(reply(proposed))
    glued = expected is not None or proposed[0][0] in "契I"
    revised = revise(server.config(), ("" if glued else " ").join(proposed))
    assert (revised.sentences, revised.split_by) == (expected or proposed, ["llm"])


def test_a_slip_in_a_repeated_sentence_does_not_skip_to_its_twin(server):
    repeated = "The motion to compel the production of the ledgers is denied in full."
    sentences = [repeated.replace("ledgers", "ledger"), "Costs follow.", repeated]
    server.script(reply([repeated, "Costs follow.", repeated]))
    assert revise(server.config(), " ".join(sentences))[:2] == (sentences, ["llm"])


@pytest.mark.parametrize(
    ("bad", "told", "traced"),
    [
        (reply("I cannot help."), "not JSON", "no proposal"),
        (reply(None, refusal="No."), "not JSON", "no proposal"),
        (reply('{"sentences": [{"text": "a"}]}'), "not JSON", "no proposal"),
        (reply([SENTENCES[0], "Something else entirely."]), "only 1 of your 2", "proposed 2, align failed"),
        (reply(SENTENCES[::-1]), "only 1 of your 3", "proposed 3, align failed"),
        (reply(REWORDED), "at character 56", "proposed 3, aligned 3, fidelity 0.9"),
        (reply([TEXT[:6], TEXT[6:]]), "cut a word in two at character 6", "cut inside a word"),
        (reply([TEXT]), "A sentence starts at character 71", "unsplit"),
    ],
)
def test_a_refused_reply_is_retried_with_feedback(server, caplog, bad, told, traced):
    server.script(bad, reply(SENTENCES))
    with caplog.at_level(logging.DEBUG, "lexchunk"):
        revised = revise(server.config(), TEXT)
    assert (revised.sentences, revised.split_by) == (SENTENCES, ["llm"])
    first, second = server.requests
    assert (first.feedback, second.text) == ("", TEXT)
    assert told in second.feedback
    assert len(second.feedback) < 400
    trace = [record.getMessage() for record in caplog.records if record.name.startswith("lexchunk.llm")]
    assert trace[0] == "llm: doc paragraph 0: 24 tokens, whole"
    assert traced in trace[1]
    assert trace[2].endswith("attempt 2: proposed 3, aligned 3, fidelity 1.000, accepted")
    assert trace[3].endswith("merged 3 sentences, split by llm")


def test_a_reply_that_overruns_even_the_full_limit_is_retried_with_feedback(server):
    server.script(reply(SENTENCES, "length"), reply(SENTENCES, "length"), reply(SENTENCES))
    assert revise(server.config(), TEXT)[:2] == (SENTENCES, ["llm"])
    asked = [(request.body["max_tokens"], "too long" in request.feedback) for request in server.requests]
    assert asked == [(116, False), (4096, False), (116, True)]


@pytest.mark.parametrize(
    "halves", [("The rate is 3.", "14 a day"), ("See the U.", "S. Code"), ("It is cafe", "\u0301s time")]
)
def test_cuts_inside_numbers_and_letters_are_refused(server, halves):
    server.script(reply(list(halves)))
    assert revise(server.config(), "".join(halves))[:2] == (["".join(halves)], ["rules"])


def test_a_paragraph_may_come_back_unsplit_where_the_rules_had_doubts(server):
    text = "It was sold by Acme Corp. Birch objected."
    server.script(reply([text]))
    assert revise(server.config(), text)[:2] == ([text], ["llm"])


def test_failed_attempts_that_aligned_outvote_the_rules(server, caplog):
    server.script(reply(REWORDED))
    with caplog.at_level(logging.DEBUG, "lexchunk"):
        revised = revise(server.config(), TEXT)
    assert (revised.sentences, revised.split_by, revised.counts["llm_hybrid"]) == (SENTENCES, ["hybrid"], 1)
    assert len({request.feedback for request in server.requests}) == 3
    assert "hybrid: 3 attempts vote" in caplog.text


def test_one_failed_attempt_does_not_overrule_the_rules(server):
    server.script(reply(REWORDED), reply("no"))
    assert revise(server.config(), TEXT)[:2] == (BY_RULES, ["hybrid"])


def test_an_attempt_abstains_on_the_sentences_that_it_dropped(server):
    sentences = ["The claim was denied.", "An appeal followed.", "It failed too.", "Nothing more was filed."]
    server.script(reply([sentences[0], sentences[3]]))
    assert revise(server.config(), " ".join(sentences))[:2] == (sentences, ["hybrid"])


@pytest.mark.parametrize("useless", [reply("no"), reply([TEXT]), reply(["PWNED"] * 3)])
def test_with_nothing_usable_the_rules_stand(server, useless):
    server.script(useless)
    revised = revise(server.config(), TEXT)
    assert (revised.sentences, revised.split_by, len(server.requests)) == (BY_RULES, ["rules"], 3)
    assert (revised.counts["llm_refused"], revised.counts["llm_failed"]) == (1, 0)


def test_the_layout_has_the_last_word(server):
    text = "Fees are due now Item one. Ten dollars"
    server.script(reply(["Fees are due now Item one.", "Ten dollars"]))
    revised = revise(server.config(), paragraph(text, breaks=[17], rows=[Span(17, len(text))]))
    assert revised[:2] == (["Fees are due now", "Item one. Ten dollars"], ["llm"])


def test_real_replies(server, shared):
    ways = set()
    for line in (shared / "llm/replies.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        server.script(reply(case["reply"], case["finish_reason"]))
        revised = revise(server.config(), case["paragraph"])
        assert " ".join(revised.sentences) == case["paragraph"]
        if revised.split_by == ["llm"]:
            assert revised.sentences == json.loads(case["reply"])["sentences"] == case["sentences"]
        else:
            assert len(revised.sentences) >= len(case["sentences"]) - 1
        ways.update(revised.split_by)
    assert ways == {"llm", "hybrid", "rules"}


WORDS = [
    "The",
    "court",
    "held.",
    "so",
    "“It",
    "is.”",
    "U.S.",
    "3.14",
    "é",
    "e\u0301",
    "½",
    "契約。",
    "(a)",
    "row.1",
    "\n",
]


@settings(max_examples=60)
@given(
    words=st.lists(st.sampled_from(WORDS), min_size=1, max_size=60),
    cuts=st.lists(st.floats(0, 1), max_size=6),
    damage=st.lists(st.sampled_from([str, str, str, str.upper, lambda s: s[1:], lambda s: s + "!", lambda s: ""])),
    junk=st.none() | st.none() | st.text(CHARACTERS) | st.lists(st.text(CHARACTERS)),
)
def test_whatever_the_reply_nothing_is_lost_or_invented(server, words, cuts, damage, junk):
    def model(request):
        edges = [0, *sorted(int(cut * len(request.text)) for cut in cuts), None]
        parts = [request.text[start:end] for start, end in pairwise(edges)]
        return reply(
            junk if junk is not None else [harm(part) for part, harm in zip(parts, damage + [str] * 7, strict=False)]
        )

    server.script(model)
    text = " ".join(words)
    document = lexchunk.chunk_text(text, server.config(window=2, overlap=1, llm_whole_tokens=32))
    kept = {at for chunk in document.chunks for span in chunk.spans for at in range(*span)}
    removed = {at for row in document.removed for at in range(row.start_char, row.end_char)}
    assert not kept & removed
    assert {at for at, character in enumerate(text) if not character.isspace()} <= kept | removed
    for chunk in document.chunks:
        assert "".join(chunk.text.split()) == "".join("".join(text[start:end] for start, end in chunk.spans).split())
