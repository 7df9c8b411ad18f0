"""Finds the numbers and time stamps down the margin of pleading paper, bills and transcripts, in plain text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from lexchunk.layout.lines import Line, Sheet
from lexchunk.layout.pages.fifth_lines import fifth_line_marks
from lexchunk.model.source import Mark
from lexchunk.text import prose

_TIME = r"\d\d?:\d\d(?::\d\d)?(?:[AP]M|\ [AP]M(?=\ \ |$))?"
_OPENS = rf"\n[\ \t·]*+(?=\d)(?:{_TIME}\ +|\d{{4,5}}:)?+"
_ENDS = r"(?![^\s·|])"
_NEXT = rf"{_ENDS}.*+(?:\n.*+){{0,9}}?{_OPENS}"
_COUNTS_LINES = re.compile(rf"{_OPENS}(?:\d{{0,3}}3{_NEXT}\d{{0,3}}4{_NEXT}\d{{0,3}}5|10{_NEXT}15{_NEXT}20){_ENDS}")
"""Lines close together that open with 3, 4 and 5, or with 10, 15 and 20. Few documents get past this scan."""
_MARGIN = re.compile(
    rf"""(?: (?P<before>{_TIME}) \ + )?
    (?P<margin> (?: \d{{4,5}}: )?                       # 00012:01 gives the page too
                (?P<number> \d{{1,4}} | [\dlIi|!\]OoSs$BZzgqbG]{{1,2}} )
                (?: \ ?\|{{1,2}} )? )                   # the rule of pleading paper, as OCR reads it
    (?: \ + (?P<after> \d\d:\d\d:\d\d ) )? (?!\S)""",
    re.VERBOSE,
)
_TIME_AT_END = re.compile(rf"(?<=\ \ ){_TIME}$")
_TIME_AT_START = re.compile(rf"{_TIME}(?=\ \ |$)")
_MISREAD = (
    str.maketrans("lIi|!]OoSs$BZzgqbG", "111111005558229966"),
    str.maketrans("lIi|!]OoSs$BZzgqbG", "111111008883779966"),
)
_WORDS = prose.words("I Is is so So go Go oz lb")
_CONVINCING_RUN = 6
_CONVINCING_WITHOUT_ONE = 12
"""Some bills count on from page to page, and an excerpt may start at any line."""
_MOST_UNNUMBERED = 12
"""A single-spaced quotation has lines between the numbered ones."""
_MOST_MISSED = 2
_COLUMN_SLACK = 3
_LONGEST_LINE = 200
_FEWEST_TIMES = 3


class _Numbered(NamedTuple):
    line: Line
    position: int
    """Among the lines of its sheet."""
    number: int
    column: int
    match: re.Match[str]

    @property
    def rest(self) -> str:
        return self.line.text[self.match.end() :].lstrip()


def may_have_line_numbers(text: str) -> bool:
    return _COUNTS_LINES.search(text) is not None


def margin_marks(sheets: Sequence[Sheet]) -> list[Mark]:
    """The margins' numbers and times, as a reader that saw the page would have marked them."""
    runs = [(sheet, run, _numbers_lines(run)) for sheet in sheets for run in _runs(sheet.lines)]
    columns = [entry.column for _, run, convincing in runs if convincing for entry in run]
    if not columns:
        return [mark for sheet in sheets for mark in fifth_line_marks(sheet.lines)]
    margin, is_unpaged = max(columns), sheets[0].number is None
    marks: list[Mark] = []
    last: _Numbered | None = None
    for sheet, run, convincing in runs:
        follows = last is not None and (
            run[0].number == last.number + 1 or (is_unpaged and 0 < run[0].position - last.position <= 4)
        )
        if convincing or (run[0].column <= margin and _is_numbered_too(run, sheet, follows)):
            marks += _marks(run, sheet)
            last = run[-1]
    return sorted(marks, key=attrgetter("start"))


