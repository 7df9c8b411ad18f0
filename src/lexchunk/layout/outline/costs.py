"""The ways in which one label can join a reading of the outline, each with its score."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from lexchunk.layout.labels import (
    ARGUMENT,
    CODED,
    CONTAINER,
    DOTTED,
    ITEM,
    LETTER,
    NUMBER,
    ORDINAL,
    ROMAN,
    SCHEDULE,
    SECTION,
    TIERS,
    Reading,
    Value,
    comes_after,
)
from lexchunk.layout.outline.entries import Entry, Node

NEXT = 3.0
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
_UNFIT = -2.5
"""For a heading that lies where its kind of label seldom does. The scorer may know better."""
_AWKWARD = -0.25
"""Enough to settle a tie."""
_ACROSS_QUOTATION = -2.5
"""A count seldom runs into a quotation, or out of one."""
_HIGHEST_EXCERPT = 60
"""An excerpt may start at any clause, but `2021 SCC 17` and `386 Mass. 885` are none."""
_LONG_QUOTED_PROVISION = 3000
_DEEPEST = 12

Interrupted = Mapping[tuple[str, bool], Node]
"""The last node of each count that a heading closed, by its style and whether it is a heading itself."""
Choice = tuple[float, Node | None, Node | None, bool]
"""A score, the parent, the previous node of the count, and whether the label is quoted."""


def follows(last: Value, value: Value) -> bool:
    return value == (last[0] + 1,) or comes_after(last, value)


def _step(last: Value, value: Value, is_named: bool) -> float:
    """Named divisions are often repealed or reserved, so any later one may come next."""
    if follows(last, value):
        return NEXT if len(value) <= len(last) else _INSERTED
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
    differences += first.is_heading != second.is_heading and not (first.title and second.title)
    return _UNLIKE * differences


def choices(top: Node | None, interrupted: Interrupted, entry: Entry, reading: Reading) -> Iterator[Choice]:
    """`top` is the reading's innermost open node."""
    style, tier, value = reading
    is_first = value[-1] <= 1 and (len(value) == 1 or tier == DOTTED)
    if entry.is_chained:
        if top and top.entry.passage == entry.passage:
            yield (NEXT if is_first else _OUT_OF_ORDER), top, None, top.is_quoted
        return
    chain, node = [], top
    while node:
        chain.append(node)
        if node.style == style and (score := _continuing(node, node is top, entry, reading, is_first)) is not None:
            yield score, node.counted_under, node, node.is_quoted
        node = node.counted_under
    if len(chain) >= _DEEPEST:
        return
    is_quoted = entry.in_quotation or entry.opens_quotation
    if is_quoted or entry.is_introduced:
        yield (_FIRST if is_first or is_quoted else 0) + 1.5 * bool(top and entry.is_introduced), top, None, True
    if is_quoted:
        return
    if top and top.is_quoted and is_first and not entry.after_heading and not (entry.is_heading and tier < top.tier):
        is_its_list = (entry.after_lead_in or top.entry.is_heading) and top.entry.passage + 1 == entry.passage
        has_ended = top.entry.in_quotation or top.entry.opens_quotation
        yield _FIRST + (2.5 if is_its_list else -2 * has_ended), top, None, True
    own = [node for node in chain if not node.is_quoted]
    yield from (
        _dotted_openings(own, entry, reading, is_first)
        if tier == DOTTED
        else _openings(own, interrupted, entry, reading, is_first)
    )


