"""Trains the line scorer: `python -m training.train DOCUMENTS`. docs/training.md describes the labels."""

from __future__ import annotations

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lexchunk.layout.odds import ROLES
from lexchunk.layout.scorer.network import FORMAT, SHIPPED, Array
from training.examples import Lesson, lessons_of
from training.fitting import Plan, Weights, fit
from training.invented import Invented
from training.labels import read_records

LABELS = Path(__file__).with_name("labels.jsonl.gz")
PLANS = {
    "roles": Plan(len(ROLES), width=112, rounds=3, message=10, vector=12, epochs=36, batch=1200, dropout=0.25),
    "nesting": Plan(2, width=32, rounds=0, message=0, vector=4, epochs=20, batch=800, dropout=0.2),
}
_FEWEST_DOCUMENTS = 8
"""A word that fewer documents have gets no vector, so the weights say nothing of any one document's names."""


def vocabulary_of(lessons: Sequence[Lesson]) -> Array:
    words: dict[str, set[int]] = defaultdict(set)
    for lesson in lessons:
        words[lesson.record.file].update(lesson.roles.words.tolist())
    documents = Counter(word for own in words.values() for word in own)
    return np.array(sorted(word for word, count in documents.items() if count >= _FEWEST_DOCUMENTS), int)


def train(lessons: Sequence[Lesson], seed: int) -> Weights:
    vocabulary, weights = vocabulary_of(lessons), {"format": np.array(FORMAT)}
    for name, plan in PLANS.items():
        examples = [example for lesson in lessons if (example := getattr(lesson, name))]
        weights |= {f"{name}.{key}": values for key, values in fit(examples, vocabulary, plan, seed).items()}
    return weights


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path, help="the folder that the labels' paths start from")
    parser.add_argument("--labels", type=Path, action="append", help="a file of labels; may be repeated")
    parser.add_argument("--output", type=Path, default=SHIPPED)
    parser.add_argument("--without-fold", type=int, metavar="K", help="leave that fold out, to score on it")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args(arguments)
    records = [record for path in args.labels or [LABELS] for record in read_records(path)]
    records = [record for record in records if record.fold != args.without_fold]
    if missing := [
        name
        for record in records
        for name in (record.file, record.pdf)
        if name and not (args.documents / name).is_file()
    ]:
        parser.error(f"{len(missing)} labelled files are not in {args.documents}, such as {missing[0]}")
    invented = Invented()
    lessons = [lesson for record in records for lesson in lessons_of(record, args.documents, invented)]
    with args.output.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **train(lessons, args.seed))
    print(f"{args.output}: trained on {len(lessons)} copies of {len(records)} documents")


if __name__ == "__main__":
    main()
