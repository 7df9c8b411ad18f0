"""The units of the outline that a document's markup declares."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from lexchunk.layout.labels import CONTAINER, ITEM, NUMBER, SECTION, TIERS, Label, Reading, read_label
from lexchunk.layout.outline.body import Body, as_title
from lexchunk.layout.outline.entries import Entry, Evidence, Node, Title
from lexchunk.layout.outline.titles import read_title
from lexchunk.model.source import Mark

UNREAD = Reading("", ITEM, ())
_PUNCTUATION = ' .:—–-()[]“”"‘’'


def find_divisions(body: Body, marks: Sequence[Mark]) -> list[Node]:
    """A division with neither a label nor a title is no section."""
    ends = body.ends
    marks = sorted(marks, key=lambda mark: (mark.start, -mark.end))
    nodes = []
    lasts: dict[str, Node] = {}
    for number, mark in enumerate(marks, 1):
        index = bisect_left(ends, mark.start + 1)
        if index == len(ends) or body.starts[index] >= mark.end or index in body.set_out:
            continue
        own_end = min(mark.end, marks[number].start) if number < len(marks) else mark.end
        entry = Entry(index, max(mark.start, body.starts[index]), division_end=mark.end)
        entry.division_kind = mark.label or ""
        if entry.start < own_end and body.passages[index].kind != "row":
            _read_front(body, entry, own_end)
        if entry.label or entry.title:
            if entry.title:
                entry.prominence = body.prominence(index, entry.title.words)
            nodes.append(node := _node(entry))
            last = lasts.get(node.style)
            if last and entry.label and last.value < node.value and entry.start >= last.entry.division_end:
                last.following, node.previous = node, last
            lasts[node.style] = node
    return nodes


def _read_front(body: Body, entry: Entry, own_end: int) -> None:
    """The label and the title come in either order, in one block or two, before any child."""
    index = entry.passage
    is_heading = index in body.headings
    if not _read_label(body, entry, index, own_end) and is_heading:
        words = as_title(body.head(index))
        below = index + 1 < len(body.passages) and body.starts[index + 1] < own_end
        if below and index + 1 in body.labels and index + 1 not in body.headings:
            _read_label(body, entry, index + 1, own_end)  # a marginal note stands above its section's number
        entry.title = Title(Evidence.DECLARED, words.rstrip("."), words, body.ends[index])
    elif not entry.label and (titles := body.titles.get(index)) and titles[0].start < own_end:
        words = as_title(body.text[titles[0].start : titles[0].end]).rstrip(_PUNCTUATION)
        entry.title = Title(Evidence.DECLARED, words, words, titles[0].end, titles[0].end < body.ends[index])


def _read_label(body: Body, entry: Entry, index: int, own_end: int) -> bool:
    head, first = body.head(index), body.position(index, entry.start)
    mark = next((mark for mark in body.labels.get(index, ()) if entry.start <= mark.start < own_end), None)
    found = read_label(head, first)
    if mark:
        first, stop = body.position(index, mark.start), body.position(index, mark.end)
        printed = " ".join(head[first:stop].split()).rstrip("—–- ")
        found = read_label(printed)
        label = found[0] if found and found[1] == len(printed) else _unusual_label(printed)
        found = (label, len(head) - len(head[stop:].lstrip(" \t.:—–-"))) if label else None
    if not found or (not mark and index not in body.headings):
        return False
    entry.label, entry.label_start = found[0], body.offset(index, first)
    title, _ = read_title(body, index, head, found[0], first, found[1])
    is_sure = title and (title.evidence >= Evidence.TYPE or (not title.words and found[0].word))
    if title and is_sure and title.end <= max(own_end, body.ends[index]) + 2:
        entry.title = title
    return True


def _unusual_label(printed: str) -> Label | None:
    """`§§ 5 to 9` or `(za)`. A bullet is none."""
    name = (
        printed.rpartition(" ")[2].strip(_PUNCTUATION) if printed.count(" ") < 2 else printed.strip(_PUNCTUATION + "§")
    )
    return Label(printed, name, "", ".", (UNREAD,)) if any(map(str.isalnum, name)) else None


def _node(entry: Entry) -> Node:
    kind, label = entry.division_kind, entry.label
    style, tier, value = label.readings[0] if label else (kind, CONTAINER, ())
    if label and not label.word and kind in TIERS and (TIERS[kind] <= CONTAINER or kind in ("section", "article")):
        style, tier = kind, TIERS[kind]
    elif label and not label.word and tier <= SECTION:
        tier = NUMBER if label.name[0].isdigit() else ITEM
    return Node(entry, style, tier, value)
