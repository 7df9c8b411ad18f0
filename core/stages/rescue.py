"""Stage 3: blocks become paragraphs of whole sentences."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import groupby
from operator import attrgetter

from lexchunk.config import Config
from lexchunk.layout import prose
from lexchunk.records import Span
from lexchunk.sentences.splitter import Splitter, splitter_for
from lexchunk.stages.hyphens import Seam, Speller
from lexchunk.stages.normalize import final_text
from lexchunk.stages.records import Paragraph, Rescued, Stripped
from lexchunk.stages.unwrap import Joiner, unwrap

log = logging.getLogger(__name__)

_LINE = 70
"""A shorter block with no terminator is a line of an address or a signature rather than half a sentence."""
_SHORT_ITEM = 400
"""List items that are sentences stay with their list up to this length; longer ones stand as paragraphs."""
_CONTEXT = 80
_CONTINUATION = re.compile(r"[,;:)\]!?…]|\.(?!\d)|[\"“‘'(\[]{1,2}[a-z]{2}")
_ENDS_CITATION = re.compile(r"\b(?:[Ii]d|[Ii]bid|[a-uw-z]|[A-Z]\.[A-Z])\.$")
_CITATION = re.compile(
    r"\((?!\w{1,4}\))|(?:Id|Ibid|See|Cf)\b|\d+ [A-Z]|(?:(?:[A-Z\d§][^ ]*|v\.|at|of|&) +){1,12}?(?:at|§+) *\d|(?:[A-Z][^ ]* +){1,6}v\. "
)


class Joint(Enum):
    """How a block is attached to the one before it."""

    FLOW = "the rest of a sentence"
    ITEM = "a list item, quotation or row"
    LINE = "a line that is no sentence"
    BREAK = "a small paragraph"


@dataclass(slots=True)
class _Group:
    """Blocks that will be one paragraph."""

    parts: list[Paragraph]
    kinds: list[str]
    size: int
    joints: list[Joint] = field(default_factory=list)

    def absorb(self, other: _Group, joint: Joint) -> None:
        self.parts += other.parts
        self.kinds += other.kinds
        self.joints += [joint, *other.joints]
        self.size += other.size + 1


def rescue_fragments(document: Stripped, config: Config) -> Rescued:
    speller, splitter = Speller(document.text), splitter_for(config.abbreviations)
    paragraphs = []
    for place, blocks in groupby(document.blocks, attrgetter("place")):
        holes = document.body_holes if place.role == "body" else document.note_holes
        groups = [
            _Group([part], [block.kind], _size(part.text, config.min_chars))
            for block in blocks
            if (part := unwrap(block, document.text, holes, speller))
        ]
        for group in _join_small(_join_fragments(groups, splitter, config.min_chars), config.min_chars):
            paragraphs.append(_concatenate(group, speller, document.frame.source.doc_id))
    paragraphs.sort(key=lambda paragraph: paragraph.origins[0])
    return Rescued(document.frame, paragraphs)


def _size(text: str, min_chars: int) -> int:
    """The length that the text will have, exact where that matters."""
    return len(final_text(text)) if len(text) < 3 * min_chars or "     " in text[:min_chars] else len(text)


def _join_fragments(blocks: Iterable[_Group], splitter: Splitter, min_chars: int) -> list[_Group]:
    groups: list[_Group] = []
    for block in blocks:
        if groups and (joint := _joint(groups[-1], block, splitter, min_chars)):
            groups[-1].absorb(block, joint)
        else:
            groups.append(block)
    return groups


def _joint(group: _Group, block: _Group, splitter: Splitter, min_chars: int) -> Joint | None:
    before, text = group.parts[-1].text, block.parts[0].text
    kinds = group.kinds[-1], block.kinds[0]
    closed = prose.ends_closed(before)
    if kinds != ("text", "text"):
        return _joint_outside_prose(kinds, before, text, closed)
    if prose.LIST_LABEL.match(text):
        return Joint.ITEM if _continues_list(group, text, closed) else None
    if text[0].islower() or _CONTINUATION.match(text):
        return Joint.FLOW
    if closed and _is_quotation(group) and _is_citation(text):
        return Joint.ITEM
    if closed:
        return Joint.FLOW if _ends_in_open_citation(before[-_CONTEXT:], text[:_CONTEXT], splitter) else None
    if prose.PARAGRAPH_NUMBER.match(text):
        return None
    if prose.ends_lead_in(before) or prose.ends_list_item(before):
        return Joint.ITEM
    word = prose.last_word(before)
    if word in prose.DANGLING_WORDS or word in ("the", "a", "an") or word[-1] in "-([\xad":
        return Joint.FLOW
    if _stands_as_item(group):
        return None
    if group.size >= _LINE and len(before) >= _LINE and not prose.is_title(before[-_LINE:].partition(" ")[2]):
        return Joint.FLOW
    if block.size < _LINE or not prose.ends_closed(text):
        return Joint.LINE
    return Joint.FLOW if word.islower() and len(group.parts) == 1 else None


def _joint_outside_prose(kinds: tuple[str, str], before: str, text: str, closed: bool) -> Joint | None:
    """A caption's lines stay together, and so do a table's lead-in, rows and the short lines between them."""
    if "line" in kinds:
        if kinds == ("line", "text") and (text[0].islower() or prose.ends_in_names(before)):
            return Joint.FLOW
        return Joint.LINE if kinds[0] == kinds[1] else None
    if kinds[1] == "row":
        return Joint.ITEM if kinds[0] == "row" or not closed else None
    return Joint.ITEM if text[0].islower() or (len(text) < _LINE and not prose.ends_closed(text)) else None


def _is_quotation(group: _Group) -> bool:
    """The group ends with a block quotation, whose source is given after it."""
    text = group.parts[-1].text
    return text[-1] in '”"' or (group.joints[-1:] == [Joint.ITEM] and not prose.LIST_LABEL.match(text))


def _stands_as_item(group: _Group) -> bool:
    """A bulleted phrase needs no terminator."""
    text = group.parts[-1].text
    return group.joints[-1:] == [Joint.ITEM] and len(text) < 2 * _LINE and prose.LIST_LABEL.match(text) is not None


def _continues_list(group: _Group, text: str, closed: bool) -> bool:
    before = group.parts[-1].text
    if not closed:
        is_lead_in = prose.ends_lead_in(before) or before[-1] in ",;" or prose.last_word(before).islower()
        return is_lead_in or not text[0].isdigit() or len(before) < _LINE
    in_list = group.joints[-1:] == [Joint.ITEM] and prose.LIST_LABEL.match(before) is not None
    return in_list and max(len(before), len(text)) <= _SHORT_ITEM and before[0].isdigit() == text[0].isdigit()


def _ends_in_open_citation(before: str, after: str, splitter: Splitter) -> bool:
    """`(Admin. R.` or `Alder v.`: the period ends no sentence."""
    for opener, closer in ("()", "[]"):
        if before.rfind(opener) > before.rfind(closer) and closer in after.partition(opener)[0]:
            return True
    if before[-1] != "." or prose.PARAGRAPH_NUMBER.match(after) or _ENDS_CITATION.search(before):
        return False
    return splitter.ends_in_abbreviation(before) and not splitter.is_boundary(before, after)


def _join_small(groups: list[_Group], min_chars: int) -> Iterator[_Group]:
    """A small paragraph joins the next one. It joins the one before if it is the last, or cites that one's source."""
    done: _Group | None = None
    small: _Group | None = None
    for group in groups:
        if small:
            small.absorb(group, Joint.BREAK)
            group, small = small, None
        if group.size >= min_chars:
            if done:
                yield done
            done = group
        elif done and _is_citation(group.parts[0].text):
            done.absorb(group, Joint.BREAK)
        else:
            small = group
    if done and small:
        done.absorb(small, Joint.BREAK)
    if last := done or small:
        yield last


