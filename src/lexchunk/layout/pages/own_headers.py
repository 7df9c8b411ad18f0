"""Running headers and stamps that ended up inside a line of text.

Only this document's own header goes, and only in a form that no citation or sentence has.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from lexchunk.layout import cases
from lexchunk.layout.lines import Sheet
from lexchunk.model.stages import Cut, OwnHeader
from lexchunk.text import prose

_PAGE = re.compile(r"(?:Page|PAGE) +\d+(?: +of +\d+)?")
_WHOLE_HEADER = re.compile(rf"No\. ?{cases.DOCKET} +[A-Z][^\n;()]{{1,70}}? v\. [A-Z][^\n;()\d]{{1,70}}? +Page +\d+")
_ANY_DOCUMENTS = {
    "filing_stamp": re.compile(
        r"""Case:?\ +\d[\w:-]{4,30}\ +(?:[A-Z]{2,4}\ +)?Doc(?:ument)?[:\ \#]+[\d-]+\ +
        (?: Filed:?\ [\d/]+\ +Page:?\ \d+\ of\ \d+ (?:\ +Page\ ?ID[\ \#:]+\d+)?
          | Page:\ \d+\ +Date\ Filed:\ [\d/]+ )""",
        re.VERBOSE,
    ),
    "running_footer": re.compile(r"Source: [A-Z][^\n]{2,80}?, [\w/ .()-]{1,20}, \d{1,2}/\d{1,2}/\d{4}"),
}
_DATE = re.compile(r"/(?<=\d/)\d\d?/\d")
"""Each of those has one, and this search is far quicker."""
# A docket number after one of these words, or before one of those, is being cited.
_CITED_AFTER = prose.words("in of to and or as see at for with under from on by case appeal docket action cause is was")
_CITED_BEFORE = prose.words("is was are were and or has had in on at to for as we the that which with from by of")
_NEXT_WORD = re.compile(r" +(\S+)")
_MOST_HEADERS = 8
_SHORTEST_HEADER = 8


def own_headers(sheets: Sequence[Sheet], text: str) -> tuple[OwnHeader, ...]:
    """From the lines that were furniture, and from any header so complete that it can be nothing else."""
    lines = [line.text for sheet in sheets for line in sheet.furniture]
    lines = [line for line in lines if "No" in line or "Page" in line or "PAGE" in line] + _WHOLE_HEADER.findall(text)
    headers: dict[str, OwnHeader] = {}
    for line in map(prose.squeeze, dict.fromkeys(lines)):
        page = _PAGE.search(line)
        if docket := cases.DOCKET_LINE.match(line):
            name = line[docket.end() : page.start() if page else None].rstrip("0123456789").split()
            if docket[0] not in headers:
                headers[docket[0]] = OwnHeader(docket[0], tuple(name or _case_name(sheets)), is_docket=True)
        elif page and len(opening := line[: page.start()].strip()) >= _SHORTEST_HEADER:
            headers[opening] = OwnHeader(opening.split()[0], tuple(opening.split()[1:]), is_docket=False)
    return tuple(headers.values())[:_MOST_HEADERS]


def _case_name(sheets: Sequence[Sheet]) -> list[str]:
    lines = (line.text for sheet in sheets[:4] for line in sheet.furniture)
    return next((line.split() for line in lines if cases.CASE_NAME.match(line)), [])


def headers_in_lines(text: str, headers: Iterable[OwnHeader]) -> Iterator[Cut]:
    for reason, pattern in _ANY_DOCUMENTS.items() if _DATE.search(text) else ():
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
