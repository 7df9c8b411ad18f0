"""Objects too large for Beam's graph or its shuffle wait in the staging folder, and a small ticket stands for each."""

import hashlib
import os
import pickle
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from lexchunk.errors import LexchunkError
from lexchunk.storage import Storage


@dataclass(frozen=True, slots=True)
class Ticket:
    """Where a pickled object lies. The hash travels through Beam, so a worker unpickles only what we wrote."""

    file: str
    start: int
    end: int
    sha256: bytes

    def redeem(self, output: Storage) -> Any:
        data = output.read(self.file, self.start, self.end)
        if hashlib.sha256(data).digest() != self.sha256:
            raise LexchunkError(f"{output.url_of(self.file)} was altered during the run")
        return pickle.loads(data)


def issue_tickets(output: Storage, folder: str, objects: Iterable[object]) -> list[Ticket]:
    """Writes the objects to one new file."""
    name, data, tickets = f"{folder}/{os.urandom(8).hex()}", bytearray(), []
    for pickled in map(pickle.dumps, objects):
        tickets.append(Ticket(name, len(data), len(data) + len(pickled), hashlib.sha256(pickled).digest()))
        data += pickled
    output.write(name, bytes(data))
    return tickets
