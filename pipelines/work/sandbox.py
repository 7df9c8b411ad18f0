"""After a crash or an overrun, a unit's files and documents are each tried first in a process that can be killed."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from queue import SimpleQueue
from typing import Any, Self, TypeVar

from lexchunk.documents import parse_safely
from lexchunk.errors import LexchunkError
from lexchunk.model.rows import Failure
from lexchunk.model.source import SourceDocument
from lexchunk.readers import RawRecord
from lexchunk.watchdog import exit_after

from .child import ENDED, Child, Parent, describe_exit
from .fetching import Fetcher
from .tasks import FileFault, FilePiece, Job, ReadState, Task, short_hash

T = TypeVar("T")

MOST_KILLS = 2
"""A run may be killed for any reason, but hardly twice at one document that is not to blame."""


class SandboxError(Exception):
    def __init__(self, status: int | None, timeout: float) -> None:
        """With no `status`, it took the whole run with it."""
        self.reason = "timeout" if status == 1 else "crashed"
        if status is None:
            self.message = "the whole run was killed twice while working on it: give it more memory, and pass --full"
        elif status == 1:
            self.message = f"it took over {timeout:g} seconds: raise --document-timeout to try it again"
        else:
            self.message = f"the process working on it {describe_exit(status)}"

    def fault(self) -> FileFault:
        state = ReadState.MISSED if self.reason == "timeout" else ReadState.UNREADABLE
        return FileFault(state, self.reason, self.message)


class Sandbox:
    """Kubernetes kills every process of a container that runs out of memory. So each trial is first noted in the
    staging, where the next run finds what the last was working on.
    """

    def __init__(self, job: Job, task: Task) -> None:
        self._output, self._note = job.open_output(), job.begun(task)
        self._kills: dict[str, int] = json.loads(self._output.read_if_there(self._note) or "{}")
        self._job = replace(job, config=replace(job.config, llm_url=None, llm_model=None))
        self._child: Child | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def note_trial(self, *identity: object) -> None:
        """The note stands until the next, as the worker itself goes on to work on what has passed."""
        kills = self._kills.get(key := str(short_hash(repr(identity).encode())), 0)
        if kills >= MOST_KILLS:
            raise SandboxError(None, 0)
        self._output.write(self._note, json.dumps({**self._kills, key: kills + 1}).encode())

    def check_piece(self, piece: FilePiece) -> FileFault | None:
        try:
            self.note_trial(piece.root, piece.name)
            self.call(_scan, piece, timeout=None)
        except SandboxError as error:
            return error.fault()
        return None

    def parse(self, raw: RawRecord) -> SourceDocument | Failure:
        """The document, if it also gets through the stages."""
        doc_id, timeout = raw.known_id, self._job.config.document_timeout
        try:
            self.note_trial(raw.source, raw.position)
            document = self.call(_parse, raw, timeout=timeout)
            if isinstance(document, SourceDocument):
                doc_id = document.doc_id
                self.call(_try_stages, document, timeout=timeout)
        except SandboxError as error:
            return Failure(raw.source, raw.locator, doc_id, error.reason, error.message)
        return document

    def call(self, function: Callable[..., T], *arguments: Any, timeout: float | None) -> T:
        """`function(job, *arguments)`."""
        child = self._child or self._start()
        child.send("call", (function, arguments, timeout))
        kind, result = self._replies.get()
        if kind == "ended":
            raise SandboxError(self._stop(), self._job.config.document_timeout)
        if kind == "error":
            raise LexchunkError(result)
        return result  # type: ignore[no-any-return]

    def _start(self) -> Child:
        replies: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        self._replies, self._child = replies, Child(__name__, lambda _, message: replies.put(message))
        self._child.send("job", self._job)
        if replies.get() is ENDED:
            raise LexchunkError(f"a subprocess could not start (exit status {self._stop()})")
        return self._child

    def _stop(self) -> int:
        child, self._child = self._child, None
        return 0 if child is None else child.kill()


def main(parent: Parent) -> None:
    _, job = parent.receive()
    _try_stages(job, SourceDocument("warm-up", "Imports and tokenizers load now, on no document's time."))
    parent.send("ready")
    while True:
        _, (function, arguments, timeout) = parent.receive()
        try:
            with exit_after(timeout):
                result = function(job, *arguments)
            parent.send("result", result)
        except Exception as error:
            parent.send("error", str(error))


def _parse(job: Job, raw: RawRecord) -> SourceDocument | Failure:
    return parse_safely(raw, job.config)


def _scan(job: Job, piece: FilePiece) -> None:
    items = Fetcher(job).items(piece)
    while True:
        with exit_after(job.config.document_timeout):
            if next(items, None) is None:
                return


def _try_stages(job: Job, document: SourceDocument) -> None:
    from lexchunk.chunking import chunk_document  # the driver imports this module, and needs no stage

    with suppress(Exception):  # the stage's own DoFn will record it
        chunk_document(document, job.config)
