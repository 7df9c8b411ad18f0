"""The order of stage 2's passes. A family lists these, or others in their place."""

from lexchunk.layout.captions.parts import find_parts
from lexchunk.layout.captions.fields import take_fields
from lexchunk.layout.draft import Pass
from lexchunk.layout.frames import take_frames
from lexchunk.layout.notes.passes import take_notes
from lexchunk.layout.outline.passes import take_markdown_marks, take_outline
from lexchunk.layout.pages import passes as pages
from lexchunk.layout.paragraphs.passes import find_style, group_passages
from lexchunk.layout.scorer.passes import score_lines


BEFORE_SCORING: tuple[Pass, ...] = (
    *pages.PAGE_PASSES,
    take_frames,
    find_style,
    take_notes,
    pages.take_rules,
    group_passages,
    take_markdown_marks,
)
USUAL_PASSES: tuple[Pass, ...] = (
    *BEFORE_SCORING,
    score_lines,
    take_fields,
    find_parts,
    take_outline,
)
