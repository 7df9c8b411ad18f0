"""The order of stage 2's passes. A family lists these, or others in their place."""

from lexchunk.layout.captions.parts import find_parts
from lexchunk.layout.captions.titles import find_title
from lexchunk.layout.captions.zone import take_captions
from lexchunk.layout.draft import Pass
from lexchunk.layout.frames import take_frames
from lexchunk.layout.notes.passes import take_notes
from lexchunk.layout.outline.contents import take_contents
from lexchunk.layout.outline.passes import take_markdown_marks, take_outline
from lexchunk.layout.pages import passes as pages
from lexchunk.layout.paragraphs.passes import find_style, group_passages

USUAL_PASSES: tuple[Pass, ...] = (
    *pages.PAGE_PASSES,
    take_frames,
    find_style,
    take_notes,
    take_captions,
    find_title,
    pages.take_rules,
    group_passages,
    take_contents,
    find_parts,
    take_markdown_marks,
    take_outline,
)
