"""How a line names a court, a docket or a case. Captions and running headers both do."""

from __future__ import annotations

import re

from lexchunk.text import prose

DOCKET = r"(?:\d{1,2}:)?[A-Z]{0,4}\d{1,4}[-–‑‐][\dA-Za-z]+(?:[-–‑‐][\dA-Za-z]+){0,4}"
DOCKET_LINE = re.compile(rf"(?:(?:Case|Docket|Civil Action|Appeal) +)?Nos?\. *(?P<docket>{DOCKET})")
CASE_NAME = re.compile(r"(?:[A-Z][^\s]*,? +)(?:[^\s]+ +){0,12}?(?:vs?|VS?)\. +[A-Z0-9].{1,90}$")
"""`Marsh v. Tidewater Supply Co.`"""

_COURT = re.compile(
    r"""(?!(?:an?\ )?appeals?\ (?:from|against)|on\ |from\ |certiorari|petition|clerk|judge|states\ |\d+\ |by\ |this\
        |trial\ |to\ )
    (?! (?:[a-h]|[ivx]+)\.\ [a-z]{2} )                # `A. The District Court Erred` is a heading
    (?! .*\b(?:act|rules?|reporter|clerk|judges?|erred|lacks|case|cause|decision|opinion|judgment|order|no)\b )
    (?: (?!before\ ) (?:in\ the\ |the\ )? (?:[\w.’'-]+,?\ ){0,6}?
        (?: (?: supreme | district | superior | circuit | bankruptcy | appellate | appeals | tax | chancery
            | commonwealth
              | family | probate | high | crown | county | federal | judicial | provincial | municipal
                  | magistrates['’]?
              | constitutional | sheriff | labou?r | employment | environment | surrogate['’]s | juvenile
                  | general )\ court
          | court\ of\ (?:[a-z’']+\ ){0,2}
            (?: appeals? | claims | chancery | pleas | trade | justice | session | bench | protection | rights
                | review )
          | (?<=\w\ )(?<!\ of\ the\ )tribunals? | appellate\ panel | privy\ council | house\ of\ lords )
      | in\ the\ (?:[a-z.’'-]+\ ){0,5} court
      | before\ the\ (?:[a-z.’'-]+\ ){1,7} (?:board|commission|tribunal) )
    (?: (?:,\ ?|\ (?:[-–—]\ )?) (?: [a-z\d.’'&-]+ | \([a-z\ &.’'-]+\)? ) ){0,14} [.,]? $""",
    re.VERBOSE | re.IGNORECASE,
)
_FORUM = re.compile("court|tribunal|panel|^before the|council$|lords$")
_COLUMN_GAP = re.compile(r"\s{5,}")
_LONGEST_COURT = 150


def is_court(text: str) -> bool:
    """The line, or its left column, is the name of a court or tribunal."""
    if len(text) > _LONGEST_COURT or not _FORUM.search(text.lower()):
        return False
    name = prose.squeeze(_COLUMN_GAP.split(text, maxsplit=1)[0])
    return _COURT.match(name) is not None and prose.is_title(name)


def is_prose(text: str) -> bool:
    words = text.split()
    return len(words) >= 6 and 2 * sum(map(str.islower, words)) > len(words)
