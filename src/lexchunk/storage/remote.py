"""A folder behind fsspec."""

import io
import logging
import os
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from typing import Any, BinaryIO, TypeVar

import fsspec

from lexchunk.errors import UsageError
from lexchunk.storage.base import FileInfo, Storage, StorageError, StoreDown
from lexchunk.storage.outages import health_of, is_refusal
from lexchunk.storage.secrets import public_url, redact

log = logging.getLogger(__name__)
T = TypeVar("T")

PAUSES = (0.5, 2.0, 6.0)
"""s3fs, gcsfs and adlfs retry by themselves. fsspec's HTTP and SFTP give up at the first fault (see test_remote.py)."""
BLOCK_BYTES = 4 << 20
_EXTRA_FOR = {"s3": "s3", "s3a": "s3", "gs": "gcs", "gcs": "gcs", "az": "azure", "abfs": "azure", "abfss": "azure"}
_VERSION_KEYS = ("generation", "ETag", "etag", "mtime", "LastModified", "last_modified", "Last-Modified", "created")


class RemoteStorage(Storage):
    is_local = False

    def __init__(self, url: str, options: Mapping[str, Any]) -> None:
        self._protocol = url.partition("://")[0]
        self._options = options
        self.url = public_url(url).rstrip("/")
        self._health = health_of(self.url, repr(options))
        try:
            self._fs, root = fsspec.core.url_to_fs(url, **self._own_options())
        except ImportError as error:
            extra = _EXTRA_FOR.get(self._protocol)
            advice = f"install lexchunk with its [{extra}] extra" if extra else str(error)
            raise UsageError(f"cannot open {self.url}: {advice}") from None
        except (ValueError, TypeError) as error:
            raise UsageError(f"cannot open {self.url}: {redact(str(error), options)}") from None
        self._root = root.rstrip("/")

    @property
    def fs(self) -> Any:
        return self._fs

    def path(self, name: str) -> str:
        return f"{self._root}/{name}" if name else self._root

    def attempt(self, verb: str, name: str, request: Callable[[], T]) -> T:
        """Turns each back end's own exceptions into a `StorageError`, or a `StoreDown`."""
        pauses, cannot = iter(() if self._protocol in _EXTRA_FOR else PAUSES), f"cannot {verb} {self.url_of(name)}"
        while True:
            try:
                result = self._health.wait_for(partial(self._call, request), self._probe, cannot)
            except (StoreDown, MemoryError):
                raise
            except FileNotFoundError:
                if verb == "write":
                    raise StorageError(f"{cannot}: its bucket or source is missing") from None
                raise FileNotFoundError(f"{self.url_of(name)}: no such file") from None
            except Exception as error:
                cause = redact(f"{cannot}: {type(error).__name__}: {error}", self._options)
                if is_refusal(error):
                    raise StorageError(cause) from None
                if (pause := next(pauses, None)) is None:
                    self._health.note_failure(name, self._probe, cause)
                    raise StorageError(cause) from None
                log.warning("%s; trying again", cause)
                time.sleep(pause)
            else:
                if verb == "read":
                    self._health.failed_files.clear()
                return result

    def stat(self, name: str) -> FileInfo | None:
        try:
            details = self._details(name)
        except FileNotFoundError:
            return None
        return _info(name, details) if details["type"] == "file" else None

    def children(self) -> list[str]:
        return [name for name, _ in self._list("", recursive=False)]

    def walk(self, folder: str = "", enter: Callable[[str], bool] | None = None) -> Iterator[FileInfo]:
        # Object stores list a whole tree in one go. Elsewhere `find` would pass over the folders that it can't read.
        flat = self._protocol in _EXTRA_FOR
        may_enter = cache(enter or (lambda name: True))
        for name, details in self._list(folder, recursive=flat):
            if details["type"] == "directory":
                if not flat and may_enter(name):
                    yield from self.walk(name, enter)
            elif all(may_enter(name[:at]) for at in range(len(folder) + 1, len(name)) if name[at] == "/"):
                yield _info(name, details)

    def _list(self, folder: str, *, recursive: bool) -> Iterator[tuple[str, Mapping[str, Any]]]:
        self._fs.invalidate_cache()
        method = self._fs.find if recursive else self._fs.ls
        try:
            found = self.attempt("list", folder, lambda: method(self.path(folder), detail=True))
        except FileNotFoundError:
            return
        finally:
            self._fs.invalidate_cache()
        inside = f"{self._root}/{folder}".rstrip("/") + "/"
        for details in found.values() if recursive else found:
            path = details["name"]
            is_folder_marker = path.endswith("/") and details["type"] != "directory"
            if path.rstrip("/").startswith(inside) and not is_folder_marker:
                yield path[len(self._root) + 1 :].rstrip("/"), details

    def has_ranges(self, name: str) -> bool:
        return self._has_ranges(name, self._details(name))

    def open(self, name: str) -> BinaryIO:
        details = self._details(name)
        if 0 < (details.get("size") or 0) <= BLOCK_BYTES and not _is_encoded(details):
            return io.BytesIO(self.read(name))
        if self._has_ranges(name, details):
            return io.BufferedReader(_RangedFile(self, name, details["size"]), 1 << 16)
        # Left to itself, gcsfs would fetch several ranges at once, up to the listed size.
        options = {"concurrency": 1} if _EXTRA_FOR.get(self._protocol) == "gcs" else {}
        with tempfile.TemporaryDirectory(prefix="lexchunk-", ignore_cleanup_errors=True) as folder:
            self.attempt("read", name, lambda: self._fs.get_file(self.path(name), f"{folder}/file", **options))
            return open(f"{folder}/file", "rb")

    def read(self, name: str, start: int | None = None, end: int | None = None) -> bytes:
        return self.attempt("read", name, lambda: bytes(self._fs.cat_file(self.path(name), start=start, end=end)))

    def write(self, name: str, data: bytes) -> None:
        self._make_parent(name)
        self.attempt("write", name, lambda: self._fs.pipe_file(self.path(name), data))

    def draft(self, name: str) -> str:
        descriptor, path = tempfile.mkstemp(prefix="lexchunk-")
        os.close(descriptor)
        return path

    def finish(self, name: str, draft: str) -> None:
        try:
            self._make_parent(name)
            self.attempt("write", name, lambda: self._fs.put_file(draft, self.path(name)))
        finally:
            os.unlink(draft)

    def copy(self, pairs: Iterable[tuple[str, str]]) -> None:
        list(self.each(lambda pair: self._copy(*pair), pairs))

    def delete(self, names: Iterable[str]) -> None:
        def delete_one(name: str) -> None:
            with suppress(FileNotFoundError):
                self.attempt("delete", name, lambda: self._fs.rm_file(self.path(name)))

        list(self.each(delete_one, names))

    def _own_options(self) -> dict[str, Any]:
        """The plain options, and those in the table named after this protocol."""
        protocols = set(fsspec.available_protocols())
        chosen = {key: value for key, value in self._options.items() if key not in protocols}
        for key in protocols.intersection(self._options):
            if _EXTRA_FOR.get(key, key) == _EXTRA_FOR.get(self._protocol, self._protocol):
                chosen.update(self._options[key])
        return chosen

    def _call(self, request: Callable[[], T]) -> T:
        return request()

    def _probe(self) -> None:
        self._fs.invalidate_cache()
        self._call(lambda: self._fs.info(self.path("")))

    def _details(self, name: str) -> Mapping[str, Any]:
        self._fs.invalidate_cache()
        details: Mapping[str, Any] = self.attempt("look up", name, lambda: self._fs.info(self.path(name)))
        return details

    def _has_ranges(self, name: str, details: Mapping[str, Any]) -> bool:
        return details.get("size") is not None and not _is_encoded(details)

    def _copy(self, source: str, target: str) -> None:
        self._make_parent(target)
        self.attempt("write", target, lambda: self._fs.cp_file(self.path(source), self.path(target)))

    def _make_parent(self, name: str) -> None:
        if self._protocol not in _EXTRA_FOR:  # on an object store this would create the bucket
            self.attempt("write", name, lambda: self._fs.makedirs(self.path(name.rpartition("/")[0]), exist_ok=True))


