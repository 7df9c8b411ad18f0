"""A document's lines as columns, and the stretches of them that the scorer judges.

Most lines only carry on a paragraph. A stretch is a line that could be anything else, with the lines that carry it on.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexchunk.layout import run_in
from lexchunk.layout.draft import Draft
from lexchunk.layout.labels import Label, read_opening
from lexchunk.layout.lines import LONG_LINE, Line
from lexchunk.layout.passage import head_of, position_in
from lexchunk.layout.series import find_series
from lexchunk.model.source import Mark

Array = NDArray[Any]

TAGS = ("H", "Title", "TOC", "Artifact", "Note", "L", "T", "Caption", "P")
"""How the tags of a PDF start: `TOCI`, `LBody`, `TD`."""
_SETTING = attrgetter("start", "indent", "right", "gap")
_LOOK = ("size", "bold", "italic", "underlined", "centred", "inset", "column", "ruled", "continues", "font", "colour")
_NO_BOX = (0, 0, 0, 0, 0)
_SHORT = 0.7
_MOST_IN_CAPITALS = 4


class LineTable:
    """Each array has a row for each line, but for those from `firsts` on, which have one for each stretch."""

    def __init__(self, draft: Draft) -> None:
        self.draft, passages = draft, draft.passages
        self.lines = lines = [line for passage in passages for line in passage.lines]
        self.texts = texts = [line.text for line in lines]
        settings = np.fromiter(chain.from_iterable(map(_SETTING, lines)), np.int64, 4 * len(lines))
        self.start, self.indent, self.right, self.gap = settings.reshape(-1, 4).T
        self.length = np.fromiter(map(len, texts), np.int64, len(lines))
        self.page = np.array([sheet.start for sheet in draft.sheets]).searchsorted(self.start, "right")
        self.sizes = np.array([len(passage.lines) for passage in passages])
        """How many lines each passage has."""
        self.passage = np.arange(len(passages)).repeat(self.sizes)
        self.place = np.arange(len(lines)) - (self.sizes.cumsum() - self.sizes)[self.passage]
        """The line's number within its passage."""
        self.is_upper = np.fromiter(map(str.isupper, texts), bool, len(lines))
        self.looks, self.box, self.tag = _look_columns(lines if draft.source.looks else (), len(lines))

        self.firsts = self._opens_stretch().nonzero()[0]
        self.lasts = np.append(self.firsts[1:], len(lines)) - 1
        self.heads: list[str] = []
        """A stretch's first lines, and any more of its passage that a title could take."""
        self.labels: list[Label | None] = []
        self.label_spans: list[tuple[int, int]] = []
        """Where in the head the label starts, and where the words after it do."""
        self.run_ins: list[run_in.RunIn] = []
        self._read_heads()

    def _opens_stretch(self) -> Array:
        opens = self.place == 0
        if self.draft.declared.has_blocks or opens.all():
            return opens
        initials = np.array(self.texts, "U1")
        is_lower, is_capital = np.char.islower(initials)[1:], np.char.isupper(initials)[1:]
        place, turns = self.place[1:], self.page[1:] != self.page[:-1]
        width = np.maximum(self.right[1:], self.draft.style.width * 0.8)
        opens[1:] |= turns | (self.is_upper[1:] != self.is_upper[:-1]) | (self.length[:-1] >= LONG_LINE)
        opens[1:] |= (place == 1) & ~is_lower | self.is_upper[1:] & (place < _MOST_IN_CAPITALS)
        opens[1:] |= (self.right[:-1] < _SHORT * width) | ~is_lower & ~is_capital & (self.length[1:] < _SHORT * width)
        opens[:-1] |= turns & (self.length[:-1] < _SHORT * width)
        if self.draft.source.looks:
            types = np.array([self.looks[name] for name in ("size", "bold", "italic", "underlined", "colour")])
            opens[1:] |= (types[:, 1:] != types[:, :-1]).any(axis=0)
        return opens

    def _read_heads(self) -> None:
        marks, passages = self.draft.declared.marks, self.draft.passages
        apart = sorted(marks["title"] + marks["emphasis"], key=lambda mark: (mark.start, mark.kind == "title"))
        starts = [mark.start for mark in apart]
        places = self.place[self.firsts].tolist()
        owns = [
            passages[index].lines[at : at + 4]
            for index, at in zip(self.passage[self.firsts].tolist(), places, strict=True)
        ]
        self.heads = list(map(head_of, owns))
        openings = list(map(read_opening, self.heads))
        for row, (label, start) in find_series(self.draft, self.heads).items():
            openings[row] = label, 0, start
        for lines, head, place, (label, first, start) in zip(owns, self.heads, places, openings, strict=True):
            found = run_in.NONE
            if apart and (at := bisect_right(starts, lines[0].start + start + 1)):
                found = _set_apart(apart, at - 1, lines, head, start)
            if not found.sign and (label or not place):
                found = run_in.worded_run_in(head, start, label is not None)
            self.labels.append(label)
            self.label_spans.append((first, start))
            self.run_ins.append(found)


def _set_apart(marks: Sequence[Mark], at: int, lines: Sequence[Line], head: str, start: int) -> run_in.RunIn:
    """The words that markup or emphasis sets apart from `start` on. Emphasis may go on in the next line."""
    mark = marks[at]
    if mark.end <= lines[0].start + start + 1:
        return run_in.NONE
    if len(lines) > 1 and mark.end >= lines[0].end and marks[at + 1 : at + 2] and marks[at + 1].start == lines[1].start:
        mark = marks[at + 1]
    sign = run_in.DECLARED if mark.kind == "title" else run_in.EMPHASIS
    return run_in.marked_run_in(head, position_in(lines, mark.end), sign)


def _look_columns(lines: Sequence[Line], count: int) -> tuple[dict[str, Array], Array, Array]:
    """The lines' type; their boxes' left, top, right and bottom; and their tags, as numbers."""
    if not lines:
        return dict.fromkeys(_LOOK, np.zeros(count)), np.zeros((4, count)), np.zeros((2, count), int)
    _, _, *setting, boxes, column, ruled, continues, font, colour, tags = zip(
        *[line.look for line in lines], strict=True
    )
    looks = np.array([*setting, column, ruled, continues, font, colour], float)
    edges = np.fromiter(chain.from_iterable(box or _NO_BOX for box in boxes), float, 5 * count).reshape(-1, 5).T[1:]
    numbers = {tag: _tag_numbers(tag or "") for tag in set(tags)}
    tagged = np.array(list(map(numbers.__getitem__, tags))).T if len(numbers) > 1 else np.zeros((2, count), int)
    return dict(zip(_LOOK, np.nan_to_num(looks), strict=True)), np.nan_to_num(edges).clip(-1, 2), tagged


def _tag_numbers(tag: str) -> tuple[int, int]:
    """Its kind, and a heading's level."""
    kind = next((number for number, start in enumerate(TAGS, 1) if tag.startswith(start)), 0)
    return kind, int(tag[1]) if kind == 1 and tag[1:2] in tuple("123456") else 0
