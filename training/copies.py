"""Makes copies of a labelled document in the other forms that documents arrive in, so that one label serves for all."""

from __future__ import annotations

import random
import subprocess
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from lexchunk.layout import odds
from lexchunk.layout.lines import Line
from lexchunk.layout.scorer.table import LineTable
from lexchunk.model.source import Mark, SourceDocument

_LONGEST_EXCERPT = 14
_BETWEEN = ("\n", "\n\n")


class Paragraph(NamedTuple):
    lines: list[Line]
    role: int

    @property
    def text(self) -> str:
        return " ".join(" ".join(line.text for line in self.lines).split())


def extracted(pdf: Path, keeps_layout: bool) -> SourceDocument:
    """As poppler's `pdftotext` gives it, which is how many corpora were made."""
    command = ["pdftotext", "-q", *["-layout"] * keeps_layout, pdf.absolute(), "-"]
    return SourceDocument(
        "copy", subprocess.run(command, check=True, capture_output=True).stdout.decode(errors="replace")
    )


def paragraphs_of(table: LineTable, roles: Sequence[int]) -> list[Paragraph]:
    """The passages, divided and joined as the labels say."""
    paragraphs: list[Paragraph] = []
    for first, last, role in zip(table.firsts, table.lasts, roles, strict=True):
        lines, above = table.lines[first : last + 1], paragraphs[-1].role if paragraphs else None
        is_rest = role == odds.BODY and above in (odds.BODY, odds.RUN_IN) and (table.place[first] or (lines[0].text[0].islower() and lines[0].text[1:2].isalpha() and paragraphs[-1].lines[-1].text[-1].isalpha()))  # fmt: skip
        if (role == odds.CONTINUED and above == odds.HEADING and len(paragraphs[-1].text) > 20) or is_rest:
            paragraphs[-1].lines.extend(lines)
        elif role not in (odds.FURNITURE, odds.NOTE):
            paragraphs.append(Paragraph(lines, role))
    return paragraphs


def unwrapped(paragraphs: Sequence[Paragraph], chance: random.Random) -> SourceDocument:
    """One line a paragraph, with no type and no pages, as text that was taken from a web page."""
    return SourceDocument("copy", chance.choice(_BETWEEN).join(paragraph.text for paragraph in paragraphs))


def excerpts(paragraphs: Sequence[Paragraph], count: int, chance: random.Random) -> Iterator[SourceDocument]:
    """A few paragraphs alone, as a record or a pasted clause is. Most start at a heading."""
    headings = [at for at, paragraph in enumerate(paragraphs) if paragraph.role in (odds.HEADING, odds.RUN_IN)]
    for _ in range(count if paragraphs else 0):
        first = chance.choice(headings if headings and chance.random() < 0.7 else range(len(paragraphs)))
        first = max(0, first - chance.choice((0, 0, 1, 2)))
        own = list(paragraphs[first : first + chance.randint(2, _LONGEST_EXCERPT)])
        while own and own[-1].role in (odds.HEADING, odds.CONTINUED):
            own.pop()
        yield unwrapped(own, chance)


def as_blocks(paragraphs: Sequence[Paragraph], original: SourceDocument) -> SourceDocument:
    """Typed paragraphs with no pages and no declared headings, as in most Word files."""
    emphasis = [mark for mark in original.marks if mark.kind == "emphasis"]
    starts = [mark.start for mark in emphasis]
    text, marks, looks = "", [], []
    for lines, _ in paragraphs:
        own = " ".join(line.text for line in lines)
        start, end, first = len(text), len(text) + len(own), lines[0]
        usual = max(groupby(lines, lambda line: line.look[2:6]), key=lambda run: len(list(run[1])))[0]
        plain = first.look._replace(start=start, end=end, box=None, column=0, ruled=False, continues=False, tag=None)
        looks.append(plain._replace(**dict(zip(plain._fields[2:6], usual, strict=True))))
        marks.append(Mark("paragraph", start, end))
        for mark in emphasis[bisect_left(starts, first.start) : bisect_left(starts, first.end)]:
            marks.append(
                mark._replace(start=mark.start - first.start + start, end=min(mark.end - first.start + start, end))
            )
        text += own + "\n\n"
    return SourceDocument("copy", text, marks=tuple(marks), looks=tuple(looks))
