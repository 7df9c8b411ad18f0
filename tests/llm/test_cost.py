import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from lexchunk.llm.reviser import Reviser, fingerprint
from tests.llm.revising import revise, split_of
from tests.llm.scripted import HANG_UP, reply, split_at_periods

TEXT = "The lease ended. The tenant stayed."
ORDERS = [f"Order {number} stands." for number in range(24)]


@pytest.mark.parametrize(
    ("text", "is_sent"),
    [
        (TEXT, False),
        ("See Alder v. Birch, 573 U. S. 373, 381 (2014). Id. at 5. We affirm.", False),
        ("It was sold by Acme Corp. Birch objected.", True),
        ("The motion failed The court went on.", True),
        ("the scan lost every stop and capital " * 12 + "here.", True),
        ("Court of Appeals Filed: May 8, 1967 Docket: 98", True),
    ],
)
def test_by_default_only_unsure_paragraphs_are_sent(server, text, is_sent):
    revised = revise(server.config(llm_scope="unsure"), text)
    assert (bool(server.requests), revised.counts["llm_paragraphs"]) == (is_sent, is_sent)


def test_a_second_run_pays_nothing_and_gives_the_same(server, tmp_path):
    server.script(reply("no"), reply(["The lease", "ended. The tenant stayed."]), split_at_periods)
    first = revise(server.config(), TEXT, state_url=str(tmp_path))
    second = revise(server.config(), TEXT, state_url=str(tmp_path))
    assert first[:2] == second[:2] == (["The lease", "ended. The tenant stayed."], ["llm"])
    assert (len(server.requests), second.counts["llm_cached"], second.counts["llm_requests"]) == (2, 2, 0)
    assert not any(b"lease" in file.read_bytes() for file in tmp_path.rglob("*.json"))


def test_the_cache_is_by_text_and_model(server, tmp_path):
    for text, model in ((TEXT, "a"), (TEXT, "b"), (ORDERS[0], "a"), (TEXT, "a")):
        revise(server.config(llm_model=model), text, state_url=f"memory://{tmp_path.name}")
    assert len(server.requests) == 3


def test_faults_and_damaged_answers_are_asked_again(server, tmp_path):
    server.script(*[HANG_UP] * 4, split_at_periods)
    assert revise(server.config(), TEXT, state_url=str(tmp_path)).split_by == ["rules"]
    assert revise(server.config(), TEXT, state_url=str(tmp_path)).split_by == ["llm"]
    (answer,) = tmp_path.rglob("*.json")
    answer.write_text('{"answer": {"spans": [[0, 9')
    assert revise(server.config(), TEXT, state_url=str(tmp_path)).counts["llm_requests"] == 1


def test_a_repeated_paragraph_is_asked_once(server):
    assert revise(server.config(), TEXT, TEXT).split_by == ["llm", "llm"]
    assert len(server.requests) == 1


def in_workers(config, count, **options):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(lambda n: revise(config, *ORDERS[n::count], share=count, **options), range(count)))


def test_workers_share_the_concurrency(server):
    server.script(lambda request: replace(split_at_periods(request), delay=0.05))
    in_workers(server.config(llm_concurrency=4), 2)
    assert 2 <= server.most_at_once <= 4


def test_documents_of_one_paragraph_are_revised_together(server):
    server.script(lambda request: replace(split_at_periods(request), delay=0.1))
    config = server.config()
    with closing(Reviser(config)) as reviser:
        revised = reviser.revise_many([split_of(config, order) for order in ORDERS[:8]])
    assert [(split.paragraphs[0].text, *split.split_by) for split in revised] == [(o, "llm") for o in ORDERS[:8]]
    assert server.most_at_once > 1


def test_workers_share_the_rate(server):
    start = time.monotonic()
    in_workers(server.config(llm_rate=3000), 2)
    for count, arrival in enumerate(sorted(request.time for request in server.requests), 1):
        assert count <= (arrival - start) * 50


@pytest.mark.parametrize("workers", [1, 3])
def test_workers_share_the_budget_and_each_run_has_its_own(server, tmp_path, workers):
    server.script(lambda request: reply([request.text], usage=(220, 30)))
    config = server.config(llm_budget=3000, llm_output_tokens=128)
    results = in_workers(config, workers, state_url=str(tmp_path), run_token="first")
    answered = len(server.requests)
    assert 1000 <= answered * 250 <= 3000
    assert sum(result.counts["llm_over_budget"] for result in results) == 24 - answered
    assert sum(result.counts["llm_failed"] for result in results) == 24 - answered

    revise(config, *ORDERS, state_url=str(tmp_path), run_token="first")
    assert 2500 <= len(server.requests) * 250 <= 3000
    revise(config, *ORDERS, state_url=str(tmp_path), run_token="second")
    assert 5000 <= len(server.requests) * 250 <= 6000


def test_a_small_budget_lowers_the_output_limit_and_a_reply_cut_by_it_is_not_kept(server, tmp_path):
    server.script(reply("{", "length"), split_at_periods)
    assert revise(server.config(llm_budget=400), TEXT, state_url=str(tmp_path)).counts["llm_over_budget"] == 1
    assert server.requests[0].body["max_tokens"] < 200
    assert revise(server.config(), TEXT, state_url=str(tmp_path)).counts["llm_cached"] == 0


def test_tokens_are_estimated_when_the_server_reports_none(server):
    server.script(reply([ORDERS[0]], usage=None))
    counts = revise(server.config(llm_budget=1000), ORDERS[0]).counts
    assert counts["llm_prompt_tokens"] > 150
    assert counts["llm_completion_tokens"] == 9


def test_the_fingerprint_follows_the_model_and_not_its_address(server):
    config = server.config()
    assert fingerprint(config) == fingerprint(replace(config, llm_url=f"{server.url}/other"))
    assert fingerprint(config) != fingerprint(replace(config, llm_model="other"))
