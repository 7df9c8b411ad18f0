"""The passes that set notes apart."""

from __future__ import annotations

from lexchunk.layout.draft import Draft
from lexchunk.layout.notes.declared import take_declared_notes
from lexchunk.layout.notes.footnotes import take_footnotes
from lexchunk.model.stages import Cut


def take_notes(draft: Draft) -> list[Cut]:
    if draft.declared.has_notes or draft.declared.has_blocks:
        draft.notes, cuts = take_declared_notes(draft.sheets, draft.text, draft.declared.marks["footnote"])
    else:
        draft.notes, cuts = take_footnotes(draft.sheets, draft.text, draft.style)
    return cuts
