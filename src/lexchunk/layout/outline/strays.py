"""Drops the counts that number something other than the document's parts."""

from __future__ import annotations

from collections.abc import Container, Sequence
from itertools import pairwise

from lexchunk.layout.labels import CONTAINER, DOTTED, ITEM, LETTER, NUMBER, SCHEDULE, SECTION, next_labels
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.entries import Evidence, Node, runs
from lexchunk.text import prose

_HIGHEST_CLAUSE, _LONGEST_LABEL = 20, 10
_FEWEST_CLAUSES, _DWARFS = 3, 3
_MAIN_SHARE = 0.25
"""Numbers with no period after them are paragraphs' only if they run through this much of the text."""


def without_strays(body: Body, nodes: list[Node]) -> list[Node]:
    if _have_lost_their_text(body, nodes):
        return [node for node in nodes if node.tier <= SECTION]
    parents = {node.counted_under for node in nodes if node.tier == DOTTED}
    dropped: set[Node] = set()
    unpunctuated: dict[str, list[list[Node]]] = {}
    for run in runs(nodes):
        never_counts = len(run) == 1 or (
            run[0].tier in (LETTER, NUMBER, DOTTED) and all(node.skips for node in run[1:])
        )
        is_stray = never_counts and all(node not in parents and _is_stray(body, node) for node in run)
        is_stray = is_stray or _fills_gap(body, run)
        if is_stray or (body.reports and _is_quoted_rule(run)):
            dropped.update(run)
        elif len(run) > 1 and run[-1] not in parents and _only_happens_to_follow(body, run[-2], run[-1]):
            dropped.add(run[-1])
            run[-2].following = None
        elif _may_be_markers(run):
            unpunctuated.setdefault(run[0].style, []).append(run)
    labelled = {node.entry.passage for node in nodes} if unpunctuated else set()
    for counts in unpunctuated.values():
        is_main = sum(run[-1].entry.start - run[0].entry.start for run in counts) > _MAIN_SHARE * len(body.text)
        for run in counts:
            is_nested = run[0].counted_under is not None and run[0].counted_under.tier <= SECTION
            if not (is_main or is_nested) or not _are_dense(body, run, labelled):
                dropped.update(run)
    return [node for node in nodes if node not in dropped] if dropped else nodes


def _have_lost_their_text(body: Body, nodes: Sequence[Node]) -> bool:
    """A converter may give a page's numbers one after another, and then its paragraphs."""
    alone = [
        node
        for node, after in pairwise(nodes)
        if after.counted_under is not node
        and after.entry.passage == node.entry.passage + 1
        and body.ends[node.entry.passage] - node.entry.start < _LONGEST_LABEL
    ]
    return len(alone) > max(_FEWEST_CLAUSES, len(nodes) / 4)


def lift_main_counts(nodes: Sequence[Node]) -> None:
    """A count that dwarfs the list that it follows is no part of that list's last item, as clauses after recitals."""
    for run in runs([node for node in nodes if node.tier in (NUMBER, DOTTED) and node.counted_under]):
        item = first = run[0].counted_under
        if len(run) < _FEWEST_CLAUSES or not item or item.tier not in (LETTER, ITEM) or item.following:
            continue
        while first and first.previous:
            first = first.previous
        assert first is not None
        before, own = run[0].entry.start - first.entry.start, run[-1].entry.start - run[0].entry.start
        if own > _DWARFS * before and not item.entry.is_heading and run[0].entry.passage > item.entry.passage:
            for node in run:
                node.counted_under = item.counted_under if node.counted_under is item else node.counted_under


def lift_out_of_items(nodes: Sequence[Node]) -> None:
    """An item with no title holds neither a Roman heading nor a paragraph whose count began outside it."""
    left: set[Node] = set()
    for node in [node for node in nodes if node.tier <= NUMBER and node.counted_under]:
        is_outer = node.resumes or (node.style == "I." and node.entry.has_title and not node.entry.after_lead_in)
        while (item := node.counted_under) and item.tier == ITEM and not item.entry.title and not item.following:
            if not (is_outer or item in left):
                break
            left.add(item)
            node.counted_under = item.counted_under


def lift_out_of_parts(nodes: Sequence[Node]) -> None:
    """A part that holds `2.1` and `2.2` doesn't hold `3.1`: the next part's heading was missed."""
    matched: set[Node] = set()
    for node in [node for node in nodes if node.tier == DOTTED]:
        part = node.counted_under
        if part and part.tier == CONTAINER and not part.is_continued:
            if node.value[:1] == part.value and (part.previous or part.following) and part.value > (1,):
                matched.add(part)
            elif part in matched and node.value[:1] > part.value:
                node.counted_under = part.counted_under


