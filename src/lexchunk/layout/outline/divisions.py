"""The units of the outline that a document's markup declares."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from lexchunk.layout.labels import CONTAINER, ITEM, NUMBER, SECTION, TIERS, Label, Reading, read_label
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.entries import UNNUMBERED, Entry, Title
from lexchunk.layout.outline.titles import as_title, inner_run_in, run_in_title, whole_title
from lexchunk.layout.passage import offset_in, position_in
from lexchunk.layout.run_in import DECLARED, EMPHASIS
from lexchunk.model.source import Mark

_PUNCTUATION = ' .:—–-()[]“”"‘’'


def find_divisions(body: Body, marks: Sequence[Mark]) -> list[Entry]:
    """A division with neither a label nor a title is no section."""
    ends = body.ends
    marks = sorted(marks, key=lambda mark: (mark.start, -mark.end))
    entries = []
    for number, mark in enumerate(marks, 1):
        index = bisect_left(ends, mark.start + 1)
        if index == len(ends) or body.starts[index] >= mark.end or index in body.set_out:
            continue
        own_end = min(mark.end, marks[number].start) if number < len(marks) else mark.end
        entry = Entry(index, max(mark.start, body.starts[index]), division_end=mark.end, division_kind=mark.label or "")
        if entry.start < own_end and body.passages[index].kind != "row":
            _read_front(body, entry, own_end)
        if entry.title and (opening := body.passages[index].opening):
            entry.stretch = opening.stretch
        entries += [entry] * bool(entry.label or entry.title)
    return entries


def _read_front(body: Body, entry: Entry, own_end: int) -> None:
    """The label and the title come in either order, in one block or two, before any child."""
    index, below = entry.passage, entry.passage + 1
    has_below = below < len(body.passages) and body.starts[below] < own_end
    if found := _read_label(body, entry, index, own_end):
        first, start = found
        passage, opening = body.passages[index], body.passages[index].opening
        is_alone = start >= len(passage.head)
        if is_alone and has_below and below in body.headings:
            title = whole_title(body, below, 0, 0, 1)
            entry.set_title(title._replace(printed=f"{as_title(passage.head[first:])} {title.printed}"))
        elif index in body.headings or (is_alone and entry.label and entry.label.word):
            entry.set_title(whole_title(body, index, first, start, 1))
        elif (inner := inner_run_in(body, index, start)).sign == DECLARED:
            entry.set_title(run_in_title(body, index, first, start, inner, 1))
        elif opening and opening.start == start and opening.runs_in and opening.run_in.sign == EMPHASIS:
            entry.set_title(run_in_title(body, index, first, start, opening.run_in, passage.titled))
    elif index in body.headings:
        if has_below and below in body.labels and below not in body.headings:
            _read_label(body, entry, below, own_end)  # a marginal note stands above its section's number
        entry.set_title(whole_title(body, index, 0, 0, 1))
    elif (titles := body.titles.get(index)) and titles[0].start < own_end:
        words = as_title(body.text[titles[0].start : titles[0].end]).rstrip(_PUNCTUATION)
        entry.set_title(Title(words, words, titles[0].end, titles[0].end < body.ends[index], 1))


def _read_label(body: Body, entry: Entry, index: int, own_end: int) -> tuple[int, int] | None:
    """Gives the entry its label. Returns where in the head that starts, and where the text after it does."""
    head, lines = body.passages[index].head, body.passages[index].lines
    first = position_in(lines, entry.start)
    mark = next((mark for mark in body.labels.get(index, ()) if entry.start <= mark.start < own_end), None)
    found = read_label(head, first) if index in body.headings else None
    if mark:
        first, stop = position_in(lines, mark.start), position_in(lines, mark.end)
        printed = " ".join(head[first:stop].split()).rstrip("—–- ")
        found = read_label(printed)
        label = found[0] if found and found[1] == len(printed) else _unusual_label(printed)
        found = (label, len(head) - len(head[stop:].lstrip(" \t.:—–-"))) if label else None
    if not found:
        return None
    entry.label, entry.label_start = found[0], offset_in(lines, first)
    return first, found[1]


def _unusual_label(printed: str) -> Label | None:
    """`§§ 5 to 9` or `(za)`. A bullet is none."""
    name = (
        printed.rpartition(" ")[2].strip(_PUNCTUATION) if printed.count(" ") < 2 else printed.strip(_PUNCTUATION + "§")
    )
    return Label(printed, name, "", ".", (UNNUMBERED,)) if any(map(str.isalnum, name)) else None


def reading_of(entry: Entry) -> Reading:
    kind, label = entry.division_kind, entry.label
    style, tier, value = label.readings[0] if label else (kind, CONTAINER, ())
    if label and not label.word and kind in TIERS and (TIERS[kind] <= CONTAINER or kind in ("section", "article")):
        style, tier = kind, TIERS[kind]
    elif label and not label.word and tier <= SECTION:
        tier = NUMBER if label.name[0].isdigit() else ITEM
    return Reading(style, tier, value)
