import logging
import time
from dataclasses import replace
from email.utils import formatdate

import pytest

import lexchunk
from lexchunk import Config, LexchunkError
from lexchunk.llm import client
from lexchunk.llm.client import check_server
from lexchunk.storage import open_storage
from tests.llm.revising import revise
from tests.llm.scripted import HANG_UP, Response, ScriptedServer, error, reply, split_at_periods

TEXT = "The lease ended. The tenant stayed."
KEY = "sk-not-a-real-key"


def test_the_request(server, monkeypatch):
    monkeypatch.setenv("LEXCHUNK_LLM_API_KEY", f"{KEY}\n")
    revise(server.config(), TEXT)
    (request,) = server.requests
    assert request.path.endswith("/v1/chat/completions")
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert (request.body["model"], request.body["temperature"], request.body["max_tokens"]) == ("scripted", 0, 82)
    assert request.body["response_format"]["json_schema"]["schema"]["required"] == ["sentences"]


@pytest.mark.parametrize(
    ("given", "path"),
    [
        ("", "/v1/chat/completions"),
        ("/v1/", "/v1/chat/completions"),
        ("/v1/chat/completions", "/v1/chat/completions"),
        ("/openai?api-version=1", "/openai/chat/completions?api-version=1"),
    ],
)
def test_forms_of_url(server, given, path):
    check_server(server.config(llm_url=f"http://127.0.0.1:{server.server_port}{given}"))
    assert [(request.path, request.headers.get("Authorization")) for request in server.requests] == [(path, None)]


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ("max_tokens", "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        ("temperature", "Unsupported value: 'temperature' does not support 0 with this model."),
        ("response_format", "This response_format type is unavailable now"),
    ],
)
def test_an_option_that_the_server_refuses_is_sent_no_more(server, option, complaint):
    server.script(lambda request: error(400, complaint) if option in request.body else split_at_periods(request))
    assert revise(server.config(llm_concurrency=1), TEXT, "So ordered.").split_by == ["llm", "llm"]
    assert len(server.requests) == 3
    assert ("max_completion_tokens" in server.requests[-1].body) == (option == "max_tokens")


@pytest.mark.parametrize(
    "fault",
    [
        *map(error, (408, 409, 429, 500, 503)),
        error(429, Retry_After="soon"),
        HANG_UP,
        Response(body=b"{", headers={"Content-Length": 500}),
    ],
)
def test_a_passing_fault_is_retried(server, fault):
    server.script(fault, split_at_periods)
    assert revise(server.config(), TEXT).split_by == ["llm"]
    assert len(server.requests) == 2


def test_a_request_that_times_out_is_retried(server):
    server.script(replace(reply([TEXT]), delay=600), split_at_periods)
    assert revise(server.config(llm_timeout=1), TEXT).split_by == ["llm"]


@pytest.mark.parametrize("header", [lambda: "0.3", lambda: formatdate(time.time() + 1.5, usegmt=True)])
def test_retry_after_is_honoured(server, header):
    server.script(lambda request: error(429, Retry_After=header()), split_at_periods)
    assert revise(server.config(), TEXT).split_by == ["llm"]
    assert server.requests[1].time - server.requests[0].time >= 0.3


@pytest.mark.parametrize("body", [b"<html>", b"{", b"[]", {"choices": []}, {"choices": [None]}])
@pytest.mark.parametrize("kind", ["text/html", "application/json"])
def test_a_reply_that_is_no_completion_leaves_that_paragraph_for_the_next_run(server, body, kind):
    server.script(Response(body=body, headers={"Content-Type": kind}), split_at_periods)
    revised = revise(server.config(llm_concurrency=1), TEXT, "So ordered.")
    assert (revised.split_by, revised.counts["llm_failed"]) == (["rules", "llm"], 1)


def test_retries_count_against_the_rate(server):
    server.script(error(503), error(503), split_at_periods)
    start = time.monotonic()
    assert revise(server.config(llm_rate=600), TEXT).split_by == ["llm"]
    assert server.requests[2].time - start >= 0.3


def test_an_openai_account_in_the_environment_is_not_sent(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    check_server(server.config())
    assert KEY not in str(server.requests[0].headers)


def test_a_full_context_is_not_retried(server):
    server.script(error(500, "Context size has been exceeded."))
    with pytest.raises(LexchunkError, match="Context size"):
        check_server(server.config())
    assert len(server.requests) == 1


def test_a_spent_quota_is_not_retried(server):
    server.script(error(429, "insufficient_quota"))
    assert revise(server.config(llm_concurrency=1), TEXT, "So ordered.").counts["llm_failed"] == 2
    assert len(server.requests) == 1


def test_paragraphs_that_the_server_rejects_do_not_stop_the_others(server):
    server.script(*[error(400, "content filter")] * 4, split_at_periods)
    revised = revise(server.config(llm_concurrency=1), *(f"Order {number}." for number in range(5)))
    assert revised.split_by == ["rules"] * 4 + ["llm"]


def test_a_server_that_dies_leaves_rule_splits_and_is_left_alone(server, caplog):
    server.script(split_at_periods, HANG_UP)
    revised = revise(server.config(llm_concurrency=1), *(f"Order {number}." for number in range(50)))
    assert (revised.split_by, revised.counts["llm_failed"]) == (["llm"] + ["rules"] * 49, 49)
    assert len(server.requests) == 1 + 3 * 4
    assert [record.levelname for record in caplog.records] == ["WARNING"]


def test_a_server_is_tried_again_after_a_rest(server, monkeypatch):
    monkeypatch.setattr(client, "REST", 0)
    server.script(*[HANG_UP] * 12, split_at_periods)
    revised = revise(server.config(llm_concurrency=1), *(f"Order {number}." for number in range(4)))
    assert revised.split_by == ["rules"] * 3 + ["llm"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (error(401, f"Incorrect API key: {KEY}"), "check the key in LEXCHUNK_LLM_API_KEY"),
        (error(404, "The model does not exist"), "check llm_url and llm_model"),
        (error(400, "invalid model"), "invalid model"),
        (Response(body=b"<html>"), "OpenAI-compatible"),
        (HANG_UP, "no answer"),
    ],
)
def test_the_start_check_names_the_fault_and_never_the_key(server, monkeypatch, caplog, answer, message):
    monkeypatch.setenv("LEXCHUNK_LLM_API_KEY", KEY)
    server.script(answer)
    with caplog.at_level(logging.DEBUG), pytest.raises(LexchunkError, match=message) as raised:
        check_server(server.config())
    assert server.url in str(raised.value)
    assert KEY not in str(raised.value) + caplog.text


