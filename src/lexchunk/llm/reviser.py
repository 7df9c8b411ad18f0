"""Revises the rules' sentence boundaries with a model's."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from lexchunk.config import Config
from lexchunk.llm.asking import Asker
from lexchunk.llm.attempts import Attempts, Outcome, Verdicts
from lexchunk.llm.client import Unavailable
from lexchunk.llm.prompt import messages_for
from lexchunk.llm.scope import inside_row, is_unsure, verdicts_on
from lexchunk.llm.sizing import Sizer
from lexchunk.llm.state import ANSWER_FORMAT, OverBudget
from lexchunk.model.stages import Split
from lexchunk.sentences.splitter import splitter_for
from lexchunk.tokens import token_counter

log = logging.getLogger(__name__)

_COUNT_OF = {"llm": "llm_accepted", "hybrid": "llm_hybrid", "rules": "llm_refused"}
_Answer = Future[Outcome]


class Reviser:
    """One of `share` that run at once and divide the job's concurrency and rate between them.

    `state_url` is a folder for the answer cache and for the budget of the run that `run_token` names.
    """

    def __init__(self, config: Config, state_url: str | None = None, run_token: str = "", share: int = 1) -> None:
        self._config = config
        self._asker = Asker(config, state_url, run_token, share)
        self._threads = ThreadPoolExecutor(max(1, config.llm_concurrency // share), "lexchunk-llm")
        self._warned: set[type] = set()

    def revise(self, document: Split) -> Split:
        return self.revise_many([document])[0]

    def revise_many(self, documents: Sequence[Split]) -> list[Split]:
        """As `revise`, keeping the server busy across documents that each have only a paragraph or two to send."""
        asked: dict[tuple[str, tuple[tuple[int, int], ...]], _Answer] = {}
        plans: list[dict[int, _Answer]] = []
        for document in documents:
            plans.append({})
            for index, verdicts in _in_scope(document, self._config):
                text = document.paragraphs[index].text
                question = (text, tuple(verdicts.items()))
                if question not in asked:
                    attempts = Attempts(self._asker, self._config, f"{document.frame.source.doc_id} paragraph {index}")
                    asked[question] = self._threads.submit(attempts.split, text, verdicts)
                plans[-1][index] = asked[question]
        return [self._apply(document, plan) for document, plan in zip(documents, plans, strict=True)]

    def take_counts(self) -> Counter[str]:
        """The counts since the last call. `llm_failed` is the paragraphs to try again on the next run."""
        return self._asker.tally.take()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._asker.close()

    def _apply(self, document: Split, plan: dict[int, _Answer]) -> Split:
        starts, split_by = list(document.starts), list(document.split_by)
        for index, answer in plan.items():
            try:
                outcome = answer.result()
            except Unavailable as error:
                self._asker.tally.add(
                    llm_paragraphs=1, llm_failed=1, llm_over_budget=int(isinstance(error, OverBudget))
                )
                self._warn(error)
                continue
            self._asker.tally.add(llm_paragraphs=1, **{_COUNT_OF[outcome.split_by]: 1})
            if outcome.split_by != "rules":
                paragraph = document.paragraphs[index]
                allowed = (at for at in outcome.starts if not inside_row(paragraph, at))
                starts[index], split_by[index] = sorted({0, *paragraph.breaks, *allowed}), outcome.split_by
        return replace(document, starts=starts, split_by=split_by)

    def _warn(self, error: Unavailable) -> None:
        if type(error) not in self._warned:
            self._warned.add(type(error))
            log.warning("keeping the rules' sentences where the model gives no answer: %s", error)


def estimate(document: Split, config: Config) -> Counter[str]:
    """What revising `document` costs if nothing is cached and every first reply is accepted."""
    sizer = Sizer(config)
    counts: Counter[str] = Counter()
    for index, _ in _in_scope(document, config):
        text = document.paragraphs[index].text
        counts["llm_paragraphs"] += 1
        for start, end, _owned in sizer.pieces(text):
            counts["llm_requests"] += 1
            counts["llm_prompt_tokens"] += sizer.prompt_tokens(messages_for(text[start:end]))
            counts["llm_completion_tokens"] += sizer.reply_tokens(text[start:end])
    return counts


def fingerprint(config: Config) -> str:
    """Changes with whatever decides the model's boundaries and is not in the settings' values."""
    tokenizer = config.llm_tokenizer and token_counter(config.llm_tokenizer).fingerprint
    identity = [ANSWER_FORMAT, config.llm_model, messages_for(""), tokenizer]
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()


def _in_scope(document: Split, config: Config) -> Iterator[tuple[int, Verdicts]]:
    splitter = splitter_for(config.abbreviations, document.language)
    for index, paragraph in enumerate(document.paragraphs):
        verdicts = verdicts_on(paragraph, splitter)
        if config.llm_scope == "all" or is_unsure(paragraph, verdicts):
            yield index, verdicts
