"""The order of stage 2's passes. A family lists these, or others in their place."""

from lexchunk.layout.captions.fields import take_fields
from lexchunk.layout.captions.parts import find_parts
from lexchunk.layout.draft import Pass
from lexchunk.layout.notes.passes import take_notes
from lexchunk.layout.outline.passes import take_outline
from lexchunk.layout.pages import passes as pages
from lexchunk.layout.paragraphs.passes import group_passages

USUAL_PASSES: tuple[Pass, ...] = (
    *pages.MARGIN_PASSES,
    *pages.FURNITURE_PASSES,
    take_notes,
    pages.take_rules,
    group_passages,
    take_fields,
    find_parts,
    take_outline,
)
