"""Propose, align, check: the attempts on one paragraph, then the hybrid, then the rules."""

import logging
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lexchunk.config import Config
from lexchunk.llm.align import Alignment
from lexchunk.llm.asking import Asker
from lexchunk.llm.client import ContextFull
from lexchunk.llm.cuts import Spans, cuts_between, vote
from lexchunk.llm.sizing import FEEDBACK_TOKENS, Excerpt
from lexchunk.sentences.rules import LIKELY, YES

log = logging.getLogger(__name__)

Verdicts = Mapping[int, int]
"""The rules' verdict on each place where a sentence might start."""

SMALLEST_TO_HALVE = 64
"""Text of fewer tokens that overflows does so because the model rambles, which halving would not mend."""
MOST_HALVINGS = 3


class Outcome(NamedTuple):
    starts: frozenset[int]
    split_by: str


class Refusal(NamedTuple):
    trace: str
    feedback: str
    at: int | None = None
    """The place in the text to show the model."""
    may_vote: bool = False


class Attempts:
    """The work on one paragraph. `name` stands for it in the trace."""

    def __init__(self, asker: Asker, config: Config, name: str) -> None:
        self._asker, self._sizer, self._config, self._name = asker, asker.sizer, config, name

    def split(self, text: str, verdicts: Verdicts) -> Outcome:
        pieces = self._sizer.pieces(text)
        self._trace(
            f"{self._sizer.count(text)} tokens, " + ("whole" if len(pieces) == 1 else f"in {len(pieces)} pieces")
        )
        outcome = self._merge(text, verdicts, pieces, 0)
        self._trace(f"merged {len(outcome.starts) + 1} sentences, split by {outcome.split_by}")
        return outcome

    def _merge(self, text: str, verdicts: Verdicts, pieces: Sequence[Excerpt], halvings: int) -> Outcome:
        starts: set[int] = set()
        ways = set()
        for start, end, owned in pieces:
            inside = {at - start: verdicts[at] for at in range(start + 1, end) if at in verdicts}
            outcome = self._split_piece(text[start:end], inside, halvings)
            starts.update(start + at for at in outcome.starts if start + at in owned)
            # With no shared text, the seam between two pieces is a place that the model never saw.
            starts.update(at for at in (start, end) if at in owned and verdicts.get(at, 0) >= LIKELY)
            ways.add(outcome.split_by)
        return Outcome(frozenset(starts), ways.pop() if len(ways) == 1 else "hybrid")

    def _split_piece(self, text: str, verdicts: Verdicts, halvings: int) -> Outcome:
        voters: list[Spans] = []
        feedback = ""
        for number in range(1, self._config.llm_retries + 2):
            try:
                answer = self._asker.ask(text, feedback)
            except ContextFull:
                answer = None
            if answer is None or (answer.truncated and self._is_long(text)):
                self._trace(f"attempt {number}: overflow")
                if halvings < MOST_HALVINGS and self._sizer.count(text) >= SMALLEST_TO_HALVE:
                    return self._merge(text, verdicts, self._sizer.halves(text), halvings + 1)
                break
            starts, inside_words = cuts_between(text, answer.spans)
            refusal = self._refusal(answer, starts, inside_words, verdicts)
            self._trace(f"attempt {number}: {_progress(answer)}{refusal.trace if refusal else 'accepted'}")
            if refusal is None:
                return Outcome(frozenset(starts), "llm")
            if refusal.may_vote and starts:
                voters.append(answer.spans)
            feedback = self._feedback(text, number, refusal)
        if voters:
            self._trace(f"hybrid: {len(voters)} attempts vote with the rules")
            return Outcome(frozenset(vote(text, voters, verdicts)), "hybrid")
        return Outcome(frozenset(at for at, verdict in verdicts.items() if verdict >= LIKELY), "rules")

    def _is_long(self, text: str) -> bool:
        """Long enough that a faithful reply could have run out of room, had we underestimated its tokens."""
        room = min(self._config.llm_output_tokens, self._config.llm_context_tokens // 2)
        return 3 * self._sizer.reply_tokens(text) > room and self._sizer.count(text) >= SMALLEST_TO_HALVE

    def _refusal(
        self, answer: Alignment, starts: set[int], inside_words: list[int], verdicts: Verdicts
    ) -> Refusal | None:
        found = len(answer.spans)
        if answer.truncated:
            return Refusal("overflow", "it ran on too long. Give the text's sentences once, and stop.")
        if not answer.proposed:
            return Refusal("no proposal", 'it was not JSON of the form {"sentences": [...]}.')
        if found < answer.proposed:
            complaint = f"only {found} of your {answer.proposed} sentences were found in order. Copy the text exactly"
            return Refusal(f"align failed at sentence {found + 1}", complaint, answer.spans[-1][1] if found else 0)
        if answer.similarity < self._config.llm_similarity:
            complaint = f"you changed or left out text at character {answer.first_difference}. Copy it exactly"
            return Refusal("fidelity failed", complaint, answer.first_difference, may_vote=True)
        if inside_words:
            complaint = f"you cut a word in two at character {inside_words[0]}"
            return Refusal("cut inside a word", complaint, inside_words[0], may_vote=True)
        if not starts and (sure := [at for at, verdict in verdicts.items() if verdict == YES]):
            return Refusal("unsplit", f"you did not split the text. A sentence starts at character {sure[0]}", sure[0])
        return None

    def _feedback(self, text: str, number: int, refusal: Refusal) -> str:
        # The number makes each prompt new: at temperature 0 the same prompt would bring the same reply.
        complaint = f"Your reply number {number} was refused: {refusal.feedback}"
        if refusal.at is not None:
            for reach in (40, 20, 8):
                feedback = f"{complaint}, near: {text[max(0, refusal.at - reach) : refusal.at + reach]}"
                if self._sizer.count(feedback) < FEEDBACK_TOKENS:
                    return feedback
        return complaint

    def _trace(self, event: str) -> None:
        log.debug("llm: %s: %s", self._name, event)


def _progress(answer: Alignment) -> str:
    if not answer.proposed:
        return ""
    if len(answer.spans) < answer.proposed:
        return f"proposed {answer.proposed}, "
    return f"proposed {answer.proposed}, aligned {len(answer.spans)}, fidelity {answer.similarity:.3f}, "
