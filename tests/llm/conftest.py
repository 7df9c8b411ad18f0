import pytest

from tests.llm.scripted import ScriptedServer


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("openai._base_client.INITIAL_RETRY_DELAY", 0.001)
    monkeypatch.delenv("LEXCHUNK_LLM_API_KEY", raising=False)
    server = ScriptedServer()
    yield server
    server.stop()
