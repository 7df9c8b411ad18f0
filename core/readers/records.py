"""Reading has two steps: a file is cut into raw records, which is cheap, and each is then parsed on its own."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from lexchunk.errors import LexchunkError


class UnreadableError(LexchunkError):
    """A file or document cannot be read. `reason` is the code for its `errors` row."""

    def __init__(self, reason: str, message: str) -> None:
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
    encoding: str | None
    payload: bytes
