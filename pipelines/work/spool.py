"""A large file that can be read only from its start is copied into bounded pieces, for many workers to chunk."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any

import pyarrow as pa

from lexchunk.model.rows import Failure
from lexchunk.readers import RawRecord
from lexchunk.watchdog import exit_after

from .fetching import Fetcher, Item
from .sandbox import Sandbox, SandboxError
from .tasks import FileFault, FilePiece, Job, ReadState

BLOCK_BYTES = 1 << 20
RECORD_COST = 500
"""A record, however short, takes about as long to chunk as this many bytes."""

_RECORD_FIELDS = [field.name for field in fields(RawRecord)]
_FAILURE_FIELDS = [field.name for field in fields(Failure)]
_TYPES = {"position": pa.int64(), "in_mail": pa.bool_(), "payload": pa.large_binary()}
_SCHEMA = pa.schema(
    [(name, _TYPES.get(name, pa.string())) for name in _RECORD_FIELDS] + [("failure", pa.list_(pa.string()))]
)


@dataclass(frozen=True)
class Spool:
    name: str
    row: int
    """The file's row in the listing."""
    file: FilePiece
    target: int

    @property
    def size(self) -> int:
        return self.file.length

    def run(self, job: Job, careful: bool) -> dict[str, Any]:
        if not careful:
            return self._copy(job)
        with Sandbox(job, self) as sandbox:
            try:
                sandbox.note_trial()
                return sandbox.call(self._copy, timeout=None)
            except SandboxError as error:
                return _receipt([], error.fault())

    def pieces(self, receipt: dict[str, Any]) -> list[FilePiece]:
        if receipt["fault"]:
            state, reason, message = receipt["fault"]
            return [self.file._replace(fault=FileFault(ReadState(state), reason, message))]
        pieces = [self.file._replace(spool=name, offset=at, length=length) for name, at, length in receipt["pieces"]]
        return pieces or [self.file]

    def _copy(self, job: Job) -> dict[str, Any]:
        output, attempt = job.open_output(), os.urandom(4).hex()
        blocks = _Spooler(Fetcher(job).items(self.file), min(self.target, BLOCK_BYTES), job.config.document_timeout)
        pieces: list[tuple[str, int, int]] = []
        while not blocks.ended:
            offset, sink = blocks.length, pa.BufferOutputStream()
            options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
            with pa.ipc.new_stream(sink, _SCHEMA, options=options) as writer:
                while not blocks.ended and blocks.length - offset < self.target:
                    writer.write_batch(blocks.take())
            if blocks.length > offset and blocks.fault is None:
                name = f"{job.files}/{self.name}-{attempt}.{len(pieces)}.arrow"
                output.write(name, sink.getvalue().to_pybytes())
                pieces.append((name, offset, blocks.length - offset))
        return _receipt(pieces, blocks.fault)


def _receipt(pieces: list[tuple[str, int, int]], fault: FileFault | None) -> dict[str, Any]:
    provisional = fault is not None and fault.state == ReadState.MISSED
    return {"pieces": pieces, "fault": fault, "files": [name for name, _, _ in pieces], "provisional": provisional}


class _Spooler:
    """Items, gathered into Arrow batches."""

    def __init__(self, items: Iterator[Item], size: int, deadline: float) -> None:
        self._items, self._size, self._deadline = items, size, deadline
        self.length = 0
        self.ended = False
        self.fault: FileFault | None = None

    def take(self) -> pa.RecordBatch:
        rows, stop = [], self.length + self._size
        of_record, of_failure = attrgetter(*_RECORD_FIELDS), attrgetter(*_FAILURE_FIELDS)
        with exit_after(self._deadline):
            while self.length < stop:
                item = next(self._items, None)
                if item is None or isinstance(item, FileFault):
                    self.ended, self.fault = True, item
                    break
                if isinstance(item, Failure):
                    rows.append((*[None] * len(_RECORD_FIELDS), of_failure(item)))
                else:
                    rows.append((*of_record(item), None))
                    self.length += len(item.payload)
                self.length += RECORD_COST
        return pa.record_batch(list(zip(*rows, strict=True)) or [[]] * len(_SCHEMA), schema=_SCHEMA)
