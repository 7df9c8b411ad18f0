"""Reads a caption's fields off its rows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date

from lexchunk.layout import cases
from lexchunk.layout.captions import dates, dockets, names
from lexchunk.layout.captions.dates import Standing
from lexchunk.layout.captions.rows import RIGHT_HALF, ROLE_WORD, Row, is_role
from lexchunk.layout.captions.sides import Sides
from lexchunk.layout.conventions.courts import Courts
from lexchunk.text import prose

_COURT_GOES_ON = re.compile(
    r"""(?: (?:in\ and\ )? (?:for|of)\ (?:the\ )? .{0,45} (?:circuit|district|state|county|commonwealth) .{0,45}
          | (?!state\ of|county\ of) [^\d]{0,40} (?: circuit | division | chamber | district (?:\ of\ [a-z\ ]+)? )
            (?: \ \([a-z\ ]+\) | \ ?[,–-]\ [a-z\ ]+\ division )?
          | [a-z.\ ]{3,25} \ county, \ [a-z\ ]{4,20} | county\ of\ [a-z.\ ]{3,25}
              | court\ of\ appeal\ \([a-z\ ]+\) ) \.?$""",
    re.VERBOSE | re.IGNORECASE,
)
_OPEN_ENDS = prose.words("of the for and at in state")
_FROM_BELOW = re.compile(r"(?i)(?:from|against a decision of|certiorari to)(?: the)?:?$")
_TITLE_END = re.compile(r"(?i)\b(?:hon|judge|clerk|attorneys? for|counsel for|esq|trial demanded)\b|^re:|^\[|: |@")
_HISTORY = re.compile(
    r"(?i)(?:on |cross-)?(?:appeals? from|petitions? for review|certiorari)|on (?:petition|writ|motion)"
)
_AFTER_CAPITALS = re.compile(r"(?<=[A-Z]{3}) (?:[A-Z][a-z]+ (?:No\b|[A-Z]\. )|No\b)")
_IN_STAMP = re.compile(r"(?i)clerk|\bcourt$|\d:\d\d|\d ?:\d\d ?[ap]m|(?:19|20)\d\d\b(?![-:])")
_SMALL_WORD = re.compile("[a-z]{2}")
_LINKS = prose.words("of for to and in on with & under pursuant")
_OPEN_WORDS = _LINKS | prose.words("the an a amended supplemental verified")
_LABEL = re.compile(r"(?:[IVX]+|[A-Z]|\d+)\.\s")
_STAMP_WITHIN = 30
_STAMP_ROWS = 10
_STAMP_WIDTH = 18
_MOST_ROWS_UNDER_STAMP = 20
_NEAR = 12
_LONGEST_TITLE = 300


def find_court(rows: Sequence[Row]) -> tuple[str, range] | None:
    """The court's name and its rows. One that a clerk's stamp gives will do only if there is no other."""
    stamped = None
    stamp = stamp_rows(rows)
    for at, row in enumerate(rows):
        cell = next((cell for cell in map(_court_words, row.cells[:2]) if cases.is_court(cell)), None)
        if cell is None or (at and _FROM_BELOW.search(rows[at - 1].text)):
            continue
        if stamped and at > stamp.stop + _MOST_ROWS_UNDER_STAMP:
            break
        if (
            at not in stamp
            or not row.cells[-1].startswith(cell)
            or cell.upper().startswith("IN THE")
            or (stamped and cell.isupper())
        ):
            return _whole_court(rows, at, cell)
        stamped = stamped or _whole_court(rows, at, cell)
    return stamped


def stamp_rows(rows: Sequence[Row]) -> range:
    """A clerk's stamp: from `FILED` down to the last line under it that gives a date, a clerk or a court."""
    filed = (at for at, row in enumerate(rows[:_STAMP_WITHIN]) if row.cells and dates.is_filed(row.cells[-1]))
    if (first := next(filed, None)) is None:
        return range(0)
    last, column = first, rows[first].columns[-1]
    for at, row in enumerate(rows[first + 1 : first + _STAMP_ROWS], first + 1):
        if row.cells and abs(row.columns[-1] - column) < _STAMP_WIDTH and _IN_STAMP.search(row.cells[-1]):
            last = at
        elif row.line.gap > 1:
            break
    return range(first, last + 1)


def _court_words(cell: str) -> str:
    """Less a docket number or a clerk's name that follows the capitals with no gap."""
    if not cell[:6].isupper() or cell.isupper():
        return cell
    tail = _AFTER_CAPITALS.search(cell)
    return cell[: tail.start()] if tail else cell


def _whole_court(rows: Sequence[Row], at: int, name: str) -> tuple[str, range]:
    side = 0 if rows[at].text.startswith(name) else -1
    column, stop = rows[at].columns[side], at + 1
    for index, row in enumerate(rows[at + 1 : at + 6], at + 1):
        if not row.cells or "circuit" in name.lower().rpartition("court")[2]:
            break
        if side and row.columns[-1] < column - _STAMP_WIDTH:  # the court is on the right, and this is a party
            continue
        text = re.sub("(?i)^in the (?=court)", "", row.cells[side])
        is_open = name[-1] == "," or prose.last_word(name).lower() in _OPEN_ENDS
        goes_on = _COURT_GOES_ON.match(text) and not re.search(r"(?i)\bfrom\b|\bclerk\b|\bjudge\b", text)
        is_party = text[:9].lower() == "county of" and row.line.gap and len(row.cells) > 1
        if (is_open or goes_on) and not is_party and prose.is_title(text.partition(" ")[2] or text):
            name, stop = f"{name} {text}", index + 1 if stop == index else stop
        elif row.columns[0] < max(RIGHT_HALF, column + _STAMP_WIDTH):  # a stamp on the right may come between
            break
    first = at - (at > 0 and rows[at - 1].text.lower() == "in the")
    return names.tidy(re.sub(r"(?i)^(?:in|before) the |^the ", "", name)), range(first, stop)


