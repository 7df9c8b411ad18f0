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
from lexchunk.model.ranges import members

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
_LEAST, _MOST = np.float32(0), np.float32(MOST)
_ONE_THREAD = (1 << 19) - 1
"""BLAS does so many multiplications on one thread. More would wake its others, which then spin for nothing."""
_POWERS = np.round(np.exp(-np.arange(12 * ONE) / ONE) * 1e6) + 1
"""Rounded, since the last bit of `exp` depends on the processor."""


class Neighbours(NamedTuple):
    """For each of several relations, the rows that each row hears from: `order[low:high]`."""

    order: Array
    low: Array
    high: Array

    def means(self, messages: Array) -> Array:
        """For each range, the mean of the rows of `messages` that it names, rounded down."""
        sums = np.zeros((len(self.order) + 1, messages.shape[1]), np.int32)
        messages.take(self.order, axis=0).astype(np.int32).cumsum(axis=0, dtype=np.int32, out=sums[1:])
        means = (sums.take(self.high, axis=0) - sums.take(self.low, axis=0)).astype(np.float32)
        means /= self.sizes.repeat(messages.shape[1], axis=1)
        return np.asarray(np.floor(means, out=means))

    @property
    def sizes(self) -> Array:
        return np.asarray(np.maximum(self.high - self.low, 1)[:, None], np.float32)

    def members(self) -> tuple[Array, Array]:
        """What the ranges hold, laid end to end, and the range that each is in."""
        ranges, places = members(self.low, self.high)
        return self.order[places], ranges


class Network:
    def __init__(self, weights: Mapping[str, Array], name: str) -> None:
        own = {key.removeprefix(f"{name}."): weights[key] for key in weights if key.startswith(f"{name}.")}
        self._vectors = own.pop("words")
        scaled = {key: value.astype(np.float32) / WEIGHT_ONE for key, value in own.items()}  # by a power of two: exact
        self._layers = {key: (scaled[key], scaled[f"{key}+"] * ONE + 0.5) for key in own if key[-1] != "+"}
        self._rounds = sum(key.startswith("tell") for key in self._layers)

    def words(self, groups: Neighbours) -> Array:
        """The mean of the vectors of each group's words."""
        return groups.means(self._vectors)

    def logits(self, inputs: Array, neighbours: Neighbours | None = None) -> Array:
        """In each round, a row tells its neighbours something of itself, and revises its state by what it hears."""
        state = _activate(self._layer("in", inputs))
        for number in range(self._rounds if neighbours else 0):
            assert neighbours is not None
            told = _activate(self._layer(f"tell{number}", state))
            heard = neighbours.means(told.reshape(len(neighbours.low), -1)).reshape(len(state), -1)
            state += self._layer(f"hear{number}", np.concatenate([state, heard], axis=1))
            _activate(state)
        return self._layer("out", state)

    def _layer(self, name: str, inputs: Array) -> Array:
        weights, bias = self._layers[name]
        block = max(1, _ONE_THREAD // weights.size // 4) * 4
        whole, sums = len(inputs) // block * block, np.empty((len(inputs), len(bias)), np.float32)
        if whole:
            blocks = inputs[:whole].reshape(-1, block, len(weights))
            np.matmul(blocks, weights, out=sums[:whole].reshape(-1, block, len(bias)))
        np.matmul(inputs[whole:], weights, out=sums[whole:])
        sums += bias
        return np.asarray(np.floor(sums, out=sums))


def _activate(sums: Array) -> Array:
    return np.asarray(sums.clip(_LEAST, _MOST, out=sums))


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
