"""Finds the day on which a paper was filed or a decision given, among the other dates of its caption."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from enum import IntEnum

from lexchunk.layout.captions.rows import CaptionRow

_MONTHS = (
    "jan|jän|ene|gen", "f[eé][bv]", "m[aä]r|maa", "a[pvb]r", "ma[yig]", "jun|juin|giu", "jul|juil|lug",
    "aug|ao[uû]|ago", "se[pt]", "o[cktu]t", "nov", "d[eéi][cz]",
)  # fmt: skip
"""How their names start, in English and the six other languages."""
_MONTH = rf"(?:{'|'.join(_MONTHS)})\w{{0,7}}\b\.?"
_YEAR = r"(?:1[6-9]|20)\d\d"
DATE = re.compile(
    rf"""(?=[\dADFJMNOS]) \b (?: (?P<month>{_MONTH}) \s+ (?P<day>\d\d?)(?:st|nd|rd|th)? ,?\s+ (?P<year>{_YEAR})
              | (?P<day2>\d\d?)(?:\ ?(?:st|nd|rd|th)|er|[.º°])? (?:\s+day)?(?:\s+(?:of|de))? [\s-]+
                (?P<month2>{_MONTH}) ,?[\s-]+ (?:de\s+)? (?P<year2>{_YEAR})
              | (?P<first>\d\d?) (?P<mark>[/.-]) (?P<second>\d\d?) (?P=mark) (?P<year3>{_YEAR}|(?<=/)\d\d)
              | (?P<iso> {_YEAR} (?: -[01]\d-[0-3]\d | (?<=:\ \d{{4}}) [01]\d[0-3]\d ) ) ) (?![\d/-])""",
    re.VERBOSE | re.IGNORECASE,
)
HAS_YEAR = re.compile(r"[0-9](?:(?<=1)[6-9]\d\d|(?<=2)0\d\d|/\d\d\b)")
_GIVEN = (
    r"(?:filed|f\ i\ l\ e\ d|decided|entered|issued|rendered|released|delivered|signed|pronounced|handed\ down|given)"
)
_DECISION = r"(?:judge?ment|decision|opinion|orders?)"
_FILING_LABEL = re.compile(
    rf"""(?: (?: (?:date|{_DECISION}|memorandum|concurring|dissenting|electronically|e-?|and|\w+ed\ and)\ ?){{0,3}}
        {_GIVEN}
           | date\ of\ (?:{_DECISION}|issu\w+|filing|entry) | (?:{_DECISION}|filing|release)(?:\ date)? )
         (?:\ on)?(?:\ the|\ this)?""",
    re.VERBOSE | re.IGNORECASE,
)
_OTHER_LABEL = re.compile(r"(?i)(?:re)?(?:argued|submitted|heard|hearing|amended|reserved)[\w ]{0,20}|final")
_WEEKDAY = re.compile(r"(?i)\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b,?(?: the)?")
_AFTER_DATE = re.compile(r"(?i)(?: at)?[\W\d]*(?:[ap]\.?m\b.{0,8})?")
_PIECE_END = re.compile(r"[;—–|]|--|\. |\d")
_STAMP = re.compile(r"(?i)(?:\b(?:filed|entered on)\b[^\n\d]{0,32}|^\s*case:? [\d-]+, )(?=\d\d?/)")
_STAMP_SIGN = re.compile(r"(?i)\b(?:page|pg|doc|document|filing|[ap]m)\b")
_DATED = re.compile(
    r"(?i)\W*(?:(?:dated?|released?|signed|entered|done|made|passed|adopted|approved|so ordered)"
    r"\b[\w ,]{0,50}?:?(?: this| on| the)*)?\W*"
)
_JUDGE = re.compile(r"\b(?:Judge|JUDGE|Justice|JUSTICE)\b|J\.\]?$", re.MULTILINE)
_STAMP_ROWS = 6
_OWN_DATE_WITHIN = 2500
_OF_A_VERSION = re.compile(
    r"(?i)current (?:to|as)|\bas (?:at|on)\b|amend|revis|compil|consolidat|reprint"
    r"|force|commence|expir|\bdue\b|stand\b|état"
)
"""Its date is not the document's own."""


class Standing(IntEnum):
    """How surely a date is the one wanted, surest first."""

    STATED = 1
    DATED = 2
    BARE = 3
    OTHER = 4


def caption_dates(rows: Sequence[CaptionRow], day_first: bool | None) -> dict[Standing, date]:
    """The first date of each standing; but of two bare dates together, the first is that of the hearing."""
    cells = [cell for row in rows for cell in row.cells]
    found: dict[Standing, date] = {}
    last_bare = None
    for index, cell in enumerate(cells):
        if not HAS_YEAR.search(cell):
            continue
        if cell[:4].isdigit() and len(cell) < 6 and index:  # the year of a date that wrapped
            cell = f"{cells[index - 1]} {cell}"
        at = 0
        for match in DATE.finditer(cell):
            standing = _standing(cell[at : match.start()], cell[match.end() :], cells, index)
            if day := _date(match, day_first):
                if standing is Standing.BARE and last_bare == index - 1:
                    found[standing] = max(day, found[standing])
                if found.setdefault(standing, day) == day and standing is Standing.BARE:
                    last_bare = index
            at = match.end()
    return found


