"""Makes copies of a labelled document in the other forms that documents arrive in, so that one label serves for all."""

from __future__ import annotations

import random
import subprocess
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from textwrap import fill, wrap
from typing import NamedTuple

from lexchunk.layout import odds
from lexchunk.layout.labels import read_opening
from lexchunk.layout.lines import Line
from lexchunk.layout.run_in import worded_run_in
from lexchunk.layout.scorer.table import LineTable
from lexchunk.model.source import Mark, SourceDocument, shifted
from lexchunk.text.prose import squeeze

_LONGEST_EXCERPT = 14
_SHORTEST_PROSE = 90
_PAGE = 3000


class Paragraph(NamedTuple):
    text: str
    role: int
    level: int = 0
    lines: Sequence[Line] = ()

    @property
    def is_prose(self) -> bool:
        is_plain = self.role == odds.BODY and len(self.text) > _SHORTEST_PROSE and not read_opening(self.text)[0]
        return is_plain and self.text[0].isupper() and self.text[-1] == "."


def extracted(pdf: Path, keeps_layout: bool) -> SourceDocument:
    """As poppler's `pdftotext` gives it, which is how many corpora were made."""
    command = ["pdftotext", "-q", *["-layout"] * keeps_layout, str(pdf.absolute()), "-"]
    text = subprocess.run(command, check=True, capture_output=True).stdout
    return SourceDocument("copy", text.decode(errors="replace"))


def paragraphs_of(table: LineTable, roles: Sequence[tuple[int, int]]) -> list[Paragraph]:
    """The passages, divided and joined as the labels say."""
    found: list[tuple[int, int, list[Line]]] = []
    for first, last, (role, level) in zip(table.firsts, table.lasts, roles, strict=True):
        lines, (above, _, before) = table.lines[first : last + 1], found[-1] if found else (None, 0, [])
        start = lines[0].text[:2]
        is_within = table.place[first] or (start.isalpha() and start.islower())
        is_rest = role == odds.BODY and above in (odds.BODY, odds.RUN_IN) and is_within
        if is_rest or (role == odds.CONTINUED and above == odds.HEADING and len(before[0].text) > 20):
            before += lines
        elif role != odds.NOTE:
            found.append((role, level, lines))
    return [Paragraph(squeeze(" ".join(line.text for line in own)), role, level, own) for role, level, own in found]


def plain(paragraphs: Sequence[Paragraph], chance: random.Random) -> SourceDocument:
    """With no type and no pages: mostly one line a paragraph, as text from a web page is, and else wrapped."""
    if chance.random() < 0.75:
        return SourceDocument("copy", chance.choice(("\n", "\n\n")).join(paragraph.text for paragraph in paragraphs))
    width, indent = chance.randint(60, 90), " " * chance.choice((0, 5))
    if chance.random() < 0.3:  # double-spaced, as older opinions are, so that only indents part the paragraphs
        lines = (line for own in paragraphs for line in wrap(own.text, width, initial_indent=" " * 10))
        return SourceDocument("copy", "\n\n".join(lines))
    blocks = (fill(own.text, width, initial_indent=indent * own.is_prose) for own in paragraphs)
    return SourceDocument("copy", "\n\n".join(blocks))


def run_together(paragraphs: Sequence[Paragraph], chance: random.Random) -> SourceDocument:
    """A page in each line, as some converters of securities filings leave it."""
    lines, gap = [""], " " * chance.choice((1, 1, 3))
    for paragraph in paragraphs:
        lines += [""] * (len(lines[-1]) > _PAGE * chance.random())
        lines[-1] += paragraph.text + gap
    return SourceDocument("copy", "\n\n".join(lines))


