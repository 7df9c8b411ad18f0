"""What the scorer sees of each stretch of lines, and which other stretches each one hears from.

The weights were trained on these features in this order. A factor brings a feature's usual values near 1.
"""

from __future__ import annotations

import re
from itertools import pairwise

import numpy as np

from lexchunk.layout.labels import DOTTED, ITEM
from lexchunk.layout.run_in import CASE
from lexchunk.layout.scorer import wording
from lexchunk.layout.scorer.network import Array, Neighbours, Network
from lexchunk.layout.scorer.scales import amounts, one_hot, shares
from lexchunk.layout.scorer.stretches import SAME_HEIGHT, Stretches, running_total
from lexchunk.layout.scorer.table import LOOK, TAGS, LineTable, levels_at

WORD_GROUPS = 4
"""A stretch's first word, its last, all its first few, and those of a title that may run in."""
TIERS = ITEM + 2
"""The tiers of labels, and one for no label."""
PROSE_UNIT = 32
_NEAR = 6
_LAST_NUMBER = re.compile(r"\d+(?=\n)")
_LENGTHS = np.array([4, 12, 25, 45, 70, 110, 180, 300])
_SIZES = np.array([0.01, 0.8, 0.93, 0.985, 1.015, 1.07, 1.2, 1.45])
_USUAL_STEP = 0.02
"""From one printed line to the next, as a share of the page."""
_LINES_A_PAGE = 25


