"""Which opinion some text belongs to: the court's, or a judge's own."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence

from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Sheet
from lexchunk.layout.passage import Passage
from lexchunk.model.rows import Span
from lexchunk.text import prose

_OFFICE_NEAR_START = re.compile(r"J(?:udge|ustice|UDGE|USTICE|\.)")
_OTHER_STARTS = ("PER ", "Per ", "CONCURR", "Concurr", "DISSENT", "Dissent")
_NO_OPENING = ("Before", "BEFORE", "See ", "Present", "PRESENT", "Hon", "The Hon")


def find_parts(draft: Draft) -> None:
    marks = draft.declared.marks["part"]
    declared: dict[int, str | None] = dict.fromkeys(mark.end for mark in marks)
    declared |= {mark.start: mark.label for mark in marks}
    draft.parts = _parts_at(draft.passages, declared) or _guess_parts(draft)


def _parts_at(passages: Sequence[Passage], changes: Mapping[int, str | None]) -> dict[int, str | None]:
    """From the offsets at which the part changes to the passages at which it does."""
    return {bisect_left(passages, at, key=lambda passage: passage.start): changes[at] for at in sorted(changes)}


def _guess_parts(draft: Draft) -> dict[int, str | None]:
    passages, given = draft.passages, draft.source.opinion_part
    by_header = _parts_at(passages, _header_changes(draft.sheets, draft.caption_zones, draft.courts))
    parts: dict[int, str | None] = {0: given} if given else {}
    current, headed = given, False
    for index, passage in enumerate(passages):
        if index in by_header and not given:
            parts[index] = current = by_header[index]
            headed = current is not None
        opened = (
            passage.kind == "text"
            and may_open_part(passage.lines[0].text)
            and part_opened_by(passage.head, draft.courts)
        )
        if not opened or (headed and current == "syllabus"):
            continue
        part, outright = opened
        if given and part == "majority":
            continue
        is_new = part != current or (part != "majority" and not headed)
        if is_new and (outright or (current is None and _opens(passages, index))):
            parts[index] = current = part
    first = min(parts, default=None)
    if first is not None and parts[first] in ("dissent", "concurrence") and not by_header:
        # What a separate opinion follows is the court's.
        body = next((at for at in range(first) if passages[at].is_prose and len(passages[at].head) > 200), None)
        if body is not None and passages[first].start - passages[body].start > 1500:
            parts[body] = "majority"
    return parts


def _opens(passages: Sequence[Passage], index: int) -> bool:
    """A bare name above prose opens the opinion near the start; near the end it signs it."""
    early = passages[index].start - passages[0].start <= max(4000, (passages[-1].end - passages[0].start) // 2)
    in_panel = index > 0 and prose.ends_in_names(passages[index - 1].lines[-1].text)
    return early and not in_panel and any(passage.is_prose for passage in passages[index : index + 4])


def _header_changes(sheets: Sequence[Sheet], captions: Sequence[Span], courts: Courts) -> dict[int, str | None]:
    """Where the running header names another part, or a new caption starts one that it doesn't name."""
    changes: dict[int, str | None] = {}
    restarts = {bisect_right(sheets, zone.start_char, key=lambda sheet: sheet.start) - 1 for zone in captions}
    last = None
    for index, sheet in enumerate(sheets):
        heads = [prose.squeeze(line.text) for line in sheet.furniture]
        part = next((part for head in heads for pattern, part in courts.parts_in_heads if pattern.search(head)), None)
        if (part and part != last) or (index in restarts and (part or last or changes)):
            changes[sheet.start] = last = part
    return changes


def may_open_part(line: str) -> bool:
    """A quick look, which most lines fail."""
    if not ("J" in line and _OFFICE_NEAR_START.search(line, 0, 90)):
        return line.startswith(_OTHER_STARTS)
    return not line.startswith(_NO_OPENING)


def part_opened_by(head: str, courts: Courts) -> tuple[str, bool] | None:
    """The part that a passage opens, and whether it says so outright: a bare name may be a signature."""
    match = courts.opening and courts.opening.match(prose.squeeze(head[:400]))
    if not match:
        return None
    if stance := match["stance"] or match["heading"]:
        return _separate(stance), True
    if match["bare"] is not None and "," not in match[0] and not head[:3].isupper():
        return None
    return "majority", match["bare"] is None


def _separate(stance: str) -> str:
    """An opinion that dissents even in part must never pass for the holding or for agreement with it."""
    return "dissent" if "dissent" in stance.lower() else "concurrence"
