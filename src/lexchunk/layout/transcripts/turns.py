"""Divides a transcript into stretches: each one person's turn, or matter that no one is known to speak."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low

from lexchunk.layout.lines import Line, Sheet
from lexchunk.layout.pages.margins import number_of
from lexchunk.layout.transcripts.speakers import EXAMINER, find_speakers
from lexchunk.model.stages import MarginLine
from lexchunk.text import prose

_CLOSES_RECORD = re.compile(
    r"""(?:[A-Z'’]+\ +){0,3} (?: CERTIFICAT(?:E|ION) | ERRATA | ACKNOWLEDGE?MENT\ OF ) \b (?![^a-z]*[.?,]$)
      | C\ E\ R\ T\ I\ F | (?:STATE|COUNTY)\ OF\b.*\)""",
    re.VERBOSE,
)
"""The reporter's certificate and the errata sheet are spoken by no one."""
_PAGE_NUMBER = re.compile(r"(\d{1,9})\D*$")
"""Of `53`, `II-53` or `53a`."""
_INSET = 3
"""A title stands at least this much further in than a speaker's name."""
_LONGEST_TITLE = 60


@dataclass(slots=True)
class Stretch:
    speaker: str | None
    lines: list[Line]
    after_gap: bool = False
    """Pages are missing above it, as between the excerpts of a deposition."""


def find_stretches(sheets: Sequence[Sheet], margins: Sequence[MarginLine]) -> list[Stretch]:
    lines = [line for sheet in sheets for line in sheet.lines]
    speakers, gaps = find_speakers(lines), set(_after_gaps(sheets, margins))
    names_indent = median_low([lines[index].indent for index in speakers] or [0])
    questions = [index for index, speaker in speakers.items() if index and speaker[0] == "Q"]
    examiners = {index - 1 for index in questions if EXAMINER.match(lines[index - 1].text) and lines[index] not in gaps}
    stretches: list[Stretch] = []
    for index, line in enumerate(lines):
        current = stretches[-1] if stretches else None
        if index - 1 in examiners:
            stretches[-1].lines.append(line)
        elif index in examiners:
            stretches.append(Stretch(speakers[index + 1], [line], line in gaps))
        elif index in speakers or line in gaps or current is None:
            stretches.append(Stretch(speakers.get(index), [line], line in gaps))
        elif current.speaker and _ends_speech(line, lines[index - 1], names_indent):
            stretches.append(Stretch(None, [line]))
        else:
            current.lines.append(line)
    return stretches


def _after_gaps(sheets: Sequence[Sheet], margins: Sequence[MarginLine]) -> Iterator[Line]:
    """The first line of each page that doesn't follow from the one before: by its number, or by the paper."""
    pages = [(sheet, _is_numbered(sheet, margins)) for sheet in sheets if sheet.lines]
    known: tuple[int, int] | None = None  # the last page that had a number: its index, and that number
    for index, (sheet, is_numbered) in enumerate(pages):
        skips = False
        if number := _PAGE_NUMBER.search(sheet.label or ""):
            skips = known is not None and not 0 <= int(number[1]) - known[1] <= index - known[0]
            known = index, int(number[1])
        if skips or (index and pages[index - 1][1] != is_numbered):
            yield sheet.lines[0]


def _is_numbered(sheet: Sheet, margins: Sequence[MarginLine]) -> bool:
    return any(number_of(line, margins) for line in sheet.lines)


def _ends_speech(line: Line, above: Line, names_indent: int) -> bool:
    """A title such as `CROSS-EXAMINATION`, centred and in capitals, under a finished sentence."""
    text = line.text
    if (
        not text[0].isupper()
        or not text[:8].isupper()
        or not (prose.ends_closed(above.text) or above.text[-1] in "-*)]")
    ):
        return False
    if _CLOSES_RECORD.match(text) or EXAMINER.match(text):
        return True
    if not text.isupper() or len(text) > _LONGEST_TITLE or prose.ends_closed(text) or text[-1] in "-—":
        return False
    return line.indent >= names_indent + _INSET or not above.text.isupper()
