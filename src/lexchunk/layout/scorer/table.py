"""A document's lines as columns, and the stretches of them that the scorer judges.

Most lines only carry on a paragraph. A stretch is a line that could be anything else, with the lines that carry it on.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain
from operator import attrgetter

import numpy as np

from lexchunk.layout import run_in
from lexchunk.layout.draft import Draft
from lexchunk.layout.labels import Label, read_opening
from lexchunk.layout.lines import LONG_LINE, Line
from lexchunk.layout.passage import HEAD_LINES, LONGEST_HEAD, position_in
from lexchunk.layout.scorer.network import Array
from lexchunk.layout.scorer.wording import (
    CLOSE,
    COLON,
    DIGIT,
    KINDS,
    LOWER,
    MARK,
    OPEN,
    OTHER,
    PERIOD,
    QUOTE,
    SEMICOLON,
    SIGN,
    kinds_of,
)
from lexchunk.layout.series import find_series
from lexchunk.model.source import Mark

TAGS = ("H", "Title", "TOC", "Artifact", "Note", "L", "T", "Caption", "P")
"""How the tags of a PDF start: `TOCI`, `LBody`, `TD`."""
_SETTING = attrgetter("start", "indent", "right", "gap")
_LOOK = ("size", "bold", "italic", "underlined", "centred", "inset", "column", "ruled", "continues", "font", "colour")
_NO_BOX = (0, 0, 0, 0, 0)
_SHORT = 0.7
_CLOSES = np.isin(range(KINDS), (PERIOD, COLON, SEMICOLON, QUOTE, MARK, CLOSE))
_LABEL_STARTS = np.isin(range(KINDS), (DIGIT, OPEN, SIGN, OTHER))


class LineTable:
    """Each array has a row for each line, but for those from `firsts` on, which have one for each stretch."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.lines = lines = [line for sheet in draft.sheets for line in sheet.lines]
        self.texts = texts = [line.text for line in lines]
        settings = np.fromiter(chain.from_iterable(map(_SETTING, lines)), np.int64, 4 * len(lines))
        self.start, self.indent, self.right, self.gap = settings.reshape(-1, 4).T
        self.length = np.fromiter(map(len, texts), np.int64, len(lines))
        self.page = np.arange(len(draft.sheets)).repeat([len(sheet.lines) for sheet in draft.sheets])
        self.initial, self.ending = kinds_of(texts), kinds_of([text[-1] for text in texts])
        self.looks, self.box, self.tag = _look_columns(lines if draft.source.looks else (), len(lines))
        self.is_row = levels_at(draft.declared.marks["row"], self.start) > 0

        opens_block, opens_stretch = self._breaks()
        self.block = opens_block.cumsum() - 1
        """Lines of one block look like one paragraph."""
        self.place = np.arange(len(lines)) - opens_block.nonzero()[0][self.block]
        """The line's number within its block."""
        self.firsts = opens_stretch.nonzero()[0]
        self.lasts = np.append(self.firsts[1:], len(lines)) - 1
        stops = np.minimum(self.block.searchsorted(self.block[self.firsts], "right"), self.firsts + HEAD_LINES)
        self._heads = list(zip(self.firsts.tolist(), stops.tolist(), strict=True))
        self.heads = [" ".join(texts[first:stop])[:LONGEST_HEAD] for first, stop in self._heads]
        """A stretch's first lines, and any more of its block that a title could take."""
        self.openings = self._read_openings()

    def _breaks(self) -> tuple[Array, Array]:
        """Which lines open a block, and which a stretch."""
        draft, style = self.draft, self.draft.style
        opens = np.ones(len(self.lines), bool)
        if draft.declared.has_blocks:
            opens[1:] = np.diff(np.searchsorted([mark.start for mark in draft.declared.blocks], self.start, "right"))
        if not style.wrapped:
            return opens, opens
        initial, ending, shift = self.initial[1:], self.ending[:-1], np.diff(self.indent)
        is_new, is_closed = initial != LOWER, _CLOSES[ending]
        turns, is_spaced = np.diff(self.page) > 0, self.gap[1:] > np.minimum(self.gap[:-1], style.spacing)
        is_short = self.right[:-1] < _SHORT * np.maximum(self.right[1:], style.width * 0.8)
        is_full = self.length >= LONG_LINE
        opens[1:] = (
            turns | is_short | is_full[:-1] | self.is_row[1:] | self.is_row[:-1] | (self.gap[1:] > style.spacing)
        )
        opens[1:] |= is_new & ((shift > 1) & is_closed | (is_closed | (shift < -1)) & _LABEL_STARTS[initial])
        opens[1:] |= is_new & is_spaced & (np.append(self.gap[2:], 0) < self.gap[1:])
        is_upper = np.fromiter(map(str.isupper, self.texts), bool, len(opens))
        differs = is_upper[1:] != is_upper[:-1]
        if draft.source.looks:
            types = np.array([self.looks[name] for name in ("size", "bold", "italic", "underlined", "colour")])
            changes = types[:, 1:] != types[:, :-1]
            opens[1:] = opens[1:] & ~(self.looks["continues"][1:] > 0) | changes[0] | (self.looks["ruled"][1:] > 0)
            differs |= changes.any(axis=0)
        stretches = opens.copy()
        stretches[1:] |= differs | is_new & (
            opens[:-1] | (np.abs(shift) > 1) | (self.length[1:] < _SHORT * style.width) & ~_CLOSES[self.ending[1:]]
        )
        stretches[1:] |= (initial == DIGIT) & is_spaced
        stretches[:-1] |= turns & (self.length[:-1] < _SHORT * style.width)
        return opens, stretches

    def _read_openings(self) -> list[tuple[Label | None, int, int, run_in.RunIn]]:
        marks, places = self.draft.declared.marks, self.place[self.firsts].tolist()
        apart = sorted(marks["title"] + marks["emphasis"], key=lambda mark: (mark.start, mark.kind == "title"))
        starts, labels, openings = [mark.start for mark in apart], list(map(read_opening, self.heads)), []
        for row, (named, start) in find_series(self.draft, self.heads).items():
            labels[row] = named, 0, start
        for (line, stop), head, place, (label, first, start) in zip(
            self._heads, self.heads, places, labels, strict=True
        ):
            found = run_in.NONE
            if apart and (at := bisect_right(starts, self.lines[line].start + start + 1)):
                found = _set_apart(apart, at - 1, self.lines[line:stop], head, start)
            if not found.sign and (label or not place):
                found = run_in.worded_run_in(head, start, label is not None)
            openings.append((label, first, start, found))
        return openings


def levels_at(marks: Sequence[Mark], offsets: Array) -> Array:
    """For each offset, one more than the level of the mark that holds it, or 0."""
    if not marks:
        return np.zeros_like(offsets)
    _, opens, closes, _, levels = map(np.array, zip(*marks, strict=True))
    at = opens.searchsorted(offsets, "right") - 1
    return np.asarray((levels[at] + 1) * ((at >= 0) & (offsets < closes[at])))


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
