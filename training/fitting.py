"""Fits the kind of network that `layout/scorer/network.py` runs, and rounds its weights to whole numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lexchunk.layout.scorer.network import MOST, ONE, WEIGHT_ONE, Array, Neighbours
from lexchunk.layout.scorer.wording import WORD_NUMBERS

Weights = dict[str, Array]
_CAP = MOST / ONE


class Example(NamedTuple):
    columns: Array
    words: Array
    groups: Array
    """The group that each word is in."""
    slots: Array
    """For each row, the groups whose mean vectors follow its columns."""
    wanted: Array
    """Each row's class; negative if it is unknown."""
    neighbours: Neighbours | None


class Plan(NamedTuple):
    classes: int
    width: int
    rounds: int
    message: int
    vector: int
    epochs: int
    batch: int
    """In rows."""
    dropout: float
    rate: float = 0.004
    decay: float = 0.1
    word_dropout: float = 0.5
    deafness: float = 0.15
    """How often a row hears nothing from one of its relations."""


class _Batch:
    """Examples laid end to end, with matrices that take the means of their words and of their neighbours."""

    def __init__(self, examples: Sequence[Example], known: Array, plan: Plan, chance: np.random.Generator) -> None:
        self.columns = np.vstack([example.columns for example in examples]) * np.float32(1 / ONE)
        self.wanted = np.concatenate([example.wanted for example in examples])
        offsets = np.cumsum([0, *(example.slots.max() + 1 for example in examples)])
        groups = np.concatenate([example.groups + at for example, at in zip(examples, offsets, strict=False)])
        slots = np.concatenate([example.slots.ravel() + at for example, at in zip(examples, offsets, strict=False)])
        words = known[np.concatenate([example.words for example in examples])]
        shares = (words >= 0) * (chance.random(len(words)) > plan.word_dropout) / (1 - plan.word_dropout)
        shares = (shares / np.bincount(groups)[groups]).astype(np.float32)
        self.words = sparse.csr_array((shares, (groups, words.clip(0))), (offsets[-1], known.max() + 2))[slots]
        related = [example.neighbours for example in examples if example.neighbours]
        if related:
            offsets = np.cumsum([0, *(len(each.order) for each in related)])
            order, low, high = np.hstack([np.array(each) + at for each, at in zip(related, offsets, strict=False)])
            scale, rows = 1 / Neighbours(order, low, high).sizes[:, 0], np.arange(len(order))
            scale = scale * (chance.random(len(rows), np.float32) > plan.deafness) / (1 - plan.deafness)
            entries = np.stack([-scale, scale], axis=1).ravel(), np.stack([low, high], axis=1).ravel()
            self._differences = sparse.csr_array(
                (*entries, np.arange(0, 2 * len(rows) + 1, 2)), (len(rows), len(rows) + 1)
            )
            self._order, self._places = order, np.empty_like(order)
            self._places[order] = rows

    def hear(self, told: Array) -> Array:
        messages = told.reshape(len(self._order), -1)
        mean = messages.mean(axis=0)
        sums = np.zeros((len(messages) + 1, messages.shape[1]), np.float32)
        (messages.take(self._order, axis=0) - mean).cumsum(axis=0, out=sums[1:])
        return np.asarray(self._differences @ (sums + np.arange(len(sums), dtype=np.float32)[:, None] * mean)).reshape(
            told.shape
        )

    def hear_back(self, slope: Array) -> Array:
        sums = -(self._differences.T @ slope.reshape(len(self._order), -1)).cumsum(axis=0)
        return np.asarray(sums.take(self._places, axis=0).reshape(slope.shape))


