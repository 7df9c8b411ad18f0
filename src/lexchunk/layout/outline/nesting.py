"""Puts the counted provisions, the declared divisions and the unnumbered headings into one tree.

Where it is unsure how far a section runs, it ends it early, so that text gets a coarser label and not a stale one.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import takewhile

from lexchunk.layout.conventions.numbering import CLOSINGS
from lexchunk.layout.draft import Draft
from lexchunk.layout.labels import ARGUMENT, CONTAINER, DOTTED, ITEM, LETTER, NUMBER, SCHEDULE, SECTION, next_labels
from lexchunk.layout.outline import ranks
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.endings import Endings, heads_relief, names_next_schedule, names_schedule, start_of_relief
from lexchunk.layout.outline.entries import UNDECLARED, Entry, Evidence, Node
from lexchunk.layout.outline.signatures import signature_blocks
from lexchunk.text import prose

_FURTHEST_COVER, _MOST_LEGENDS = 60, 5
"""The cover of a form that is an exhibit has no more paragraphs than its legends."""
_MOST_ENTRIES = 20
_TITLE_START, _MASTHEAD_PASSAGES = 20, 10
_TITLE_WORD = re.compile(r"[a-z]{4,}")
_SCHEDULE_STARTS = frozenset("ESA0123456789")


class Tree:
    """`holders[i]` is the innermost section that the end of passage i lies in."""

    def __init__(self, body: Body, nodes: Sequence[Node], passed_over: Mapping[int, Entry], draft: Draft) -> None:
        parts, zones, closings = draft.parts, draft.caption_zones, draft.numbering.closings + CLOSINGS
        self.body = body
        self._open: list[Node] = []
        self._end = 0
        self._endings = Endings(body, passed_over)
        self._lists: set[tuple[Node | None, str]] = set()
        """The section that each count so far started in, with its style."""
        self._has_text = True
        """Some text has come since the last heading."""
        self._follows_opening = False
        self._aside = -2
        """The last passage that is set like a heading, but lies within a provision."""
        self.nodes: list[Node] = []
        self.holders: list[Node | None] = []
        self._cross_headings = _count_cross_headings(nodes)
        self._first_paragraph = next(filter(body.is_paragraph, range(len(body.passages) if nodes else 0)), 0)
        self._has_divisions = any(node.entry.division_end for node in nodes)
        upcoming = _next_numbered(nodes)
        initials = {letter for words in closings for letter in (words[0], words[0].upper())}
        titles = self._title_passages(draft)
        if nodes and nodes[0].entry.label and nodes[0].tier == SECTION:
            titles.difference_update(body.passages_of(nodes[0].entry))
        captions = {bisect_left(body.starts, zone.start_char) for zone in zones} | titles
        after_contents = {bisect_left(body.starts, end) for end in draft.contents_ends}
        signatures = (
            signature_blocks(body) if any(node.tier > CONTAINER and node.entry.label for node in nodes) else set()
        )
        relief = start_of_relief(body, draft.numbering.relief) if nodes else None
        stack, at, ends = self._open, 0, body.ends
        next_start = nodes[0].entry.passage if nodes else -1
        for index, text in enumerate(body.first_lines):
            if self._has_divisions:
                self._leave_divisions(body.starts[index])
            if stack:
                if (
                    index in parts
                    or index in captions
                    or (index in after_contents and self._has_text and not any(node.entry.label for node in stack))
                ):
                    self._close(self._declared_depth())
                elif (text[0] in initials and text[:60].lower().startswith(closings)) or (
                    index == relief and self._has_text and not any(map(heads_relief, stack))
                ):
                    self._leave_for_signatures(index, upcoming[at])
                elif text[0] == "T" and self._opens_instrument(index, upcoming[at], draft.numbering.opening):
                    self._close(self._declared_depth())
                    self._follows_opening = True
                elif index in signatures and index != next_start and self._is_in_last_provision(upcoming[at]):
                    self._leave_for_signatures(index, None)
                elif text[0] in _SCHEDULE_STARTS and self._leaves_for_schedule(index, upcoming[at]):
                    self._close(max(self._declared_depth(), self._floor(upcoming[at])))
                elif index != next_start and self._has_text and self._endings.may_end(stack[-1], index):
                    self._close(self._endings.kept(stack, index, self._floor(upcoming[at])))
            while index == next_start:
                self._enter(nodes[at], upcoming[at + 1])
                at += 1
                next_start = nodes[at].entry.passage if at < len(nodes) else -1
            self._end, holder = ends[index], stack[-1] if stack else None
            self.holders.append(holder)
            if not (holder and (title := holder.entry.title) and title.end >= self._end):
                self._has_text = True
                while holder and not holder.has_text:
                    holder.has_text, holder = True, holder.parent
        self._close(0)

    def _title_passages(self, draft: Draft) -> set[int]:
        """Where the document's title stands. A heading above it is a masthead, and heads nothing below."""
        title = "" if draft.declared.has_blocks else prose.squeeze(draft.caption.title or "")
        front = enumerate(self.body.first_lines[: self._first_paragraph + _MASTHEAD_PASSAGES] if title else ())
        least = min(len(title), _TITLE_START)
        found = [at for at, line in front if len(line) >= least and title.startswith(prose.squeeze(line))]
        return {at for at in found if at <= self._first_paragraph or at == found[0]}

    def _opens_instrument(self, index: int, upcoming: Node | None, opening: re.Pattern[str] | None) -> bool:
        """A further instrument is bound in after the text of the numbered section that is open."""
        outer, body = self._open[0].entry, self.body
        goes_on = upcoming is not None and upcoming.previous is not None and upcoming.tier != SCHEDULE
        if goes_on or not outer.label or not opening:
            return False
        words = body.head(index)
        if not prose.ends_closed(words) and index + 1 < len(body.passages):  # A date filled in by hand breaks the line.
            words += " " + body.head(index + 1)
        if not opening.match(words):
            return False
        paragraphs = sum(map(body.is_paragraph, range(outer.passage, index)[-_FURTHEST_COVER:]))
        return paragraphs > _MOST_LEGENDS or (paragraphs > 0 and _is_about_other_matter(outer, words))

    def _leaves_for_schedule(self, index: int, upcoming: Node | None) -> bool:
        body = self.body
        if body.reports or not self._has_text or (upcoming and upcoming.entry.passage == index):
            return False
        return not prose.ends_lead_in(body.last_lines[index - 1]) and names_next_schedule(self._open, body.head(index))

    def _is_in_last_provision(self, upcoming: Node | None) -> bool:
        """No count goes on from here, and the innermost section is numbered and has had text of its own."""
        top = self._open[-1]
        is_provision = top.entry.label is not None and top.tier > CONTAINER
        return is_provision and self._has_text and not (upcoming and upcoming.previous)

    def _leave_for_signatures(self, index: int, upcoming: Node | None) -> None:
        """A schedule may have signatures of its own. One that is only named above them is an entry in a list."""
        floor, outer = self._floor(upcoming) if upcoming and upcoming.previous else 0, self._open[0]
        own = self.body.first_lines[outer.entry.passage + 1 : index][:_MOST_ENTRIES]
        is_entry = outer.entry.is_heading and all(map(names_schedule, own))
        in_schedule = outer.tier == SCHEDULE and not is_entry
        self._close(max(self._declared_depth(), floor, in_schedule))

    def _close(self, depth: int) -> None:
        for node in self._open[depth:]:
            node.end = self._end
        del self._open[depth:]

    def _leave_divisions(self, offset: int) -> None:
        for depth, node in enumerate(self._open):
            if 0 < node.entry.division_end <= offset:
                self._close(depth)
                return

    def _declared_depth(self) -> int:
        """Nothing but its own end closes a declared division."""
        depth = len(self._open) if self._has_divisions else 0
        while depth and not self._open[depth - 1].entry.division_end:
            depth -= 1
        return depth

    def _depth_of(self, node: Node | None) -> int:
        """How many sections stay open if that node, or the nearest open one that it was counted under, is innermost."""
        while node:
            if node in self._open:
                return self._open.index(node) + 1
            node = node.counted_under
        return 0

    def _floor(self, upcoming: Node | None) -> int:
        """The sections that the next numbered one lies in can't end before it."""
        if upcoming and upcoming.tier == NUMBER and self.body.reports and not upcoming.entry.title:
            return 0  # paragraphs are numbered on through any heading
        parent = upcoming.counted_under if upcoming else None
        if upcoming and parent and not upcoming.previous and upcoming.tier != DOTTED:
            has_gap = parent.following is not None and parent.following.skips and parent.tier > SECTION
            is_left = not parent.following and (parent.tier == ITEM or upcoming.tier == parent.tier == SECTION)
            parent = parent.counted_under if not parent.entry.title or has_gap or is_left else parent
        return self._depth_of(parent)

    def _enter(self, node: Node, upcoming: Node | None) -> None:
        entry = node.entry
        if self._has_divisions:
            self._leave_divisions(entry.start)
        is_on_cover = entry.passage <= self._first_paragraph and not entry.is_chained
        if self._has_text and is_on_cover and not node.counted_under:  # a cover's lines hold nothing after it
            self._close(sum(1 for _ in takewhile(_is_declared_or_numbered, self._open)))
        if entry.division_end:
            depth = self._depth_for_division(node)
        elif entry.label:
            depth = self._depth_for_numbered(node)
        elif (found := self._depth_for_unnumbered(node, upcoming)) is None:
            self._aside = entry.passage
            return
        else:
            depth = found
        self._close(depth)
        node.parent = self._open[-1] if self._open else None
        node.is_adrift = self._endings.is_in_definition(node) or self._is_adrift(node)
        node.follows_opening = self._follows_opening = self._follows_opening and not _is_clause(node)
        self._open.append(node)
        self.nodes.append(node)
        self._end = max(self._end, entry.start + 1)  # a further label in this passage may close it
        self._has_text = not entry.is_heading

    def _is_adrift(self, node: Node) -> bool:
        """It is an item, and what it is an item of has ended or was missed."""
        if node.tier != ITEM or node.entry.division_end:
            return False
        above = node.counted_under
        has_lost_parent = above is not None and above not in self._open and (above.tier == ITEM or above.end > 0)
        if has_lost_parent or node.previous:
            return has_lost_parent or (node.previous is not None and node.previous.is_adrift)
        parent = node.parent
        if parent and parent.entry.passage + 1 < self._aside == node.entry.passage - 1:
            return True  # `Illustrations`, above `(a)`
        if not parent or not parent.entry.label or node.value[:1] <= (1,):
            return False
        # The list starts late. Its first item must at least be seen in the text of what seems to hold it.
        text = self.body.text[parent.entry.start + 1 : node.entry.start]
        is_seen = node.entry.label is not None and any(map(text.__contains__, next_labels(node.entry.label, -1)))
        return parent.tier == ITEM and not is_seen

    def _depth_for_division(self, node: Node) -> int:
        """Headings that markup didn't make divisions may stand above those that it did."""
        depth = self._declared_depth()
        for other in self._open[depth:]:
            is_outer = other.tier < node.tier or (other.entry.title and other.entry.title.evidence == Evidence.DECLARED)
            if (
                not other.entry.is_heading
                or node.tier == SCHEDULE
                or (node.tier <= SECTION and self._has_text and not is_outer)
            ):
                break
            depth += 1
        return depth

    def _depth_for_numbered(self, node: Node) -> int:
        stack, entry, declared = self._open, node.entry, self._declared_depth()
        depth = max(self._depth_of(node.counted_under), declared)
        if node.previous in stack[depth:]:
            return stack.index(node.previous)
        if (above := node.counted_under) in stack[declared:]:
            if not node.previous:
                if (above, node.style) in self._lists and above.following and above.following.skips:
                    return stack.index(above)  # the second list is that of the section that is missing
                self._lists.add((above, node.style))
            if _only_precedes(above, node):
                return stack.index(above)
            if _starts_again_in(above, node):
                return max([declared, *(at for at, outer in enumerate(stack, 1) if _outlasts(outer, above))])
        if node.style == "I." and (twin := next((o for o in stack if o.style == "I." and not o.following), None)):
            return max(declared, stack.index(twin))  # one Roman count doesn't lie in another
        for other in stack[depth:]:
            if other.entry.label or not ranks.stays_above(
                self.body, other, node, other is self.nodes[0], not self._has_text
            ):
                break
            depth += 1
        if entry.prominence.outerness > UNDECLARED:
            inner = (
                at
                for at, other in enumerate(stack)
                if UNDECLARED < other.entry.prominence.outerness <= entry.prominence.outerness
            )
            depth = max(declared, min(depth, next(inner, depth)))
        return depth

    def _heads_main_terms(self, heading: Entry, first: Node) -> bool:
        """An order form and its exhibits may come before the terms, which are no part of the last exhibit."""
        outer = self._open[0] if self._open else None
        if not (outer and outer.tier == SCHEDULE and outer.previous and self._has_text):
            return False
        is_below = first.entry.passage == heading.passage + 1 and not first.previous and first.tier > SCHEDULE
        return (
            is_below and ranks.is_main(self.body, first) and not any(SCHEDULE < node.tier < ITEM for node in self.nodes)
        )

    def _depth_for_unnumbered(self, node: Node, upcoming: Node | None) -> int | None:
        """None if its place shows that it is no heading."""
        stack, entry = self._open, node.entry
        assert entry.title is not None
        if upcoming and self._heads_main_terms(entry, upcoming):
            return self._declared_depth()
        if upcoming and not upcoming.previous and ranks.takes_list(self.body, entry, upcoming):
            upcoming = None
        floor, is_sure = max(self._declared_depth(), self._floor(upcoming)), entry.title.evidence >= Evidence.TYPE
        if not is_sure and floor and not stack[floor - 1].entry.is_heading and stack[floor - 1].tier > ARGUMENT:
            return None  # inside a provision that goes on
        is_cross_heading = upcoming is not None and _is_cross_heading(node, upcoming)
        if is_cross_heading and self._cross_headings < 2 and not is_sure:
            return None
        if not self._has_text and (
            not stack or entry.prominence <= stack[-1].entry.prominence or stack[-1].entry.label
        ):
            is_peer = stack and entry.prominence.outerness == stack[-1].entry.prominence.outerness > UNDECLARED
            return max(floor, len(stack) - bool(is_peer))
        for depth in range(floor, len(stack)):
            if upcoming is None and ranks.follows_last_part(stack[depth:], node):
                return depth
            if ranks.ends(
                self.body,
                stack[depth],
                node,
                is_cross_heading and upcoming is not None and upcoming.previous is stack[depth],
            ):
                return depth
        return len(stack)


