"""Divides raw text into the blocks that no sentence crosses: paragraphs, headings, captions and list items."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from lexchunk.sentences.splitter import Splitter

WRAP_WIDTHS = range(45, 133)
"""The lengths that a full line of hard-wrapped text can have."""

_LINE = re.compile(r"\S[^\n\r\f\v\x85\u2028\u2029]*+")
_DANGLING = re.compile(
    r"(?: [,&/(\[“–—-] | \b(?:a|an|the|of|in|on|to|by|for|from|with|at|as|and|or|that|which|under|is) ) \Z", re.VERBOSE
)
_CLAUSE_END = re.compile(r"(?:[;,—\x97]|[;,] (?:and|or))\Z")
_FULL_STOP = re.compile(r"[.!?][\"'”’)\]]*(?:\[\d+\]|\d{1,3})?\Z")
_VERSUS = re.compile(r"vs?\.(?: |\Z)")
_INTERRUPTION = re.compile(r"\d{1,4}|[.*… ]+")
_ITEM = re.compile(r"[•⁃◦▪‣*-]\ | [\"“]? \(? (?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5}) [.)]{1,2} \s", re.VERBOSE)
_FIELD = re.compile(r"[A-Z][A-Za-z]{0,20}(?: [A-Za-z]{1,20}){0,3}:\s")
_COLUMN_GAP = re.compile(r"(?<=\w)(?:\t|   )\s*+")
# A smiley, or the bracket that closes an address in a mail header, stands in for a stop.
_INFORMAL_END = re.compile(
    r"""[)>] (?: (?<=\ [:;]\)) | (?<=[:;]-\)) | (?<=\.[a-z]{2}>) | (?<=\.[a-z]{3}>) )
    (?P<gap>\s++) (?=[A-Z\d])""",
    re.VERBOSE,
)
_FIRST_LABEL = re.compile(r"(?P<bullet>[•⁃◦▪‣]\ ?)? (?P<label>\d{1,3}|[a-yA-Y]) (?P<close>\.\)|[.)]) \ ", re.VERBOSE)


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    after_blank: bool


def find_blocks(text: str, splitter: Splitter) -> Iterator[tuple[int, int]]:
    """The blocks' ranges, in order. Together they hold all but white space, and none has any at its ends."""
    lines = list(_read_lines(text))
    if not lines:
        return
    layout = _Layout(lines, splitter)
    start, last_words = lines[0].start, lines[0].text
    for line, next_line in pairwise(lines):
        # A paragraph number or a row of dots inside a sentence leaves it as open as it was.
        if line.start == start or not _INTERRUPTION.fullmatch(line.text):
            last_words = line.text
        if layout.breaks(last_words, next_line):
            yield from _divide(text, start, line.end)
            start = next_line.start
    yield from _divide(text, start, lines[-1].end)


def _read_lines(text: str) -> Iterator[_Line]:
    end = 0
    for match in _LINE.finditer(text):
        line, gap = match[0].rstrip(), text[end : match.start()]
        end = match.start() + len(line)
        yield _Line(match.start(), end, line, gap.count("\n") > 1 or gap.count("\r") > 1 or "\u2029" in gap)


class _Layout:
    """How the text is laid out, which decides what a line break means."""

    def __init__(self, lines: list[_Line], splitter: Splitter) -> None:
        wraps = [
            next_line.after_blank
            for line, next_line in pairwise(lines)
            if next_line.text[0].islower() and len(line.text) in WRAP_WIDTHS and line.text[-1] not in ".?!"
        ]
        lengths = sorted(len(line.text) for line in lines)
        self._splitter = splitter
        self._width = lengths[len(lengths) * 9 // 10]
        self._wrapped = lengths[-1] < WRAP_WIDTHS.stop or len(wraps) * 5 > len(lines)
        self._seen_wraps = len(wraps) > sum(wraps)
        self._double_spaced = self._wrapped and sum(wraps) > max(1, len(wraps) / 2)

    def breaks(self, line: str, following: _Line) -> bool:
        """No sentence runs from `line` into the following one, whatever the punctuation says."""
        next_line, tail = following.text, line[-12:]
        if not following.after_blank and next_line[:4].islower() and next_line[:4].isalpha():
            return False
        if _VERSUS.match(next_line) or _VERSUS.fullmatch(line[-3:].lstrip()) or tail[-1] in "§¶":
            return False
        is_full = self._wrapped and len(line) >= 0.7 * self._width and len(line) > 25
        if following.after_blank and not self._double_spaced:
            return _blank_line_breaks(line, next_line, is_full and self._seen_wraps)
        if _ITEM.match(next_line) and (not is_full or tail[-1] == ":"):
            return not _CLAUSE_END.search(tail)
        if next_line[0].islower() or tail[-1] == ";" or _DANGLING.search(tail):
            return False
        if is_full:
            is_heading = len(line) < 50 and line.isupper() and not next_line.isupper()
            return is_heading or bool(_FIELD.match(line) and _FIELD.match(next_line))
        return not ((self._wrapped or next_line[0] in "§¶") and self._splitter.ends_in_abbreviation(line))


def _blank_line_breaks(line: str, next_line: str, is_full: bool) -> bool:
    tail = line[-12:]
    if tail[-1] == ":" or _FULL_STOP.search(tail):
        return True
    if next_line.lstrip('"“[')[:1].islower() and not _ITEM.match(next_line):
        return not (is_full or len(line) > 200 or _DANGLING.search(tail))
    if tail[-1] == "," and not _ITEM.match(next_line) and not _ITEM.match(line):  # a greeting or a sign-off
        return True
    is_open = _CLAUSE_END.search(tail) or _DANGLING.search(tail)
    return not (is_open and (len(line) > 30 or _ITEM.match(line)))


def _divide(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Divide a block that has no closing stop at its inline list items or its columns, and any at its smileys."""
    if not _FULL_STOP.search(text, max(start, end - 12), end):
        for gap_start, gap_end in _inline_items(text, start, end) or _columns(text, start, end):
            yield start, gap_start
            start = gap_end
    for closer in _INFORMAL_END.finditer(text, start, end):
        yield start, closer.start("gap")
        start = closer.end()
    yield start, end


def _columns(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The gaps in `Filed: 03/13/15    Decided: 03/24/15`. Spaces alone may only be justified text."""
    if end - start > WRAP_WIDTHS.stop:
        return []
    gaps = _COLUMN_GAP.finditer(text, start, end)
    return [gap.span() for gap in gaps if gap.start() - start > 8 and ("\t" in gap[0] or _FIELD.match(text, gap.end()))]


def _inline_items(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The gaps in `1) The first item 2) The second item`."""
    first = _FIRST_LABEL.match(text, start, end)
    if first is None:
        return []
    gaps: list[tuple[int, int]] = []
    label, at = first["label"], first.end()
    while True:
        label = str(int(label) + 1) if label.isdigit() else chr(ord(label) + 1)
        head = f" {first['bullet'] or ''}{label}{first['close']} "
        found = text.find(head, at, end)
        if found < 0 or not (item := text[at:found].rstrip()) or not text[found + len(head)].isupper():
            return gaps
        gaps.append((at + len(item), found + 1))
        at = found + len(head)
