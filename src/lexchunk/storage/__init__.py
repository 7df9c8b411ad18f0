"""One small interface over a local folder and any fsspec location."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from lexchunk.storage.base import FileInfo, Storage, StorageError
from lexchunk.storage.local import LocalStorage

__all__ = ["FileInfo", "Storage", "StorageError", "local_path", "open_storage"]


def local_path(url: str) -> str | None:
    """The absolute path that `url` names, if it is on this machine's file system."""
    path = url.removeprefix("file://").removeprefix("local://")
    return None if "://" in path else os.path.abspath(os.path.expanduser(path))


def open_storage(url: str | os.PathLike[str], options: Mapping[str, Any] | None = None) -> Storage:
    """The folder at `url`, which need not exist."""
    url = os.fspath(url)
    if (path := local_path(url)) is not None:
        return LocalStorage(path)
    from lexchunk.storage.remote import RemoteStorage

    return RemoteStorage(url, options or {})
