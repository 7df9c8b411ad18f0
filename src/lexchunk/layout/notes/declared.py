"""The notes that a document's markup declares."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence

from lexchunk.layout.lines import Line, Sheet
from lexchunk.layout.note import Note
from lexchunk.layout.notes.markers import first_marker
from lexchunk.model.source import Mark
from lexchunk.model.stages import Cut


def take_declared_notes(sheets: Sequence[Sheet], text: str, marks: Sequence[Mark]) -> tuple[list[Note], list[Cut]]:
    lines = [line for sheet in sheets for line in sheet.lines] if marks else []
    starts = [line.start for line in lines]
    notes, cuts = [], []
    taken: set[Line] = set()
    anchor = 0
    for mark in marks:
        own = [
            line for line in lines[bisect_left(starts, mark.start) : bisect_left(starts, mark.end)] if line not in taken
        ]
        taken.update(own)
        label = mark.label or ""
        if own and label and (printed := re.match(rf"[\[(]?{re.escape(label)}(?!\d)[.)\]]?", own[0].text)):
            cuts.append(own[0].drop_prefix(printed.end(), "footnote_label"))
        marker = first_marker(text, label, anchor, mark.start) if label else None
        anchor = marker or anchor
        if own := [line for line in own if line.text]:
            notes.append(Note(mark.label, marker, [own]))
    for sheet in sheets if taken else ():
        sheet.lines = [line for line in sheet.lines if line not in taken]
    return notes, cuts
