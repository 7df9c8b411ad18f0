"""Stage 2: takes out what is not prose, sets footnotes apart, and gives each block of text its place."""

from __future__ import annotations

import logging
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate, pairwise

from lexchunk.config import Config
from lexchunk.families import family_of
from lexchunk.families.family import Family
from lexchunk.layout.declared import Declared
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Sheet, read_sheets
from lexchunk.layout.mail import divide_at_messages
from lexchunk.layout.paragraphs.passes import passages_of
from lexchunk.model.stages import Block, Caption, Cut, Frame, Normalized, Place, Stripped

log = logging.getLogger(__name__)


def start_draft(document: Normalized, config: Config) -> tuple[Draft, Family]:
    source, text = document.source, document.text
    family = family_of(text, source.doc_type or config.doc_type)
    declared, sheets = Declared(source.marks, text), read_sheets(text) or [Sheet(0, [])]
    conventions = family.furniture, family.courts, family.numbering, family.naming
    return Draft(source, text, declared, config, *conventions, sheets), family


def strip_headers(document: Normalized, config: Config) -> Stripped:
    source, text = document.source, document.text
    draft, family = start_draft(document, config)
    cuts = _disjoint([cut for step in family.passes for cut in step(draft) or ()], text)
    if log.isEnabledFor(logging.DEBUG):
        for start, end, reason in cuts:
            log.debug("%s: removed %s at %d: %.80r", source.doc_id, reason, start, source.text[start:end])

    given = Caption(
        source.court, source.docket_number, source.case_name, source.date_filed, source.title, source.parties
    )
    caption = Caption._make(field or found for field, found in zip(given, draft.caption, strict=True))
    notes, removed = draft.notes, [cut[:2] for cut in cuts]
    zones = [(page[0].start, page[-1].end) for note in notes for page in note.pages]
    between = [(above[-1].end, below[0].start) for note in notes for above, below in pairwise(note.pages)]
    return Stripped(
        Frame(
            source,
            caption,
            draft.pages,
            cuts,
            draft.headers,
            family.doc_type,
            draft.sections,
            draft.citations,
            margin_lines=draft.margin_lines,
            turns=draft.turns,
            habits=family.habits,
            confidence=draft.confidence,
        ),
        text,
        blocks=divide_at_messages(draft.blocks + _note_blocks(draft), draft.declared.marks["message"], text),
        body_holes=_merged(removed + zones) if notes else removed,
        note_holes=_merged(removed + between) if between else removed,
    )


def _note_blocks(draft: Draft) -> list[Block]:
    """A note belongs to the section that refers to it, or else to the only opinion that could."""
    blocks, body, declared, style = [], draft.blocks, draft.declared, draft.style
    single_spaced = style._replace(spacing=0)
    if not draft.notes:
        return []
    starts, pages = [block.start for block in body], [sheet.start for sheet in draft.sheets]
    parts = pairwise(block.place.opinion_part for block in body)
    changes = list(accumulate((above not in (None, part) for above, part in parts), initial=0))
    for number, note in enumerate(draft.notes):
        index = bisect_right(starts, note.marker or note.pages[0][0].start)
        home = body[max(0, index - 1)].place if body else Place()
        is_unplaced = note.is_endnote and note.marker is None
        path = () if is_unplaced else home.section_path
        cited_at = (note.marker or -1) if declared.has_notes and not declared.pages_its_notes else None
        first = (
            0 if note.is_endnote else bisect_right(starts, pages[bisect_right(pages, note.pages[0][0].start) - 1]) - 1
        )
        is_one_part = note.marker is not None or changes[max(0, first)] == changes[max(0, index - 1)]
        place = Place(
            path, number, home.opinion_part if is_one_part else None, "footnote", note.label, cited_at, note.marker
        )
        spaced = style.spacing and all(line.gap for page in note.pages for line in page[1:])
        passages = passages_of(note.pages, draft, style if spaced else single_spaced)
        blocks += [Block(passage.start, passage.end, place, passage.kind) for passage in passages]
    return blocks


def _disjoint(cuts: Iterable[Cut], text: str) -> list[Cut]:
    """The cuts in order. A heading with a star page inside it is divided round the star."""
    cuts = sorted(cuts)
    if not [cut for cut, after in pairwise(cuts) if cut.end > after.start]:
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