def _is_stray(body: Body, node: Node) -> bool:
    """A label with none before or after it may be a year, a volume, an initial or a piece of a quotation.

    `Section 2` under a schedule's heading names the section that gives effect to it.
    """
    label, title, is_first = node.entry.label, node.entry.title, node.value == (1,)
    assert label is not None
    if title and title.evidence == Evidence.DECLARED and not label.is_bare:
        return False
    if node.tier == SECTION and not is_first and (outer := node.counted_under) and outer.tier == SCHEDULE:
        return node.entry.passage == outer.entry.passage + 1 and body.first_lines[node.entry.passage] == label.printed
    if node.tier == CONTAINER:  # `Part III: Report. The engineer…`, with no other part
        return not is_first and not node.entry.is_heading
    if label.is_bare:
        return not (title and is_first and (title.evidence >= Evidence.TYPE or not title.words) and node.entry.passage)
    if node.tier == DOTTED and not label.word:  # `104.1` in a list of exhibits, or an amount
        is_under_its_number = node.counted_under is not None and node.counted_under.value == node.value[:-1]
        has_text = not node.entry.is_heading or _heads_text(body, node)
        return not is_under_its_number and not (node.entry.has_title and has_text and node.value[0] < _HIGHEST_CLAUSE)
    if node.tier == ITEM:
        own_text = body.text[node.entry.start : body.ends[node.entry.passage]]
        return (body.reports and not is_first) or any(other in own_text for other in next_labels(label))
    is_heading = title is not None and (title.words.count(" ") > 2 or (is_first and _heads_text(body, node)))
    return node.tier == LETTER and not is_heading and not (is_first and title and title.runs_in)  # `D. Lynne Watt`


def _fills_gap(body: Body, run: Sequence[Node]) -> bool:
    """A list that starts afresh between `(h)` and `(j)` may be that of the item that was missed."""
    first, item = run[0], run[0].counted_under
    if first.tier != ITEM or not item or item.tier != ITEM or not (item.following and item.following.skips):
        return False
    is_led_in = first.entry.is_chained or first.entry.after_lead_in or item.entry.has_title
    return not is_led_in and prose.ends_closed(body.last_lines[first.entry.passage - 1])


def _only_happens_to_follow(body: Body, before: Node, last: Node) -> bool:
    """`10.1 Consulting Agreement`, in the list of exhibits under `Item 9.01`."""
    assert before.entry.label is not None and last.entry.label is not None
    has_lost_word = bool(before.entry.label.word) and not last.entry.label.word
    return has_lost_word and last.entry.is_heading and not _heads_text(body, last)


def _heads_text(body: Body, node: Node) -> bool:
    return node.entry.passage + 1 < len(body.passages) and body.is_paragraph(node.entry.passage + 1)


def _is_quoted_rule(run: Sequence[Node]) -> bool:
    """`(a) Filing Requirements. A lawyer shall…` within a numbered paragraph is worded as only a rule is."""
    paragraph = run[0].counted_under
    if run[0].tier != ITEM or not paragraph or paragraph.tier != NUMBER or paragraph.entry.has_title:
        return False
    return all(node.entry.has_title and not node.entry.is_heading for node in run)


def _may_be_markers(run: Sequence[Node]) -> bool:
    """`[3]` and a bare `3` also mark headnotes and footnotes."""
    first = run[0]
    if first.tier != NUMBER or not first.entry.label or not (first.entry.label.is_bare or first.style == "[1]"):
        return False
    return first.style == "[1]" or 2 * sum(node.entry.has_title for node in run) <= len(run)


def _are_dense(body: Body, run: Sequence[Node], labelled: Container[int]) -> bool:
    """Numbered paragraphs come one after another, while markers lie far apart in prose."""
    gaps = [range(one.entry.passage, other.entry.passage) for one, other in pairwise(run)]
    most = 1 if body.reports else 3
    far = sum(sum(at not in labelled and body.starts_afresh(at) for at in gap) > most for gap in gaps)
    own = sum(body.ends[at] - body.starts[at] for gap in gaps for at in gap if at < gap[0] + 2 or at in labelled)
    return 2 * far <= len(gaps) and own >= _MAIN_SHARE * (run[-1].entry.start - run[0].entry.start)
