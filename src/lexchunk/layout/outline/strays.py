"""Drops the counts that number something other than the document's parts."""

from __future__ import annotations

from collections.abc import Container, Sequence
from itertools import pairwise

from lexchunk.layout.labels import DOTTED, ITEM, LETTER, NUMBER, SECTION, next_labels
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.entries import Evidence, Node, runs

_HIGHEST_CLAUSE = 20
_MAIN_SHARE = 0.25
"""Numbers with no period after them are paragraphs' only if they run through this much of the text."""


def without_strays(body: Body, nodes: list[Node]) -> list[Node]:
    parents = {node.counted_under for node in nodes if node.tier == DOTTED}
    dropped: set[Node] = set()
    unpunctuated: dict[str, list[list[Node]]] = {}
    for run in runs(nodes):
        if len(run) == 1 and run[0] not in parents and _is_stray(body, run[0]):
            dropped.update(run)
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


def _is_stray(body: Body, node: Node) -> bool:
    """A label with none before or after it may be a year, a volume, an initial or a piece of a quotation."""
    label, title, is_first = node.entry.label, node.entry.title, node.value == (1,)
    assert label is not None
    if title and title.evidence == Evidence.DECLARED and not label.is_bare:
        return False
    if label.is_bare:
        return not (title and is_first and (title.evidence >= Evidence.TYPE or not title.words) and node.entry.passage)
    if node.tier == DOTTED and not label.word:  # `104.1` in a list of exhibits, or an amount
        is_under_its_number = node.counted_under is not None and node.counted_under.value == node.value[:-1]
        return not is_under_its_number and not (node.entry.has_title and node.value[0] < _HIGHEST_CLAUSE)
    if node.tier == ITEM:
        own_text = body.text[node.entry.start : body.ends[node.entry.passage]]
        return (body.reports and not is_first) or any(other in own_text for other in next_labels(label))
    heads_text = node.entry.passage + 1 < len(body.passages) and body.is_paragraph(node.entry.passage + 1)
    is_heading = title is not None and (title.words.count(" ") > 2 or (is_first and heads_text))
    return node.tier == LETTER and not is_heading and not (is_first and title and title.runs_in)  # `D. Lynne Watt`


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
