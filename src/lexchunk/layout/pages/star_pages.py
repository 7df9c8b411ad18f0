"""Star pages: the marks in a reporter's text where each printed page begins."""

from __future__ import annotations

import re

from lexchunk.model.rows import Page
from lexchunk.model.stages import Cut

_STAR = re.compile(r"\*(?<![*\w)]\*)(\d{1,4})(?![-–%\d]|\*(?!\*\*)|[.,]\d)\]?")
_PARALLEL = re.compile(r"(\*\*(?<![^\s\[]\*\*)\*?)(\d{1,4})(?:(\])|(?=\s)(?![^*\n]{0,200}\S\*\*))")
"""It is not Markdown's `**2 Repairs**`."""
_PIN_CITE = re.compile(r"(?:\bat|&|\*\d+(?:,| and| to|[-–]))\s*$|(?:WL|LEXIS)\s+\d+[\s,]*$|\d\s*[(x×=]\s*$")
_LONGEST_STAR_PAGE = 14_000


def star_pages(text: str) -> list[tuple[Cut, Page]]:
    """`*921` and `[*921]`; `at *3` cites one."""
    if "*" not in text:
        return []
    stars: list[tuple[Cut, Page]] = []
    matches = list(_STAR.finditer(text))
    last, has_second = None, any(match[1] == "2" for match in matches)
    for match in matches:
        start, end = match.span()
        bracketed = text[start - 1 : start] == "[" and match[0][-1] == "]"
        start, end = (start - 1, end) if bracketed else (start, match.end(1))
        number = int(match[1])
        follows = last is not None and number == last + 1
        if not bracketed and not (follows and number > 30):
            spaced = not text[start - 1 : start].strip() or follows
            if (
                not spaced
                or text[end : end + 1] in (")", ";", ",")
                or _PIN_CITE.search(text[max(0, start - 30) : start])
            ):
                continue
            if number < 30 and not follows and (last or number > 1 or not has_second):
                continue  # a lone small number is a pin cite without its "at", or arithmetic
        last = number
        stars.append((Cut(start, end, "star_page"), Page(start, None, match[1])))
    return _paging(stars, len(text))


def parallel_star_pages(text: str) -> list[Cut]:
    """`**426` and `[**12]` page a second reporter. They go too, if they count up, but the first one is cited."""
    if "*" not in text or "**" not in text:
        return []
    matches = [m for m in _PARALLEL.finditer(text) if not _PIN_CITE.search(text[max(0, m.start() - 30) : m.start()])]
    pages = {(len(match[1]), int(match[2])) for match in matches}
    return [
        Cut(match.start() - (bool(match[3]) and text.endswith("[", 0, match.start())), match.end(), "star_page")
        for match in matches
        if pages & {(len(match[1]), int(match[2]) + step) for step in (-1, 1)}
    ]


def _paging(stars: list[tuple[Cut, Page]], length: int) -> list[tuple[Cut, Page]]:
    """Star pages count up all through a text; `Commentaries *129` cites a book that has them."""
    if length < _LONGEST_STAR_PAGE // 2:
        return stars
    numbers = {int(page.label or 0) for _, page in stars}
    counting = [star for star in stars if numbers & {int(star[1].label or 0) + step for step in (-2, -1, 1, 2)}]
    return counting if len(counting) * _LONGEST_STAR_PAGE >= length else []
