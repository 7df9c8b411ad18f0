"""The accuracy figures. Each takes a folder of labelled data and the product under test; see `benchmarks.accuracy`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.files import Row, read_rows
from benchmarks.peers import Splitter

Figures = dict[str, float]
Job = Callable[[Sequence[Path]], dict[str, list[Row]]]
"""Chunks files. For each document: rows of `chunks`, by start."""

PROBES_THAT_MUST_BE_ABSENT = {"paragraph", "furniture"}

_UP_TO_NEXT_WORD = re.compile(r"(?:\[bookmark: \w*\[\d+\]\]|\[\d+\]|[\W_])*")
_BARE_LABEL = re.compile(r"[\W\d_]*(?:[A-Za-z]|[ivxIVX]{1,5})?[\W\d_]*")


def sentences(data: Path, split: Splitter) -> Figures:
    """Precision, recall and F1 of sentence ends."""
    figures = {}
    for path in sorted(data.glob("sentences/*.jsonl*")):
        right = proposed = labelled = 0
        for document in read_rows(path):
            text, spans = document["text"], document["sentences"]
            # The text's own ends prove nothing, and an end after "1." or "(b)" is a matter of taste.
            labels = [end for start, end in spans if _BARE_LABEL.fullmatch(text[start:end])]
            either_way = _next_words(text, [0, spans[-1][1], len(text), *labels])
            wanted = _next_words(text, (end for _, end in spans)) - either_way
            found = _next_words(text, (end for _, end in split(text))) - either_way
            right += len(wanted & found)
            proposed += len(found)
            labelled += len(wanted)
        name = path.name.partition(".")[0]
        figures[f"{name}_precision"] = right / max(proposed, 1)
        figures[f"{name}_recall"] = right / max(labelled, 1)
        figures[f"{name}_f1"] = 2 * right / max(proposed + labelled, 1)
    return figures


def _next_words(text: str, ends: Iterable[int]) -> set[int]:
    """Two ends are the same if only punctuation or a note marker lies between them."""
    return {found.end() for end in ends if (found := _UP_TO_NEXT_WORD.match(text, end))}


def cases(data: Path, split: Splitter) -> Figures:
    """How many small texts give exactly the sentences that they list."""
    figures: Figures = {}
    for path in sorted(data.glob("cases/*.jsonl")):
        if path.stem != "documents":
            passes = [_sentences_of(case["text"], split) == case["sentences"] for case in read_rows(path)]
            figures |= {f"{path.stem}_passed": sum(passes), f"{path.stem}_total": len(passes)}
    return figures


def _sentences_of(text: str, split: Splitter) -> list[str]:
    return list(filter(None, (text[start:end].strip() for start, end in split(text))))


def pages(data: Path, job: Job) -> Figures:
    """The share of probes passed: a piece of text that must, or must not, lie whole in some chunk."""
    probes = data / "pages/probes.jsonl.gz"
    if not probes.exists():
        return {}
    chunks = job(sorted([*data.glob("pages/*_docs.jsonl.gz"), *data.glob("pages/pdf/*.pdf")]))
    letters = {doc_id: " ".join(_letters(with_titles(row)) for row in rows) for doc_id, rows in chunks.items()}
    passes = defaultdict(list)
    for probe in read_rows(probes):
        found = _letters(probe["text"]) in letters[probe["doc"]] if probe["doc"] in letters else None
        passes[f"{probe['set']}_{probe['kind']}"].append(found is (probe["kind"] not in PROBES_THAT_MUST_BE_ABSENT))
    return {name: fmean(passes[name]) for name in sorted(passes)}


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower()).replace("ﬁ", "fi").replace("ﬂ", "fl")


def with_titles(chunk: Row) -> str:
    return "".join(f"{title[:200]} " for title in chunk["section_path"]) + str(chunk["text"])
