"""A document's lines as columns, and the stretches of them that the scorer judges.

Most lines only carry on a paragraph. A stretch is a line that could be anything else, with the lines that carry it on.
"""

from __future__ import annotations

import struct
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter

import numpy as np

from lexchunk.layout import run_in
from lexchunk.layout.draft import Draft
from lexchunk.layout.labels import read_opening
from lexchunk.layout.lines import LONG_LINE, Line
from lexchunk.layout.odds import Opened
from lexchunk.layout.paragraphs.breaks import ends_provision, starts_with_label
from lexchunk.layout.paragraphs.single_lines import is_row
from lexchunk.layout.passage import HEAD_LINES, LONGEST_HEAD, position_in
from lexchunk.layout.scorer import wording
from lexchunk.layout.scorer.network import Array
from lexchunk.layout.scorer.wording import DIGIT, LOWER, UPPER
from lexchunk.layout.series import find_series
from lexchunk.model.rows import Box
from lexchunk.model.source import Look, Mark

TAGS = ("H", "Title", "TOC", "Artifact", "Note", "L", "T", "Caption", "P")
"""How the tags of a PDF start: `TOCI`, `LBody`, `TD`."""
TYPE = ("size", "bold", "italic", "underlined", "font", "colour")
LOOK = (*TYPE, "centred", "indent", "ruled", "continues", "left", "top", "right", "bottom")
"""The rows of `LineTable.looks`."""
_SETTING = struct.Struct("4q").pack
_RANGE_AND_LEVEL = attrgetter("start", "end", "level")
_NO_BOX = (0, 0, 0, 0, 0)
_SHORT = 0.7
"""A line that takes less of the width was not ended by the margin."""
_PLACES = np.array([0, 1, 2, 3, 4, 0, 1 << 40])[:, None]
"""A line's first five characters, and room for its last two."""
_CLOSES, _LABEL_STARTS, _LABEL_ENDS, _ITEM_STARTS, _ROW_ENDS = map(wording.like, ('.:;"?)', "1(§•", ".)", "•-(", "1%|"))


