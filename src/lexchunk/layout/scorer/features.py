"""What the scorer sees of each stretch of lines, and which other stretches each one hears from."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from lexchunk.layout.labels import DOTTED, ITEM, Label, Value, read_opening
from lexchunk.layout.scorer import wording
from lexchunk.layout.scorer.network import ONE, Array, Neighbours, Network
from lexchunk.layout.scorer.table import TAGS, LineTable, levels_at
from lexchunk.layout.scorer.wording import Wording

WORD_GROUPS = 4
"""A stretch's first word, its last, all its first few, and those of a title that may run in."""
_LONGEST_TEXT = 72
_PROSE = 150
_NEAR = 6
_BAND, _DEEPEST_FURNITURE = 0.15, 6
_SAME_HEIGHT = 0.012
_LAST_NUMBER = re.compile(r"\d*(?= $)")
_LOGARITHMS = np.round(np.log2(np.arange(1, 4097)) * 8).astype(np.float32)
_LENGTHS = np.array([4, 12, 25, 45, 70, 110, 180, 300])
_SIZES = np.array([0.01, 0.8, 0.93, 0.985, 1.015, 1.07, 1.2, 1.45])


def amounts(values: Sequence[Array]) -> Array:
    """Counts and distances, on a scale on which each doubling is one step."""
    whole = np.array(values).astype(np.int64)
    return np.asarray(_LOGARITHMS.take(np.abs(whole), mode="clip") * np.sign(whole).astype(np.float32))


def shares(values: Sequence[Array]) -> Array:
    return np.asarray(np.floor(np.array(values, np.float32).clip(-2, 2) * ONE))


def one_hot(kinds: Sequence[tuple[Array, int]]) -> Array:
    """Each pair is a number for each row, and how many such numbers there are."""
    sizes = np.array([size for _, size in kinds])
    numbers = np.array([values for values, _ in kinds], np.int64).clip(0, sizes[:, None] - 1)
    columns = np.zeros((sizes.sum(), numbers.shape[1]), np.float32)
    columns[numbers + (sizes.cumsum() - sizes)[:, None], np.arange(numbers.shape[1])] = ONE
    return columns


def _commonest(values: Array, weights: Array) -> Array:
    distinct, which = np.unique(values, return_inverse=True)
    return np.asarray(distinct[np.bincount(which, weights).argmax()])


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
        sums = np.append(0, values[self.order].cumsum())
        return np.asarray(sums[self.high] - sums[self.low])


class Counts:
    """How the stretches' labels count, as far as their neighbours show."""

    def __init__(self, labels: Sequence[Label | None]) -> None:
        count = len(labels)
        self.before, self.after = np.full((2, count), -1)
        """The stretch whose label this one's follows, and the one whose label follows it."""
        self.facts = np.zeros((7, count), np.int64)
        styles: dict[tuple[str, bool], int] = {}
        seen: dict[tuple[str, Value], int] = {}
        rows, facts = [], []
        for row, label in [(row, label) for row, label in enumerate(labels) if label]:
            chosen, before = label.readings[0], -1
            for reading in label.readings:
                value = reading.value
                last = seen.get((reading.style, (*value[:-1], value[-1] - 1)), -1)
                if last > max(before, seen.get((reading.style, value), -1) if len(label.readings) > 1 else -1):
                    chosen, before = reading, last
            style, tier, value = chosen
            seen[style, value] = row
            kind = styles.setdefault((style, label.is_bare), len(styles) + 1)
            rows.append(row)
            facts.append((before, kind, tier + 1, len(value), min(value[-1], 999), label.is_bare, label.punctuation == "()", "[" in label.punctuation or "¶" in label.punctuation))  # fmt: skip
        if rows:
            columns = np.array(facts).T
            self.before[rows], self.facts[:, rows] = columns[0], columns[1:]
            followers = (self.before >= 0).nonzero()[0][::-1]
            self.after[self.before[followers]] = followers
        self.style, self.tier, self.depth, self.value = self.facts[:4]


