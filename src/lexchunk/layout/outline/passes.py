"""The pass that reads the outline, and places each passage in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lexchunk.layout.draft import Draft
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.citing import Citer
from lexchunk.layout.outline.counting import count
from lexchunk.layout.outline.divisions import find_divisions
from lexchunk.layout.outline.entries import Entry, Node
from lexchunk.layout.outline.labelled import find_labelled
from lexchunk.layout.outline.nesting import Tree
from lexchunk.layout.outline.strays import lift_main_counts, lift_out_of_items, lift_out_of_parts, without_strays
from lexchunk.layout.outline.unnumbered import find_unnumbered
from lexchunk.layout.outline.votes import settle_titles
from lexchunk.model.source import Mark
from lexchunk.model.stages import Block, Cut, Place

_HASHES = re.compile(r"#{1,6}(?= +[^#\s])")
_LONGEST_HASHED = 400
_LONGEST_QUOTED_PROVISION = 4


def take_markdown_marks(draft: Draft) -> list[Cut]:
    """A record's text is often Markdown, though nothing says so. Its `#` lines are taken for declared headings."""
    cuts = []
    hashed = [passage for passage in draft.passages if passage.lines[0].text[0] == "#"] if "#" in draft.text else []
    for passage in hashed if not draft.declared.has_blocks and not draft.source.looks else ():
        if (hashes := _HASHES.match(passage.lines[0].text)) and passage.end - passage.start < _LONGEST_HASHED:
            cuts.append(passage.lines[0].drop_prefix(hashes.end(), "heading"))
            draft.declared.marks["heading"].append(Mark("heading", passage.start, passage.end, level=hashes.end()))
    return cuts


def take_outline(draft: Draft) -> list[Cut]:
    body = Body(draft)
    divisions = find_divisions(body, draft.declared.marks["division"])
    entries = find_labelled(body, {node.entry.label_start for node in divisions if node.entry.label})
    declared = [node.entry for node in divisions]
    firsts = {entry.passage: entry for entry in [*reversed(entries), *declared] if not entry.opens_quotation}
    headings, doubtful = find_unnumbered(body, firsts, {at for entry in declared for at in body.passages_of(entry)})
    _note_surroundings(body, entries, headings, declared, draft)
    counted = without_strays(body, count(entries))
    settle_titles(body, counted, headings)
    lift_main_counts(counted)
    lift_out_of_items(counted)
    lift_out_of_parts(counted)
    taken = {at for node in counted for at in body.passages_of(node.entry)} | _quoted(entries)
    nodes = [*divisions, *counted, *(Node(entry) for index, entry in headings.items() if index not in taken)]
    nodes.sort(key=lambda node: node.entry.start)
    passed_over = {
        at: e for at, e in firsts.items() if at not in taken and e.label and e.strength > 0 and not e.in_quotation
    }
    tree = Tree(body, nodes, doubtful | passed_over, draft)
    draft.sections, draft.citations = Citer(body, tree.nodes, draft.numbering, draft.parts).rows(draft.source.doc_id)
    return place_passages(draft, tree)


def _quoted(entries: Sequence[Entry]) -> set[int]:
    """The passages of quoted provisions, with any heading between two of them or above the first."""
    quoted: set[int] = set()
    for last, entry in pairwise([None, *entries]):
        if entry and entry.is_quoted:
            is_close = last is not None and last.is_quoted and entry.passage - last.passage < _LONGEST_QUOTED_PROVISION
            quoted.update(
                range(
                    last.passage if last and is_close and entry.title else entry.passage - entry.is_introduced,
                    entry.passage + 1,
                )
            )
    return quoted


def _note_surroundings(
    body: Body, entries: Sequence[Entry], headings: dict[int, Entry], declared: Sequence[Entry], draft: Draft
) -> None:
    titles = {at for entry in entries for at in body.passages_of(entry)}
    breaks = sorted({*headings, *draft.parts} - titles | set(draft.parts))
    edges = sorted(edge for entry in declared for edge in (entry.start, entry.division_end))
    for last, entry in pairwise(entries) if breaks or edges else ():
        entry.after_heading = bisect_right(breaks, entry.passage) > bisect_right(breaks, last.passage)
        entry.after_division = bisect_right(edges, entry.start) > bisect_right(edges, last.start)


def place_passages(draft: Draft, tree: Tree) -> list[Cut]:
    """Gives each passage its place. A title leaves the text for `section_path`, unless nothing lies under it."""
    paths: dict[Node | None, tuple[tuple[str, ...], int]] = {None: ((), 0)}
    titles: dict[int, list[Node]] = {}
    for number, node in enumerate(tree.nodes, 1):
        paths[node], title = paths[node.parent], node.entry.title
        if title and node.has_text:
            paths[node] = (*paths[node][0], title.printed), number
        if title:
            for index in tree.body.passages_of(node.entry):
                titles.setdefault(index, []).append(node)
    cuts: list[Cut] = []
    place, part = Place(), None
    passages = zip(draft.passages, tree.body.starts, tree.body.ends, tree.holders, strict=True)
    for index, (passage, start, end, holder) in enumerate(passages):
        path, number = paths[holder]
        if index in draft.parts or number != place.section:
            part = draft.parts.get(index, part)
            place = Place(path, number, part)
        kind = passage.kind
        for node in titles.get(index, ()):
            assert node.entry.title is not None
            if not node.has_text:
                kind = "line"
            else:
                cuts += _cuts(draft, index, start, start := min(end, node.entry.title.end))
        if start < end:
            draft.blocks.append(Block(start, end, place, kind))
    return cuts


def _cuts(draft: Draft, index: int, start: int, end: int) -> Iterator[Cut]:
    for line in draft.passages[index].lines:
        if line.start >= end:
            return
        if line.end > start:
            first = max(start, line.start)
            yield Cut(first, first + len(line.text[first - line.start : end - line.start].rstrip()), "heading")
