"""Talks to an OpenAI-compatible chat server. The `openai` SDK makes the requests and retries them."""

import os
import re
import ssl
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

import lexchunk.llm.align  # noqa: F401  (without rapidfuzz, the job must stop at its start-up check)
from lexchunk.config import Config
from lexchunk.errors import LexchunkError, UsageError
from lexchunk.llm.prompt import RESPONSE_FORMAT, Messages, messages_for
from lexchunk.llm.sizing import Sizer
from lexchunk.settings.llm import DEFAULT_KEY_VARIABLE
from lexchunk.storage import open_parent
from lexchunk.text.prose import squeeze

try:
    import openai
except ImportError:
    raise UsageError("the LLM split needs openai: install lexchunk with its [llm] extra") from None

RETRIES = 3
CHECK_TOKENS = 512
"""The output limit of the start-up check. A reply that is cut short passes it too."""
FAILURES_BEFORE_REST, REST = 3, 60.0
"""After so many failed requests in a row the server is left alone for so many seconds, so the job can go on."""

_CONTEXT_FULL = re.compile(r"context[ _](?:size|length|window)|maximum context|too (?:long|large)", re.IGNORECASE)
_LIMIT_TOO_LOW = re.compile(r"output limit was reached|higher max_|max_\w*tokens.{0,40}below minimum", re.IGNORECASE)
"""OpenAI's reasoning models answer 400 when their thoughts use up the output limit."""
_NO_QUOTA = "insufficient_quota"
_UNWANTED = r"(?:unsupported|unknown|unrecogni[sz]ed|invalid|not (?:\w+ )?(?:support|allow|permit)|deprecated|must be)"
_REFUSALS = {
    "max_tokens": r"(?:use|instead)\W+(?:\w+\W+){0,3}max_completion_tokens|unsupported.{0,20}max_tokens",
    "temperature": rf"{_UNWANTED}[^.{{}}]{{0,40}}temperature|temperature[^.,{{}}]{{0,40}}{_UNWANTED}",
    "response_format": "response_format|json_schema",
}
"""How servers word their complaint about an option that they don't take."""
_ADVICE = {401: "check the key in {place}", 403: "check the key in {place}", 404: "check llm_url and llm_model"}


class Unavailable(LexchunkError):
    """No answer was to be had this time."""


class ContextFull(Exception):
    """The server refused a request as too long."""


class Completion(NamedTuple):
    text: str
    truncated: bool = False
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


@dataclass
class _Server:
    """What this process has learnt of a server. It outlives the clients, which may each see one document."""

    unsupported: set[str] = field(default_factory=set)
    thinking_tokens: int = 0
    failures: int = 0
    resting_until: float = 0.0
    last_fault: str = ""


@lru_cache(maxsize=64)
def _server(url: str | None, model: str | None, key: str, run_token: str) -> _Server:
    return _Server()


