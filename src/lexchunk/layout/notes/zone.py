"""Finds where on a page the footnotes begin, by weighing what speaks for each line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lexchunk.layout.lines import RULE_CHARACTERS, Line, Sheet, is_rule
from lexchunk.layout.notes.labels import (
    CLAUSE,
    FIRST_CHARACTERS,
    NoteLabel,
    continues_citation,
    is_below_its_text,
    is_notice,
    is_unfinished,
    read_label,
)
from lexchunk.layout.notes.markers import SURE, last_marker
from lexchunk.layout.notes.run_on import is_smaller
from lexchunk.layout.style import Typesetting
from lexchunk.text import prose

SPECIAL_STARTS = FIRST_CHARACTERS | RULE_CHARACTERS | {"("}
"""What a note's label, a rule or a continuation notice can start with."""
_GOES_ON = frozenset("abdeghijklmopqrstuvwyz")
"""`For`, `law` and `(a)` start no note, but `(continued)` is worth a look."""
_DRAWN_RULE = re.compile(r"\n *\n {20,}\n(?: *\n)? *$")
"""A separator that was drawn, not typed, often leaves a line of spaces."""
_UPPER_PAGE = 0.45
_ENOUGH = 5
_MOST_FOR_SPACING = 3
_LONGEST_SKIP = 3
_MOST_LOOKS = 60
"""How many labels on one page are worth a search for their marker."""
_MOST_LINES_UNPAGED = 60


@dataclass(slots=True)
class History:
    """What the pages so far say about the next one."""

    last_number: int = 0
    page_start: int = 0
    last_line: Line | None = None
    """The end of the last page's notes, if it had any."""
    promised: bool = False
    """Those notes ended in "(continued...)"."""
    separator: str = ""


def marked_lines(lines: Sequence[Line]) -> list[int]:
    """The few lines that could be a label, a rule or a notice."""
    return [at for at, line in enumerate(lines) if line.text[0] in SPECIAL_STARTS and line.text[1:2] not in _GOES_ON]


