"""Reads the court, docket number, case name and filing date off a caption's lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from lexchunk.layout.cases import CASE_NAME, COLUMN_GAP, is_court, left_column
from lexchunk.layout.lines import Line, is_rule
from lexchunk.model.stages import Caption
from lexchunk.text import prose
from lexchunk.text.characters import final_text

_COURT_GOES_ON = re.compile(
    r"""(?: (?:for|of)\ the\ .{0,40} (?:circuit|district|state) .{0,30}
          | .{0,30}\ (?:circuit|division|district(?:\ of\ [a-z\ ]+)?) ) $""",
    re.VERBOSE | re.IGNORECASE,
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DATE = re.compile(
    rf"""(?: (?P<event>(?:date\ |opinion\ |decision\ )?
                       (?:filed|decided|entered|issued|rendered|released|argued|submitted|heard|reargued|amended))
             (?:\ on)?:?\ * )?
         (?: (?P<month>{"|".join(_MONTHS)})[a-z]*\.?\ +(?P<day>\d\d?),?\ +(?P<year>(?:1[6-9]|2\d)\d\d)
           | (?P<m>\d\d?)/(?P<d>\d\d?)/(?P<y>(?:19|2\d)\d\d) )""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMBER = r"(?:[A-Z]{1,4}[ -]?)?\d[\w:./–‑‐-]*\w(?:\ [A-Z]{2,3}\ \d+|,\ Orig\.?|\ ?\([A-Z]{1,4}\))?"
_DOCKET = re.compile(
    rf"""(?:(?i:case|docket|civil\ action|civil|criminal|appeal|cause|record|c\.a\.)\ +)?
         (?:N[Oo][Ss]?\.?|Number|NUMBER):?\ *(?P<docket>{_NUMBER})(?:,\ *{_NUMBER})*
       | ^(?P<alone>\d\d-\d{{3,5}}(?:-[a-z]{{2}})?)$""",
    re.VERBOSE,
)
_VERSUS = re.compile(r"[-–— ]*(?:v|vs|versus|against)\.?[-–— ]*$", re.IGNORECASE)
ROLE = re.compile(
    r",? *\b(?:plaintiff|defendant|appellant|appellee|petitioner|respondent|intervenor|debtor|cross|claimant)s?\b.*",
    re.IGNORECASE,
)
_IN_RE = re.compile(r"(?:IN RE|In re|In Re|IN THE MATTER OF|In the Matter of):? +\S.{2,90}$")
_DIGIT = re.compile(r"\d")
_YEAR = re.compile(r"[ /][12]\d\d\d")
_OTHER_NUMBER = re.compile(r"\b(?:bar|d\.c\.|dist|trial|lower|agency|from|bia|reg\w*)\b", re.IGNORECASE)
_FILING_EVENTS = ("filed", "decided", "entered", "issued", "rendered", "released")
_HISTORY = re.compile(r"(?:ON |CERTIORARI|APPEAL |CROSS-APPEAL|PETITION|SYLLABUS)", re.IGNORECASE)
_AFTER_NAME = re.compile(r";|, (?!(?i:inc|llc|l\.l\.c|ltd|jr|sr|l\.p|n\.a|et al|p\.c|s\.a)\b)")
_ROLE_IN_NAME = re.compile(r",? (?:PETITIONER|APPELLANT|APPELLEE|RESPONDENT|PLAINTIFF|DEFENDANT)S?\b")


