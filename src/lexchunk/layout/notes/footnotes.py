"""Sets the footnotes at the bottom of each page apart from its body."""

from __future__ import annotations

from collections.abc import Callable, Sequence, Set
from itertools import pairwise

from lexchunk.layout.lines import Line, Sheet, is_rule
from lexchunk.layout.note import Note
from lexchunk.layout.notes.labels import (
    NoteLabel,
    continues_citation,
    is_below_its_text,
    is_notice,
    read_label,
)
from lexchunk.layout.notes.zone import SPECIAL_STARTS, History, NoteZone, marked_lines
from lexchunk.layout.style import Typesetting
from lexchunk.model.stages import Cut
from lexchunk.text import prose

_MOST_PAGES_A_SHEET = 8


def take_footnotes(
    sheets: Sequence[Sheet],
    text: str,
    style: Typesetting,
    rows: Set[int],
    may_be_notes: Callable[[Sequence[Line]], bool],
) -> tuple[list[Note], list[Cut]]:
    """`rows` holds the starts of the lines that are known to be a table's, and open no note."""
    collector = _Collector()
    for sheet, following in pairwise([*(sheet for sheet in sheets if sheet.lines), None]):
        assert sheet is not None
        next_line = following.lines[0] if following else None
        body: list[Line] = []
        # Without form feeds, a sheet may be several pages, each with its notes.
        for _ in range(_MOST_PAGES_A_SHEET):
            marked = marked_lines(sheet.lines)
            marked = [at for at in marked if sheet.lines[at].start not in rows] if rows else marked
            if not (marked or collector.history.last_line):
                collector.history.page_start = sheet.start
                break
            zone, known = NoteZone(sheet, next_line, collector.history, text, style, marked), len(collector.notes)
            if zone.top < zone.stop and not may_be_notes(sheet.lines[zone.top : zone.stop]):
                zone.top = zone.stop = len(sheet.lines)
            collector.take(sheet, zone)
            if zone.top == len(sheet.lines):
                break
            body += collector.without_raised_markers(sheet.lines[: zone.top], known)
            sheet.lines = sheet.lines[zone.stop :]
            if not sheet.lines:
                break
        sheet.lines[:0] = body
    for note in collector.notes:
        note.pages = [page for page in note.pages if page]
    return [note for note in collector.notes if note.pages], collector.cuts


class _Collector:
    """Divides each page's zone among the note that runs on and the new ones."""

    def __init__(self) -> None:
        self.notes: list[Note] = []
        self.cuts: list[Cut] = []
        self.history = History()

    def take(self, sheet: Sheet, zone: NoteZone) -> None:
        history, lines = self.history, sheet.lines
        history.last_line, history.promised = None, False
        if zone.top < zone.stop:
            if not self.notes:
                self.notes.append(Note(None, None, []))
            self.notes[-1].pages.append([])
            if is_rule(lines[zone.top].text):
                history.separator = lines[zone.top].text
            for index in range(zone.top, zone.stop):
                text = lines[index].text
                if text[0] in SPECIAL_STARTS and (not text[1:2].islower() or text[-1] in ")]"):
                    self._read(lines, index, zone)
                else:
                    self.notes[-1].pages[-1].append(lines[index])
            if zone.stop == len(lines):
                history.last_line = next(reversed(self.notes[-1].pages[-1]), None)
        history.page_start = sheet.start

    def without_raised_markers(self, body: list[Line], known: int) -> list[Line]:
        """Some extractions print a marker alone above its line, where it would cut a sentence or a word."""
        new = {note.label: note for note in self.notes[known:]}
        for line, below in pairwise(body) if new else ():
            if line.text in new and not below.gap and (below.text[0].islower() or _is_at_margin(below, body)):
                new[line.text].marker = line.start
                self.cuts.append(line.cut("footnote_label"))
                below.gap, line.text = line.gap, ""
        return [line for line in body if line.text] if new else body

    def _read(self, lines: Sequence[Line], index: int, zone: NoteZone) -> None:
        line, current = lines[index], self.notes[-1].pages[-1]
        text, label = line.text, read_label(line.text)
        if is_notice(text) or (text.isdecimal() and index + 1 < zone.stop and is_notice(lines[index + 1].text)):
            self.cuts.append(line.cut("continuation_notice"))
            self.history.promised = index + 1 == zone.stop
        elif is_rule(text):
            self.cuts.append(line.cut("rule"))
        elif label and self._starts_note(lines, index, label, zone.first):
            moved = (
                [current.pop()] if current[-1:] == [lines[index - 1]] and is_below_its_text(lines, index, label) else []
            )
            self.history.last_number = label.number or self.history.last_number
            self.cuts.append(line.drop_prefix(label.length, "footnote_label"))
            marker = zone.marker(label, lines[zone.top].start)[1]
            self.notes.append(Note(label.name, marker, [[*moved, line] if line.text else moved]))
        else:
            current.append(line)

    def _starts_note(self, lines: Sequence[Line], index: int, label: NoteLabel, first: int) -> bool:
        if index - is_below_its_text(lines, index, label) == first or index == first:
            return True
        line, above = lines[index], lines[index - 1]
        rest = line.text[label.length :]
        apart = line.gap > 0 or prose.ends_closed(above.text)
        if index < first and not (prose.ends_closed(above.text) and (line.gap or not label.like_list)):
            return False
        if not label.number:
            return apart and not rest[:1].islower() and label.name != self.notes[-1].label
        step = label.number - self.history.last_number
        if not rest:
            return 0 < step <= 3
        indented = line.indent > above.indent + 1
        if continues_citation(rest):
            return step == 1 and apart and (indented or line.gap > 0)
        return (step == 1 and (apart or indented)) or (step == 2 and apart and not label.like_list)


def _is_at_margin(line: Line, lines: Sequence[Line]) -> bool:
    """As the paragraph under a numbered heading is not."""
    return line.indent == min(other.indent for other in lines) and len(line.text) > 3
