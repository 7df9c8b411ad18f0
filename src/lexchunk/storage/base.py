"""What the job needs of a folder, wherever it is."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import BinaryIO, NamedTuple, TypeVar

from lexchunk.errors import LexchunkError

T = TypeVar("T")
R = TypeVar("R")


class StorageError(LexchunkError):
    """Storage refused or failed, even after retries."""


class StoreDown(StorageError):
    """The store as a whole fails, so the next file would fare no better."""


class FileInfo(NamedTuple):
    name: str
    """The path below the folder, with forward slashes."""
    size: int
    stamp: str
    """Changes whenever the contents do: an ETag, a generation, or size and times. Empty if there is none."""


class Storage(ABC):
    """A folder. Names are relative to it. A missing file raises `FileNotFoundError`."""

    url: str
    """Safe to show and to store: it holds no credentials."""
    is_local: bool

    def url_of(self, name: str) -> str:
        return f"{self.url.rstrip('/')}/{name}"

    @abstractmethod
    def path(self, name: str) -> str: ...

    @abstractmethod
    def stat(self, name: str) -> FileInfo | None:
        """None if there is no such file, or it is a folder."""

    @abstractmethod
    def children(self) -> list[str]:
        """The names of the files and folders directly in this one."""

    @abstractmethod
    def walk(self, folder: str = "", enter: Callable[[str], bool] | None = None) -> Iterator[FileInfo]:
        """Every file below `folder`, but for those in folders that `enter` turns down. A listing error raises."""

    @abstractmethod
    def open(self, name: str) -> BinaryIO: ...

    def has_ranges(self, name: str) -> bool:
        """A part of the file can be read without the rest, and the file is as long as its listed size."""
        return True

    @abstractmethod
    def read(self, name: str, start: int | None = None, end: int | None = None) -> bytes: ...

    @abstractmethod
    def write(self, name: str, data: bytes) -> None:
        """Readers see the old contents or the new, never a part."""

    @abstractmethod
    def draft(self, name: str) -> str:
        """A local path at which to build a large file, to be handed to `finish`."""

    @abstractmethod
    def finish(self, name: str, draft: str) -> None: ...

    @abstractmethod
    def copy(self, pairs: Iterable[tuple[str, str]]) -> None: ...

    @abstractmethod
    def delete(self, names: Iterable[str]) -> None:
        """Files that are already gone are no error."""

    def clear(self, folder: str) -> None:
        self.delete([file.name for file in self.walk(folder)])

    def read_if_there(self, name: str) -> bytes | None:
        try:
            return self.read(name)
        except (FileNotFoundError, NotADirectoryError):
            return None

    def each(self, function: Callable[[T], R], items: Iterable[T], ahead: int = 16) -> Iterator[R]:
        """`map`, working a few items ahead in threads where requests are slow."""
        if self.is_local:
            yield from map(function, items)
            return
        with ThreadPoolExecutor(ahead) as pool:
            pending: deque[Future[R]] = deque()
            for item in items:
                pending.append(pool.submit(function, item))
                if len(pending) >= ahead:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
