"""Finds the furniture of pleading paper and transcripts, where the numbered lines show how far the body reaches."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter

from lexchunk.layout.lines import Line, Sheet
from lexchunk.layout.pages import forms
from lexchunk.layout.pages.margins import number_of
from lexchunk.model.stages import MarginLine
from lexchunk.text import prose

_SURELY_RUNNING = 3
_MOST_AT_AN_EDGE = 14
_LONGEST_FOOTER = 5
_FULL_PAGE = 25
_START = attrgetter("start")
_CENTRED = 20
"""A bare number that stands further left may be a footnote's label."""


def outside_numbered_lines(sheets: Sequence[Sheet], margins: Sequence[MarginLine]) -> list[tuple[int, Line]]:
    """The lines that are furniture, with their sheets' indexes."""
    numbers = [[number_of(line, margins) for line in sheet.lines] for sheet in sheets]
    return [
        *_recurring(sheets, numbers),
        *_heads_on_line_one(sheets, numbers),
        *_footers(sheets, numbers, margins),
        *_round_small_pages(sheets, numbers),
    ]


def _round_small_pages(sheets: Sequence[Sheet], numbers: Sequence[Sequence[int | None]]) -> Iterator[tuple[int, Line]]:
    """On a condensed transcript's sheet, the small pages' numbers, and whatever stands in the sheet's own margins."""
    shared = Counter(sheet.number for sheet in sheets)
    for index, (sheet, own) in enumerate(zip(sheets, numbers, strict=True)):
        for line, number in zip(sheet.lines, own, strict=True) if shared[sheet.number] > 1 else ():
            if number is None and (box := line.look.box) and (forms.is_in_margin(box) or forms.page_number(line.text)):
                yield index, line


def _recurring(sheets: Sequence[Sheet], numbers: Sequence[Sequence[int | None]]) -> Iterator[tuple[int, Line]]:
    """What recurs above the first number or below the last, even if it reads like a sentence."""
    candidates = []
    for index, (sheet, own) in enumerate(zip(sheets, numbers, strict=True)):
        if any(own) or len(own) <= _SURELY_RUNNING:
            unnumbered = [line for line, number in zip(sheet.lines, own, strict=True) if number is None]
            candidates += [(index, line, forms.wording(line.text)) for line in unnumbered[: 2 * _MOST_AT_AN_EDGE]]
    pages: dict[bytes, set[int]] = defaultdict(set)
    for index, _, key in candidates:
        pages[key].add(index)
    enough = min(_SURELY_RUNNING, max(2, len({index for index, _, _ in candidates})))
    running = {key for key, seen in pages.items() if key and len(seen) >= enough}
    commonest = sorted(running, key=lambda key: (-len(pages[key]), key))[:_MOST_AT_AN_EDGE]
    for index, line, key in candidates:
        if forms.page_number(line.text):
            is_furniture = line.indent > _CENTRED
        else:
            recurs = key in running or any(forms.are_alike(key, other) for other in commonest)
            is_furniture = recurs and not forms.NOTE_OR_ITEM.match(line.text)
        if is_furniture:
            yield index, line


def _heads_on_line_one(sheets: Sequence[Sheet], numbers: Sequence[Sequence[int | None]]) -> Iterator[tuple[int, Line]]:
    """Some reporters print the witness's name on line 1 of every page. `BY MR. X:` is there only by chance."""
    firsts: dict[bytes, list[tuple[int, Line]]] = defaultdict(list)
    for index, (sheet, own) in enumerate(zip(sheets, numbers, strict=True)):
        if 1 in own:
            line = sheet.lines[own.index(1)]
            firsts[forms.wording(line.text)].append((index, line))
    enough = max(_SURELY_RUNNING, sum(map(any, numbers)) // 3)
    for items in firsts.values():
        text = items[0][1].text
        is_said = ":" in text or text[-1] == "?" or (text[0] in "QA" and prose.ends_closed(text))
        if len(items) >= enough and prose.is_title(text) and not is_said:
            yield from items


def _footers(
    sheets: Sequence[Sheet], numbers: Sequence[Sequence[int | None]], margins: Sequence[MarginLine]
) -> Iterator[tuple[int, Line]]:
    """A title that stands apart under the last number needs no second page to show that it is a footer."""
    for index, (sheet, own) in enumerate(zip(sheets, numbers, strict=True)):
        last = max((at for at, number in enumerate(own) if number), default=None)
        below = sheet.lines[last + 1 :] if last is not None and sheet.number else []
        if not 0 < len(below) <= _LONGEST_FOOTER or not (below[0].gap or below[0].look.ruled):
            continue
        # A bill's numbers stop where its text does, and a table or a signature may follow.
        if (margins[bisect_right(margins, below[0].start, key=_START) - 2].number or 0) < _FULL_PAGE:
            continue
        text = " ".join(line.text for line in below)
        if (
            text[0].isupper()
            and prose.is_title(text)
            and not any(prose.ends_closed(line.text.rstrip("0123456789 ")) for line in below)
        ):
            yield from ((index, line) for line in below)