def _continuing(node: Node, is_top: bool, entry: Entry, reading: Reading, is_first: bool) -> float | None:
    """The score for going on with the count of `node`, which has the label's style. None if it can't."""
    assert entry.label is not None
    _, tier, value = reading
    above = node.counted_under
    has_left = tier == DOTTED and above and node.value[:-1] == above.value != value[: len(above.value)]
    if (has_left or entry.opens_quotation) and not node.is_quoted:
        return None
    score = _step(node.value, value, bool(entry.label.word) or node.style == CODED or node.is_quoted)
    if is_first and score <= _OUT_OF_ORDER:
        return None
    score += _likeness(node.entry, entry) - 0.5 * (entry.after_lead_in and is_top)
    is_quoted = entry.in_quotation or entry.opens_quotation
    if is_quoted == node.is_quoted:
        return score
    if is_quoted or node.entry.in_quotation or node.entry.opens_quotation:
        return score if node.entry.in_quotation and entry.in_quotation else score + _ACROSS_QUOTATION
    distance = min(2, (entry.start - node.entry.start) / _LONG_QUOTED_PROVISION)
    return score - (0.05 + max(distance, 2 * entry.after_heading))  # in a tie, the label is the document's own


def _openings(
    chain: list[Node], interrupted: Interrupted, entry: Entry, reading: Reading, is_first: bool
) -> Iterator[Choice]:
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
            yield NEXT - _SKIP, above, None, False
    if score <= _OUT_OF_ORDER and chain and entry.strength < 2:
        if not any(node.style == style for node in chain):
            yield score, chain[0], None, False
        return
    if not chain:
        yield max(score, _OUT_OF_ORDER + _SKIP), None, previous, False
        return
    for at, parent in enumerate([*chain, None]):
        closed = chain[at - 1] if at else None
        fit = _fit(parent, closed, chain[at:], entry, reading, resumes=previous is not None)
        if fit is not None or entry.has_title or (is_first and at > 1 and chain[at - 2].style == style):
            yield score + (_UNFIT if fit is None else fit), parent, previous, False


def _fit(
    parent: Node | None, closed: Node | None, above: list[Node], entry: Entry, reading: Reading, resumes: bool
) -> float | None:
    """How well a new level lies under `parent`, where `closed` is the outermost one that it ends. None if it can't."""
    has_twin = any(node.style == reading.style for node in above)
    is_first_part = reading.tier == CONTAINER and reading.value == (1,) and not (closed or has_twin)
    if is_first_part and parent and parent.tier == SECTION and _may_hold_parts(parent.entry, entry):
        return -_AWKWARD
    if reading.tier <= ARGUMENT:
        return None if has_twin else _named_fit(parent, closed, reading)
    if has_twin and reading.tier == ROMAN and entry.has_title and entry.is_heading and not entry.after_lead_in:
        return None  # one Roman count of headings doesn't lie in another
    if closed:
        return _closing_fit(parent, closed, entry, reading, resumes)
    assert parent is not None
    if resumes and reading.tier <= min(parent.tier, LETTER) and parent.entry.is_heading and entry.is_heading:
        return None  # headings don't count on inside one of their own rank, or a lower one
    if parent.tier == DOTTED and reading.value == (1,) and _is_right_above(parent.entry, entry) and not entry.has_title:
        return 0  # the heading would have no text without it
    return _UNUSUAL * (_oddities(parent, entry, reading, resumes) + (has_twin and not resumes))


def _may_hold_parts(section: Entry, part: Entry) -> bool:
    """A lettered `SECTION C`, or any that stands right above `PART A`, is the outer one."""
    is_lettered = section.label is not None and section.label.word == "section" and section.label.name.isalpha()
    return section.is_heading and (is_lettered or _is_right_above(section, part))


def _is_right_above(heading: Entry, entry: Entry) -> bool:
    return heading.is_heading and heading.passage + 1 == entry.passage


def _named_fit(parent: Node | None, closed: Node | None, reading: Reading) -> float | None:
    """Parts, chapters and sections keep their usual order."""
    style, tier, _ = reading
    is_inverted = parent is not None and parent.tier > tier
    is_under_heading = parent and parent.tier in (ROMAN, LETTER) and parent.entry.is_heading
    if (is_inverted and not (is_under_heading and tier > SCHEDULE)) or (closed and closed.tier < tier):
        return None
    if closed and closed.style == style:
        return 0 if tier == SCHEDULE else _UNUSUAL
    if is_inverted or (parent and parent.tier == tier == SCHEDULE):
        return _UNUSUAL
    if parent and parent.tier == tier and style not in TIERS and style not in (CODED, ORDINAL):
        return _UNUSUAL  # `Amendment I` is no part of the last article
    return _AWKWARD if closed and SCHEDULE < closed.tier == tier else 0


