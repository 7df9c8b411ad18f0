"""Transcripts: which parts open a turn, and which turns answer a question."""

from bisect import bisect_right
from collections.abc import Sequence

from lexchunk.model.stages import Turn
from lexchunk.stages.parts import Part

_ASKERS = frozenset(["Q", "QUESTION"])
_WITNESSES = frozenset(["A", "ANSWER", "THE WITNESS", "THE DEPONENT"])
_MOST_INTERRUPTIONS = 4
"""How many turns may come between a question and its answer: `MR. COLE: Objection.` `THE COURT: Overruled.`"""


def mark_turns(parts: Sequence[Part], turns: Sequence[Turn], min_chars: int) -> dict[int, Part | None]:
    """Set `opens_turn` and `is_reply`. Gives, for the offset of each turn, the question that it answers, if any."""
    starts = [turn.start for turn in turns]
    questions: dict[int, Part | None] = {}
    question: Part | None = None
    waiting: list[Part] = []
    previous: Part | None = None
    current = 0
    for part in parts:
        if part.paragraph.place.role != "body":
            break
        if previous and previous.paragraph.place != part.paragraph.place:  # as where an excerpt leaves pages out
            question = previous = None
        start = part.paragraph.origins[0]
        if (number := bisect_right(starts, start)) != current:
            current, speaker = number, (turns[number - 1].speaker or "").upper()
            part.opens_turn, questions[start] = True, None
            if speaker in _ASKERS:
                question, waiting = part, []
            elif question and speaker in _WITNESSES:
                for reply in (*waiting, part):
                    reply.is_reply = True
                questions[start], question = question, None
            elif question and len(waiting) < _MOST_INTERRUPTIONS:
                waiting.append(part)
            else:
                question = None
                if speaker and previous and previous.paragraph.text.endswith("?"):
                    questions[start], part.is_reply = previous, part.size < min_chars
        elif question is previous and question is not None:
            question = part  # a question of several paragraphs is put in its last
        previous = part
    return questions
