"""A small summary of some rows. Digests merge, so a report on a whole output never reads its tables."""

from __future__ import annotations

import heapq
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

EXAMPLES_KEPT = 5  # for each issue code
ERRORS_KEPT = 10  # for each reason
LINES_KEPT = 20  # for each reason
DOCUMENTS_KEPT = 50  # for review, and as many again that have no chunks
LEAST_DOUBT = 0.15  # a document with less needs no review
MOST_SENTENCES = 40  # longer chunks are tallied as this


class Example(NamedTuple):
    """A chunk that has an issue. Ids are hashes, so the lowest few are a fair sample."""

    chunk_id: str
    doc_id: str
    page: str
    excerpt: str


class ErrorRow(NamedTuple):
    source: str
    record: str
    doc_id: str
    message: str


class DocumentFigures(NamedTuple):
    doc_id: str
    chars: int
    chunks: int
    confidence: float | None
    pages: int
    unread_pages: int
    removed_prose: int
    """Characters."""

    @property
    def doubt(self) -> float:
        """Roughly, the share of it that may be missing or mislabelled. Any loss of pages or prose is worth a look."""
        lost = self.unread_pages / max(self.pages, self.unread_pages, 1) + self.removed_prose / max(self.chars, 1)
        return (0 if self.confidence is None else 1 - self.confidence) + (lost and lost + LEAST_DOUBT)


Row = TypeVar("Row", Example, ErrorRow)


@dataclass(frozen=True)
class Digest:
    totals: Counter[str] = field(default_factory=Counter)
    tallies: dict[str, Counter[str]] = field(default_factory=dict)
    """Exact counts: `sizes`, `sentences`, `types`, `roles`, `parts`, `issues`, `removed`, `removals`, `errors`."""
    lines: dict[str, Counter[str]] = field(default_factory=dict)
    """The commonest removed lines, by reason. Rarer ones are forgotten, so a merged count is a lower bound."""
    examples: dict[str, list[Example]] = field(default_factory=dict)
    errors: dict[str, list[ErrorRow]] = field(default_factory=dict)
    documents: list[DocumentFigures] = field(default_factory=list)
    """Those to review, in order."""

    @classmethod
    def merge(cls, digests: Iterable[Digest]) -> Digest:
        """The digest of all the rows together, whatever the order of `digests`."""
        totals: Counter[str] = Counter()
        tallies: dict[str, Counter[str]] = defaultdict(Counter)
        lines: dict[str, Counter[str]] = defaultdict(Counter)
        examples: dict[str, list[Example]] = {}
        errors: dict[str, list[ErrorRow]] = {}
        documents: list[DocumentFigures] = []
        for digest in digests:
            totals.update(digest.totals)
            for name, tally in digest.tallies.items():
                tallies[name].update(tally)
            for reason, tally in digest.lines.items():
                lines[reason].update(tally)
            _keep_lowest(examples, digest.examples, EXAMPLES_KEPT)
            _keep_lowest(errors, digest.errors, ERRORS_KEPT)
            documents = _to_review(documents + digest.documents)
        return cls(
            totals=_in_key_order(totals),
            tallies={name: _in_key_order(tally) for name, tally in sorted(tallies.items()) if tally},
            lines={reason: Counter(dict(ranked(tally)[:LINES_KEPT])) for reason, tally in sorted(lines.items())},
            examples=dict(sorted(examples.items())),
            errors=dict(sorted(errors.items())),
            documents=documents,
        )

    def tally(self, name: str) -> Counter[str]:
        return self.tallies.get(name, Counter())

    def to_bytes(self) -> bytes:
        return json.dumps(vars(self)).encode()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Digest:
        data = json.loads(stored)
        return cls(
            totals=Counter(data["totals"]),
            tallies={name: Counter(tally) for name, tally in data["tallies"].items()},
            lines={reason: Counter(tally) for reason, tally in data["lines"].items()},
            examples={code: [Example(*row) for row in rows] for code, rows in data["examples"].items()},
            errors={reason: [ErrorRow(*row) for row in rows] for reason, rows in data["errors"].items()},
            documents=[DocumentFigures(*row) for row in data["documents"]],
        )


def ranked(tally: Mapping[str, int]) -> list[tuple[str, int]]:
    """Commonest first. Unlike `Counter.most_common`, ties don't depend on the order of counting."""
    return sorted(tally.items(), key=lambda item: (-item[1], item[0]))


def _to_review(documents: list[DocumentFigures]) -> list[DocumentFigures]:
    empty = heapq.nsmallest(DOCUMENTS_KEPT, (d for d in documents if not d.chunks), key=lambda d: d.doc_id)
    doubtful = (document for document in documents if document.chunks and document.doubt >= LEAST_DOUBT)
    return empty + heapq.nsmallest(DOCUMENTS_KEPT, doubtful, key=lambda d: (-d.doubt, d.doc_id))


def _keep_lowest(kept: dict[str, list[Row]], more: Mapping[str, list[Row]], limit: int) -> None:
    for key in more:
        kept[key] = sorted(kept.get(key, []) + more[key])[:limit]


def _in_key_order(tally: Mapping[str, int]) -> Counter[str]:
    return Counter({key: count for key, count in sorted(tally.items()) if count})
