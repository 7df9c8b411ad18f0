"""Reading has two steps: a file is cut into raw records, which is cheap, and each is then parsed on its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from lexchunk.errors import LexchunkError
from lexchunk.model.rows import Failure


class UnreadableError(LexchunkError):
    """A file or document cannot be read. `reason` is the code for its `errors` row."""

    def __init__(self, reason: str, message: str) -> None:
        message = storable(message)  # It may quote the input.
        super().__init__(reason, message)
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message


class Part(NamedTuple):
    """A slice of a file that can be read alone: bytes of a plain JSONL file, row groups of a Parquet file."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class RawRecord:
    """One document before parsing. It holds plain values only, so that it can be spooled and parsed elsewhere."""

    source: str
    """The file's URL."""
    name: str
    """The file's path relative to the input that named it: the root of a `doc_id` that no field gives."""
    locator: str | None
    """Where in the file the record lies, for people. None for a whole file."""
    position: int
    """Grows through the file, and is the same however the file is split into parts."""
    format: str
    """`record` for a JSON object in `payload`; for a whole file, its format."""
    encoding: str | None
    """Set if the reader has already turned `payload` from this encoding into UTF-8."""
    payload: bytes
    in_mail: bool = False
    """It is read from a message or a mailbox, whose sender chose its id."""

    @property
    def known_id(self) -> str | None:
        """A whole file has its `doc_id` before it is parsed."""
        return None if self.format == "record" else self.name


Records = Iterator[RawRecord | Failure]


class Member(NamedTuple):
    """A file or document inside a file. Its id is the outer file's, a slash and `name`; or, with no name, the same."""

    name: str
    blocks: Iterable[bytes]
    format: str | None = None
    """A format that has a `document` reader. If None, the member is identified as any file is."""


class Origin(NamedTuple):
    """The file that records are being cut from. `member` is its path inside an archive, if it is in one."""

    source: str
    name: str
    member: str | None = None

    def inside(self, member: str) -> Origin:
        path = f"{self.member}/{member}" if self.member else member
        return Origin(self.source, f"{self.name}/{member}", path) if member else self

    def record(self, place: str | None, position: int, format: str, encoding: str | None, payload: bytes) -> RawRecord:
        return RawRecord(self.source, self.name, self._locator(place), position, format, encoding, payload)

    def failure(self, place: str | None, error: UnreadableError, doc_id: str | None = None) -> Failure:
        return Failure(self.source, self._locator(place), doc_id, error.reason, error.message)

    def _locator(self, place: str | None) -> str | None:
        return f"{self.member}, {place}" if self.member and place else self.member or place


def storable(text: str) -> str:
    """`text` with U+FFFD for each lone surrogate, which neither UTF-8 nor Arrow can hold."""
    if text.isascii():
        return text
    try:
        text.encode("utf-16-le")
    except UnicodeEncodeError:
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text
