import pytest

from lexchunk.llm import client
from tests.llm.scripted import ScriptedServer


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(client, "PAUSES", (0.001, 0.001, 0.001))
    monkeypatch.delenv("LEXCHUNK_LLM_API_KEY", raising=False)
    server = ScriptedServer()
    yield server
    server.stop()
