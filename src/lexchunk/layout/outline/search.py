"""The search that decides the outline.

A label may continue an open count, start one, take up one that a heading interrupted, or be ignored. A heading may lie
at any depth, or be none. Each choice has a score, from the count and from the scorer's odds. The few best readings so
far are carried along, so that a later label can settle a doubt.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from lexchunk.layout.labels import ARGUMENT, CONTAINER, DOTTED, ITEM, SCHEDULE, Reading, Value, named
from lexchunk.layout.outline.costs import NEXT, Choice, Interrupted, choices, closing, follows
from lexchunk.layout.outline.divisions import reading_of
from lexchunk.layout.outline.entries import UNNUMBERED, Entry, Node

Nesting = Mapping[tuple[int, int], float]

_MARGIN = 5.5
"""A reading that falls this far behind the best is dropped."""
_MOST_READINGS = 5
_FURTHEST_LEAP = 5
_FOR_HEADING = 6.0
_UNCOUNTED = -3.5
"""For a heading whose number fits no count."""
_CAUTION = 1.0
"""A section ends unless the log of the odds that it goes on is more than this. A shorter path is still true."""
_DOUBT = 16.0
"""It takes more, the less sure we are that it is a section at all."""
_MOST_ODDS = 3.0
_UNSCORED = -0.3
_ORPHANED = -3.0
"""For going on with a count, though the section that holds it has ended."""
_ASTRAY = -4.0
"""For going on with a count under a heading that came in the midst of it, and whose own number follows none."""
_MISSED = -3.0
"""For a list that starts again just before a gap in the outer count. It is likelier that of the missing section."""
_NOTHING = Node(Entry(0, 0))
_DEEPEST = 16
_SCORE = itemgetter(0)
_OUTLASTS = {"all": None, "schedule": SCHEDULE, "part": CONTAINER}


class _State(NamedTuple):
    """One reading of the entries so far."""

    score: float = 0
    top: Node | None = None
    """The innermost open section."""
    counted: Node | None = None
    """The last label that it counted, quoted or not."""
    last: Node | None = None
    interrupted: Interrupted = {}  # noqa: RUF012 - never changed


def best_reading(entries: Sequence[Entry], nesting: Nesting) -> list[Node]:
    """The entries that the best reading takes for this document's sections, or for the end of some."""
    search, states = _Search(nesting), [_State()]
    ends: list[int] = []
    for entry, is_plain in zip(entries, _uncontested(entries), strict=True):
        if entry.division_end or (ends and entry.start >= ends[-1]):
            while ends and entry.start >= ends[-1]:
                ends.pop()
            ends += [entry.division_end] * bool(entry.division_end)
            states = [search.cross_edge(max(states, key=_final_score), entry)]
        if not entry.division_end:
            states = (is_plain and search.go_on(states, entry)) or search.advance(states, entry)
    return _linked(max(states, key=_final_score).last)


def _final_score(state: _State) -> float:
    return state.score + closing(state.counted, None)


def _linked(node: Node | None) -> list[Node]:
    nodes = []
    while node:
        if not node.is_quoted:
            nodes.append(node)
            if previous := node.previous:
                if later := previous.following:  # only one label can go on from it
                    later.previous = None
                previous.following = node
                node.skips = not node.entry.division_end and not follows(previous.value, node.value)
        node = node.before
    for node in nodes:
        node.settle_title()
    return nodes[::-1]


def _uncontested(entries: Sequence[Entry]) -> list[bool]:
    """For each entry, whether it has one reading and the next label of its style leaves that in no doubt."""
    plain: list[bool] = []
    later: dict[str, Value] = {}
    for entry in reversed(entries):
        readings = entry.label.readings if entry.label and not entry.division_end else (UNNUMBERED,)
        style, _, value = readings[0]
        following = later.get(style, (1,))
        is_own = not (entry.in_quotation or entry.opens_quotation or entry.is_introduced or entry.is_chained)
        is_clear = bool(value) and len(readings) == 1 and (following == (1,) or following > value)
        plain.append(is_own and is_clear and entry.strength > -2)
        for style, _, value in readings:
            later[style] = value
    return plain[::-1]


