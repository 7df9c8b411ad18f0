"""The codes in a chunk's `issues`, with their severities, worst first."""

SEVERITY = {
    "bad_start": "critical",
    "embedded_header": "critical",
    "bad_end": "high",
    "incomplete_sentence": "high",
    "too_short": "medium",
    "sentence_cut": "medium",
}
