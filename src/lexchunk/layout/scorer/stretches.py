"""Measures each stretch of lines: its words, label, type and place, and which others are like it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from lexchunk.layout.labels import Label, Value, read_opening
from lexchunk.layout.scorer import wording
from lexchunk.layout.scorer.network import Array
from lexchunk.layout.scorer.table import LOOK, TYPE, LineTable, levels_at

STYLES = 1024
"""More than a document has styles of label, so that a key can end in the number of one."""
_TYPE_FACTORS = np.array([pow(1_000_003, power, 1 << 40) for power in reversed(range(len(TYPE)))])
_CHARACTERS_READ = 72
SHORTEST_PROSE = 150
_LONGEST_PAGE_NUMBER = 12
_SMALL_TYPE, _LARGE_TYPE = 0.9, 1.05
_TEXT_WIDTH = 450
"""In points."""
_EDGE_SHARE, _EDGE_LINES = 0.15, 6
"""How far from the edge of its page furniture may stand: on a printed page, and in plain text."""
SAME_HEIGHT = 0.012
_BOTH_WAYS = np.array([[-1], [1]])


class Groups:
    """Rows with the same key. `order[low:high]` are a row's group, in which it stands at `rank`."""

    def __init__(self, keys: Array) -> None:
        self.order = keys.argsort(kind="stable")
        ordered = keys[self.order]
        self.low, self.high = ordered.searchsorted(keys), ordered.searchsorted(keys, "right")
        self.rank = np.empty_like(self.order)
        self.rank[self.order] = np.arange(len(keys))
        self.size = self.high - self.low

    def total(self, values: Array) -> Array:
        return np.bincount(self.low, values)[self.low]


class LabelCounts:
    """How the stretches' labels count, as far as their neighbours show. Without a label, each fact is 0."""

    def __init__(self, labels: Sequence[Label | None]) -> None:
        styles: dict[tuple[str, bool], int] = {}
        latest: dict[tuple[str, Value], int] = {}
        found: list[int] = []
        self.after = np.full(len(labels), -1)
        """The stretch whose label follows this one's, or -1. `before` is the reverse."""
        for row, (_, _, word, marks, readings) in [(row, label) for row, label in enumerate(labels) if label]:
            chosen, before = readings[0], -1
            for reading in readings:  # `(i)` is a letter if `(h)` came since the last `(i)`
                style, _, value = reading
                last = latest.get((style, (*value[:-1], value[-1] - 1)), -1)
                if last > before and (len(readings) == 1 or last > latest.get((style, value), -1)):
                    chosen, before = reading, last
            style, tier, value = chosen
            latest[style, value], is_bare = row, not word and not marks
            number = styles.setdefault((style, is_bare), len(styles) + 1)
            found += row, before + 1, number, tier + 1, len(value), min(value[-1], 999)
            found += is_bare, marks == "()", "[" in marks or "¶" in marks
        columns, facts = np.fromiter(found, np.int64).reshape(-1, 9).T, np.zeros((8, len(labels)), np.int64)
        facts[:, columns[0]] = columns[1:]
        self.before, self.style, self.tier, self.depth, self.value = facts[0] - 1, *facts[1:5]
        self.is_bare, self.is_enclosed, self.is_paragraph_number = facts[5:]
        followers = facts[0].nonzero()[0][::-1]
        self.after[self.before[followers]] = followers


