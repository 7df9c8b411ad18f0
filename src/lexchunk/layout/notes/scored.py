"""The notes that the scorer knows by their look, where no marker or count showed them."""

from __future__ import annotations

from bisect import bisect_left

from lexchunk.layout import odds
from lexchunk.layout.draft import Draft
from lexchunk.layout.note import Note
from lexchunk.layout.notes.labels import continues_citation, read_label
from lexchunk.layout.notes.markers import SURE, last_marker
from lexchunk.model.stages import Cut
from lexchunk.text import prose


def take_scored_notes(draft: Draft) -> list[Cut]:
    """A stretch with no label goes on with the note above it, if that broke off. In plain text it must."""
    notes, cuts, last = list(draft.notes), [], -2
    starts = [note.pages[0][0].start for note in notes]
    for row, page, lines in list(draft.odds.lines_of(odds.NOTE, draft.sheets)):
        sheet, first, at = draft.sheets[page], lines[0], bisect_left(starts, lines[0].start)
        above = notes[at - 1].pages[-1][-1] if at and notes[at - 1].pages[-1][-1].start < first.start else None
        is_near = above is not None and above.start >= draft.sheets[max(0, page - 1)].start
        is_open = above is not None and is_near and not prose.ends_closed(above.text)
        is_small = first.look.ruled or first.look.size < draft.style.body_size
        label = read_label(first.text)
        if first is sheet.lines[0]:
            continue
        if label and (rest := first.text[label.length :]) and not continues_citation(rest):
            strength, marker = last_marker(draft.text, label.printed, sheet.start, sheet.start, first.start)
            if not (is_small or strength == SURE or row == last + 1):
                continue
            cuts.append(first.drop_prefix(label.length, "footnote_label"))
            notes.insert(at, Note(label.name, marker if strength == SURE else None, [lines]))
            starts.insert(at, first.start)
        elif above and row == last + 1 and not draft.text[above.end : first.start].strip():
            notes[at - 1].pages[-1] += lines
        elif is_open and (is_small or (first.gap and not first.look.size and lines[-1] is sheet.lines[-1])):
            notes[at - 1].pages.append(lines)
        elif is_small:
            notes.insert(at, Note(None, None, [lines]))
            starts.insert(at, first.start)
        else:
            continue
        sheet.lines, last = [line for line in sheet.lines if line not in lines], row
    draft.notes = notes
    return cuts
