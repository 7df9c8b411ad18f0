"""Running headers and footers where a converter ran each page's lines together, or left no sign of some pages."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

from lexchunk.layout.lines import LONG_LINE, Line, Sheet
from lexchunk.layout.pages import forms
from lexchunk.model.stages import Cut
from lexchunk.text import prose

_WORD = re.compile(r"\S+(?=\s+\S)")
_LATER_WORD = re.compile(r"(?<=\s)\S+")
_DIGITS = re.compile(r"\d+")
_FEWEST_PAGES = 4
_SHORTEST_SET_APART = 8
_SHORTEST_OPENING = 18


def take_shared_openings(sheets: Sequence[Sheet]) -> list[Cut]:
    """Where each page was run into one line, its header is the title that those lines all start with."""
    openings: dict[str, list[Line]] = defaultdict(list)
    for sheet in sheets:
        if sheet.lines and len(sheet.lines[0].text) > LONG_LINE:
            openings[_DIGITS.sub("0", sheet.lines[0].text[:40])[:_SHORTEST_OPENING]].append(sheet.lines[0])
    cuts = []
    for lines in openings.values():
        if len(lines) < max(_FEWEST_PAGES, len(sheets) // 5):
            continue
        words = [list(_WORD.finditer(line.text, 0, LONG_LINE)) for line in lines]
        shared = sum(1 for _ in takewhile(_are_alike, zip(*words, strict=False)))
        opening = lines[0].text[: words[0][shared - 1].end()] if shared >= 3 else ""
        if len(opening) >= _SHORTEST_OPENING and prose.is_title(opening) and not opening.endswith(","):
            ends = (own[shared - 1].end() for own in words)
            cuts += [line.drop_prefix(end, "running_header") for line, end in zip(lines, ends, strict=True)]
    return cuts


def take_shared_closings(sheets: Sequence[Sheet]) -> list[Cut]:
    """Likewise, a footer is the title that those lines end with. A short one must come after a wide gap."""
    if not any(sheet.lines and len(sheet.lines[-1].text) > LONG_LINE for sheet in sheets):
        return []
    closings: dict[str, list[Sheet]] = defaultdict(list)
    for sheet in sheets:
        if sheet.lines and (text := sheet.lines[-1].text)[-1] not in ".,;:)" and len(text) > _SHORTEST_OPENING:
            _, gap, end = _DIGITS.sub("0", text[-100:]).rpartition("   ")
            closings[end if gap else end[-_SHORTEST_SET_APART:]].append(sheet)
    cuts = []
    for pages in closings.values():
        lines = [sheet.lines[-1] for sheet in pages]
        if len(lines) < max(_FEWEST_PAGES, len(sheets) // 5) or all(len(line.text) <= LONG_LINE for line in lines):
            continue
        words = [list(_LATER_WORD.finditer(line.text, max(0, len(line.text) - LONG_LINE)))[::-1] for line in lines]
        shared = [*takewhile(_are_alike, zip(*words, strict=False))][::-1]
        first = next((alike for alike in shared if _may_start_footer(alike[0][0])), None)
        if first is None or not prose.is_title(closing := lines[0].text[first[0].start() :]) or "By:" in closing:
            continue
        is_apart = all(word.string.endswith("  ", 0, word.start()) for word in first)
        if len(closing) >= (_SHORTEST_SET_APART if is_apart else _SHORTEST_OPENING):
            for sheet, line, word in zip(pages, lines, first, strict=True):
                cuts.append(Cut(line.start + word.start(), line.end, "running_footer"))
                sheet.label = sheet.label or forms.page_in_header(line.text[word.start() :])
                line.text = line.text[: word.start()].rstrip()
    return cuts


def take_stray_repeats(sheets: Sequence[Sheet]) -> list[Cut]:
    """Without form feeds some pages go unseen, and their copy of a proven header lies amid a sheet's lines."""
    proven = [line.text for sheet in sheets for line in sheet.furniture if len(line.text) >= _SHORTEST_OPENING]
    counts = Counter(map(forms.without_numbers, proven))
    endings = {text[-1] for text in proven if counts[forms.without_numbers(text)] >= _FEWEST_PAGES}
    cuts = []
    for sheet in sheets[1:] if endings else ():
        alike = (line for line in sheet.lines if line.text[-1] in endings and len(line.text) <= LONG_LINE)
        if strays := {line for line in alike if counts[forms.without_numbers(line.text)] >= _FEWEST_PAGES}:
            cuts += [line.cut("running_header") for line in strays]
            sheet.lines = [line for line in sheet.lines if line not in strays]
    return cuts


def _may_start_footer(word: str) -> bool:
    """Pages may also share the last words of a sentence."""
    return word[0].isupper() and word[-1] != "."


def _are_alike(words: Sequence[re.Match[str]]) -> bool:
    return len({"0" if word[0].strip("-").isdecimal() else word[0] for word in words}) == 1