def test_a_redirect_is_not_followed(server):
    elsewhere = ScriptedServer()
    server.script(error(302, Location=elsewhere.url))
    with pytest.raises(LexchunkError, match="HTTP 302"):
        check_server(server.config())
    elsewhere.stop()
    assert elsewhere.requests == []


@pytest.mark.parametrize("folder", ["{}", "memory://{}"])
def test_the_key_may_be_in_a_file(server, tmp_path, folder):
    folder = folder.format(tmp_path)
    config = server.config(llm_key_file=f"{folder}/key")
    with pytest.raises(ValueError, match="cannot read llm_key_file"):
        check_server(config)
    open_storage(folder).write("key", f"\ufeff{KEY}\r\n".encode())
    server.script(split_at_periods, error(401, KEY))
    assert revise(config, TEXT).split_by == ["llm"]
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    with pytest.raises(LexchunkError, match=r"\*\*\*.*check the key in llm_key_file"):
        check_server(config)


@pytest.mark.parametrize(
    "cut_short",
    [
        reply("", "length"),
        error(400, "Could not finish the message because max_tokens or model output limit was reached."),
    ],
)
def test_a_model_that_thinks_first_passes_the_check_and_is_given_room(server, cut_short):
    def model(request):
        return reply([request.text], usage=(100, 700)) if request.body["max_tokens"] >= 700 else cut_short

    server.script(model)
    config = server.config(llm_concurrency=1)
    check_server(config)
    assert revise(config, "Order one.", "Order two.", "Order six.").split_by == ["llm"] * 3
    assert [request.body["max_tokens"] for request in server.requests] == [512, 70, 4096, 1400, 1400]


def test_the_key_may_be_in_another_variable(server, monkeypatch):
    config = server.config(llm_key_env="OTHER_KEY")
    monkeypatch.delenv("OTHER_KEY", raising=False)
    with pytest.raises(ValueError, match="llm_key_env"):
        check_server(config)
    monkeypatch.setenv("OTHER_KEY", "two\nlines")
    with pytest.raises(ValueError, match="OTHER_KEY holds a space"):
        check_server(config)
    monkeypatch.setenv("OTHER_KEY", KEY)
    check_server(config)
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    "settings",
    [
        {"llm_url": None},
        {"llm_model": ""},
        {"llm_url": "127.0.0.1:8080"},
        {"llm_url": "file:///tmp/x"},
        {"llm_url": "http://127.0.0.1:port"},
        {"llm_url": f"http://me:{KEY}@127.0.0.1/v1"},
        {"llm_url": f"http://127.0.0.1/v1?api_key={KEY}"},
        {"llm_key_env": KEY},
        {"llm_key_file": f"https://127.0.0.1/key?sig={KEY}"},
        {"llm_shared_tokens": 3000},
    ],
)
def test_impossible_settings(settings):
    with pytest.raises(ValueError, match=next(iter(settings))) as raised:
        Config(**{"llm_url": "http://127.0.0.1/v1", "llm_model": "m", **settings})
    assert KEY not in str(raised.value)


def test_from_the_library(server):
    text = "The owner may recover rent, costs, etc. and more. the tenant may recover nothing, not even his deposit."
    (chunk,) = lexchunk.chunk_text(text, server.config()).chunks
    assert (chunk.text, chunk.sentence_count, chunk.split_by) == (text, 3, "llm")


@pytest.mark.parametrize("passes", [True, False])
@pytest.mark.parametrize(
    "complaint",
    [
        "The content was filtered: 'The temperature of the cargo rose.'",
        'Invalid request. Body: {"messages": [], "temperature": 0, "stream": false}',
    ],
)
def test_an_error_that_only_echoes_an_option_does_not_drop_it(server, complaint, passes):
    server.script(*[error(400, complaint)] * (1 if passes else 99), split_at_periods)
    revise(server.config(llm_concurrency=1), TEXT, "So ordered.")
    assert [request.body.get("temperature") for request in server.requests] == [0, 0]


def test_an_option_is_kept_if_leaving_it_out_does_not_help(server):
    server.script(*[error(400, "Refused: 'the temperature is not supported by the record'")] * 2, split_at_periods)
    revise(server.config(llm_concurrency=1), TEXT, "So ordered.")
    assert [request.body.get("temperature") for request in server.requests] == [0, None, 0]


def test_the_timeout_bounds_a_reply_that_trickles(server):
    def trickle(request):
        return replace(split_at_periods(request), blank_lines=200)

    server.script(trickle, split_at_periods)
    assert revise(server.config(llm_timeout=1), TEXT).split_by == ["llm"]
    assert len(server.requests) == 2
