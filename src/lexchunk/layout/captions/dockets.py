"""Finds a case's own number, among those of the courts below, of lawyers and of telephones."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexchunk.layout.captions.dates import DATE
from lexchunk.layout.captions.rows import CaptionRow

_DASH = "–‑‐-"
_NUMBER = rf"""(?:[A-Z]{{1,5}}(?:[\ /{_DASH}]?[A-Z]{{1,3}})?[\ /{_DASH}]?)?
    \d (?: [\dA-Za-z:./{_DASH}]* [\dA-Za-z] )?+ (?!\w)
    (?:,\d{{3}}(?![\d{_DASH}]))?
    (?: \ (?:[A-Z]{{1,3}}|Civ\.?|Cr\.?|Folio)\ \d+ | ,\ Orig\.? | \ (?:of|OF)\ \d{{4}} | \ ?\(\d?[A-Z]{{1,4}}\) )?"""
LABELLED = re.compile(
    rf"""(?=^|[ACDFIJNRacdfinr]) (?P<label> (?i: (?: (?:civil|criminal|appellate)\ )?
                        (?: (?:case|docket|action|civil|criminal|appeal|cause|record|c\.a\.|claim|index|file
                            |application)\ )? )
            \b (?: N[Oo][Ss]?\b(?:\ ?\.)? | (?<=[a-z]\ )nos?\.? | (?i:numbers?) ) (?:\(s\)\.?)? \ ?:?
          | \b(?i: docket | appeal\ ref(?:erence)? | case\ ref(?:erence)? ) \ ?:
          | ^(?i:(?:\w+\ ){{1,2}}(?:suit|appeal|petition|application|cause))(?=\ \d+\ (?i:of)\ \d{{4}})
          | ^(?:In\ )?(?:Joined\ )?Cases?(?=\ [A-Z][{_DASH}]\d) )
        \ * (?P<docket>{_NUMBER}) (?:,\ *{_NUMBER})*""",
    re.VERBOSE,
)
# `DA 19-0478`, `04 CV 1809`, `CGC-22-600093`, `B2/2004/2060`; but no telephone number, postcode or span of years.
_BARE = re.compile(
    rf"""(?! \d{{3}}-\d{{3,4}}(?:-\d{{4}})?$ | (?:[A-Z]{{2}}\ )?\d{{5}}-\d{{4}}$ | \d{{4}}-(?:19|20)\d\d$ )
         (?:Misc\.\ |Case\ )? (?P<docket> (?:[A-Z]{{1,4}}[\ {_DASH}]?)? (?:\d:)? \d{{2,4}} [{_DASH}]
             (?:[A-Za-z]{{1,4}}[{_DASH}]?)? \d{{2,7}}(?<!\D\d\d$)
                     (?:[{_DASH}][A-Za-z]{{1,4}}){{0,3}}
                   | \d\d\ (?:CV|CR|C|Civ\.|Cr\.)\ \d{{3,6}} | [A-Z]{{1,3}}\d?/\d{{2,5}}/\d{{3,5}}
                       | [A-Z]{{1,3}}\d{{1,4}}/(?:19|20)?\d\d
                   | [A-Z][A-Z.()\ ]{{2,14}}\ \d{{1,6}}/(?:19|20)\d\d | [A-HS]\d{{6}} )
         (?:\ ?\([A-Za-z]{{1,5}}\)){{0,2}} \.?""",
    re.VERBOSE,
)
_STAMPED = re.compile(rf"(?i:case:? +|^\s*(?=\d:))(?P<docket>(?:\d:)?\d\d[{_DASH}][\w{_DASH}]*\w) +(?i:doc|document)\b")
_OF_ANOTHER = re.compile(
    r"""\b(?: bar | d\.\ ?c | dist | trial | lower | l\.\ ?[ct] | agency | from | bia | reg\w* | arising | job | tel
        | fax
            | dkt | ecf | state | patent | serial | room | box | suite | courtroom | related | citation | csr | exhibit
            | (?:superior|circuit|district|county)\ c(?:our)?t | super | pleas | memorandum | motion | directive
                | uen | acn | abn | company | slip | bk | adv | t\.\ ?c | in\ case\ no | id
        )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_ENDS_IN_LABEL = re.compile(r"(?i)\b(?:no\.|number):?$")
_FROM_BELOW = re.compile(r"(?i)\b(?:appeal(?:s|ed)? from|(?:review|decision) of the)\b")
_HEARD = re.compile(r"\b(?:Argued|Decided|Submitted)\b")
_BELOW_WITHIN = 4
_NEAR = 12
_DIGIT = re.compile(r"\d")


class Docket(NamedTuple):
    row: int
    number: str
    printed: str
    """With its label."""


def dockets(rows: Sequence[CaptionRow]) -> Iterator[Docket]:
    """Each number that may be the case's own. A label may stand on one line and its number on the next."""
    for index, row in enumerate(rows):
        if row.is_prose or not _DIGIT.search(row.text) or _is_of_court_below(rows, index):
            continue
        text = row.text
        above = rows[index - 1].cells[-1] if index and rows[index - 1].cells else ""
        if above and _ENDS_IN_LABEL.search(above) and not LABELLED.search(text):
            text = f"{above} {row.cells[-1]}"
        at = 0
        for match in LABELLED.finditer(text):
            label = match["label"].strip()
            cell = next((cell for cell in row.cells if label in cell and not at), text[at:])
            before, at = cell.partition(label)[0] + label, match.end()
            is_number = len(match["docket"]) > 1 or len(match[0]) + 1 >= len(row.text)
            if is_number and not _OF_ANOTHER.search(before) and not DATE.fullmatch(match["docket"]):
                yield Docket(index, match["docket"], match[0])
                break
        if at:
            continue
        for cell in row.cells:
            if len(cell) < 40 and (bare := _BARE.fullmatch(cell)) and not DATE.match(cell):
                yield Docket(index, bare["docket"], cell)


def _is_of_court_below(rows: Sequence[CaptionRow], at: int) -> bool:
    """It follows `Appeal from`, with no party between, and no word of when this court heard the case."""
    for row in reversed(rows[max(0, at - _BELOW_WITHIN) : at + 1]):
        if row.has_role or len(row.cells) > 1 or _HEARD.search(row.text):
            return False
        if _FROM_BELOW.search(row.text):
            return True
    return False


def stamp_docket(edge_lines: Sequence[str]) -> str | None:
    return next((match["docket"] for line in edge_lines if (match := _STAMPED.search(line))), None)


def own_dockets(rows: Sequence[CaptionRow], core: range) -> list[Docket]:
    """Each place where the case's own number is printed, the fullest first: a corner may give it without its suffix.

    `core` is the rows of the court and the parties. Near those, a number that is called the case's beats any other.
    """

    def rank(docket: Docket) -> tuple[bool, bool, int]:
        distance = max(0, core.start - docket.row, docket.row - core.stop)
        return distance > _NEAR, not docket.printed.lower().startswith("case"), distance

    if not (found := list(dockets(rows))):
        return []
    best = min(found, key=rank).number
    own = (docket for docket in found if docket.number.startswith(best) or best.startswith(docket.number))
    return sorted(own, key=lambda docket: -len(docket.number))