class Client:
    """Safe to share between threads. It keeps to one part in `share` of the job's rate."""

    def __init__(self, config: Config, run_token: str = "", share: int = 1) -> None:
        self._config = config
        self._key = _read_key(config)
        self._server = _server(config.llm_url, config.llm_model, self._key, run_token)
        self._interval = 60 * share / config.llm_rate if config.llm_rate else 0.0
        # The first request waits too: the client before this one may only just have sent its last.
        self._last_turn = time.monotonic()
        self._lock = threading.Lock()
        # Left to itself, the SDK would send any server the OpenAI key and account that the environment holds.
        self._headers: dict[str, Any] = dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
        self._headers["Authorization"] = f"Bearer {self._key}" if self._key else openai.omit
        url = urlsplit(config.llm_url or "")
        path = url.path.rstrip("/").removesuffix("/chat/completions") if url.path.strip("/") else "/v1"
        self._sdk = openai.OpenAI(
            base_url=f"{url.scheme}://{url.netloc}{path}",
            default_query=dict(parse_qsl(url.query)),
            api_key="unused",
            timeout=config.llm_timeout,
            max_retries=RETRIES,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                # Loading the certificates takes longer than chunking a document, and plain HTTP needs none.
                verify=url.scheme == "https" or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
                trust_env=url.hostname not in ("localhost", "127.0.0.1", "::1"),
                event_hooks={"request": [self._wait_for_turn], "response": [_limit_time, _forbid_useless_retry]},
            ),
        )

    def close(self) -> None:
        self._sdk.close()

    @property
    def thinking_tokens(self) -> int:
        """The most that the model has been seen to spend beside its answer."""
        return self._server.thinking_tokens

    def note_thinking(self, tokens: int) -> None:
        self._server.thinking_tokens = max(self._server.thinking_tokens, tokens)

    def check_awake(self) -> None:
        if time.monotonic() < self._server.resting_until:
            raise Unavailable(self._server.last_fault)

    def complete(self, messages: Messages, limit: int, suspects: frozenset[str] = frozenset()) -> Completion:
        """An error may only be echoing the request, so an option counts as unsupported once leaving it out works."""
        self.check_awake()
        unsupported = self._server.unsupported | suspects
        limit_name = "max_completion_tokens" if "max_tokens" in unsupported else "max_tokens"
        body: dict[str, Any] = {"model": self._config.llm_model, "messages": messages, limit_name: limit}
        body |= {"temperature": 0, "response_format": RESPONSE_FORMAT}
        body = {name: value for name, value in body.items() if name not in unsupported}
        try:
            completion = _read_completion(self._sdk.chat.completions.create(**body, extra_headers=self._headers))
        except openai.APIStatusError as error:
            status, said = error.status_code, error.response.text
            if status == 413 or (status in (400, 422, 500) and _CONTEXT_FULL.search(said)):
                raise ContextFull(self._describe(f"HTTP {status} {said}")) from None
            refused = [name for name, sign in _REFUSALS.items() if name in body and re.search(sign, said, re.I)]
            if status in (400, 422) and refused:
                return self.complete(messages, limit, suspects | {refused[0]})
            if status == 400 and _LIMIT_TOO_LOW.search(said):
                return Completion("", truncated=True)
            raise self._give_up(f"HTTP {status} {said}", status) from None
        except openai.APIConnectionError as error:
            raise self._give_up(f"no answer: {error.__cause__ or error}") from None
        except (openai.APIError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise self._give_up("the reply is no chat completion: is this an OpenAI-compatible base URL?") from None
        self._server.failures = 0
        self._server.unsupported |= suspects
        return completion

    def _wait_for_turn(self, request: Any) -> None:
        """The SDK calls this before each try, so retries count against the rate too."""
        with self._lock:
            turn = self._last_turn = max(time.monotonic(), self._last_turn + self._interval)
        time.sleep(max(0.0, turn - time.monotonic()))
        request.extensions["deadline"] = time.monotonic() + self._config.llm_timeout

    def _give_up(self, said: str, status: int = 0) -> Unavailable:
        server = self._server
        server.last_fault = self._describe(said, status)
        # A 400 or 403 is the server's answer to one paragraph, such as a content filter's, and no sign of an outage.
        server.failures += status in (0, 408, 409, 429) or status >= 500
        affects_every_request = status in (401, 402, 404, 405) or 300 <= status < 400 or _NO_QUOTA in said
        if affects_every_request or server.failures >= FAILURES_BEFORE_REST:
            server.resting_until = time.monotonic() + REST
        return Unavailable(server.last_fault)

    def _describe(self, said: str, status: int = 0) -> str:
        said = said.replace(self._key, "***") if self._key else said
        said = "".join(filter(str.isprintable, squeeze(said)))[:300]
        advice = _ADVICE.get(status, "").format(place=_key_place(self._config))
        return f"model {self._config.llm_model!r} at {self._config.llm_url}: {said}" + (advice and f" ({advice})")


def check_server(config: Config) -> None:
    """Raise a `LexchunkError` unless the URL, key and model work. It costs one tiny request."""
    messages = messages_for("So ordered.")
    limit = min(CHECK_TOKENS, Sizer(config).output_limit(messages))
    try:
        with closing(Client(replace(config, llm_rate=None), run_token=os.urandom(8).hex())) as client:
            client.complete(messages, limit)
    except (Unavailable, ContextFull) as error:
        raise LexchunkError(f"cannot use the {error}") from None


def _limit_time(response: Any) -> None:
    """httpx's time-out is for each read, so a server that trickles blank lines would never meet it."""
    blocks = response.iter_raw()

    def in_time() -> Iterator[bytes]:
        for block in blocks:
            if time.monotonic() > response.request.extensions["deadline"]:
                response.close()
                raise sys.modules[type(response).__module__].ReadTimeout("timed out")  # The SDK's own httpx.
            yield block

    response.iter_raw = in_time


def _forbid_useless_retry(response: Any) -> None:
    """The SDK retries every 429 and 500, but a spent quota or a full context will not pass (see test_client.py)."""
    if response.status_code in (429, 500):
        said = response.read().decode("utf-8", "replace")
        if _NO_QUOTA in said or (response.status_code == 500 and _CONTEXT_FULL.search(said)):
            response.headers["x-should-retry"] = "false"


def _read_key(config: Config) -> str:
    if config.llm_key_file is not None:
        try:
            storage, name = open_parent(config.llm_key_file, config.storage_options)
            key = storage.read(name).decode("utf-8-sig", "replace").strip()
        except OSError as error:  # The name is not shown: someone may have given the key itself.
            raise UsageError(f"cannot read llm_key_file: {error.strerror or 'no such file'}") from None
    else:
        key = os.environ.get(config.llm_key_env, "").strip()
        if not key and config.llm_key_env != DEFAULT_KEY_VARIABLE:
            raise UsageError("llm_key_env names an environment variable that is not set")
    if not re.fullmatch(r"[!-~]*", key):
        raise UsageError(f"the key in {_key_place(config)} holds a space or a character that no key has")
    return key


def _key_place(config: Config) -> str:
    return config.llm_key_env if config.llm_key_file is None else "llm_key_file"


def _read_completion(reply: Any) -> Completion:
    """The SDK does not check a reply's types, and servers that are not OpenAI's bend them."""
    choice = reply.choices[0]
    content = choice.message.content
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content)
    counts = (getattr(reply.usage, name, None) for name in ("prompt_tokens", "completion_tokens"))
    prompt, written = (count if isinstance(count, int) and count > 0 else None for count in counts)
    return Completion(content if isinstance(content, str) else "", choice.finish_reason == "length", prompt, written)
