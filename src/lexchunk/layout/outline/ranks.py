"""Says whether an unnumbered heading holds a section, lies in it or ends it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lexchunk.layout.conventions.numbering import RECITAL_TITLES
from lexchunk.layout.labels import ARGUMENT, CONTAINER, DOTTED, ITEM, SCHEDULE, SECTION
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.entries import UNDECLARED, Entry, Evidence, Node
from lexchunk.layout.outline.false_headings import USUAL_TITLE
from lexchunk.layout.outline.signs import ancestors

_BACK_MATTER = re.compile(r"CONCLUSION$|PRAYER\b|CERTIFICATE OF (?:SERVICE|COMPLIANCE)")
_OPENING_PART = re.compile("(?:summary|overview|introduction)$", re.IGNORECASE)
_DISCUSSION = re.compile("discussion|analysis", re.IGNORECASE)
_FURTHEST_TEXT, _OUTDENT = 20, 3
_PREAMBLE = re.compile(f"{RECITAL_TITLES}|parties", re.IGNORECASE)


def stays_above(body: Body, heading: Node, node: Node, is_first: bool, is_right_above: bool) -> bool:
    """The unnumbered heading holds the numbered section that comes after it. `is_first`: it is the document's."""
    mine, theirs = heading.entry, node.entry
    assert mine.title is not None
    if mine.prominence.outerness > theirs.prominence.outerness and (
        theirs.prominence.outerness > UNDECLARED or node.tier > CONTAINER
    ):
        return True
    if node.tier == SCHEDULE:
        return False
    if not heading.has_text or (node.previous and is_right_above):
        return True
    if node.previous:
        return not theirs.title and (node.tier != DOTTED or mine.title.evidence >= Evidence.TYPE)
    if node.value[-1:] > (1,) and theirs.is_heading and not USUAL_TITLE.match(mine.title.words):
        return False  # the heading is one of that count, with its number lost or garbled
    if _PREAMBLE.fullmatch(mine.title.words) and not body.reports:
        return node.tier > SECTION and not theirs.title and node.style != "1." and node.tier != DOTTED
    if not theirs.title or node.tier == ITEM:
        is_weak = mine.title.evidence < Evidence.TYPE and not is_first and not body.reports
        return node.tier > SECTION and not (is_weak and node.tier != ITEM and is_main(body, node))
    if _OPENING_PART.match(mine.title.words) and _holds_discussion(node):
        return False
    is_title = is_first and not USUAL_TITLE.match(mine.title.words)
    is_outer = mine.prominence > theirs.prominence or (body.reports and node.style != "I.")
    if node.style == "I." and not USUAL_TITLE.match(mine.title.words):
        is_outer = False
    is_argument = body.reports and mine.title.words.lower().startswith("argument")
    return is_argument or (is_outer and node.tier > ARGUMENT and not is_title)


def _holds_discussion(node: Node | None) -> bool:
    """A count that goes on to `Discussion` is the document's own, and no part of its summary."""
    while node and not (node.entry.title and _DISCUSSION.match(node.entry.title.words)):
        node = node.following
    return node is not None


def is_main(body: Body, first: Node) -> bool:
    """The count that it starts takes most of the document."""
    last = first
    while last.following:
        last = last.following
    return 2 * (last.entry.start - first.entry.start) > len(body.text)


def ends(body: Body, section: Node, heading: Node, is_cross_heading: bool) -> bool:
    """The unnumbered heading ends that open section, and doesn't lie in it."""
    theirs, mine = section.entry.prominence, heading.entry.prominence
    assert heading.entry.title is not None
    if not section.entry.is_heading or is_cross_heading:
        return True
    assert section.entry.title is not None
    if mine.outerness == UNDECLARED and not section.following:
        is_label = section.entry.title.printed[-1] == ":" and not theirs.capitals
        is_caption = body.passages[section.entry.passage + 1].kind == "row"
        if not section.entry.label and (is_label or is_caption):
            return True
        is_plain = body.is_typed and section.entry.title.evidence < Evidence.TYPE and mine.bold > theirs.bold
        if not section.entry.label and is_plain:
            return True
        words = heading.entry.title.words
        if mine.capitals and _BACK_MATTER.match(words) and (section.tier > SCHEDULE or words.startswith("CERT")):
            return True
    if not section.entry.label or min(theirs.outerness, mine.outerness) > UNDECLARED:
        return mine >= theirs or (mine.outerness == theirs.outerness > UNDECLARED)
    following = section.following
    if (following and not following.resumes and not following.skips) or section.tier <= CONTAINER:
        return False
    mine = mine._replace(outerness=theirs.outerness)
    if mine != theirs:
        return mine > theirs
    is_usual = USUAL_TITLE.match(heading.entry.title.words) is not None
    return mine.capitals or section.tier == ITEM or is_usual or _is_outdented(body, heading.entry, section.entry)


def follows_last_part(open_nodes: Sequence[Node], heading: Node) -> bool:
    """After the last article, a heading that is set like that of its part is no cross-heading within it."""
    part, mine = open_nodes[0], heading.entry.prominence
    has_articles = any(node.tier == SECTION and node.previous for node in open_nodes[1:])
    return part.tier == CONTAINER and has_articles and mine.capitals and mine >= part.entry.prominence


def takes_list(body: Body, heading: Entry, first: Node) -> bool:
    """A list that starts after this heading is no part of what came before it."""
    assert heading.title is not None
    if _BACK_MATTER.match(heading.title.words):
        return True
    outer = first.counted_under
    if not outer or outer.entry.start > heading.start or outer.following or first.tier == DOTTED:
        return False
    if outer.previous and not outer.entry.is_heading and _stands_outside(body, heading, outer, first):
        return True
    is_its_peer = outer.tier == SECTION and heading.prominence.capitals and heading.prominence >= outer.entry.prominence
    between = range(outer.entry.passage + 1, heading.passage)[:_FURTHEST_TEXT]
    has_had_text = is_its_peer and outer.previous is not None and any(map(body.is_paragraph, between))
    return has_had_text or _is_outdented(body, heading, outer.entry)


def _stands_outside(body: Body, heading: Entry, item: Node, first: Node) -> bool:
    """The last item of a list holds no heading that is set like the list's own, or further left than the item.

    Nor does it hold one above a list that is numbered as its own is.
    """
    if any(not above.entry.is_heading and above.following for above in ancestors(item)):
        return False
    above = next((node.entry for node in ancestors(item) if node.entry.is_heading), None)
    if item.style == first.style or (above and not above.label and above.prominence == heading.prominence):
        return True
    own, label = body.passages[heading.passage].lines[0], body.passages[item.entry.passage].lines[0]
    return body.indent(own) + 1 < body.indent(label) if body.is_typed else own.indent + _OUTDENT < label.indent


def _is_outdented(body: Body, heading: Entry, section: Entry) -> bool:
    """It starts further left than every line of the section's first paragraph, which hangs under the title."""
    if not body.is_typed:
        return False
    label, text = body.passages[section.passage].lines[0], body.passages[body.passages_of(section).stop].lines
    own = body.indent(body.passages[heading.passage].lines[0])
    hangs = len(text) > 1 and min(map(body.indent, text)) > own + 1
    return hangs and own <= body.indent(label) and not label.look.centred
