"""The order of stage 2's passes. A family lists these, or others in their place."""

from lexchunk.layout.captions.parts import find_parts
from lexchunk.layout.captions.titles import find_title
from lexchunk.layout.captions.zone import take_captions
from lexchunk.layout.draft import Draft, Pass
from lexchunk.layout.frames import take_frames
from lexchunk.layout.notes.passes import take_notes
from lexchunk.layout.outline.passes import take_markdown_marks, take_outline
from lexchunk.layout.pages import passes as pages
from lexchunk.layout.paragraphs.passes import find_style, group_passages
from lexchunk.layout.scorer.passes import score_lines
from lexchunk.model.stages import Cut


def take_scored_captions(draft: Draft) -> list[Cut]:
    cuts = take_captions(draft)
    gone = {cut.start for cut in cuts if cut.reason != "rule"}
    draft.take([line for passage in draft.passages for line in passage.lines if line.start in gone], "")
    for passage in draft.passages:
        passage.lines = [line for line in passage.lines if line.text]
    draft.passages = [passage for passage in draft.passages if passage.lines]
    for passage in draft.passages if draft.caption_zones else ():
        if passage.role in ("title", "front") and any(a <= passage.start < b for a, b in draft.caption_zones):
            passage.kind = "line"
    return cuts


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
    take_scored_captions,
    find_title,
    find_parts,
    take_outline,
)
