"""The printed pages that a filing keeps in its HTML: a break in the style, with a footer before and a header after."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from lexchunk.model.source import Mark

_PAGE_NUMBER = re.compile(r"(?:page )?[-–— ]{0,3}((?:[A-Z]-)?\d{1,4}|[ivx]{1,6})[-–— ]{0,3}", re.IGNORECASE)
_NUMBERED_FOOTER = re.compile(r"(?P<words>.{3,100}?\s)(?P<number>\d{1,4})|(?P<first>\d{1,4})(?P<rest>\s.{3,100})")
_LINK_TO_CONTENTS = "Table of Contents"
_LONGEST_HEADER = 150
_MOST_HEADER_LINES = 4
# A line runs if it is in the same place on this many pages in a row.
_RUN = 3


def printed_pages(text: str, blocks: list[Mark], page_breaks: list[int]) -> Iterator[Mark]:
    starts = [block.start for block in blocks]
    indexes = sorted({bisect_left(starts, position) for position in page_breaks} - {0})
    if not indexes:
        return
    pages = [blocks[first:after] for first, after in pairwise(sorted({0, *indexes, len(blocks)}))]
    footers = _numbered_footers(text, [page[-1] for page in pages])
    is_numbered = False
    for page in pages:
        top, foot = page[0], page[-1]
        number = _PAGE_NUMBER.fullmatch(text, foot.start, foot.end) if foot.kind != "heading" else None
        label = number[1] if number else footers.get(foot)
        if label or is_numbered:
            yield Mark("page", top.start, top.start, label)
        if label:
            yield Mark("removed", foot.start, foot.end, "page_number" if number else "running_footer")
        is_numbered = bool(label)
    yield from (Mark("removed", block.start, block.end, "running_header") for block in _headers(text, pages))


def _numbered_footers(text: str, feet: Sequence[Mark]) -> dict[Mark, str]:
    """`Vale Inc. | Form 10-K | 12`: the same words on page after page, beside a number that counts."""

    def reading(index: int) -> tuple[str, int] | None:
        """The words, and how far the number is ahead of the page's place in the file."""
        match = _NUMBERED_FOOTER.fullmatch(text, feet[index].start, feet[index].end)
        return (match["words"] or match["rest"], int(match["number"] or match["first"]) - index) if match else None

    runs = ((key, list(run)) for key, run in groupby(range(len(feet)), reading))
    return {feet[index]: str(key[1] + index) for key, run in runs if key and len(run) >= _RUN for index in run}


def _headers(text: str, pages: Sequence[list[Mark]]) -> Iterator[Mark]:
    """The first of a run stays, since it may be the heading that the others repeat."""
    tops = [page[:_MOST_HEADER_LINES] for page in pages]

    def words(top: list[Mark]) -> str | None:
        is_line = top and top[0].kind != "row" and top[0].end - top[0].start <= _LONGEST_HEADER
        return text[top[0].start : top[0].end] if is_line else None

    yield from (top.pop(0) for top in tops[1:] if (words(top) or "") == _LINK_TO_CONTENTS)
    runs = [tops]
    while runs:
        for key, group in groupby(runs.pop(), words):
            if key and len(run := list(group)) >= _RUN:
                yield from [top.pop(0) for top in run][1:]
                runs.append(run)
