"""The pass that finds which opinion some text belongs to: the court's, or a judge's own."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence

from lexchunk.layout.captions.openings import OpinionOpening, name_words, opening_of
from lexchunk.layout.captions.turns import Speech, parts_in_turn
from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Sheet
from lexchunk.layout.passage import Passage
from lexchunk.model.rows import Span
from lexchunk.text import prose

Parts = dict[int, str | None]
"""The part that starts at a passage, by the passage's index."""

_HEADNOTE = re.compile(
    r"(?i:syllabus(?: by the court)?|synopsis|catchwords|(?:\w+ )?headnotes?)\b(?:[\W\d]*$|:)|(?:Held|HELD)\b.{0,80}:"
)
_AFTER_HEADNOTE = re.compile(r"(?i:opinion|judgment|reasons for \w+)\W*$|(?:\[1\]|¶ ?1\b|1\.?) +[A-Z]")
_FIRST_PARAGRAPH = re.compile(r"(?:\[1\]|¶ ?1\.?|1\.?) +[A-Z]")
_STARTS_SPEECH = re.compile(r"\W{0,2}\d{1,3}\W|My Lords|I |We ")
_MOST_BARE_NAMES = 3
"""In a document of no known kind, a judge who is named more often is speaking at a hearing."""
_SPEAKS_APART = re.compile(r"\bI (?:respectfully |must |fully )?(?:dissent|concur|join|write separately)\b")
_SPEAKS = re.compile(r"(?<![A-Z][a-z]{3} )(?<![A-Z][a-z]{4} )\bI [a-z]")  # but not `Part I of`
_QUOTED = re.compile(r'["“][^"“”]*+["”]')
_I_DISSENT = re.compile(r"\bI\s+(?:(?:respectfully|must|therefore)\s+){0,2}dissent\.")
_OF_MAJORITY = re.compile(r"[Tt]he majority(?:['’]s| [a-z]+s\b| opinion)|dissent\.")
_LAST_PASSAGES = 4
_FIRST_WORDS = 600
_HEADNOTE_WITHIN = 30
_LEAST_OPINION = 1500
"""Less prose than this above a separate opinion is a notice or an order, and no opinion of the court."""


def find_parts(draft: Draft) -> None:
    """Also marks as a `line` each passage that only names an opinion's author, so that it is no heading."""
    marks = draft.declared.marks["part"]
    declared: Parts = dict.fromkeys(mark.end for mark in marks)
    declared |= {mark.start: mark.label for mark in marks}
    courts, given = draft.courts, draft.source.opinion_part
    openings = dict(_openings(draft.passages, courts))
    if declared:
        draft.parts = _parts_at(draft.passages, declared)
    elif not courts.openings or (courts.advisory and courts.advisory.search(draft.text, 0, 400)):
        draft.parts = {0: given} if given else {}
    else:
        by_header = _parts_at(draft.passages, _header_changes(draft.sheets, draft.caption_zones, courts))
        if by_header or given:
            draft.parts = _by_statement(draft, openings, by_header)
        else:
            found = _in_turn(draft, openings) if courts.in_turn else _by_statement(draft, openings, {})
            draft.parts = _without_unopened_dissent(draft, _with_lead(draft, found))
    for index, opening in openings.items():
        if not opening.runs_in:
            draft.passages[index].kind = "line"


def _parts_at(passages: Sequence[Passage], changes: Mapping[int, str | None]) -> Parts:
    """From the offsets at which the part changes to the passages at which it does."""
    return {bisect_left(passages, at, key=lambda passage: passage.start): changes[at] for at in sorted(changes)}


def _openings(passages: Sequence[Passage], courts: Courts) -> Iterator[tuple[int, OpinionOpening]]:
    if not courts.opening_hint:
        return
    hint = courts.opening_hint.search
    for index, passage in enumerate(passages):
        if passage.kind == "text" and hint(passage.lines[0].text, 0, 100):
            opening = opening_of(passage.head, courts)
            in_panel = index > 0 and prose.ends_in_names(passages[index - 1].lines[-1].text)
            if opening and opening.is_vote and not _judge_speaks(passages[index + 1 : index + 3], courts):
                continue
            if opening and not (opening.is_bare and in_panel):
                yield index, opening


