"""The footnotes of a printed page whose markers are raised: each opens a line, under the text that refers to it."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_high

from lexchunk.layout.lines import Line, Sheet, is_rule
from lexchunk.layout.note import Note
from lexchunk.layout.notes.labels import continues_citation, is_notice, read_end_label, read_letters
from lexchunk.layout.notes.markers import SURE, last_marker
from lexchunk.layout.notes.run_on import Open, is_smaller, run_on_start, step_between
from lexchunk.model.source import Mark
from lexchunk.model.stages import Cut

_FEWEST_LINES = 4
"""A shorter region, such as a title over two columns, doesn't end the note that is running on."""


def take_raised_notes(
    sheets: Sequence[Sheet], text: str, marks: Sequence[Mark], body_size: float
) -> tuple[list[Note], list[Cut]]:
    reader = _Reader(text, marks, body_size)
    for before, sheet in pairwise([None, *(sheet for sheet in sheets if sheet.lines)]):
        assert sheet is not None
        since = (before or sheet).start
        sheet.lines = [line for column in columns_of(sheet.lines) for line in reader.read(column, since, sheet.start)]
    for note in reader.notes:
        note.pages = [page for page in note.pages if page]
    return [note for note in reader.notes if note.pages], reader.cuts


def columns_of(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """A column ends where the text goes back up the page. Notes across the foot count as the last column's."""
    column = [lines[0]]
    for above, line in pairwise(lines):
        if line.look.column != above.look.column and step_between(above, line) < 0:
            yield column
            column = []
        column.append(line)
    yield column


class _Reader:
    def __init__(self, text: str, marks: Sequence[Mark], body_size: float) -> None:
        self.notes: list[Note] = []
        self.cuts: list[Cut] = []
        self._text, self._body_size = text, body_size
        self._raised = {mark.start: mark for mark in marks}
        self._unclaimed: dict[str | None, list[int]] = defaultdict(list)
        for mark in marks:
            if not mark.level:
                self._unclaimed[mark.label].append(mark.start)
        self._initials = {label[0] for label in self._unclaimed if label} | {"F", "l"}
        """The letters that can open a note: those of its marker, of `FN1`, and of a `1` that OCR misread."""
        self._open: Open | None = None
        self._promised = False

    def read(self, lines: Sequence[Line], since: int, page_start: int) -> list[Line]:
        """Takes a column's notes, and returns its body. A marker may be on the page before, which starts at `since`."""
        body: list[Line] = []
        size: float | None = None
        """That of the note being read."""
        top: Line | None = None
        """The first line of the column's notes."""
        under_rule = False
        for index, line in enumerate(lines):
            above, under_rule = lines[index - 1] if index else None, under_rule or line.look.ruled
            if opening := self._opening(line, above, since, page_start, size is not None, under_rule):
                top = top or self._take_run_on(body, line) or line
                label, length, marker = opening
                self.cuts.append(line.drop_prefix(length, "footnote_label"))
                self.notes.append(Note(label, marker, [[line] if line.text else []]))
                size = (line if line.text or index + 1 == len(lines) else lines[index + 1]).look.size
                self._promised = False
            elif size is None or is_smaller(size, line.look.size - 0.5):
                body.append(line)  # under the notes of a table, the body goes on
                size = None
            else:
                self._add(line)
        if top is None and len(lines) >= _FEWEST_LINES:
            top, self._open = self._take_run_on(body, None), None
        if top and size is None and body[-1:] and body[-1].start > top.start:
            self._open = None
        elif top and self.notes[-1].pages[-1]:
            last = self.notes[-1].pages[-1][-1]
            is_ruled = top.look.ruled or (len(body) < len(lines) and is_rule(lines[len(body)].text))
            body_size = median_high([line.look.size for line in body] or [self._body_size])
            step = step_between(self.notes[-1].pages[-1][-2:][0], last)
            self._open = Open(last, self._promised, is_ruled, is_smaller(last.look.size, body_size), step)
        return body

    def _opening(
        self, line: Line, above: Line | None, since: int, page_start: int, in_notes: bool, under_rule: bool
    ) -> tuple[str, int, int | None] | None:
        """The label with which the line opens a note, its printed length, and the note's marker."""
        text = line.text
        mark = self._raised.get(line.start + (text[0] == "("))
        if not mark and text[:2].isalpha() and text[0] not in self._initials:
            return None
        if mark and mark.label:
            name, length, is_bare, is_glued = mark.label, mark.end - line.start, False, False
            length += text[length : length + 1] in (")", "/", ".")
        elif label := read_letters(text) or read_end_label(text):
            name, length, is_bare, is_glued = label.name, label.length, not label.like_list, label.raised
        else:
            return None
        smaller = is_smaller(line.look.size, self._body_size)
        is_ruled = line.look.ruled or (above is not None and is_rule(above.text))
        is_apart = above is None or line.gap > above.gap or is_ruled
        if mark and mark.level:
            # Numbered subsections are raised in some countries, but nothing refers to them.
            marker = self._claim(name, since, page_start, line.start)
            is_next = self._is_next(name) and (in_notes or is_ruled or (smaller and is_apart))
            return (name, length, marker) if marker is not None or is_next else None
        if above is None or (name.isalnum() and not self._unclaimed.get(name)):
            return None
        is_cited = not mark and continues_citation(text[length:])
        if in_notes:
            fits = self._is_next(name) and (line.gap > 0 or not _breaks_off(above, is_cited))
        elif is_cited:
            fits = is_ruled or (smaller and is_apart)
        else:
            # A numbered paragraph may share a marker's number.
            follows_run_on = under_rule and self._open is not None and self._open.ruled and self._is_next(name)
            fits = is_ruled or smaller or follows_run_on or (is_bare and is_apart) or (is_glued and length < len(text))
        marker = self._claim(name, page_start, page_start, line.start) if fits else None
        return None if marker is None else (name, length, marker)

    def _is_next(self, name: str) -> bool:
        last = self.notes[-1].label or "" if self.notes else ""
        return bool(last) and (not (name.isdecimal() and last.isdecimal()) or int(name) in (1, int(last) + 1))

    def _claim(self, name: str, since: int, page_start: int, end: int) -> int | None:
        """The first marker with that label on this page, or failing that on the page before."""
        places = self._unclaimed[name]
        stop = bisect_left(places, end)
        index = min(bisect_left(places, page_start), stop - 1)
        if index < 0 or places[index] < since:
            if name.isalnum():
                return None
            strength, sign = last_marker(self._text, name, page_start, page_start, end)  # `*` stands high unraised
            return sign if strength == SURE else None
        marker = places[index]
        del places[:stop]
        return marker

    def _take_run_on(self, body: list[Line], first_note: Line | None) -> Line | None:
        """Moves the end of the last column's note, and any typed rule, off the body. Returns its first line."""
        top = run_on_start(body, first_note, self._open) if self._open else len(body)
        first = body[top] if top < len(body) else None
        if first:
            self.notes[-1].pages.append([])
        top -= top > 0 and is_rule(body[top - 1].text) and bool(first or first_note)
        for line in body[top:]:
            self._add(line)
        del body[top:]
        return first

    def _add(self, line: Line) -> None:
        self._promised = is_notice(line.text)
        if self._promised or is_rule(line.text):
            self.cuts.append(line.cut("continuation_notice" if self._promised else "rule"))
        else:
            self.notes[-1].pages[-1].append(line)


def _breaks_off(line: Line, before_citation: bool) -> bool:
    """`See Alder,` above `2 F.3d 28`"""
    return line.text.endswith(",") or (before_citation and line.text[-1:].isalpha())