def _is_clause(node: Node) -> bool:
    """Recitals are lettered, or have no label."""
    return node.entry.label is not None and node.tier not in (LETTER, ITEM)


def _is_about_other_matter(entry: Entry, opening: str) -> bool:
    """`Schedule C Prices` is no cover of what opens with `This Lease is made`, but `Exhibit C Form of Lease` is."""
    named = set(_TITLE_WORD.findall(entry.title.words.lower())) if entry.title else set()
    return bool(named) and "form" not in named and named.isdisjoint(_TITLE_WORD.findall(opening.lower()))


def _only_precedes(item: Node, node: Node) -> bool:
    """A paragraph after the last item `(11)` leads in to a new list, from `(1)`."""
    is_apart = node.entry.passage > item.entry.passage + 1 and (node.entry.has_title or not item.entry.is_heading)
    is_item = node.tier == ITEM or not (item.entry.is_heading or node.entry.after_lead_in)
    return is_item and item.style == node.style and not item.following and is_apart


def _starts_again_in(last: Node, node: Node) -> bool:
    """The headings `A`, `B`, `A`: the heading that the second count lies under was missed."""
    is_alike = last.style == node.style and last.entry.is_heading and node.entry.is_heading
    return is_alike and node.tier == LETTER and not (last.following or node.previous or node.entry.after_lead_in)


