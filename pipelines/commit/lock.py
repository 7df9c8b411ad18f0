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

LEASES = f"{STATE}/leases"
RENEW_SECONDS, EXPIRE_SECONDS = 30, 300
POLL_SECONDS, MOST_POLLS = 0.5, 20


class Lock:
    """A lease in the output, renewed while we run, and a witness: a file on this machine that we keep locked.

    Each run writes a lease under its own name, and only then looks for others. Of two runs, the one whose write lands
    last must see the other, however slow either write is. So the store needs no conditional writes.

    The system unlocks the witness when its process dies, so a run on the same machine need not wait for the lease to
    expire. For a local output the witness lies in the output, and is itself the lock.
    """

    def __init__(self, output: Storage, token: str) -> None:
        self._output, self._token, self._name = output, token, f"{LEASES}/{token}.json"
        self._witness: int | None = None
        self._stop = threading.Event()
        self._renewer = threading.Thread(target=self._keep_renewing, daemon=True)

    def __enter__(self) -> Lock:
        try:
            self._acquire()
        except BaseException:
            self._release()
            raise
        self._renewer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._renewer.join()
        self._release()

    def check(self) -> None:
        leases = self._leases()
        if leases.pop(self._name, None) is None or any(lease["is_held"] for lease in leases.values()):
            raise LexchunkError(f"another run has taken the lock on {self._output.url}: nothing was committed")

    def _acquire(self) -> None:
        path = self._witness_path(self._token)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        self._witness = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        if (locked := _try_lock(self._witness)) is False:
            raise self._busy(next(iter(self._leases().values()), None))
        if locked and self._output.is_local:
            self._output.clear(LEASES)
        else:
            self._contend()
        self._write(is_held=True)

    def _contend(self) -> None:
        """Of runs that start together, the lowest token waits for the others to go."""
        self._write(is_held=False)
        for _ in range(MOST_POLLS):
            others = {name: lease for name, lease in self._leases().items() if name != self._name}
            rivals = [lease for lease in others.values() if self._may_be_alive(lease)]
            self._output.delete(name for name, lease in others.items() if lease not in rivals)
            if not rivals:
                return
            if any(rival["is_held"] or rival["token"] < self._token for rival in rivals):
                break
            time.sleep(POLL_SECONDS)
        raise self._busy(rivals[0])

    def _may_be_alive(self, lease: dict[str, Any]) -> bool:
        with suppress(OSError), open(self._witness_path(lease["token"]), "rb+") as witness:
            if not self._output.is_local and (locked := _try_lock(witness.fileno())) is not None:
                if locked:
                    os.unlink(witness.name)
                return not locked
        return bool(time.time() - lease["renewed"] < EXPIRE_SECONDS)

    def _witness_path(self, token: str) -> str:
        if self._output.is_local:
            return self._output.path(f"{STATE}/lock")
        return os.path.join(tempfile.gettempdir(), f"lexchunk-{''.join(filter(str.isalnum, token))}.lock")

    def _release(self) -> None:
        try:
            with suppress(OSError, StorageError):
                self._output.delete([self._name])
        finally:
            if self._witness is not None:
                os.close(self._witness)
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
                self.check()
                self._write(is_held=True)
            except (OSError, StorageError) as error:
                log.warning("cannot renew the lock: %s", error)
            except LexchunkError:
                return

    def _leases(self) -> dict[str, dict[str, Any]]:
        """One that is damaged counts as expired."""
        leases = {}
        for name in (file.name for file in self._output.walk(LEASES) if file.name.endswith(".json")):
            leases[name] = {"token": "", "renewed": 0, "is_held": False}
            with suppress(ValueError, TypeError):
                leases[name].update(json.loads(self._output.read_if_there(name) or b""))
        return leases

    def _write(self, *, is_held: bool) -> None:
        lease = {"token": self._token, "host": socket.gethostname(), "pid": os.getpid(), "renewed": time.time()}
        self._output.write(self._name, json.dumps({**lease, "is_held": is_held}).encode())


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
