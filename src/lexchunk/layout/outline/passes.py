"""The pass that reads the outline, and places each passage in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from lexchunk.layout.draft import Draft
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.candidates import find_entries
from lexchunk.layout.outline.citing import Designator
from lexchunk.layout.outline.confidence import confidence_of
from lexchunk.layout.outline.divisions import find_divisions
from lexchunk.layout.outline.entries import Node
from lexchunk.layout.outline.extents import find_holders
from lexchunk.layout.outline.search import best_reading
from lexchunk.model.stages import Block, Cut, Place


def take_outline(draft: Draft) -> list[Cut]:
    body = Body(draft)
    entries = find_entries(body, find_divisions(body, draft.declared.marks["division"]))
    if draft.declared.marks["message"]:  # in mail, a short line is a greeting or a sign-off
        entries = [entry for entry in entries if entry.passage in body.headings]
    nodes = best_reading(entries, draft.nesting)
    holders = find_holders(body, nodes)
    nodes = [node for node in nodes if node.title or not node.entry.ends]
    draft.sections, draft.citations = Designator(body, nodes).rows(draft.source.doc_id)
    draft.confidence = confidence_of(draft, body, holders)
    return _place_passages(draft, body, nodes, holders)


def _place_passages(draft: Draft, body: Body, nodes: Sequence[Node], holders: Sequence[Node | None]) -> list[Cut]:
    """Gives each passage its place. A title leaves the text for `section_path`, unless nothing lies under it."""
    paths: dict[Node | None, tuple[tuple[str, ...], int]] = {None: ((), 0)}
    titled: dict[int, list[Node]] = {}
    for number, node in enumerate(nodes, 1):
        paths[node] = paths[node.parent]
        if title := node.title:
            if node.has_text:
                paths[node] = (*paths[node][0], title.printed), number
            for index in body.title_passages(node.entry.passage, title.end):
                titled.setdefault(index, []).append(node)
    cuts: list[Cut] = []
    place, part = Place(), None
    for index, (passage, start, end, holder) in enumerate(
        zip(body.passages, body.starts, body.ends, holders, strict=True)
    ):
        path, number = paths[holder]
        if index in draft.parts or number != place.section:
            part = draft.parts.get(index, part)
            place = Place(path, number, part)
        kind = passage.kind
        for node in titled.get(index, ()):
            assert node.title is not None
            if not node.has_text:
                kind = "line"
            else:
                cuts += _cuts(draft, index, start, start := min(end, node.title.end))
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
