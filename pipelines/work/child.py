"""A Python subprocess that exchanges pickled messages with its parent, and dies with it.

`multiprocessing` won't do: a Dask worker may not have such children, and a pool can't tell which task killed one.
"""

from __future__ import annotations

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import IO, Any

ENDED = ("ended", None)
_BOOT = f"import json, sys; sys.path[:] = json.loads(sys.argv[2]); from {__name__} import serve; serve()"
# Each worker is one core's worth. Thread pools would only add start-up time and memory.
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL")}
_ONE_THREAD |= {"VECLIB_MAXIMUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


class Child:
    """Runs `main(Parent)` of the given module. `deliver` gets each message, then `ENDED`, on another thread."""

    def __init__(self, module: str, deliver: Callable[[Child, tuple[str, Any]], None]) -> None:
        command = [sys.executable, "-P", "-c", _BOOT, module, json.dumps(sys.path)]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | _ONE_THREAD
        )
        assert self._process.stdin and self._process.stdout
        self._pipe = self._process.stdin
        arguments = (self._process.stdout, lambda message: deliver(self, message))
        threading.Thread(target=_relay, args=arguments, daemon=True).start()

    def send(self, kind: str, content: Any = None) -> None:
        with suppress(OSError):  # it has died, which `deliver` will be told
            self._pipe.write(pickle.dumps((kind, content), pickle.HIGHEST_PROTOCOL))
            self._pipe.flush()

    def kill(self) -> int:
        """Gives the exit status, which is the child's own if it had already ended."""
        self._process.kill()
        with suppress(OSError):
            self._pipe.close()
        return self._process.wait()


class Parent:
    """The child's end."""

    def __init__(self) -> None:
        self._pipe = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # a library's stray print must not end up among the messages
        self._inbox: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        messages = os.fdopen(os.dup(0), "rb")
        # On Windows, loading a library such as NumPy hangs while a thread is blocked reading the standard input.
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        threading.Thread(target=_relay, args=(messages, self._arrived), daemon=True).start()

    def send(self, kind: str, content: Any = None) -> None:
        try:
            self._pipe.write(pickle.dumps((kind, content), pickle.HIGHEST_PROTOCOL))
            self._pipe.flush()
        except BrokenPipeError:
            os._exit(0)

    def receive(self) -> tuple[str, Any]:
        return self._inbox.get()

    def _arrived(self, message: tuple[str, Any]) -> None:
        if message is ENDED:
            os._exit(0)
        self._inbox.put(message)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    try:
        module = import_module(sys.argv[1])  # before the relay starts to unpickle, which imports too
        module.main(Parent())
    except Exception:
        traceback.print_exc()
    os._exit(70)  # a child is meant to serve until its parent ends it


def describe_exit(status: int) -> str:
    """The watchdog exits with 1."""
    if status < 0:
        return f"was ended by {signal.Signals(-status).name}"
    return "ran out of time" if status == 1 else f"exited with status {status}"


def _relay(pipe: IO[bytes], deliver: Callable[[tuple[str, Any]], None]) -> None:
    try:
        with pipe, suppress(EOFError, pickle.UnpicklingError):
            while True:
                deliver(pickle.load(pipe))
    finally:
        deliver(ENDED)