class NoteZone:
    """The notes of one page: `lines[top:stop]`, of which `lines[first]` starts the first new one, if any does."""

    def __init__(
        self,
        sheet: Sheet,
        next_line: Line | None,
        history: History,
        text: str,
        style: Typesetting,
        marked: Sequence[int],
    ) -> None:
        self._sheet, self._lines = sheet, sheet.lines
        self._history, self._text, self._style = history, text, style
        self._next_page_continues = next_line is not None and next_line.text[0].islower()
        self._looks_left = _MOST_LOOKS
        self._marked = marked
        self.first = self._first_new_note()
        self.top = self._top()
        self.stop = len(sheet.lines) if sheet.number or self.top == len(sheet.lines) else self._unpaged_end(self.top)

    def marker(self, label: NoteLabel, before: int) -> tuple[int, int | None]:
        start = max(self._history.page_start, before - 12_000)
        return last_marker(self._text, label.printed, start, self._sheet.start, before)

    def _size(self, line: Line) -> float:
        """As a share of the body's; 1 where sizes are unknown."""
        return line.look.size / self._style.body_size if self._style.body_size and line.look.size else 1

    def _first_new_note(self) -> int:
        lines, under_rule = self._lines, False
        for index in self._marked:
            text = lines[index].text
            if text[0] in RULE_CHARACTERS:
                under_rule = under_rule or (is_rule(text) and self._is_separator(index))
            elif text[0] == "(" or text[1:2].islower() or not index:
                continue
            elif (label := read_label(text)) and self._starts_note(index, label, under_rule):
                return index - is_below_its_text(lines, index, label)
        return len(lines)

    def _starts_note(self, index: int, label: NoteLabel, under_rule: bool) -> bool:
        lines, style = self._lines, self._style
        if label.number > self._history.last_number + _LONGEST_SKIP and not (
            under_rule or label.raised or lines[index].gap > style.spacing
        ):
            return False  # a volume or page number
        top = index - is_below_its_text(lines, index, label)
        opening = top if top < index or len(lines[index].text) > label.length else index + 1
        if not top or opening == len(lines):
            return False
        if lines[index].indent > 0.35 * style.width + lines[opening].indent * (opening > index):
            return False  # centred: a heading or a page number
        first, above = lines[top], lines[top - 1]
        after_rule = first.look.ruled or (is_rule(above.text) and above.indent <= first.indent + 6)
        smaller = is_smaller(self._size(lines[opening]), 1)
        if (box := first.look.box) and box.top < _UPPER_PAGE and not (after_rule or smaller):
            return False  # `*Note: …` in the middle of a policy
        is_set_as_body = style.body_size and not (after_rule or smaller or label.raised)
        if is_set_as_body and above.text.isupper() and above.text[-1].isalpha() and first.gap <= style.spacing + 1:
            return False  # the first paragraph under a heading
        score = self._for_number(label) + label.raised + 2 * smaller
        score += opening > index and label.number == self._history.last_number + 1 and not lines[opening].gap
        score -= 3 * continues_citation(lines[opening].text[label.length if opening == index else 0 :])
        score += 3 if after_rule else 2 * (under_rule or (first.gap > 0 and self._after_drawn_rule(first)))
        if score + _MOST_FOR_SPACING + SURE < _ENOUGH:
            return False
        score += self._for_spacing(top, label, marked=after_rule or smaller) + self._for_list(top, label, after_rule)
        if score + SURE < _ENOUGH or not self._looks_left:
            return False
        if any("....." in line.text for line in lines[opening : opening + 2]):
            return False  # an entry in a table of contents
        self._looks_left -= 1
        if not self._sheet.number:
            if not self._ends_soon(index):
                return False
            score -= not self._sheet.start and not self._sheet.label and not label.raised
        needed = _ENOUGH - score
        if not style.wrapped and not after_rule:  # where every line is a paragraph, only the marker tells
            needed = max(needed, SURE - label.raised)
        elif label.like_list and style.body_size and not after_rule:  # a list in a PDF may be in small type too
            needed = max(needed, SURE - 1)
        return needed <= 0 or self.marker(label, first.start)[0] >= needed

    def _for_spacing(self, top: int, label: NoteLabel, marked: bool) -> int:
        lines, first, above = self._lines, self._lines[top], self._lines[top - 1]
        if first.gap > self._style.spacing or (first.gap and self._is_tight(top)):
            stranded = self._next_page_continues and prose.ends_closed(lines[-1].text)
            return 1 + self._breaks_off(above) * (1 + stranded)
        if label.raised:
            return int(self._is_tight(top) and above.gap > 0)
        return 0 if first.gap or marked else -1 - (not prose.ends_closed(above.text))

    def _for_list(self, top: int, label: NoteLabel, after_rule: bool) -> int:
        """Against a label that a list item could have, more so under a lead-in or among other bullets."""
        lines, spacing = self._lines, self._style.spacing
        if not label.like_list:
            return 0
        introduced = not after_rule and prose.ends_lead_in(lines[top - 1].text)
        if self._is_tight(top) and lines[-1].gap < spacing:
            return -2 * (introduced and lines[top].gap <= spacing + 1)
        among_bullets = not label.number and any(line.text[:2] == "* " for line in lines[top + 1 : top + 6])
        return -1 - (introduced or among_bullets)

    def _for_number(self, label: NoteLabel) -> int:
        step = label.number - self._history.last_number
        if step == 1:
            return 2
        return (
            1 if label.number <= 1 or 1 < step <= _LONGEST_SKIP else -(self._history.last_number > 0) * (1 + (step > 9))
        )

    def _is_separator(self, index: int) -> bool:
        """A short rule at the left margin; the rules of captions and signatures are centred, or as wide as the page."""
        line, below = self._lines[index], self._lines[index + 1 : index + 4]
        if not below or line.indent > min(other.indent for other in below) + 6:
            return False
        is_short = 4 <= len(line.text) <= 0.7 * self._style.width and line.indent < 16 and "|" not in line.text
        return is_short or line.text == self._history.separator

    def _after_drawn_rule(self, line: Line) -> bool:
        return _DRAWN_RULE.search(self._text, max(0, line.start - 120), line.start) is not None

    def _breaks_off(self, line: Line) -> bool:
        """A full line in mid-sentence: in the body, the next one would follow at the usual spacing."""
        text = line.text
        is_full = line.right > 0.7 * self._style.width and len(text) > 0.45 * self._style.width
        ends = prose.ends_closed(text) or prose.ends_lead_in(text) or prose.ends_list_item(text)
        return self._style.wrapped and is_full and not ends and not (text[0].isupper() and prose.is_title(text))

    def _is_tight(self, index: int) -> bool:
        """In a double-spaced text, the lines from here are single-spaced."""
        below = self._lines[index + 1 : index + 3]
        return bool(below) and below[0].gap < self._style.spacing

    def _ends_soon(self, index: int) -> bool:
        """Without form feeds, notes run to the next page number; unless they are endnotes, that isn't far."""
        lines = self._lines
        stop = self._unpaged_end(index)
        if stop - index <= _MOST_LINES_UNPAGED and lines[stop - 1].end - lines[index].start < 5000:
            return True
        sample = lines[index : min(stop, index + 100)]
        labels = sum(read_label(line.text) is not None for line in sample)
        return labels >= 3 and 1000 * labels > sample[-1].end - sample[0].start and index > 0.6 * len(lines)

    def _unpaged_end(self, top: int) -> int:
        """An unnumbered page ends where the body's double spacing resumes, or its next clause starts."""
        lines, spacing = self._lines, self._style.spacing
        if not self._style.wrapped:
            below = range(top + 2, min(len(lines), top + _MOST_LINES_UNPAGED))
            return next((index for index in below if CLAUSE.match(lines[index].text)), len(lines))
        for index in range(top + 1, min(len(lines) - 3, top + _MOST_LINES_UNPAGED)) if spacing else ():
            run = lines[index : index + 4]
            if all(line.gap >= spacing for line in run) and not any(_is_labelled(line.text) for line in run):
                was_tight = any(line.gap < spacing for line in lines[top + 1 : index])
                if was_tight or prose.ends_closed(lines[index - 1].text) or run[0].indent > lines[top].indent + 4:
                    return index
        return len(lines)

    def _top(self) -> int:
        """The first new note, or further up if the last page's note runs on."""
        lines, first, history = self._lines, self.first, self._history
        if first < len(lines) and is_rule(lines[first - 1].text):
            return first - 1
        marked = [at for at in self._marked if at < first - 1] if history.separator or history.last_line else []
        known = [at for at in marked if lines[at].text == history.separator]
        if known and self._style.wrapped and (history.last_line or lines[known[-1] + 1].text[0].islower()):
            return known[-1]
        if history.last_line is None or not self._style.wrapped:
            return first
        for index in marked:
            text = lines[index].text
            if text[0] in RULE_CHARACTERS and is_rule(text):
                if self._is_separator(index) and history.separator:
                    return index
            elif index and is_notice(text):
                return index - lines[index - 1].text.isdecimal()
        is_open = history.promised or is_unfinished(history.last_line.text)
        if history.separator and not is_open:
            return first
        size = self._size(history.last_line)
        return self._run_on_by_size(size, is_open) if is_smaller(size, 1) else self._run_on_by_spacing(is_open)

    def _run_on_by_size(self, size: float, is_open: bool) -> int:
        lines, top = self._lines, self.first
        while top and abs(self._size(lines[top - 1]) - size) < 0.02:
            top -= 1
        if top == self.first or is_open:
            return top
        # Quotations may be in the notes' size too, and a lead-in introduces them.
        return top if top and lines[top].gap and not prose.ends_lead_in(lines[top - 1].text) else self.first

    def _run_on_by_spacing(self, is_open: bool) -> int:
        """From the bottom up, the gap that best parts the body from text that is set differently."""
        lines, spacing, first = self._lines, self._style.spacing, self.first
        margin = min([line.indent for line in lines])
        stranded = self._next_page_continues and prose.ends_closed(lines[first - 1].text)
        best, best_score, body_lines = first, _ENOUGH - 1, 0
        for index in range(first - 1, 0, -1):
            line = lines[index]
            if not line.gap:
                continue
            wide, tight = line.gap > spacing, index + 1 < first and self._is_tight(index)
            breaks_off = self._breaks_off(lines[index - 1])
            last_alone = index + 1 == first and (stranded or (is_open and prose.ends_closed(line.text)))
            shifted = is_open and breaks_off and line.indent > lines[index - 1].indent + 3
            if not (wide or tight or last_alone or shifted):
                body_lines += breaks_off
                if body_lines > (40 if is_open else 0):
                    break
                continue
            at_margin = min(other.indent for other in lines[index : min(first, index + 3)]) <= margin + 2
            score = 2 * is_open + min(2, line.gap - spacing) + 2 * self._after_drawn_rule(line) - 2 * (body_lines > 0)
            score += (
                2 * (tight and at_margin) + (3 + 2 * stranded) * breaks_off + 2 * (is_open and line.text[0].islower())
            )
            score -= 2 * prose.ends_lead_in(lines[index - 1].text)
            if score > best_score or (score == best_score and best < first and not body_lines):
                best, best_score = index, score
        return best


def _is_labelled(text: str) -> bool:
    label = read_label(text)
    return label is not None and not continues_citation(text[label.length :])
