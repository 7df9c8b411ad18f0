"""The index that reporters append to a transcript: every word, with the pages and lines that it is on."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from lexchunk.layout.lines import Line, Sheet
from lexchunk.layout.pages.margins import number_of
from lexchunk.model.stages import Cut, MarginLine
from lexchunk.text import prose

_REFERENCE = re.compile(r"(?<![\d:/])\d{1,4}[:/](?:[12]\d|[1-9])(?![\d:/])")
"""`24:1` or `24/1`"""
_FEWEST_REFERENCES = 20
_WORDS_A_REFERENCE = 3
"""A list of exhibits, or a brief that cites testimony, has many more words than this for each reference."""


def strip_word_index(sheets: Sequence[Sheet], margins: Sequence[MarginLine]) -> list[Cut]:
    cuts: list[Cut] = []
    fewest = _FEWEST_REFERENCES
    for sheet in sheets:
        kept: list[Line] = []
        for is_unnumbered, group in groupby(sheet.lines, lambda line: number_of(line, margins) is None):
            lines = list(group)
            first = _index_start(lines, fewest, whole_page=sheet.number is not None) if is_unnumbered else len(lines)
            kept += lines[:first]
            cuts += [line.cut("index") for line in lines[first:]]
        fewest = 1 if len(kept) < len(sheet.lines) else _FEWEST_REFERENCES  # its last page may be nearly empty
        sheet.lines = kept
    return cuts


def _index_start(lines: Sequence[Line], fewest: int, whole_page: bool) -> int:
    """Where the index starts, if it runs from there to the last of the lines."""
    references = words = best = 0
    start = len(lines)
    for index in reversed(range(len(lines))):
        text = lines[index].text
        references, words = references + len(_REFERENCE.findall(text)), words + len(text.split())
        if references >= fewest and (margin := (1 + _WORDS_A_REFERENCE) * references - words) >= best:
            best, start = margin, index
    is_page = whole_page and start < len(lines) and (1 + _WORDS_A_REFERENCE) * references >= words
    return (
        0
        if is_page and not any(prose.ends_closed(line.text) and line.text.count(" ") > 4 for line in lines[:start])
        else start
    )
