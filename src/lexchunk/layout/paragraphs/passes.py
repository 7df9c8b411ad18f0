"""The passes that group lines into passages."""

from __future__ import annotations

from bisect import bisect_right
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
    draft.passages = divide_at_siblings(passages, draft.text, has_divisions=not draft.courts.decides)


def passages_of(pages: Sequence[Sequence[Line]], declared: Declared, style: Style) -> list[Passage]:
    if declared.has_blocks:
        return _declared_passages(declared, [line for page in pages for line in page])
    return find_passages(pages, style, declared.row_starts)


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
