"""Notes that are gathered at the end of a text, where no markup declares them.

Numbered paragraphs count up just as notes do, so a run of labels is taken only if the text above refers to it.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import NamedTuple

from lexchunk.layout.lines import Line, Sheet, is_rule
from lexchunk.layout.note import Note
from lexchunk.layout.notes.labels import CLAUSE, END_CHARACTERS, NoteLabel, continues_citation, read_end_label
from lexchunk.layout.notes.markers import SURE, last_marker
from lexchunk.layout.notes.references import Reference, match_references, references
from lexchunk.model.source import Mark
from lexchunk.model.stages import Cut
from lexchunk.text import prose

_TITLES = frozenset(
    spelling + colon
    for title in ("notes", "footnotes", "endnotes", "end notes")
    for spelling in (title.upper(), title.capitalize(), title.title())
    for colon in ("", ":")
)
_BINDS = re.compile(r" (?:shall|must|agrees) ")
_LONGEST_NOTE = 6000
_LONGEST_LAST_NOTE = 2500
_BETWEEN_RUNS = 800
"""The notes of an annex or a dissent count from 1 again, right under the others."""
_MOST_CANDIDATES = 4
_MOST_RUNS = 12
_MOST_REPEATS = 2
_FEWEST_BODY_LINES = 4
_LONGEST_PAGE = 4000
_MOST_TRIES = 2
"""The last line that starts with a number may be inside the last note."""
_LINE_COST = 10
"""Keeps the search short where lines are."""
_START = attrgetter("start")


class _LabelledLine(NamedTuple):
    position: int
    label: NoteLabel


def take_endnotes(
    sheets: Sequence[Sheet], text: str, marks: Sequence[Mark], is_scan: bool
) -> tuple[list[Note], list[Cut]]:
    """`marks` are the markers and labels that the reader saw raised. On a scan it sees only some of them."""
    raised = [mark for mark in marks if not mark.level]
    lines = list(chain.from_iterable(sheet.lines for sheet in sheets))
    for runs, stop in islice(_candidates(lines, text, marks), _MOST_CANDIDATES):
        found: list[Reference] | None = None
        for skipped in range(len(runs)):
            entries = [entry for run in runs[skipped:] for entry in run]
            first = entries[0].position
            is_titled = lines[first - 1].text in _TITLES
            if not first or not (is_titled or _may_be_notes(entries, lines, stop)):
                continue
            if found is None:
                end, form = lines[entries[-1].position].start, entries[-1].label.form
                found = sorted(
                    {*references(text, end, form, raised), *(references(text, end, form, ()) if is_scan else ())}
                )
            above = [reference for reference in found if reference.start < lines[first].start]
            markers = match_references([entry.label.name for entry in entries], above)
            if _are_cited(markers, above, is_titled or (is_scan and bool(raised))):
                if is_titled or not _lead_to_footnotes(markers, lines, first, sheets):
                    return _take(sheets, lines, entries, markers, stop)
            elif _follow_the_text(entries, lines):
                return _take(sheets, lines, entries, [None] * len(entries), stop)
    return [], []


def _candidates(
    lines: Sequence[Line], text: str, marks: Sequence[Mark]
) -> Iterator[tuple[list[list[_LabelledLine]], int]]:
    """Runs of labels that end the text, are raised, or stand under a title, and where the last note stops."""
    for entry in islice(_labelled(lines, len(lines) - 1, -1, _LONGEST_LAST_NOTE), _MOST_TRIES):
        if _is_footnote(entry, lines, text):
            break
        if runs := _runs_up_to(entry, lines):
            yield runs, len(lines)
            break
    if marks and marks[-1].level and lines:  # a certificate or an appendix may follow the notes
        position = max(0, bisect_right(lines, marks[-1].start, key=_START) - 1)
        for entry in _labelled(lines, position, -1, 1):
            if runs := _runs_up_to(entry, lines):
                yield runs, _paragraph_end(lines, position)
    for at in (at for ending in ("otes", "OTES") for at in _found(ending, text, len(text) // 2)):
        title = bisect_right(lines, at, key=_START) - 1
        if 0 <= title < len(lines) - 1 and lines[title].text in _TITLES:
            label = read_end_label(lines[title + 1].text)
            if label and label.number == 1:
                run = _count(_LabelledLine(title + 1, label), lines, 1)
                yield [run], _paragraph_end(lines, run[-1].position)


def _found(word: str, text: str, start: int) -> Iterator[int]:
    while (start := text.find(word, start + 1)) > 0:
        yield start


def _is_footnote(entry: _LabelledLine, lines: Sequence[Line], text: str) -> bool:
    """Its marker comes after the note before it. Most opinions end so, and this saves counting back through them."""
    label, start = entry.label, lines[entry.position].start
    if label.number < 2 or label.form not in ("", "."):
        return False
    strength, marker = last_marker(text, label.printed, max(0, start - _LONGEST_PAGE), 0, start)
    if marker is None or strength < SURE:
        return False
    between = _labelled(lines, entry.position - 1, -1, start - marker)
    return not any(other.label.number == label.number - 1 and lines[other.position].start > marker for other in between)


def _labelled(lines: Sequence[Line], position: int, step: int, reach: int) -> Iterator[_LabelledLine]:
    """The lines with a label from there on, upwards or downwards, within so many characters."""
    while 0 <= position < len(lines) and reach > 0:
        text = lines[position].text
        label = read_end_label(text) if text[0] in END_CHARACTERS else None
        if label and (label.form or not continues_citation(text[label.length :])):
            yield _LabelledLine(position, label)
        position, reach = position + step, reach - len(text) - _LINE_COST


def _count(entry: _LabelledLine, lines: Sequence[Line], step: int) -> list[_LabelledLine]:
    """The entry, and those of its form that count on from it in that direction."""
    run = [entry]
    while entry.label.number and (wanted := entry.label.number + step):
        nearby = _labelled(lines, entry.position + step, step, _LONGEST_NOTE)
        following = next((e for e in nearby if (e.label.number, e.label.form) == (wanted, entry.label.form)), None)
        if following is None:
            break
        run.append(entry := following)
    return run


def _runs_up_to(last: _LabelledLine, lines: Sequence[Line]) -> list[list[_LabelledLine]]:
    runs: list[list[_LabelledLine]] = []
    entry: _LabelledLine | None = last
    while entry and len(runs) < _MOST_RUNS:
        run = _count(entry, lines, -1)[::-1]
        if run[0].label.number > 1:
            break
        runs.insert(0, run)
        above = _labelled(lines, run[0].position - 1, -1, _BETWEEN_RUNS)
        entry = next((e for e in above if e.label.form == last.label.form or not e.label.number), None)
    return runs


def _paragraph_end(lines: Sequence[Line], first: int) -> int:
    for position in range(first + 1, len(lines)):
        above = lines[position - 1]
        is_short = position - 1 > first and above.right < 0.8 * lines[position - 2].right
        if prose.ends_closed(above.text) and (lines[position].gap or is_short or position - 1 == first):
            return position
    return len(lines)


def _may_be_notes(entries: Sequence[_LabelledLine], lines: Sequence[Line], stop: int) -> bool:
    """A list has a lead-in, and its items run on from one to the next. Bullets and clauses may end a text too."""
    ends = [lines[position - 1].text for position in [*(entry.position for entry in entries[1:]), stop]]
    if prose.ends_lead_in(lines[entries[0].position - 1].text) or 3 * sum(map(prose.ends_list_item, ends)) >= len(ends):
        return False
    if any(CLAUSE.match(line.text) for line in lines[entries[-1].position + 1 : stop]):
        return False
    if (size := lines[entries[0].position].look.size) and len(entries) > 1:
        larger = sum(line.look.size > size + 1 for line in lines[entries[0].position : entries[-1].position])
        if larger >= _FEWEST_BODY_LINES:  # the last page's footnotes, with its second column among them
            return False
    return any(entry.label.number or entry.label.form for entry in entries)


def _are_cited(markers: Sequence[Reference | None], above: Sequence[Reference], half_will_do: bool) -> bool:
    """Most notes have a marker, and most markers a note: `Issue (1)` is mentioned again and again."""
    found = [marker for marker in markers if marker]
    if half_will_do:
        return 2 * len(found) >= len(markers)
    sure = sum(marker.is_sure for marker in found)
    spare = len({other.name for other in above if other.is_sure} - {marker.name for marker in found})
    repeats = sum(other.is_sure for other in above) - sure
    is_all = 2 * spare <= len(markers) + 1 and repeats <= _MOST_REPEATS * len(markers)
    return 3 * len(found) >= 2 * len(markers) and 3 * sure >= len(markers) and is_all


def _follow_the_text(entries: Sequence[_LabelledLine], lines: Sequence[Line]) -> bool:
    """An export may drop the markers. Then notes are known by their title, or by a bare count that nothing else has."""
    first = entries[0].position
    above, own = lines[first - 1].text, lines[first:]
    if above in _TITLES:
        return above.rstrip(":").lower() != "notes"  # a table or a form has notes of another kind
    if entries[0].label.form or len(entries) != len(own) or 2 * len(own) > first or not prose.ends_closed(above):
        return False
    binding = sum(_BINDS.search(line.text) is not None for line in own)
    if not prose.ends_closed(own[0].text) or prose.is_title(own[0].text) or 3 * binding >= len(own):
        return False
    return not any(line.text[:2] in ("1 ", "2 ") and line.text[2:3].isupper() for line in lines[:first])


def _lead_to_footnotes(
    markers: Sequence[Reference | None], lines: Sequence[Line], first: int, sheets: Sequence[Sheet]
) -> bool:
    """The markers' notes are on their own pages, whether those are these lines or others."""
    found = [marker for marker in markers if marker]
    page = bisect_right(sheets, lines[first].start, key=_START) - 1
    if found[0].start >= sheets[page].start and any(sheet.lines for sheet in sheets[page + 1 :]):
        return True

    def has_footnote(marker: Reference) -> bool:
        below = _labelled(lines, bisect_right(lines, marker.start, key=_START), 1, _LONGEST_PAGE)
        labels = (entry.label for entry in below if entry.position < first and entry.label.name == marker.name)
        return any(label.form in ("", "i") or (label.form == "." and len(sheets) > 1) for label in labels)

    return has_footnote(found[0]) and has_footnote(found[-1])


def _take(
    sheets: Sequence[Sheet],
    lines: Sequence[Line],
    entries: Sequence[_LabelledLine],
    markers: Sequence[Reference | None],
    stop: int,
) -> tuple[list[Note], list[Cut]]:
    first, notes, cuts = entries[0].position, [], []
    if lines[first - 1].text in _TITLES:
        first -= 1
        cuts.append(lines[first].cut("heading"))
    for entry, end, marker in zip(entries, [*(entry.position for entry in entries[1:]), stop], markers, strict=True):
        cuts.append(lines[entry.position].drop_prefix(entry.label.length, "footnote_label"))
        own = [line for line in lines[entry.position : end] if line.text]
        cuts += [line.cut("rule") for line in own if is_rule(line.text)]
        if own := [line for line in own if not is_rule(line.text)]:
            pages = [list(page) for _, page in groupby(own, lambda line: bisect_right(sheets, line.start, key=_START))]
            notes.append(Note(entry.label.name, marker.start if marker else None, pages, is_endnote=True))
    taken = set(lines[first:stop])
    for sheet in sheets:
        sheet.lines = [line for line in sheet.lines if line not in taken]
    return notes, cuts
