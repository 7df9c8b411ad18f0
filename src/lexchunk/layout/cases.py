"""How a line names a court, a docket or a case. Captions and running headers both do."""

from __future__ import annotations

import re

from lexchunk.text import prose

DOCKET = r"(?:\d{1,2}:)?[A-Z]{0,4}\d{1,4}[-–‑‐][\dA-Za-z]+(?:[-–‑‐][\dA-Za-z]+){0,4}"
DOCKET_LINE = re.compile(rf"(?:(?:Case|Docket|Civil Action|Appeal) +)?Nos?\. *(?P<docket>{DOCKET})")
CASE_NAME = re.compile(r"(?:[A-Z][^\s]*,? +)(?:[^\s]+ +){0,12}?(?:vs?|VS?)\. +[A-Z0-9].{1,90}$")
"""`Marsh v. Tidewater Supply Co.`"""

_COURT = re.compile(
    r"""(?:in\ the\ |the\ )? (?!appeals?\ from|on\ |from\ |before\ |certiorari|petition|clerk|judge|by\ |this\ |trial\ )
    (?! (?:[a-h]|[ivx]+)\.\ [a-z]{2} )                # `A. The District Court Erred` is a heading
    (?:[a-z.’']+,?\ ){0,5}?
    (?: (?:supreme|district|superior|circuit|bankruptcy|appellate|tax|chancery|commonwealth|family|probate|high)\ court
      | court\ of\ (?:[a-z]+\ ){0,2}(?:appeals?|claims|chancery|pleas|trade) )
    (?:,?\ [a-z.’'-]+){0,12} $""",
    re.VERBOSE | re.IGNORECASE,
)
COLUMN_GAP = re.compile(r"\s{5,}")


def is_court(text: str) -> bool:
    text = left_column(text) if len(text) < 130 and "court" in text.lower() else ""
    return bool(text) and _COURT.match(prose.squeeze(text)) is not None and prose.is_title(text)


def left_column(text: str) -> str:
    return COLUMN_GAP.split(text, maxsplit=1)[0] if "     " in text else text


def is_prose(text: str) -> bool:
    words = text.split()
    return len(words) >= 6 and 2 * sum(map(str.islower, words)) > len(words)
