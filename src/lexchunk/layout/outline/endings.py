"""Finds where a section ends though no other is known to begin, so that later text gets no stale label."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from lexchunk.layout.labels import ARGUMENT, CONTAINER, DOTTED, ITEM, NUMBER, SCHEDULE
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.choices import follows
from lexchunk.layout.outline.entries import Entry, Evidence, Node
from lexchunk.text import prose

_DEFINITION = re.compile(
    r"""(?: (?:[Tt]he\ terms?\ |An?\ )? ["“‘] [^"“”]{1,90} ["”’] [^.;:]{0,80}? | [\w-]+ (?:\ [\w-]+){0,4}? ) \ +
    (?:shall\ )? (?: means? | ha(?:s|ve)\ the\ (?:same\ )?meanings? | is\ defined )\b""",
    re.VERBOSE,
)
_CAPITALS_RUN_IN = re.compile(
    r"""(?!NOW|WHEREAS|NOTE) [A-Z]{4} [A-Z\d,&/'’ .-]{2,70}?
    (?: [.:]\ +[A-Z]+\ ?[a-z] | \ Th(?:e|is)\  | (?<=[A-Z])\ \ +[A-Z]+\ ?[a-z] )""",
    re.VERBOSE,
)
"""`NOTICES. Any notice…`"""
_GARBLED_NUMBER = re.compile(r"[^a-z]{0,6}?\d[^a-z ]{0,6} +[\"“]?[A-Z]")
"""`16,4 Claims` or `[~] 164 Claims`, from a scan."""
_SOURCE_CREDIT = re.compile(
    r"""[(\[] [A-Z\d] (?![^(]{0,4}[)\]]) .{0,200}?
    \b (?: \d+\ (?:[A-Z][A-Za-z]*\.?\ ?){1,3}\d | \d,\ (?:1[789]|20)\d\d ) .* [)\]]$""",
    re.VERBOSE,
)
"""`(Act of 1990, 104 Stat. 327.)` is a note on the whole section."""
_SCHEDULE = re.compile(
    r"""(?:\d{1,3}\ +)? (?=[A-Z]) (?i:exhibit|schedule|appendix|annex|attachment) \ +["“]?
    (?P<name>[A-Z]|[\d.]++|[IVX]+) (?:\(\w+\)|-\d)? ["”]? [\ :–—-]++ [A-Z][A-Za-z]""",
    re.VERBOSE,
)
_RELIEF_TITLE = re.compile(
    r"(?i)conclusions?$|order|prayer|demand|(?<!claim for )(?<!claims for )relief|disposition|judgment$|decree|decision"
)
_LONGEST_UNDER_PLAIN_TITLE = 8000
"""Where nothing but their wording sets headings apart, one has been missed by then."""
_NEAR = 3
_FEWEST_PEERS, _FAR_LONGER, _LEAST_OVERRUN = 2, 2, 2000


class Endings:
    def __init__(self, body: Body, passed_over: Mapping[int, Entry]) -> None:
        """`passed_over` holds the labels that the count left out, by their passages."""
        self._body, self._passed_over = body, passed_over
        self._defining: tuple[Node | None, int] = None, 0
        """The section that holds the last definition, and where that starts."""

    def may_end(self, top: Node, index: int) -> bool:
        """Most passages lie in a section that its count goes on from, or under a heading of an opinion."""
        body, entry = self._body, top.entry
        if index in self._passed_over or (not body.reports and "mean" in body.first_lines[index][:200]):
            return True
        return not top.is_continued and not (body.reports and entry.label and entry.is_heading)

    def kept(self, stack: Sequence[Node], index: int, floor: int) -> int:
        """How many open sections hold this passage, which starts none. The next section lies in `floor` of them."""
        body, depth = self._body, len(stack)
        if entry := self._passed_over.get(index):
            outer = _ended_by_label(stack, entry) if entry.label else _ended_by_heading(stack, entry, floor)
            if outer is not None:
                return outer
        if not body.reports and "mean" in (head := body.first_lines[index][:200]) and _DEFINITION.match(head):
            return self._before_definition(stack, index, floor)
        while depth > floor and self._has_ended(stack[depth - 1], index):
            depth -= 1
        return depth

    def is_in_definition(self, node: Node) -> bool:
        """It starts a list that belongs to one defined term, and not to the section that defines many."""
        holder, start = self._defining
        return node.tier == ITEM and not node.previous and node.parent is holder and start > 0

    def _before_definition(self, stack: Sequence[Node], index: int, floor: int) -> int:
        """The list in one definition ends with the next."""
        holder, depth = self._defining[0], len(stack)
        if holder in stack and all(node.tier == ITEM for node in stack[stack.index(holder) + 1 :]):
            depth = stack.index(holder) + 1
        while depth > floor and _is_last_item(stack[depth - 1]) and stack[depth - 1].previous:
            if prose.ends_lead_in(self._body.last_lines[index - 1]) or stack[depth - 1] is holder:
                break
            depth -= 1
        self._defining = stack[depth - 1] if depth else None, self._body.starts[index]
        return depth

    def _has_ended(self, node: Node, index: int) -> bool:
        entry, body = node.entry, self._body
        if entry.division_end or node is self._defining[0] or node.is_continued:
            return False
        if entry.passage in body.headings:
            return False
        if not entry.label:
            return self._leaves_heading(entry, index)
        if node.tier <= CONTAINER or (body.reports and entry.is_heading):
            return False
        if node.tier == ITEM and not node.following and _SOURCE_CREDIT.match(body.head(index)) and not body.reports:
            return True
        is_garbled = node.following is not None and _GARBLED_NUMBER.match(body.first_lines[index]) is not None
        if not (body.starts_afresh(index) or (is_garbled and prose.ends_closed(body.last_lines[index - 1]))):
            return False
        if not entry.title and node.tier >= ARGUMENT:
            return True
        if node.following:
            may_be_repealed = entry.label.word or not (body.reports or body.has_clauses)
            return not may_be_repealed or _overruns(node, body.starts[index])
        is_last = not body.reports and not _goes_on(node.counted_under)
        return is_last and (
            _CAPITALS_RUN_IN.match(body.first_lines[index]) is not None or _overruns(node, body.starts[index])
        )

    def _leaves_heading(self, heading: Entry, index: int) -> bool:
        """A heading in capitals runs in with this passage; or a table follows what a form's label asks for."""
        assert heading.title is not None
        body, title = self._body, heading.title
        is_label = title.printed[-1] == ":" and not heading.prominence.capitals
        if is_label and body.passages[index].kind == "row":
            return body.passages[index - 1].kind == "text" and not prose.ends_lead_in(body.last_lines[index - 1])
        if body.passages[heading.passage + 1].kind == "row" and not body.is_typed and heading.prominence.capitals:
            return body.passages[index].kind == "text" and body.first_lines[index].isupper()  # the next table's head
        is_weak = title.evidence < Evidence.TYPE and (not body.reports or title.printed[-1] == ":")
        if is_weak and not heading.prominence.capitals and heading.passage > 1 and not body.is_typed:
            return body.starts[index] - heading.start > _LONGEST_UNDER_PLAIN_TITLE and body.starts_afresh(index)
        return is_weak and _CAPITALS_RUN_IN.match(body.first_lines[index]) is not None


def _goes_on(node: Node | None) -> bool:
    """Its count, or one further out, has a next label with none missing between."""
    return node is not None and (node.is_continued or _goes_on(node.counted_under))


def _is_last_item(node: Node) -> bool:
    return node.tier == ITEM and not node.entry.title and not node.following and not node.entry.division_end


def _ended_by_label(stack: Sequence[Node], entry: Entry) -> int | None:
    """The count left this label out. If it is like that of an open section, then something else starts here."""
    assert entry.label is not None
    for depth in reversed(range(len(stack))):
        node = stack[depth]
        if node.entry.division_end:
            break
        for style, tier, value in entry.label.readings if node.value and node.tier > SCHEDULE else ():
            is_like = style == node.style or (tier == DOTTED and node.tier in (NUMBER, DOTTED) and not node.parent)
            is_near = tier == DOTTED or 0 < value[0] - node.value[0] <= _NEAR  # an initial may be any letter
            is_repeated = (tier >= DOTTED or entry.has_title) and follows(node.value, value)  # two clauses numbered 6
            if is_like and value == node.value and entry.has_title and tier == NUMBER:
                return depth
            is_broken = not node.is_continued or is_repeated
            if is_like and is_near and is_broken and value[: len(node.value)] != node.value:
                return depth
    is_clause = entry.has_title and entry.is_heading and entry.label.readings[0].tier == NUMBER
    return len(stack) - 1 if is_clause and _is_last_item(stack[-1]) else None


def _ended_by_heading(stack: Sequence[Node], entry: Entry, floor: int) -> int | None:
    """If this line is a heading, it ends the unnumbered one that is set like it, and the last item of a list."""
    for depth in range(floor, len(stack)):
        other = stack[depth].entry
        is_last_item = stack[depth].tier == ITEM and not stack[depth].following
        if (not other.label or is_last_item) and not other.division_end and entry.prominence >= other.prominence:
            return depth
    return None


def start_of_relief(body: Body, opening: re.Pattern[str] | None) -> int | None:
    """The passage, if there is only one. A complaint that has a prayer after each count has them in the counts."""
    found = [at for at, match in enumerate(map(opening.match, body.first_lines)) if match] if opening else []
    return found[0] if len(found) == 1 else None


def heads_relief(node: Node) -> bool:
    return node.entry.title is not None and _RELIEF_TITLE.search(node.entry.title.words) is not None


def names_schedule(text: str) -> bool:
    return _SCHEDULE.match(text) is not None


def names_next_schedule(stack: Sequence[Node], text: str) -> bool:
    """`Exhibit B Fee Schedule The fee is…` is too doubtful to open a section, but nothing that is open goes on."""
    named = _SCHEDULE.match(text)
    if not named or _goes_on(stack[-1]) or any(node.is_continued for node in stack):
        return False
    return all(not node.entry.label or node.entry.label.name != named["name"] for node in stack)


def _overruns(node: Node, offset: int) -> bool:
    """It would be far longer than any before it in its count."""
    length, longest, peers = offset - node.entry.start, 0, 0
    if length < _LEAST_OVERRUN:
        return False
    while node.previous and length > _FAR_LONGER * longest:
        longest, peers, node = max(longest, node.entry.start - node.previous.entry.start), peers + 1, node.previous
    return peers >= _FEWEST_PEERS and length > _FAR_LONGER * longest
