"""Peels running headers, footers, stamps and page numbers off the edges of pages."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from lexchunk.layout import cases
from lexchunk.layout.conventions.furniture import Furniture
from lexchunk.layout.lines import LONG_LINE, Line, Sheet, is_rule
from lexchunk.layout.pages import forms
from lexchunk.model.stages import Cut
from lexchunk.text import prose
from lexchunk.text.dictionary import english

_DEPTH = 6
"""How many lines deep the furniture at one edge can go."""
_LONGEST_LEGEND = 800
_SURELY_RUNNING = 4
"""On this many pages, a line is furniture wherever they lie."""
_NEAR = 2
"""Headers alternate between left and right pages, and change with the part: a repeat counts within this many pages."""
_NOTE_OR_ITEM = re.compile(r"[{\[]?¶|\d{1,3}\.?\s*(?:(?:See|Id|Ibid|Cf)\b|[A-Z].*\d\.$)|(?:See|Id|Ibid|Cf)\b")
_TWO_LETTERS = re.compile(r"[^\W\d_].*[^\W\d_]")
_EDGE_NUMBER = re.compile(r"^\d{1,5}(?= )|(?<= )\d{1,5}$")
_TOP, _BOTTOM = 0, -1


def strip_furniture(sheets: Sequence[Sheet], known: Furniture) -> list[Cut]:
    """Takes the furniture off each sheet and gives the sheet its printed page number."""
    peeler = _Peeler(sheets, known)
    for edge in (_TOP, _BOTTOM):
        peeler.peel(edge)
    peeler.finish_labels()
    return peeler.cuts


def _key(line: Line) -> bytes:
    return forms.without_numbers(line.text) if len(line.text) < _LONGEST_LEGEND else b""


class _Peeler:
    def __init__(self, sheets: Sequence[Sheet], known: Furniture) -> None:
        self._sheets, self._known = sheets, known
        self.cuts: list[Cut] = []
        self._stamped: dict[int, str] = {}
        self._front = " ".join(line.text for line in sheets[0].lines[:60] if len(line.text) < LONG_LINE).lower()
        self._seen: dict[bytes, set[int]] = defaultdict(set)
        self._edges = [(*sheet.lines[:3], *sheet.lines[-2:]) for sheet in sheets]
        self._numbers: dict[int, set[int]] = {}
        self._running: dict[bytes, str] = {}
        """The keys that have proved to be running heads at this edge."""

    def peel(self, edge: int) -> None:
        """Layer by layer, on all pages at once, so that a line is compared with those at the edge of the others."""
        sheets = self._sheets
        self._seen, self._running = defaultdict(set), {}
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
                if not reason:
                    stuck.append(index)
                    continue
                if reason.startswith("running") and len(self._seen[key]) >= _SURELY_RUNNING and len(key) > 4:
                    self._running[key] = reason
                self._take(index, lines.pop(edge), reason)
                if lines:
                    peeled.append(index)
            active, waiting = peeled, stuck
            if not active:
                break

    def _take(self, index: int, line: Line, reason: str) -> None:
        sheet = self._sheets[index]
        self.cuts.append(line.cut(reason))
        if reason == "page_number":
            sheet.label = forms.page_number(line.text)[0]  # type: ignore[index]
        elif reason == "filing_stamp":
            if label := forms.page_in_header(line.text):
                self._stamped[index] = label
        elif reason != "rule":
            sheet.furniture.append(line)
            sheet.label = sheet.label or self._label_in(index, line.text)

    def _label_in(self, index: int, text: str) -> str | None:
        if label := forms.page_in_header(text):
            return (
                label
                if label == "1" or "age" in text.lower() or self._in_sequence(index, int(label), alone=True)
                else None
            )
        return next((number for number in _EDGE_NUMBER.findall(text) if self._in_sequence(index, int(number))), None)

    def finish_labels(self) -> None:
        """A stamp's count of the filing's pages is cited only where the pages have no number of their own."""
        if not any(sheet.label for sheet in self._sheets):
            for index, label in self._stamped.items():
                self._sheets[index].label = label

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
        if forms.WEB_PRINT.match(text) or forms.EDGAR.match(text):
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
        if (self._shows_page(index, text) or (edge == _TOP and self._names_case(index, text))) and not _is_prose(text):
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
        if not _TWO_LETTERS.search(line.text) or _NOTE_OR_ITEM.match(line.text) or not key:
            return None
        everywhere = len(pages) >= 3 and 2 * len(pages) >= len(self._sheets)
        if _is_prose(line.text) or len(line.text) > LONG_LINE or _ends_sentence(line.text):
            return _running(edge) if everywhere and self._stands_apart(index, line, edge) else None
        near = any(other in pages for other in range(index - _NEAR, index + _NEAR + 1) if other != index)
        starts_caption = self._sheets[index].label == "1" and cases.is_court(line.text)  # each separate opinion has one
        if starts_caption or (_is_numbered_heading(line.text) and not everywhere):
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


def _is_prose(text: str) -> bool:
    words = text.split()
    lower = sum(map(str.isalpha, filter(str.islower, words)))
    return (lower >= 3 and 2 * lower > len(words)) or (
        text[0].islower() and text[-1] in '.,;:”"' and "." not in text[:-2]
    )


def _ends_sentence(text: str) -> bool:
    """`Cir. 2010).` or `Respondents.`: the last line of a paragraph can end two pages by chance."""
    return text.endswith((").", ",", ";", ".”", '."')) or (text[-1] == "." and " " not in text)


def _is_numbered_heading(text: str) -> bool:
    """`ARTICLE 4` and `ARTICLE 5` look alike once their digits are gone."""
    return (
        re.fullmatch(
            r"(?i:article|section|exhibit|schedule|count|part|chapter|appendix|annex|table|issue)\s+[\d.]+", text
        )
        is not None
    )