def disturbed(
    paragraphs: Sequence[Paragraph], stray: Callable[[], Paragraph | None], chance: random.Random
) -> list[Paragraph]:
    """With a few titles lost or run in, and a few stray lines, so that no line is judged by its company alone."""
    changed: list[Paragraph] = []
    for paragraph in paragraphs:
        (label, _, start), luck = read_opening(text := paragraph.text), chance.random()
        above = changed[-1] if changed else None
        if paragraph.role == odds.RUN_IN and label and (found := worded_run_in(text, start, True)).sign:
            if luck < 0.12 and len(text) - found.end > _SHORTEST_PROSE:
                paragraph = Paragraph(text[:start] + text[found.end :], odds.BODY)
            elif luck < 0.2:
                paragraph = paragraph._replace(
                    text=f"{text[: found.stop]}{chance.choice(('  ', '    '))[1:]}{text[found.end :]}"
                )
        elif paragraph.is_prose and above and above.role == odds.HEADING and luck < 0.1 and read_opening(above.text)[0]:
            paragraph = changed.pop()._replace(
                text=f"{above.text.rstrip('.')}{chance.choice(('. ', ' '))}{text}", role=odds.RUN_IN
            )
        elif paragraph.is_prose and above and above.role == odds.BODY and luck < 0.15 and (line := stray()):
            changed.append(line)
        changed.append(paragraph)
    return changed


def excerpts(paragraphs: Sequence[Paragraph], count: int, chance: random.Random) -> Iterator[list[Paragraph]]:
    """A few paragraphs alone, as a record or a pasted clause is. Most start at a heading."""
    headings = [at for at, paragraph in enumerate(paragraphs) if paragraph.role in (odds.HEADING, odds.RUN_IN)]
    titles = [at for at, paragraph in enumerate(paragraphs) if paragraph.role == odds.TITLE][:1]
    for _ in range(count if paragraphs else 0):
        first = chance.choice(chance.choice([headings or [0]] * 4 + [range(len(paragraphs))] * 2 + [titles or [0]]))
        first = max(0, first - chance.choice((0, 0, 1, 2)))
        own = list(paragraphs[first : first + chance.randint(1, chance.choice((5, _LONGEST_EXCERPT)))])
        while own and own[-1].role in (odds.HEADING, odds.CONTINUED):
            own.pop()
        yield own


def printed_excerpt(paragraphs: Sequence[Paragraph], original: SourceDocument) -> SourceDocument:
    """Those paragraphs as they were printed, and nothing else: a short PDF."""
    start, end = paragraphs[0].lines[0].start - paragraphs[0].lines[0].indent, paragraphs[-1].lines[-1].end
    looks = [
        look._replace(start=look.start - start, end=look.end - start)
        for look in original.looks
        if start <= look.start < end
    ]
    marks = shifted([mark for mark in original.marks if start <= mark.start and mark.end <= end], -start)
    return SourceDocument(
        "copy", original.text[start:end] + "\n\f" * original.has_boxes, marks=tuple(marks), looks=tuple(looks)
    )


def as_blocks(paragraphs: Sequence[Paragraph], original: SourceDocument) -> SourceDocument:
    """Typed paragraphs with no pages and no declared headings, as in most Word files."""
    emphasis = [mark for mark in original.marks if mark.kind == "emphasis"]
    starts = [mark.start for mark in emphasis]
    text, marks, looks = "", [], []
    for lines in (paragraph.lines for paragraph in paragraphs):
        own = " ".join(line.text for line in lines)
        start, end, first = len(text), len(text) + len(own), lines[0]
        size, bold, italic, underlined = Counter(line.look[2:6] for line in lines[::-1]).most_common(1)[0][0]
        look = first.look._replace(start=start, end=end, box=None, column=0, ruled=False, continues=False, tag=None)
        looks.append(look._replace(size=size, bold=bold, italic=italic, underlined=underlined))
        marks.append(Mark("paragraph", start, end))
        for mark in emphasis[bisect_left(starts, first.start) : bisect_left(starts, first.end)]:
            moved = start - first.start
            marks.append(mark._replace(start=mark.start + moved, end=min(mark.end + moved, end)))
        text += own + "\n\n"
    return SourceDocument("copy", text, marks=tuple(marks), looks=tuple(looks))