class Features(Stretches):
    def __init__(self, table: LineTable) -> None:
        super().__init__(table)
        self._no: Array = np.zeros(self.count, np.float32)
        self._yes = self._no + 1
        groups = self._words(), self._labels(), self._type(), self._spacing(), self._place(), self._edges()
        self.columns = np.concatenate([block for group in groups for block in group])
        """A row for each feature."""

    def inputs(self, network: Network) -> Array:
        vectors = network.words(self._word_groups()).reshape(self.count, -1)
        return np.concatenate([self.columns, vectors.T]).T

    def word_numbers(self) -> tuple[Array, Array]:
        """For training: the words, and the group of each, which rises."""
        return self._word_groups().members()

    def _word_groups(self) -> Neighbours:
        low, high, has_words = self.text.low, self.text.high, self.text.word_count > 0
        lows = np.array([low, high - has_words, low, self.title.low])
        highs = np.array([low + has_words, high, high, self.title.high])
        return Neighbours(self.words, lows.T.ravel(), highs.T.ravel())

    def neighbours(self) -> Neighbours:
        rows, after, counts = self.rows, self.rows + 1, self.counts
        alike, peers, twins = self.alike, self.peers, self.twins
        relations = [
            (rows, self.above, rows),
            (rows, after, after + 1),
            (rows, rows - _NEAR, rows),
            (rows, after, after + _NEAR),
            (rows, counts.before, counts.before + 1),
            (rows, counts.after, counts.after + 1),
            (alike.order, alike.low, alike.high),
            (peers.order, peers.low, peers.high),
            (twins.order, twins.low, twins.high - (twins.size == 1)),
            (rows, rows - self.count, rows + self.count),  # the whole document
            (rows, after, self.page_rows[1]),  # the rest of its page
        ]
        orders, lows, highs = np.array(relations).clip(0, self.count).transpose(1, 0, 2)
        numbers = np.arange(len(relations))[:, None]
        order, starts = orders * len(relations) + numbers, numbers * self.count
        return Neighbours(order.ravel(), (lows + starts).T.ravel(), (highs + starts).T.ravel())

    def _words(self) -> list[Array]:
        text, title, above, below = self.text, self.title, self.above, self.below
        before_last = self.table.before_ending[self.table.lasts]
        end_above, start_below, ends_small = self.ending[above], text.first[below], text.last_class == wording.SMALL
        counted = [
            *text.classes[wording.VERB :], *title.classes[[wording.VERB, wording.PRONOUN, wording.NAMING]],
            *text.counts[wording.PERIOD :], text.word_count, text.capitalised, text.uncapitalised, text.sentences,
            text.gaps, self.own, self.block_chars, self.block_chars[below], self.block_chars[above],
            title.word_count, title.uncapitalised, title.counts[wording.DIGIT], title.counts[wording.QUOTE],
        ]  # fmt: skip
        parts = [
            *text.counts[wording.LOWER : wording.BLANK] / np.maximum(text.length, 1), self.is_capitals,
            *(each.uncapitalised / np.maximum(each.capitalised + each.uncapitalised, 1) for each in (text, title)),
            title.counts[wording.UPPER] / np.maximum(title.length, 1), self.label_start > 0,
            *(before_last == kind for kind in (wording.PERIOD, wording.DIGIT, wording.BLANK)),
            *(end_above == kind for kind in (wording.PERIOD, wording.COLON, wording.LOWER, wording.COMMA)),
            start_below == wording.LOWER, start_below == wording.UPPER,
            text.classes[wording.VERB] > 0, title.classes[wording.VERB] > 0,
            ends_small, title.last_class >= wording.NAMING, (self.sign > 0) & (title.uncapitalised == 0),
            ends_small[above], self._pages_rise(), self.own[above] == 0,
        ]  # fmt: skip
        return [
            amounts(counted), shares(parts), one_hot(text.first, wording.KINDS), one_hot(self.ending, wording.KINDS),
            one_hot(self.sign, CASE + 1), one_hot(_LENGTHS.searchsorted(self.own), len(_LENGTHS) + 1),
        ]  # fmt: skip

    def _pages_rise(self) -> Array:
        """1 where a stretch ends in a number a little over the last that one ended in, and -1 for any other number."""
        rises, rows, texts = self._no.copy(), (self.ending == wording.DIGIT).nonzero()[0], self.table.texts
        tails = "".join([texts[last][-6:] + "\n" for last in self.table.lasts[rows].tolist()])
        numbers = map(int, _LAST_NUMBER.findall(tails))
        rises[rows[1:]] = [1 if 0 <= number - last < 10 else -1 for last, number in pairwise(numbers)]
        return rises

    def _labels(self) -> list[Array]:
        counts, table, is_first = self.counts, self.table, self.counts.value == 1
        flags = [
            counts.is_bare, counts.is_enclosed, counts.is_paragraph_number, counts.before >= 0, counts.after >= 0,
            is_first, (counts.tier == DOTTED + 1) & (counts.depth > 2),
            (counts.before == self.above) & (self.rows > 0), counts.after == self.rows + 1, is_first[self.below],
            self.level > 0, self.level == 2, self.bookmark > 0,
            levels_at(table.draft.declared.marks["label"], self.start) > 0, self.is_quoted, table.is_row[table.firsts],
        ]  # fmt: skip
        return [shares(flags), amounts([counts.value]), one_hot(counts.tier, TIERS)]

    def _type(self) -> list[Array]:
        look, table, draft, size, key = self.look, self.table, self.table.draft, self.size, self.type_key
        alike, peers, twins, types = self.alike, self.peers, self.twins, np.sort(key).searchsorted(key)
        of_document = draft.source.looks, draft.source.has_boxes, draft.style.wrapped, draft.declared.has_blocks
        parts = [
            look["bold"], look["italic"], look["underlined"], look["ruled"], look["continues"], *self.differs,
            table.looks[LOOK.index("continues")].take(table.lasts + 1, mode="clip"),
            self.is_centred, 4 * (size - 1) * (size > 0), 4 * (size - size[self.below]),
            key != key[self.above], key != key[self.below],
            4 * np.bincount(types, self.chars)[types] / self.chars.sum(), peers.total(self.is_short) / peers.size,
            *(self._yes if fact else self._no for fact in of_document),
        ]  # fmt: skip
        counted = [alike.size, alike.rank - alike.low, peers.size, twins.rank - twins.low, twins.high - twins.rank - 1]
        sizes, tags = one_hot(_SIZES.searchsorted(size), len(_SIZES) + 1), one_hot(table.tag[0], len(TAGS) + 1)
        return [shares(parts), amounts(counted), sizes, tags]

    def _spacing(self) -> list[Array]:
        table, firsts, lasts, style = self.table, self.table.firsts, self.table.lasts, self.table.draft.style
        left, below, look, place = self.left, self.below, self.look, table.place[firsts]
        is_same_page, steps, of_box = self.page == table.page[firsts - 1], self._no, [self._no] * 5
        spacing = style.spacing if style.wrapped else np.sort(table.gap)[len(table.gap) // 3]
        gaps = (table.gap[firsts] - spacing) * is_same_page / 3
        if table.draft.source.has_boxes:
            tops = table.looks[LOOK.index("top")]
            within = np.sort((tops[1:] - tops[:-1])[table.place[1:] > 0])
            usual = within[len(within) // 2 :][:1].sum() or _USUAL_STEP
            steps = ((look["top"] - tops[firsts - 1]) / usual - 1) * is_same_page
        if table.draft.source.looks:
            off_centre = np.abs(look["left"] + look["right"] - 1) * (look["right"] > 0)
            to_edge = np.minimum(look["top"], 1 - look["bottom"])
            of_box = [look["left"], look["top"], look["right"], 8 * to_edge, 4 * off_centre]
        shift = 8 * (left - left[self.above])
        parts = [
            steps, steps[below], gaps > 0, gaps[below] > 0, gaps, gaps[below],
            2 * left, 2 * self.slack, shift[below], shift, 2 * self.slack[self.above], left > 0.02,
            8 * (table.indent[lasts] - table.indent[firsts]) / self.width, *of_box, place == 0, place[below] == 0,
        ]  # fmt: skip
        return [shares(parts), amounts([lasts - firsts, place])]

    def _place(self) -> list[Array]:
        """Where it lies in the document and on its page, and how much prose comes before and after it."""
        rows, page, prose, alike, is_paged = self.rows, self.page, self.prose, self.alike, self.table.page[-1] > 0
        next_alike = np.where(alike.rank + 1 < alike.high, alike.order.take(alike.rank + 1, mode="clip"), self.count)
        ahead = prose.take([rows + self.count, next_alike, rows + 4], mode="clip") - prose[1:]
        on_page, at_edge = [self._no] * 4, [self._no] * 4
        if is_paged:
            is_at_edge = self.lines_to_edge < 3
            twins_at_edge = self.twins.total(is_at_edge)
            on_page = [self.lines_above, self.lines_below, page, twins_at_edge - is_at_edge]
            at_edge = [self.lines_above == 0, is_at_edge, page == 0, twins_at_edge / self.twins.size]
        counted = [rows, rows[::-1], prose[:-1] // PROSE_UNIT, *ahead // PROSE_UNIT, *on_page]
        flags = [rows == 0, self.below == 0, *at_edge[:3], prose[:-1] == 0, prose[:-1] / max(prose[-1], 1), at_edge[3]]
        return [amounts(counted), shares(flags)]

    def _edges(self) -> list[Array]:
        """What tells furniture and notes: the same words at the same height, the body's reach, rules and markers."""
        table, draft, top, (page_low, page_high) = self.table, self.table.draft, self.look["top"], self.page_rows
        is_prose = ~(self.is_short | self.recurs_level) & (np.abs(self.size - 1) < 0.05)
        tops = np.sort(np.concatenate([top[is_prose], [0.5]]))
        bottoms = np.sort(np.concatenate([table.looks[LOOK.index("bottom")][table.lasts[is_prose]], [0.5]]))
        strays = len(tops) // 30
        rules = running_total((self.look["ruled"] > 0) | (self.text.word_count == 0) & (self.own > 3))
        prose = running_total(is_prose)
        flags = [
            self.recurs_level, self.recurs_soon, self.twins.total(self.recurs_level) / (self.page[-1] + 1),
            top < tops[0] - SAME_HEIGHT, top > bottoms[-1],
            8 * np.maximum(tops[strays] - top, 0) * (top > 0), 8 * np.maximum(top - bottoms[-1 - strays], 0),
            rules[1:] > rules[page_low], *self._note_labels(), prose[page_high] > prose[1:], self._follows_marker(),
            *self._line_numbers(), table.gap[table.lasts] < draft.style.spacing,
        ]  # fmt: skip
        return [shares(flags)]

    def _note_labels(self) -> list[Array]:
        """Whether it starts with a raised label, and whether it or one above it on its page does."""
        raised = np.array([mark.start for mark in self.table.draft.declared.marks["marker"] if mark.level])
        if not len(raised):
            return [self._no] * 2
        is_raised = np.abs(raised.take(raised.searchsorted(self.start), mode="clip") - self.start) < 2
        total = running_total(is_raised)
        return [is_raised, total[1:] > total[self.page_rows[0]]]

    def _follows_marker(self) -> Array:
        """A reference to a note stands above it on its page."""
        before = np.array([mark.start for mark in self.table.draft.declared.references]).searchsorted(self.start)
        return before > before[self.page_rows[0]]

    def _line_numbers(self) -> list[Array]:
        """Whether the margin numbers it, that number, and whether it stands outside the numbered lines."""
        if not (lines := self.table.draft.margin_lines):
            return [self._no] * 3
        numbers = np.array([0] + [number or 0 for _, number in lines])
        number = numbers[np.array([start for start, _ in lines]).searchsorted(self.start, "right")]
        return [number > 0, number / _LINES_A_PAGE, number == 0]
