"""The passes that group lines into passages."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from lexchunk.layout.declared import Declared
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Line
from lexchunk.layout.paragraphs.grouping import find_passages
from lexchunk.layout.paragraphs.siblings import divide_at_siblings
from lexchunk.layout.passage import Passage
from lexchunk.layout.style import Style, measure_style


def find_style(draft: Draft) -> None:
    if not draft.declared.has_blocks:
        draft.style = measure_style(draft.sheets, draft.source.looks)


def group_passages(draft: Draft) -> None:
    passages = passages_of([sheet.lines for sheet in draft.sheets], draft.declared, draft.style)
    for start, end in draft.caption_zones:
        first, stop = _divide_at(passages, start), _divide_at(passages, end)
        for passage in passages[first:stop]:
            passage.kind = "line"
    draft.passages = divide_at_siblings(passages, draft.text, has_divisions=not draft.courts.decides)


def _divide_at(passages: list[Passage], offset: int) -> int:
    """The index of the first passage from that offset on. One that runs over it is divided there.

    If that would cut a sentence that the page shows to run on, the whole passage counts as coming after.
    """
    index = bisect_left(passages, offset, key=lambda passage: passage.start)
    if index and next((line.look.continues for line in passages[index - 1].lines if line.start >= offset), False):
        return index - 1
    if index and (rest := passages[index - 1].cut_off(_line_at(passages[index - 1], offset))):
        passages.insert(index, rest)
    return index


def _line_at(passage: Passage, offset: int) -> int:
    return next((line.start for line in passage.lines if line.start >= offset), 0)


def passages_of(pages: Sequence[Sequence[Line]], declared: Declared, style: Style) -> list[Passage]:
    if declared.has_blocks:
        return _declared_passages(declared, [line for page in pages for line in page])
    return find_passages(pages, style, declared.row_starts)


def _declared_passages(declared: Declared, lines: Sequence[Line]) -> list[Passage]:
    """One passage a declared block, and one for each line outside them."""
    blocks = sorted(
        declared.marks["paragraph"] + declared.marks["row"] + declared.marks["heading"], key=lambda mark: mark.start
    )
    passages: list[Passage] = []
    index, last = 0, None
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
