"""What the scorer sees of two headings, to say whether the later one lies under the earlier."""

from __future__ import annotations

from itertools import islice
from operator import ge, lt

import numpy as np

from lexchunk.layout import odds
from lexchunk.layout.scorer.features import PROSE_UNIT, TIERS, Features
from lexchunk.layout.scorer.network import Array, Neighbours, Network
from lexchunk.layout.scorer.scales import amounts, one_hot, shares
from lexchunk.layout.scorer.stretches import STYLES
from lexchunk.layout.scorer.table import TYPE
from lexchunk.layout.scorer.wording import COLON

_OLDER_KINDS, _NEWEST_KINDS = 7, 2
_PARTS = np.arange(3)[:, None]
"""The parts of a number such as `4.2.1` that are compared."""


class Headings:
    """The stretches that open a heading. Headings of one kind have the same type and the same style of label."""

    def __init__(self, features: Features, rows: Array, roles: Array, runs_in: Array) -> None:
        """`roles` holds that of every stretch."""
        others = np.append(((roles != odds.CONTINUED) & (roles < odds.FURNITURE)).nonzero()[0], len(roles))
        ends = others[others.searchsorted(rows, "right")]  # the stretch after each one's last
        self._features, self.rows, self._ends, self._runs_in = features, rows, ends, runs_in
        style = features.counts.style[rows]
        setting = (features.type_key[rows] * 2 + features.is_centred[rows]) * 2 + runs_in
        keys = np.where(runs_in & (style > 0), 0, setting) * STYLES + style
        order = keys.argsort(kind="stable")
        self._kinds = order[keys[order].searchsorted(keys)]
        """A kind goes by the number of its first heading."""
        self._is_stacked = np.concatenate([ends[:-1] == rows[1:], [False]])
        """The next heading stands right under it."""

    def pairs(self) -> tuple[Array, Array]:
        """Each heading, with the latest earlier one of each kind seen lately, and any that stands above that."""
        outer: list[int] = []
        inner: list[int] = []
        latest: dict[int, int] = {}
        for number, kind in enumerate((self._kinds * 2 + self._is_stacked).tolist()):
            outer += latest.values()
            inner += [number] * len(latest)
            latest.pop(kind, None)
            latest[kind] = number
            if len(latest) > _OLDER_KINDS + _NEWEST_KINDS:  # the first kinds are often the outermost, so they stay
                del latest[max(islice(latest, _OLDER_KINDS), key=lambda kind: kind // 2)]
        return np.array(outer, np.int64), np.array(inner, np.int64)

    def inputs(self, network: Network, outer: Array, inner: Array) -> Array:
        vectors = network.words(self._word_groups()).T
        return np.concatenate([self.columns(outer, inner), vectors.take(outer, 1), vectors.take(inner, 1)]).T

    def word_numbers(self) -> tuple[Array, Array]:
        """For training: the words of the headings, and the heading that each is in."""
        return self._word_groups().members()

    def _word_groups(self) -> Neighbours:
        text, title, rows = self._features.text, self._features.title, self.rows
        low = np.where(self._runs_in, title.low[rows], text.low[rows])
        high = np.where(self._runs_in, title.high[rows], text.high[rows])
        return Neighbours(self._features.words, low, high)

    def columns(self, outer: Array, inner: Array) -> Array:
        is_stacked = self._is_stacked & ~self._runs_in
        own = self._own_columns(is_stacked)
        flags = shares([*self._order(outer, inner), *self._contrasts(self.rows[outer], self.rows[inner])])
        kinds, count = self._kinds, len(self.rows)
        steps = kinds[:-1] * count + kinds[1:]
        both_ways = np.array([kinds[outer] * count + kinds[inner], kinds[inner] * count + kinds[outer]])
        counted = [inner - outer, self.rows[inner] - self.rows[outer]]
        for among in (steps, steps[is_stacked[:-1]]):  # how often the one kind comes next after the other
            counted.extend(_occurs(np.sort(among), both_ways, both_ways + 1))
        return np.concatenate([own.take(outer, 1), own.take(inner, 1), flags, amounts(counted)])

    def _own_columns(self, is_stacked: Array) -> Array:
        features, rows, kinds, numbers = self._features, self.rows, self._kinds, np.arange(len(self.rows))
        counts, look, sizes = features.counts, features.look, np.bincount(kinds)[kinds]
        set_as = [look["bold"], look["italic"], look["underlined"], features.is_capitals, features.is_centred]
        flags = [
            self._runs_in, is_stacked, *(fact[rows] for fact in set_as),
            counts.value[rows] == 1, counts.after[rows] >= 0, counts.before[rows] >= 0, kinds == numbers,
            features.lines_above[rows] == 0, features.text.uncapitalised[rows] > 0, features.ending[rows] == COLON,
            kinds == 0, np.bincount(kinds, is_stacked)[kinds] / sizes,
        ]  # fmt: skip
        counted = [sizes - 1, features.own[rows], numbers, numbers[::-1], features.prose[rows] // PROSE_UNIT]
        return np.concatenate([one_hot(counts.tier[rows], TIERS), shares(flags), amounts(counted)])

    def _order(self, outer: Array, inner: Array) -> list[Array]:
        """How the two, their counts and their kinds follow one another. `a` is of the earlier, `b` of the later."""
        features, counts, count = self._features, self._features.counts, len(self.rows)
        a, b, kind_a, kind_b = self.rows[outer], self.rows[inner], self._kinds[outer], self._kinds[inner]
        style, after, before = counts.style[a], counts.after[a], counts.before[b]
        by_kind, first_a, first_b = np.sort(self._kinds * count + np.arange(count)), kind_a * count, kind_b * count
        return [
            kind_a == kind_b, features.type_key[a] == features.type_key[b], self._ends[outer] == b, outer + 1 == inner,
            (style == counts.style[b]) & (style > 0), after == b, after > b, before > a, (before < a) & (before >= 0),
            self._extends(outer, inner), np.sign(kind_b - kind_a), kind_b > outer,
            _occurs(by_kind, first_a + inner + 1, first_a + count) > 0,
            _occurs(by_kind, first_b + outer + 1, first_b + inner) > 0,
        ]  # fmt: skip

    def _extends(self, outer: Array, inner: Array) -> Array:
        """1 where the inner number starts with the outer, as `4.2` does with `4`; -1 where it is longer and doesn't."""
        labels = map(self._features.labels.__getitem__, self.rows.tolist())
        values = [label.readings[0].value if label else () for label in labels]
        parts = np.array([(len(value), *value, 0, 0, 0)[:4] for value in values]).T
        a, b = parts.take(outer, 1), parts.take(inner, 1)
        agrees = ((a[1:] == b[1:]) | (a[0] <= _PARTS)).all(axis=0)
        return np.asarray((2 * agrees - 1) * ((a[0] > 0) & (b[0] > a[0])))

    def _contrasts(self, a: Array, b: Array) -> list[Array]:
        """How the stretches `a` and `b` differ in type, in label, and in the level that markup gives them."""
        features, counts, look = self._features, self._features.counts, self._features.look
        facts = {
            "level": features.level - 1, "bookmark": features.bookmark, "tag": features.table.tag[1],
            "tier": counts.tier, "depth": counts.depth, "size": features.size, "left": features.left,
            "words": features.text.key, "capitals": features.is_capitals, "centred": features.is_centred,
        } | {name: look[name] for name in TYPE[1:]}  # fmt: skip
        of_a, of_b = np.array(list(facts.values())).take([a, b], axis=1).swapaxes(0, 1)
        more = dict(zip(facts, of_a - of_b, strict=True))  # how much more the earlier has
        both = dict(zip(facts, np.minimum(of_a, of_b) > 0, strict=True))
        is_centred = features.is_centred[a] | features.is_centred[b]
        return [
            np.sign(more["size"]), 4 * more["size"], -8 * more["left"] * ~is_centred,
            more["font"] != 0, more["colour"] != 0,
            *(more[name] for name in ("bold", "italic", "underlined", "capitals", "centred")),
            *(-np.sign(more[name]) * both["tier"] for name in ("tier", "depth")),
            *(test(more[name], 0) & both[name] for name in ("level", "bookmark", "tag") for test in (lt, ge)),
            more["words"] == 0, np.full(len(a), bool(features.table.draft.source.looks)),
        ]  # fmt: skip


def _occurs(ordered: Array, low: Array, high: Array) -> Array:
    """How many of the ordered values lie in each range."""
    return np.asarray(ordered.searchsorted(high) - ordered.searchsorted(low))
