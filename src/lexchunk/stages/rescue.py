"""Stage 3: blocks become paragraphs of whole sentences."""

import logging
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from operator import attrgetter

from lexchunk.config import Config
from lexchunk.layout.bates import STAMP_REASONS
from lexchunk.model.outline import ROOT, SectionIndex
from lexchunk.model.rows import Span
from lexchunk.model.stages import Block, Paragraph, Rescued, Stripped, TableRow
from lexchunk.sentences.splitter import splitter_for
from lexchunk.stages.contexts import ContextFinder
from lexchunk.stages.definitions import later_definitions, mark_definitions
from lexchunk.stages.hyphens import SPACE, Speller
from lexchunk.stages.joints import is_citation, joint_between
from lexchunk.stages.parts import BREAK, FLOW, ITEM, REPLY, Group, Part
from lexchunk.stages.rows import mark_rows
from lexchunk.stages.turns import mark_turns
from lexchunk.stages.unwrap import CONTEXT, Unwrapper, close, source_spans
from lexchunk.text import prose
from lexchunk.text.characters import final_text

log = logging.getLogger(__name__)

_DOTS = 8
"""About how much closing up ellipses and dropping soft hyphens can shorten a small paragraph."""


def rescue_fragments(document: Stripped, config: Config) -> Rescued:
    frame, min_chars = document.frame, config.min_chars
    speller, splitter, index = Speller(document.text), splitter_for(config.abbreviations), frame.outline
    defines_terms = not frame.habits.quotes_definitions
    # The page after a stamp may be another document, so only an unfinished sentence is joined across one.
    stamps = [cut.start for cut in frame.cuts if cut.reason in STAMP_REASONS]
    parts = _unwrap(document, speller, min_chars, defines_terms, stamps)
    if frame.sections:
        _mark_sections(parts, index)
    mark_definitions(parts if defines_terms else [part for part in parts if part.opens_section])
    if "row" in map(attrgetter("kind"), parts):
        mark_rows(parts, frame.source)
    contexts = ContextFinder(index, mark_turns(parts, frame.turns, min_chars) if frame.turns else {}, splitter)

    paragraphs, doc_id = [], frame.source.doc_id
    for _, neighbours in groupby(parts, attrgetter("paragraph.place")):
        groups: list[Group] = []
        for part in neighbours:
            if groups and (joint := joint_between(groups[-1], part, splitter, index)):
                groups[-1].add(part, joint)
            else:
                groups.append(Group([part], part.size))
        if len(groups) > 1:
            pages = groupby(groups, lambda group: bisect_left(stamps, group.parts[0].paragraph.origins[0]))
            groups = [group for _, own in pages for group in _join_small(list(own), min_chars, index)]
        for group in groups:
            head = group.parts[0]
            paragraph = head.paragraph if len(group.parts) == 1 else _concatenate(group.parts, speller, doc_id)
            if head.term or (head.opens_section and _is_cited(head, index)):
                paragraph.defined_term, paragraph.is_provision = head.term, True
            contexts.add(paragraph)
            paragraphs.append(paragraph)
    if log.isEnabledFor(logging.DEBUG):
        for paragraph in paragraphs:
            for before, after in pairwise(paragraph.spans):
                log.debug("%s: joined the text at %d to that at %d", doc_id, before.end_char, after.start_char)
    paragraphs.sort(key=attrgetter("spans"))
    return Rescued(frame, paragraphs)


def _unwrap(
    document: Stripped, speller: Speller, min_chars: int, defines_terms: bool, stamps: Sequence[int]
) -> list[Part]:
    unwrap = Unwrapper(document, speller).unwrap
    parts, blocks = [], list(reversed(document.blocks))
    while blocks:
        if not (paragraph := unwrap(block := blocks.pop())):
            continue
        text = paragraph.text
        size = len(text)
        starts = _after_stamps(paragraph, stamps) if stamps else None
        if not starts and defines_terms and " mean" in text and block.kind == "text":
            starts = later_definitions(text)
        if starts:
            for start, end in reversed(list(pairwise([0, *starts, size]))):
                spans = source_spans(paragraph, start, end, document.text)
                blocks.append(Block(spans[0].start_char, spans[-1].end_char, block.place))
            continue
        if size < 8 * min_chars and size - text.count(" ") < min_chars + _DOTS:
            size = len(final_text(text))  # runs of spaces may hide how small it is
        parts.append(Part(paragraph, block.kind, size))
    return parts


