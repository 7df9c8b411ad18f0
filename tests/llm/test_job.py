import pytest

from tests.llm.jobs import chunks, cli, report, run_here, run_job, write_documents
from tests.llm.scripted import HANG_UP, error, reply, split_at_periods

KEY = "sk-not-a-real-key"
UNSURE = [
    f"The tenant of unit {n} must keep the walls in repair. owners insure the roof and the stairs." for n in "123"
]
SURE = "The lease ended in May, and the tenant stayed on. Rent is therefore owed for all of June."


@pytest.fixture
def folder(tmp_path):
    write_documents(tmp_path, [*UNSURE, SURE])
    return tmp_path


def splits(folder):
    return [(chunk["split_by"], chunk["sentence_count"]) for chunk in chunks(folder)]


def paid_for(server):
    return sorted(request.text for request in server.requests if request.text in [*UNSURE, SURE])


def test_a_run_and_a_rerun_that_pays_nothing(server, folder):
    first = run_job(folder, server.url, "--workers", "2", "--verbose", key=KEY)
    assert first.returncode == 0, first.stderr
    assert splits(folder) == [("llm", 2)] * 3 + [("rules", 2)]
    assert paid_for(server) == UNSURE
    assert {request.headers["Authorization"] for request in server.requests} == {f"Bearer {KEY}"}
    assert "attempt 1: proposed 2, aligned 2, fidelity 1.000, accepted" in first.stderr
    counts = report(folder)["counts"]
    assert (counts["llm_accepted"], counts["llm_requests"], counts["llm_prompt_tokens"]) == (3, 3, 300)
    assert cli("verify", folder / "out").returncode == 0
    written = b"".join(file.read_bytes() for file in (folder / "out").rglob("*") if file.is_file())
    assert KEY not in first.stdout + first.stderr + written.decode("latin-1")

    # Another window makes the job chunk everything again, and the model would now answer otherwise.
    server.script(reply("no"))
    run_here(folder, server.url, window=5)
    assert (paid_for(server), report(folder)["processed_documents"]) == ([], 4)
    assert splits(folder) == [("llm", 2)] * 3 + [("rules", 2)]


def test_a_wrong_key_stops_the_job_at_its_start(server, folder):
    server.script(error(401, f"bad key {KEY}"))
    result = run_job(folder, server.url, key=KEY)
    assert result.returncode != 0
    assert "check the key in LEXCHUNK_LLM_API_KEY" in result.stderr
    assert KEY not in result.stderr
    assert "Traceback" not in result.stderr
    assert not (folder / "out").exists()


def test_paragraphs_that_a_dead_server_missed_are_tried_again_next_run(server, folder):
    server.script(lambda request: HANG_UP if request.text in UNSURE[1:] else split_at_periods(request))
    result = run_job(folder, server.url, "--workers", "1")
    assert result.returncode == 0, result.stderr
    assert "2 paragraphs" in result.stdout + result.stderr
    assert splits(folder) == [("llm", 2), ("rules", 1), ("rules", 1), ("rules", 2)]
    assert report(folder)["counts"]["llm_failed"] == 2

    server.script(split_at_periods)
    run_here(folder, server.url)
    assert paid_for(server) == UNSURE[1:]
    assert splits(folder) == [("llm", 2)] * 3 + [("rules", 2)]
    assert not report(folder)["counts"].get("llm_failed")


def test_each_run_spends_its_budget_and_the_next_carries_on(server, folder):
    server.script(lambda request: reply(request.text.replace(". ", ".\n").split("\n"), usage=(250, 50)))
    for done in (2, 3):
        run_here(folder, server.url, llm_budget=700)
        assert len(paid_for(server)) == splits(folder).count(("llm", 2)) == done


def test_a_dry_run_estimates_and_asks_nothing(server, folder):
    result = run_job(folder, server.url, "--dry-run", "--llm-scope", "all")
    assert result.returncode == 0, result.stderr
    assert "4 requests" in result.stdout
    assert "tokens" in result.stdout
    assert server.requests == []
    assert not (folder / "out").exists()
