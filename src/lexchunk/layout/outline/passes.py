"""The pass that finds the headings, and places each passage under them."""

from __future__ import annotations

from bisect import bisect_left

from lexchunk.layout.draft import Draft
from lexchunk.layout.outline.headings import Heading
from lexchunk.layout.outline.sections import place_passages
from lexchunk.layout.outline.titles import find_headings
from lexchunk.model.stages import Cut
from lexchunk.text.characters import final_text


def take_headings(draft: Draft) -> list[Cut]:
    passages = draft.passages
    headings = {} if draft.declared.has_outline else find_headings(passages, draft.style)
    for mark in draft.declared.marks["heading"]:
        index = bisect_left(passages, mark.start, key=lambda passage: passage.start)
        if index < len(passages) and passages[index].end <= mark.end:
            lines = passages[index].lines
            if index + 1 in headings and not headings[index + 1].lines:
                del headings[index + 1]  # it was the second line of a guess
            if index not in headings or headings[index].lines:
                headings[index] = Heading.at_level(final_text(" ".join(line.text for line in lines)), mark.level, lines)
    sections = place_passages(passages, headings, draft.parts, draft.numbering.closings)
    draft.blocks = sections.blocks
    return sections.cuts
