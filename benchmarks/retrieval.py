"""Print how much of each question's evidence is retrieved from lexchunk's chunks and from its peers'.

    python -m benchmarks.retrieval DATA [--peers NAME...] [--sets NAME...] [--minilm]

DATA holds retrieval/docs.jsonl.gz (id, text) and retrieval/queries.jsonl.gz (set, doc, question, about, spans). Each
question is asked twice: of its own document, and of all the documents in one index, with `about` to name the document.
"""

from __future__ import annotations

import argparse
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from statistics import fmean, variance

import numpy as np
from numpy.typing import NDArray

import lexchunk
from benchmarks.files import Row, print_table, read_rows
from benchmarks.minilm import MiniLM
from benchmarks.peers import PEERS, Chunker, add_peers_option, versions
from benchmarks.scoring import with_titles

EVIDENCE_BUDGET = 2000  # source characters that a question may retrieve, so that large chunks can't win by size
K1, B = 1.2, 0.75

Scorer = Callable[[str], NDArray[np.float64]]
Indexer = Callable[[Sequence[str]], Scorer]
"""Takes the passages. What it gives takes a question, and scores every passage."""
Recalls = Mapping[str, Sequence[float]]
"""For each set of questions, the share of each one's evidence that was retrieved."""


def bm25(passages: Sequence[str]) -> Scorer:
    bags = [Counter(_words(passage)) for passage in passages]
    lengths = np.array([bag.total() for bag in bags])
    damping = K1 * (1 - B + B * lengths / max(lengths.sum() / max(len(bags), 1), 1))
    holders = defaultdict(list)
    for at, bag in enumerate(bags):
        for word, count in bag.items():
            holders[word].append((at, count))
    postings = {word: np.array(found).T for word, found in holders.items()}

    def score(question: str) -> NDArray[np.float64]:
        scores = np.zeros(len(bags))
        for word in sorted(postings.keys() & _words(question)):
            places, counts = postings[word]
            rarity = math.log1p((len(bags) - len(places) + 0.5) / (len(places) + 0.5))
            scores[places] += rarity * counts * (K1 + 1) / (counts + damping[places])
        return scores

    return score


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def by_meaning(model: MiniLM) -> Indexer:
    def index(passages: Sequence[str]) -> Scorer:
        vectors = np.array(model.embed(passages))
        return lambda question: vectors @ model.embed([question])[0]

    return index


def recalls(questions: Iterable[Row], chunks: Mapping[str, list[Row]], index: Indexer, *, together: bool) -> Recalls:
    pools = {doc_id: [(doc_id, row) for row in rows] for doc_id, rows in chunks.items()}
    if together:
        pools = {"": list(chain.from_iterable(pools.values()))}
    scorers = {name: index([row.get("embed_text") or with_titles(row) for _, row in pools[name]]) for name in pools}
    found = defaultdict(list)
    for question in questions:
        name = "" if together else question["doc"]
        wording = f"{question['about']}; {question['question']}" if together else question["question"]
        order = np.argsort(-scorers[name](wording), kind="stable") if pools.get(name) else ()
        found[question["set"]].append(_recall(question, (pools[name][at] for at in order)))
    return dict(sorted(found.items()))


def _recall(question: Row, best_first: Iterable[tuple[str, Row]]) -> float:
    characters = (
        at if doc_id == question["doc"] else None
        for doc_id, row in best_first
        for span in row["spans"]
        for at in range(span["start_char"], span["end_char"])
    )
    evidence = set(chain.from_iterable(range(*span) for span in question["spans"]))
    return len(evidence.intersection(islice(characters, EVIDENCE_BUDGET))) / len(evidence)


def difference(ours: Recalls, theirs: Recalls) -> tuple[float, float]:
    """By how much our mean over the sets is the higher, and the standard error of that, question by question."""
    gaps = [[one - other for one, other in zip(ours[name], theirs[name], strict=True)] for name in ours]
    error = math.sqrt(sum(variance(gap) / len(gap) for gap in gaps if len(gap) > 1)) / len(gaps)
    return fmean(map(fmean, gaps)), error


def _ours(text: str, config: lexchunk.Config) -> list[Row]:
    return [
        {name: getattr(chunk, name) for name in ("text", "embed_text", "section_path")}
        | {"spans": [span._asdict() for span in chunk.spans]}
        for chunk in lexchunk.chunk_text(text, config).chunks
    ]


def peer_rows(chunk: Chunker, text: str) -> list[Row]:
    return [
        {"text": piece, "section_path": [], "spans": [{"start_char": start, "end_char": start + len(piece)}]}
        for piece, start in chunk(text)
    ]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--sets", nargs="+", metavar="NAME", help="only these questions and their documents")
    parser.add_argument("--minilm", action="store_true", help="rank by MiniLM's embeddings, not by BM25")
    add_peers_option(parser, [name for name, peer in PEERS.items() if peer.chunker])
    args = parser.parse_args(arguments)
    peers = versions(parser, args.peers)

    questions = list(read_rows(args.data / "retrieval/queries.jsonl.gz"))
    texts = {row["id"]: row["text"] for row in read_rows(args.data / "retrieval/docs.jsonl.gz")}
    if args.sets:
        if not (questions := [question for question in questions if question["set"] in args.sets]):
            parser.error(f"no question is in {' or '.join(args.sets)}")
        texts = {question["doc"]: texts[question["doc"]] for question in questions}
    configs = {"lexchunk, embed_text": lexchunk.Config(embed_context=True), "lexchunk, text": lexchunk.Config()}
    chunked = {label: {key: _ours(text, config) for key, text in texts.items()} for label, config in configs.items()}
    for name, label in peers.items():
        if build := PEERS[name].chunker:
            chunker = build()
            chunked[label] = {key: peer_rows(chunker, text) for key, text in texts.items()}

    index = by_meaning(MiniLM()) if args.minilm else bm25
    for title, together in (("The right document given", False), ("All documents in one index", True)):
        results = [recalls(questions, chunks, index, together=together) for chunks in chunked.values()]
        rows = []
        for label, found in zip(chunked, results, strict=True):
            means = [fmean(values) for values in found.values()]
            lead = "" if found is results[0] else "{:+.3f} ± {:.3f}".format(*difference(results[0], found))
            rows.append([label, *(f"{mean:.3f}" for mean in (*means, fmean(means))), lead])
        print_table(title, ["Chunks", *results[0], "Mean", "The first row leads by"], rows)


if __name__ == "__main__":
    main()
