"""Lists the places where a section may begin or end, and weighs each apart from the count."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from lexchunk.layout import odds
from lexchunk.layout.conventions.numbering import CLOSINGS
from lexchunk.layout.labels import (
    CODED,
    CONTAINER,
    ITEM,
    OPENING_MARKS,
    SCHEDULE,
    SECTION,
    TIERS,
    Label,
    read_label,
    with_look_alike,
)
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.entries import Entry, Title
from lexchunk.layout.outline.quotations import introduces_quotation
from lexchunk.layout.outline.titles import as_title, inner_run_in, run_in_title, whole_title
from lexchunk.layout.passage import Opening, offset_in
from lexchunk.layout.run_in import COLON, RunIn
from lexchunk.text import prose

_USUAL = 0.5
_FOR_HEADING, _FOR_RUN_IN = 4.0, 1.5
_DECLARED = 8.0
_IN_MID_SENTENCE = -3.0
_BARE = -2.0
_ANOTHERS_SECTION = -3.0
"""An opinion's heading `Section 1983 Claims` names a section of a statute."""
_OUTSIDE, _OUTSIDE_BODY = ("title", "front", "closing"), -3.0
_ENDING = 2.5
_CITATION_GOES_ON = re.compile(r"[A-Z]\. ?[A-Z\d]|(?:Rep|Ct|Ed|Stat|Supp|App)\.|[,;.)]")
_PROSE_ABOVE_PAGE_NUMBER = re.compile(r"\S+ +(?:[^\s|]+ ){15,}+ +\d{1,3}$")
"""A converter left the page's number at the end of a clause's line, where it looks like a cell."""
_INSTRUMENT = re.compile(r"T(?:his|HIS) +([A-Z][^(,]{2,70}?),? +(?:\(|is |dated )")
"""`This Amendment No. 1 is made…`"""
_RELIEF_TITLE = re.compile(r"(?i)conclusion|order|prayer|demand|(?<!for )relief|disposition|judgment$|decree|decision")
_LONGEST_COVER, _LONGEST_LEGEND = 30, 400
_MOST_CHAINED = 4
_LONGEST_CROSS_HEADING = 80


def find_entries(body: Body, divisions: Sequence[Entry]) -> list[Entry]:
    """With the divisions, in order."""
    declared = {entry.label_start for entry in divisions if entry.label}
    read = {at for entry in divisions if entry.title for at in body.title_passages(entry.passage, entry.title.end)}
    levels = {at: marks[0].level for at, marks in body.headings.items()}
    read.update([at + 1 for at in read if levels.get(at + 1) == levels.get(at, -1)])  # a subtitle
    entries = list(_endings(body))
    closings = {entry.passage for entry in entries if entry.title or entry.ends == "schedule"}
    for index, passage in enumerate(body.passages):
        if (opening := passage.opening) and index not in body.set_out and (opening.label or index not in closings):
            own = _entries(body, index, opening)
            entries += [e for e in own if e.start not in declared and (e.is_chained or index not in read)]
    entries = sorted([*divisions, *entries], key=lambda entry: (entry.start, not entry.ends))
    after_heading, last = False, None
    for entry in entries:
        entry.after_heading = after_heading
        entry.level = marks[0].level if entry.is_heading and (marks := body.headings.get(entry.passage)) else 0
        after_heading = not entry.label and (after_heading or entry.is_heading or bool(entry.ends))
        if entry.label:
            entry.label = last = with_look_alike(entry.label, last)
    return entries


def _endings(body: Body) -> Iterator[Entry]:
    """No section runs into another opinion, and few into signatures or a cover."""
    numbering, above, heading = body.numbering, "body", ""
    closings = numbering.closings + CLOSINGS
    initials = {words[0].upper() for words in closings}
    reliefs = (
        [at for at, text in enumerate(body.first_lines) if numbering.relief.match(text)] if numbering.relief else []
    )
    after_contents = {bisect_left(body.starts, end) for end in body.contents_ends}
    for index, (passage, text) in enumerate(zip(body.passages, body.first_lines, strict=True)):
        role, start = passage.role, body.starts[index]
        is_closing = text[0] in initials and text[:60].lower().startswith(closings)
        is_relief = reliefs == [index] and not _RELIEF_TITLE.search(heading)  # a prayer or an order with no heading
        if index in body.parts:
            yield Entry(index, start, ends="all", strength=2 * _DECLARED)
        elif index in after_contents:
            yield Entry(index, start, ends="part", strength=_ENDING)
        elif (
            text[0] == "T" and numbering.opening and numbering.opening.match(passage.head) and _is_bound_in(body, index)
        ):
            yield (entry := Entry(index, start, ends="all", strength=_DECLARED))
            if name := _INSTRUMENT.match(passage.head):
                entry.set_title(Title(words := as_title(name[1]), words, start, True, 0.9))
        elif (role != above and role in _OUTSIDE) or is_closing or is_relief:
            yield Entry(index, start, ends="schedule", strength=_ENDING)
        heading = text if role == "heading" else heading
        above = role


def _is_bound_in(body: Body, index: int) -> bool:
    """An instrument opens here, after the numbered provisions of another, and is not the form that an exhibit shows."""
    is_past_cover = False
    for passage in body.passages[max(0, index - _LONGEST_COVER) : index][::-1]:
        if passage.opening and (label := passage.opening.label) and label.readings[0].tier == SCHEDULE:
            return is_past_cover and "form of" not in passage.head.lower()
        is_past_cover = is_past_cover or (
            passage.role in ("body", "run_in") and passage.end - passage.start > _LONGEST_LEGEND
        )
    return any(passage.opening and passage.opening.label and passage.titled > 0.5 for passage in body.passages[:index])


