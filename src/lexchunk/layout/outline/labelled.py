"""Finds the passages that start with a label, and weighs each label apart from the count."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from itertools import pairwise

from lexchunk.layout.labels import (
    CONTAINER,
    ITEM,
    ROMAN,
    SCHEDULE,
    SECTION,
    Label,
    may_start_label,
    read_label,
)
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.entries import Entry, Evidence
from lexchunk.layout.outline.quotations import OPENING_MARKS, introduces_quotation
from lexchunk.layout.outline.titles import read_title
from lexchunk.text import prose

_USUAL = 0.5
_DECLARED = 8.0
_BY_TITLE = {Evidence.WORDING: 1.5, Evidence.TYPE: 3.0, Evidence.DECLARED: _DECLARED}
_IN_MID_SENTENCE = -3.0
_BARE = -2.0
_ANOTHERS_SECTION = -3.0
"""An opinion's heading `Section 1983 Claims` names a section of a statute."""
_CITATION_GOES_ON = re.compile(r"[A-Z]\. ?[A-Z\d]|(?:Rep|Ct|Ed|Stat|Supp|App)\.|[,;.)]")
_HEADNOTE_MARKERS = re.compile(r"(?:\[\d+\]\s+){2,}|\[\d+\]\s+(?=¶)")
_MOST_CHAINED = 4
_LONGEST_CROSS_HEADING = 80


def find_labelled(body: Body, declared: Container[int]) -> list[Entry]:
    """`declared` holds the offsets of the labels that open a declared division."""
    entries: list[Entry] = []
    for index, text in [(at, text) for at, text in enumerate(body.first_lines) if may_start_label(text)]:
        first = 0 if text[0] not in OPENING_MARKS else len(text) - len(text.lstrip(OPENING_MARKS))
        if text[0] == "[" and (markers := _HEADNOTE_MARKERS.match(text)):
            first = markers.end()
        if read_label(text, first) and body.passages[index].kind != "row" and index not in body.set_out:
            entries += _entries(body, index, first, declared)
    return _without_lists_of_schedules(body, entries)


def _entries(body: Body, index: int, first: int, declared: Container[int]) -> Iterator[Entry]:
    head, passage, opens_quotation = body.head(index), body.passages[index], body.first_lines[index][0] in OPENING_MARKS
    above = body.last_lines[index - 1]
    after_lead_in, is_chained = prose.ends_lead_in(above), False
    for _ in range(_MOST_CHAINED):
        if not (found := read_label(head, first)):
            return
        (label, start), offset = found, body.offset(index, first)
        rest = head[start : start + 12]
        if (label.word or label.is_bare) and index not in body.headings and (rest[:1].islower() or rest[:1] == ","):
            return  # `Section 63 must be read`
        is_testimony = label.name == "A" and above[-1] == "?" and index not in body.headings
        if is_testimony or (is_chained and (label.is_bare or label.word)):
            return
        is_untitled = opens_quotation or index in body.judges
        title, first = (None, start) if is_untitled else read_title(body, index, head, label, first, start)
        if offset in declared:
            continue
        if passage.kind == "line" and not (title and title.words and label.readings[0].tier <= ROMAN):
            return
        entry = Entry(index, offset, label, title, indent=body.indent(passage.lines[0]), is_chained=is_chained)
        entry.opens_quotation, entry.in_quotation = opens_quotation, index in body.quoted
        if title:
            entry.prominence = body.prominence(index, title.words or title.printed)
        if not is_chained:
            entry.after_lead_in = after_lead_in
            entry.is_introduced = _is_introduced(body, index)
            entry.list_level = marks[0].level if (marks := body.labels.get(index)) else 0
        entry.strength = _strength(body, entry, label, rest, above)
        yield entry
        is_chained = True


def _is_introduced(body: Body, index: int) -> bool:
    """The quotation may start with a heading of its own."""
    for above in range(index - 1, max(-1, index - 3), -1):
        last = body.last_lines[above]
        if prose.ends_lead_in(last):
            return introduces_quotation(
                " ".join([line.text for line in body.passages[above].lines[-2:]]), body.may_report
            )
        if last[-1] == "." or len(last) > _LONGEST_CROSS_HEADING or read_label(body.first_lines[above]):
            break
    return False


def _strength(body: Body, entry: Entry, label: Label, rest: str, above: str) -> float:
    index, title = entry.passage, entry.title
    strength = _USUAL + (_BY_TITLE.get(title.evidence, 0) / (1 + title.runs_in) if title else 0)
    if entry.is_chained or (title and title.evidence == Evidence.DECLARED):
        return strength
    if index in body.labels:
        return strength + 2
    if body.passages[index].clause:
        return strength + 1
    if label.is_bare and not (title and not title.words):
        strength += _BARE
    if body.reports and label.word and label.readings[0].tier in (SECTION, CONTAINER):
        strength += _ANOTHERS_SECTION
    if not label.word and _CITATION_GOES_ON.match(rest):
        strength += _IN_MID_SENTENCE
    is_open = above[-1].isalpha() and body.passages[index - 1].kind == "text" and not prose.ends_list_item(above)
    if is_open and not (title and title.evidence >= Evidence.TYPE) and prose.ends_in_reference(above):
        is_item = label.readings[0].tier == ITEM and prose.last_word(above) in prose.DANGLING_WORDS
        strength += 0 if is_item else _IN_MID_SENTENCE  # a lead-in may end in `to` or `of`
    return strength


def _without_lists_of_schedules(body: Body, entries: list[Entry]) -> list[Entry]:
    """`Exhibit A` and `Exhibit B` with no text between them are a list, and the last would head all that follows."""
    schedules = [e for e in entries if e.label and e.label.readings[0].tier == SCHEDULE]
    listed = {entry for entry in schedules if not entry.is_heading and entry.passage not in body.headings}
    for one, other in pairwise(schedules):
        between = range(one.passage + 1, other.passage)
        if len(between) <= 2 and not any(body.passages[index].is_prose for index in between):
            is_near_front = 2 * other.start < len(body.text)
            listed.update([one, other] if is_near_front else [one] if not between else [])
    return [entry for entry in entries if entry not in listed] if listed else entries
