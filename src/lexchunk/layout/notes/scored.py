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
    """A stretch with no label goes on with a note that broke off above it."""
    notes, cuts, last = list(draft.notes), [], -2
    starts, pages = [note.pages[0][0].start for note in notes], [sheet.start for sheet in draft.sheets]
    for number, page, lines in list(draft.odds.lines_of(odds.NOTE, draft.sheets)):
        sheet, look = draft.sheets[page], lines[0].look
        is_set_apart = look.ruled or look.size < draft.style.body_size or (not look.size and lines[0].gap > 0)
        if lines[0] is sheet.lines[0] or not (is_set_apart or number == last + 1):
            continue
        sheet.lines = [line for line in sheet.lines if not lines[0].start <= line.start < lines[-1].end]
        first, at = lines[0], bisect_left(starts, lines[0].start)
        above = notes[at - 1].pages[-1][-1] if at and notes[at - 1].pages[-1][-1].start < first.start else None
        label = read_label(first.text)
        is_near = above is not None and above.start >= pages[max(0, page - 1)]
        is_open = above is not None and is_near and not prose.ends_closed(above.text)
        if label and (rest := first.text[label.length :]) and not (is_open and continues_citation(rest)):
            strength, marker = last_marker(draft.text, label.printed, pages[page], pages[page], first.start)
            cuts.append(first.drop_prefix(label.length, "footnote_label"))
            notes.insert(at, Note(label.name, marker if strength == SURE else None, [lines]))
            starts.insert(at, first.start)
        elif (
            above
            and number == last + 1
            and above.start >= pages[page]
            and not draft.text[above.end : first.start].strip()
        ):
            notes[at - 1].pages[-1] += lines
        elif is_open:
            notes[at - 1].pages.append(lines)
        else:
            notes.insert(at, Note(None, None, [lines]))
            starts.insert(at, first.start)
        last = number
    draft.notes = notes
    return cuts
