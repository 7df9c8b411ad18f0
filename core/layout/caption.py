"""The caption of a court document: its court, docket number, case name and filing date."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from lexchunk.layout import forms, parts, prose
from lexchunk.layout.lines import Line, Sheet, is_rule, without
from lexchunk.records import Span
from lexchunk.stages.normalize import final_text
from lexchunk.stages.records import Caption, Cut

_COURT = re.compile(
    r"""(?:in\ the\ |the\ )? (?!appeal\ from|on\ |from\ |before\ |certiorari|petition|clerk|judge|by\ |this\ |trial\ )
    (?:[a-z.’']+,?\ ){0,5}?
    (?: (?:supreme|district|superior|circuit|bankruptcy|appellate|tax|chancery|commonwealth|family|probate|high)\ court
      | court\ of\ (?:[a-z]+\ ){0,2}(?:appeals?|claims|chancery|pleas|trade) )
    (?:,?\ [a-z.’'-]+){0,12} $""",
    re.VERBOSE | re.IGNORECASE,
)
_COURT_GOES_ON = re.compile(
    r"(?:(?:for|of) the .{0,40}(?:circuit|district|state).{0,30}|.{0,30} (?:circuit|division|district(?: of [a-z ]+)?))$",
    re.IGNORECASE,
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DATE = re.compile(
    rf"""(?: (?P<event>(?:date\ |opinion\ |decision\ )?(?:filed|decided|entered|issued|rendered|released|argued|submitted|heard|reargued|amended))
             (?:\ on)?:?\ * )?
         (?: (?P<month>{"|".join(_MONTHS)})[a-z]*\.?\ +(?P<day>\d\d?),?\ +(?P<year>(?:1[6-9]|2\d)\d\d)
           | (?P<m>\d\d?)/(?P<d>\d\d?)/(?P<y>(?:19|2\d)\d\d) )""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMBER = r"(?:[A-Z]{1,4}[ -]?)?\d[\w:./–‑-]*\w(?:\ [A-Z]{2,3}\ \d+|,\ Orig\.?|\ ?\([A-Z]{1,4}\))?"
_DOCKET = re.compile(
    rf"""(?:(?i:case|docket|civil\ action|civil|criminal|appeal|cause|record|c\.a\.)\ +)?
         (?:N[Oo][Ss]?\.?|Number|NUMBER):?\ *(?P<docket>{_NUMBER})(?:,\ *{_NUMBER})*
       | ^(?P<alone>\d\d-\d{{3,5}}(?:-[a-z]{{2}})?)$""",
    re.VERBOSE,
)
_VERSUS = re.compile(r"[-–— ]*(?:v|vs|versus|against)\.?[-–— ]*$", re.IGNORECASE)
_ROLE = re.compile(
    r",? *\b(?:plaintiff|defendant|appellant|appellee|petitioner|respondent|intervenor|debtor|cross|claimant)s?\b.*",
    re.IGNORECASE,
)
_COLUMN = re.compile(r"\s{4,}|\s*[):§*|│](?:\s{2,}|$)")
_IN_RE = re.compile(r"(?:IN RE|In re|In Re|IN THE MATTER OF|In the Matter of):? +\S.{2,90}$")
_REACH = 90


def take_captions(sheets: Sequence[Sheet]) -> tuple[Caption, list[Span], list[Cut]]:
    """The first caption's fields, where each caption lies (a slip opinion has one for every part), and their cuts."""
    caption, zones, cuts = None, [], []
    for index, sheet in enumerate(sheets):
        if index and not (sheet.number and sheet.label in (None, "1")):
            continue
        lines = _caption_lines(sheet.lines, first_page=index == 0)
        if lines:
            reader = _Reader(lines)
            caption = caption or reader.caption
            zones.append(Span(lines[0].start, lines[-1].end))
            cuts += [line.cut(reason) for line, reason in reader.taken.items()]
            sheet.lines = without(sheet.lines, {line.start for line in reader.taken})
    return caption or Caption(), zones, cuts


def _is_court(text: str) -> bool:
    text = _COLUMN.split(text, 1)[0] if len(text) < 130 else ""
    return "court" in text.lower() and _COURT.match(prose.squeeze(text)) is not None and prose.is_title(text)


def _is_prose(text: str) -> bool:
    words = text.split()
    return len(words) >= 6 and 2 * sum(word.islower() for word in words) > len(words)


def _caption_lines(lines: Sequence[Line], first_page: bool) -> Sequence[Line]:
    """From the top, or from under a notice, down to where the prose begins."""
    at = next((at for at, line in enumerate(lines[: 45 if first_page else 9]) if _is_court(line.text)), None)
    if at is None:
        at = next(
            (at for at, line in enumerate(lines[:4]) if first_page and forms.DOCKET_LINE.fullmatch(line.text)), None
        )
    if at is None or sum(len(line.text) for line in lines[:at] if _is_prose(line.text)) > 900:
        return ()
    start = at
    while (
        start
        and not _is_prose(lines[start - 1].text)
        and not (
            lines[start - 1].text[0].islower()
            or lines[start - 1].text.endswith(".")
            and len(lines[start - 1].text) > 60
        )
    ):
        start -= 1
    limit = min(len(lines), at + _REACH)
    parties_end = max(
        (
            end
            for end in range(at, limit)
            if _ROLE.fullmatch(lines[end].text) and len(lines[end].text) < 45 and lines[end].text[0].isupper()
        ),
        default=at,
    )
    for end in range(at + 1, limit):
        text = lines[end].text
        closes = (
            prose.ends_closed(text)
            or end + 1 == len(lines)
            or lines[end + 1].text[0].islower()
            or _is_prose(lines[end + 1].text)
        )
        if (end > parties_end and _is_prose(text) and closes) or len(text) > 300 or parts.part_opened_by(text):
            if lines[end - 1].gap <= lines[end].gap and text[0].islower() and end - 1 > parties_end:
                end -= 1
            return lines[start:end]
    return lines[start:limit]


class _Reader:
    """Reads the fields off a caption's lines, and takes the lines that hold nothing else."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = [line for line in lines if not is_rule(line.text)]
        self.taken: dict[Line, str] = {}
        court = self._court()
        docket, filed = self._docket_and_date()
        self.caption = Caption(court, docket, self._case_name(), filed)

    def _court(self) -> str | None:
        lines = self._lines
        at = next((at for at, line in enumerate(lines) if _is_court(line.text)), None)
        if at is None:
            return None
        name = [lines[at]]
        for line in lines[at + 1 : at + 3]:
            if not _COURT_GOES_ON.match(prose.squeeze(line.text)) or not prose.is_title(line.text.partition(" ")[2]):
                break
            name.append(line)
        if at and lines[at - 1].text.lower() == "in the":
            self.taken[lines[at - 1]] = "court"
        self.taken |= {line: "court" for line in name if not _COLUMN.search(line.text)}
        return re.sub(r"(?i)^in the ", "", final_text(" ".join(_COLUMN.split(line.text, 1)[0] for line in name)))

    def _docket_and_date(self) -> tuple[str | None, date | None]:
        docket = stated = bare = None
        for line in self._lines:
            text = line.text
            number = _DOCKET.search(text)
            if number and (docket or re.search(r"(?i)\b(?:bar|d\.c\.|dist|trial|lower|agency|from)\b", text)):
                number = number if docket == (number["docket"] or number["alone"]) else None
            docket = docket or (number and (number["docket"] or number["alone"]))
            rest = text.replace(number[0], "") if number else text
            alone = not re.search(r"\w", _DATE.sub("", rest))
            dated = False
            for match in _DATE.finditer(rest):
                event = (match["event"] or "").lower()
                if event.endswith(("filed", "decided", "entered", "issued", "rendered", "released")):
                    stated, dated = stated or _date(match), True
                elif alone and not event:
                    bare, dated = bare or _date(match), True
            if alone and (number or dated):
                self.taken[line] = "docket_number" if number else "date_filed"
        return docket or None, stated or bare

    def _case_name(self) -> str | None:
        lines = [line for line in self._lines if line not in self.taken]
        for at, line in enumerate(lines):
            text = prose.squeeze(line.text)
            if _VERSUS.match(_COLUMN.split(line.text, 1)[0]) and at:
                sides = _party(lines[:at][::-1], backwards=True), _party(lines[at + 1 :], backwards=False)
                return " v. ".join(sides) if all(sides) else None
            if (
                (forms.CASE_NAME.match(text) or _IN_RE.match(text))
                and prose.is_title(text)
                and not _COLUMN.search(line.text)
            ):
                if re.search(r"\[?Cite as|\d{3}", text):
                    continue
                whole = [line]
                while (
                    at
                    and not whole[0].gap
                    and lines[at - 1].text.isupper()
                    and lines[at - 1] is self._lines[self._lines.index(whole[0]) - 1]
                ):
                    at -= 1
                    whole.insert(0, lines[at])
                self.taken |= dict.fromkeys(whole, "case_name")
                return final_text(" ".join(line.text for line in whole)).rstrip(",")
        return None


def _party(lines: Sequence[Line], backwards: bool) -> str:
    """The first party named on one side of the `v.`."""
    names: list[str] = []
    for line in lines[:14]:
        name = _ROLE.sub("", _COLUMN.split(line.text, 1)[0]).strip(" ,-–")
        if name and (backwards or not names):
            names.append(name)
        if names and (not backwards or (name and line.gap > 0 and name[0].isupper())):
            break
    if not names or not names[-1][0].isupper():
        return ""
    return final_text(
        re.split(r";|, (?!(?i:inc|llc|l\.l\.c|ltd|jr|sr|l\.p|n\.a|et al|p\.c|s\.a)\b)", names[-1])[0]
    ).rstrip(",")


def _date(match: re.Match[str]) -> date | None:
    with suppress(ValueError):
        if match["month"]:
            return date(int(match["year"]), _MONTHS.index(match["month"].casefold()) + 1, int(match["day"]))
        return date(int(match["y"]), int(match["m"]), int(match["d"]))
    return None
