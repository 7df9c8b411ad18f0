"""Stage 3: blocks become paragraphs of whole sentences."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from operator import attrgetter

from lexchunk.config import Config
from lexchunk.model.rows import Span
from lexchunk.model.stages import Paragraph, Rescued, Stripped
from lexchunk.sentences.splitter import splitter_for
from lexchunk.stages.hyphens import SPACE, Speller
from lexchunk.stages.joints import BREAK, FLOW, ITEM, Group, is_citation, joint_between
from lexchunk.stages.unwrap import CONTEXT, Unwrapper, close
from lexchunk.text.characters import final_text

log = logging.getLogger(__name__)

_DOTS = 8
"""About how much closing up ellipses and dropping soft hyphens can shorten a small paragraph."""


def rescue_fragments(document: Stripped, config: Config) -> Rescued:
    speller, splitter = Speller(document.text), splitter_for(config.abbreviations)
    unwrap, min_chars = Unwrapper(document, speller).unwrap, config.min_chars
    paragraphs, doc_id = [], document.frame.source.doc_id
    for _, blocks in groupby(document.blocks, attrgetter("place")):
        groups: list[Group] = []
        for block in blocks:
            if part := unwrap(block):
                size = len(part.text)
                if min_chars <= size < 8 * min_chars and size - 2 * part.text.count("  ") < min_chars + _DOTS:
                    size = len(final_text(part.text))  # runs of spaces may hide how small it is
                group = Group([part], [block.kind], size)
                if groups and (joint := joint_between(groups[-1], group, splitter)):
                    groups[-1].absorb(group, joint)
                else:
                    groups.append(group)
        for group in _join_small(groups, min_chars) if len(groups) > 1 else groups:
            is_whole = not group.joints and group.kinds[0] != "row"
            paragraphs.append(group.parts[0] if is_whole else _concatenate(group, speller, doc_id))
    if log.isEnabledFor(logging.DEBUG):
        for paragraph in paragraphs:
            for before, after in pairwise(paragraph.spans):
                log.debug("%s: joined the text at %d to that at %d", doc_id, before.end_char, after.start_char)
    paragraphs.sort(key=attrgetter("spans"))
    return Rescued(document.frame, paragraphs)


def _join_small(groups: Iterable[Group], min_chars: int) -> Iterator[Group]:
    """A small paragraph joins the next one. It joins the one before if it is the last, or cites that one's source."""
    done: Group | None = None
    small: Group | None = None
    for group in groups:
        if small:
            small.absorb(group, BREAK)
            group, small = small, None
        if group.size >= min_chars:
            if done:
                yield done
            done = group
        elif done and is_citation(group.parts[0].text):
            done.absorb(group, BREAK)
        else:
            small = group
    if done and small:
        done.absorb(small, BREAK)
    if last := done or small:
        yield last


def _concatenate(group: Group, speller: Speller, doc_id: str) -> Paragraph:
    texts: list[str] = []
    anchors: list[int] = []
    origins: list[int] = []
    spans: list[Span] = []
    breaks, items, rows = [], [], []
    length, verbose = 0, log.isEnabledFor(logging.DEBUG)
    for part, kind, joint in zip(group.parts, group.kinds, [None, *group.joints], strict=True):
        if joint:
            if verbose:
                log.debug("%s: merged %s at %d: %.60r", doc_id, joint, part.origins[0], part.text)
            seam = speller.seam(texts[-1][-CONTEXT:], part.text[:CONTEXT]) if joint is FLOW else SPACE
            length += close(texts, seam)
            if joint is BREAK:
                breaks.append(length)
            elif joint is not FLOW:
                items.append(length)
        if kind == "row":
            rows.append(Span(length, length + len(part.text)))
        texts.append(part.text)
        anchors += [length + anchor for anchor in part.anchors]
        origins += part.origins
        spans += part.spans
        length += len(part.text)
    merged = group.joints.count(ITEM) < len(group.joints)
    return Paragraph("".join(texts), anchors, origins, tuple(spans), group.parts[0].place, breaks, items, rows, merged)