class CaptionReader:
    """`taken` holds the lines that give a field and nothing else, each with the field's name."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = [line for line in lines if not is_rule(line.text)]
        self.taken: dict[Line, str] = {}
        court = self._court()
        docket, filed = self._docket_and_date()
        self.caption = Caption(court, docket, self._parties() or self._case_name(), filed)

    def _court(self) -> str | None:
        lines = self._lines
        at = next((at for at, line in enumerate(lines) if is_court(line.text)), None)
        if at is None:
            return None
        name = [lines[at]]
        for line in lines[at + 1 : at + 3]:
            text = prose.squeeze(left_column(line.text))
            is_whole = "circuit" in name[-1].text.lower().rpartition("court")[2]
            if is_whole or not _COURT_GOES_ON.match(text) or not prose.is_title(text.partition(" ")[2]):
                break
            name.append(line)
        if at and lines[at - 1].text.lower() == "in the":
            self.taken[lines[at - 1]] = "court"
        self.taken |= {line: "court" for line in name if left_column(line.text) == line.text}
        return re.sub(r"(?i)^in the ", "", final_text(" ".join(left_column(line.text) for line in name)))

    def _docket_and_date(self) -> tuple[str | None, date | None]:
        docket = stated = bare = None
        for line in self._lines:
            if not _DIGIT.search(line.text):
                continue
            rest, reason = prose.squeeze(line.text), None
            if (match := _DOCKET.search(rest)) and not _OTHER_NUMBER.search(rest):
                number = match["docket"] or match["alone"]
                if docket in (None, number) or (docket and docket in number):
                    docket, rest, reason = number, rest.replace(match[0], ""), "docket_number"
            dates = list(_DATE.finditer(rest)) if _YEAR.search(rest) else []
            alone = (reason or dates) and not re.search(r"\w", _DATE.sub("", rest) if dates else rest)
            for match in dates:
                if (match["event"] or "").lower().endswith(_FILING_EVENTS):
                    stated, reason = stated or _date(match), reason or "date_filed"
                elif alone and not match["event"]:
                    bare, reason = bare or _date(match), reason or "date_filed"
            if alone and reason:
                self.taken[line] = reason
        return docket, stated or bare

    def _parties(self) -> str | None:
        """The first party on each side of a `v.` that has a line to itself. The list of parties stays in the text."""
        lines = [line for line in self._lines if line not in self.taken]
        at = next((at for at, line in enumerate(lines) if _VERSUS.match(left_column(line.text))), None)
        if at is None:
            return None
        sides = _first_party_above(lines[:at]), _whole_name(lines[at + 1 :])
        return (
            " v. ".join(_AFTER_NAME.split(side)[0] for side in sides)
            if all(side[:1].isupper() for side in sides)
            else None
        )

    def _case_name(self) -> str | None:
        """A case name that is written out, on one line or on several in capitals."""
        for run in self._runs():
            text = prose.squeeze(" ".join(line.text for line in run))
            is_name = (
                _IN_RE.match(text) or CASE_NAME.match(text) or (text.replace(" v. ", "").isupper() and " v. " in text)
            )
            if (
                is_name
                and prose.is_title(text)
                and not re.search(r"Cite as|\d{3}", text)
                and not COLUMN_GAP.search(run[0].text)
            ):
                self.taken |= dict.fromkeys(run, "case_name")
                return _ROLE_IN_NAME.sub("", final_text(re.sub(r"(?<=[A-Z]-) ", "", text))).rstrip(",")
        return None

    def _runs(self) -> list[list[Line]]:
        runs: list[list[Line]] = []
        goes_on = False
        for line in self._lines:
            in_capitals = (
                line not in self.taken and line.text.replace("v.", "").isupper() and not _HISTORY.match(line.text)
            )
            if goes_on and in_capitals and not line.gap:
                runs[-1].append(line)
            elif line not in self.taken:
                runs.append([line])
            goes_on = in_capitals
        return runs


def _name(line: Line) -> str:
    return final_text(ROLE.sub("", left_column(line.text)).strip(" ,-–"))


def _whole_name(lines: Sequence[Line]) -> str:
    """The first name in these lines, with the rest of it if it wraps."""
    words: list[str] = []
    for line in lines[:4]:
        name = _name(line)
        if words and (line.gap or not name):
            break
        if sum(map(str.isalpha, name)) > 1:
            words.append(name)
            if left_column(line.text)[-1] in ",;":
                break
    return " ".join(words)


def _first_party_above(lines: Sequence[Line]) -> str:
    """The first in the block of names nearest the `v.`."""
    top = len(lines)
    for index in reversed(range(max(0, len(lines) - 14), len(lines))):
        if _COURT_GOES_ON.match(prose.squeeze(lines[index].text)):
            break
        if (name := _name(lines[index])) and not _DOCKET.search(name):
            top = index
            if lines[index].gap and name[0].isupper():
                break
    return _whole_name(lines[top:])


def _date(match: re.Match[str]) -> date | None:
    with suppress(ValueError):
        if match["month"]:
            return date(int(match["year"]), _MONTHS.index(match["month"].casefold()) + 1, int(match["day"]))
        return date(int(match["y"]), int(match["m"]), int(match["d"]))
    return None
