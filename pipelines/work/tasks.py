"""What the driver hands to workers, and the receipts that they leave in the output's staging folder."""

from __future__ import annotations

import hashlib
import json
import pickle
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple, Protocol, TypeVar

from lexchunk.config import Config
from lexchunk.storage import Storage, open_storage
from lexchunk.tables.manifest import STATE, Group

LLM_STATE = f"{STATE}/llm"
SMALLEST_UNIT, LARGEST_UNIT = 2 << 20, 64 << 20
_T = TypeVar("_T")


@dataclass(frozen=True)
class Job:
    """What every task needs. It may hold credentials, so it goes to workers but never into the output."""

    config: Config
    output: str = field(repr=False)
    roots: tuple[str, ...] = field(repr=False)
    """The folder that each input's names are relative to."""
    fingerprint: bytes
    """A hash of all that affects rows, bar the input."""
    token: str
    """Tells this attempt at the run from any other."""
    limit: int | None = None
    full: bool = False
    verbose: bool = False
    parallel: int = 1
    """How many units run at once."""
    supplements: dict[str, str] = field(default_factory=dict)
    """The versions of what affects only some documents: `metadata`, `ocr` and `libreoffice`, if in use."""

    @property
    def staging(self) -> str:
        """A sample has its own, so that trying one can't discard the progress of a full run."""
        return f"{STATE}/staging/{'all' if self.limit is None else 'sample'}"

    @property
    def files(self) -> str:
        return f"{self.staging}/files"

    @property
    def receipts(self) -> str:
        return f"{self.staging}/receipts"

    def begun(self, task: Task) -> str:
        """A file that is there while the task is under way, and stays if the run is killed. See `Sandbox`."""
        return f"{self.staging}/begun/{task.name}"

    def open_output(self) -> Storage:
        return open_storage(self.output, self.config.storage_options)

    def open_root(self, number: int) -> Storage:
        return open_storage(self.roots[number], self.config.storage_options)


class ReadState(IntEnum):
    """How reading a piece of a file ended. The values are stored."""

    READ = 0
    TIMED_OUT = 1
    """A document ran out of time: to be read again once the time-out is longer."""
    UNFINISHED = 2
    """The model server failed on a document: to be read again."""
    CUT_SHORT = 3
    """Its last record is cut off."""
    UNREADABLE = 4
    """The file as a whole is bad."""
    MISSED = 5
    """The file could not be fetched, or changed meanwhile: to be read again."""


class FileFault(NamedTuple):
    """Why a whole file gave nothing."""

    state: ReadState
    reason: str
    message: str


class FilePiece(NamedTuple):
    """A file, or a part of one."""

    root: int
    name: str
    size: int
    stamp: str
    version: int
    length: int
    """Roughly how many bytes of text it holds."""
    offset: int = 0
    part: tuple[int, int] | None = None
    spool: str | None = None
    """A staged file that holds its records."""
    fault: FileFault | None = None
    """Set if spooling found the file bad."""


@dataclass(frozen=True)
class Unit:
    """Pieces that one worker chunks into one group of files."""

    name: str
    size: int
    packed: bytes
    """The pieces, compressed: a plan may hold millions."""
    reusable: tuple[Group, ...] = ()
    """Committed groups that may already hold the rows of some of its records."""

    @classmethod
    def of(cls, name: str, pieces: Sequence[FilePiece], reusable: Sequence[Group] = ()) -> Unit:
        packed = zlib.compress(pickle.dumps(list(pieces)), 1)
        return cls(name, sum(piece.length for piece in pieces), packed, tuple(reusable))

    def pieces(self) -> list[FilePiece]:
        pieces: list[FilePiece] = pickle.loads(zlib.decompress(self.packed))
        return pieces


class PlainTask(Protocol):
    """A task that needs no text stage."""

    @property
    def name(self) -> str: ...

    @property
    def size(self) -> int: ...

    def run(self, job: Job, careful: bool) -> dict[str, Any]:
        """Do it, and give the receipt. `careful` means that an earlier attempt crashed or overran."""


Task = Unit | PlainTask


def packs(items: Iterable[_T], size_of: Callable[[_T], int], target: int) -> Iterator[list[_T]]:
    """The items in order, each pack ending once it has reached the target."""
    pack, size = [], 0
    for item in items:
        pack.append(item)
        size += size_of(item)
        if size >= target:
            yield pack
            pack, size = [], 0
    if pack:
        yield pack


def task_name(kind: str, *identity: object) -> str:
    return f"{kind}{hashlib.sha256(repr(identity).encode()).hexdigest()[:20]}"


def short_hash(*parts: bytes) -> int:
    """63 bits, and never 0."""
    digest = hashlib.sha1(usedforsecurity=False)
    for part in parts:
        digest.update(part)
    return int.from_bytes(digest.digest()[:8]) >> 1 or 1


def stamp_hash(stamp: str) -> int:
    """32 bits, and never 0."""
    return zlib.crc32(stamp.encode()) or 1


def begin(job: Job, task: Task) -> bool:
    """True if the task was begun before, by a worker that crashed, overran or was killed with its whole run."""
    output = job.open_output()
    if not (was_begun := output.stat(job.begun(task)) is not None):
        output.write(job.begun(task), b"{}")
    return was_begun


def run_plain_task(job: Job, task: PlainTask, careful: bool) -> None:
    write_receipt(job, task.name, task.run(job, careful))


def write_receipt(job: Job, name: str, receipt: dict[str, Any]) -> None:
    """A resumed run takes a unit or a spool as done if its `files` are there and it is not `provisional`."""
    job.open_output().write(f"{job.receipts}/{name}.json", json.dumps(receipt, default=vars).encode())


def receipt_names(job: Job, output: Storage) -> set[str]:
    names = (file.name.rpartition("/")[2] for file in output.walk(job.receipts))
    return {name.removesuffix(".json") for name in names if name.endswith(".json")}


def read_receipts(job: Job, output: Storage, names: Sequence[str]) -> list[dict[str, Any]]:
    return list(output.each(lambda name: json.loads(output.read(f"{job.receipts}/{name}.json")), names))
