"""Finds the caption at the head of a court document, and clears it of all but the parties and counsel."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from lexchunk.layout import cases
from lexchunk.layout.captions.fields import ROLE, CaptionReader
from lexchunk.layout.captions.parts import may_open_part, part_opened_by
from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Line, blank_out, without
from lexchunk.model.rows import Span
from lexchunk.model.stages import Caption, Cut
from lexchunk.text import prose

# The brackets, colons or box-drawing glyphs that run down the middle of a caption, and rules that share a line.
_GUTTER = re.compile(
    r"""[-):§*|│>,}XxN_.]
    (?: (?<![_.]) (?<!\S.) (?: (?<=[):§]) | (?<!\S\s.) ) (?: $ | (?<![XxN])(?=\s\s) )    # one glyph, standing apart
      | (?<=_) _{7,} | (?<=\.) \.{7,} )""",
    re.VERBOSE,
)
_COUNSEL = re.compile(
    r"\bon (?:the |joint )?briefs?\b|\bargued(?: the cause)?,? for\b|\bpro se\.$|"
    r"[A-Z][\w.]+\)?,? for (?:the )?(?i:[a-z-]*(?:appell|petitioner|respondent|plaintiff|defendant|amic))[^.]*\.$"
)
_MOST_LINES = 90
_MOST_PROSE_ABOVE = 900


def take_captions(draft: Draft) -> list[Cut]:
    """The fields are those of the first caption. A slip opinion has a caption for every part."""
    caption, zones, cuts = None, [], []
    for index, sheet in enumerate(draft.sheets):
        if index and not (sheet.number and sheet.label in (None, "1") and _mentions_court(sheet.lines[:9])):
            continue
        top, stop = _zone(sheet.lines, draft.courts, first_page=index == 0)
        if top == stop:
            continue
        lines = sheet.lines[top:stop]
        for first_of_text in sheet.lines[stop : stop + 1]:
            first_of_text.gap += 2  # so that no passage runs from the caption into it
        zones.append(Span(sheet.lines[0].start, lines[-1].end))
        cuts += blank_out([sheet], list(_gutters(lines)))
        reader = CaptionReader([line for line in lines if line.text])
        taken = reader.taken
        if caption and caption.docket_number and reader.caption.docket_number == caption.docket_number:
            taken = dict.fromkeys((line for line in lines if line.text), "caption") | taken  # it says nothing new
        caption = caption or reader.caption
        cuts += [line.cut(reason) for line, reason in taken.items()]
        sheet.lines = without(sheet.lines, {line.start for line in taken})
    draft.caption, draft.caption_zones = caption or Caption(), zones
    return cuts


def _zone(lines: Sequence[Line], courts: Courts, first_page: bool) -> tuple[int, int]:
    """From the top, or from under a notice, down to where the prose begins."""
    at = next((at for at, line in enumerate(lines[: 45 if first_page else 9]) if cases.is_court(line.text)), None)
    if at is None and first_page:
        at = next((at for at, line in enumerate(lines[:4]) if cases.DOCKET_LINE.fullmatch(line.text)), None)
    if at is None or sum(len(line.text) for line in lines[:at] if _is_prose(line.text)) > _MOST_PROSE_ABOVE:
        return 0, 0
    top = at
    while top and not _is_prose(lines[top - 1].text) and not _ends_paragraph(lines[top - 1].text):
        top -= 1
    limit = min(len(lines), at + _MOST_LINES)
    # The parties' descriptions and the list of counsel may read like prose, so none is looked for above their end.
    names_end = max((end for end in range(at, limit) if _is_role(lines[end].text)), default=at)
    for stop in range(at + 1, limit):
        text = lines[stop].text
        if len(text) > 600 or _opens_opinion(lines, stop, courts):
            return top, stop
        if stop > names_end and _is_prose(text):
            names_end = _counsel_end(lines, stop, limit)
            if stop > names_end:
                return top, stop - _begins_above(lines[stop - 1], lines[stop])
    return top, limit


def _counsel_end(lines: Sequence[Line], index: int, limit: int) -> int:
    """If the sentence at this line says who appeared for a party, its last line."""
    for end in range(index, min(limit, index + 12)):
        if lines[end].text[-1] == "." and len(prose.last_word(lines[end].text)) > 4:
            return end if _COUNSEL.search(prose.squeeze(" ".join(line.text for line in lines[index : end + 1]))) else 0
    return 0


def _begins_above(above: Line, line: Line) -> bool:
    """The first line of a paragraph may be too full of names to pass for prose."""
    is_full = len(above.text) > 0.75 * len(line.text) and not prose.ends_closed(above.text)
    return line.gap <= 1 and is_full and any(map(str.islower, above.text.split()))


def _mentions_court(lines: Sequence[Line]) -> bool:
    return any(len(line.text) < 70 and ("COURT" in line.text or "Court" in line.text) for line in lines)


def _is_prose(text: str) -> bool:
    words = text.split()
    return len(words) >= 6 and 2 * sum(map(str.islower, words)) > len(words)


def _ends_paragraph(text: str) -> bool:
    return text[0].islower() or (text[-1] == "." and len(text) > 60)


def _is_role(text: str) -> bool:
    return len(text) < 45 and text[0].isupper() and len(text.split()) <= 3 and ROLE.fullmatch(text) is not None


def _opens_opinion(lines: Sequence[Line], index: int, courts: Courts) -> bool:
    if not may_open_part(lines[index].text):
        return False
    head = " ".join(line.text for line in lines[index : index + 4])
    opened = part_opened_by(head, courts) or part_opened_by(lines[index].text, courts)
    return opened is not None and not prose.ends_in_names(lines[index - 1].text)


def _gutters(lines: Sequence[Line]) -> Iterator[Cut]:
    for line in lines:
        for match in _GUTTER.finditer(line.text):
            yield Cut(line.start + match.start(), line.start + match.end(), "rule")
