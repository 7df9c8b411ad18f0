"""Which opinion some text belongs to: the court's, or a judge's own."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence

from lexchunk.layout.lines import Sheet
from lexchunk.layout.paragraphs.passages import Passage
from lexchunk.model.rows import Span
from lexchunk.text import prose

_NAME = r"(?:[A-Z][\w’'.-]*,?\ +(?:(?:de|van|von|and)\ +)?){1,7}?"
_KIND_OF_JUDGE = r"""(?i: senior | chief | circuit | district | presiding | associate | acting | special | magistrate
                         | bankruptcy | united\ states | u\.\ ?s\. )"""
_OFFICE = rf"(?: (?:{_KIND_OF_JUDGE}\ +){{0,4}} (?:Judge|Justice|JUDGE|JUSTICE)s? | (?:[CPAS]\.\ ?){{0,2}}JJ?\. )"
_TITLED = r"(?:(?:MR\.|Mr\.|THE|The)\ +)?(?:(?:CHIEF|Chief|PRESIDING|Presiding)\ +)?(?:JUSTICE|Justice|JUDGE|Judge)"
_STANCE = r"(?P<stance>(?i:(?:specially\ +)?(?:concurring|dissenting)\b[^.:]{0,160}))"
_JOINED = r"(?:\ *\(?(?:with\ +whom|joined\ +by)\b.{0,220}?[,)])?"
_OPENING = re.compile(
    rf"""(?: {_TITLED}(?:\ +{_NAME})??(?:\ *[A-Z][\w’'-]+)? | {_NAME}{_OFFICE} )
         (?: \ *[,.]?{_JOINED}\ *[(\[]?{_STANCE} (?:[.:]|$)
           | ,?\ +(?P<court>delivered|announced)\ +the\ +(?:opinion|judgment)\ +of\ +the\ +[Cc]ourt(?!,\ in\ which)
           | (?P<bare> (?<=J\.)(?:\ *[:—–-]|$) | (?<![sS])(?<!J\.)\d?\*?\ *[.:](?=\ |$|\d) ) )
      | (?P<curiam> PER\ +CURIAM | Per\ +[Cc]uriam ) \ *(?:[.:*\d]|$)
      | (?P<heading> (?:CONCURRING\ +(?:AND|&)\ +)?DISSENT(?:ING\ +OPINION)? | CONCURR(?:ENCE|ING\ +OPINION)
                   | (?:Dissenting|Concurring)\ +Opinion | CONCURRING\ IN\ PART(?:,|\ AND)\ DISSENTING\ IN\ PART
        ) (?:$|\ (?:BY|by)\ )
    """,
    re.VERBOSE,
)
_OFFICE_NEAR_START = re.compile(r"J(?:udge|ustice|UDGE|USTICE|\.)")
_OTHER_STARTS = ("PER ", "Per ", "CONCURR", "Concurr", "DISSENT", "Dissent")
_NO_OPENING = ("Before", "BEFORE", "See ", "Present", "PRESENT", "Hon", "The Hon")


def parts_at(passages: Sequence[Passage], changes: Mapping[int, str | None]) -> dict[int, str | None]:
    """From the offsets at which the part changes to the passages at which it does."""
    return {bisect_left(passages, at, key=lambda passage: passage.start): changes[at] for at in sorted(changes)}


def find_parts(
    passages: Sequence[Passage], sheets: Sequence[Sheet], captions: Sequence[Span], given: str | None
) -> dict[int, str | None]:
    """The passages at which a part starts. `given` is what the input says the document is."""
    by_header = parts_at(passages, _header_changes(sheets, captions))
    parts: dict[int, str | None] = {0: given} if given else {}
    current, headed = given, False
    for index, passage in enumerate(passages):
        if index in by_header and not given:
            parts[index] = current = by_header[index]
            headed = current is not None
        opened = passage.kind == "text" and may_open_part(passage.lines[0].text) and part_opened_by(passage.head)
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


def _header_changes(sheets: Sequence[Sheet], captions: Sequence[Span]) -> dict[int, str | None]:
    """Where the running header names another part, or a new caption starts one that it doesn't name."""
    changes: dict[int, str | None] = {}
    restarts = {bisect_right(sheets, zone.start_char, key=lambda sheet: sheet.start) - 1 for zone in captions}
    last = None
    for index, sheet in enumerate(sheets):
        part = _part_in_header(line.text for line in sheet.furniture)
        if (part and part != last) or (index in restarts and (part or last or changes)):
            changes[sheet.start] = last = part
    return changes


def may_open_part(line: str) -> bool:
    """A quick look, which most lines fail."""
    if not ("J" in line and _OFFICE_NEAR_START.search(line, 0, 90)):
        return line.startswith(_OTHER_STARTS)
    return not line.startswith(_NO_OPENING)


def part_opened_by(head: str) -> tuple[str, bool] | None:
    """The part that a passage opens, and whether it says so outright: a bare name may be a signature."""
    match = _OPENING.match(prose.squeeze(head[:400]))
    if not match:
        return None
    if stance := match["stance"] or match["heading"]:
        return _separate(stance), True
    if match["bare"] is not None and "," not in match[0] and not head[:3].isupper():
        return None
    return "majority", match["bare"] is None


def _part_in_header(lines: Iterable[str]) -> str | None:
    for text in map(prose.squeeze, lines):
        if text == "Syllabus":
            return "syllabus"
        if text in ("Opinion of the Court", "Per Curiam"):
            return "majority"
        if "J." in text and re.search(r"J\.\)? ?, \(?(?:concurring|dissenting)", text):
            return _separate(text)
    return None


def _separate(stance: str) -> str:
    """An opinion that dissents even in part must never pass for the holding or for agreement with it."""
    return "dissent" if "dissent" in stance.lower() else "concurrence"
