"""One small interface over a local folder and any fsspec location."""

import os
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from lexchunk.storage.base import FileInfo, Storage, StorageError, StoreDown
from lexchunk.storage.local import LocalStorage, printable

__all__ = ["FileInfo", "Storage", "StorageError", "StoreDown", "local_path", "open_parent", "open_storage"]

# They are named, not imported, because fsspec is slow to import and a local run needs none of it.
_KINDS = {
    **dict.fromkeys(("http", "https"), "web:WebStorage"),
    **dict.fromkeys(("az", "abfs", "abfss"), "azure:AzureStorage"),
}


def local_path(url: str) -> str | None:
    """The absolute path that `url` names, if it is on this machine's file system."""
    path = url.removeprefix("file://").removeprefix("local://")
    return None if "://" in path else os.path.abspath(os.path.expanduser(path))


def open_storage(url: str | os.PathLike[str], options: Mapping[str, Any] | None = None) -> Storage:
    """The folder at `url`, which need not exist."""
    url = os.fspath(url)
    if (path := local_path(url)) is not None:
        return LocalStorage(path)
    kind = _KINDS.get(url.partition("://")[0], "remote:RemoteStorage")
    storage: Storage = resolve_name(f"lexchunk.storage.{kind}")(url, options or {})
    return storage


def open_parent(url: str | os.PathLike[str], options: Mapping[str, Any] | None = None) -> tuple[Storage, str]:
    """The folder that holds the file at `url`, and the file's name in it."""
    url = os.fspath(url)
    if (path := local_path(url)) is not None:
        return LocalStorage(os.path.dirname(path)), printable(os.path.basename(path))
    url, mark, query = url.partition("?") if url.startswith("http") else (url, "", "")
    folder, _, name = url.rstrip("/").rpartition("/")
    return open_storage(folder + mark + query, options), name
