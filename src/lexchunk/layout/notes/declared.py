"""The notes that a document's markup declares."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lexchunk.layout.lines import Line, Sheet
from lexchunk.layout.note import Note
from lexchunk.layout.notes.markers import first_marker
from lexchunk.model.source import Mark
from lexchunk.model.stages import Cut


def take_marked_notes(
    sheets: Sequence[Sheet], text: str, marks: Sequence[Mark], references: Sequence[Mark]
) -> tuple[list[Note], list[Cut]]:
    lines = [line for sheet in sheets for line in sheet.lines] if marks else []
    starts = [line.start for line in lines]
    notes, cuts = [], []
    taken: set[Line] = set()
    for mark, marker in zip(marks, _markers(text, marks, references), strict=True):
        own = [
            line for line in lines[bisect_left(starts, mark.start) : bisect_left(starts, mark.end)] if line not in taken
        ]
        taken.update(own)
        label = mark.label or ""
        if (
            own
            and label
            and (printed := re.match(rf"[\[(]{{0,2}} ?{re.escape(label)}(?!\d)(?: ?[)\]]{{1,2}}|\.)?", own[0].text))
        ):
            cuts.append(own[0].drop_prefix(printed.end(), "footnote_label"))
        if own := [line for line in own if line.text]:
            notes.append(Note(mark.label, marker, [own], is_endnote=True))
    for sheet in sheets if taken else ():
        sheet.lines = [line for line in sheet.lines if line not in taken]
    return notes, cuts


def _markers(text: str, notes: Sequence[Mark], references: Sequence[Mark]) -> Iterator[int | None]:
    """Where each note is referred to. Labels may start again with each section, under it or at the end."""
    starts = [note.start for note in notes]
    by_label: dict[str | None, list[int]] = defaultdict(list)
    for reference in references:
        index = bisect_right(starts, reference.start)
        if not index or notes[index - 1].end <= reference.start:  # one note may mention another
            by_label[reference.label].append(reference.start)
    anchor = -1
    namesakes: dict[str | None, int] = {}
    for note in notes:
        places, marker = by_label.get(note.label, []), None
        for after in (max(anchor, namesakes.get(note.label, -1)), anchor, *[-1] * (len(places) == 1)):
            index = bisect_right(places, after)
            if index < len(places) and (places[index] < note.start or len(places) == 1):
                marker = places[index]
                break
        if marker is None and (index := bisect_right(places, note.start)) < len(places):
            yield places[index]  # a table's notes may come before it
            continue
        if not references and note.label:
            marker = first_marker(text, note.label, max(0, anchor), note.start)
        anchor, namesakes[note.label] = marker or anchor, note.start
        yield marker
