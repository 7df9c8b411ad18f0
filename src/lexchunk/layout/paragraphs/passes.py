"""The passes that divide and group lines into passages."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lexchunk.layout import odds
from lexchunk.layout.declared import Declared
from lexchunk.layout.draft import Draft
from lexchunk.layout.labels import read_opening
from lexchunk.layout.lines import Line
from lexchunk.layout.paragraphs.clauses import follow_clauses
from lexchunk.layout.paragraphs.grouping import find_passages
from lexchunk.layout.paragraphs.siblings import divide_at_siblings
from lexchunk.layout.paragraphs.single_lines import divide
from lexchunk.layout.passage import Opening, Passage
from lexchunk.layout.run_in import NONE
from lexchunk.layout.style import Typesetting, measure_style
from lexchunk.model.source import Mark
from lexchunk.model.stages import Cut

_HASHES = re.compile(r"#{1,6}(?= +[^#\s])")
_LONGEST_HASHED = 400


def find_style(draft: Draft) -> None:
    if not draft.declared.has_blocks:
        draft.style = measure_style(draft.sheets, draft.source.looks)


def take_markdown_marks(draft: Draft) -> list[Cut]:
    """A record's text is often Markdown, though nothing says so. Its `#` lines are taken for declared headings."""
    cuts = []
    is_plain = not draft.declared.has_blocks and not draft.source.looks and "#" in draft.text
    for line in [line for sheet in draft.sheets for line in sheet.lines if line.text[0] == "#"] if is_plain else ():
        if (hashes := _HASHES.match(line.text)) and len(line.text) < _LONGEST_HASHED:
            cuts.append(line.drop_prefix(hashes.end(), "heading"))
            draft.declared.marks["heading"].append(Mark("heading", line.start, line.end, level=hashes.end()))
    return cuts


def divide_lines(draft: Draft) -> None:
    """Where a converter ran paragraphs into one line, each becomes a line of its own."""
    if draft.style.wrapped or draft.declared.has_blocks:
        return
    passages = follow_clauses([passage for sheet in draft.sheets for line in sheet.lines for passage in divide(line)])
    lines = [passage.lines[0] for passage in divide_at_siblings(passages, draft.text, not draft.courts.decides)]
    edges = np.searchsorted([line.start for line in lines], [sheet.start for sheet in draft.sheets]).tolist()
    for sheet, (first, stop) in zip(draft.sheets, pairwise([*edges, len(lines)]), strict=True):
        sheet.lines = lines[first:stop]


def group_passages(draft: Draft) -> list[Cut]:
    """Takes out the contents. A heading is one passage, whole, and no passage holds lines of two roles."""
    passages = passages_of([sheet.lines for sheet in draft.sheets], draft, draft.style)
    if draft.style.wrapped or draft.declared.has_blocks:
        passages = divide_at_siblings(passages, draft.text, has_divisions=not draft.courts.decides)
    cuts, draft.passages = [], []
    for passage, role, row, titled, runs_in in _by_role(passages, draft.odds) if passages else ():
        if role == odds.CONTENTS:
            cuts += [line.cut("contents") for line in passage.lines]
            draft.contents_ends.append(cuts[-1].end)
            continue
        draft.passages.append(passage)
        if row >= 0 or role not in (odds.HEADING, odds.CONTINUED):
            passage.role, passage.titled = odds.ROLES[role], titled * (row >= 0)
            passage.kind = "text" if role == odds.HEADING else passage.kind
        label, first, start, found = draft.odds.openings[row] if row >= 0 else (*read_opening(passage.head), NONE)
        if label or passage.titled >= odds.POSSIBLE:
            found = found if found.end and found.end < len(passage.head) else NONE
            passage.opening = Opening(row, label, first, start, found, runs_in)
    return cuts


def _by_role(passages: Sequence[Passage], scores: odds.LineOdds) -> Iterator[tuple[Passage, int, int, float, bool]]:
    """Divides the passages where the role changes, and joins the lines of a heading.

    With each comes its role, the stretch that it starts with or else -1, and that stretch's `titled` and `runs_in`.
    """
    lines = [line for passage in passages for line in passage.lines]
    starts = np.fromiter([line.start for line in lines], np.int64)
    owners = np.arange(len(passages)).repeat([len(passage.lines) for passage in passages])
    rows = scores.rows_at(starts)
    is_first, roles = _changes(rows) & (starts == scores.starts[rows]), scores.roles[rows]
    roles[(roles > odds.CONTENTS) | (roles == odds.RUN_IN) & ~is_first] = odds.BODY
    is_heading, is_run_in = roles == odds.HEADING, roles == odds.RUN_IN
    goes_on = (roles == odds.CONTINUED) | is_heading & ~is_first
    kinds = np.where(goes_on, odds.HEADING, np.where(is_run_in, odds.BODY, roles))
    firsts = ((_changes(owners) | is_heading | is_run_in) & ~goes_on | _changes(kinds)).nonzero()[0]
    regrouped = []
    for (first, stop), owner in zip(pairwise([*firsts.tolist(), len(lines)]), owners[firsts].tolist(), strict=True):
        old = passages[owner]
        is_whole = old.lines[0] is lines[first] and len(old.lines) == stop - first
        regrouped.append(old if is_whole else Passage(lines[first:stop], old.kind))
    own = rows[firsts]
    facts = roles[firsts], np.where(is_first[firsts], own, -1), scores.titled[own], scores.runs_in[own]
    return zip(regrouped, *(fact.tolist() for fact in facts), strict=True)


def _changes(values: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which values differ from the one before. The first does."""
    return np.concatenate([[True], values[1:] != values[:-1]])


def passages_of(pages: Sequence[Sequence[Line]], draft: Draft, style: Typesetting) -> list[Passage]:
    if draft.declared.has_blocks:
        return _declared_passages(draft.declared, [line for page in pages for line in page])
    return find_passages(pages, style, draft.declared.row_starts, draft.odds.firsts)


def _declared_passages(declared: Declared, lines: Sequence[Line]) -> list[Passage]:
    """One passage a declared block, and one for each line outside them."""
    blocks, last = declared.blocks, None
    passages: list[Passage] = []
    index = bisect_right(blocks, lines[0].start, key=lambda mark: mark.end) if lines else 0
    for line in lines:
        while index < len(blocks) and blocks[index].end <= line.start:
            index += 1
        block = blocks[index] if index < len(blocks) and blocks[index].start <= line.start else None
        if block and block is last:
            passages[-1].lines.append(line)
        else:
            passages.append(Passage([line], "row" if block and block.kind == "row" else "text"))
        last = block
    return passages
