"""A small summary of some rows. Digests merge, so a report on a whole output never reads its tables."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

EXAMPLES_KEPT = 5  # for each issue code
ERRORS_KEPT = 10  # for each reason
LINES_KEPT = 20  # for each reason
DOCUMENTS_KEPT = 10  # for each ranking
SHORT_DOCUMENT = 5000  # characters
MOST_SENTENCES = 40  # longer chunks are tallied as this
USUAL_HEADING_SHARE = 0.1  # of a document's text; beyond it, sentences were probably taken for headings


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
    lost_chars: int
    """Removed, other than what lives on in a column, as a heading does in `section_path`."""
    chunks: int
    issues: int
    heading_chars: int = 0
    gaps: int = 0
    """How often the numbers of its provisions skip some."""

    @property
    def lost_share(self) -> float:
        return self.lost_chars / max(self.chars, 1)

    @property
    def loss(self) -> float:
        """The share, damped: a one-page order loses a tenth to its header, and nothing is wrong with it."""
        return self.lost_chars / max(self.chars, SHORT_DOCUMENT)


Row = TypeVar("Row", Example, ErrorRow)


@dataclass(frozen=True, slots=True)
class Digest:
    totals: Counter[str] = field(default_factory=Counter)
    tallies: dict[str, Counter[str]] = field(default_factory=dict)
    """Exact counts: `sizes`, `sentences`, `types`, `roles`, `parts`, `issues`, `removed`, `removals`, `errors`."""
    lines: dict[str, Counter[str]] = field(default_factory=dict)
    """The commonest removed lines, by reason. Rarer ones are forgotten, so a merged count is a lower bound."""
    examples: dict[str, list[Example]] = field(default_factory=dict)
    errors: dict[str, list[ErrorRow]] = field(default_factory=dict)
    documents: list[DocumentFigures] = field(default_factory=list)
    """Those that lead any ranking."""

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
            documents += digest.documents
            documents = sorted({leader for ranking in RANKINGS for leader in ranking(documents)})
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

    def to_json(self) -> dict[str, Any]:
        return {
            "totals": dict(self.totals),
            "tallies": {name: dict(tally) for name, tally in self.tallies.items()},
            "lines": {reason: dict(tally) for reason, tally in self.lines.items()},
            "examples": {code: [list(row) for row in rows] for code, rows in self.examples.items()},
            "errors": {reason: [list(row) for row in rows] for reason, rows in self.errors.items()},
            "documents": [list(row) for row in self.documents],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Digest:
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


def most_lost(documents: Iterable[DocumentFigures]) -> list[DocumentFigures]:
    return _leaders(documents, lambda document: document.loss)


def most_issues(documents: Iterable[DocumentFigures]) -> list[DocumentFigures]:
    return _leaders(documents, lambda document: document.issues)


def most_gaps(documents: Iterable[DocumentFigures]) -> list[DocumentFigures]:
    return _leaders(documents, lambda document: document.gaps)


def most_headings(documents: Iterable[DocumentFigures]) -> list[DocumentFigures]:
    return _leaders(documents, lambda d: d.heading_chars / max(d.chars, SHORT_DOCUMENT) - USUAL_HEADING_SHARE)


RANKINGS = (most_lost, most_issues, most_gaps, most_headings)


def _leaders(
    documents: Iterable[DocumentFigures], measure: Callable[[DocumentFigures], float]
) -> list[DocumentFigures]:
    measured = ((-value, document) for document in documents if (value := measure(document)) > 0)
    return [document for _, document in heapq.nsmallest(DOCUMENTS_KEPT, measured)]


def _keep_lowest(kept: dict[str, list[Row]], more: Mapping[str, list[Row]], limit: int) -> None:
    for key in more:
        kept[key] = sorted(kept.get(key, []) + more[key])[:limit]


def _in_key_order(tally: Mapping[str, int]) -> Counter[str]:
    return Counter({key: count for key, count in sorted(tally.items()) if count})