def _runs(lines: Sequence[Line]) -> list[list[_Numbered]]:
    """Lines that count up in about the same column."""
    runs: list[list[_Numbered]] = []
    for position, line in enumerate(lines):
        if not (match := _MARGIN.match(line.text)):
            continue
        printed, column = match["number"], line.indent + match.start("number")
        is_misread = not printed.isdecimal()
        if printed in _WORDS and not line.text.startswith("  ", match.end()) and match.end() < len(line.text):
            continue
        numbers = [int(printed.translate(table)) for table in _MISREAD] if is_misread else [int(printed)]
        # A number that wrapping left at the start of a line must not end the run.
        is_stray = len(runs) > 1 and len(runs[-1]) == 1 and len(runs[-2]) > 1
        for run in runs[-2:] if is_stray else runs[-1:]:
            last = run[-1]
            reach = 1 if is_misread or len(run) < 3 else 1 + _MOST_MISSED
            number = numbers[0] if 0 < numbers[0] - last.number <= reach else numbers[-1]
            is_near = position - last.position <= _MOST_UNNUMBERED and abs(column - last.column) <= _COLUMN_SLACK
            if is_near and 0 < number - last.number <= reach:
                run.append(_Numbered(line, position, number, column, match))
                if run is not runs[-1]:
                    runs.pop()
                break
        else:
            if numbers[0] == 1 or (numbers[0] and not is_misread):
                if is_stray:
                    runs.pop()
                runs.append([_Numbered(line, position, numbers[0], column, match)])
    return runs


def _numbers_lines(run: Sequence[_Numbered]) -> bool:
    """Numbered lines break in mid-sentence or are empty, as numbered clauses and footnotes don't."""
    if len(run) < (_CONVINCING_RUN if run[0].number <= 1 + _MOST_MISSED else _CONVINCING_WITHOUT_ONE):
        return False
    rests = [entry.rest for entry in run]
    if run[0].number > 1 + _MOST_MISSED or all(map(str.isupper, filter(None, rests))):
        # Years and the rows of a table count up too, and text in capitals has no line that starts in lower case.
        telling = sum(rest.count(" ") > 4 and rest[-1].isalpha() and "   " not in rest for rest in rests)
        telling += sum(map(_is_spoken, rests)) + rests.count("") * (run[0].number == 1)
    else:
        telling = sum(not rest or rest[0].islower() or _is_spoken(rest) for rest in rests)
    in_one_stretch = run[-1].line.start - run[0].line.start < _LONGEST_LINE * len(run)
    return 5 * telling >= len(run) and in_one_stretch and (any(rests[1:]) or len(run) > 20)


def _is_spoken(text: str) -> bool:
    """`Q. Did you`, `THE COURT: Yes.`"""
    return text.startswith(("Q.", "A.", "Q ")) or (text.startswith(("THE ", "MR", "MS")) and ": " in text[:30])


def _is_numbered_too(run: Sequence[_Numbered], sheet: Sheet, follows: bool) -> bool:
    """Once the paper is known to be numbered, so is a last page with two lines. Footnotes have a count of their own."""
    first = run[0]
    if not first.match["number"].isdecimal() and len(run) == 1:
        return False
    if follows and (len(run) > 1 or first.rest):
        return True
    if first.number != 1 or not sheet.number:
        return False
    in_a_row = run[-1].position - first.position == len(run) - 1
    is_open = any(not prose.ends_closed(entry.line.text) for entry in run)
    return first.position < 4 or (len(run) > 1 and in_a_row and is_open)


def _marks(run: Sequence[_Numbered], sheet: Sheet) -> Iterator[Mark]:
    for line, _, number, _, match in run:
        start, end = match.span("margin")
        if start:
            yield Mark("removed", line.start, line.start + match.end("before"), "time_stamp")
        yield Mark("removed", line.start + start, line.start + end, "line_number", number)
        if end < match.end():
            yield Mark("removed", line.start + match.start("after"), line.start + match.end(), "time_stamp")
    numbered = {entry.line: entry.match.end() for entry in run}
    times = [
        Mark("removed", line.start + time.start(), line.start + time.end(), "time_stamp")
        for line in sheet.lines[run[0].position : run[-1].position + 1]
        if ":" in line.text
        and (
            time := _TIME_AT_END.search(line.text, numbered[line])
            if line in numbered
            else _TIME_AT_START.match(line.text)
        )
    ]
    if len(times) >= _FEWEST_TIMES:
        yield from times
