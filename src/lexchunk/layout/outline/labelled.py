"""Finds the passages that start with a label, and weighs each label apart from the count."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from itertools import compress, count, pairwise

from lexchunk.layout.labels import (
    CODED,
    CONTAINER,
    DOTTED,
    ITEM,
    NUMBER,
    ROMAN,
    SCHEDULE,
    SECTION,
    TIERS,
    Label,
    Value,
    may_start_label,
    read_label,
)
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.entries import Entry, Evidence
from lexchunk.layout.outline.quotations import OPENING_MARKS, introduces_quotation
from lexchunk.layout.outline.rereading import (
    find_code_sections,
    mend_misread,
    part_headings_from_paragraphs,
    read_broken_number,
)
from lexchunk.layout.outline.series import find_series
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
_MARKERS = re.compile(r"(?:\[\d+\]\s+){2,}|\[\d+\]\s+(?=¶)|\d\d?\[(?=[\d(])")
"""Those of headnotes, and the `2[` that opens what an amendment put into an act."""
_PROSE_ABOVE_PAGE_NUMBER = re.compile(r"\S+ +(?:[^\s|]+ ){15,}+ +\d{1,3}$")
"""A converter left the page's number at the end of a clause's line, where it looks like a cell."""
_CELLS = re.compile(r"(?:[^.]{3,60}+\.\d\S*+ ){3}|\D{3,40}+(?:[\d,.%-]++ ++){4}")
"""A table that lost its grid: `2.4 Closing Date 3.1 Code 2.2(b) Company 9.3`, or `327 Dover 169 48 114 21`."""
STREET = re.compile(r"\d+ (?:[A-Z][\w.]* ){1,4}(?:Street|Avenue|Road|Lane|Drive|Boulevard|Suite)(?:$|,| \d)")
_COVER_AND_CONTENTS = 3000
_MOST_CHAINED = 4
_LONGEST_CROSS_HEADING = 80


def find_labelled(body: Body, declared: Container[int]) -> list[Entry]:
    """`declared` holds the offsets of the labels that open a declared division."""
    entries: list[Entry] = []
    series = find_series(body)
    last_dotted: Value = ()
    for index in sorted({*compress(count(), map(may_start_label, body.first_lines)), *series}):
        text = body.first_lines[index]
        first = 0 if text[0] not in OPENING_MARKS else len(text) - len(text.lstrip(OPENING_MARKS))
        if "[" in text[:3] and (markers := _MARKERS.match(text)):
            first = markers.end()
        named = series.get(index) or (read_broken_number(text, last_dotted) if last_dotted else None)
        if not (found := named or read_label(text, first)) or index in body.set_out:
            continue
        if body.passages[index].kind != "row" or _PROSE_ABOVE_PAGE_NUMBER.match(text):
            entries += _entries(body, index, first, named, declared)
            last_dotted = found[0].readings[0].value if found[0].readings[0].tier == DOTTED else last_dotted
    mend_misread(entries)
    if not body.reports:
        find_code_sections(entries)
    part_headings_from_paragraphs(entries)
    return _without_lists_of_schedules(body, entries)


def _entries(
    body: Body, index: int, first: int, named: tuple[Label, int] | None, declared: Container[int]
) -> Iterator[Entry]:
    head, passage, opens_quotation = body.head(index), body.passages[index], body.first_lines[index][0] in OPENING_MARKS
    above = body.last_lines[index - 1]
    after_lead_in, is_chained = above[-1] != "." and prose.ends_lead_in(above), False
    for _ in range(_MOST_CHAINED):
        if not (found := named if named and not first else read_label(head, first)):
            return
        (label, start), offset = found, body.offset(index, first)
        rest = head[start : start + 12]
        if (label.word or label.is_bare) and index not in body.headings and (rest[:1].islower() or rest[:1] == ","):
            return  # `Section 63 must be read`
        if label.is_bare and STREET.match(head):
            return
        if label.readings[0].tier in (NUMBER, DOTTED) and _CELLS.match(head, start) and prose.is_title(head):
            return
        is_answer = label.name == "A" and (above[-1] == "?" or body.first_lines[index - 1].startswith("Q."))
        is_testimony = is_answer and index not in body.headings
        if is_testimony or (is_chained and (label.is_bare or label.word)):
            return
        is_untitled = opens_quotation or index in body.judges
        title, first = (None, start) if is_untitled else read_title(body, index, head, label, first, start)
        if label.readings[0].style == CODED and (body.reports or not title or not title.words):
            return  # a range of pages, a date or a docket number
        if offset in declared:
            continue
        if passage.kind == "line" and not (title and title.words and label.readings[0].tier <= ROMAN):
            return
        entry = Entry(index, offset, label, title, indent=body.indent(passage.lines[0]), is_chained=is_chained)
        is_numeral = title is not None and not title.words and not label.word  # after a mark that nothing closed
        entry.opens_quotation, entry.in_quotation = opens_quotation, index in body.quoted and not is_numeral
        if title:
            entry.prominence = body.prominence(index, title.words or title.printed)
        if not is_chained:
            completes_sentence = label.name == "1" and rest[:1].islower() and above[-1].islower()
            entry.after_lead_in = after_lead_in or completes_sentence
            entry.is_introduced = _is_introduced(body, index)
            entry.list_level = marks[0].level if (marks := body.labels.get(index)) else 0
        entry.strength = _strength(body, entry, label, rest, above)
        yield entry
        if first == len(head):
            return
        is_chained = True


def _is_introduced(body: Body, index: int) -> bool:
    """The quotation may start with a heading of its own."""
    for above in range(index - 1, max(-1, index - 3), -1):
        last = body.last_lines[above]
        if last[-1] == ".":
            break
        if prose.ends_lead_in(last):
            return introduces_quotation(
                " ".join([line.text for line in body.passages[above].lines[-2:]]), body.may_report
            )
        if len(last) > _LONGEST_CROSS_HEADING or read_label(body.first_lines[above]):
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
    if body.reports and label.word in TIERS and label.readings[0].tier in (SECTION, CONTAINER):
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
    listed = {entry for entry in schedules if not _opens_schedule(body, entry)}
    for one, other in pairwise(schedules):
        between = range(one.passage + 1, other.passage)
        has_text = not one.is_heading and not prose.is_title(body.head(one.passage))
        if len(between) <= 2 and not has_text and not any(body.passages[index].is_prose for index in between):
            is_near_front = 2 * other.start < len(body.text)
            listed.update([one, other] if is_near_front else [one] if not between else [])
    front = max(len(body.text) / 10, min(len(body.text) / 5, _COVER_AND_CONTENTS))
    for at, entry in enumerate(schedules):  # the rest of a list in the contents
        if entry in listed or not entry.label:
            continue
        if entry.start > front or not entry.passage or entry.passage in body.headings:
            break
        may_be_first = _values(entry) <= (1,) or body.first_lines[entry.passage] == entry.label.printed
        if may_be_first and all(_values(later) != _values(entry) for later in schedules[at + 1 :]):
            break
        listed.add(entry)
    return [entry for entry in entries if entry not in listed] if listed else entries


def _values(entry: Entry) -> Value:
    assert entry.label is not None
    return min(reading.value for reading in entry.label.readings)


def _opens_schedule(body: Body, entry: Entry) -> bool:
    """It is no mention of one, and no page number such as `Exhibit A-7`."""
    assert entry.label is not None
    if entry.passage in body.headings:
        return True
    if entry.is_heading and entry.title:
        return bool(entry.title.words) or "-" not in entry.label.name
    return entry.label.printed.isupper() and not body.reports and entry.strength > 0
