"""What the scorer sees of two headings, to say whether the later one lies under the earlier."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from lexchunk.layout.labels import ITEM
from lexchunk.layout.scorer.features import WORD_GROUPS, Features, amounts, one_hot, shares
from lexchunk.layout.scorer.network import Array, Network

_MOST_KINDS = 7


class Headings:
    """The stretches that open a heading. Headings of one kind have the same type and the same style of label."""

    def __init__(self, features: Features, rows: Array, ends: Array, runs_in: Array) -> None:
        """`ends` holds the stretch after each one's last."""
        self._features, self.rows, self._ends, self._runs_in = features, rows, ends, runs_in
        style = features.counts.style[rows]
        setting = (features.type_key[rows] * 2 + features.is_centred[rows]) * 2 + runs_in
        keys = np.where(runs_in & (style > 0), 0, setting) * 1024 + style
        _, self._firsts, self._kinds, self._sizes = np.unique(keys, True, True, True)

    def pairs(self) -> tuple[Array, Array]:
        """Each heading, with the latest earlier one of each kind that was seen lately, and any that stands above that."""
        pairs: list[tuple[int, int]] = []
        latest: dict[int, int] = {}
        is_stacked = np.append(self._ends[:-1] == self.rows[1:], False)
        for number, kind in enumerate((self._kinds * 2 + is_stacked).tolist()):
            pairs += [(earlier, number) for earlier in latest.values()]
            latest.pop(kind, None)
            latest[kind] = number
            if len(latest) > _MOST_KINDS + 2:  # the first kinds are often the outermost, so they stay
                del latest[max(list(latest)[:_MOST_KINDS], key=lambda kind: self._firsts[kind // 2])]
        outer, inner = np.array(pairs, np.int64).reshape(-1, 2).T
        return outer, inner

    def inputs(self, network: Network, outer: Array, inner: Array) -> Array:
        vectors = network.words(*self.word_numbers(), len(self.rows))
        return np.hstack([self.columns(outer, inner).T, vectors[outer], vectors[inner]])

    def word_numbers(self) -> tuple[Array, Array]:
        """The words of the headings, and the heading that each is in."""
        numbers, groups = self._features.word_numbers()
        wanted = self.rows * WORD_GROUPS + 2 + self._runs_in
        at = wanted.searchsorted(groups).clip(0, len(wanted) - 1)
        return numbers[wanted[at] == groups], at[wanted[at] == groups]

    def columns(self, outer: Array, inner: Array) -> Array:
        features, rows, kinds, count = self._features, self.rows, self._kinds, len(self.rows)
        counts, look, table = features.counts, features.look, features.table
        is_stacked = np.append(self._ends[:-1] == rows[1:], False) & ~self._runs_in
        own = np.vstack([
            one_hot([(counts.tier[rows], ITEM + 2)]),
            shares([
                self._runs_in, is_stacked, look["bold"][rows], look["italic"][rows], look["underlined"][rows],
                features.is_capitals[rows], features.is_centred[rows], counts.value[rows] == 1, counts.after[rows] >= 0,
                counts.before[rows] >= 0, self._firsts[kinds] == np.arange(count), features.on_page[0][rows] == 0,
                features.text.uncapitalised[rows] > 0, features.ending[rows] == 7, self._firsts[kinds] == 0,
                np.bincount(kinds, is_stacked)[kinds] / self._sizes[kinds],
            ]),
            amounts([self._sizes[kinds] - 1, features.own[rows], np.arange(count), count - 1 - np.arange(count), features.prose[rows] // 32]),
        ])  # fmt: skip
        a, b, kind_a, kind_b = rows[outer], rows[inner], kinds[outer], kinds[inner]
        width = len(self._sizes)
        steps = kinds[:-1] * width + kinds[1:]
        stacked, steps = np.sort(steps[is_stacked[:-1]]), np.sort(steps)
        forwards, backwards = kind_a * width + kind_b, kind_b * width + kind_a
        levels = (features.level - 1, features.bookmark, table.tag[1, table.firsts])
        in_order = np.sort(kinds * count + np.arange(count))
        values = [label.readings[0].value if label else () for label in map(features.labels.__getitem__, rows.tolist())]
        flags = [
            kind_a == kind_b, features.type_key[a] == features.type_key[b], self._ends[outer] == b, outer + 1 == inner,
            (counts.style[a] == counts.style[b]) & (counts.style[a] > 0), counts.after[a] == b, counts.after[a] > b,
            counts.before[b] > a, (counts.before[b] < a) & (counts.before[b] >= 0), _extends(values, outer, inner),
            np.sign(self._firsts[kind_b] - self._firsts[kind_a]), self._firsts[kind_b] > outer,
            _occurs(in_order, kind_a * count + inner + 1, (kind_a + 1) * count) > 0,
            _occurs(in_order, kind_b * count + outer + 1, kind_b * count + inner) > 0,
            np.sign(features.size[a] - features.size[b]), 4 * (features.size[a] - features.size[b]),
            (8 * (features.left[b] - features.left[a])) * ~(features.is_centred[a] | features.is_centred[b]),
            *(look[name][a] != look[name][b] for name in ("font", "colour")),
            *(look[name][a] - look[name][b] for name in ("bold", "italic", "underlined")),
            1 * features.is_capitals[a] - features.is_capitals[b], 1 * features.is_centred[a] - features.is_centred[b],
            np.sign(counts.tier[b] - counts.tier[a]) * (counts.tier[a] * counts.tier[b] > 0),
            np.sign(counts.depth[b] - counts.depth[a]) * (counts.tier[a] * counts.tier[b] > 0),
            *(test(level[a], level[b]) & (level[a] > 0) & (level[b] > 0) for level in levels for test in (np.less, np.greater_equal)),
            features.text.key[a] == features.text.key[b], 0 * a + bool(table.draft.source.looks),
        ]  # fmt: skip
        counted = [inner - outer, b - a]
        counted += [_occurs(among, step, step + 1) for among in (steps, stacked) for step in (forwards, backwards)]
        return np.vstack([own[:, outer], own[:, inner], shares(flags), amounts(counted)])


def _occurs(ordered: Array, low: Array, high: Array) -> Array:
    return np.asarray(ordered.searchsorted(high) - ordered.searchsorted(low))


def _extends(values: Sequence[tuple[int, ...]], outer: Array, inner: Array) -> Array:
    """1 where the inner number starts with the outer, as `4.2` does with `4`; -1 where it has several parts and doesn't."""
    parts = np.array([(len(value), *value, 0, 0, 0)[:4] for value in values]).T
    a, b = parts[:, outer], parts[:, inner]
    agrees = ((a[1:] == b[1:]) | (np.arange(3)[:, None] >= a[0])).all(axis=0)
    return np.asarray((2 * agrees - 1) * (a[0] > 0) * (b[0] > a[0]))
