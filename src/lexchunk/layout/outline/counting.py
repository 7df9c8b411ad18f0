"""Chooses the reading of a document's labels that counts best from start to end.

A label may continue an open level, open a new one, take up a count that a heading interrupted, or be ignored. Each
choice has a score, and the few best readings so far are carried along, so that a later label can settle a doubt.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter

from lexchunk.layout.labels import (
    ARGUMENT,
    DOTTED,
    ITEM,
    LETTER,
    NUMBER,
    ROMAN,
    SCHEDULE,
    SECTION,
    Reading,
    Value,
    comes_after,
)
from lexchunk.layout.outline.entries import Entry, Evidence, Node

_NEXT = 3.0
_INSERTED = 1.5
_FIRST = 1.0
_SKIP = 0.5
"""For one missing value. Each further one costs as much again."""
_LONGEST_SKIP = 4
_OUT_OF_ORDER = -3.0
_ALONE = -1.5
"""A list is seldom of one item."""
_UNLIKE = -0.75
"""For each way in which a label is set otherwise than the one before it."""
_UNUSUAL = -1.0
_MARGIN = 5.5
_MOST_READINGS = 5
_HIGHEST_EXCERPT = 60
"""An excerpt may start at any clause, but `2021 SCC 17` and `386 Mass. 885` are none."""
_DEEPEST = 12

Interrupted = Mapping[tuple[str, bool], Node]
"""The last node of each count that a heading closed, by its style and whether it is a heading itself."""
_State = tuple[float, Node | None, Node | None, Interrupted]
"""A reading so far: its score, its innermost open node, its last node, and its interrupted counts."""
_Choice = tuple[float, Node | None, Node | None, bool]
"""A score, the parent, the previous node of the count, and whether the label is quoted."""


def count(entries: Sequence[Entry]) -> list[Node]:
    """The entries that the best reading takes for this document's own labels."""
    states: list[_State] = [(0, None, None, {})]
    for entry, is_plain in zip(entries, _uncontested(entries), strict=True):
        if entry.after_division:
            score, top, last, interrupted = max(states, key=_final_score)
            states = [(score, None, last, _interrupt(interrupted, top, None))]
        states = (is_plain and _continue(states, entry)) or _advance(states, entry)
    nodes, node = [], max(states, key=_final_score)[2]
    while node:
        node.entry.is_quoted = node.is_quoted
        if not node.is_quoted:
            nodes.append(node)
            if node.previous:
                node.previous.following = node
        node = node.before
    return nodes[::-1]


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
            score += _NEXT + _closing(top, parent, previous)
            if all(other[1] and other[1].counted_under is not parent for other in continued):
                continued.append((score, node, node, interrupted))
        elif not continued:
            break
    return continued


def _final_score(state: _State) -> float:
    return state[0] + _closing(state[1], None)


