"""Divides raw text into the blocks that no sentence crosses: paragraphs, headings, captions and list items."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lexchunk.sentences.splitter import Splitter

LINE_ENDS = "\n\r\f\v\x85\u2028\u2029"
WRAP_WIDTHS = range(45, 133)
"""The lengths that a full line of hard-wrapped text can have."""

_LINE = re.compile(rf"\S[^{LINE_ENDS}]*+")
_BLANK_LINE = re.compile(r"\n[^\n]*+\n|\r\r|\u2029")
_DANGLING = re.compile(
    r"""(?: [,&/(\[“–—-] | \b(?:vs?\.|a|an|the|of|in|on|to|by|for|from|with|at|as|and|or|that|which|under|is) ) \Z""",
    re.VERBOSE,
)
_ITEM = re.compile(r"[•⁃◦▪‣*-]\ | [\"“]? \(? (?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5}) [.)]{1,2} \s", re.VERBOSE)
_VERSUS = re.compile(r"vs?\.(?: |\Z)")
_CLAUSE_END = re.compile(r"(?:[;,—]|[;,] (?:and|or))\Z")
_FULL_STOP = re.compile(r"[.!?][\"'”’)\]]*\Z")
_FIELD = re.compile(r"[A-Z][A-Za-z]*(?: [A-Za-z]+){0,3}:\s")
_COLUMN_GAP = re.compile(r"(?<=\S)(?:\t|   )\s*+")
_FIRST_LABEL = re.compile(r"(?P<bullet>[•⁃◦▪‣]\ ?)? (?P<label>\d{1,3}|[a-yA-Y]) (?P<close>\.\)|[.)]) \ ", re.VERBOSE)


def find_blocks(text: str, splitter: Splitter) -> Iterator[tuple[int, int]]:
    """The blocks' ranges, in order. Together they hold all but white space, and none has any at its ends."""
    lines = [(line.start(), line[0].rstrip()) for line in _LINE.finditer(text)]
    if not lines:
        return
    layout = _Layout(text, lines)
    start = lines[0][0]
    for (at, line), (next_at, next_line) in zip(lines, lines[1:], strict=False):
        end = at + len(line)
        blank = _BLANK_LINE.search(text, end, next_at) is not None
        if layout.breaks(line, next_line, blank, splitter):
            yield from _divide(text, start, end)
            start = next_at
    yield from _divide(text, start, lines[-1][0] + len(lines[-1][1]))


class _Layout:
    """How the text is laid out, which decides what a line break means."""

    def __init__(self, text: str, lines: list[tuple[int, str]]) -> None:
        lengths = sorted(len(line) for _, line in lines)
        self.width = lengths[len(lengths) * 9 // 10]
        self.wrapped = self.width < WRAP_WIDTHS.stop and lengths[-1] < 4 * WRAP_WIDTHS.stop
        wraps = [
            _BLANK_LINE.search(text, at + len(line), next_at) is not None
            for (at, line), (next_at, next_line) in zip(lines, lines[1:], strict=False)
            if next_line[0].islower() and len(line) in WRAP_WIDTHS and line[-1] not in ".?!"
        ]
        self.wrapped = self.wrapped or len(wraps) * 5 > len(lines)
        self.double_spaced = self.wrapped and sum(wraps) > max(1, len(wraps) / 2)

    def breaks(self, line: str, next_line: str, blank: bool, splitter: Splitter) -> bool:
        """No sentence runs from `line` into `next_line`, whatever the punctuation says."""
        tail = line[-12:]
        if _VERSUS.match(next_line) or _VERSUS.fullmatch(line) or tail[-1] == "§" or next_line[0] == "§" and not blank and line[-1] == "." and splitter.ends_in_abbreviation(line):
            return False
        is_full = self.wrapped and len(line) >= 0.7 * self.width and len(line) > 25
        if _ITEM.match(next_line) and not is_full:
            return _CLAUSE_END.search(tail) is None
        if blank and not self.double_spaced:
            if next_line[0].islower():
                return bool(_FULL_STOP.search(tail)) or not (is_full or _DANGLING.search(tail) or len(line) > 200) or tail[-1] == ":"
            if len(line) > 30 and _DANGLING.search(tail):
                return False
            return _CLAUSE_END.search(tail) is None or (tail[-1] == "," and len(line) < 30)
        if next_line[0].islower() or _DANGLING.search(tail) or tail[-1] == ";":
            return False
        if is_full:
            return bool(_FIELD.match(line) and _FIELD.match(next_line)) or (line.isupper() and not next_line.isupper() and len(line) < 50)
        return not (self.wrapped and splitter.ends_in_abbreviation(line))


def _divide(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Divide a block that has no closing stop at its columns or its inline list items."""
    if not _FULL_STOP.search(text, max(start, end - 8), end):
        for cut_end, next_start in _inline_items(text, start, end) or _fields(text, start, end):
            yield start, cut_end
            start = next_start
    yield start, end


def _fields(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The gaps in `Filed: 03/13/15    Decided: 03/24/15`."""
    if not _FIELD.match(text, start, end):
        return []
    return [gap.span() for gap in _COLUMN_GAP.finditer(text, start, end) if _FIELD.match(text, gap.end(), end)]


def _inline_items(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The gaps in `1) The first item 2) The second item`."""
    first = _FIRST_LABEL.match(text, start, end)
    if first is None:
        return []
    gaps = []
    label, at = first["label"], first.end()
    while True:
        label = str(int(label) + 1) if label.isdigit() else chr(ord(label) + 1)
        head = f" {first['bullet'] or ''}{label}{first['close']} "
        found = text.find(head, at, end)
        if found < 0 or not (item := text[at:found].rstrip()) or not text[found + len(head)].isupper():
            return gaps
        gaps.append((at + len(item), found + 1))
        at = found + len(head)
