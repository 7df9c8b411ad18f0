"""The pass that reads the outline, and places each passage in it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lexchunk.layout.draft import Draft
from lexchunk.layout.labels import DOTTED, LETTER, NUMBER
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.citing import Citer
from lexchunk.layout.outline.counting import count
from lexchunk.layout.outline.divisions import find_divisions
from lexchunk.layout.outline.entries import Entry, Evidence, Node
from lexchunk.layout.outline.labelled import find_labelled, runs, settle_titles
from lexchunk.layout.outline.nesting import Tree
from lexchunk.layout.outline.unnumbered import find_unnumbered
from lexchunk.model.stages import Block, Cut, Place

_MOST_UNNUMBERED_BETWEEN = 1


def take_outline(draft: Draft) -> list[Cut]:
    body = Body(draft)
    divisions = find_divisions(body, draft.declared.marks["division"])
    entries = find_labelled(body, {node.entry.label_start for node in divisions if node.entry.label})
    declared = [node.entry for node in divisions]
    firsts = {entry.passage: entry for entry in [*reversed(entries), *declared] if not entry.opens_quotation}
    headings = find_unnumbered(body, firsts, {at for entry in declared for at in _passages_of(body, entry)})
    _note_surroundings(body, entries, headings, declared, draft)
    counted = _without_markers(body, count(entries))
    settle_titles(body, counted)
    taken = {at for node in counted for at in _passages_of(body, node.entry)}
    nodes = [*divisions, *counted, *(Node(entry) for index, entry in headings.items() if index not in taken)]
    nodes.sort(key=lambda node: node.entry.start)
    tree = Tree(body, nodes, draft.parts, draft.numbering.closings)
    draft.sections, draft.citations = Citer(body, tree.nodes, draft.numbering, draft.parts).rows(draft.source.doc_id)
    return place_passages(draft, tree)


def _passages_of(body: Body, entry: Entry) -> range:
    """Those that hold its label and title."""
    has_two = entry.title is not None and entry.title.end > body.passages[entry.passage].end
    return range(entry.passage, entry.passage + 1 + has_two)


def _note_surroundings(
    body: Body, entries: Sequence[Entry], headings: dict[int, Entry], declared: Sequence[Entry], draft: Draft
) -> None:
    titles = {at for entry in entries for at in _passages_of(body, entry)}
    breaks = sorted({*headings, *draft.parts} - titles | set(draft.parts))
    edges = sorted(edge for entry in declared for edge in (entry.start, entry.division_end))
    for last, entry in pairwise(entries) if breaks or edges else ():
        entry.after_heading = bisect_right(breaks, entry.passage) > bisect_right(breaks, last.passage)
        entry.after_division = bisect_right(edges, entry.start) > bisect_right(edges, last.start)


def _without_markers(body: Body, nodes: list[Node]) -> list[Node]:
    """Numbered paragraphs come one after another. Numbers that lie far apart in prose mark headnotes or footnotes."""
    dropped: set[Node] = set()
    parents = {node.counted_under for node in nodes if node.tier in (LETTER, DOTTED)}
    labelled = {node.entry.passage for node in nodes}
    for run in runs(nodes):
        label, title = run[0].entry.label, run[0].entry.title
        if (
            len(run) == 1
            and label
            and label.is_bare
            and run[0] not in parents
            and not (title and title.evidence > Evidence.WORDING)
        ):
            dropped.update(run)
        if run[0].tier == NUMBER and label and (label.is_bare or run[0].style == "[1]") and not title:
            close = sum(
                sum(at not in labelled and body.starts_afresh(at) for at in range(a.entry.passage, b.entry.passage))
                <= _MOST_UNNUMBERED_BETWEEN
                for a, b in pairwise(run)
            )
            if 2 * close < len(run) - 1:
                dropped.update(run)
    return [node for node in nodes if node not in dropped] if dropped else nodes


def place_passages(draft: Draft, tree: Tree) -> list[Cut]:
    """Gives each passage its place. A title leaves the text for `section_path`, unless nothing lies under it."""
    paths: dict[Node | None, tuple[tuple[str, ...], int]] = {None: ((), 0)}
    titles: dict[int, list[Node]] = {}
    for number, node in enumerate(tree.nodes, 1):
        paths[node], title = paths[node.parent], node.entry.title
        if title and node.has_text:
            paths[node] = (*paths[node][0], title.printed), number
        if title:
            for index in range(node.entry.passage, min(len(draft.passages), node.entry.passage + 2)):
                if draft.passages[index].start < title.end:
                    titles.setdefault(index, []).append(node)
    cuts: list[Cut] = []
    place, part = Place(), None
    for index, (passage, holder) in enumerate(zip(draft.passages, tree.holders, strict=True)):
        path, number = paths[holder]
        if index in draft.parts or number != place.section:
            part = draft.parts.get(index, part)
            place = Place(path, number, part)
        start, kind = passage.start, passage.kind
        for node in titles.get(index, ()):
            assert node.entry.title is not None
            if not node.has_text:
                kind = "line"
            else:
                cuts += _cuts(draft, index, start, start := min(passage.end, node.entry.title.end))
        if start < passage.end:
            draft.blocks.append(Block(start, passage.end, place, kind))
    return cuts


def _cuts(draft: Draft, index: int, start: int, end: int) -> Iterator[Cut]:
    for line in draft.passages[index].lines:
        if line.start >= end:
            return
        if line.end > start:
            first = max(start, line.start)
            yield Cut(first, first + len(line.text[first - line.start : end - line.start].rstrip()), "heading")