def _standing(before: str, after: str, cells: Sequence[str], index: int) -> Standing:
    label = _WEEKDAY.sub("", _PIECE_END.split(before)[-1]).strip(" :.,([-")
    if after[:2] == ", " and after[2:].partition(";")[0].isalpha():  # `March 3, 2031, Decided`
        label = after[2:].partition(";")[0]
    elif not label:
        if not _AFTER_DATE.fullmatch(after) or any(map(str.isdigit, before)):
            return Standing.OTHER
        above = cells[index - 1].strip(" :") if index else ""
        if any(map(is_filed, cells[max(0, index - _STAMP_ROWS) : index])):
            return Standing.STATED
        if not (
            _FILING_LABEL.fullmatch(above)
            or (_OTHER_LABEL.match(above) and not HAS_YEAR.search(above))
            or above.lower().endswith("date")
        ):
            return Standing.BARE
        if cells[index - 1].isalpha() and re.fullmatch(_DECISION, above, re.IGNORECASE):
            return Standing.BARE  # a title, and no label
        label = above
    if _FILING_LABEL.fullmatch(label):
        # In a table of the case's history, a judgment just above the trial judge is that judge's.
        is_below = any(cell[:11].lower() == "trial judge" for cell in cells[index + 1 : index + 2])
        return Standing.OTHER if is_below else Standing.STATED
    # A motion's caption gives the date and time of its hearing.
    is_dated = label.lower() in ("date", "dated", "datum", "fecha", "data") and not any(
        cell[:4].lower() == "time" for cell in cells
    )
    return Standing.DATED if is_dated else Standing.OTHER


def is_filed(cell: str) -> bool:
    return len(cell) < 24 and cell.replace(" ", "").upper() in ("FILED", "E-FILED", "ELECTRONICALLYFILED")


def without_dates(text: str) -> str:
    """What is left of a line, less its dates and the words that say what happened on them."""
    pieces = (_WEEKDAY.sub("", piece).strip(" :.,;—–-") for piece in DATE.sub("\n", text).split("\n"))
    known = ("date", "dated")
    return "".join(
        piece
        for piece in pieces
        if not (_FILING_LABEL.fullmatch(piece) or _OTHER_LABEL.fullmatch(piece) or piece.lower() in known)
    )


def is_only_dates(text: str) -> bool:
    return HAS_YEAR.search(text) is not None and not any(map(str.isalnum, without_dates(text)))


def own_date(rows: Sequence[CaptionRow], front: str, dated: re.Pattern[str], day_first: bool | None) -> date | None:
    """The date that a document with no caption gives itself: alone on a line at its top, or after words that say so."""
    for lead in dated.finditer(front, 0, _OWN_DATE_WITHIN):
        if match := DATE.match(front, lead.end()):
            return _date(match, day_first)
    found = caption_dates([row for row in rows if not _OF_A_VERSION.search(row.text)], day_first)
    mentions = [row for row in rows if HAS_YEAR.search(row.text) and DATE.search(row.text)]
    is_only_date = len(mentions) == 1 and not mentions[0].is_prose
    day = next((found[key] for key in sorted(found) if key < Standing.OTHER or is_only_date), None)
    alone = filter(None, (DATE.fullmatch(line.strip("[]().")) for line in front[:_OWN_DATE_WITHIN].split("\n")))
    return day or next((_date(match, day_first) for match in alone), None)


def stamp_date(edge_lines: Sequence[str]) -> date | None:
    """`Document 12 Filed 03/04/31 Page 1 of 9`. The systems that stamp filings so put the month first."""
    for line in edge_lines:
        if (stamp := _STAMP.search(line)) and _STAMP_SIGN.search(line) and (match := DATE.match(line, stamp.end())):
            return _date(match, day_first=False)
    return None


def date_in_text(first_words: str, dates_decision: re.Pattern[str] | None) -> date | None:
    """A sentence may give the decision's date, as on a sheet of corrections, which has a date of its own too."""
    decision = dates_decision and dates_decision.search(first_words)
    match = decision and DATE.match(first_words, decision.end())
    return _date(match, None) if match else None


def closing_date(last_lines: Sequence[str], day_first: bool | None) -> date | None:
    """The date beside a signature. A bare one counts only by a judge's."""
    is_judges = _JUDGE.search("\n".join(last_lines)) is not None
    for line in reversed(last_lines):
        match = DATE.search(line) if len(line) < 130 else None
        if match and (is_judges or match.start()) and _DATED.fullmatch(line, 0, match.start()):
            rest = line[match.end() :]
            if rest.startswith("  ") or not rest.strip(". "):
                return _date(match, day_first)
    return None


def _date(match: re.Match[str], day_first: bool | None) -> date | None:
    with suppress(ValueError):
        if match["iso"]:
            return date.fromisoformat(match["iso"])
        if name := match["month"] or match["month2"]:
            month = next(at for at, start in enumerate(_MONTHS, 1) if re.match(start, name, re.IGNORECASE))
            return date(int(match["year"] or match["year2"]), month, int(match["day"] or match["day2"]))
        first, second, year = int(match["first"]), int(match["second"]), int(match["year3"])
        if year < 100:
            year += 1900 if year > 69 else 2000
        if first > 12 or (second <= 12 and (day_first or match["mark"] == ".")):
            return date(year, second, first)
        if second > 12 or first == second or day_first is False:
            return date(year, first, second)
    return None
