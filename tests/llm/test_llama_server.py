"""The job against a real model server. The model is small: it tests the paths, not the quality."""

import os
import shutil
import socket
import subprocess
import time
import urllib.request

import pytest

from tests.llm.jobs import chunks, cli, report, run_job, write_documents

pytestmark = pytest.mark.servers

KEY = "test-key"
PARAGRAPHS = [
    "The tenant left in May. The owner sued for rent.",
    "Tenant shall pay $1,250.00 a month to Baker & Co. Tenant shall not sublet.",
    "Was there probable cause? We think not.",
]


@pytest.fixture
def llama_url(tmp_path):
    program, model = shutil.which("llama-server"), os.environ.get("LEXCHUNK_TEST_GGUF")
    if not program or not model:
        pytest.skip("needs llama-server on the PATH, and a model from .ci/llm-model.py in LEXCHUNK_TEST_GGUF")
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -np 1 -c 2048 -t 1 --cache-ram 0 --no-webui --api-key {KEY}"
    log = tmp_path / "llama.log"
    with log.open("wb") as output:
        process = subprocess.Popen([program, "-m", model, *options.split()], stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while not is_ready(port):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


def is_ready(port):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"http://127.0.0.1:{port}/health", timeout=5):
            return True
    except OSError:
        return False


def test_the_job_against_llama_server(llama_url, tmp_path):
    write_documents(tmp_path, PARAGRAPHS)
    flags = "--llm-scope all --llm-concurrency 1 --llm-context-tokens 2048 --llm-output-tokens 128 --llm-timeout 300"

    refused = run_job(tmp_path, llama_url, *flags.split(), key="wrong-key")
    assert refused.returncode != 0
    assert "HTTP 401" in refused.stderr

    result = run_job(tmp_path, llama_url, *flags.split(), key=KEY)
    assert result.returncode == 0, result.stderr
    assert cli("verify", tmp_path / "out").returncode == 0
    assert [chunk["text"] for chunk in chunks(tmp_path)] == PARAGRAPHS
    counts = report(tmp_path)["counts"]
    assert (counts["llm_paragraphs"], counts.get("llm_failed", 0)) == (3, 0)
    assert counts["llm_accepted"] >= 1
    assert counts["llm_completion_tokens"] > 0