def _outlasts(outer: Node, last: Node) -> bool:
    """It is open round that heading, and nothing shows that it ended with it."""
    return outer.entry.start < last.entry.start and (outer.is_continued or outer is not last.counted_under)


def _is_declared_or_numbered(node: Node) -> bool:
    entry = node.entry
    return entry.label is not None or entry.title is None or entry.title.evidence == Evidence.DECLARED


def _is_cross_heading(node: Node, after: Node) -> bool:
    """It stands right above a titled section whose count is under way."""
    is_above = not node.entry.label and after.entry.passage == node.entry.passage + 1
    return is_above and after.previous is not None and after.entry.title is not None


def _count_cross_headings(nodes: Sequence[Node]) -> int:
    """That of a part's first section counts too."""
    titles = set()
    for before, node, after in zip([None, *nodes], nodes, nodes[1:], strict=False):
        opens_part = before is not None and before.tier == CONTAINER and not node.entry.label and after.entry.has_title
        if node.entry.title and (opens_part or _is_cross_heading(node, after)):
            titles.add(node.entry.title.words)
    return len(titles)


def _next_numbered(nodes: Sequence[Node]) -> list[Node | None]:
    """For each position, the first node from there on that has a label."""
    upcoming: list[Node | None] = [None]
    for node in reversed(nodes):
        upcoming.append(node if node.entry.label else upcoming[-1])
    return upcoming[::-1]