def _advance(states: list[_State], entry: Entry) -> list[_State]:
    assert entry.label is not None
    options = [
        (state[0] + entry.strength + choice[0] + _closing(state[1], choice[1], choice[2]), state, reading, choice)
        for state in states
        for reading in entry.label.readings
        for choice in _choices(state[1], state[3], entry, reading)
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
            node.skips, node.resumes = not _follows(previous.value, node.value), previous.counted_under is not parent
        if reading.tier == SCHEDULE and not is_quoted:
            interrupted = {}
        elif top is not parent and not is_quoted and (entry.title or reading.tier <= ARGUMENT):
            interrupted = _interrupt(interrupted, top, parent, previous)
        kept[key] = score, node, node, interrupted
    return list(kept.values())


def _closing(node: Node | None, parent: Node | None, previous: Node | None = None) -> float:
    score = 0.0
    while node and node is not parent and node is not previous:
        if (
            not node.previous
            and node.tier > ARGUMENT
            and not (node.is_quoted or (node.tier < ITEM and node.entry.has_title))
        ):
            score += _ALONE
        node = node.counted_under
    return score


def _interrupt(
    interrupted: Interrupted, node: Node | None, parent: Node | None, previous: Node | None = None
) -> Interrupted:
    closed = {}
    while node and node is not parent and node is not previous:
        if not node.is_quoted and (node.tier < DOTTED or not node.counted_under or node.entry.is_heading):
            closed[node.style, node.entry.is_heading] = node
        node = node.counted_under
    return {**interrupted, **closed} if closed else interrupted


def _follows(last: Value, value: Value) -> bool:
    return value == (last[0] + 1,) or comes_after(last, value)


def _step(last: Value, value: Value, is_named: bool) -> float:
    """Named divisions are often repealed or reserved, so any later one may come next."""
    if _follows(last, value):
        return _NEXT if len(value) <= len(last) else _INSERTED
    if value <= last:
        return _OUT_OF_ORDER
    if is_named:
        return _FIRST
    missing = next((new - old for old, new in zip(last, value, strict=False) if new != old), 2) - 1
    return _SKIP * (2 - missing) if missing <= _LONGEST_SKIP else _OUT_OF_ORDER + _SKIP


def _likeness(first: Entry, second: Entry) -> float:
    assert first.label and second.label
    differences = (first.label.punctuation != second.label.punctuation) + (first.list_level != second.list_level)
    differences += abs(first.indent - second.indent) > 1
    if first.is_heading != second.is_heading and not (first.title and second.title):
        title = first.title if first.is_heading else second.title
        differences += title is not None and title.evidence >= Evidence.WORDING
    return _UNLIKE * differences


def _choices(top: Node | None, interrupted: Interrupted, entry: Entry, reading: Reading) -> Iterator[_Choice]:
    style, tier, value = reading
    assert entry.label is not None
    is_named, is_first = bool(entry.label.word), value[-1] <= 1 and (len(value) == 1 or tier == DOTTED)
    if entry.is_chained:
        if top and top.entry.passage == entry.passage:
            yield (_NEXT if is_first else _OUT_OF_ORDER), top, None, top.is_quoted
        return
    is_quoted = entry.in_quotation or entry.opens_quotation
    chain, node = [], top
    while node:
        chain.append(node)
        if node.style == style and (node.is_quoted or not entry.opens_quotation):
            step = _step(node.value, value, is_named or node.is_quoted)
            above = node.counted_under
            has_left = tier == DOTTED and above and node.value[:-1] == above.value != value[:-1] and not node.is_quoted
            if (step > _OUT_OF_ORDER or not is_first) and not has_left:
                step += _likeness(node.entry, entry) - 0.5 * (entry.after_lead_in and node is top)
                if is_quoted != node.is_quoted and (is_quoted or node.entry.in_quotation or node.entry.opens_quotation):
                    step -= 0 if node.entry.in_quotation and entry.in_quotation else 2.5
                elif node.is_quoted and not is_quoted:
                    step -= 0.05 + 2 * entry.after_heading
                yield step, node.counted_under, node, node.is_quoted
        node = node.counted_under
    if len(chain) >= _DEEPEST:
        return
    if is_quoted or entry.is_introduced:
        yield (_FIRST if is_first or is_quoted else 0) + 1.5 * bool(top and entry.is_introduced), top, None, True
    if not is_quoted:
        if top and top.is_quoted and is_first and not entry.after_heading:
            is_its_list = entry.after_lead_in and top.entry.passage == entry.passage - 1
            has_ended = top.entry.in_quotation or top.entry.opens_quotation
            yield _FIRST + (2.5 if is_its_list else -2 * has_ended), top, None, True
        own = [node for node in chain if not node.is_quoted]
        yield from (_dotted_openings if tier == DOTTED else _openings)(own, interrupted, entry, reading, is_first)


def _openings(
    chain: list[Node], interrupted: Interrupted, entry: Entry, reading: Reading, is_first: bool
) -> Iterator[_Choice]:
    """`chain` holds the open nodes, innermost first."""
    style, tier, value = reading
    is_named = tier <= ARGUMENT
    score, previous = _FIRST + entry.after_lead_in if is_first else _UNUSUAL if is_named else _OUT_OF_ORDER, None
    is_excerpt = (
        tier < ITEM
        and entry.has_title
        and value[0] < _HIGHEST_EXCERPT
        and not any(node.tier > SECTION for node in chain)
    )
    if is_excerpt and (entry.is_heading or not entry.after_lead_in):
        score = max(score, _UNUSUAL)
    if value == (2,):
        score = max(score, _UNUSUAL - _SKIP)
    for last in (interrupted.get((style, False)), interrupted.get((style, True))) if not is_first else ():
        if last and (step := _step(last.value, value, is_named) + _likeness(last.entry, entry) - 0.1) > score:
            score, previous = step, last
    if not is_first and tier in (SECTION, NUMBER):  # `5` after `4.3`, where `4` was missed
        dotted = next((node for node in reversed(chain) if node.tier == DOTTED), None)
        if dotted and value == (dotted.value[0] + 1,) and not any(node.style == style for node in chain):
            above = dotted.counted_under
            above = above.counted_under if above and above.value == dotted.value[:1] else above
            yield _NEXT - _SKIP, above, None, False
    if score <= _OUT_OF_ORDER and chain and entry.strength < 2:
        if not any(node.style == style for node in chain):
            yield score, chain[0], None, False
        return
    if not chain:
        yield max(score, _OUT_OF_ORDER + _SKIP), None, previous, False
        return
    for at, parent in enumerate([*chain, None]):
        closed = chain[at - 1] if at else None
        if (fit := _fit(parent, closed, chain[at:], entry, reading, resumes=previous is not None)) is not None:
            yield score + fit, parent, previous, False


def _fit(
    parent: Node | None, closed: Node | None, above: list[Node], entry: Entry, reading: Reading, resumes: bool
) -> float | None:
    """How well a new level lies under `parent`, where `closed` is the outermost one that it ends. None if it can't."""
    style, tier, _ = reading
    has_twin = any(node.style == style for node in above)
    if tier <= ARGUMENT:
        if has_twin or (
            parent
            and parent.tier > tier
            and not (tier > SCHEDULE and parent.tier in (ROMAN, LETTER) and parent.entry.is_heading)
        ):
            return None
        if closed and closed.tier < tier:
            return None
        if closed and closed.style == style:
            return 0 if tier == SCHEDULE else _UNUSUAL
        is_unusual = (parent and parent.tier > tier) or (parent and parent.tier == tier == SCHEDULE)
        return _UNUSUAL if is_unusual else -0.25 * bool(closed and SCHEDULE < closed.tier == tier)
    if closed is None:
        assert parent is not None
        is_inverted: int = (
            tier < parent.tier and (entry.is_heading or tier == NUMBER) and not (entry.after_lead_in or resumes)
        )
        is_inverted += entry.has_title and entry.is_heading and not parent.entry.title and not entry.after_lead_in
        is_outdented = entry.indent < parent.entry.indent - 1 and not parent.entry.is_heading
        is_cut_off = (entry.after_heading or resumes) and not parent.entry.is_heading
        is_same = parent.style == style and not resumes
        is_inverted += 2 * (entry.has_title and tier <= NUMBER and not parent.entry.title and parent.tier > SECTION)
        return _UNUSUAL * (is_inverted + is_outdented + is_cut_off + is_same + (has_twin and not resumes))
    if closed.tier <= ARGUMENT:
        return None
    if closed.style == style and not resumes:  # the count starts again
        is_inner = entry.after_lead_in or (closed.entry.title is not None and entry.title is None)
        return 0 if entry.after_heading and not is_inner else _UNUSUAL * (1 + 1.5 * is_inner)
    if entry.after_lead_in and tier == ITEM:
        return None
    if not closed.entry.is_heading and (not parent or parent.entry.is_heading or parent.tier <= ARGUMENT):
        is_outer = entry.is_heading or entry.after_heading or resumes or (tier == NUMBER and closed.tier != DOTTED)
        return -0.25 if is_outer else None
    return -0.5 if entry.is_heading and tier < closed.tier and (not parent or parent.tier < tier) else None


def _dotted_openings(
    chain: list[Node], interrupted: Interrupted, entry: Entry, reading: Reading, is_first: bool
) -> Iterator[_Choice]:
    """`4.2` lies under `4` or `ARTICLE IV`, whatever came between them."""
    style, _, value = reading
    for node in chain:
        if node.tier < ITEM and node.tier != SCHEDULE and value[: len(node.value)] == node.value != value:
            is_new = not any(other.style == style and other.counted_under is node for other in chain)
            if is_new and node.tier >= SECTION:
                yield _step((*node.value, 0), value, is_named=False) + _SKIP, node, None, False
                return
    if not is_first and any(node.style == style and node.value[:-1] == value[:-1] for node in chain):
        return
    last = next((node for node in chain if node.tier in (SECTION, NUMBER, DOTTED)), None)
    score = max(
        _FIRST if set(value) == {1} else _OUT_OF_ORDER + is_first, _step(last.value, value, False) - 0.5 if last else -2
    )
    score = max(score, _UNUSUAL) if entry.has_title and not last else score
    yield score, next((node for node in chain if node.tier < SECTION), None), None, False
    if set(value) == {1} and chain and chain[0].tier >= SECTION:
        yield _FIRST + _UNUSUAL * (not chain[0].entry.is_heading), chain[0], None, False
