"""Which paragraphs the rules are unsure of."""

import re
from bisect import bisect_left
from collections.abc import Mapping

from lexchunk.model.stages import Paragraph
from lexchunk.sentences.rules import LIKELY, UNLIKELY
from lexchunk.sentences.splitter import Splitter
from lexchunk.sentences.vocabulary import STARTERS

_CAPITAL_WITH_NO_STOP = re.compile(r"(?<=[a-z]{2}) ++([A-Z][a-z]++) (?=[a-z])")
_NO_PUNCTUATION = re.compile(r"(?<![^.,;:。，、])[^.,;:。，、]{400}")
_FIELD = re.compile(r"\w ++[A-Z]\w++: ++[A-Z\d]")
_OPEN_LINE_END = re.compile(r"[\w)](?<!\band)(?<!\bor) +\Z")


def verdicts_on(paragraph: Paragraph, splitter: Splitter) -> dict[int, int]:
    """The rules' verdicts, where the layout has not settled the matter."""
    breaks = set(paragraph.breaks)
    verdicts = splitter.verdicts(paragraph.text)
    return {at: verdict for at, verdict in verdicts if at not in breaks and not inside_row(paragraph, at)}


def inside_row(paragraph: Paragraph, position: int) -> bool:
    index = bisect_left(paragraph.rows, (position, 0))
    return index > 0 and position < paragraph.rows[index - 1].end_char


def is_unsure(paragraph: Paragraph, verdicts: Mapping[int, int]) -> bool:
    has_doubtful_stop = any(verdict in (UNLIKELY, LIKELY) for verdict in verdicts.values())
    return has_doubtful_stop or _lost_punctuation(paragraph) or _runs_lines_together(paragraph, verdicts)


def _lost_punctuation(paragraph: Paragraph) -> bool:
    """`the motion failed The court went on`, or line after line without so much as a comma."""
    places = [match.start(1) for match in _CAPITAL_WITH_NO_STOP.finditer(paragraph.text) if match[1] in STARTERS]
    places += [match.end() for match in _NO_PUNCTUATION.finditer(paragraph.text)]
    return any(at not in paragraph.breaks and not inside_row(paragraph, at) for at in places)


def _runs_lines_together(paragraph: Paragraph, verdicts: Mapping[int, int]) -> bool:
    """A caption or a form, whose lines have no stops: `Filed: May 8, 1967 Docket: 98 Author: Clark`."""
    text, settled = paragraph.text, {*verdicts, *paragraph.breaks, *(row.start_char for row in paragraph.rows)}
    has_open_join = any(
        at not in settled and not text[at].islower() and _OPEN_LINE_END.search(text, max(0, at - 8), at) is not None
        for at in paragraph.items
    )
    fields = sum(not inside_row(paragraph, field.end()) for field in _FIELD.finditer(text))
    return has_open_join or fields >= 2
