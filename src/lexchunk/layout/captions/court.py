"""Finds the name of the court in a caption, and the clerk's stamp that may name it too."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lexchunk.layout import cases
from lexchunk.layout.captions import dates, names
from lexchunk.layout.captions.rows import RIGHT_HALF, CaptionRow
from lexchunk.text import prose

# `FOR THE NINTH CIRCUIT`, `Charlottesville Division`, `TAX CHAMBER`, `COUNTY OF VALE`
GOES_ON = re.compile(
    r"""(?: (?:in\ and\ )? (?:for|of)\ (?:the\ )? .{0,45} (?:circuit|district|state|county|commonwealth) .{0,45}
          | (?!state\ of|county\ of) [^\d]{0,40} (?: circuit | division | chamber | district (?:\ of\ [a-z\ ]+)? )
            (?: \ \([a-z\ ]+\) | \ ?[,–-]\ [a-z\ ]+\ division )?
          | [a-z.\ ]{3,25} \ county, \ [a-z\ ]{4,20} | county\ of\ [a-z.\ ]{3,25}
          | appellate\ (?:division|term) .{0,45} | for\ the | court\ of\ appeal\ \([a-z\ ]+\) ) \.?$""",
    re.VERBOSE | re.IGNORECASE,
)
_OPEN_ENDS = prose.words("of the for and at in state")
_FROM_BELOW = re.compile(r"(?i)(?:from|against a decision of|certiorari to)(?: the)?:?$")
_AFTER_CAPITALS = re.compile(r"(?<=[A-Z]{3}) (?:[A-Z][a-z]+ (?:No\b|[A-Z]\. )|No\b)")
_IN_STAMP = re.compile(r"(?i)clerk|\bcourt$|\d:\d\d|\d ?:\d\d ?[ap]m|(?:19|20)\d\d\b(?![-:])")
_TIME = re.compile(r"\d:\d\d(?: ?[AP]M)?$")
_CORNER = RIGHT_HALF + 15
_AGENCY = re.compile(r"(?:[A-Z]+ OF THE )?((?:[A-Z’'-]+ ){1,7}(?:COMMISSION|BOARD|AUTHORITY))")
_STAMP_WITHIN = 30
_STAMP_ROWS = 12
STAMP_WIDTH = 18
_MOST_ROWS_UNDER_STAMP = 35
_MOST_ROWS = 6


def find_court(rows: Sequence[CaptionRow], decides: bool = False) -> tuple[str, range] | None:
    """The court's name and its rows. That in a clerk's stamp, or an agency's, will do only if there is no other."""
    agencies = ((found, at) for at, row in enumerate(rows[:_MOST_ROWS]) if (found := _AGENCY.fullmatch(row.text)))
    agency, stamped = next(((found[1], range(at, at + 1)) for found, at in agencies if decides), None), None
    stamp = stamp_rows(rows)
    for at, row in enumerate(rows):
        cell = next((cell for cell in map(_court_words, row.cells[:2]) if cases.is_court(cell)), None)
        if cell is None or (at and _FROM_BELOW.search(rows[at - 1].text)):
            continue
        if stamped and at > stamped[1].stop + _MOST_ROWS_UNDER_STAMP:
            break
        # The caption's own line may cross the stamp's rows.
        is_own = not row.cells[-1].startswith(cell) or cell.upper().startswith("IN THE") or (stamped and cell.isupper())
        is_in_corner = (row.columns[-1] > _CORNER and not cell.isupper()) or (at and _TIME.search(rows[at - 1].text))
        if is_own or not (at in stamp or is_in_corner):
            return _whole_court(rows, at, cell)
        stamped = stamped or _whole_court(rows, at, cell)
    return stamped or agency


def stamp_rows(rows: Sequence[CaptionRow]) -> range:
    """A clerk's stamp: from `FILED` down to the last line under it that gives a date, a clerk or a court."""
    filed = (at for at, row in enumerate(rows[:_STAMP_WITHIN]) if row.cells and dates.is_filed(row.cells[-1]))
    if (first := next(filed, None)) is None:
        return range(0)
    last, column = first, rows[first].columns[-1]
    for at, row in enumerate(rows[first + 1 : first + _STAMP_ROWS], first + 1):
        if row.cells and abs(row.columns[-1] - column) < STAMP_WIDTH and _IN_STAMP.search(row.cells[-1]):
            last = at
        elif row.line.gap > 1:
            break
    return range(first, last + 1)


def _court_words(cell: str) -> str:
    """Less a typist's mark before it, and a docket number or a clerk's name that follows the capitals with no gap."""
    cell = cell.lstrip("*+#% ")
    if not cell[:6].isupper() or cell.isupper():
        return cell
    tail = _AFTER_CAPITALS.search(cell)
    return cell[: tail.start()] if tail else cell


def _whole_court(rows: Sequence[CaptionRow], at: int, name: str) -> tuple[str, range]:
    side = 0 if name in rows[at].cells[0] else -1
    column, stop = rows[at].columns[side], at + 1
    for index, row in enumerate(rows[at + 1 : at + _MOST_ROWS], at + 1):
        if side and row.gutters and not row.cells:  # only the glyph that divides the caption
            continue
        is_open = name[-1] == "," or name.count("(") > name.count(")") or prose.last_word(name).lower() in _OPEN_ENDS
        if not row.cells or (not is_open and "circuit" in name.lower().rpartition("court")[2]):
            break
        if side and row.columns[-1] < column - STAMP_WIDTH:  # the court is on the right, and this is a party
            continue
        text = re.sub("(?i)^in the (?=court)", "", row.cells[side])
        if text == name:  # printed twice, for bold
            stop = index + 1
            continue
        goes_on = GOES_ON.match(text) and not re.search(r"(?i)\bfrom\b|\bclerk\b|\bjudge\b", text)
        is_party = text[:9].lower() == "county of" and row.line.gap and len(row.cells) > 1
        if (is_open or goes_on) and not is_party and prose.is_title(text.partition(" ")[2] or text):
            name, stop = f"{name} {text}", index + 1 if stop == index else stop
        elif row.columns[0] < max(RIGHT_HALF, column + STAMP_WIDTH):  # a stamp on the right may come between
            break
    first = at - (at > 0 and rows[at - 1].text.lower() == "in the")
    return names.tidy(re.sub(r"(?i)^(?:in|before) the |^the | (?:of|for|in)(?: the)?$", "", name)), range(first, stop)
