"""Runs a small network on whole numbers, so that its results are the same on every processor.

The numbers are held as 32-bit floats for the sake of BLAS. Every sum stays below 2**24, where those are exact, so the
order in which a library adds them up doesn't matter.
"""

from __future__ import annotations

import zipfile
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexchunk.errors import UsageError

Array = NDArray[Any]

ONE = 32
"""What stands for 1 in an input or an activation."""
MOST = 255
"""No input or activation is larger."""
WEIGHT_ONE = 512
"""What stands for 1 in a weight."""
FORMAT = 1
"""Raise it when the features change, since older weights then mean nothing."""
SHIPPED = Path(__file__).with_name("weights.npz")
_BLOCK = 16
"""BLAS multiplies so few rows on one thread. More would wake its others, which then spin for nothing."""
_POWERS = np.round(np.exp(-np.arange(12 * ONE) / ONE) * 1e6) + 1
"""Rounded, since the last bit of `exp` depends on the processor."""


class Neighbours(NamedTuple):
    """For each of several relations, the rows that each row hears from: `order[low:high]`."""

    order: Array
    low: Array
    high: Array

    def means(self, messages: Array) -> Array:
        """`messages` has a row for each row and relation, as `low` has, and so has the result."""
        sums = np.zeros((len(self.order) + 1, messages.shape[1]), np.int32)
        messages.take(self.order, axis=0).cumsum(axis=0, out=sums[1:])
        totals = (sums.take(self.high, axis=0) - sums.take(self.low, axis=0)).astype(np.float32)
        return np.asarray(np.floor(totals / self.sizes))

    @property
    def sizes(self) -> Array:
        return np.asarray(np.maximum(self.high - self.low, 1)[:, None], np.float32)


class Network:
    def __init__(self, weights: Mapping[str, Array], name: str) -> None:
        own = {key.removeprefix(f"{name}."): weights[key] for key in weights if key.startswith(f"{name}.")}
        self._vectors = own.pop("words").astype(np.int32)
        self._weights = {key: value.astype(np.float32) for key, value in own.items()}
        self._rounds = sum(key.startswith("tell") and key[-1] != "+" for key in own)

    def words(self, numbers: Array, groups: Array, count: int) -> Array:
        """The mean of the vectors of each group's words. `groups` rises, and `count` is how many there are."""
        edges = groups.searchsorted(np.arange(count + 1))
        return Neighbours(numbers, edges[:-1], edges[1:]).means(self._vectors)

    def logits(self, inputs: Array, neighbours: Neighbours | None = None) -> Array:
        """In each round, a row tells its neighbours something of itself, and revises its state by what it hears."""
        state = self._layer("in", inputs).clip(0, MOST)
        for number in range(self._rounds if neighbours else 0):
            assert neighbours is not None
            told = self._layer(f"tell{number}", state).clip(0, MOST).astype(np.int32)
            heard = neighbours.means(told.reshape(len(neighbours.low), -1)).reshape(len(state), -1)
            state = (state + self._layer(f"hear{number}", np.hstack([state, heard]))).clip(0, MOST)
        return self._layer("out", state)

    def _layer(self, name: str, inputs: Array) -> Array:
        weights, whole = self._weights[name], len(inputs) // _BLOCK * _BLOCK
        sums = np.empty((len(inputs), weights.shape[1]), np.float32)
        blocks = inputs[:whole].reshape(-1, _BLOCK, len(weights))
        np.matmul(blocks, weights, out=sums[:whole].reshape(-1, _BLOCK, weights.shape[1]))
        np.matmul(inputs[whole:], weights, out=sums[whole:])
        sums += self._weights[f"{name}+"] * ONE + WEIGHT_ONE // 2
        sums *= 1 / WEIGHT_ONE
        return np.asarray(np.floor(sums, out=sums))


def probabilities(logits: Array) -> Array:
    behind = (logits.max(axis=1, keepdims=True) - logits).astype(np.int64)
    powers = _POWERS.take(behind, mode="clip")
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


class Model(NamedTuple):
    roles: Network
    nesting: Network


@lru_cache(maxsize=4)
def load_model(path: str | None) -> Model:
    try:
        with np.load(path or SHIPPED, allow_pickle=False) as file:
            weights = dict(file)
        is_current = int(weights["format"]) == FORMAT
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise UsageError(f"weights: {path} is not a file of weights that training made: {error}") from None
    if not is_current:
        raise UsageError(f"weights: {path} was made for another version of lexchunk: train it again")
    return Model(Network(weights, "roles"), Network(weights, "nesting"))