def _judge_speaks(passages: Sequence[Passage], courts: Courts) -> bool:
    """Someone writes as `I`, before any other opinion opens."""
    for passage in passages:
        if opening_of(passage.head, courts):
            return False
        if _SPEAKS.search(_QUOTED.sub("", " ".join(line.text for line in passage.lines))):
            return True
    return False


def _by_statement(draft: Draft, openings: Mapping[int, OpinionOpening], by_header: Parts) -> Parts:
    """Every opinion but the court's says what it is, in its opening words or at the head of its pages."""
    passages, given = draft.passages, draft.source.opinion_part
    parts: Parts = {0: given} if given else {}
    current, headed = given, False
    for index in sorted({*by_header, *openings}):
        if index in by_header and not given:
            parts[index] = current = by_header[index]
            headed = current is not None
        opening = openings.get(index)
        if not opening or (headed and current == "syllabus"):
            continue
        part = "majority" if opening.is_bare else opening.part
        if given and part == "majority":
            continue
        is_new = part != current or (part != "majority" and not headed)
        if is_new and (not opening.is_bare or (current is None and _opens(passages, index))):
            parts[index] = current = part
    return parts


def _opens(passages: Sequence[Passage], index: int) -> bool:
    """A bare name above prose opens the opinion near the start; near the end it signs it."""
    early = passages[index].start - passages[0].start <= max(4000, (passages[-1].end - passages[0].start) // 2)
    return early and any(passage.is_prose for passage in passages[index : index + 4])


def _in_turn(draft: Draft, openings: Mapping[int, OpinionOpening]) -> Parts:
    passages = draft.passages
    if not draft.courts.decides and sum(opening.is_bare for opening in openings.values()) > _MOST_BARE_NAMES:
        openings = {index: opening for index, opening in openings.items() if not opening.is_bare}
    starts: list[int] = []
    merged = dict(openings)
    panel: frozenset[str] = frozenset()
    for index, opening in openings.items():
        last = merged[starts[-1]] if starts else None
        if last and index - 1 in openings and not openings[index - 1].runs_in and index - starts[-1] <= 2:
            # `The following are the reasons delivered by`, and then the name.
            merged[starts[-1]] = opening._replace(part=last.part or opening.part, judges=last.judges | opening.judges)
            continue
        is_first = not starts and _opens(passages, index)
        if opening.is_bare and not (opening.runs_in or is_first or _speech_follows(passages[index : index + 4])):
            continue
        # A judge who is quoted did not sit, and one whose name heads each page has begun already.
        if (
            last
            and opening.is_bare
            and opening.judges
            and (opening.judges <= last.judges or not opening.judges & panel)
        ):
            continue
        if not starts:
            if opening.is_bare and _is_numbered_above(passages, index):
                starts.append(first := _first_prose(passages, index) or 0)
                merged[first] = OpinionOpening(None, True, frozenset(), "")
            panel = name_words(draft.text[: min(passages[index].start, 6000)])
            if starts and not opening.judges & panel:
                starts.pop()
                continue
        starts.append(index)
    if not starts:
        return {}
    ends = [passages[index].start for index in starts[1:]] + [passages[-1].end]
    speeches = [
        Speech(merged[index], _first_words(draft.text, passages[index].start, end), end - passages[index].start)
        for index, end in zip(starts, ends, strict=True)
    ]
    front = prose.squeeze(draft.text[: passages[starts[0]].start])
    return dict(zip(starts, parts_in_turn(speeches, front), strict=True))


def _speech_follows(passages: Sequence[Passage]) -> bool:
    """A name with a colon or a dash opens a speech. Without one it may be a signature."""
    if passages[0].lines[-1].text[-1] in ":—–-":
        return len(passages) > 1
    return any(_STARTS_SPEECH.match(passage.lines[0].text) for passage in passages[1:])


def _is_numbered_above(passages: Sequence[Passage], index: int) -> bool:
    """Paragraphs 1 and 2 have gone by, so the first opinion had no name over it."""
    firsts = {passage.lines[0].text[:3].strip("[] .") for passage in passages[:index] if passage.is_prose}
    return {"1", "2"} <= firsts


def _first_words(text: str, start: int, end: int) -> str:
    return prose.squeeze(text[start : min(end, start + 2 * _FIRST_WORDS)])[:_FIRST_WORDS]


def _first_prose(passages: Sequence[Passage], stop: int) -> int | None:
    return next((at for at in range(stop) if passages[at].is_prose), None)


def _with_lead(draft: Draft, parts: Parts) -> Parts:
    """Add the headnote; and the court's opinion, if that opens with no name."""
    passages = draft.passages
    first = min(parts, default=len(passages))
    has_lead = "majority" in parts.values()
    heads = (passage.lines[0].text for passage in passages[: first if has_lead else min(first, _HEADNOTE_WITHIN)])
    headnote = next((at for at, head in enumerate(heads) if _HEADNOTE.match(head)), None)
    is_separate = parts.get(first) in ("dissent", "concurrence")
    if has_lead or (parts and not is_separate):
        start = None
    elif headnote is not None:
        start = next((at for at in range(headnote, first) if _AFTER_HEADNOTE.match(passages[at].lines[0].text)), None)
    elif not (is_separate or draft.courts.decides):
        start = None
    else:
        start = _body_start(draft, first)
    if start is not None and (not parts or passages[first].start - passages[start].start > _LEAST_OPINION):
        parts = {start: "majority"} | parts
    if headnote is not None and "majority" in parts.values():
        parts = {headnote: "syllabus"} | parts
    return parts


def _without_unopened_dissent(draft: Draft, parts: Parts) -> Parts:
    """The court never says `I dissent.` If its opinion seems to, a dissent began unseen, and must not pass for it.

    The part is unknown from where a judge first writes as `I`, or of `the majority`.
    """
    passages, text = draft.passages, draft.text
    last = max(parts, default=0)
    if parts.get(last) != "majority" or text.find("dissent.", passages[last].start) < 0:
        return parts
    own_words = [_QUOTED.sub("", text[passage.start : passage.end]) for passage in passages[last:]]
    # In the middle of a passage that is not near the end, the words may be quoted from the court below.
    if not any(map(_I_DISSENT.match, own_words)) and not any(map(_I_DISSENT.search, own_words[-_LAST_PASSAGES:])):
        return parts
    first = next(at for at, words in enumerate(own_words) if _SPEAKS.search(words) or _OF_MAJORITY.search(words))
    return parts | {last + first: None}


def _body_start(draft: Draft, stop: int) -> int | None:
    """The first passage under the caption, if prose follows that is not a judge's own: `I respectfully dissent.`"""
    passages = draft.passages
    under = draft.caption_zones[0].end_char if draft.caption_zones else 0
    start = bisect_left(passages, under, key=lambda passage: passage.start)
    # Where the paragraphs are numbered, prose above the first is catchwords or a reporter's summary.
    lead = passages[start : min(stop, start + _HEADNOTE_WITHIN)] if draft.courts.in_turn else ()
    numbered = next((at for at, passage in enumerate(lead, start) if _FIRST_PARAGRAPH.match(passage.head)), start)
    summary = [at for at in range(start, numbered) if passages[at].is_prose or passages[at].head[0].islower()]
    start = summary[-1] + 1 if summary else start
    first = next((passage for passage in passages[start:stop] if passage.is_prose), None)
    return start if first and not _SPEAKS_APART.search(first.head) else None


def _header_changes(sheets: Sequence[Sheet], captions: Sequence[Span], courts: Courts) -> Parts:
    """Where the running header names another part, or a new caption starts one that it doesn't name."""
    changes: Parts = {}
    if not courts.parts_in_heads:
        return changes
    restarts = {bisect_right(sheets, zone.start_char, key=lambda sheet: sheet.start) - 1 for zone in captions}
    last = None
    for index, sheet in enumerate(sheets):
        heads = [prose.squeeze(line.text) for line in sheet.furniture]
        part = next((part for head in heads for pattern, part in courts.parts_in_heads if pattern.search(head)), None)
        if (part and part != last) or (index in restarts and (part or last or changes)):
            changes[sheet.start] = last = part
    return changes
