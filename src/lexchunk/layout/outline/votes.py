"""Settles doubtful titles: the provisions of one count have titles, or don't."""

from __future__ import annotations

from collections.abc import Container, Sequence
from itertools import groupby

from lexchunk.layout.labels import ARGUMENT, DOTTED, ITEM, LETTER, NUMBER
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.entries import Evidence, Node, runs
from lexchunk.layout.outline.run_in import MOST_PLAIN_WORDS
from lexchunk.text import prose


def settle_titles(body: Body, nodes: Sequence[Node], unnumbered: Container[int]) -> None:
    starts = {node.entry.passage: node for node in reversed(nodes)}
    for whole_run in runs(nodes):
        for _, group in groupby(whole_run, lambda node: node.counted_under if node.tier > NUMBER else None):
            run = list(group)
            titles = [node.entry.title for node in run]
            if not any(titles):
                continue
            likely = sum(title is not None and title.evidence >= Evidence.WORDING for title in titles) / len(run)
            heading = [_has_text_below(body, node, starts, unnumbered) for node in run]
            is_series = all(titles) and all(heading) and len(run) > 1 and (body.reports or likely > 0)
            is_list = 2 * sum(heading) < len(run) and run[0].tier > ARGUMENT
            for node, title, has_text in zip(run, titles, heading, strict=True):
                if title and title.evidence < Evidence.DECLARED:
                    is_item = is_list or (not has_text and (title.evidence == Evidence.POSSIBLE or _is_question(node)))
                    if (is_item and not title.runs_in) or not _stands(node, likely, is_series, body.reports):
                        node.entry.title = None


def _stands(node: Node, likely: float, is_series: bool, reports: bool) -> bool:
    title = node.entry.title
    assert title is not None
    if node.style in ("¶", "[1]") or (likely < 0.15 and node.tier == NUMBER and not title.runs_in):
        return False  # a short paragraph among long ones
    if likely < 0.15 and title.runs_in and title.evidence < Evidence.TYPE and not prose.is_title(title.words):
        return False  # one item of many starts with a short sentence
    if reports and node.tier == ITEM and title.evidence < Evidence.TYPE and not is_series:
        return False
    is_alone = likely < 0.3 and title.evidence < Evidence.TYPE
    if is_alone and node.tier != DOTTED and title.printed[-1] == ":" and not title.printed.isupper():
        return False  # `2. Urges Member States:` leads in
    is_long = title.words.count(" ") >= MOST_PLAIN_WORDS
    if is_alone and node.tier == DOTTED and is_long and not prose.is_title(title.words):
        return False  # a page's end cut this sentence
    if title.evidence == Evidence.POSSIBLE:
        return likely >= 0.3 + 0.2 * (not title.runs_in) or (
            is_series and not title.runs_in and (node.tier <= LETTER or _is_under_heading(node))
        )
    return (
        title.evidence == Evidence.TYPE
        or likely >= 0.5
        or (likely >= 0.25 and (not title.runs_in or prose.is_title(title.words)))
        or node.tier <= LETTER
        or (node.tier > NUMBER and title.runs_in)
    )


def _is_question(node: Node) -> bool:
    """`Issue Two: Whether the court erred.` is a heading only where its discussion follows."""
    return node.tier == ARGUMENT and node.entry.title is not None and node.entry.title.printed[-1] in ".?"


def _is_under_heading(node: Node) -> bool:
    return node.counted_under is not None and node.counted_under.entry.is_heading


def _has_text_below(body: Body, node: Node, starts: dict[int, Node], unnumbered: Container[int]) -> bool:
    title, below = node.entry.title, node.entry.passage + 1
    if title is None or title.runs_in:
        return True
    below += title.end > body.ends[node.entry.passage]
    if below in unnumbered and (title.evidence == Evidence.POSSIBLE or _is_question(node)):
        return False
    return below < len(body.passages) and (below not in starts or starts[below].counted_under is node)
