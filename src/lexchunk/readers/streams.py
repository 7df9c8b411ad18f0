"""Byte streams: looking ahead, decompressing, and telling bad content from failing storage."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any, BinaryIO, NamedTuple, cast

from lexchunk.config import Config
from lexchunk.readers.limits import Expansion, document_limit, too_large
from lexchunk.readers.raw import Origin, Part, UnreadableError
from lexchunk.text.prose import squeeze

BLOCK = 1 << 18


class _Blocks(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._rest:
            block = next(self._blocks, None)
            if block is None:
                return 0
            self._rest = memoryview(block)
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def stream_of(blocks: Iterator[bytes]) -> BinaryIO:
    return io.BufferedReader(_Blocks(blocks), 1 << 16)


def blocks_of(stream: IO[bytes], head: bytes = b"") -> Iterator[bytes]:
    """`head`, which was read from the stream already, and then the rest."""
    if head:
        yield head
    while block := stream.read(BLOCK):
        yield block


def read_up_to(stream: IO[bytes], size: int) -> bytes:
    """`size` bytes, or all that is left. Read in blocks, because `read(size)` allocates `size` bytes first."""
    blocks = []
    while size > 0 and (block := stream.read(min(size, BLOCK))):
        blocks.append(block)
        size -= len(block)
    return b"".join(blocks)


def peek(stream: IO[bytes], size: int) -> tuple[bytes, BinaryIO]:
    """The first bytes, and a stream that still starts with them."""
    head = read_up_to(stream, size)
    return head, stream_of(blocks_of(stream, head))


def read_document(stream: IO[bytes], config: Config, head: bytes = b"") -> bytes:
    data = head + read_up_to(stream, document_limit(config) + 1 - len(head))
    if len(data) > document_limit(config):
        raise too_large(config)
    return data


def size_of(stream: IO[bytes]) -> int | None:
    """The size of a stream that can seek, which is left at its start."""
    if not stream.seekable():
        return None
    stream.seek(0, io.SEEK_END)
    size = stream.tell()
    stream.seek(0)
    return size


class OpenFile(NamedTuple):
    """A file that is not, or no longer, compressed. Its `head` has been read from `stream` already."""

    stream: BinaryIO
    head: bytes
    size: int | None
    """Known only if the stream can seek."""
    format: str
    origin: Origin
    part: Part | None
    config: Config
    expansion: Expansion

    def from_start(self) -> BinaryIO:
        return stream_of(blocks_of(self.stream, self.head))

    def read(self) -> bytes:
        """All of it, if it is within the limit on a document's size."""
        if self.size is not None:
            if self.size > document_limit(self.config):
                raise too_large(self.config)
            if self.stream.tell() != len(self.head):
                self.stream.seek(len(self.head))
        return read_document(self.stream, self.config, self.head)

    def seekable(self) -> OpenFile:
        """For a format whose index is at its end."""
        if self.size is not None:
            return self
        data = self.read()
        return self._replace(stream=io.BytesIO(data), size=len(data))


class Watched(io.RawIOBase):
    """A stream lent to a library, which may report a failure of the stream as bad content, or the reverse."""

    def __init__(self, stream: IO[bytes], size: int | None = None) -> None:
        self._stream = stream
        self._size = size
        self._error: Exception | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._size is not None

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return self._watch(self._stream.read)  # type: ignore[no-any-return]
        return self._watch(read_up_to, self._stream, size)  # type: ignore[no-any-return]

    def tell(self) -> int:
        return self._stream.tell()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        size = self._size or 0
        target = offset + (0, self.tell(), size)[whence]
        if not 0 <= target <= size:  # The content gave this offset, so the storage is not to blame.
            raise OSError("an offset lies outside the file")
        self._watch(self._stream.seek, target)
        return target

    def _watch(self, call: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return call(*arguments)
        except Exception as error:
            self._error = error
            raise

    def raise_error(self) -> None:
        """Raises the stream's error again, if it has had one that a caller took for its own."""
        if self._error is not None:
            raise self._error from None

    @contextmanager
    def reading(self, kind: str) -> Iterator[None]:
        """Lets the stream's own error through, and turns any other into an `UnreadableError`."""
        try:
            yield
        except (UnreadableError, MemoryError):
            raise
        except Exception as error:
            self.raise_error()
            raise _damaged(kind, error) from None


def _damaged(kind: str, error: Exception) -> UnreadableError:
    detail = squeeze(str(error))[:200]
    signs_of_cut = ("truncated", "unexpected end", "magic bytes not found", "not a zip file", "file size is")
    if isinstance(error, EOFError) or any(sign in detail.lower() for sign in signs_of_cut):
        return UnreadableError("truncated", f"the {kind} file is cut short or is not {kind} ({detail}): fetch it again")
    return UnreadableError("corrupt", f"the {kind} file is damaged ({detail}): fetch it again")


def counted(stream: IO[bytes], expansion: Expansion) -> Iterator[bytes]:
    for block in blocks_of(stream):
        expansion.spend(len(block))
        yield block


def decompressed(stream: IO[bytes], compression: str, expansion: Expansion) -> BinaryIO:
    def blocks() -> Iterator[bytes]:
        source = Watched(stream)
        with source.reading(compression):
            yield from counted(_decompressor(cast(BinaryIO, source), compression), expansion)
            # bz2 and lzma take a damaged later stream for trailing rubbish, and stop without a word.
            if stream.read(BLOCK).strip(b"\0"):
                raise ValueError("unreadable data follows the compressed stream")

    return stream_of(blocks())


def _decompressor(source: BinaryIO, compression: str) -> Any:
    if compression != "zstd":
        return {"gzip": gzip, "bzip2": bz2, "xz": lzma}[compression].open(source)
    import pyarrow as pa  # It is slow to import.

    return pa.CompressedInputStream(pa.PythonFile(source, mode="r"), "zstd")
