"""The issues that chunks carry, counted by severity."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lexchunk.model.issues import SEVERITY
from lexchunk.model.rows import Chunk

MEANINGS = {
    "bad_start": "Starts with lower case or stray punctuation.",
    "embedded_header": "Still holds this document's page furniture.",
    "bad_end": "Doesn't end in a sentence's closing punctuation.",
    "incomplete_sentence": "Ends on a dangling word, or its last sentence has another spliced in.",
    "too_short": "Is under min_chars, with nothing to join.",
    "sentence_cut": "Holds part of a sentence that was over the size cap.",
}


@dataclass(frozen=True, slots=True)
class Issue:
    code: str
    severity: str
    chunk_id: str


@dataclass(frozen=True, slots=True)
class ValidationReport:
    issues: tuple[Issue, ...]
    chunk_count: int

    @property
    def is_valid(self) -> bool:
        """No chunk has an issue of any severity."""
        return not self.issues

    def __str__(self) -> str:
        return summary_line(Counter(issue.code for issue in self.issues), self.chunk_count)


def validation_report(chunks: Iterable[Chunk]) -> ValidationReport:
    """List the issues that the validate stage found in `chunks`, in the chunks' order."""
    issues: list[Issue] = []
    count = 0
    for chunk in chunks:
        count += 1
        issues += (Issue(code, severity_of(code), chunk.chunk_id) for code in chunk.issues)
    return ValidationReport(tuple(issues), count)


def severity_of(code: str) -> str:
    # An output written by a later release may hold codes that this one doesn't know.
    return SEVERITY.get(code, "medium")


def summary_line(issues_by_code: Mapping[str, int], chunk_count: int) -> str:
    by_severity = dict.fromkeys(SEVERITY.values(), 0)
    for code, count in issues_by_code.items():
        by_severity[severity_of(code)] += count
    split = ", ".join(f"{count} {severity}" for severity, count in by_severity.items())
    return f"{sum(by_severity.values())} issues found in {chunk_count} chunks ({split})"
