"""Settings of the optional LLM sentence split."""

from __future__ import annotations

from dataclasses import dataclass

from lexchunk.errors import UsageError
from lexchunk.settings.fields import setting


@dataclass(frozen=True, kw_only=True)
class LlmSettings:
    llm_url: str | None = setting(None, "base URL of an OpenAI-compatible server", affects_rows=False)
    llm_model: str | None = setting(None, "the model that proposes sentences")

    def _check_llm(self) -> None:
        if (self.llm_url is None) != (self.llm_model is None):
            raise UsageError("llm_url and llm_model go together: set both or neither")