class _RangedFile(io.RawIOBase):
    """After a failed read it opens the file again and carries on from the same place."""

    def __init__(self, storage: RemoteStorage, name: str, size: int) -> None:
        self._storage, self._name, self._size = storage, name, size
        self._position = 0
        self._file: Any = None

    def _opened(self) -> Any:
        if self._file is None:
            self._storage.fs.invalidate_cache()
            self._file = self._storage.fs.open(self._storage.path(self._name), "rb", block_size=BLOCK_BYTES)
        return self._file

    def _fetch(self, count: int) -> bytes:
        try:
            file = self._opened()
            if file.tell() != self._position:
                file.seek(self._position)
            return bytes(file.read(count))
        except Exception:
            self._file = None
            raise

    def readinto(self, buffer: Any) -> int:
        data = self._storage.attempt("read", self._name, partial(self._fetch, len(buffer)))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
        super().close()


def _is_encoded(details: Mapping[str, Any]) -> bool:
    """After `gsutil cp -Z`, an object is listed at its compressed size, but arrives decompressed."""
    encoding = details.get("contentEncoding") or getattr(details.get("content_settings"), "content_encoding", None)
    return encoding not in (None, "", "identity")


def _info(name: str, details: Mapping[str, Any]) -> FileInfo:
    size = int(details.get("size") or 0)
    version = next((str(details[key]).strip('"') for key in _VERSION_KEYS if details.get(key)), "")
    return FileInfo(name, size, version and f"{size}-{version}")