class LineTable:
    """Each array has a row for each line, but for those from `firsts` on, which have one for each stretch."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.lines = lines = [line for sheet in draft.sheets for line in sheet.lines]
        self.texts = texts = [line.text for line in lines]
        settings = b"".join([_SETTING(line.start, line.indent, line.right, line.gap) for line in lines])
        self.start, self.indent, self.right, self.gap = np.frombuffer(settings, np.int64).reshape(-1, 4).T.copy()
        self.length = np.fromiter(map(len, texts), np.int64, len(lines))
        self.page = np.arange(len(draft.sheets)).repeat([len(sheet.lines) for sheet in draft.sheets])
        last = self.start + self.length - 1
        places = np.minimum(self.start + _PLACES, last)
        places[-2] = np.maximum(self.start, last - 1)
        self._kinds = wording.kinds_at(draft.text, places)
        self.initial, self.before_ending, self.ending = self._kinds[0], *self._kinds[-2:]
        """The kinds of its first character, its last but one, and its last."""
        self.looks = _look_columns(lines) if draft.source.looks else np.zeros((len(LOOK), len(lines)))
        self.is_row = levels_at(draft.declared.marks["row"], self.start) > 0

        opens_block, opens_stretch = self._breaks()
        self.block = opens_block.cumsum() - 1
        """Lines of one block look like one paragraph."""
        self.place = np.arange(len(lines)) - opens_block.nonzero()[0][self.block]
        """The line's number within its block."""
        self.firsts = opens_stretch.nonzero()[0]
        self.lasts = np.concatenate([self.firsts[1:], [len(lines)]]) - 1
        stops = np.minimum(self.block.searchsorted(self.block[self.firsts], "right"), self.firsts + HEAD_LINES)
        spans = list(zip(self.firsts.tolist(), stops.tolist(), strict=True))
        self.heads = [" ".join(texts[first:stop])[:LONGEST_HEAD] for first, stop in spans]
        """A stretch's first lines, and any more of its block that a title could take."""
        self.openings = self._read_openings(spans)
        self.tag = np.zeros((2, len(spans)), np.int64)
        """The kind of a stretch's tag, and the level of a heading's."""
        if draft.source.looks and len({line.look.tag for line in lines}) > 1:  # one tag throughout says nothing
            self.tag.T[:] = [_tag_numbers(lines[first].look.tag or "") for first, _ in spans]

    def _breaks(self) -> tuple[Array, Array]:
        """Which lines open a block, and which a stretch."""
        draft, style = self.draft, self.draft.style
        opens = np.ones(len(self.lines), bool)
        if draft.declared.has_blocks:
            blocks = np.array([mark.start for mark in draft.declared.blocks]).searchsorted(self.start, "right")
            opens[1:] = blocks[1:] != blocks[:-1]
        if not style.wrapped:
            return opens, opens
        # These compare each line but the first with the one above it.
        initial, gap, shift = self.initial[1:], self.gap[1:], self.indent[1:] - self.indent[:-1]
        closes, is_narrow = _CLOSES.take(self.ending), self.length < _SHORT * style.width
        is_new, is_closed, turns_page = initial != LOWER, closes[:-1], self.page[1:] > self.page[:-1]
        is_spaced = gap > np.minimum(self.gap[:-1], style.spacing)
        is_short = self.right[:-1] < _SHORT * np.maximum(self.right[1:], style.width * 0.8)
        is_apart = (self.length[:-1] >= LONG_LINE) | self.is_row[1:] | self.is_row[:-1] | (gap > style.spacing)
        is_indented = (shift > 1) & is_closed | (is_closed | (shift < -1)) & _LABEL_STARTS.take(initial)
        tightens = is_spaced & (np.concatenate([gap[1:], [0]]) < gap)
        opens[1:] = turns_page | is_short | is_apart | is_new & (is_indented | tightens)
        is_upper = np.frombuffer(bytes(map(str.isupper, self.texts)), bool)
        differs = is_upper[1:] != is_upper[:-1]
        labelled = self._labelled(is_upper, opens)
        opens[labelled] = [ends_provision(self.texts[at - 1]) for at in labelled]
        if draft.source.looks:
            look = dict(zip(LOOK, self.looks, strict=True))
            changes = {name: look[name][1:] != look[name][:-1] for name in TYPE if name != "font"}
            opens[1:] &= turns_page | (look["continues"][1:] == 0)
            opens[1:] |= changes["size"] | (look["ruled"][1:] > 0)
            differs |= np.logical_or.reduce(list(changes.values()))
        stands_out = opens[:-1] | (np.abs(shift) > 1) | is_narrow[1:] & ~closes[1:]
        stands_out |= is_closed & (is_narrow[1:] | is_spaced)
        stretches = opens.copy()
        stretches[1:] |= differs | is_new & stands_out | (initial == DIGIT) & is_spaced
        stretches[:-1] |= turns_page & is_narrow[:-1]
        stretches[labelled] = True
        for at in self._rows_in_pairs():
            stretches[at : at + 3] = True
        return opens, stretches

    def _labelled(self, is_upper: Array, opens: Array) -> list[int]:
        """The lines that start with a label, though nothing else sets them apart."""
        texts, initial, has_stop = self.texts, self.initial, _LABEL_ENDS.take(self._kinds[1:-2])
        may_be = has_stop[0] | has_stop.any(axis=0) & (initial != UPPER) | _ITEM_STARTS.take(initial)
        candidates = ((may_be | is_upper | (self.length == 1)) & ~opens).nonzero()[0]
        return [at for at in candidates.tolist() if starts_with_label(texts[at], texts[at - 1])]

    def _rows_in_pairs(self) -> list[int]:
        """One line of prose may look like a table's row, but seldom the next as well."""
        texts, may_be = self.texts, _ROW_ENDS.take(self.ending)
        candidates = (may_be[:-1] & may_be[1:]).nonzero()[0]
        return [at for at in candidates.tolist() if is_row(texts[at]) and is_row(texts[at + 1])]

    def _read_openings(self, spans: Sequence[tuple[int, int]]) -> list[Opened]:
        marks, places = self.draft.declared.marks, self.place[self.firsts].tolist()
        apart = sorted(marks["title"] + marks["emphasis"], key=lambda mark: (mark.start, mark.kind == "title"))
        starts, labels, openings = [mark.start for mark in apart], list(map(read_opening, self.heads)), []
        for row, (named, start) in find_series(self.draft, self.heads).items():
            labels[row] = named, 0, start
        for (line, stop), head, place, (label, first, start) in zip(spans, self.heads, places, labels, strict=True):
            found, offset = run_in.NONE, self.lines[line].start + start + 1
            if apart and (at := bisect_right(starts, offset)) and apart[at - 1].end > offset:
                found = _set_apart(apart, at - 1, self.lines[line:stop], head)
            if (label or not place) and not found.sign:
                found = run_in.worded_run_in(head, start, label is not None)
            openings.append((label, first, start, found))
        return openings


def levels_at(marks: Sequence[Mark], offsets: Array) -> Array:
    """For each offset, one more than the level of the mark that holds it, or 0."""
    if not marks:
        return np.zeros(len(offsets), np.int64)
    opens, closes, levels = np.array(list(zip(*map(_RANGE_AND_LEVEL, marks), strict=True)))
    at = opens.searchsorted(offsets, "right") - 1
    return np.asarray((levels[at] + 1) * ((at >= 0) & (offsets < closes[at])))


def _set_apart(marks: Sequence[Mark], at: int, lines: Sequence[Line], head: str) -> run_in.RunIn:
    """The first words of the head, which that mark sets apart. Emphasis may go on in the next line."""
    mark = marks[at]
    if len(lines) > 1 and mark.end >= lines[0].end and marks[at + 1 : at + 2] and marks[at + 1].start == lines[1].start:
        mark = marks[at + 1]
    sign = run_in.DECLARED if mark.kind == "title" else run_in.EMPHASIS
    return run_in.marked_run_in(head, position_in(lines, mark.end), sign)


def _look_columns(lines: Sequence[Line]) -> Array:
    fields = dict(zip(Look._fields, zip(*[line.look for line in lines], strict=True), strict=True))
    fields |= zip(Box._fields, zip(*[box or _NO_BOX for box in fields["box"]], strict=True), strict=True)
    pack = struct.Struct(f"{len(lines)}d").pack  # twice as quick as `np.array`
    looks = np.nan_to_num(np.frombuffer(b"".join([pack(*fields[name]) for name in LOOK]))).reshape(len(LOOK), -1)
    looks[-4:] = looks[-4:].clip(-1, 2)  # a box may lie off its page
    return looks


@lru_cache(maxsize=256)
def _tag_numbers(tag: str) -> tuple[int, int]:
    """Its kind, and a heading's level."""
    kind = next((number for number, start in enumerate(TAGS, 1) if tag.startswith(start)), 0)
    return kind, int(tag[1]) if kind == 1 and tag[1:2] in tuple("123456") else 0
