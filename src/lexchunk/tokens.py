"""Counts tokens as an embedding model will, with either generation of the `tokenizers` package."""

import hashlib
import json
import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from lexchunk.errors import UsageError
from lexchunk.storage import open_parent
from lexchunk.storage.secrets import public_url

_MODEL_NAME = re.compile(r"\w[\w.-]*(?:/[\w.-]+)?")
_WHAT_TO_GIVE = "give a Hugging Face model name, or the path or URL of a tokenizer.json"


class TokenCounter:
    """Counts include special tokens, and are never truncated or padded."""

    def __init__(self, definition: bytes) -> None:
        from tokenizers import Tokenizer

        self.fingerprint = hashlib.sha256(definition).hexdigest()
        settings = json.loads(definition)
        # MiniLM's file truncates and pads to 128, which would make every text count as 128.
        settings["truncation"] = settings["padding"] = None
        if settings["model"].get("dropout"):
            settings["model"]["dropout"] = None
        tokenizer: Any = Tokenizer.from_str(json.dumps(settings))
        self._encode = (tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer).encode

    def count(self, text: str) -> int:
        try:
            return len(self._encode(text))
        except (TypeError, UnicodeEncodeError):  # a lone surrogate
            return len(self._encode(text.encode(errors="replace").decode()))


def token_counter(tokenizer: str) -> TokenCounter:
    """The counter for a Hugging Face model name, or for a `tokenizer.json`: its path, its folder or its URL."""
    try:
        status = os.stat(_local_file(tokenizer))
    except (OSError, ValueError):
        return _load(tokenizer, None)
    return _load(tokenizer, (status.st_ino, status.st_size, status.st_mtime_ns))


def _local_file(tokenizer: str) -> str:
    path = os.path.expanduser(tokenizer)
    return os.path.join(path, "tokenizer.json") if os.path.isdir(path) else path


@lru_cache(maxsize=8)
def _load(tokenizer: str, file_identity: tuple[int, ...] | None) -> TokenCounter:
    try:
        import tokenizers  # noqa: F401
    except ImportError:
        raise _needs_extra() from None
    try:
        definition = Path(_local_file(tokenizer)).read_bytes() if file_identity else _fetch(tokenizer)
    except OSError as error:
        raise UsageError(f"cannot read the tokenizer {tokenizer}: {error.strerror}") from None
    try:
        return TokenCounter(definition)
    except Exception as error:  # `tokenizers` raises a bare Exception
        raise UsageError(f"tokenizer {tokenizer} is not a tokenizer.json ({_brief(error)}): {_WHAT_TO_GIVE}") from None


def _fetch(tokenizer: str) -> bytes:
    is_url = "://" in tokenizer
    if not is_url and (tokenizer.endswith(".json") or not _MODEL_NAME.fullmatch(tokenizer) or os.path.isdir(tokenizer)):
        raise UsageError(f"the tokenizer file {_local_file(tokenizer)} does not exist: {_WHAT_TO_GIVE}")
    try:
        return _read_url(tokenizer) if is_url else _download(tokenizer)
    except UsageError:
        raise
    except Exception as error:  # Each hub and storage client has errors of its own.
        raise UsageError(
            f"cannot fetch the tokenizer {public_url(tokenizer)} ({_brief(error)}): {_WHAT_TO_GIVE}"
        ) from None


def _read_url(url: str) -> bytes:
    folder, name = open_parent(url)
    return folder.read(name)


def _download(model: str) -> bytes:
    """The cached copy comes first, so that every worker of a run counts alike and none needs the hub."""
    try:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
    except ImportError:
        raise _needs_extra() from None
    cached = try_to_load_from_cache(model, "tokenizer.json")
    return Path(cached if isinstance(cached, str) else hf_hub_download(model, "tokenizer.json")).read_bytes()


def _needs_extra() -> UsageError:
    return UsageError("counting tokens needs an extra: pip install 'lexchunk[tokens]'")


def _brief(error: Exception) -> str:
    return f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:120]}"
