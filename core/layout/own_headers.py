"""Running headers and stamps that ended up inside a line of text.

Only this document's own header goes, and only in a form that no citation or sentence has.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from lexchunk.layout import forms, prose
from lexchunk.layout.lines import LONG_LINE, Line, Sheet
from lexchunk.stages.records import Cut, OwnHeader

_PAGE = re.compile(r"(?:Page|PAGE) +\d+(?: +of +\d+)?")
_WHOLE_HEADER = re.compile(rf"No\. ?{forms.DOCKET} +[A-Z][^\n;()]{{1,70}}? v\. [A-Z][^\n;()\d]{{1,70}}? +Page +\d+")
_ANY_DOCUMENTS = {
    "filing_stamp": re.compile(
        r"""Case:?\ +\d[\w:-]{4,30}\ +(?:[A-Z]{2,4}\ +)?Doc(?:ument)?[:\ \#]+[\d-]+\ +
        (?: Filed:?\ [\d/]+\ +Page:?\ \d+\ of\ \d+ (?:\ +Page\ ?ID[\ \#:]+\d+)?
          | Page:\ \d+\ +Date\ Filed:\ [\d/]+ )""",
        re.VERBOSE,
    ),
    "running_footer": re.compile(r"Source: [A-Z][^\n]{2,80}?, [\w/ .()-]{1,20}, \d{1,2}/\d{1,2}/\d{4}"),
}
# A docket number after one of these words, or before one of those, is being cited.
_CITED_AFTER = prose.words("in of to and or as see at for with under from on by case appeal docket action cause is was")
_CITED_BEFORE = prose.words("is was are were and or has had in on at to for as we the that which with from by of")
_NEXT_WORD = re.compile(r" +(\S+)")
_WORD = re.compile(r"\S+(?=\s+\S)")
_DIGITS = re.compile(r"\d+")
_MOST_HEADERS = 8
_SHORTEST_HEADER = 8
_SHORTEST_OPENING = 18


def own_headers(sheets: Sequence[Sheet], text: str) -> tuple[OwnHeader, ...]:
    """From the lines that were furniture, and from any header so complete that it can be nothing else."""
    lines = [line.text for sheet in sheets for line in sheet.furniture]
    lines = [line for line in lines if "No" in line or "Page" in line or "PAGE" in line] + [
        match[0] for match in (_WHOLE_HEADER.finditer(text) if "Page " in text else ())
    ]
    headers: dict[str, OwnHeader] = {}
    for line in map(prose.squeeze, dict.fromkeys(lines)):
        page = _PAGE.search(line)
        if docket := forms.DOCKET_LINE.match(line):
            name = line[docket.end() : page.start() if page else None].rstrip("0123456789").split()
            if docket[0] not in headers:
                headers[docket[0]] = OwnHeader(docket[0], tuple(name or _case_name(sheets)), is_docket=True)
        elif page and len(opening := line[: page.start()].strip()) >= _SHORTEST_HEADER:
            headers[opening] = OwnHeader(opening.split()[0], tuple(opening.split()[1:]), is_docket=False)
    return tuple(headers.values())[:_MOST_HEADERS]


def _case_name(sheets: Sequence[Sheet]) -> list[str]:
    lines = (line.text for sheet in sheets[:4] for line in sheet.furniture)
    return next((line.split() for line in lines if forms.CASE_NAME.match(line)), [])


def headers_in_lines(text: str, headers: Iterable[OwnHeader]) -> Iterator[Cut]:
    for reason, pattern in _ANY_DOCUMENTS.items() if "/" in text else ():  # each has a date
        yield from (Cut(*match.span(), reason) for match in pattern.finditer(text))
    if "<" in text:
        yield from (Cut(*match.span(), "running_footer") for match in re.finditer("<PAGE>", text))
    for header in headers:
        yield from (Cut(start, end, "running_header") for start, end in occurrences(header, text))


def occurrences(header: OwnHeader, text: str) -> Iterator[tuple[int, int]]:
    start = text.find(header.opening)
    while start >= 0:
        end = start + len(header.opening)
        named, after_name = _read_words(header.rest, text, end)
        page = (gap := _NEXT_WORD.match(text, after_name)) and _PAGE.match(text, gap.start(1))
        if page and (header.is_docket or named == len(header.rest)):
            yield start, page.end()
        elif header.is_docket and named >= 3:
            yield start, after_name
        elif header.is_docket and _interrupts(text, start, end):
            yield start, end
        start = text.find(header.opening, end)


def _read_words(words: Sequence[str], text: str, position: int) -> tuple[int, int]:
    """How many of the words come next, and where they end."""
    for count, word in enumerate(words):
        match = _NEXT_WORD.match(text, position)
        if not match or match[1] != word:
            return count, position
        position = match.end()
    return len(words), position


def _interrupts(text: str, start: int, end: int) -> bool:
    """`supporting No. 31-4410 employees`: between two words of a sentence that has no place for a number."""
    before, after = text[max(0, start - 30) : start].rstrip(" ").rpartition(" ")[2], _NEXT_WORD.match(text, end)
    if not (after and after[1][0].islower() and before.isalpha() and before.islower()):
        return False
    return before not in _CITED_AFTER and after[1] not in _CITED_BEFORE


def take_shared_openings(sheets: Sequence[Sheet]) -> list[Cut]:
    """Where each page was run into one line, its header is the title that those lines all start with."""
    openings: dict[str, list[Line]] = defaultdict(list)
    for sheet in sheets:
        if sheet.lines and len(sheet.lines[0].text) > LONG_LINE:
            openings[_DIGITS.sub("0", sheet.lines[0].text[:40])[:_SHORTEST_OPENING]].append(sheet.lines[0])
    cuts = []
    for lines in openings.values():
        if len(lines) < max(4, len(sheets) // 5):
            continue
        words = [list(_WORD.finditer(line.text, 0, LONG_LINE)) for line in lines]
        shared = sum(1 for _ in takewhile(_are_alike, zip(*words, strict=False)))
        opening = lines[0].text[: words[0][shared - 1].end()] if shared >= 3 else ""
        if len(opening) >= _SHORTEST_OPENING and prose.is_title(opening) and not opening.endswith(","):
            ends = (own[shared - 1].end() for own in words)
            cuts += [line.drop_prefix(end, "running_header") for line, end in zip(lines, ends, strict=True)]
    return cuts


def take_shared_closings(sheets: Sequence[Sheet]) -> list[Cut]:
    """Likewise, a footer is the title that those lines end with, after a wide gap."""
    closings: dict[str, list[Line]] = defaultdict(list)
    for sheet in sheets:
        if sheet.lines and len(text := sheet.lines[-1].text) > LONG_LINE and "  " in text[-100:]:
            closings[text.rpartition("  ")[2]].append(sheet.lines[-1])
    cuts = []
    for closing, lines in closings.items():
        if len(lines) >= max(4, len(sheets) // 5) and len(closing) >= _SHORTEST_HEADER and prose.is_title(closing):
            for line in lines:
                cuts.append(Cut(line.end - len(closing), line.end, "running_footer"))
                line.text = line.text.removesuffix(closing).rstrip()
    return cuts


def _are_alike(words: Sequence[re.Match[str]]) -> bool:
    return len({"0" if word[0].strip("-").isdecimal() else word[0] for word in words}) == 1
