"""The numbers down the margin of pleading paper and transcripts."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lexchunk.layout.lines import Line, Sheet, without
from lexchunk.model.stages import Cut
from lexchunk.text import prose

_THREE_IN_A_ROW = re.compile(r"\n[ \t]*3(?!\S).*\n(?:.*\n){0,5}?[ \t]*4(?!\S).*\n(?:.*\n){0,5}?[ \t]*5(?!\S)")
_NUMBER = re.compile(r"[1-9]\d?(?!\S)")
_CONVINCING_RUN = 6
_MOST_UNNUMBERED = 12
"""A single-spaced quotation has lines between the numbered ones."""


def strip_line_numbers(sheets: Sequence[Sheet], text: str) -> list[Cut]:
    if not _THREE_IN_A_ROW.search(text):
        return []
    runs = [(sheet, run) for sheet in sheets for run in _runs(sheet.lines)]
    convincing = [run for _, run in runs if _numbers_lines(run)]
    if not convincing:
        return []
    margin = max(line.indent for run in convincing for line in run)
    cuts = []
    for sheet, run in runs:
        # Once the paper is known to be numbered, a last page with two lines is numbered too.
        in_margin = run[0].indent <= margin and (len(run) > 1 or run[0] in sheet.lines[:4])
        if _numbers_lines(run) or (
            in_margin and sheet.number and (run[0] in sheet.lines[:4] or _are_adjacent(run, sheet))
        ):
            cuts += [line.drop_prefix(len(line.text.split(None, 1)[0]), "line_number") for line in run]
    for sheet in sheets:
        sheet.lines = without(sheet.lines, set())
    return cuts


def _are_adjacent(run: Sequence[Line], sheet: Sheet) -> bool:
    """Footnotes may have a count of their own. Their labels would have a note's other lines between them."""
    in_a_row = sheet.lines.index(run[-1]) - sheet.lines.index(run[0]) == len(run) - 1
    return in_a_row and any(not prose.ends_closed(line.text) for line in run)


def _runs(lines: Sequence[Line]) -> list[list[Line]]:
    """Lines that start 1, 2, 3… in about the same column."""
    runs: list[list[Line]] = []
    last = last_index = 0
    for index, line in enumerate(lines):
        if not (match := _NUMBER.match(line.text)):
            continue
        number = int(match[0])
        near = runs and index - last_index <= _MOST_UNNUMBERED and abs(line.indent - runs[-1][-1].indent) <= 3
        if near and 0 < number - last <= (2 if len(runs[-1]) > 2 else 1):
            runs[-1].append(line)
        elif number == 1 and (not near or last > 2 or last == 1):
            runs.append([line])
        else:
            continue
        last, last_index = number, index
    return runs


def _numbers_lines(run: Sequence[Line]) -> bool:
    """Numbered lines break in mid-sentence or are empty, as numbered clauses and footnotes don't."""
    rests = [line.text.lstrip("0123456789").lstrip() for line in run]
    telling = sum(not rest or rest[0].islower() or rest[:2] in ("Q.", "A.", "Q ") for rest in rests)
    in_one_stretch = run[-1].start - run[0].start < 200 * len(run)
    has_text = any(rests[1:]) or len(run) > 20
    return len(run) >= _CONVINCING_RUN and 5 * telling >= len(run) and in_one_stretch and has_text