class Stretches:
    """Each array has a row for each stretch."""

    def __init__(self, table: LineTable) -> None:
        self.table, self.count, marks = table, len(table.firsts), table.draft.declared.marks
        self.rows = np.arange(self.count)
        self.above, self.below = self.rows - 1, (self.rows + 1) % self.count
        """The rows next to each. They wrap round at the ends."""
        self.start = table.start[table.firsts]
        self.level = levels_at(marks["heading"], self.start)
        """1 for a declared heading of no level, and one more than the level of any other."""
        self.is_quoted = levels_at(marks["quotation"], self.start) > 0
        self._read_words()
        self._measure_type()
        self._measure_place()
        self.is_plain = ~(self.differs.any(axis=0) | self.is_centred | self.is_capitals) & (self.size < _LARGE_TYPE)
        self.alike = Groups((self.type_key * 2 + self.is_centred) * 2 + self.is_short)
        """Those that are set in the same way."""
        self.peers = Groups((self.type_key * 2 + (table.place[table.firsts] > 0)) * STYLES + self.counts.style)
        """Those with the same type and style of label."""
        is_comparable = (self.text.key > 0) | (self.chars < _LONGEST_PAGE_NUMBER)
        self.twins = Groups(np.where(is_comparable, self.text.key, -1 - self.rows))
        """Those that start with the same words."""
        self._compare_pages()

    def _read_words(self) -> None:
        table, bookmarks = self.table, self.table.draft.source.bookmarks
        self.labels, label_starts, word_starts, run_ins = zip(*table.openings, strict=True)
        signs, title_stops, _ = zip(*run_ins, strict=True)
        self.counts = LabelCounts(self.labels)
        self.label_start, starts, self.sign = np.array([label_starts, word_starts, signs])
        """`sign` is what would set a run-in title apart."""
        self.chars = np.add.reduceat(table.length + 1, table.firsts) - 1
        self.own = np.maximum(self.chars - starts, 0)
        """Its length without its label."""
        stops = np.minimum(self.chars, starts + _CHARACTERS_READ).tolist()
        self.words, (self.text, self.title, bookmarked) = wording.read_wordings(
            [head[start:stop] for head, start, stop in zip(table.heads, word_starts, stops, strict=True)],
            [head[start:stop] for head, start, stop in zip(table.heads, word_starts, title_stops, strict=True)],
            [title[read_opening(title)[2] :][:_CHARACTERS_READ] if title else "" for _, title in bookmarks],
        )
        self.bookmark = np.zeros(self.count, np.int64)
        """The level of the bookmark that has its words."""
        if bookmarks:
            levels = {key: level for key, (level, _) in zip(bookmarked.key.tolist(), bookmarks, strict=True) if key}
            self.bookmark[:] = [levels.get(key, 0) for key in self.text.key.tolist()]
        self.ending = table.ending[table.lasts]
        self.is_capitals = self.text.counts[wording.UPPER] > 2 * self.text.counts[wording.LOWER]
        self.block_chars = np.bincount(table.block, table.length + 1)[table.block[table.firsts]]
        self.is_short = self.block_chars < SHORTEST_PROSE
        self.prose = running_total(self.chars * (~self.is_short & (self.text.uncapitalised > 1)))
        """How many characters of prose come before it."""

    def _measure_type(self) -> None:
        looks = self.table.looks.take(self.table.firsts, axis=1)
        self.look, types = dict(zip(LOOK, looks, strict=True)), looks[: len(TYPE)]
        body, self.type_key = np.zeros(len(TYPE)), self.is_capitals.astype(np.int64)
        if self.table.draft.source.looks:
            body[:] = [_commonest(values, self.chars) for values in types]
            self.type_key += 2 * (_TYPE_FACTORS @ (2 * types).astype(np.int64) % (1 << 40))
        self.size = types[0] / (body[0] or np.inf)
        """As a multiple of the body's; 0 if unknown."""
        self.differs = types[1:] != body[1:, None]
        """From the body, in each way but size."""

    def _measure_place(self) -> None:
        """Distances across the page are in shares of the text's width."""
        table, firsts, style = self.table, self.table.firsts, self.table.draft.style
        self.page = page = table.page[firsts]
        self.page_rows = page.searchsorted(page), page.searchsorted(page, "right")
        low, high = table.page.searchsorted(page), table.page.searchsorted(page, "right")
        self.lines_above, self.lines_below = firsts - low, high - 1 - table.lasts
        self.lines_to_edge = np.minimum(self.lines_above, self.lines_below)
        self.width = max(style.width, 20)
        self.slack = (self.width - table.right[table.lasts]) / self.width * style.wrapped
        """The room that its last line leaves on the right."""
        if table.draft.source.looks:
            self.left, self.is_centred = self.look["indent"] / _TEXT_WIDTH, self.look["centred"] > 0
        else:
            indents = (table.page << 32) + table.indent  # sorted page by page; an eighth may lie left of the margin
            self.left = (indents[firsts] - np.sort(indents)[low + (high - low) // 8]) / self.width
            self.is_centred = (self.left > 0.1) & (np.abs(self.left - self.slack) < 0.12) & style.wrapped

    def _compare_pages(self) -> None:
        twins, look, page, has_boxes = self.twins, self.look, self.page, self.table.draft.source.has_boxes
        others = twins.order.take(twins.rank + _BOTH_WAYS, mode="clip")
        pages_apart = np.abs(page[others] - page)
        is_twin = (twins.low[others] == twins.low) & (pages_apart > 0)
        if has_boxes:
            to_edge = np.minimum.reduce([look["top"], 1 - look["bottom"], look["right"], 1 - look["left"]])
            is_at_edge, is_level = to_edge < _EDGE_SHARE, is_twin
        else:
            is_at_edge = self.lines_to_edge < _EDGE_LINES
            is_level = is_twin & (np.abs(self.lines_to_edge[others] - self.lines_to_edge) < 2)
        self.recurs_level = (is_level & (np.abs(look["top"][others] - look["top"]) < SAME_HEIGHT)).any(axis=0)
        """Its words stand at the same height on another page."""
        self.recurs_soon = (is_twin & (pages_apart <= 2)).any(axis=0)
        is_small = (self.size > 0) & (self.size < _SMALL_TYPE)
        self.is_outside = (is_at_edge | self.recurs_level | is_small) & (look["continues"] == 0)
        """It stands where furniture may."""


def running_total(values: Array) -> Array:
    """The total before each row, and then that of them all."""
    totals = np.zeros(len(values) + 1, np.int64)
    values.cumsum(out=totals[1:])
    return totals


def _commonest(values: Array, weights: Array) -> float:
    ordered = np.sort(values)
    return float(ordered[np.bincount(ordered.searchsorted(values), weights).argmax()])
