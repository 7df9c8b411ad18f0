"""Finds how far each section runs. Most run to the next, but the last item of a list ends with its own paragraph."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lexchunk.layout.labels import ARGUMENT, CONTAINER, ITEM
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.entries import Node, ancestors
from lexchunk.text import prose

_SOURCE_CREDIT = re.compile(
    r"""[(\[] [A-Z\d] (?![^(]{0,4}[)\]]) .{0,200}?
    \b (?: \d+\ (?:[A-Z][A-Za-z]*\.?\ ?){1,3}\d | \d,\ (?:1[789]|20)\d\d )""",
    re.VERBOSE,
)
"""`(Act of 1990, 104 Stat. 327.)` is a note on the whole section."""


def find_holders(body: Body, nodes: Sequence[Node]) -> list[Node | None]:
    """For each passage, the innermost section that its end lies in. Sets each node's `end` and `has_text`."""
    holders: list[Node | None] = []
    top: Node | None = None
    at = reached = 0
    for index, end in enumerate(body.ends):
        upcoming = nodes[at] if at < len(nodes) else None
        if top and not (upcoming and upcoming.entry.passage == index):
            top = _close(top, _holder(body, top, index, upcoming), reached)
        while at < len(nodes) and (node := nodes[at]).entry.passage == index:
            top = _close(top, node.parent, reached)
            if node.title or not node.entry.ends:
                top, reached = node, max(reached, node.entry.start + 1)  # a further label in this passage may close it
            at += 1
        holders.append(holder := top)
        reached = end
        if not (holder and (title := holder.title) and title.end >= end):
            while holder and not holder.has_text:
                holder.has_text, holder = True, holder.parent
    _close(top, None, reached)
    return holders


def _close(top: Node | None, kept: Node | None, end: int) -> Node | None:
    while top and top is not kept:
        top.end, top = end, top.parent
    return kept


def _holder(body: Body, top: Node, index: int, upcoming: Node | None) -> Node | None:
    """Of a passage that opens nothing. A section that the next one lies in can't end before it."""
    holder: Node | None = top
    node: Node | None = top
    while node and not node.entry.division_end > body.starts[index]:
        holder = node.parent if node.entry.division_end else holder
        node = node.parent
    while holder and _has_ended(body, holder, index) and not (upcoming and holder in ancestors(upcoming)):
        holder = holder.parent
    return holder


def _has_ended(body: Body, node: Node, index: int) -> bool:
    entry = node.entry
    if not node.label or entry.division_end or node.tier <= CONTAINER:
        return False
    opening = body.passages[index].opening
    if opening and opening.label and not entry.is_heading and index not in body.quoted:
        left_out = [value for style, _, value in opening.label.readings if style == node.style]
        if left_out and (node.value in left_out or not node.is_continued):
            return True  # a label like its own, for which the count had no place
    if node.is_continued:
        return False
    if node.tier == ITEM and not node.following:
        if _SOURCE_CREDIT.match(body.first_lines[index]) and not body.cites_paragraphs:
            return True
        if node.previous and not entry.has_title and body.is_definition(index):
            return not prose.ends_lead_in(body.last_lines[index - 1])
    is_garbled = node.following is not None and body.first_lines[index][0].isdigit()  # `3, Notices.`
    if entry.is_heading or not (body.starts_afresh(index) or is_garbled):
        return False
    if node.following:
        return not node.label.word and (not entry.has_title or body.numbering.cites_letters)
    return not entry.has_title and node.tier >= ARGUMENT
