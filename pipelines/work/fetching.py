"""From a piece of a file to its raw records."""

import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO

import pyarrow as pa

from lexchunk.errors import unforeseen
from lexchunk.model.rows import Failure
from lexchunk.readers import Part, RawRecord, UnreadableError, read_records
from lexchunk.storage import Storage, StorageError, StoreDown

from .tasks import FileFault, FilePiece, Job, ReadState

Item = RawRecord | Failure | FileFault
"""A `FileFault` comes last, and voids what came before it."""

PREFETCH_BYTES = 1 << 20
CHANGED = FileFault(
    ReadState.MISSED, "changed_while_reading", "the file changed during the run: the next run will read it"
)


class Fetcher:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._roots: dict[int, Storage] = {}

    def url(self, piece: FilePiece) -> str:
        return self._root(piece).url_of(piece.name)

    def each(self, pieces: Sequence[FilePiece]) -> Iterator[Iterator[Item]]:
        """Each piece's items. Small remote files are fetched ahead, as each costs a round trip or two."""
        remote = next((self._root(piece) for piece in pieces if not self._root(piece).is_local), None)
        if remote is None or len(pieces) == 1:
            return map(self.items, pieces)
        return map(self.items, pieces, remote.each(self._prefetch, pieces))

    def items(self, piece: FilePiece, fetched: bytes | None = None) -> Iterator[Item]:
        if piece.fault is not None:
            yield piece.fault
            return
        if piece.spool is not None:
            yield from _read_spooled(self._job.open_output(), piece.spool)
            return
        fault = None
        try:
            with self._open(piece, fetched) as stream:
                part = None if piece.part is None else Part(*piece.part)
                yield from read_records(stream, self.url(piece), piece.name, self._job.config, part)
        except UnreadableError as error:
            fault = FileFault(ReadState.UNREADABLE, error.reason, error.message)
        except (OSError, StorageError, MemoryError) as error:
            yield _missed(error)
            return
        except Exception as error:
            fault = FileFault(ReadState.UNREADABLE, *unforeseen(error, "file"))
        try:
            fault = fault if fetched is not None or self._is_unchanged(piece) else CHANGED
        except (OSError, StorageError) as error:
            fault = _missed(error)
        if fault is not None:
            yield fault

    def _root(self, piece: FilePiece) -> Storage:
        if piece.root not in self._roots:
            self._roots[piece.root] = self._job.open_root(piece.root)
        return self._roots[piece.root]

    def _open(self, piece: FilePiece, fetched: bytes | None) -> BinaryIO:
        return self._root(piece).open(piece.name) if fetched is None else io.BytesIO(fetched)

    def _is_unchanged(self, piece: FilePiece) -> bool:
        now = self._root(piece).stat(piece.name)
        return now is not None and now.stamp == piece.stamp

    def _prefetch(self, piece: FilePiece) -> bytes | None:
        """None leaves the file, and any fault, to `items`."""
        if 0 < piece.size <= PREFETCH_BYTES:
            with suppress(OSError, StorageError, MemoryError):
                data = self._root(piece).read(piece.name)
                return data if self._is_unchanged(piece) else None
        return None


def _read_spooled(output: Storage, name: str) -> Iterator[RawRecord | Failure]:
    with output.open(name) as stream:
        for batch in pa.ipc.open_stream(stream, options=pa.ipc.IpcReadOptions(use_threads=False)):
            for *record, failure in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                yield RawRecord(*record) if failure is None else Failure(*failure)


def _missed(error: Exception) -> FileFault:
    """An outage is no fault of the file's: it ends the task, and so the run."""
    if isinstance(error, StoreDown):
        raise error
    if isinstance(error, MemoryError):
        return FileFault(ReadState.MISSED, *unforeseen(error, "file"))
    cause = "it is gone" if isinstance(error, FileNotFoundError) else getattr(error, "strerror", None) or str(error)
    return FileFault(ReadState.MISSED, "unreadable", f"cannot read the file ({cause}): the next run will try again")
