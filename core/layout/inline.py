"""Furniture away from the edges of pages: star pages, watermarks, and headers that ended up inside a line."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from lexchunk.layout import forms, prose
from lexchunk.layout.lines import LONG_LINE, Line, Sheet
from lexchunk.records import Page
from lexchunk.stages.records import Cut, OwnHeader

_STAR = re.compile(r"\*(?<![*\w)]\*)(\d{1,4})(?![-–*%\d]|[.,]\d)\]?")
_PIN_CITE = re.compile(r"(?:\bat|&|\*\d+(?:,| and| to|[-–]))\s*$|(?:WL|LEXIS)\s+\d+[\s,]*$|\d\s*[(x×=]\s*$")
_INLINE_STAMP = OwnHeader(
    "Case",
    re.compile(
        r"""Case:?\ +\d[\w:-]{4,30}\ +(?:[A-Z]{2,4}\ +)?Doc(?:ument)?[:\ \#]+[\d-]+\ +
        (?: Filed:?\ [\d/]+\ +Page:?\ \d+\ of\ \d+ (?:\ +Page\ ?ID[\ \#:]+\d+)? | Page:\ \d+\ +Date\ Filed:\ [\d/]+ )""",
        re.VERBOSE,
    ),
)
_INLINE_SOURCE = OwnHeader(
    "Source: ", re.compile(r"Source: [A-Z][^\n]{2,80}?, [\w/ .()-]{1,20}, \d{1,2}/\d{1,2}/\d{4}")
)
_INLINE_PAGE = OwnHeader("<PAGE>", re.compile("<PAGE>"))
# A docket number after one of these words, or before one of those, is being cited.
_CITING_BEFORE = r"in|of|to|and|or|as|see|at|for|with|under|from|on|by|case|appeal|docket|action|petition|cause|is|was"
_CITING_AFTER = r"is|was|are|were|and|or|has|had|in|on|at|to|for|as|we|the|that|which|with|from|by|of"
_LONGEST_STAR_PAGE = 14_000
_MOST_HEADERS = 8
_SHORTEST_OPENING = 18
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"\S+(?=\s+\S)")


def star_pages(text: str) -> list[tuple[Cut, Page]]:
    """`*921` and `[*921]`, where a reporter's page begins; `at *3` cites one."""
    stars: list[tuple[Cut, Page]] = []
    last, has_second = None, "*2" in text
    for match in _STAR.finditer(text):
        start, end = match.span()
        bracketed = text[start - 1 : start] == "[" and match[0][-1] == "]"
        start, end = (start - 1, end) if bracketed else (start, match.end(1))
        number = int(match[1])
        follows = last is not None and number == last + 1
        if not bracketed and not (follows and number > 30):
            spaced = not text[start - 1 : start].strip() or follows
            if (
                not spaced
                or _PIN_CITE.search(text, max(0, start - 40), start)
                or text[end : end + 1] in (")", ";", ",")
            ):
                continue
            if number < 30 and not follows and (last or number > 1 or not has_second):
                continue  # a lone small number is a pin cite without its "at", or arithmetic
        last = number
        stars.append((Cut(start, end, "star_page"), Page(start, None, match[1])))
    return _paging(stars, len(text))


def _paging(stars: list[tuple[Cut, Page]], length: int) -> list[tuple[Cut, Page]]:
    """Star pages count up all through a text; `Commentaries *129` cites a book that has them."""
    if length < _LONGEST_STAR_PAGE // 2:
        return stars
    numbers = {int(page.label or 0) for _, page in stars}
    counting = [star for star in stars if numbers & {int(star[1].label or 0) + step for step in (-2, -1, 1, 2)}]
    return counting if len(counting) * _LONGEST_STAR_PAGE >= length else []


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
            cuts += [
                line.drop_prefix(own[shared - 1].end(), "running_header")
                for line, own in zip(lines, words, strict=True)
            ]
    return cuts


def _are_alike(words: Sequence[re.Match[str]]) -> bool:
    return len({word[0].strip("-") if not word[0].strip("-").isdecimal() else "0" for word in words}) == 1


def own_headers(sheets: Sequence[Sheet]) -> tuple[OwnHeader, ...]:
    """Patterns for this document's running headers that no citation or sentence would match."""
    texts = Counter(prose.squeeze(line.text) for sheet in sheets for line in sheet.furniture)
    headers: dict[str, OwnHeader] = {}
    names = [text for text in texts if forms.CASE_NAME.match(text)]
    for text in texts:
        if len(headers) == _MOST_HEADERS:
            break
        if docket := forms.DOCKET_LINE.match(text):
            if docket[0] not in headers:
                name = re.sub(r"\s*(?:Page )?\d+$", "", text[docket.end() :]).strip() or next(iter(names), "")
                headers[docket[0]] = OwnHeader(docket["docket"], _docket_pattern(docket[0], name))
        elif (page := re.search(r"(?:Page|PAGE) \d+(?: of \d+)?", text)) and len(text) - len(page[0]) >= 8:
            pattern = (
                _literal(text[: page.start()]) + r"(?:Page|PAGE) +\d+(?: +of +\d+)?" + _literal(text[page.end() :])
            )
            if pattern not in headers:
                headers[pattern] = OwnHeader(max(text.replace(page[0], " ").split(), key=len), re.compile(pattern))
    return tuple(headers.values())


def _literal(text: str) -> str:
    return re.escape(text).replace(r"\ ", " +")


def _docket_pattern(docket: str, name: str) -> re.Pattern[str]:
    """The docket number with the case name or a page number after it, or alone between two words of a sentence."""
    words = [re.escape(word) for word in name.split()[:16]]
    page = r" +Page +\d+(?: +of +\d+)?"
    forms_after = [page, rf"(?= +(?!(?:{_CITING_AFTER})\b)[a-z])(?P<bare>)"]
    if len(words) >= 3:
        shortened = "".join(f"(?: +{word}" for word in words[3:]) + ")?" * len(words[3:])
        forms_after.insert(0, rf" +{' +'.join(words[:3])}{shortened}(?![\w,])(?:{page})?")
    return re.compile(rf"{_literal(docket)}(?:{'|'.join(forms_after)})".replace("(?P<bare>)", _not_cited(docket)))


def _not_cited(docket: str) -> str:
    literal = re.escape(docket)
    return rf"(?<=[a-z] {literal})" + "".join(rf"(?<!\b(?i:{word}) {literal})" for word in _CITING_BEFORE.split("|"))


def headers_in_lines(text: str, headers: Sequence[OwnHeader]) -> Iterator[Cut]:
    reasons = [(_INLINE_STAMP, "filing_stamp"), (_INLINE_SOURCE, "running_footer"), (_INLINE_PAGE, "running_footer")]
    for header, reason in (*reasons, *((header, "running_header") for header in headers)):
        if header.word in text:
            yield from (Cut(*match.span(), reason) for match in header.pattern.finditer(text))


def lines_anywhere(sheets: Sequence[Sheet], text: str, patterns: Sequence[str]) -> Iterator[Cut]:
    """Whole lines that go wherever they stand: the user's patterns, and a watermark that is on most pages."""
    for pattern in forms.user_patterns(patterns):
        for sheet in sheets:
            yield from (line.cut("running_header") for line in sheet.lines if pattern.fullmatch(line.text))
    if len(sheets) > 1 and any(
        word in text
        for word in ("DRAFT", "D R A F T", "COPY", "CONFIDENTIAL", "UNOFFICIAL", "SAMPLE", "VOID", "SPECIMEN")
    ):
        marks = [[line for line in sheet.lines if forms.WATERMARK.match(line.text)] for sheet in sheets]
        if 3 * sum(map(bool, marks)) >= 2 * len(sheets):
            yield from (line.cut("watermark") for lines in marks for line in lines)
