"""A document as pages of lines, which is what every layout rule reads."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter

from lexchunk.model.source import Look
from lexchunk.model.stages import Cut

LONG_LINE = 200
"""No page is this wide: a longer line is a paragraph."""
FULL = 0.75
"""A line that reaches this share of the width was ended by the margin."""
_CITED_WORK = re.compile(r"(?:[A-Z]\. ?[A-Z]\. ?[A-Z]|\b(?:Aff|Decl|Compl|Stat|Ann|[Ii]d))\.$")
_DEEPEST_HANG = 4
RULE = re.compile(r"(?:[-_=—–―─━⎯~+|:] ?){3,}[xX]?$|[xX][-—– ]{5,}[xX]$")
_UNDERLINING = re.compile(r"\n    (?<=\S\n    ) *+\n")
_DASHES = re.compile(r"------+(?![-|:])")
RULE_CHARACTERS = frozenset("-_=—–―─━⎯~+|:xX")
_START = attrgetter("start")
PLAIN = Look(0, 0)
"""The look of a line about which the reader says nothing."""


class Line:
    """A line that isn't blank. It has no `__init__`, whose call would add a third to the cost of reading a text."""

    __slots__ = ("gap", "indent", "look", "right", "start", "text")

    start: int
    text: str
    """Without white space at either end."""
    indent: int
    right: int
    gap: int
    """Blank lines above."""
    look: Look

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def cut(self, reason: str) -> Cut:
        return Cut(self.start, self.start + len(self.text), reason)

    def piece(self, start: int, end: int) -> Line:
        """Some of the text as a line of its own. It must not start with a space."""
        line = Line()
        line.start, line.text, line.look = self.start + start, self.text[start:end].rstrip(), self.look
        line.indent, line.gap = (0, 1) if start else (self.indent, self.gap)
        line.right = line.indent + len(line.text)
        return line

    def drop_prefix(self, length: int, reason: str) -> Cut:
        """Cut off the first characters. What is left keeps its column."""
        cut = Cut(self.start, self.start + len(self.text[:length].rstrip()), reason)
        rest = self.text[length:].lstrip()
        moved = len(self.text) - len(rest)
        self.start, self.text, self.indent = self.start + moved, rest, self.indent + moved
        return cut

    def __repr__(self) -> str:
        return f"Line({self.start}, {self.text!r}, indent={self.indent}, gap={self.gap})"


@dataclass(slots=True)
class Sheet:
    """A page. Rules take lines off it until its body is left."""

    start: int
    lines: list[Line]
    number: int | None = None
    """The physical page; unknown where the text has no form feeds."""
    label: str | None = None
    furniture: list[Line] = field(default_factory=list)


def read_sheets(text: str) -> list[Sheet]:
    underlines = _is_print_file(text)
    pages = text.split("\f")
    sheets: list[Sheet] = []
    start = 0
    for number, page in enumerate(pages, 1):
        # A blank page counts, so that page numbers stay in step; a run of them needs no sheet each.
        if page or (number < len(pages) and (not sheets or sheets[-1].lines)):
            sheets.append(Sheet(start, _read_lines(page, start, underlines), number if len(pages) > 1 else None))
        start += len(page) + 1
    return sheets


def attach_looks(sheets: Sequence[Sheet], looks: Sequence[Look]) -> None:
    """Gives each line the first look that overlaps it."""
    remaining = iter(looks)
    look = next(remaining, None)
    for line in (line for sheet in sheets for line in sheet.lines):
        while look and look.end <= line.start:
            look = next(remaining, None)
        if look is None:
            return
        if look.start < line.start + len(line.text):
            line.look = look


def _is_print_file(text: str) -> bool:
    """Text made for a line printer, which underlined and emboldened by printing over the last line.

    That leaves a line of spaces for each underlining. Among really empty lines, those are no gap.
    """
    start = text[:20_000]
    return _UNDERLINING.search(start) is not None and 5 * start.count("\n\n") > start.count("\n")


def strip_overprints(sheets: Sequence[Sheet], text: str) -> list[Cut]:
    """The second printing of bold words, on a line of its own right under them."""
    if len(sheets) > 1 or not _is_print_file(text):
        return []
    lines = sheets[0].lines
    again = [
        line
        for above, line in pairwise(lines)
        if not line.gap and line.text in above.text and _same_column(above, line)
    ]
    gone = set(again)
    sheets[0].lines = [line for line in lines if line not in gone]
    return [line.cut("overprint") for line in again]


