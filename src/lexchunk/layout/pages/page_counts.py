"""Tells page numbers from other bare numbers, where there are no form feeds: they count up, a page apart."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lexchunk.layout.lines import Line, is_rule
from lexchunk.layout.pages import forms

PAGE_GAP = 4
"""This many blank lines in a row are where a converter saw a page end."""
_SHORTEST_PAGE = 150
_LONGEST_PAGE = 12_000
_DRESSED = r"(?:Page|PAGE) (\d{1,3})(?: of \d+)?|[-–] ?(\d{1,3}) ?[-–]|(\d{1,3})"
_TRAILING_NUMBER = re.compile(rf"(?<=\s)(?:{_DRESSED})$")
_INNER_NUMBER = re.compile(rf"  (?=[P\d–-])(?:{_DRESSED})(?=  )")
_LEADING_NUMBER = re.compile(r"[-–] ?(\d{1,3}) ?[-–](?: {3,}\d{1,4})?(?= |$)")
"""With the converter's own count beside it, if there is one."""
_BARE_LEADING_NUMBER = re.compile(r"(\d{1,3})(?= +(?:[a-z(]|\d+\.\d|ARTICLE))")
_WHOLE_LINE = re.compile(_DRESSED)


def ends_page(after: Line | None) -> bool:
    """What a converter puts between pages comes next."""
    return after is None or after.gap >= PAGE_GAP or is_rule(after.text) or forms.EDGAR.match(after.text) is not None


def counting_runs(numbers: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Given (offset, number) in order, the indexes of each run. One missing page doesn't end a run."""
    runs: list[list[int]] = []
    ending_in: dict[int, list[int]] = {}
    for index, (offset, number) in enumerate(numbers):
        for step in (1, 2):
            run = ending_in.get(number - step)
            if run and _SHORTEST_PAGE <= offset - numbers[run[-1]][0] <= step * _LONGEST_PAGE:
                del ending_in[number - step]
                break
        else:
            runs.append(run := [])
        run.append(index)
        rival = ending_in.get(number)
        if not rival or len(run) >= len(rival) or offset - numbers[rival[-1]][0] > _LONGEST_PAGE:
            ending_in[number] = run
    return runs


def free_page_numbers(lines: list[Line]) -> list[Line]:
    """Where a converter ran a page's lines together, give its page number a line of its own again."""
    found = list(_candidates(lines))
    numbers = [(line.start + match.start(), int(match[match.lastindex or 0])) for line, match in found]
    chosen: dict[Line, list[re.Match[str]]] = {}
    for index in sorted(index for run in counting_runs(numbers) if len(run) >= 3 for index in run):
        chosen.setdefault(found[index][0], []).append(found[index][1])
    if not chosen:
        return lines
    return [piece for line in lines for piece in (_split(line, chosen[line]) if line in chosen else (line,))]


def _candidates(lines: Sequence[Line]) -> Iterator[tuple[Line, re.Match[str]]]:
    for index, line in enumerate(lines):
        text = line.text
        if text[0] in "-–" and (match := _LEADING_NUMBER.match(text)):
            yield line, match
            if match.end() == len(text):
                continue
        if line.gap >= PAGE_GAP and (match := _BARE_LEADING_NUMBER.match(text)):
            yield line, match
        if len(text) > 300:
            yield from ((line, match) for match in _INNER_NUMBER.finditer(text))
        if text[-1] in "0123456789-–":
            match = _WHOLE_LINE.fullmatch(text) or _TRAILING_NUMBER.search(text, max(0, len(text) - 20))
            after_paragraph = match and len(text) > 300 and text[: match.start()].rstrip().endswith((".", ";"))
            after = lines[index + 1] if index + 1 < len(lines) else None
            if match and (after_paragraph or match[2] or not match.start() or ends_page(after)):
                yield line, match


def _split(line: Line, matches: Sequence[re.Match[str]]) -> list[Line]:
    edges = [0, *(edge for match in matches for edge in match.span()), len(line.text)]
    return [
        line.piece(end - len(text), end) for start, end in pairwise(edges) if (text := line.text[start:end].lstrip())
    ]
