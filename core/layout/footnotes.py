"""Sets the footnotes at the bottom of each page apart from its body."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from lexchunk.layout import forms, prose
from lexchunk.layout.lines import RULE_CHARACTERS, Line, Sheet, is_rule
from lexchunk.layout.markers import last_marker
from lexchunk.layout.style import Style
from lexchunk.stages.records import Cut

_LABEL = re.compile(
    r"""(?: (?P<number>[1-9]\d{0,2}) (?: (?P<dot>\.) \s+ | / \s* | \s+ | $ | (?=[A-Z][a-z\ .]|[A-Z]{3}|[“"‘§(\[]) )
          | (?P<sign>\*{1,3}|[†‡∗]{1,2}|\uf02a) (?!\s*\*) \s*
          | (?P<raised>[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}) \s*
          | \[\^? (?P<bracketed>\d{1,3}) \]:? \s*
          | (?:FN|fn\.?\ ?) (?P<named>\d{1,3}) \.? \s*
        )""",
    re.VERBOSE,
)
_LABEL_STARTS = frozenset("123456789*†‡∗\uf02a¹²³⁴⁵⁶⁷⁸⁹[Ff")
_FIRST_CHARACTERS = _LABEL_STARTS | RULE_CHARACTERS
_UNRAISE = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
# What follows a number that a wrapped citation or date left at the start of a line.
_NO_NOTE = re.compile(
    r"[a-z,;:)%&]|[A-Z]\.\s?(?:[A-Z]\.|\dd|Supp|Ct|Ed|App)|Stat\.|Fed\.\sReg|\(\d|\((?:CA|[A-Z]\.)|\d+\b"
)
_SMALLER = 0.96
_LONGEST_UNPAGED_NOTES = 60
_ENOUGH = 5


@dataclass(slots=True)
class Note:
    label: str | None
    marker: int | None
    """Where the body refers to the note."""
    pages: list[list[Line]] = field(default_factory=list)


def take_footnotes(sheets: Sequence[Sheet], text: str, style: Style) -> tuple[list[Note], list[Cut]]:
    finder = _Finder(text, style)
    for sheet in sheets:
        if sheet.lines:
            finder.read(sheet)
    return finder.notes, finder.cuts


class _Finder:
    """Reads the pages in order, knowing which number comes next and whether the last note was left open."""

    def __init__(self, text: str, style: Style) -> None:
        self._text = text
        self._style = style
        self.notes: list[Note] = []
        self.cuts: list[Cut] = []
        self._last_number = 0
        self._previous_start = 0
        self._previous_had_notes = False
        self._promised = False
        """The last page said "(continued...)"."""
        self._body_open = False

    def read(self, sheet: Sheet) -> None:
        lines = sheet.lines
        first = self._first_labelled(sheet)
        top = self._top_of_notes(lines, first)
        self._previous_had_notes, self._promised = top < len(lines), False
        if top < len(lines):
            stop = len(lines) if sheet.number else self._end_of_unpaged(lines, top)
            self._collect(lines[top:stop], lines[first] if first < len(lines) else None, sheet)
            self._previous_had_notes = stop == len(lines)
            sheet.lines = lines[:top] + lines[stop:]
        if sheet.lines:
            self._body_open = not prose.ends_closed(sheet.lines[-1].text)
        self._previous_start = sheet.start

    def _first_labelled(self, sheet: Sheet) -> int:
        """The index of the line that starts the page's first new note, or the number of lines."""
        lines = sheet.lines
        under_rule = False
        for index, line in [(index, line) for index, line in enumerate(lines) if line.text[0] in _FIRST_CHARACTERS]:
            if is_rule(line.text):
                under_rule = under_rule or self._is_separator(lines, index)
            elif (
                index
                and (match := _LABEL.match(line.text))
                and self._evidence(sheet, index, match, under_rule) >= _ENOUGH
            ):
                return index - _is_below_its_text(lines, index, match)
        return len(lines)

    def _is_separator(self, lines: Sequence[Line], index: int) -> bool:
        """A rule at the left margin; the rules of captions and signatures are centred, or run the page's width."""
        line = lines[index]
        if index + 1 == len(lines) or not 4 <= len(line.text) <= 0.7 * self._style.width or "|" in line.text:
            return False
        return line.indent <= min(other.indent for other in lines[index + 1 : index + 4]) + 6 and line.indent < 16

    def _evidence(self, sheet: Sheet, index: int, match: re.Match[str], under_rule: bool) -> int:
        lines, style = sheet.lines, self._style
        line, label = lines[index], _label(match)
        rest = line.text[match.end() :]
        below = _is_below_its_text(lines, index, match)
        if not rest and not below:
            if index + 1 == len(lines) or line.indent > 0.35 * style.width:
                return 0
            rest = lines[index + 1].text
        first = lines[index - below]
        above = lines[index - below - 1]
        after_rule = under_rule and is_rule(above.text)
        smaller = style.size(lines[index + (line.text == match[0] and not below)]) < _SMALLER
        score = 3 * after_rule + 2 * (under_rule and not after_rule) + 2 * smaller
        if match["sign"]:
            score += 1
        elif int(label) == self._last_number + 1:
            score += 2
        elif label == "1" or 1 < int(label) - self._last_number <= 3:
            score += 1
        elif not after_rule:
            score -= 1
        if _NO_NOTE.match(rest):
            score -= 3
        set_off = first.gap > style.spacing or (first.gap > 0 and self._is_single_spaced(lines, index - below))
        score += set_off + (line.text == match[0] or (not match["dot"] and not match[0][-1].isspace()))
        if not first.gap and not after_rule and not prose.ends_closed(above.text) and not smaller:
            score -= 2
        if match["dot"] or match["bracketed"] or match["sign"]:  # as lists and numbered paragraphs are
            score -= 1 - (
                style.spacing > 0 and self._is_single_spaced(lines, index) and self._ends_single_spaced(lines)
            )
        if not sheet.number and not self._ends_soon(lines, index):
            score -= 3
        if score + 3 < _ENOUGH:
            return score
        return score + self._marker(match, sheet.start, first.start)[0]

    def _marker(self, match: re.Match[str], page_start: int, end: int) -> tuple[int, int | None]:
        printed = match["number"] or match["named"] or match[0].strip(" \t:")
        return last_marker(self._text, printed, max(self._previous_start, end - 12_000), page_start, end)

    def _is_single_spaced(self, lines: Sequence[Line], index: int) -> bool:
        return self._style.spacing > 0 and all(line.gap < self._style.spacing for line in lines[index + 1 : index + 3])

    def _ends_single_spaced(self, lines: Sequence[Line]) -> bool:
        return lines[-1].gap < self._style.spacing and lines[-1].indent < 0.1 * self._style.width + min(
            line.indent for line in lines
        )

    def _ends_soon(self, lines: Sequence[Line], index: int) -> bool:
        stop = self._end_of_unpaged(lines, index)
        labels = sum(_LABEL.match(line.text) is not None for line in lines[index : min(stop, index + 200)])
        size = lines[stop - 1].end - lines[index].start
        return (stop - index <= _LONGEST_UNPAGED_NOTES and size < 5000) or 8 * labels >= min(
            stop - index, 200
        ) > size / 1500

    def _end_of_unpaged(self, lines: Sequence[Line], top: int) -> int:
        """Without a form feed, an unnumbered page ends where the body's double spacing resumes."""
        if spacing := self._style.spacing:
            for index in range(top + 1, min(len(lines) - 3, top + _LONGEST_UNPAGED_NOTES)):
                run = lines[index : index + 4]
                if all(line.gap >= spacing for line in run) and not any(_LABEL.match(line.text) for line in run):
                    return index if any(line.gap < spacing for line in lines[top + 1 : index]) else len(lines)
        return len(lines)

    def _top_of_notes(self, lines: Sequence[Line], first: int) -> int:
        """Where the notes begin: at the first label, or above it if the last page's note runs on."""
        if first < len(lines) and is_rule(lines[first - 1].text):
            return first - 1
        if not self._previous_had_notes:
            return first
        for index in range(first):
            text = lines[index].text
            if text[0] in "([" and forms.CONTINUED.match(text) and index + 1 < first:
                return index - (index > 0 and _LABEL.fullmatch(lines[index - 1].text) is not None)
            if text[0] in RULE_CHARACTERS and is_rule(text) and self._is_separator(lines, index):
                return index
            if text[0].isdigit() and (match := _LABEL.match(text)) and forms.CONTINUED.match(text, match.end()):
                return index
        return self._top_of_run_on(lines, first) if first else first

    def _top_of_run_on(self, lines: Sequence[Line], first: int) -> int:
        style = self._style
        is_open = self._promised or not prose.ends_closed(self.notes[-1].pages[-1][-1].text)
        note_size = style.size(self.notes[-1].pages[-1][-1])
        if note_size < _SMALLER:
            top = first
            while top > 0 and abs(style.size(lines[top - 1]) - note_size) < 0.02:
                top -= 1
            return top if top < first and (is_open or (top > 0 and lines[top].gap > style.spacing)) else first
        best, best_score = first, 0
        margin = min(line.indent for line in lines)
        doubles = 0
        for index in range(first - 1, 0, -1):
            line = lines[index]
            if not line.gap:
                continue
            tight = index + 1 < first and lines[index + 1].gap < style.spacing
            doubles += style.spacing > 0 and index + 1 < first and not tight and line.text[0].islower()
            at_margin = min(other.indent for other in lines[index : min(first, index + 3)]) <= margin + 2
            score = 2 * is_open + min(2, line.gap - style.spacing) + (tight and at_margin) * 2 - 2 * (not at_margin)
            if line.text[0].islower() and is_open and (tight or line.gap > style.spacing):
                score += 2
            elif (
                not is_open
                and not prose.ends_closed(lines[index - 1].text)
                and not prose.ends_lead_in(lines[index - 1].text)
            ):
                score += 1
            if not tight and line.gap <= style.spacing:
                score = 0
            if score >= 4 and score >= best_score and doubles < 2:
                best, best_score = index, score
        return best

    def _collect(self, lines: Sequence[Line], first: Line | None, sheet: Sheet) -> None:
        """Divide the lines among the note that runs on and the new ones."""
        current: list[Line] | None = None
        for index, line in enumerate(lines):
            text = line.text
            match = _LABEL.match(text) if text[0] in _LABEL_STARTS else None
            if text[-1] in ")]" and forms.CONTINUED.match(text, match.end() if match else 0):
                self.cuts.append(line.cut("continuation_notice"))
                self._promised = index == len(lines) - 1
                continue
            if is_rule(text):
                self.cuts.append(line.cut("rule"))
                continue
            if match and first and line.start >= first.start and self._starts_note(lines, index, match, first):
                moved = [current.pop()] if current and _is_below_its_text(lines, index, match) else []
                if self.notes and self.notes[-1].pages[-1:] == [[]]:
                    self.notes[-1].pages.pop()
                self._last_number = int(_label(match)) if not match["sign"] else self._last_number
                anchor = self._marker(match, sheet.start, lines[0].start)[1]
                self.notes.append(Note(_label(match), anchor, [current := moved]))
                self.cuts.append(line.drop_prefix(match.end(), "footnote_label"))
            elif match and text == match[0] and index + 1 < len(lines) and forms.CONTINUED.match(lines[index + 1].text):
                self.cuts.append(line.cut("continuation_notice"))
                continue
            elif current is None:
                if not self.notes:
                    self.notes.append(Note(None, None))
                self.notes[-1].pages.append(current := [])
            if line.text:
                current.append(line)
        self.notes[:] = self.notes if not self.notes or all(self.notes[-1].pages) else _tidy(self.notes)
        self._previous_had_notes = bool(self.notes)

    def _starts_note(self, lines: Sequence[Line], index: int, match: re.Match[str], first: Line) -> bool:
        line = lines[index]
        if line is first or (index and lines[index - 1] is first and _is_below_its_text(lines, index, match)):
            return True
        above, rest = lines[index - 1], line.text[match.end() :]
        apart = line.gap > 0 or not above.text or prose.ends_closed(above.text)
        if match["sign"]:
            return apart and not rest[:1].islower()
        step = int(_label(match)) - self._last_number
        if not rest:
            return 0 < step <= 3
        indented = line.indent > above.indent + 1
        if _NO_NOTE.match(rest):
            return step == 1 and apart and (indented or line.gap > 0)
        return (step == 1 and (apart or indented)) or (step == 2 and apart and not match["dot"])


def _tidy(notes: list[Note]) -> list[Note]:
    for note in notes:
        note.pages = [page for page in note.pages if page]
    return [note for note in notes if note.pages]


def _label(match: re.Match[str]) -> str:
    return (match["number"] or match["sign"] or match["bracketed"] or match["named"] or match["raised"]).translate(
        _UNRAISE
    )


def _is_below_its_text(lines: Sequence[Line], index: int, match: re.Match[str]) -> bool:
    """Some extractions print a raised label under the note's first line."""
    line, above = lines[index], lines[index - 1]
    if index == 0 or line.text != match[0] or line.gap or not above.gap or is_rule(above.text):
        return False
    return abs(above.indent - line.indent) <= 3 and above.text[:1].isupper() and not _LABEL.match(above.text)
