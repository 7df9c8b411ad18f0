"""Gives each chunk the links whose words it holds."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise, repeat
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lexchunk.authorities import find_authorities
from lexchunk.links.extra import eyecite_versions
from lexchunk.links.provisions import Provisions
from lexchunk.links.repaired import Pointer, Repaired
from lexchunk.links.sections import section_pointers
from lexchunk.links.terms import Uses, find_uses
from lexchunk.links.words import Integers
from lexchunk.model.rows import Link
from lexchunk.model.stages import Frame, Paragraph, Validated

Columns = Mapping[str, Sequence[Any]]

_KINDS = ("section", "term", "citation")
_BRACKETED_MARKER = re.compile(r"\[[^\s\]]{1,12}\]|\( ?[^\s)]{1,4} ?\)")


def link_columns(frame: Frame, paragraphs: Sequence[Paragraph], rows: Validated, citations: bool) -> Columns:
    """`links` and `cites`, for chunks that were made of those paragraphs."""
    chunks = rows.chunks
    if not rows.chunk_count:
        return {"links": (), "cites": ()}
    repaired, provisions = Repaired(paragraphs), Provisions(frame.outline)
    table = _Table(repaired, chunks)
    own = rows.document["citation"]
    table.add("citation", [pointer for pointer in _citations(repaired, citations) if pointer.target != own])
    table.add("section", section_pointers(frame, repaired, provisions))
    if uses := find_uses(frame, repaired, provisions):
        table.add_terms(uses)
    links, cites = table.columns()
    _add_notes(links, frame, repaired, chunks)
    return {"links": links, "cites": cites}


def _citations(repaired: Repaired, with_eyecite: bool) -> list[Pointer]:
    authorities = find_authorities(repaired.text)
    if not with_eyecite:
        return [Pointer(*authority[:3]) for authority in authorities]
    eyecite_versions()  # It raises if the extra is missing.
    from lexchunk.links.cases import with_cases

    return with_cases(repaired, authorities)


def _notes(repaired: Repaired, chunks: Columns) -> dict[int, tuple[str, str]]:
    """By the offset of its marker, each note's label and first chunk."""
    notes: dict[int, tuple[str, str]] = {}
    for role, paragraph, chunk_id in zip(chunks["role"], chunks["paragraph"], chunks["chunk_id"], strict=True):
        if role != "body" and (place := repaired.paragraphs[paragraph].place).marker is not None:
            notes.setdefault(place.marker, (place.footnote_label or " ", chunk_id))
    return notes


def _add_notes(links: list[tuple[Link, ...]], frame: Frame, repaired: Repaired, chunks: Columns) -> None:
    """A marker in a heading is in no chunk, so the first chunk under the heading has its link."""
    notes = _notes(repaired, chunks)
    body = [row for row, role in enumerate(chunks["role"]) if role == "body"] if notes else []
    starts, ends = ([chunks[edge][row] for row in body] for edge in ("start_char", "end_char"))
    for marker, (label, chunk_id) in notes.items():
        bracketed = _BRACKETED_MARKER.match(frame.source.text, marker)
        end = bracketed.end() if bracketed else marker + len(label)
        first, stop = bisect_right(ends, marker), bisect_right(starts, marker)
        cut = bisect_right(frame.cuts, marker, key=attrgetter("end"))
        in_heading = any(start <= marker and reason == "heading" for start, _, reason in frame.cuts[cut : cut + 1])
        for row in body[first : first + 1 if in_heading else stop]:
            link = Link("note", marker, min(end, chunks["end_char"][row]), chunk_id)
            links[row] = tuple(sorted((*links[row], link), key=attrgetter("start_char")))


class _Table:
    """A row for each link of each chunk. Chunks are taken in the order of the repaired text."""

    def __init__(self, repaired: Repaired, chunks: Columns) -> None:
        self._repaired = repaired
        starts, lasts = repaired.positions(np.array([chunks["start_char"], chunks["end_char"]]) - [[0], [1]])
        self._order = np.argsort(starts, kind="stable")
        self._starts, self._ends = starts[self._order], np.maximum.accumulate(lasts[self._order] + 1)
        self._ids = np.array(chunks["chunk_id"], object)[self._order]
        self._rows: list[tuple[Any, ...]] = []

    def _holders(self, positions: ArrayLike) -> tuple[Integers, Integers]:
        """Pairs of an index into `positions` and a chunk that holds it. Where chunks overlap, several do."""
        firsts = self._ends.searchsorted(positions, "right")
        counts = np.maximum(self._starts.searchsorted(positions, "right") - firsts, 0)
        items = np.repeat(np.arange(len(counts)), counts)
        return items, np.arange(len(items)) + (firsts - np.cumsum(counts) + counts)[items]

    def add(self, kind: str, pointers: Sequence[Pointer]) -> None:
        if pointers:
            starts, ends, targets = zip(*pointers, strict=True)
            items, chunks = self._holders(starts)
            columns = np.array(starts)[items], np.array(ends)[items], np.array(targets, object)[items]
            self._rows.append((chunks, np.full(len(items), _KINDS.index(kind)), *columns))

    def add_terms(self, uses: Uses) -> None:
        """Only a term's first use in a chunk is a link, and none is in a chunk that defines it."""
        items, chunks = self._holders(uses.starts)
        defined = uses.definitions[items]
        _, firsts = np.unique(chunks * len(self._repaired.text) + defined, return_index=True)
        items, chunks, defined = items[firsts], chunks[firsts], defined[firsts]
        # Of two chunks that hold a definition, the later has more of what follows its first words.
        homes = np.searchsorted(self._starts, defined, "right") - 1
        is_here = (self._starts[chunks] <= defined) & (defined < self._ends[chunks])
        kept = (homes >= 0) & (defined < self._ends[homes]) & ~is_here
        columns = uses.starts[items[kept]], uses.ends[items[kept]], self._ids[homes[kept]]
        self._rows.append((chunks[kept], np.full(kept.sum(), _KINDS.index("term")), *columns))

    def columns(self) -> tuple[list[tuple[Link, ...]], list[tuple[str, ...]]]:
        count = len(self._ids)
        cites: list[tuple[str, ...]] = [()] * count
        if not self._rows:
            return [()] * count, cites
        chunks, kinds, starts, ends, targets = map(np.concatenate, zip(*self._rows, strict=True))
        rows, ends = self._order[chunks], np.minimum(ends, self._ends[chunks])
        order = np.lexsort((starts, rows))
        offsets = self._repaired.offsets(np.array([starts[order], ends[order] - 1])) + np.array([[0], [1]])
        fields = zip(
            map(_KINDS.__getitem__, kinds[order].tolist()), *offsets.tolist(), targets[order].tolist(), strict=True
        )
        every = tuple(map(tuple.__new__, repeat(Link), fields))
        links = [
            every[first:stop] for first, stop in pairwise(np.searchsorted(rows[order], np.arange(count + 1)).tolist())
        ]
        for row in set(rows[kinds == _KINDS.index("citation")].tolist()):
            cites[row] = tuple(dict.fromkeys([link.target for link in links[row] if link.kind == "citation"]))
        return links, cites