class _Search:
    def __init__(self, nesting: Nesting) -> None:
        self._nesting = nesting
        self._held: dict[tuple[Node, Entry], float] = {}
        self._highest: dict[str, int] = {}
        self._divisions: dict[str, Node] = {}
        """The last of each style."""

    def _holds(self, node: Node, entry: Entry) -> float:
        """How much speaks for the entry lying within that open section, or against it."""
        if (held := self._held.get((node, entry))) is None:
            held = self._held[node, entry] = self._weigh(node, entry)
        return held

    def _weigh(self, node: Node, entry: Entry) -> float:
        outer = node.entry
        if outer.ends:  # an instrument holds all but schedules, which may be another's
            return -_MOST_ODDS if entry.label and entry.label.readings[0].tier == SCHEDULE else _MOST_ODDS
        if outer.level and entry.level:
            return _MOST_ODDS if outer.level < entry.level else -_MOST_ODDS
        if node.label and outer.is_heading and not entry.label and entry.title and entry.title.runs_in:
            return _MOST_ODDS
        known = self._nesting.get((outer.stretch, entry.stretch))
        if known is None:
            return _UNSCORED if entry.is_heading and entry.stretch >= 0 else -_UNSCORED
        if outer.title and not node.previous:
            known -= _CAUTION + _DOUBT / (4 if node.label else 1) * (1 - outer.title.sureness)
        weight = min(outer.title.sureness, entry.title.sureness) if outer.title and entry.title else -_UNSCORED
        return weight * (_MOST_ODDS if known > _MOST_ODDS else -_MOST_ODDS if known < -_MOST_ODDS else known)

    def _nested(self, top: Node | None, parent: Node | None, entry: Entry) -> float:
        """The score for ending the sections within `parent`, and for keeping the rest."""
        score, sign = 0.0, -1
        while top and not top.entry.division_end:
            sign = 1 if top is parent else sign
            if (held := sign * self._holds(top, entry)) < 0:
                score += held
            top = top.parent
        return score

    def _parent(self, top: Node | None, counted_under: Node | None, entry: Entry) -> Node | None:
        """The section that the count puts the entry in, or an unnumbered heading within that."""
        parent = top
        while top and top is not counted_under and not top.entry.division_end:
            is_kept = not top.label or (entry.division_end and top.entry.is_heading)
            if not is_kept or self._holds(top, entry) <= 0:
                parent = top.parent
            top = top.parent
        return parent

    def cross_edge(self, state: _State, entry: Entry) -> _State:
        """A division that markup declares begins or ends. There is no choice about those."""
        top = node = state.top
        while node:
            top = node.parent if 0 < node.entry.division_end <= entry.start else top
            node = node.parent
        last, interrupted = state.last, _interrupt(state.interrupted, state.counted, None)
        if entry.division_end:
            reading = reading_of(entry)
            top = last = Node(entry, *reading, self._parent(top, None, entry), before=last, label=entry.label)
            before, self._divisions[top.style] = self._divisions.get(top.style), top
            if before and entry.label and before.value < top.value and entry.start >= before.entry.division_end:
                top.previous = before
        return _State(state.score, top, None, last, interrupted)

    def go_on(self, states: Sequence[_State], entry: Entry) -> list[_State]:
        """Most labels simply continue a count of the best reading, and then no other choice is worth weighing."""
        assert entry.label is not None
        style, _, value = reading = entry.label.readings[0]
        last_value = (*value[:-1], value[-1] - 1)
        self._highest[style] = max(value[0], self._highest.get(style, 0))
        continued: list[_State] = []
        for state in states:
            previous = state.counted
            while previous and previous.style != style:
                previous = previous.counted_under
            if previous and previous.value == last_value and not previous.is_quoted:
                continued.append(self._counted(state, entry, reading, (NEXT, previous.counted_under, previous, False)))
            elif not continued:
                break
        return _best(continued) if len(continued) > 1 else continued

    def advance(self, states: Sequence[_State], entry: Entry) -> list[_State]:
        options = list(states)
        if entry.ends:
            options += [_ended(state, entry) for state in states]
        elif entry.title and not (entry.is_chained or entry.in_quotation or entry.is_introduced):
            for state in states:
                options += self._unnumbered(state, entry, max(options, key=_SCORE).score - _MARGIN)
        if entry.label:
            readings = self._readings(entry)
            counts = [
                (state.score + choice[0], state, reading, choice)
                for state in states
                for reading in readings
                for choice in choices(state.counted, state.interrupted, entry, reading)
            ]
            floor = max(map(_SCORE, counts), default=0) - _MARGIN
            for score, state, reading, choice in counts:
                if score >= floor:
                    options.append(self._counted(state, entry, reading, choice))
        return _best(options)

    def _readings(self, entry: Entry) -> Sequence[Reading]:
        """`V.` is no letter unless one near it has come before."""
        assert entry.label is not None
        (first, *others), highest = entry.label.readings, self._highest
        near = [
            reading
            for reading in others
            if reading.tier <= ARGUMENT or reading.value[0] <= highest.get(reading.style, 0) + _FURTHEST_LEAP
        ]
        for style, _, value in (first, *near):
            highest[style] = max(value[0], highest.get(style, 0))
        return first, *near

    def _unnumbered(self, state: _State, entry: Entry, floor: float) -> Iterator[_State]:
        assert entry.title is not None
        gain = _FOR_HEADING * entry.title.sureness + _UNCOUNTED * (entry.label is not None)
        parents = [state.top]
        while (parent := parents[-1]) and not parent.entry.division_end:
            parents.append(parent.parent)
        for parent in parents[-_DEEPEST:]:
            if (score := state.score + gain + self._nested(state.top, parent, entry)) >= floor:
                node = Node(entry, "", ITEM, (), parent, before=state.last)
                yield _State(score, node, state.counted, node, state.interrupted)

    def _counted(self, state: _State, entry: Entry, reading: Reading, choice: Choice) -> _State:
        score, under, previous, is_quoted = choice
        _, top, counted, last, interrupted = state
        score += state.score + closing(counted, under, previous)
        if is_quoted:
            node = Node(entry, *reading, None, under, previous, True, last)
            return _State(score + min(entry.strength, 1 + entry.strength / 4), top, node, node, interrupted)
        anchor = under
        while anchor and not _is_open(anchor, top):
            score, anchor = score + _ORPHANED * bool(previous or reading.tier == DOTTED), anchor.counted_under
        under = under if previous and previous.counted_under is under else anchor
        parent = self._parent(top, anchor, entry)
        if previous and anchor and not anchor.previous and anchor.entry.start > previous.entry.start:
            score += _ASTRAY * (anchor.value[-1] > 1)
        if previous and not follows(previous.value, reading.value) and _child_of(previous, counted).restarts:
            score += _MISSED
        if entry.stretch >= 0:
            score += self._nested(top, parent, entry)
        assert entry.label is not None
        node = Node(entry, *reading, parent, under, previous, False, last, named(entry.label, reading))
        is_break = entry.title or entry.after_heading or reading.tier <= ARGUMENT
        node.restarts = previous.restarts if previous else _child_of(under, counted).style == reading.style
        if reading.tier == SCHEDULE:
            interrupted = {}
        elif counted not in (under, previous) and (is_break or under is not choice[1]):
            interrupted = _interrupt(interrupted, counted, under, previous)
        return _State(score + entry.strength, node, node, node, interrupted)