def _same_column(above: Line, line: Line) -> bool:
    return (
        len(line.text) < LONG_LINE
        and above.text.startswith(line.text, max(0, line.indent - above.indent))
        and (line.indent > 3 or line.text == above.text)
    )


def _read_lines(page: str, position: int, underlines: bool) -> list[Line]:
    lines, gap = [], 0
    for raw in page.split("\n"):
        if not raw:
            gap, position = gap + 1, position + 1
            continue
        if text := raw.strip():
            line = Line()
            line.indent = indent = 0 if text is raw else raw.find(text[0])
            line.start, line.text, line.look = position + indent, text, PLAIN
            line.right, line.gap = indent + len(text), gap
            lines.append(line)
            gap = 0
        elif not underlines or gap or len(raw) < 3:
            gap += 1
        position += len(raw) + 1
    if "\t" in page:
        first = position - len(page) - 1
        for line in lines:
            tabs = 3 * page.count("\t", line.start - first - line.indent, line.start - first)
            line.indent, line.right = line.indent + tabs, line.right + tabs
    return lines


def ends_citation(above: Line, line: Line, width: int) -> bool:
    """The line's `§ 1158` or `¶ 7` completes the `8 U.S.C.` or `Baker Aff.` that the margin cut it from."""
    if above.right <= FULL * width or line.indent > above.indent + _DEEPEST_HANG or line.look.bold:
        return False
    return _CITED_WORK.search(above.text[-12:]) is not None


def is_rule(text: str) -> bool:
    return text[:1] in RULE_CHARACTERS and RULE.match(text) is not None


def strip_rules(sheets: Sequence[Sheet], text: str) -> list[Cut]:
    """Lines drawn with characters, whether alone or run into a line of text."""
    cuts: list[Cut] = []
    for sheet in sheets:
        if rules := [line for line in sheet.lines if line.text[0] in RULE_CHARACTERS and RULE.match(line.text)]:
            cuts += [line.cut("rule") for line in rules]
            sheet.lines = without(sheet.lines, {line.start for line in rules})
    if "------" in text:
        in_lines = (
            Cut(match.start() - 2 * text.endswith("- ", 0, match.start()), match.end(), "rule")
            for match in _DASHES.finditer(text)
        )
        cuts += blank_out(sheets, list(in_lines))
    return cuts


def without(lines: Iterable[Line], gone: set[int]) -> list[Line]:
    """The lines whose start is not in `gone`, and that have text left. A line that goes leaves a gap."""
    kept, gap = [], 0
    for line in lines:
        if line.text and line.start not in gone:
            line.gap += gap
            kept.append(line)
            gap = 0
        else:
            gap += line.gap + 1
    return kept


def blank_out(sheets: Sequence[Sheet], cuts: Sequence[Cut], keep_columns: bool = False) -> list[Cut]:
    """Hide ranges that lie inside lines from the later rules. Returns those that did lie inside a line.

    With `keep_columns` the ranges are a margin: what is left stays where it stood, and an emptied line leaves a gap.
    """
    by_line: dict[Line, list[Cut]] = {}
    touched: dict[int, Sheet] = {}
    for cut in sorted(cuts):
        sheet = sheets[bisect_right(sheets, cut.start, key=_START) - 1]
        index = bisect_right(sheet.lines, cut.start, key=lambda line: line.end)
        if index < len(sheet.lines) and sheet.lines[index].start < cut.end:
            cut = Cut(max(cut.start, sheet.lines[index].start), min(cut.end, sheet.lines[index].end), cut.reason)
            earlier = by_line.setdefault(sheet.lines[index], [])
            if not earlier or earlier[-1].end <= cut.start:
                earlier.append(cut)
                touched[sheet.start] = sheet
    for line, inside in by_line.items():
        parts, at = [], 0
        for cut in inside:
            parts += [line.text[at : cut.start - line.start], " " * (cut.end - cut.start)]
            at = cut.end - line.start
        text = "".join([*parts, line.text[at:]]).rstrip()
        line.text = text.lstrip()
        line.start += len(text) - len(line.text)
        if keep_columns:
            line.indent, line.right = line.indent + len(text) - len(line.text), line.indent + len(text)
    for sheet in touched.values():
        sheet.lines = without(sheet.lines, set()) if keep_columns else [line for line in sheet.lines if line.text]
    return [cut for inside in by_line.values() for cut in inside]