def _slopes(weights: Weights, batch: _Batch, plan: Plan, chance: np.random.Generator) -> Weights:
    """One pass forwards and back, for the cross-entropy of the rows whose class is known."""
    seen: dict[str, tuple[Array, Array]] = {}
    slopes: Weights = {}

    def forward(name: str, inputs: Array, dropout: float) -> Array:
        kept = (
            (chance.integers(256, size=inputs.shape, dtype=np.uint8) >= 256 * dropout) * np.float32(1 / (1 - dropout))
            if dropout
            else np.float32(1)
        )
        seen[name] = inputs * kept, kept
        return np.asarray(seen[name][0] @ weights[name] + weights[f"{name}+"])

    def back(name: str, slope: Array, skip: int = 0) -> Array:
        inputs, kept = seen[name]
        slopes[name], slopes[f"{name}+"] = inputs.T @ slope, slope.sum(axis=0)
        return np.asarray(slope @ weights[name][skip:].T * (kept[:, skip:] if kept.ndim else kept))

    def is_live(state: Array) -> Array:
        return np.asarray((state > 0) & (state < _CAP))

    count, known = len(batch.wanted), batch.wanted >= 0
    inputs = np.hstack([batch.columns, (batch.words @ weights["words"]).reshape(count, -1)])
    states, tellings = [forward("in", inputs, plan.dropout / 2).clip(0, _CAP)], []
    for number in range(plan.rounds):
        tellings.append(forward(f"tell{number}", states[-1], 0).clip(0, _CAP))
        change = forward(f"hear{number}", np.hstack([states[-1], batch.hear(tellings[-1])]), plan.dropout)
        states.append((states[-1] + change).clip(0, _CAP))
    logits = forward("out", states[-1], plan.dropout)
    slope = np.exp(logits - logits.max(axis=1, keepdims=True))
    slope /= slope.sum(axis=1, keepdims=True)
    slope[known, batch.wanted[known]] -= 1
    slope = back("out", slope * (known / np.float32(plan.batch))[:, None])
    for number in reversed(range(plan.rounds)):
        slope = slope * is_live(states[number + 1])
        own, heard = np.hsplit(back(f"hear{number}", slope), [plan.width])
        slope = slope + own + back(f"tell{number}", batch.hear_back(heard) * is_live(tellings[number]))
    slope = back("in", slope * is_live(states[0]), skip=batch.columns.shape[1])
    return slopes | {"words": batch.words.T @ slope.reshape(-1, plan.vector)}


def _batches(examples: Sequence[Example], plan: Plan, chance: np.random.Generator) -> Iterator[list[Example]]:
    for _ in range(plan.epochs):
        batch, rows = [], 0
        for index in chance.permutation(len(examples)):
            batch.append(examples[index])
            if (rows := rows + len(examples[index].wanted)) >= plan.batch:
                yield batch
                batch, rows = [], 0
        yield from [batch] * bool(batch)


def _initial(example: Example, words: int, plan: Plan, chance: np.random.Generator) -> Weights:
    heard = plan.message * (len(example.neighbours.order) // len(example.wanted) if example.neighbours else 0)
    shapes = {"in": (example.columns.shape[1] + plan.vector * example.slots.shape[1], plan.width)}
    for number in range(plan.rounds):
        shapes |= {f"tell{number}": (plan.width, heard), f"hear{number}": (plan.width + heard, plan.width)}
    shapes["out"] = plan.width, plan.classes
    weights = {name: chance.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    weights |= {f"{name}+": np.full(shape[1], 0.1) for name, shape in shapes.items()}
    weights["words"] = np.zeros((words + 1, plan.vector))
    return {name: values.astype(np.float32) for name, values in weights.items()}


def fit(examples: Sequence[Example], vocabulary: Array, plan: Plan, seed: int) -> Weights:
    """By Adam with weight decay. Only the words in `vocabulary` get a vector."""
    chance, known = np.random.default_rng(seed), np.full(WORD_NUMBERS, -1)
    known[vocabulary] = np.arange(len(vocabulary))
    weights = _initial(examples[0], len(vocabulary), plan, chance)
    means, squares = ({name: np.zeros_like(values) for name, values in weights.items()} for _ in range(2))
    batches = list(_batches(examples, plan, chance))
    for step, batch in enumerate(batches, 1):
        rate = plan.rate * min(20 * step / len(batches), 1.02 - step / len(batches))
        for name, slope in _slopes(weights, _Batch(batch, known, plan, chance), plan, chance).items():
            means[name] += 0.1 * (slope - means[name])
            squares[name] += 0.01 * (slope * slope - squares[name]) + 1e-20
            change = means[name] / (np.sqrt(squares[name] / (1 - 0.99**step)) + 1e-6)
            weights[name] -= rate * (change + plan.decay * weights[name] * (name[-1] != "+"))
    vectors = np.zeros((WORD_NUMBERS, plan.vector))
    vectors[vocabulary] = weights.pop("words")[:-1]
    whole = {name: np.round(values * WEIGHT_ONE).astype(np.int16) for name, values in weights.items()}
    if any(MOST * np.abs(values.astype(int)).sum(axis=0).max() >= 1 << 23 for values in whole.values()):
        raise SystemExit("the weights have grown so large that sums of them would not be exact")
    return whole | {"words": np.round(vectors * ONE).clip(-127, 127).astype(np.int8)}