def find_docket(rows: Sequence[Row], core: range) -> str | None:
    """Of those near the court and the parties, one that is called the case's; or else the first, or the nearest."""

    def rank(docket: dockets.Docket) -> tuple[bool, bool, int]:
        distance = max(0, core.start - docket.row, docket.row - core.stop)
        return distance > _NEAR, not docket.printed.lower().startswith("case"), distance

    found = list(dockets.dockets(rows))
    if not found:
        return None
    best = min(found, key=rank).number
    # A corner of the page may give the number without its suffix.
    return max((docket.number for docket in found if docket.number.startswith(best)), key=len)


def find_date(rows: Sequence[Row], courts: Courts, stamped: date | None) -> date | None:
    """Only a court's own paper has a bare date: on a transcript or a motion, that is the day of a hearing."""
    found = dates.caption_dates(rows, day_first(rows, courts))
    if not courts.openings:
        return stamped or found.get(Standing.STATED)
    return found.get(Standing.STATED) or stamped or found.get(Standing.DATED) or found.get(Standing.BARE)


def day_first(rows: Sequence[Row], courts: Courts) -> bool | None:
    """The courts that list the parties under `Between` are not those that put the month first."""
    if courts.day_first is None and not any(row.text[:7].lower() == "between" for row in rows):
        return False
    return courts.day_first


def find_paper(rows: Sequence[Row], papers: re.Pattern[str], first: int, sides: range) -> tuple[str, int] | None:
    """The paper's title, beside the parties or under them, and the row after it."""
    for at, row in enumerate(rows[first:], first):
        is_party = at in sides and len(row.cells) == 1 and row.columns[0] < RIGHT_HALF
        if is_party or not row.cells or not papers.search(row.cells[-1]) or not _may_be_title(row.cells[-1]):
            continue
        if _HISTORY.match(row.cells[-1]) or (at and _HISTORY.match(rows[at - 1].text) and not row.line.gap):
            continue
        top, stop = at, at + 1
        while top > max(first, at - 2) and _same_title(rows[top - 1], rows[top], rows[top - 1], top - 1 in sides):
            top -= 1
        while stop < len(rows) and _same_title(rows[stop - 1], rows[stop], rows[stop], stop in sides):
            stop += 1
        title = " ".join(row.cells[-1] for row in rows[top:stop])
        return (names.tidy(title), stop) if len(title) <= _LONGEST_TITLE else None
    return None


def _may_be_title(text: str) -> bool:
    is_other = _TITLE_END.search(text) or is_role(text) or dockets.LABELLED.match(text) or dates.DATE.search(text)
    return not is_other and text[0] != "(" and prose.is_title(text.replace(" ", "") if text[1:2] == " " else text)


def _same_title(above: Row, below: Row, new: Row, among_parties: bool) -> bool:
    """`new` is the one of the two rows that is not yet known to be of the title."""
    if not new.cells or (among_parties and new.columns[-1] < RIGHT_HALF - 10):
        return False
    upper, lower = above.cells[-1], below.cells[-1]
    in_capitals = [not _SMALL_WORD.search(text) for text in (upper, lower)]
    if in_capitals[0] != in_capitals[1] or not _may_be_title(new.cells[-1]) or cases.is_court(new.cells[-1]):
        return False
    if upper[-1] in ",;" or prose.last_word(upper).lower() in _OPEN_WORDS or lower.split()[0].lower() in _LINKS:
        return True
    is_full = len(upper) > (16 if above.columns[-1] > RIGHT_HALF - 10 else 35)
    return is_full and not below.line.gap and not _LABEL.match(lower) and not _COURT_GOES_ON.match(upper)


_NO_WORDS = re.compile(rf"[\W_]+|\b{ROLE_WORD}s?\b|\bv\b", re.VERBOSE | re.IGNORECASE)


def field_rows(rows: Sequence[Row], court: range, docket: str | None, sides: Sides | None) -> dict[int, str]:
    """The rows that give a field and nothing else, each with the field's name."""
    taken = {at: "court" for at in court if len(rows[at].cells) == 1 and not dockets.LABELLED.search(rows[at].text)}
    stamp = stamp_rows(rows)
    for at in stamp if len(stamp) > 1 else ():
        is_alone = len(rows[at].cells) == 1 and at not in court and not (sides and sides.first <= at < sides.stop)
        if is_alone and abs(rows[at].columns[0] - rows[stamp.start].columns[-1]) < _STAMP_WIDTH:
            taken[at] = "filing_stamp"
    if sides and not any(map(is_role, (row.text for row in rows[sides.first : sides.stop]))):
        written = " ".join(row.text for row in rows[sides.first : sides.stop])
        if _NO_WORDS.sub("", written) == _NO_WORDS.sub("", sides.case_name):
            taken |= dict.fromkeys(range(sides.first, sides.stop), "case_name")
    own = {found.row: found.printed for found in dockets.dockets(rows) if docket and docket.startswith(found.number)}
    for at, row in enumerate(rows):
        if at in own or dates.HAS_YEAR.search(row.text):
            rest = row.text.replace(own[at], "") if at in own else row.text
            is_field = at in own or (
                dates.DATE.search(rest) and set(dates.caption_dates([row], False)) - {Standing.OTHER}
            )
            if is_field and not re.search(r"\w", dates.without_dates(rest)):
                taken[at] = "docket_number" if at in own else "date_filed"
    return taken