def _oddities(parent: Node, entry: Entry, reading: Reading, resumes: bool) -> int:
    """How much speaks against a new level within the innermost open one."""
    style, tier, _ = reading
    outer = parent.entry
    is_inverted = tier < parent.tier and (entry.is_heading or tier == NUMBER) and not (entry.after_lead_in or resumes)
    is_heading_in_text = entry.has_title and entry.is_heading and not outer.has_title and not entry.after_lead_in
    is_clause_in_item = entry.has_title and tier <= NUMBER and not outer.has_title and parent.tier > SECTION
    is_outdented = entry.indent < outer.indent - 1 and not outer.is_heading
    is_cut_off = (entry.after_heading or resumes) and not outer.is_heading
    is_same = parent.style == style and not resumes
    return is_inverted + is_heading_in_text + 2 * is_clause_in_item + is_outdented + is_cut_off + is_same


def _closing_fit(parent: Node | None, closed: Node, entry: Entry, reading: Reading, resumes: bool) -> float | None:
    style, tier, _ = reading
    if closed.tier <= ARGUMENT:
        return None
    if closed.style == style and not resumes:  # the count starts again
        is_inner = entry.after_lead_in or (closed.entry.has_title and not entry.has_title)
        is_inner = is_inner or (entry.indent > closed.entry.indent + 1 and not entry.is_heading)
        return 0 if entry.after_heading and not is_inner else _UNUSUAL * (1 + 1.5 * is_inner)
    if entry.after_lead_in and tier == ITEM:
        return None
    if tier == ROMAN and entry.is_heading and entry.after_heading and parent and parent.tier == LETTER:
        return _UNUSUAL
    if not closed.entry.is_heading and (not parent or parent.entry.is_heading or parent.tier <= ARGUMENT):
        is_outer = entry.is_heading or entry.after_heading or resumes or (tier == NUMBER and closed.tier != DOTTED)
        return _AWKWARD if is_outer else None
    return 2 * _AWKWARD if entry.is_heading and tier < closed.tier and (not parent or parent.tier < tier) else None


def _dotted_openings(chain: list[Node], entry: Entry, reading: Reading, is_first: bool) -> Iterator[Choice]:
    """`4.2` lies under `4` or `ARTICLE IV`, whatever came between. `3.1` isn't in the part that held `2.1`."""
    style, _, value = reading
    for node in chain:
        if node.tier < ITEM and node.tier != SCHEDULE and value[: len(node.value)] == node.value != value:
            is_new = not any(other.style == style and other.counted_under is node for other in chain)
            if is_new and node.tier >= SECTION and node.style != style:
                yield _step((*node.value, 0), value, is_named=False) + _SKIP, node, None, False
                return
    if not is_first and any(node.style == style and node.value[:-1] == value[:-1] for node in chain):
        return
    last = next((node for node in chain if node.tier in (SECTION, NUMBER, DOTTED)), None)
    score = max(
        _FIRST if set(value) == {1} else _OUT_OF_ORDER + is_first, _step(last.value, value, False) - 0.5 if last else -2
    )
    score = max(score, _UNUSUAL) if entry.has_title and not last else score
    left = last.value[:1] if last and last.tier == DOTTED and (1,) < last.value[:1] < value[:1] else None
    yield score, next((node for node in chain if node.tier < SECTION and node.value != left), None), None, False
    if set(value) == {1} and chain and chain[0].tier >= SECTION:
        yield _FIRST + _UNUSUAL * (not chain[0].entry.is_heading), chain[0], None, False


def closing(node: Node | None, parent: Node | None, previous: Node | None = None) -> float:
    """The score for ending the open levels from `node` out to `parent`, but for the one that `previous` continues."""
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
