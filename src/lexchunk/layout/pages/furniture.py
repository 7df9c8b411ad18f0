"""Peels running headers, footers, stamps and page numbers off the edges of pages."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from lexchunk.layout import cases
from lexchunk.layout.conventions.furniture import Furniture
from lexchunk.layout.lines import LONG_LINE, Line, Sheet, is_rule
from lexchunk.layout.pages import forms
from lexchunk.layout.pages.cited import label_sheets
from lexchunk.model.stages import Cut
from lexchunk.text import prose
from lexchunk.text.dictionary import english

_DEPTH = 8
"""How many lines deep the furniture at one edge can go."""
_LONGEST_LEGEND = 800
_SURELY_RUNNING = 4
"""On this many pages, a line is furniture wherever they lie."""
_NEAR = 2
"""Headers alternate between left and right pages, and change with the part: a repeat counts within this many pages."""
_TWO_LETTERS = re.compile(r"[^\W\d_].*[^\W\d_]")
_NUMBER_ALONE = re.compile(r"[(+0-9][-()./ 0-9]{8,30}")
_RECURRING = ("running_header", "running_footer", "filing_stamp")
_TOP, _BOTTOM = 0, -1


def strip_furniture(
    sheets: Sequence[Sheet],
    known: Furniture,
    outside: Sequence[tuple[int, Line]],
    rest: Sequence[tuple[int, Line]],
    is_body: Callable[[Line], bool] | None,
) -> list[Cut]:
    """Takes the furniture off each sheet and gives the sheet its printed page number.

    The lines in `outside` go first, and those in `rest` last, if nothing else took them. One that `is_body` goes only
    if its form leaves no doubt.
    """
    peeler = _Peeler(sheets, known, is_body)
    peeler.take_wrapped_stamps()
    peeler.take_outside(outside)
    for edge in (_TOP, _BOTTOM):
        peeler.peel(edge)
    peeler.take_outside(rest)
    label_sheets(sheets, peeler.printed, peeler.stamped, trust_labels=not outside)
    return peeler.cuts


def _key(line: Line) -> bytes:
    """What must recur. A line with no words, such as a telephone number, must do so digit for digit."""
    if _NUMBER_ALONE.fullmatch(line.text):
        return line.text.encode()
    return forms.without_numbers(line.text) if len(line.text) < _LONGEST_LEGEND else b""


class _Peeler:
    def __init__(self, sheets: Sequence[Sheet], known: Furniture, is_body: Callable[[Line], bool] | None) -> None:
        self._sheets, self._known, self._is_body = sheets, known, is_body
        self.cuts: list[Cut] = []
        self.printed: list[list[Line]] = [list(sheet.furniture) for sheet in sheets]
        """Each sheet's page numbers, heads and feet."""
        self.stamped: dict[int, str] = {}
        self._first_lines = sheets[0].lines[:60]
        self._seen: dict[bytes, set[int]] = defaultdict(set)
        self._edges = [(*sheet.lines[:3], *sheet.lines[-2:]) for sheet in sheets]
        self._scored: dict[int, list[tuple[bytes, int]]] = {_TOP: [], _BOTTOM: []}
        """The key and page of each line that went before the peeling, and may be a copy of one that is left."""
        self._numbers: dict[int, set[int]] = {}
        self._running: dict[bytes, str] = {}
        """The keys that have proved to be running heads at this edge."""

    @cached_property
    def _front(self) -> str:
        return " ".join(line.text for line in self._first_lines if len(line.text) < LONG_LINE).lower()

    def take_wrapped_stamps(self) -> None:
        for index, sheet in enumerate(self._sheets):
            lines = sheet.lines
            for at in (0, len(lines) - 2) if len(lines) > 1 else ():
                if "/" in lines[at].text and forms.is_wrapped_stamp(lines[at].text, lines[at + 1].text):
                    self._take(index, lines.pop(at + 1), "filing_stamp")
                    self._take(index, lines.pop(at), "filing_stamp")
                    self._edges[index] = (*lines[:3], *lines[-2:])
                    break

    def take_outside(self, outside: Iterable[tuple[int, Line]]) -> None:
        by_sheet: dict[int, set[Line]] = defaultdict(set)
        for index, line in outside:
            by_sheet[index].add(line)
        for index, gone in sorted(by_sheet.items()):
            sheet = self._sheets[index]
            body = [line for line in sheet.lines if line not in gone]
            for line in filter(gone.__contains__, sheet.lines):
                is_above = line.look.box.top < 0.5 if line.look.box else not body or line.start < body[0].start
                reason = "page_number" if forms.page_number(line.text) else _running(_TOP if is_above else _BOTTOM)
                self._scored[_TOP if is_above else _BOTTOM].append((_key(line), index))
                self._take(index, line, "filing_stamp" if forms.STAMP.match(line.text) else reason)
            sheet.lines = body

    def peel(self, edge: int) -> None:
        """Layer by layer, on all pages at once, so that a line is compared with those at the edge of the others."""
        sheets = self._sheets
        self._seen, self._running = defaultdict(set), {}
        for key, index in self._scored[edge]:
            self._seen[key].add(index)
        active = [index for index, sheet in enumerate(sheets) if sheet.lines]
        waiting: list[int] = []
        keys: dict[int, bytes] = {}
        for _ in range(_DEPTH):
            for index in active:
                keys[index] = key = _key(sheets[index].lines[edge])
                self._seen[key].add(index)
            peeled, stuck = [], []
            for at, index in enumerate(active + waiting):
                lines, key = sheets[index].lines, keys[index]
                reason = self._running.get(key)
                if not reason and at < len(active):
                    reason = self._by_form(index, lines[edge], edge)
                if not reason and len(self._seen[key]) > 1:
                    reason = self._by_repetition(index, lines[edge], key, edge)
                if not reason or (self._is_body and self._must_stay(lines[edge])):
                    stuck.append(index)
                    continue
                if reason in _RECURRING and len(self._seen[key]) >= _SURELY_RUNNING and len(key) > 4:
                    self._running[key] = reason
                self._take(index, lines.pop(edge), reason)
                if lines:
                    peeled.append(index)
            active, waiting = peeled, stuck
            if not active:
                break

    def _must_stay(self, line: Line) -> bool:
        """On pleading paper, only a stamp or `- 3 -` is ever printed beside a line number."""
        number = forms.page_number(line.text)
        is_certain = forms.STAMP.match(line.text) is not None or (number is not None and number[1])
        return self._is_body is not None and self._is_body(line) and not is_certain

    def _take(self, index: int, line: Line, reason: str) -> None:
        sheet = self._sheets[index]
        self.cuts.append(line.cut(reason))
        if reason == "filing_stamp":
            if label := forms.page_in_header(line.text):
                self.stamped[index] = label
        elif reason != "rule":
            self.printed[index].append(line)
            if reason == "page_number":
                sheet.label = forms.page_number(line.text)[0]  # type: ignore[index]
            else:
                sheet.furniture.append(line)
                sheet.label = sheet.label or self._label_in(index, line.text)

    def _label_in(self, index: int, text: str) -> str | None:
        label = forms.page_in_header(text)
        return label if label and (label == "1" or self._in_sequence(index, int(label), alone=True)) else None

    def _by_form(self, index: int, line: Line, edge: int) -> str | None:
        text, sheet = line.text, self._sheets[index]
        if len(text) > LONG_LINE or (
            len(text) > 30 and text[0].islower() and ":" not in text[:6] and not text[-1].isdigit()
        ):
            return None  # too long for furniture, or the middle of a sentence
        if number := forms.page_number(text):
            return "page_number" if self._is_page_number(index, line, edge, *number) else None
        if forms.STAMP.match(text):
            return "filing_stamp"
        if forms.SOURCE_LINE.match(text):
            return _running(edge)
        known = self._known
        if edge == _TOP and sheet.number and known.running_head and known.running_head.match(prose.squeeze(text)):
            return "running_header" if index or sheet.furniture or text.startswith(known.first_page_heads) else None
        if (
            edge == _TOP
            and sheet.number
            and sheet.furniture
            and _is_scrambled_head(line, sheet.furniture[-1], known.scrambled_head)
        ):
            return "running_header"
        if edge == _TOP and sheet.furniture and is_rule(text) and not line.gap:
            return "rule"
        if (self._shows_page(index, text) or (edge == _TOP and self._names_case(index, text))) and not forms.is_prose(
            text
        ):
            return _running(edge)
        return None

    def _is_page_number(self, index: int, line: Line, edge: int, label: str, certain: bool) -> bool:
        sheet = self._sheets[index]
        if certain:
            return True
        if sheet.label not in (None, label):
            return False  # a footnote's label, or a heading
        if not label.isdigit():
            return line.gap > 0 or edge == _TOP or line.indent > 10
        if sheet.label == label:
            return line.indent > 10 or not sheet.number
        return self._in_sequence(index, int(label), alone=True) or (line.indent > 20 and line.gap > 0)

    def _shows_page(self, index: int, text: str) -> bool:
        """`BANKS v. US        3`, on page 3 or between pages 2 and 4."""
        label = None if self._sheets[index].label else forms.page_in_header(text)
        if label is None or "..." in text or ". . ." in text:
            return False
        return len(text.split()) <= 16 and self._in_sequence(index, int(label), alone=index > 0)

    def _names_case(self, index: int, text: str) -> bool:
        """A line with the docket number or the parties from the first page, and nothing else."""
        if index == 0 or len(text) > 100:
            return False
        if docket := cases.DOCKET_LINE.match(text):
            rest = text[docket.end() :].strip()
            return docket["docket"].lower() in self._front and (not rest or prose.is_title(rest.partition(" ")[2]))
        if cases.CASE_NAME.match(text) and self._sheets[index].furniture and not re.search(r"\d|[,;]$", text):
            words = re.findall(r"[a-z]{4,}", text.lower())
            return 2 * sum(word in self._front for word in words) > len(words) and prose.is_title(text)
        return False

    def _by_repetition(self, index: int, line: Line, key: bytes, edge: int) -> str | None:
        pages = self._seen[key]
        if not (key and (_TWO_LETTERS.search(line.text) or _NUMBER_ALONE.fullmatch(line.text))):
            return None
        if forms.NOTE_OR_ITEM.match(line.text):
            return None
        everywhere = len(pages) >= 3 and 2 * len(pages) >= len(self._sheets)
        if forms.is_prose(line.text) or len(line.text) > LONG_LINE or forms.ends_sentence(line.text):
            return _running(edge) if everywhere and self._stands_apart(index, line, edge) else None
        if line.look.box and len(pages) < _SURELY_RUNNING and not forms.is_in_margin(line.look.box):
            return None
        near = any(other in pages for other in range(index - _NEAR, index + _NEAR + 1) if other != index)
        starts_caption = self._sheets[index].label == "1" and cases.is_court(line.text)  # each separate opinion has one
        if starts_caption or (forms.NUMBERED_HEADING.fullmatch(line.text) and not everywhere):
            return None
        return _running(edge) if near or len(pages) >= _SURELY_RUNNING or everywhere else None

    def _stands_apart(self, index: int, line: Line, edge: int) -> bool:
        """A sentence on every page is a legend if there is a body for it to stand beside."""
        lines = self._sheets[index].lines
        return any(len(self._seen.get(_key(other), ())) < 2 for other in lines[1:-1]) and not prose.LIST_LABEL.match(
            line.text
        )

    def _in_sequence(self, index: int, number: int, alone: bool = False) -> bool:
        """A nearby page has the number that follows from this one. If `alone`, the page's own position will do."""
        if alone and 0 <= index + 1 - number <= 1:
            return True
        if index and self._sheets[index - 1].label == str(number - 1):
            return True
        nearby = range(max(0, index - _NEAR), min(len(self._sheets), index + _NEAR + 1))
        return any(other != index and number + other - index in self._edge_numbers(other) for other in nearby)

    def _edge_numbers(self, index: int) -> set[int]:
        if index in self._numbers:
            return self._numbers[index]
        numbers = self._numbers[index] = set()
        for line in self._edges[index]:
            text = line.text.strip("-–—[]() ")
            if text[:1].isdigit() or text[-1:].isdigit():
                words = text[:40].split()[0], text[-40:].split()[-1].lstrip("-–")
                numbers.update(int(word) for word in words if word.isdecimal() and len(word) < 6)
                if "age" in text and (label := forms.page_in_header(text[-LONG_LINE:])):
                    numbers.add(int(label))
        return numbers


def _running(edge: int) -> str:
    return "running_header" if edge == _TOP else "running_footer"


def _is_scrambled_head(line: Line, above: Line, pattern: re.Pattern[str] | None) -> bool:
    """It stands in from the margin. A piece of a name counts only right under another line of the kind."""
    if line.indent < 10 or not pattern or not pattern.match(line.text):
        return False
    if not line.text.isupper():
        return True
    is_piece = len(line.text.strip("IVX")) > 1 and line.text.lower() not in english()
    return is_piece and not line.gap and pattern.match(above.text) is not None