def _is_citation(text: str) -> bool:
    return _CITATION.match(text) is not None and not (
        prose.LIST_LABEL.match(text) or prose.PARAGRAPH_NUMBER.match(text)
    )


def _concatenate(group: _Group, speller: Speller, doc_id: str) -> Paragraph:
    if len(group.parts) == 1 and group.kinds[0] != "row":
        return group.parts[0]
    joiner = Joiner(speller)
    breaks, items, rows = [], [], []
    for part, kind, joint in zip(group.parts, group.kinds, [None, *group.joints], strict=True):
        if joint:
            log.debug("%s: merged %s at %d: %.60r", doc_id, joint.value, part.origins[0], part.text)
            joiner.close(joiner.seam_before(part.text) if joint is Joint.FLOW else Seam.SPACE)
        if joint is Joint.BREAK:
            breaks.append(joiner.length)
        elif joint in (Joint.ITEM, Joint.LINE):
            items.append(joiner.length)
        if kind == "row":
            rows.append(Span(joiner.length, joiner.length + len(part.text)))
        joiner.add(part.text, part.anchors, part.origins)
    spans = [span for part in group.parts for span in part.spans]
    merged = any(joint is not Joint.ITEM for joint in group.joints)
    place = group.parts[0].place
    return Paragraph(joiner.text(), joiner.anchors, joiner.origins, spans, place, breaks, items, rows, merged)
