"""Settings of the optional LLM sentence split."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from lexchunk.errors import UsageError
from lexchunk.settings.fields import setting

DEFAULT_KEY_VARIABLE = "LEXCHUNK_LLM_API_KEY"


@dataclass(frozen=True, kw_only=True)
class LlmSettings:
    llm_url: str | None = setting(None, "base URL of an OpenAI-compatible server", affects_rows=False)
    llm_model: str | None = setting(None, "the model that proposes sentences")
    llm_key_env: str = setting(DEFAULT_KEY_VARIABLE, "the environment variable that holds the key", affects_rows=False)
    llm_key_file: str | None = setting(None, "a path or URL of a file that holds the key", affects_rows=False)
    llm_scope: str = setting("unsure", "which paragraphs go to the model", choices=("unsure", "all"))
    llm_similarity: float = setting(0.99, "how close a reply's text must be to the paragraph", minimum=0, maximum=1)
    llm_retries: int = setting(2, "further attempts, with feedback, after a refused reply", minimum=0, maximum=10)

    llm_context_tokens: int = setting(8192, "the model's context: prompt and reply together", minimum=1024)
    llm_output_tokens: int = setting(4096, "the limit on a reply", minimum=128)
    llm_whole_tokens: int = setting(3500, "a longer paragraph goes in pieces", minimum=32)
    llm_piece_tokens: int = setting(3000, "the size of those pieces", minimum=32)
    llm_shared_tokens: int = setting(200, "what a piece shares with the one before", minimum=0)
    llm_tokenizer: str | None = setting(None, "the model's tokenizer: a Hugging Face name, or a tokenizer.json")
    llm_chars_per_token: float = setting(4.0, "the estimate used without llm_tokenizer", minimum=1, maximum=10)

    llm_timeout: float = setting(120.0, "seconds to wait for a reply", minimum=0.01, maximum=86400, affects_rows=False)
    llm_concurrency: int = setting(8, "requests at once, for the whole job", minimum=1, affects_rows=False)
    llm_rate: float | None = setting(None, "requests a minute, for the whole job", minimum=0.01, affects_rows=False)
    llm_budget: int | None = setting(None, "tokens that one run may spend", minimum=0, affects_rows=False)

    def _check_llm(self) -> None:
        if (self.llm_url is None) != (self.llm_model is None):
            raise UsageError("llm_url and llm_model go together: set both or neither")
        if self.llm_model == "":
            raise UsageError("llm_model is empty: give the name that the server knows the model by")
        if self.llm_url is not None:
            _check_url(self.llm_url)
        # The value is not shown: someone may have put the key itself here.
        if not re.fullmatch(r"[A-Za-z_]\w*", self.llm_key_env, re.ASCII):
            raise UsageError("llm_key_env must be the name of an environment variable, not the key")
        if re.match(r"https?://.*\?|\w+://[^/@]*:[^/]*@", self.llm_key_file or ""):
            raise UsageError("llm_key_file is written to the manifest, so its URL may hold no password or query")
        if self.llm_shared_tokens >= self.llm_piece_tokens:
            raise UsageError(
                f"llm_shared_tokens ({self.llm_shared_tokens}) must be less than "
                f"llm_piece_tokens ({self.llm_piece_tokens})"
            )


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not re.fullmatch(r"[!-~]+", url):
        raise UsageError("llm_url must be an http or https URL, such as http://127.0.0.1:8080/v1")
    if "@" in parts.netloc or re.search(r"(?:key|token|secret|password|sig)=", parts.query, re.IGNORECASE):
        raise UsageError(f"llm_url is written to the manifest, so it may hold no secret: use {DEFAULT_KEY_VARIABLE}")
