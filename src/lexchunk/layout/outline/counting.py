"""Chooses the reading of a document's labels that counts best from start to end.

A label may continue an open level, open a new one, take up a count that a heading interrupted, or be ignored. Each
choice has a score, and the few best readings so far are carried along, so that a later label can settle a doubt.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter

from lexchunk.layout.labels import (
    ARGUMENT,
    DOTTED,
    ITEM,
    SCHEDULE,
    SECTION,
    Reading,
    Value,
)
from lexchunk.layout.outline.choices import NEXT, Interrupted, choices, closing, follows
from lexchunk.layout.outline.entries import Entry, Node

_MARGIN = 5.5
"""A reading that falls this far behind the best is dropped."""
_MOST_READINGS = 5
_FURTHEST_LEAP = 5

_State = tuple[float, Node | None, Node | None, Interrupted]
"""A reading so far: its score, its innermost open node, its last node, and its interrupted counts."""


def count(entries: Sequence[Entry]) -> list[Node]:
    """The entries that the best reading takes for this document's own labels."""
    states: list[_State] = [(0, None, None, {})]
    highest: dict[str, int] = {}
    for entry, is_plain in zip(entries, _uncontested(entries), strict=True):
        if entry.after_division:
            score, top, last, interrupted = max(states, key=_final_score)
            states = [(score, None, last, _interrupt(interrupted, top, None))]
        assert entry.label is not None
        readings: Sequence[Reading] = entry.label.readings
        if len(readings) > 1 and not entry.label.word:
            readings = [readings[0], *[other for other in readings[1:] if _may_count(other, highest)]]
        for style, _, value in readings:
            highest[style] = max(value[0], highest.get(style, 0))
        states = (is_plain and _continue(states, entry)) or _advance(states, entry, readings)
    nodes, node = [], max(states, key=_final_score)[2]
    while node:
        node.entry.is_quoted = node.is_quoted
        if not node.is_quoted:
            nodes.append(node)
            if node.previous:
                if later := node.previous.following:  # only one label can go on from it
                    later.previous = None
                node.previous.following = node
        node = node.before
    return nodes[::-1]


def _may_count(reading: Reading, highest: dict[str, int]) -> bool:
    """`V.` is no letter unless one near it has come before."""
    return reading.value[0] <= highest.get(reading.style, 0) + _FURTHEST_LEAP


def _uncontested(entries: Sequence[Entry]) -> list[bool]:
    """For each entry, whether it has one reading and the next label of its style leaves that in no doubt."""
    plain: list[bool] = []
    later: dict[str, Value] = {}
    for entry in reversed(entries):
        assert entry.label is not None
        readings = entry.label.readings
        style, _, value = readings[0]
        following = later.get(style, (1,))
        is_own = not (entry.in_quotation or entry.opens_quotation or entry.is_introduced or entry.is_chained)
        plain.append(is_own and len(readings) == 1 and entry.strength > -2 and (following == (1,) or following > value))
        for style, _, value in readings:
            later[style] = value
    return plain[::-1]


def _continue(states: list[_State], entry: Entry) -> list[_State]:
    """Most labels simply continue a level of the best reading, and then no other choice is worth weighing."""
    assert entry.label is not None
    style, tier, value = entry.label.readings[0]
    last_value = (*value[:-1], value[-1] - 1)
    continued: list[_State] = []
    for score, top, last, interrupted in states:
        previous = top
        while previous and previous.style != style:
            previous = previous.counted_under
        if previous and previous.value == last_value and not previous.is_quoted:
            parent = previous.counted_under
            node = Node(entry, style, tier, value, parent, previous, before=last)
            if top is not previous and (entry.title or tier <= ARGUMENT):
                interrupted = _interrupt(interrupted, top, parent, previous)
            score += NEXT + closing(top, parent, previous)
            if all(other[1] and other[1].counted_under is not parent for other in continued):
                continued.append((score, node, node, interrupted))
        elif not continued:
            break
    return continued


def _final_score(state: _State) -> float:
    return state[0] + closing(state[1], None)


def _advance(states: list[_State], entry: Entry, readings: Sequence[Reading]) -> list[_State]:
    options = [
        (state[0] + entry.strength + choice[0] + closing(state[1], choice[1], choice[2]), state, reading, choice)
        for state in states
        for reading in readings
        for choice in choices(state[1], state[3], entry, reading)
    ]
    options += [(state[0], state, None, None) for state in states]  # type: ignore[misc]
    options.sort(key=itemgetter(0), reverse=True)
    floor = options[0][0] - _MARGIN
    kept: dict[object, _State] = {}
    for score, state, reading, choice in options:
        if score < floor or len(kept) == _MOST_READINGS:
            break
        _, top, last, interrupted = state
        if reading is None:
            kept.setdefault(top, state)
            continue
        _, parent, previous, is_quoted = choice
        if (key := (parent and (parent.entry, parent.style), reading, is_quoted)) in kept:
            continue
        node = Node(entry, *reading, parent, previous, is_quoted=is_quoted, before=last)
        if previous:
            is_repeat = reading.tier == SECTION and previous.value == node.value
            node.skips = not (is_repeat or follows(previous.value, node.value))
            node.resumes = previous.counted_under is not parent
        if reading.tier == SCHEDULE and not is_quoted:
            interrupted = {}
        elif top is not parent and not is_quoted and (entry.title or reading.tier <= ARGUMENT):
            interrupted = _interrupt(interrupted, top, parent, previous)
        kept[key] = score, node, node, interrupted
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
    return node.style == "(1)" and is_under_heading and not node.entry.title and outer.tier != ITEM
