"""One run at a time on an output."""

from __future__ import annotations

import json
import logging
import os
import socket
import sys
import tempfile
import threading
import time
from contextlib import suppress
from typing import Any

from lexchunk.errors import LexchunkError
from lexchunk.storage import Storage, StorageError
from lexchunk.tables.manifest import STATE

log = logging.getLogger(__name__)

LEASE = f"{STATE}/lock.json"
RENEW_SECONDS, EXPIRE_SECONDS = 30, 300
SETTLE_SECONDS = 0.3
"""Not every store can refuse to overwrite, so we wait for a rival's write to land, and see whose stands."""


class Lock:
    """A lease in the output, renewed while we run, and a witness: a file on this machine that we keep locked.

    The system unlocks the witness when its process dies, so a run on the same machine need not wait for the lease to
    expire. For a local output the witness lies in the output, and is itself the lock.
    """

    def __init__(self, output: Storage, token: str) -> None:
        self._output, self._token = output, token
        self._witness: int | None = None
        self._stop = threading.Event()
        self._renewer = threading.Thread(target=self._keep_renewing, daemon=True)

    def __enter__(self) -> Lock:
        try:
            self._acquire()
        except BaseException:
            self._drop_witness()
            raise
        self._renewer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._renewer.join()
        try:
            with suppress(OSError, StorageError):
                if self._is_ours():
                    self._output.delete([LEASE])
        finally:
            self._drop_witness()

    def check(self) -> None:
        if not self._is_ours():
            raise LexchunkError(f"another run has taken the lock on {self._output.url}: nothing was committed")

    def _acquire(self) -> None:
        path = self._witness_path(self._token)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        self._witness = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        locked = _try_lock(self._witness)
        holder = self._read()
        is_exclusive = self._output.is_local and locked is True
        if locked is False or (holder and not is_exclusive and self._may_be_alive(holder)):
            raise self._busy(holder)
        self._write()
        if not is_exclusive:
            time.sleep(SETTLE_SECONDS)
            if not self._is_ours():
                raise self._busy(self._read())

    def _may_be_alive(self, holder: dict[str, Any]) -> bool:
        with suppress(OSError), open(self._witness_path(str(holder.get("token"))), "rb+") as witness:
            if not self._output.is_local and (locked := _try_lock(witness.fileno())) is not None:
                if locked:
                    os.unlink(witness.name)
                return not locked
        return bool(time.time() - holder.get("renewed", 0) < EXPIRE_SECONDS)

    def _witness_path(self, token: str) -> str:
        if self._output.is_local:
            return self._output.path(f"{STATE}/lock")
        return os.path.join(tempfile.gettempdir(), f"lexchunk-{''.join(filter(str.isalnum, token))}.lock")

    def _drop_witness(self) -> None:
        if self._witness is not None:
            os.close(self._witness)
            self._witness = None
            if not self._output.is_local:
                with suppress(OSError):
                    os.unlink(self._witness_path(self._token))

    def _busy(self, holder: dict[str, Any] | None) -> LexchunkError:
        who = f" (process {holder.get('pid')} on {holder.get('host')})" if holder else ""
        expiry = "" if self._output.is_local else f"; if it has died, its lock expires within {EXPIRE_SECONDS} seconds"
        return LexchunkError(f"another run{who} is writing to {self._output.url}: wait for it to end{expiry}")

    def _keep_renewing(self) -> None:
        while not self._stop.wait(RENEW_SECONDS):
            try:
                if not self._is_ours():
                    return
                self._write()
            except (OSError, StorageError) as error:
                log.warning("cannot renew the lock: %s", error)

    def _is_ours(self) -> bool:
        return (self._read() or {}).get("token") == self._token

    def _read(self) -> dict[str, Any] | None:
        try:
            return dict(json.loads(self._output.read_if_there(LEASE) or b""))
        except (ValueError, TypeError):
            return None

    def _write(self) -> None:
        lease = {"token": self._token, "host": socket.gethostname(), "pid": os.getpid(), "renewed": time.time()}
        self._output.write(LEASE, json.dumps(lease).encode())


def _try_lock(descriptor: int) -> bool | None:
    """None where files can't be locked."""
    if sys.platform == "win32":
        return None
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:
        return None
    return True
