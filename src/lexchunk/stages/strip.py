"""Stage 2: takes out what is not prose, sets footnotes apart, and gives each block of text its place."""

from __future__ import annotations

import logging
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from lexchunk.config import Config
from lexchunk.layout.captions.parts import find_parts, parts_at
from lexchunk.layout.captions.zone import take_captions
from lexchunk.layout.declared import Declared
from lexchunk.layout.lines import Line, Sheet, take_rules
from lexchunk.layout.notes.footnotes import Note, take_footnotes
from lexchunk.layout.outline.sections import Sections, place_passages
from lexchunk.layout.outline.titles import find_headings
from lexchunk.layout.pages.passes import read_pages
from lexchunk.layout.paragraphs.grouping import find_passages
from lexchunk.layout.paragraphs.passages import Passage
from lexchunk.layout.style import Style, measure_style
from lexchunk.model.rows import Span
from lexchunk.model.stages import Block, Caption, Cut, Frame, Normalized, Place, Stripped

log = logging.getLogger(__name__)


def strip_headers(document: Normalized, config: Config) -> Stripped:
    source, text = document.source, document.text
    declared = Declared(source.marks, text)
    sheets, pages, headers, cuts = read_pages(text, declared, config.header_patterns)
    style = Style(False, 0, 80) if declared.has_blocks else measure_style(sheets, source.looks)

    guess_notes = not declared.has_notes and not declared.has_blocks
    notes, in_notes = take_footnotes(sheets, text, style) if guess_notes else declared.take_notes(sheets)
    caption, captions, in_captions = take_captions(sheets)
    cuts += [*in_notes, *in_captions, *take_rules(sheets, text)]
    body = _place_body(sheets, captions, declared, style, source.opinion_part)
    cuts = _disjoint(cuts + body.cuts, text)
    if log.isEnabledFor(logging.DEBUG):
        for start, end, reason in cuts:
            log.debug("%s: removed %s at %d: %.80r", source.doc_id, reason, start, source.text[start:end])

    given = Caption(
        source.court, source.docket_number, source.case_name, source.date_filed, source.title, source.parties
    )
    caption = Caption._make(field or found for field, found in zip(given, caption, strict=True))
    removed = [cut[:2] for cut in cuts]
    zones = [(page[0].start, page[-1].end) for note in notes for page in note.pages]
    between = [(above[-1].end, below[0].start) for note in notes for above, below in pairwise(note.pages)]
    return Stripped(
        Frame(source, caption, pages, cuts, headers),
        text,
        blocks=body.blocks + _note_blocks(notes, body.blocks, declared, style),
        body_holes=_merged(removed + zones) if notes else removed,
        note_holes=_merged(removed + between) if between else removed,
    )


def _place_body(
    sheets: Sequence[Sheet], captions: Sequence[Span], declared: Declared, style: Style, given_part: str | None
) -> Sections:
    passages = _passages([sheet.lines for sheet in sheets], declared, style)
    for start, end in captions:
        first = bisect_right(passages, start - 1, key=lambda passage: passage.start)
        for passage in passages[first : bisect_right(passages, end, key=lambda passage: passage.end)]:
            passage.kind = "line"
    headings = {} if declared.has_outline else find_headings(passages, style)
    for index, heading in declared.headings(passages).items():
        if index + 1 in headings and not headings[index + 1].lines:
            del headings[index + 1]  # it was the second line of a guess
        if index not in headings or headings[index].lines:
            headings[index] = heading
    parts = parts_at(passages, declared.parts()) or find_parts(passages, sheets, captions, given_part)
    return place_passages(passages, headings, parts)


def _passages(pages: Sequence[Sequence[Line]], declared: Declared, style: Style) -> list[Passage]:
    if declared.has_blocks:
        return declared.passages([line for page in pages for line in page])
    return find_passages(pages, style)


def _note_blocks(notes: Sequence[Note], body: Sequence[Block], declared: Declared, style: Style) -> list[Block]:
    """A note belongs to the section that refers to it, or failing that to the opinion it is printed in."""
    blocks = []
    single_spaced = style._replace(spacing=0)
    for number, note in enumerate(notes):
        index = bisect_right(body, note.marker or note.pages[0][0].start, key=lambda block: block.start)
        home = body[max(0, index - 1)].place if body else Place()
        is_endnote = declared.has_notes and note.marker is None
        place = Place(() if is_endnote else home.section_path, number, home.opinion_part, "footnote", note.label)
        if declared.has_notes and not declared.pages_its_notes:
            place = place._replace(cited_at=note.marker or -1)
        spaced = style.spacing and all(line.gap for page in note.pages for line in page[1:])
        passages = _passages(note.pages, declared, style if spaced else single_spaced)
        blocks += [Block(passage.start, passage.end, place, passage.kind) for passage in passages]
    return blocks


def _disjoint(cuts: Iterable[Cut], text: str) -> list[Cut]:
    """The cuts in order. A heading with a star page inside it is divided round the star."""
    cuts = sorted(cuts)
    if all(cut.end <= after.start for cut, after in pairwise(cuts)):
        return cuts
    result: list[Cut] = []
    outer: list[Cut] = []
    for cut in [*sorted(cuts, key=lambda cut: (cut.start, -cut.end)), Cut(len(text), len(text), "")]:
        if not outer and (not result or result[-1].end <= cut.start):
            result.append(cut)
            continue
        while outer and outer[-1].start <= cut.start and result[-1].end <= cut.start:
            rest = outer.pop()
            result.append(rest._replace(start=max(rest.start, result[-1].end)))
        if (last := result[-1]).end > cut.start:
            result[-1] = last._replace(end=max(last.start, cut.start))
            outer += [last._replace(start=cut.end)] * (last.end > cut.end)
        result.append(cut)
    return [cut for cut in result if text[cut.start : cut.end].strip()]


def _merged(ranges: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
