"""Which paragraphs go to the model."""

from __future__ import annotations

from bisect import bisect_left

from lexchunk.sentences.rules import LIKELY, UNLIKELY
from lexchunk.sentences.splitter import Splitter
from lexchunk.stages.records import Paragraph

RUN_ON = 900


def verdicts_on(paragraph: Paragraph, splitter: Splitter) -> dict[int, int]:
    """The rules' verdicts, where the layout has not settled the matter."""
    breaks = set(paragraph.breaks)
    return {
        at: verdict
        for at, verdict in splitter.verdicts(paragraph.text)
        if at not in breaks and not inside_row(paragraph, at)
    }


def inside_row(paragraph: Paragraph, position: int) -> bool:
    index = bisect_left(paragraph.rows, (position, 0))
    return index > 0 and position < paragraph.rows[index - 1].end_char


def is_unsure(paragraph: Paragraph, verdicts: dict[int, int]) -> bool:
    return any(verdict in (UNLIKELY, LIKELY) for verdict in verdicts.values())
