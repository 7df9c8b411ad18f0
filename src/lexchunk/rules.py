"""Nothing lost, nothing invented, offsets exact, sections nested, links whole: checked on one document's rows."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from lexchunk.text.characters import HYPHENS, INVISIBLE, LIGATURES

Range = tuple[int, int]

_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_SEEN = re.compile(rf"[^\s{INVISIBLE}]")
_HYPHEN_AT_BREAK = re.compile(rf"[{HYPHENS}](?=[\s{INVISIBLE}]|$)")
_LIGATURE = re.compile(f"[{''.join(LIGATURES)}]")


class ChunkRow(NamedTuple):
    chunk_id: str
    text: str
    start_char: int
    end_char: int
    spans: Sequence[Range]
    section_id: str | None = None
    role: str = "body"
    links: Sequence[tuple[str, int, int, str]] | None = ()
    cites: Sequence[str] | None = ()


class RemovedRow(NamedTuple):
    start_char: int
    end_char: int
    text: str


class SectionRow(NamedTuple):
    start_char: int
    end_char: int
    section_id: str
    parent_id: str | None
    depth: int

    def holds(self, other: SectionRow | ChunkRow) -> bool:
        return self.start_char <= other.start_char and other.end_char <= self.end_char


def broken_rules(
    text: str, chunks: Sequence[ChunkRow], removed: Sequence[RemovedRow], sections: Sequence[SectionRow] = ()
) -> Iterator[str]:
    """A sentence for each breach."""
    for chunk in chunks:
        edges = [edge for span in chunk.spans for edge in span]
        if not edges or edges != sorted(edges) or edges[0] < 0 or edges[-1] > len(text):
            yield f"offsets: chunk {chunk.chunk_id} has spans that are missing, out of order or outside the text"
        elif (edges[0], edges[-1]) != (chunk.start_char, chunk.end_char):
            yield f"offsets: chunk {chunk.chunk_id} doesn't start and end where its spans do"
        elif not _is_text_of(chunk.text, " ".join(text[start:end] for start, end in chunk.spans)):
            yield f"invented: the text of chunk {chunk.chunk_id} is not that of its spans"
    for start, end, quoted in removed:
        if not 0 <= start <= end <= len(text) or text[start:end] != quoted:
            yield f"offsets: the removed text at {start}-{end} is not the document's"
    yield from _lost_or_doubled(text, chunks, removed)
    yield from _broken_outline(len(text), chunks, sections)
    yield from _broken_links(chunks, sections)


def _broken_links(chunks: Sequence[ChunkRow], sections: Sequence[SectionRow]) -> Iterator[str]:
    targets = {
        "section": {section.section_id for section in sections},
        "term": {chunk.chunk_id for chunk in chunks},
        "note": {chunk.chunk_id for chunk in chunks if chunk.role == "footnote"},
    }
    for chunk in chunks:
        for kind, start, end, target in chunk.links or ():
            first = 0 if kind == "note" else chunk.start_char  # A marker may be in the heading above the chunk.
            if not first <= start < end <= chunk.end_char:
                yield f"offsets: the {kind} link at {start}-{end} is not within chunk {chunk.chunk_id}"
            if kind != "citation" and target not in targets.get(kind, ()):
                yield f"links: the target of the {kind} link at {start}-{end} is not in the document"
        cited = dict.fromkeys(target for kind, _, _, target in chunk.links or () if kind == "citation")
        if list(cited) != list(chunk.cites or ()):
            yield f"links: the cites of chunk {chunk.chunk_id} are not the targets of its citation links"


def _broken_outline(length: int, chunks: Sequence[ChunkRow], sections: Sequence[SectionRow]) -> Iterator[str]:
    by_id: dict[str | None, SectionRow] = {None: SectionRow(0, length, "", None, -1)}  # The document is the root.
    children: dict[str | None, list[SectionRow]] = defaultdict(list)
    for section in sorted(sections, key=lambda section: section[:2]):
        if section.section_id in by_id:
            yield f"unique: section_id {section.section_id!r} is missing or occurs twice"
        by_id.setdefault(section.section_id, section)
        children[section.parent_id].append(section)
    for section in sections:
        if (parent := by_id.get(section.parent_id)) is None:
            yield f"sections: the parent of section {section.section_id} is not in the document"
        elif section.start_char >= section.end_char or not parent.holds(section):
            yield f"offsets: section {section.section_id} is empty, or reaches outside its parent or the text"
        elif section.depth != parent.depth + 1:
            yield f"sections: section {section.section_id} has depth {section.depth}, not {parent.depth + 1}"
    for siblings in children.values():
        for first, second in pairwise(siblings):
            if first.end_char > second.start_char:
                yield f"sections: section {first.section_id} overlaps section {second.section_id}"
    for chunk in chunks:
        if chunk.section_id not in by_id:
            yield f"sections: the section of chunk {chunk.chunk_id} is not in the document"
        elif chunk.role != "footnote" and sections:  # A note belongs to its marker's section, wherever it is printed.
            inner = children.get(chunk.section_id, [])
            before = bisect_right(inner, chunk.start_char, key=lambda section: section.start_char)
            if not by_id[chunk.section_id].holds(chunk) or (before and inner[before - 1].holds(chunk)):
                yield f"sections: chunk {chunk.chunk_id} doesn't name the innermost section that holds it"


def _lost_or_doubled(text: str, chunks: Sequence[ChunkRow], removed: Sequence[RemovedRow]) -> Iterator[str]:
    ranges = [(start, end, 0) for chunk in chunks for start, end in chunk.spans]
    ranges += [(start, end, 1) for start, end, _ in removed]
    reached = [0, 0]
    for start, end, kind in sorted([*ranges, (len(text), len(text), 0)]):
        if lost := _SEEN.search(text, max(reached), start):
            yield f"lost: {text[lost.start() : start][:60]!r} at {lost.start()} is in no chunk and not removed"
        if both := _SEEN.search(text, start, min(end, reached[1 - kind])):
            yield f"lost: the text at {both.start()} is both in a chunk and removed"
        reached[kind] = max(reached[kind], end)


def _is_text_of(text: str, source: str) -> bool:
    """Equal but for white space, invisible characters, ligatures, and hyphens dropped from before a break."""
    wanted = _bare(text)
    if wanted == _bare(source):
        return True
    # A dropped hyphen and a kept one can stand side by side, so every reading is followed.
    places = {0}
    for piece, hyphen in zip(_HYPHEN_AT_BREAK.split(source), [*_HYPHEN_AT_BREAK.findall(source), ""], strict=True):
        bare = _bare(piece)
        places = {place + len(bare) for place in places if wanted.startswith(bare, place)}
        places |= {place + 1 for place in places if hyphen and wanted.startswith(hyphen, place)}
    return len(wanted) in places


def _bare(text: str) -> str:
    text = _INVISIBLE.sub("", "".join(text.split()))
    return text if text.isascii() else _LIGATURE.sub(lambda match: LIGATURES[match[0]], text)
