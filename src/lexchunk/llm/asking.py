"""One question to the model: through the cache and the budget, and counted."""

import threading
from collections import Counter
from contextlib import suppress

from lexchunk.config import Config
from lexchunk.llm.align import Alignment, align
from lexchunk.llm.client import Client, Completion, ContextFull
from lexchunk.llm.prompt import Messages, messages_for, read_sentences
from lexchunk.llm.sizing import Sizer
from lexchunk.llm.state import AnswerCache, Budget, OverBudget
from lexchunk.storage import open_storage

HEADROOM = 2
"""Dense citations take up to twice the tokens that we estimate."""


class Tally:
    """Counts that several threads add to."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._lock = threading.Lock()

    def add(self, **amounts: int) -> None:
        with self._lock:
            self._counts.update(amounts)

    def take(self) -> Counter[str]:
        with self._lock:
            counts, self._counts = self._counts, Counter()
        return +counts


class Asker:
    def __init__(self, config: Config, state_url: str | None, run_token: str, share: int) -> None:
        storage = open_storage(state_url, config.storage_options) if state_url is not None else None
        self.sizer = Sizer(config)
        self.tally = Tally()
        self._client = Client(config, run_token, share)
        self._cache = AnswerCache(storage, config.llm_model)
        self._budget = Budget(config.llm_budget, storage, run_token, share)

    def ask(self, text: str, feedback: str) -> Alignment:
        """Raises `Unavailable` when there is no answer, and `ContextFull` when the server finds `text` too long."""
        messages = messages_for(text, feedback)
        limit = self.sizer.output_limit(messages)
        if (answer := self._cache.get(messages, limit)) is not None:
            self.tally.add(llm_cached=1)
            return answer
        return self._cache.put(messages, limit, self._request(text, messages, limit))

    def close(self) -> None:
        self._client.close()
        self._budget.close()

    def _request(self, text: str, messages: Messages, most: int) -> Alignment:
        """Hosts count the output limit against the rate, so we first ask only for what the text needs.

        A model that thinks before it answers needs more, and gets the full limit. Later requests allow for that.
        """
        needed = self.sizer.reply_tokens(text)
        first = min(most, HEADROOM * (needed + self._client.thinking_tokens))
        completion = self._complete(messages, first, needed)
        if completion.truncated and first < most:
            with suppress(ContextFull):
                completion = self._complete(messages, most, first + 1)
                if not completion.truncated:
                    self._client.note_thinking((completion.completion_tokens or most) - needed)
        return Alignment(truncated=True) if completion.truncated else align(text, read_sentences(completion.text))

    def _complete(self, messages: Messages, limit: int, least: int) -> Completion:
        """The budget may lower the output limit as far as `least`."""
        self._client.check_awake()
        prompt = self.sizer.prompt_tokens(messages)
        reserved = self._budget.reserve(prompt + min(limit, least), prompt + limit)
        spent = 0
        try:
            completion = self._client.complete(messages, reserved - prompt)
            read = completion.prompt_tokens or prompt
            written = completion.completion_tokens or self.sizer.count(completion.text)
            spent = read + written
        finally:
            self._budget.settle(reserved, spent)
        self.tally.add(llm_requests=1, llm_prompt_tokens=read, llm_completion_tokens=written)
        if completion.truncated and reserved < prompt + limit:
            raise OverBudget("llm_budget ran out in mid-reply")
        return completion
