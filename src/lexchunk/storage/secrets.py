"""Keeps credentials out of logs, manifests, reports and error rows."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

_SECRET_NAME = re.compile(r"secret|key|token|passw|credential|connection_string|authorization", re.IGNORECASE)
_SECRET_VARIABLE = re.compile(r"(AWS|AZURE|FSSPEC|LEXCHUNK|OPENAI)_.*(SECRET|KEY|TOKEN|PASSWORD|CONNECTION_STRING)")
_PASSWORD_IN_URL = re.compile(r"(?<=://)[^/\s:@]*:[^/\s]*@")
_QUERY_IN_URL = re.compile(r"(https?://[^\s?'\"]*)\?[^\s'\"]*")
# gcsfs takes these words as its `token`.
_NOT_SECRET = frozenset({"anon", "cloud", "cache", "browser", "google_default"})


def public_url(url: str) -> str:
    """`url` without a password or a signed query."""
    return _QUERY_IN_URL.sub(r"\1", _PASSWORD_IN_URL.sub("", url))


def redact(text: str, options: Mapping[str, Any]) -> str:
    """`text` without the secrets that `options` and the environment hold."""
    from_environment = [value for name, value in os.environ.items() if _SECRET_VARIABLE.match(name)]
    for secret in sorted({*_secrets(options, False), *from_environment} - _NOT_SECRET, key=len, reverse=True):
        if len(secret) >= 4:
            text = text.replace(secret, "***")
    return public_url(text)


def _secrets(value: object, is_secret: bool) -> Iterator[str]:
    if isinstance(value, Mapping):
        for name, item in value.items():
            yield from _secrets(item, is_secret or bool(_SECRET_NAME.search(str(name))))
    elif is_secret and isinstance(value, str):
        yield value
