"""A folder on this machine. It uses `os` directly: fsspec is slow to import and hides listing errors."""

import os
import re
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import BinaryIO

from lexchunk.storage.base import FileInfo, Storage, StorageError

BROKEN_LINK = "broken link"
"""The stamp of a link whose target is gone."""
_ESCAPED_BYTE = re.compile(r"\\x([89a-f][0-9a-f])")


class LocalStorage(Storage):
    is_local = True

    def __init__(self, root: str) -> None:
        self._root = root
        self.url = printable(root)

    def path(self, name: str) -> str:
        path = os.path.join(self._root, name)
        if "\\x" in name and not os.path.lexists(path):
            return _ESCAPED_BYTE.sub(lambda match: chr(0xDC00 + int(match[1], 16)), path)
        return path

    def stat(self, name: str) -> FileInfo | None:
        try:
            status = os.stat(self.path(name))
        except (FileNotFoundError, NotADirectoryError):
            return None
        return _info(printable(name), status) if stat.S_ISREG(status.st_mode) else None

    def children(self) -> list[str]:
        try:
            return os.listdir(self._root)
        except FileNotFoundError:
            return []

    def walk(self, folder: str = "", enter: Callable[[str], bool] | None = None) -> Iterator[FileInfo]:
        if os.path.isdir(self.path(folder)):
            try:
                yield from self._walk(f"{folder}/" if folder else "", enter, ())
            except OSError as error:
                raise StorageError(f"cannot list {printable(error.filename or self.url)}: {error.strerror}") from None

    def _walk(self, prefix: str, enter: Callable[[str], bool] | None, above: tuple[str, ...]) -> Iterator[FileInfo]:
        real = os.path.realpath(self.path(prefix))
        if real in above:  # a link back to a folder that we are inside
            return
        with os.scandir(real) as entries:
            for entry in entries:
                name = prefix + printable(entry.name)
                try:
                    status = entry.stat()
                except OSError:
                    if entry.is_symlink():  # listed, so that a lost target is an error and no deletion
                        yield FileInfo(name, 0, BROKEN_LINK)
                    elif os.path.lexists(entry.path) or not os.access(real, os.X_OK):
                        raise
                    continue
                if stat.S_ISREG(status.st_mode):
                    yield _info(name, status)
                elif stat.S_ISDIR(status.st_mode) and (enter is None or enter(name)):
                    yield from self._walk(f"{name}/", enter, (*above, real))

    def open(self, name: str) -> BinaryIO:
        return open(self.path(name), "rb")

    def read(self, name: str, start: int | None = None, end: int | None = None) -> bytes:
        with self.open(name) as file:
            file.seek(start or 0)
            return file.read(-1 if end is None else end - (start or 0))

    def write(self, name: str, data: bytes) -> None:
        draft = self.draft(name)
        try:
            with open(draft, "wb") as file:
                file.write(data)
            self.finish(name, draft)
        except OSError:
            with suppress(OSError):
                os.unlink(draft)
            raise
        _sync_folder(os.path.dirname(draft))

    def draft(self, name: str) -> str:
        folder, base = os.path.split(self.path(name))
        os.makedirs(folder, exist_ok=True)
        # Workers may write one name at once. At the top only the driver writes, and reuses a draft that a crash left.
        return os.path.join(folder, f".{base}.{os.urandom(4).hex() if '/' in name else 'new'}.draft")

    def finish(self, name: str, draft: str) -> None:
        with open(draft, "rb+") as file:
            os.fsync(file.fileno())
        os.replace(draft, self.path(name))

    def copy(self, pairs: Iterable[tuple[str, str]]) -> None:
        folders = set()
        for source, target in pairs:
            if (folder := os.path.dirname(self.path(target))) not in folders:
                folders.add(folder)
                os.makedirs(folder, exist_ok=True)
            try:
                os.link(self.path(source), self.path(target))
            except OSError:  # a file system without hard links
                self.delete([target])
                self.finish(target, shutil.copyfile(self.path(source), self.path(target)))
        for folder in folders:
            _sync_folder(folder)

    def delete(self, names: Iterable[str]) -> None:
        for name in names:
            with suppress(FileNotFoundError):
                os.unlink(self.path(name))

    def clear(self, folder: str) -> None:
        shutil.rmtree(self.path(folder), ignore_errors=True)


def printable(name: str) -> str:
    """A file name with the bytes that are not UTF-8 written as `\\xe9`, which `path` undoes."""
    return name if name.isascii() else name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def _info(name: str, status: os.stat_result) -> FileInfo:
    return FileInfo(name, status.st_size, f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}")


def _sync_folder(path: str) -> None:
    with suppress(OSError):  # not every system can
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
