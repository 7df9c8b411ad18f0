"""Trains the guess at a document's family: `python -m training.doc_types DOCUMENTS`.

It prints how each set of documents fares under weights that were trained without its fold.
"""

from __future__ import annotations

import argparse
import gzip
import json
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from scipy import optimize, sparse, special

from lexchunk import Config
from lexchunk.documents import read_documents
from lexchunk.families import FAMILIES, GENERAL, family_of
from lexchunk.families.guess import FIRST_TITLE, SECOND_TITLE, SELF, TOP, UNIT, WEIGHTS, Guesser
from lexchunk.model.source import SourceDocument
from lexchunk.model.stages import Normalized
from lexchunk.stages.normalize import normalize

NAMES = [family.name for family in (*FAMILIES, GENERAL)]
FOLDS = 5
_BY_PATH = {
    "corpus/contracts-*": "contract",
    "corpus/opinions-*": "us_opinion",
    "corpus/scotus-0*": "us_opinion",
    "retrieval/docs*": "contract",
    "structure/docs/bill-[hx]*/*": "statute",
    "structure/docs/us*/*": "statute",
    "structure/docs/*cfr-*/*": "regulation",
    "structure/docs/eu-*/*": "regulation",
    "structure/docs/fr-*/*": "regulation",
    "structure/docs/canleg-*/SOR*": "regulation",
    "structure/docs/cjeu-*/*": "judgment",
    "structure/docs/ukcase-txt/*": "judgment",
}
"""Collections whose publisher says what they hold."""
_LARGEST_SET = 40
"""A larger set of documents counts for no more than this many."""
_FEWEST_DOCUMENTS = 8
"""A feature that fewer have gets no weight, so the weights say nothing of any one document's names."""
_OPENING = 900
"""Each document is also shown cut to this length."""
_START = (
    ("titles", FIRST_TITLE, 2),
    ("titles", SECOND_TITLE, 1),
    ("selves", SELF, 2),
    ("tops", TOP, 1.2),
    ("phrases", b"", 0.6),
)
_SPREAD, _KNOWN_SPREAD = 0.23, 0.6
"""How far a weight is expected to move from where it starts."""
_BALANCE = 0.7
"""At 1, every family would count the same, however few documents it has."""
_LEAST_WEIGHT = 0.025


class Example(NamedTuple):
    text: str
    family: str
    set: str
    fold: int


def read_examples(folder: Path) -> Iterator[Example]:
    with gzip.open(folder / "assorted/lines.jsonl.gz", "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            family = record["fields"].get("doc_type", "general")
            if family == "opinion":
                family = "us_opinion" if record["set"] == "en-opinion" else "judgment"
            for document in _documents(folder / record["file"]):
                yield Example(document.text, family, record["set"], record["fold"])
    for pattern, family in _BY_PATH.items():
        for path in sorted(folder.glob(pattern)):
            for document in _documents(path):
                fold = crc32(Path(document.source.doc_id).stem.encode()) % FOLDS
                if not document.text.lstrip().startswith("Usage:"):  # a converter's message, in place of an opinion
                    yield Example(document.text, family, pattern, fold)


def _documents(path: Path) -> Iterator[Normalized]:
    return (normalize(found) for found in read_documents(path, Config()) if isinstance(found, SourceDocument))


def _known() -> dict[bytes, Any]:
    """The weights that training starts from, by feature."""
    known: dict[bytes, Any] = defaultdict(lambda: np.zeros(len(NAMES)))
    for family, lists in tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")).items():
        for name, prefix, weight in _START:
            for words in lists.get(name, "").split("," if name == "phrases" else None):
                known[prefix + words.strip().encode("latin-1")][NAMES.index(family)] = weight
    return dict(known)


def _arrays(features: Sequence[bytes], weights: Any) -> dict[str, Any]:
    return {"names": np.array(NAMES), "features": np.array(features), "weights": np.round(UNIT * weights).astype("i2")}


def train(examples: Sequence[Example]) -> dict[str, Any]:
    known, sizes = _known(), Counter(example.set for example in examples)
    features_of = Guesser(_arrays(list(known), np.array(list(known.values())))).features
    shown: list[tuple[set[bytes], str, float]] = []
    for text, family, name, _ in examples:
        weight = min(1, _LARGEST_SET / sizes[name])
        shown += [({*features_of(text)}, family, weight), ({*features_of(text[:_OPENING])}, family, weight / 2)]
    counts = Counter(feature for features, _, _ in shown[::2] for feature in features)
    vocabulary = sorted({*known, *(feature for feature, count in counts.items() if count >= _FEWEST_DOCUMENTS)})
    # The second fit has only the features that mattered in the first, which keeps the file small and quick to load.
    largest = abs(_fit(shown, vocabulary, known)).max(axis=1)
    vocabulary = [feature for feature, weight in zip(vocabulary, largest, strict=True) if weight >= _LEAST_WEIGHT]
    return _arrays(vocabulary, _fit(shown, vocabulary, known))


def _fit(shown: Sequence[tuple[set[bytes], str, float]], vocabulary: Sequence[bytes], known: dict[bytes, Any]) -> Any:
    """Logistic regression, held near what is known. Nothing in it is random."""
    columns = {feature: column for column, feature in enumerate(vocabulary)}
    rows = [sorted(columns[feature] for feature in features if feature in columns) for features, _, _ in shown]
    ends = np.cumsum([0, *map(len, rows)])
    inputs = sparse.csr_array((np.ones(ends[-1]), np.concatenate(rows), ends), shape=(len(rows), len(columns)))
    truth = np.eye(len(NAMES))[[NAMES.index(family) for _, family, _ in shown]]
    truth *= np.array([[weight] for _, _, weight in shown])
    truth *= (truth.sum(axis=0).mean() / truth.sum(axis=0)) ** _BALANCE
    start = np.array([known.get(feature, np.zeros(len(NAMES))) for feature in vocabulary])
    spread = np.array([[_KNOWN_SPREAD if feature in known else _SPREAD] for feature in vocabulary])

    def loss(steps: Any) -> tuple[float, Any]:
        odds = special.log_softmax(inputs @ (start + spread * steps.reshape(start.shape)), axis=1)
        slope = spread * (inputs.T @ (truth.sum(axis=1, keepdims=True) * np.exp(odds) - truth))
        return steps @ steps / 2 - (truth * odds).sum(), steps + slope.ravel()

    steps = optimize.minimize(loss, np.zeros(start.size), jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    return start + spread * steps.reshape(start.shape)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path, help="the folder of the labelled sets")
    examples = list(read_examples(parser.parse_args().documents))
    doc_types = {family.name: family.doc_type for family in (*FAMILIES, GENERAL)}
    verdicts: dict[str, Counter[str]] = {example.set: Counter() for example in examples}
    for fold in range(FOLDS):
        guesser = Guesser(train([example for example in examples if example.fold != fold]))
        for text, family, name, _ in (example for example in examples if example.fold == fold):
            found = family_of(text, guesser=guesser).doc_type
            verdicts[name]["right" if found == doc_types[family] else "wrong" if found else "null"] += 1
    for name, counts in verdicts.items():
        print(f"{name:32}", *(f"{counts[verdict]:4} {verdict}" for verdict in ("right", "null", "wrong")))
    np.savez_compressed(WEIGHTS, **train(examples))


if __name__ == "__main__":
    main()