def _after_stamps(paragraph: Paragraph, stamps: Sequence[int]) -> list[int]:
    """Where a stamped page starts in the paragraph, if a sentence ends above it."""
    pieces = pairwise(zip(paragraph.anchors, paragraph.origins, strict=True))
    return [
        anchor
        for (start, before), (anchor, after) in pieces
        if bisect_left(stamps, before) < bisect_left(stamps, after)
        and prose.ends_closed(paragraph.text[start:anchor].rstrip())
    ]


def _mark_sections(parts: Iterable[Part], index: SectionIndex) -> None:
    current = previous_end = -1
    for part in parts:
        paragraph = part.paragraph
        if paragraph.place.role != "body":
            break
        part.section = section = index.at(paragraph.origins[0])
        part.opens_section = section > current and index.sections[section].start_char >= previous_end
        current, previous_end = section, paragraph.spans[-1].end_char


def _is_cited(part: Part, index: SectionIndex) -> bool:
    return part.kind == "text" and index.cited[part.section] == part.section


def _join_small(groups: Sequence[Group], min_chars: int, index: SectionIndex) -> list[Group]:
    """A small paragraph joins the next one. It joins the one before if it belongs with that, or can't go on."""
    done: list[Group] = []
    small: Group | None = None
    for group, following in zip(groups, [*groups[1:], None], strict=True):
        if small:
            small.absorb(group)
            group, small = small, None
        if group.size >= min_chars:
            done.append(group)
            continue
        may_go_back = bool(done) and _may_join(done[-1], group, min_chars, index)
        may_go_on = following is not None and _may_join(group, following, min_chars, index)
        if may_go_back and (not may_go_on or _looks_back(group)):
            done[-1].absorb(group)
        elif may_go_on:
            small = group
        else:
            done.append(group)
    return done


def _looks_back(group: Group) -> bool:
    """A citation gives the source of the paragraph before, and `THE COURT: All right.` closes the turn before."""
    head = group.parts[0]
    if head.opens_turn:
        return not any("?" in part.paragraph.text or part.is_reply for part in group.parts)
    return is_citation(head.paragraph.text)


def _may_join(first: Group, second: Group, min_chars: int, index: SectionIndex) -> bool:
    """Definitions and declared tables keep to themselves. So does a provision, unless it and its sibling are small."""
    head, last, following = first.parts[0], first.parts[-1], second.parts[0]
    if head.term or following.term or last.table is not None:
        return False
    if following.table is not None:
        return first.size < min_chars and not following.opens_section
    if index.holds(head.section, following.section):
        is_in_provision = head.section != ROOT and index.cited[head.section] == head.section
        return not following.opens_section or first.size < min_chars or is_in_provision
    are_siblings = head.opens_section and following.opens_section
    are_siblings = are_siblings and index.parents[head.section] == index.parents[following.section]
    return are_siblings and second.size < min_chars and all(part.size < min_chars for part in first.parts)


def _concatenate(parts: Sequence[Part], speller: Speller, doc_id: str) -> Paragraph:
    texts: list[str] = []
    anchors: list[int] = []
    origins: list[int] = []
    spans: list[Span] = []
    rows: list[TableRow] = []
    breaks, items = [], []
    length, merged, verbose = 0, False, log.isEnabledFor(logging.DEBUG)
    for part in parts:
        piece = part.paragraph
        if joint := part.joint:
            if verbose:
                log.debug("%s: merged %s at %d: %.60r", doc_id, joint, piece.origins[0], piece.text)
            seam = speller.seam(texts[-1][-CONTEXT:], piece.text[:CONTEXT]) if joint is FLOW else SPACE
            length += close(texts, seam)
            if joint is BREAK or joint is REPLY:
                breaks.append(length)
            elif joint is not FLOW:
                items.append(length)
            merged = merged or (joint is not ITEM and joint is not REPLY)
        if piece.rows:
            rows.append(piece.rows[0]._replace(start_char=length, end_char=length + len(piece.text)))
        texts.append(piece.text)
        anchors += map(length.__add__, piece.anchors)
        origins += piece.origins
        spans += piece.spans
        length += len(piece.text)
    place = parts[0].paragraph.place
    return Paragraph("".join(texts), anchors, origins, tuple(spans), place, breaks, items, rows, merged)
