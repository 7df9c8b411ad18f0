"""Talks to an OpenAI-compatible chat server."""

from __future__ import annotations

import http.client
import json
import logging
import os
import random
import re
import threading
import time
import urllib.error
import urllib.request
from dataclasses import dataclass, field, replace
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from lexchunk.config import Config
from lexchunk.errors import LexchunkError, UsageError
from lexchunk.llm.prompt import RESPONSE_FORMAT, Messages, messages_for
from lexchunk.llm.sizing import Sizer
from lexchunk.settings.llm import DEFAULT_KEY_VARIABLE

log = logging.getLogger(__name__)

PAUSES: tuple[float, ...] = (0.5, 1.5, 4.0)
"""Seconds before each further try, where the server names no time of its own."""
LONGEST_PAUSE = 120.0
FAILURES_BEFORE_REST, REST = 3, 60.0
"""After so many failed requests in a row the server is left alone for so many seconds, so the job can go on."""
LARGEST_BODY = 8 << 20

_CONTEXT_FULL = re.compile(r"context[ _](?:size|length|window)|maximum context|too (?:long|large)", re.IGNORECASE)
_ADVICE = {401: "check the key in {variable}", 403: "check the key in {variable}", 404: "check llm_url and llm_model"}


class Unavailable(LexchunkError):
    """No answer was to be had this time."""


class ContextFull(Exception):
    """The server refused a request as too long."""


