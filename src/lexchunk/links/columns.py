"""Gives each chunk the links whose words it holds. Until then, a link has positions in place of offsets."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from lexchunk.authorities import find_authorities
from lexchunk.links.extra import eyecite_versions
from lexchunk.links.provisions import Provisions
from lexchunk.links.sections import section_links
from lexchunk.links.terms import Uses, find_uses
from lexchunk.model.ranges import Integers, grouped, members
from lexchunk.model.rows import Link
from lexchunk.model.stages import Frame, Repaired

Columns = dict[str, Sequence[Any]]

_TERM = np.array(["term"], object)
_BRACKETED_MARKER = re.compile(r"\[[^\s\]]{1,12}\]|\( ?[^\s)]{1,4} ?\)")


def link_columns(frame: Frame, repaired: Repaired, chunks: Columns, own: str | None, citations: bool) -> Columns:
    """`links` and `cites`. `own` is the document's citation, to which nothing links."""
    provisions, count = Provisions(frame.outline), len(chunks["text"])
    links: list[tuple[Link, ...]] = [()] * count
    cites: list[tuple[str, ...]] = [()] * count
    cited = [link for link in _citations(repaired, citations) if link.target != own]
    found, uses = cited + section_links(frame, repaired, provisions), find_uses(frame, repaired, provisions)
    if count and (found or uses):
        table = _Table(chunks)
        if found:
            table.add(found)
        if uses:
            table.add_terms(uses)
        links = table.links(repaired)
    if cited:
        cites = [tuple({link.target: 0 for link in row if link.kind == "citation"}) if row else () for row in links]
    if "footnote" in chunks["role"]:
        _add_notes(links, frame, chunks)
    return {"links": links, "cites": cites}


def _citations(repaired: Repaired, with_eyecite: bool) -> list[Link]:
    authorities = find_authorities(repaired.text)
    if not with_eyecite:
        return [Link("citation", *authority[:3]) for authority in authorities]
    eyecite_versions()  # It raises if the extra is missing.
    from lexchunk.links.cases import with_cases

    return with_cases(repaired, authorities)


def _add_notes(links: list[tuple[Link, ...]], frame: Frame, chunks: Columns) -> None:
    """A marker in a heading is in no chunk, so the first chunk under the heading has its link."""
    notes: dict[int, tuple[str, str]] = {}
    for marker, label, chunk_id in zip(chunks["marker"], chunks["footnote_label"], chunks["chunk_id"], strict=True):
        if marker is not None:
            notes.setdefault(marker, (label or " ", chunk_id))
    body = [row for row, role in enumerate(chunks["role"]) if role == "body"]
    starts, ends = (list(map(chunks[edge].__getitem__, body)) for edge in ("start_char", "end_char"))
    for marker, (label, chunk_id) in notes.items():
        bracketed = _BRACKETED_MARKER.match(frame.source.text, marker)
        end = bracketed.end() if bracketed else marker + len(label)
        first, stop = bisect_right(ends, marker), bisect_right(starts, marker)
        cut = bisect_right(frame.cuts, marker, key=attrgetter("end"))
        in_heading = cut < len(frame.cuts) and frame.cuts[cut].start <= marker and frame.cuts[cut].reason == "heading"
        for row in body[first : first + 1 if in_heading else stop]:
            link = Link("note", marker, min(end, chunks["end_char"][row]), chunk_id)
            links[row] = tuple(sorted((*links[row], link), key=attrgetter("start_char")))


class _Table:
    """A row for each link of each chunk. Chunks are taken in the order of the repaired text."""

    def __init__(self, chunks: Columns) -> None:
        ranges = np.array([chunks["start"], chunks["end"], chunks["end_char"]])
        self._order = ranges[0].argsort(kind="stable")
        self._starts, self._ends, self._end_chars = ranges[:, self._order]
        self._ids = np.array(chunks["chunk_id"], object)[self._order]
        self._rows: list[tuple[Any, ...]] = []

    def _holders(self, positions: Integers) -> tuple[Integers, Integers]:
        """Pairs of an index into `positions` and a chunk that holds it. Where chunks overlap, several do."""
        return members(self._ends.searchsorted(positions, "right"), self._starts.searchsorted(positions, "right"))

    def add(self, links: Sequence[Link]) -> None:
        columns: list[Any] = list(map(np.array, zip(*links, strict=True), (object, int, int, object)))
        items, chunks = self._holders(columns[1])
        self._rows.append((chunks, *[column[items] for column in columns]))

    def add_terms(self, uses: Uses) -> None:
        """Only a term's first use in a chunk is a link, and none is in a chunk that defines it."""
        items, chunks = self._holders(uses.starts)
        defined = uses.definitions[items]
        _, firsts = np.unique(chunks << 32 | defined, return_index=True)
        items, chunks, defined = items[firsts], chunks[firsts], defined[firsts]
        # Of two chunks that hold a definition, the later has more of what follows its first words.
        homes = self._starts.searchsorted(defined, "right") - 1
        is_here = (self._starts[chunks] <= defined) & (defined < self._ends[chunks])
        kept = (homes >= 0) & (defined < self._ends[homes]) & ~is_here
        columns = uses.starts[items[kept]], uses.ends[items[kept]], self._ids[homes[kept]]
        self._rows.append((chunks[kept], _TERM.repeat(len(columns[0])), *columns))

    def links(self, repaired: Repaired) -> list[tuple[Link, ...]]:
        chunks, kinds, starts, ends, targets = map(np.concatenate, zip(*self._rows, strict=True))
        rows, lasts = self._order[chunks], np.minimum(ends, self._ends[chunks]) - 1
        order = (rows << 32 | starts).argsort(kind="stable")
        starts, ends = repaired.offsets(starts), np.minimum(repaired.offsets(lasts) + 1, self._end_chars[chunks])
        return grouped(Link, [column[order] for column in (kinds, starts, ends, targets)], rows[order], len(self._ids))
