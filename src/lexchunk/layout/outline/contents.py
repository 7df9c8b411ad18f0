"""Finds tables of contents, whose entries look like headings, and makes them rows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from lexchunk.layout.outline.headings import CONTENTS_RANK, Heading
from lexchunk.layout.paragraphs.clauses import comes_after
from lexchunk.layout.passage import Passage
from lexchunk.text import prose

_TITLE = re.compile(r"(?i:table\s+of\s+(?:contents?|authorities)|contents|index)\b(?:\s+\(?[A-Za-z.]+\)?)?$")
_FEWEST_ENTRIES = 8
_LONGEST_ENTRY = 130


def drop_contents(found: dict[int, Heading], passages: Sequence[Passage]) -> None:
    for first, stop in _counts_without_text(passages):
        _make_rows(found, passages, first, stop)
    for index in [index for index, heading in found.items() if _TITLE.match(heading.title)]:
        if index in found:
            _drop_under_title(found, passages, index)


def _counts_without_text(passages: Sequence[Passage]) -> Iterator[tuple[int, int]]:
    """Runs of numbered clauses that are all title. The run ends where the count starts again."""
    run: list[int] = []
    for index, passage in enumerate(passages):
        if not run and not (passage.clause and len(passage.lines[0].text) <= _LONGEST_ENTRY):
            continue
        is_text = _is_text(passage)
        restarts = run and passage.clause and passage.clause <= (1, 1) and passages[run[-1]].clause > passage.clause
        if is_text or restarts:
            if is_text and run and comes_after(passages[run[-1]].clause, passage.clause):
                run.clear()  # the count goes on into the text, so these were clauses with little to say
            if len(run) >= _FEWEST_ENTRIES:
                yield run[0], run[-1] + 1
            run = []
        if passage.clause and not is_text:
            run.append(index)


def _is_text(passage: Passage) -> bool:
    head = passage.head
    return (len(head) > _LONGEST_ENTRY or head[-1] in ".;:") and passage.is_prose and not prose.is_title(head[:200])


def _drop_under_title(found: dict[int, Heading], passages: Sequence[Passage], index: int) -> None:
    """A table of contents lists headings, up to the first prose. Only those just above that prose are real."""
    found[index].sure = True
    end = next((at for at in range(index + 1, len(passages)) if _ends_contents(passages[at])), len(passages))
    real = end
    while real - 1 in found and end - real < 3 and real - 1 > index:
        real -= 1
    _make_rows(found, passages, index + 1, real)
    found[index].style, found[index].rank = "contents", CONTENTS_RANK


def _make_rows(found: dict[int, Heading], passages: Sequence[Passage], first: int, stop: int) -> None:
    stop += stop in found and not found[stop].lines  # the second line of the last entry
    for at in range(first, stop):
        found.pop(at, None)
        passages[at].kind = "row"


def _ends_contents(passage: Passage) -> bool:
    last = passage.lines[-1].text
    is_long_prose = passage.end - passage.start > 120 and passage.is_prose and not prose.is_title(passage.head)
    return is_long_prose and not last[-1].isdigit() and "....." not in last