class Features:
    def __init__(self, table: LineTable) -> None:
        self.table, self.count = table, len(table.firsts)
        self.rows = np.arange(self.count)
        self.labels, firsts, starts, run_ins = zip(*table.openings, strict=True)
        self.counts = Counts(self.labels)
        self._read_words(np.array([firsts, starts]), np.array(run_ins).T)
        self._measure()
        is_capitals = self.text.counts[wording.UPPER] > 2 * self.text.counts[wording.LOWER]
        self.is_capitals = is_capitals
        self.type_key = self._type_key() * 2 + is_capitals
        self.alike = Groups((self.type_key * 2 + self.is_centred) * 2 + self.is_short)
        self.peers = Groups((self.type_key * 2 + (table.place[table.firsts] > 0)) * 1024 + self.counts.style)
        self.twins = Groups(np.where((self.text.key > 0) | (self.chars < 12), self.text.key, -1 - self.rows))
        self.columns = np.vstack(
            [self._words(), self._labels(), self._type(), self._spacing(), self._place(), self._edges()]
        )
        """A row for each feature."""

    def inputs(self, network: Network) -> Array:
        vectors = network.words(*self.word_numbers(), WORD_GROUPS * self.count).reshape(self.count, -1)
        return np.hstack([self.columns.T, vectors])

    def word_numbers(self) -> tuple[Array, Array]:
        """The words, and the group of each, which rises."""
        text, title = self.text, self.title
        edges = np.diff(text.owners, prepend=-1, append=self.count).nonzero()[0]
        firsts, lasts = edges[:-1], edges[1:] - 1
        numbers = np.concatenate([text.words[firsts], text.words[lasts], text.words, title.words])
        owners = (text.owners[firsts], text.owners[lasts], text.owners, title.owners)
        groups = np.concatenate([own * WORD_GROUPS + group for group, own in enumerate(owners)])
        order = groups.argsort(kind="stable")
        return numbers[order], groups[order]

    def neighbours(self) -> Neighbours:
        rows, before, after = self.rows, self.counts.before, self.counts.after
        alike, peers, twins = self.alike, self.peers, self.twins
        relations = [
            (rows, rows - 1, rows),
            (rows, rows + 1, rows + 2),
            (rows, rows - _NEAR, rows),
            (rows, rows + 1, rows + 1 + _NEAR),
            (rows, before, before + 1),
            (rows, after, after + 1),
            (alike.order, alike.low, alike.high),
            (peers.order, peers.low, peers.high),
            (twins.order, twins.low, np.where(twins.size > 1, twins.high, twins.low)),
            (rows, 0 * rows, 0 * rows + self.count),
            (rows, rows + 1, self.page_rows[1]),
        ]
        orders, lows, highs = np.array(relations).clip(0, self.count).transpose(1, 0, 2)
        numbers = np.arange(len(relations))[:, None]
        order, starts = orders * len(relations) + numbers, numbers * self.count
        return Neighbours(order.ravel(), (lows + starts).T.ravel(), (highs + starts).T.ravel())

    def _read_words(self, spans: Array, run_ins: Array) -> None:
        table, (self.sign, stop, _) = self.table, run_ins
        self.chars = np.add.reduceat(table.length + 1, table.firsts) - 1
        """The stretch's length; `own` is that without its label."""
        self.own, self.opens_quotation = np.maximum(self.chars - spans[1], 0), spans[0] > 0
        ends = np.minimum(self.chars, spans[1] + _LONGEST_TEXT).tolist()
        self.text = Wording([head[a:b] for head, a, b in zip(table.heads, spans[1].tolist(), ends, strict=True)])
        self.title = Wording(
            [head[a:b] for head, a, b in zip(table.heads, spans[1].tolist(), stop.tolist(), strict=True)]
        )
        self.tails = [table.texts[last][-6:] for last in table.lasts.tolist()]
        self.ending = table.ending[table.lasts]

    def _measure(self) -> None:
        """Distances across the page are in shares of the text's width."""
        table, firsts, lasts, draft = self.table, self.table.firsts, self.table.lasts, self.table.draft
        self.look = look = {name: column[firsts] for name, column in table.looks.items()}
        body_size = _commonest(look["size"], self.chars) if draft.source.looks else 0
        self.size = look["size"] / body_size if body_size else look["size"] * 0
        self.width = width = max(draft.style.width, 20)
        margins = table.indent[np.lexsort((table.indent, table.page))]
        page_low, page_high = (
            table.page.searchsorted(table.page[firsts]),
            table.page.searchsorted(table.page[firsts], "right"),
        )
        self.on_page = firsts - page_low, page_high - 1 - lasts
        page = table.page[firsts]
        self.page_rows = page.searchsorted(page), page.searchsorted(page, "right")
        self.margin = margins[page_low + (page_high - page_low) // 8]
        self.left = look["inset"] / 450 if draft.source.looks else (table.indent[firsts] - self.margin) / width
        self.slack = (width - table.right[lasts]) / width * draft.style.wrapped
        is_centred = (self.left > 0.1) & (np.abs(self.left - self.slack) < 0.12) & draft.style.wrapped
        self.is_centred = look["centred"] > 0 if draft.source.looks else is_centred
        self.block_chars = np.bincount(table.block, table.length + 1)[table.block[firsts]]
        self.is_short = self.block_chars < _PROSE

    def _type_key(self) -> Array:
        look, key = self.look, np.zeros(self.count, np.int64)
        for name in ("size", "bold", "italic", "underlined", "font", "colour") if self.table.draft.source.looks else ():
            key = (key * 1_000_003 + (2 * look[name]).astype(np.int64)) % (1 << 40)
        return key

    def _words(self) -> Array:
        text, title, tails = self.text, self.title, self.tails
        length = np.maximum(text.length, 1)
        above, below = np.roll(self.ending, 1), np.roll(text.first, -1)
        before_last = wording.kinds_of([tail[-2:] for tail in tails])
        (classes, last_class), (title_classes, last_in_title) = text.classes(), title.classes()
        counted = [
            *classes, *title_classes[:2], title_classes[3], *text.counts[wording.PERIOD :], text.word_count, text.capitalised, text.uncapitalised, text.sentences,
            text.gaps, self.own, self.block_chars, np.roll(self.block_chars, -1), np.roll(self.block_chars, 1),
            title.word_count, title.uncapitalised, title.counts[wording.DIGIT], title.counts[wording.QUOTE],
        ]  # fmt: skip
        parts = [
            *(text.counts[wording.LOWER : wording.BLANK] / length), self.is_capitals,
            text.uncapitalised / np.maximum(text.capitalised + text.uncapitalised, 1),
            title.uncapitalised / np.maximum(title.capitalised + title.uncapitalised, 1),
            title.counts[wording.UPPER] / np.maximum(title.length, 1), self.opens_quotation,
            before_last == wording.PERIOD, before_last == wording.DIGIT, before_last == wording.BLANK,
            above == wording.PERIOD, above == wording.COLON, above == wording.LOWER, above == wording.COMMA,
            below == wording.LOWER, below == wording.UPPER, classes[0] > 0, title_classes[0] > 0, last_class == 5,
            last_in_title >= 4, (self.sign > 0) & (title.uncapitalised == 0), np.roll(last_class == 5, 1),
            self._pages_rise(), np.roll(self.own == 0, 1),
        ]  # fmt: skip
        kinds = [(text.first, wording.KINDS), (self.ending, wording.KINDS), (self.sign, 9)]
        return np.vstack([amounts(counted), shares(parts), one_hot([*kinds, (_LENGTHS.searchsorted(self.own), 9)])])

    def _pages_rise(self) -> Array:
        """1 where a stretch ends in a number a little over the last that one ended in, and -1 where it is lower."""
        rows, rises = (self.ending == wording.DIGIT).nonzero()[0], np.zeros(self.count)
        steps = np.diff([int(_LAST_NUMBER.search(self.tails[row] + " ")[0] or 0) for row in rows.tolist()])  # type: ignore[index]
        rises[rows[1:]] = np.where((steps >= 0) & (steps < 10), 1, -1)
        return rises

    def _labels(self) -> Array:
        counts, table, marks = self.counts, self.table, self.table.draft.declared.marks
        starts = table.start[table.firsts]
        self.level = levels_at(marks["heading"], starts)
        """1 for a declared heading of no level, and one more than the level of any other."""
        self.is_quoted = levels_at(marks["quotation"], starts) > 0
        self.bookmark = self._bookmarks()
        is_row = table.is_row[table.firsts]
        flags = [
            *counts.facts[4:], counts.before >= 0, counts.after >= 0, counts.value == 1,
            (counts.tier == DOTTED + 1) & (counts.depth > 2), (counts.before == self.rows - 1) & (self.rows > 0),
            counts.after == self.rows + 1, np.roll(counts.value, -1) == 1, self.level > 0, self.level == 2,
            self.bookmark > 0, levels_at(marks["label"], starts) > 0, self.is_quoted, is_row,
        ]  # fmt: skip
        return np.vstack([shares(flags), amounts([counts.value]), one_hot([(counts.tier, ITEM + 2)])])

    def _bookmarks(self) -> Array:
        """The level of the bookmark that has the stretch's words."""
        bookmarks = self.table.draft.source.bookmarks
        if not bookmarks:
            return 0 * self.rows
        from_labels = [title[read_opening(title)[2] :][:_LONGEST_TEXT] if title else "" for _, title in bookmarks]
        levels = dict(zip(Wording(from_labels).key.tolist(), (level for level, _ in bookmarks), strict=True)) | {0: 0}
        return np.array([levels.get(key, 0) for key in self.text.key.tolist()])

    def _type(self) -> Array:
        look, draft, weights = self.look, self.table.draft, self.chars
        is_typed = bool(draft.source.looks)
        names = ("bold", "italic", "underlined", "font", "colour")
        differs = [look[name] != (_commonest(look[name], weights) if is_typed else 0) for name in names]
        constants = np.array([is_typed, draft.source.has_boxes, draft.style.wrapped, draft.declared.has_blocks])
        total = weights.sum()
        self.is_plain = ~np.any(differs, axis=0) & ~self.is_centred & (self.size < 1.05) & ~self.is_capitals
        parts = [
            look["bold"], look["italic"], look["underlined"], look["ruled"], look["continues"], *differs,
            self.table.looks["continues"].take(self.table.lasts + 1, mode="clip"),
            self.is_centred, 4 * (self.size - 1) * (self.size > 0), 4 * (self.size - np.roll(self.size, -1)),
            self.type_key != np.roll(self.type_key, 1), self.type_key != np.roll(self.type_key, -1),
            4 * Groups(self.type_key).total(weights) / total, self.peers.total(self.is_short) / self.peers.size,
            *constants[:, None].repeat(self.count, axis=1),
        ]  # fmt: skip
        alike, twins = self.alike, self.twins
        counted = [
            alike.size, alike.rank - alike.low, self.peers.size, twins.rank - twins.low, twins.high - twins.rank - 1,
        ]  # fmt: skip
        kinds = [(_SIZES.searchsorted(self.size), 9), (self.table.tag[0, self.table.firsts], len(TAGS) + 1)]
        return np.vstack([shares(parts), amounts(counted), one_hot(kinds)])

    def _spacing(self) -> Array:
        table, firsts, lasts, style = self.table, self.table.firsts, self.table.lasts, self.table.draft.style
        above, below = firsts - 1, (lasts + 1) % len(table.lines)
        left, top, right, bottom = table.box
        steps = top - np.roll(top, 1)
        usual = np.sort(steps[table.place > 0])[(table.place > 0).sum() // 2 :][:1].sum() or 0.02
        steps = np.where(table.page == np.roll(table.page, 1), steps / usual - 1, 0) * table.draft.source.has_boxes
        gaps = table.gap - (style.spacing if style.wrapped else np.sort(table.gap)[len(table.gap) // 3])
        gaps = gaps * (table.page == np.roll(table.page, 1))
        parts = [
            steps[firsts], steps[below], gaps[firsts] > 0, gaps[below] > 0, gaps[firsts] / 3, gaps[below] / 3,
            2 * self.left, 2 * self.slack, 8 * (np.roll(self.left, -1) - self.left), 8 * (self.left - np.roll(self.left, 1)),
            2 * (self.width - table.right[above]) / self.width * style.wrapped, self.left > 0.02,
            8 * (table.indent[lasts] - table.indent[firsts]) / self.width,
            left[firsts], top[firsts], right[firsts], 8 * np.minimum(top, 1 - bottom)[firsts],
            4 * np.abs(left + right - 1)[firsts] * (right[firsts] > 0),
            table.place[firsts] == 0, table.place[below] == 0,
        ]  # fmt: skip
        return np.vstack([shares(parts), amounts([lasts - firsts, table.place[firsts]])])

    def _place(self) -> Array:
        """Where it lies in the document and on its page, and how much prose comes before and after it."""
        table, page = self.table, self.table.page[self.table.firsts]
        self.prose = prose = np.append(0, (self.chars * (~self.is_short & (self.text.uncapitalised > 1))).cumsum())
        alike, twins = self.alike, self.twins
        next_alike = np.where(alike.rank + 1 < alike.high, alike.order.take(alike.rank + 1, mode="clip"), self.count)
        is_paged = table.page[-1] > 0
        is_at_edge = (np.minimum(*self.on_page) < 3) & is_paged
        counted = [
            self.rows, self.count - 1 - self.rows, prose[:-1] // 32, (prose[-1] - prose[1:]) // 32,
            (prose[next_alike] - prose[1:]) // 32, (prose.take(self.rows + 4, mode="clip") - prose[1:]) // 32,
            self.on_page[0] * is_paged, self.on_page[1] * is_paged, page, twins.total(is_at_edge) - is_at_edge,
        ]  # fmt: skip
        flags = [self.rows == 0, self.rows == self.count - 1, (self.on_page[0] == 0) & is_paged, is_at_edge]
        flags += [
            (page == 0) & is_paged,
            prose[:-1] == 0,
            prose[:-1] / max(prose[-1], 1),
            twins.total(is_at_edge) / twins.size,
        ]
        return np.vstack([amounts(counted), shares(flags)])

    def _edges(self) -> Array:
        """What tells furniture and notes: the same words at the same height, the body's reach, rules and markers."""
        table, twins, draft, (page_low, page_high) = self.table, self.twins, self.table.draft, self.page_rows
        top, page, starts = table.box[1, table.firsts], table.page[table.firsts], table.start[table.firsts]
        is_level = np.zeros(self.count, bool)
        is_next = np.zeros(self.count, bool)
        for step in (-1, 1):
            other = twins.order.take(twins.rank + step, mode="clip")
            is_twin = (twins.low[other] == twins.low) & (page[other] != page)
            is_near = np.abs(np.minimum(*self.on_page)[other] - np.minimum(*self.on_page)) < 2
            is_level |= is_twin & (np.abs(top[other] - top) < _SAME_HEIGHT) & (is_near | draft.source.has_boxes)
            is_next |= is_twin & (np.abs(page[other] - page) <= 2)
        is_prose = ~self.is_short & ~is_level & (np.abs(self.size - 1) < 0.05)
        tops, bottoms = (
            np.sort(np.append(top[is_prose], 0.5)),
            np.sort(np.append(table.box[3, table.lasts][is_prose], 0.5)),
        )
        is_rule = (self.look["ruled"] > 0) | (self.text.word_count == 0) & (self.own > 3)
        rules, prose = np.append(0, is_rule.cumsum()), np.append(0, is_prose.cumsum())
        raised = np.array([mark.start for mark in draft.declared.marks["marker"] if mark.level] or [-9])
        is_raised = np.abs(raised.take(raised.searchsorted(starts), mode="clip") - starts) < 2
        raisings, markers = (
            np.append(0, is_raised.cumsum()),
            np.array([mark.start for mark in draft.declared.references]),
        )
        margins = np.array([(-1, 0), *((start, number or 0) for start, number in draft.margin_lines)]).T
        number = margins[1, margins[0].searchsorted(starts, "right") - 1]
        left, _, right, bottom = table.box[:, table.firsts]
        is_at_edge = np.minimum.reduce([top, 1 - bottom, right, 1 - left]) < _BAND
        is_at_edge = is_at_edge if draft.source.has_boxes else np.minimum(*self.on_page) < _DEEPEST_FURNITURE
        self.is_outside = (is_at_edge | is_level | (self.size > 0) & (self.size < 0.9)) & (self.look["continues"] == 0)
        """It stands where furniture may."""
        flags = [
            is_level, is_next, twins.total(is_level) / (page[-1] + 1), top < tops[0] - _SAME_HEIGHT, top > bottoms[-1],
            8 * (tops[len(tops) // 30] - top).clip(0) * (top > 0), 8 * (top - bottoms[-1 - len(tops) // 30]).clip(0),
            rules[1:] > rules[page_low], is_raised, raisings[1:] > raisings[page_low], prose[page_high] > prose[1:],
            markers.searchsorted(starts) > markers.searchsorted(starts[page_low]), number > 0, number / 25,
            (number == 0) & bool(draft.margin_lines), table.gap[table.lasts] < draft.style.spacing,
        ]  # fmt: skip
        return shares(flags)