def _entries(body: Body, index: int, opening: Opening) -> Iterator[Entry]:
    passage, (stretch, label, first, start, found, runs_in) = body.passages[index], opening
    if passage.kind == "line" or (passage.kind == "row" and not _PROSE_ABOVE_PAGE_NUMBER.match(passage.head)):
        return
    head, sureness = passage.head, passage.titled
    if label and " NO. " in label.printed:  # what follows `INTERROGATORY NO. 7:` is its text
        found = RunIn(COLON, start, start)
    entry = Entry(index, body.starts[index], indent=body.indent(passage.lines[0]))
    entry.opens_quotation = first > 0 and head[0] in OPENING_MARKS
    entry.in_quotation = index in body.quoted and not (sureness > 0.9 and (not label or start >= len(head)))
    if sureness >= odds.POSSIBLE and not entry.opens_quotation:
        entry.stretch = stretch
        if passage.role == "heading":
            entry.set_title(whole_title(body, index, first, start, sureness))
        elif runs_in and found.sign:
            entry.set_title(run_in_title(body, index, first, start, found, sureness))
        elif not label:  # nothing says where its title stops, so it can only end other sections
            entry.set_title(whole_title(body, index, first, start, min(sureness, 0.49))._replace(runs_in=runs_in))
    if label and _may_be_label(body, index, label, head[start : start + 1], entry):
        entry.label, entry.start = label, offset_in(passage.lines, first)
        _weigh(body, entry, label, head[start : start + 12])
        yield entry
        yield from _chained(body, entry, start if read_label(head, start) or not found.sign else found.end)
    elif entry.title and not (label and entry.has_title):
        yield entry


def _may_be_label(body: Body, index: int, label: Label, following: str, entry: Entry) -> bool:
    """`Section 63 must be read` is a sentence, and `A.` under a question is its answer."""
    if index in body.headings:
        return True
    is_answer = label.name == "A" and (body.last_lines[index - 1][-1] == "?" or body.first_lines[index - 1][:2] == "Q.")
    reads_on = (label.word or label.is_bare) and (following.islower() or following == ",")
    is_coded = label.readings[0].style == CODED and not label.name.replace(".", "", 1).isdecimal()  # or a date
    needs_title = is_coded or (label.readings[0].tier <= CONTAINER and not label.printed.isupper())
    above = body.passages[index - 1].opening if index else None
    if above and above.label and above.label.readings[0].tier == SCHEDULE and label.word == "section":
        return label.readings[0].value == (1,)  # any other names the section that gives effect to the schedule
    return entry.has_title or not (is_answer or reads_on or (needs_title and not entry.title))


def _chained(body: Body, outer: Entry, first: int) -> Iterator[Entry]:
    """The further labels of a line such as `(b)(1) The seller…`."""
    passage = body.passages[outer.passage]
    head = passage.head
    for _ in range(0 if outer.is_heading else _MOST_CHAINED):
        if not (found := read_label(head, first)) or found[0].is_bare or found[0].word:
            return
        label, start = found
        entry = Entry(outer.passage, offset_in(passage.lines, first), label, indent=outer.indent, strength=_USUAL)
        entry.is_chained, entry.opens_quotation, entry.in_quotation = True, outer.opens_quotation, outer.in_quotation
        if not outer.opens_quotation and (inner := inner_run_in(body, outer.passage, start)).sign:
            entry.set_title(run_in_title(body, outer.passage, first, start, inner, 0.9))
            start = inner.end
        yield entry
        first = start


def _weigh(body: Body, entry: Entry, label: Label, rest: str) -> None:
    index, title, tier = entry.passage, entry.title, label.readings[0].tier
    passage, above = body.passages[index], body.last_lines[index - 1]
    completes_sentence = label.name == "1" and rest[:1].islower() and above[-1].islower()
    entry.after_lead_in = completes_sentence or (above[-1] != "." and prose.ends_lead_in(above))
    entry.is_introduced = _is_introduced(body, index)
    entry.list_level = marks[0].level if (marks := body.labels.get(index)) else 0
    entry.strength = _USUAL + (title.sureness * (_FOR_RUN_IN if title.runs_in else _FOR_HEADING) if title else 0)
    if index in body.headings:
        entry.strength = _DECLARED
    elif marks:
        entry.strength += 2
    else:
        is_open = above[-1].isalpha() and not entry.is_heading and not prose.ends_list_item(above)
        is_item = tier == ITEM and prose.last_word(above) in prose.DANGLING_WORDS  # a lead-in may end in `to` or `of`
        is_cited = is_open and not is_item and prose.ends_in_reference(above)
        entry.strength += _IN_MID_SENTENCE * (is_cited or bool(not label.word and _CITATION_GOES_ON.match(rest)))
        entry.strength += _BARE * label.is_bare + _OUTSIDE_BODY * (passage.role in _OUTSIDE)
        entry.strength += _ANOTHERS_SECTION * (body.cites_paragraphs and label.word in TIERS and tier == SECTION)


def _is_introduced(body: Body, index: int) -> bool:
    """The quotation may start with a heading of its own."""
    for above in range(index - 1, max(-1, index - 3), -1):
        last = body.last_lines[above]
        if last[-1] == ".":
            break
        if prose.ends_lead_in(last):
            lead_in = " ".join([line.text for line in body.passages[above].lines[-2:]])
            return introduces_quotation(lead_in, body.numbering.sign != "§")
        if len(last) > _LONGEST_CROSS_HEADING or read_label(body.first_lines[above]):
            break
    return False
