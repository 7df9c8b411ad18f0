"""The three ways in which a measurement becomes an input. Each gives a row for each feature, in whole numbers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from lexchunk.layout.scorer.network import ONE, Array

_LARGEST = 4095
_AMOUNTS = np.arange(-_LARGEST, _LARGEST + 1)
_LOGARITHMS = (np.round(np.log2(np.abs(_AMOUNTS) + 1) * 8) * np.sign(_AMOUNTS)).astype(np.float32)
_LEAST, _MOST = np.float32(-2), np.float32(2)
_HOT = np.eye(16, dtype=np.float32) * ONE


def amounts(values: Sequence[Array]) -> Array:
    """Counts and distances, on a scale on which each doubling is one step."""
    whole = np.concatenate(values, dtype=np.int64, casting="unsafe").reshape(len(values), -1)
    return np.asarray(_LOGARITHMS.take(whole + _LARGEST, mode="clip"))


def shares(values: Sequence[Array]) -> Array:
    """Flags, and fractions of about 1."""
    scaled: Array = np.concatenate(values, dtype=np.float32).reshape(len(values), -1)
    scaled.clip(_LEAST, _MOST, out=scaled)
    scaled *= ONE
    np.floor(scaled, out=scaled)
    return scaled


def one_hot(numbers: Array, size: int) -> Array:
    """A flag for each of the `size` values that a number can have."""
    return _HOT[:size, :size].take(numbers, axis=1, mode="clip")