def _child_of(outer: Node | None, counted: Node | None) -> Node:
    """The open item of the count that lies right under `outer`."""
    while counted and counted.counted_under is not outer:
        counted = counted.counted_under
    return counted or _NOTHING


def _is_open(node: Node, top: Node | None) -> bool:
    while top and top is not node:
        top = top.parent
    return top is not None


def _ended(state: _State, entry: Entry) -> _State:
    top = state.top
    while top and not top.entry.division_end and top.tier != _OUTLASTS[entry.ends]:
        top = top.parent
    node = Node(entry, parent=top, before=state.last)
    if entry.title:  # another instrument, with counts of its own
        return _State(state.score + entry.strength, node, None, node)
    return state._replace(score=state.score + entry.strength, top=top, last=node)


def _best(options: list[_State]) -> list[_State]:
    """The few best, and of those that would go on alike, only the first."""
    options.sort(key=_SCORE, reverse=True)
    kept: dict[object, _State] = {}
    for state in options:
        if state.score < options[0].score - _MARGIN or len(kept) == _MOST_READINGS:
            break
        top, counted = state.top, state.counted
        under = counted and counted.counted_under
        place = top and (top.entry, top.parent and top.parent.entry)
        count = counted and (counted.entry, counted.style, counted.is_quoted, under and (under.entry, under.style))
        kept.setdefault((place, count), state)
    return list(kept.values())


def _interrupt(
    interrupted: Interrupted, node: Node | None, parent: Node | None, previous: Node | None = None
) -> Interrupted:
    closed = {}
    while node and node is not parent and node is not previous:
        outer = node.counted_under
        may_go_on = node.tier < DOTTED or not outer or node.entry.is_heading or _may_be_recital(node, outer)
        if may_go_on and not node.is_quoted:
            closed[node.style, node.entry.is_heading] = node
        node = node.counted_under
    return {**interrupted, **closed} if closed else interrupted


def _may_be_recital(node: Node, outer: Node) -> bool:
    """A decision's `(1)`, `(2)`, `(3)` run on through the headings `1.` and `2.1.`"""
    is_under_heading = outer.tier > ARGUMENT and outer.entry.is_heading
    return node.style == "(1)" and is_under_heading and not node.entry.has_title and outer.tier != ITEM
