"""What the workers of a job share through its output: the answers so far, and the token budget."""

import hashlib
import json
import threading
import time
import uuid
from contextlib import suppress

from lexchunk.llm.align import Alignment
from lexchunk.llm.client import Unavailable
from lexchunk.llm.prompt import Messages
from lexchunk.storage import Storage

ANSWER_FORMAT = 1
"""Raise it when `align` would make something else of the same reply."""


class OverBudget(Unavailable):
    """The run may spend no more tokens."""


class AnswerCache:
    """One small file for each request that was answered. With no storage, it keeps nothing."""

    def __init__(self, storage: Storage | None, model: str | None) -> None:
        self._storage, self._model = storage, model

    def get(self, messages: Messages, limit: int) -> Alignment | None:
        data = self._storage and self._storage.read_if_there(self._name(messages))
        try:
            stored = json.loads(data or b"")
            answer = Alignment(**stored["answer"])
            is_sound = all(0 <= start < end <= len(messages[-1]["content"]) for start, end in answer.spans)
            # A reply that was cut short is worth asking for again once there is more room for it.
            return answer if is_sound and not (answer.truncated and limit > stored["limit"]) else None
        except (ValueError, LookupError, TypeError):
            return None

    def put(self, messages: Messages, limit: int, answer: Alignment) -> Alignment:
        """Return the answer that a re-run will find, which is another worker's if it asked the same first."""
        if self._storage is None:
            return answer
        if (earlier := self.get(messages, limit)) is not None:
            return earlier
        with suppress(FileNotFoundError):  # that worker is writing the same file this very moment
            self._storage.write(self._name(messages), json.dumps({"limit": limit, "answer": answer._asdict()}).encode())
        return answer

    def _name(self, messages: Messages) -> str:
        key = hashlib.sha256(json.dumps([ANSWER_FORMAT, self._model, messages]).encode()).hexdigest()
        return f"answers/{key[:2]}/{key[2:40]}.json"


class Budget:
    """Tokens are set aside before a request, and what it did not use is put back after.

    Workers draw on the job's budget through a ledger of empty files, each named for an amount. A worker writes its
    claim and then adds up the ledger, so of two that overdraw at once, at least one sees it and withdraws.
    """

    def __init__(self, total: int | None, storage: Storage | None, run_token: str, share: int) -> None:
        self._total, self._storage = total, storage
        self._folder = f"budget/{hashlib.sha256(run_token.encode()).hexdigest()[:16]}"
        self._usual_claim = (total or 0) // (20 * share)
        self._balance = 0 if storage else total or 0
        self._in_flight = 0
        self._next_look = 0.0
        self._changed = threading.Condition()

    def reserve(self, least: int, most: int) -> int:
        """Set aside as much as there is between the two amounts."""
        if self._total is None:
            return most
        with self._changed:
            while True:
                if self._balance < most:
                    self._claim(most - self._balance)
                if self._balance >= most or not self._in_flight:
                    break
                self._changed.wait()
            if self._balance < least:
                raise OverBudget(f"llm_budget, {self._total} tokens, is spent")
            reserved = min(most, self._balance)
            self._balance -= reserved
            self._in_flight += 1
            return reserved

    def settle(self, reserved: int, spent: int) -> None:
        if self._total is not None:
            with self._changed:
                self._balance += reserved - spent
                self._in_flight -= 1
                self._changed.notify_all()

    def close(self) -> None:
        """Hand back what is left, for the workers that come after."""
        if self._storage is not None and self._balance:
            self._record(self._storage, -self._balance)
            self._balance = 0

    def _claim(self, needed: int) -> None:
        if self._storage is None or self._total is None or time.monotonic() < self._next_look:
            return
        amount = min(max(needed, self._usual_claim), self._total - self._drawn(self._storage))
        if amount > 0:
            self._record(self._storage, amount)
            if (excess := min(amount, self._drawn(self._storage) - self._total)) > 0:
                self._record(self._storage, -excess)
                amount -= excess
            self._balance += amount
        if amount < needed:  # others may hand some back, but not so often that each paragraph need look
            self._next_look = time.monotonic() + 1

    def _record(self, storage: Storage, amount: int) -> None:
        storage.write(f"{self._folder}/{uuid.uuid4().hex}_{amount}.tokens", b"")

    def _drawn(self, storage: Storage) -> int:
        names = (file.name for file in storage.walk(self._folder) if file.name.endswith(".tokens"))
        return sum(int(name.removesuffix(".tokens").rpartition("_")[2]) for name in names)
