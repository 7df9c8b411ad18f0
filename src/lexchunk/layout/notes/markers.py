"""Finds where the body refers to a footnote."""

from __future__ import annotations

import re

SURE = 3
_REACH = 30_000
_MOST_TRIES = 100
# A number after one of these is cited or counted.
_NOT_BEFORE_MARKER = re.compile(
    r"(?:\b(?:at|pp?\.|nn?\.|Nos?\.|[Ss]ections?|Rule|Count|and|of|to|[A-Z][a-z]{2,8}\.? \d+,)|[§¶$\d]) $"
)
_CITED = re.compile(r"(?:No|\b(?:n|pp?|ss?|r|[Aa]rt|[Pp]ara|[Ss]ch|[Rr]eg|cl|[Ff]ig|[Vv]ol|ch))\.$")


def last_marker(text: str, label: str, start: int, page_start: int, end: int) -> tuple[int, int | None]:
    """How surely `text[start:end]` refers to the note, from 0 to `SURE`, and where. An earlier page counts for less."""
    best, where = 0, None
    at = text.rfind(label, start, end)
    for _ in range(_MOST_TRIES):
        if at <= 0 or best == SURE:
            break
        if (strength := strength_at(text, at, label) - (at < page_start)) > best:
            best, where = strength, at
        at = text.rfind(label, start, at)
    return best, where


def first_marker(text: str, label: str, start: int, end: int) -> int | None:
    """The next sure reference to an endnote."""
    end = min(end, start + _REACH)
    at = text.find(label, start + 1, end)
    while at > 0 and strength_at(text, at, label) < SURE and text[at - 1 : at + len(label) + 1] != f"[{label}]":
        at = text.find(label, at + 1, end)
    return at if at > 0 else None


def strength_at(text: str, at: int, label: str) -> int:
    """3 for `row.1`, 2 for `row. 1`, 0 for `at 1` or `§ 3.1`."""
    before, after = text[at - 1], text[at + len(label) : at + len(label) + 2]
    if (
        (before.isdecimal() and label.isdecimal())
        or after[:1].isalnum()
        or (after[:1] in ".,:" and after[1:].isdigit())
    ):
        return 0
    context = text[max(0, at - 20) : at]
    if not label.isdecimal():
        return SURE if not before.isspace() and before != "*" else 2 * (context[-2:-1] not in ("\n", " ", "*"))
    if before.islower() or before in "”\"’')]?!;":
        return SURE
    if before in ".,:":
        if context[-2:-1].isdigit():
            return 2
        return 0 if _CITED.search(context) else SURE
    if before.isupper():
        return 2
    if before == " " and not _NOT_BEFORE_MARKER.search(context):
        return 2 if context.rstrip()[-1:] in '.,;:”")' else 1
    return int(before == "\n")