class Completion(NamedTuple):
    text: str
    truncated: bool = False
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Fault(Exception):
    def __init__(self, message: str, status: int = 0, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after

    @property
    def lasts(self) -> bool:
        """Every other request would meet it too."""
        return self.status in (401, 402, 404, 405) or 300 <= self.status < 400 or "insufficient_quota" in str(self)

    @property
    def may_pass(self) -> bool:
        return not self.lasts and (self.status in (0, 408, 409, 429) or self.status >= 500)


@dataclass
class _Server:
    """What this process has learnt of a server. It outlives the clients, which may each see one document."""

    unsupported: set[str] = field(default_factory=set)
    paused_until: float = 0.0
    failures: int = 0
    resting_until: float = 0.0
    last_fault: str = ""


@lru_cache(maxsize=64)
def _server(url: str, model: str | None, key: str, run_token: str) -> _Server:
    return _Server()


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would send the key along to wherever a redirect points."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


class Client:
    """Safe to share between threads. It keeps to one part in `share` of the job's rate."""

    def __init__(self, config: Config, run_token: str = "", share: int = 1) -> None:
        self._config = config
        self._url = _endpoint(config.llm_url or "")
        self._key = _read_key(config.llm_key_env)
        self._server = _server(self._url, config.llm_model, self._key, run_token)
        is_loopback = urlsplit(self._url).hostname in ("localhost", "127.0.0.1", "::1")
        self._opener = urllib.request.build_opener(
            _NoRedirects, urllib.request.ProxyHandler({} if is_loopback else None)
        )
        self._interval = 60 * share / config.llm_rate if config.llm_rate else 0.0
        # The first request waits too: the client before this one may only just have sent its last.
        self._last_turn = time.monotonic()
        self._lock = threading.Lock()

    def check_awake(self) -> None:
        if time.monotonic() < self._server.resting_until:
            raise Unavailable(self._server.last_fault)

    def complete(self, messages: Messages, limit: int) -> Completion:
        pauses = iter(PAUSES)
        while True:
            self._wait_for_turn()
            body = self._body(messages, limit)
            try:
                completion = _read_completion(self._post(body))
            except _Fault as fault:
                if fault.status in (400, 422) and (refused := _refused_option(str(fault), body)):
                    self._server.unsupported.add(refused)
                elif fault.status == 413 or (fault.status in (400, 422, 500) and _CONTEXT_FULL.search(str(fault))):
                    raise ContextFull(self._describe(fault)) from None
                elif fault.may_pass and (pause := next(pauses, None)) is not None:
                    self._back_off(fault, pause)
                else:
                    raise self._give_up(fault) from None
            else:
                self._server.failures = 0
                return completion

    def _body(self, messages: Messages, limit: int) -> dict[str, Any]:
        unsupported = self._server.unsupported
        limit_name = "max_completion_tokens" if "max_tokens" in unsupported else "max_tokens"
        options = {"temperature": 0, "response_format": RESPONSE_FORMAT, limit_name: limit}
        supported = {name: value for name, value in options.items() if name not in unsupported}
        return {"model": self._config.llm_model, "messages": messages, **supported}

    def _wait_for_turn(self) -> None:
        self.check_awake()
        with self._lock:
            turn = self._last_turn = max(time.monotonic(), self._last_turn + self._interval, self._server.paused_until)
        time.sleep(max(0.0, turn - time.monotonic()))
        self.check_awake()

    def _back_off(self, fault: _Fault, pause: float) -> None:
        log.debug("llm: %s; trying again", self._describe(fault))
        if fault.retry_after is None:
            time.sleep(pause * random.uniform(1, 1.5))
        else:
            self._server.paused_until = max(self._server.paused_until, time.monotonic() + fault.retry_after)

    def _give_up(self, fault: _Fault) -> Unavailable:
        server = self._server
        server.last_fault = self._describe(fault)
        # A 400 or 403 is the server's answer to one paragraph, such as a content filter's, and no sign of an outage.
        server.failures += fault.may_pass
        if fault.lasts or server.failures >= FAILURES_BEFORE_REST:
            server.resting_until = time.monotonic() + REST
        return Unavailable(server.last_fault)

    def _describe(self, fault: _Fault) -> str:
        said = str(fault).replace(self._key, "***") if self._key else str(fault)
        said = "".join(filter(str.isprintable, " ".join(said.split())))[:300]
        advice = _ADVICE.get(fault.status, "").format(variable=self._config.llm_key_env)
        return f"model {self._config.llm_model!r} at {self._url}: {said}" + (f" ({advice})" if advice else "")

    def _post(self, body: dict[str, Any]) -> bytes:
        headers = {"Content-Type": "application/json", "User-Agent": "lexchunk"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        request = urllib.request.Request(self._url, json.dumps(body).encode(), headers)
        deadline = time.monotonic() + self._config.llm_timeout
        try:
            try:
                with self._opener.open(request, timeout=self._config.llm_timeout) as response:
                    return _read_body(response, deadline)
            except urllib.error.HTTPError as error:
                with error:
                    said = error.read(1 << 16).decode("utf-8", "replace")
                raise _Fault(f"HTTP {error.code} {said}", error.code, _retry_after(error.headers)) from None
        except (OSError, http.client.HTTPException) as error:
            raise _Fault(f"no answer: {getattr(error, 'reason', None) or error}") from None


def check_server(config: Config) -> None:
    """Raise a `LexchunkError` unless the URL, key and model work. It costs one tiny request."""
    import lexchunk.llm.align  # noqa: F401  (a missing extra should stop the job here too)

    Sizer(config)
    try:
        client = Client(replace(config, llm_rate=None), run_token=os.urandom(8).hex())
        client.complete(messages_for("So ordered."), 16)
    except (Unavailable, ContextFull) as error:
        raise LexchunkError(f"cannot use the {error}") from None


def _endpoint(url: str) -> str:
    parts = urlsplit(url)
    base = parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else "/v1"
    return parts._replace(path=f"{base}/chat/completions", fragment="").geturl()


def _read_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not key and variable != DEFAULT_KEY_VARIABLE:
        raise UsageError("llm_key_env names an environment variable that is not set")
    if not re.fullmatch(r"[!-~]*", key):
        raise UsageError(f"the key in {variable} holds a space or a character that no key has")
    return key


def _refused_option(complaint: str, body: dict[str, Any]) -> str | None:
    """Servers differ in what they take, and name what they don't."""
    signs = {
        "max_tokens": r"(?:use|instead)\W+(?:\w+\W+){0,3}max_completion_tokens|unsupported.{0,20}max_tokens",
        "temperature": "temperature",
        "response_format": "response_format|json_schema",
    }
    return next((name for name, sign in signs.items() if name in body and re.search(sign, complaint, re.I)), None)


def _read_body(response: http.client.HTTPResponse, deadline: float) -> bytes:
    body = bytearray()
    while block := response.read1(1 << 16):
        body += block
        if time.monotonic() > deadline:
            raise TimeoutError("timed out")
        if len(body) > LARGEST_BODY:
            raise _Fault("the reply is too big to be an answer", 200)
    if response.length:
        raise ConnectionError("the connection closed in mid-reply")
    return bytes(body)


def _read_completion(body: bytes) -> Completion:
    try:
        found = json.loads(body.decode("utf-8", "replace"))
        choice = found["choices"][0]
        content = choice["message"].get("content")
        if isinstance(content, list):
            content = "".join(part.get("text") or "" for part in content)
        usage = found.get("usage") or {}
        counts = [usage.get("prompt_tokens"), usage.get("completion_tokens")]
        prompt, completion = (count if isinstance(count, int) and count > 0 else None for count in counts)
        return Completion(
            content if isinstance(content, str) else "", choice.get("finish_reason") == "length", prompt, completion
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise _Fault("the reply is no chat completion: is this an OpenAI-compatible base URL?") from None


def _retry_after(headers: Any) -> float | None:
    """The header holds seconds or a date."""
    value = headers.get("Retry-After", "").strip()
    try:
        seconds = float(value) if value[:1].isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return max(0.0, min(seconds, LONGEST_PAUSE))
