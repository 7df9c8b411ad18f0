"""How far the front matter reaches: the cover, caption or letterhead that the scorer finds above the body."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, islice, takewhile

from lexchunk.layout.captions.openings import opening_of
from lexchunk.layout.captions.rows import CaptionRow
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Sheet
from lexchunk.layout.odds import FRONT, TITLE
from lexchunk.text import prose

_MOST_LINES = 170
_MOST_SHEETS = 3
_PROSE_LINE = 80
_NOTICE = 6
"""Front matter may go on under this many lines of prose."""
_MOST_PROSE = 26
"""Under this many, only the sides of a case may."""
_VERSUS = prose.words("v v. vs. versus")
_MOST_SHORT_LINES = 32


def front_rows(draft: Draft, sheets: Sequence[Sheet]) -> list[CaptionRow]:
    """Down to where front matter most outweighs prose, and on through the short lines under that."""
    rows: list[CaptionRow] = []
    balance = best = 0.0
    stop, most_prose = 0, _MOST_PROSE
    # A second page 1 starts another paper.
    later = takewhile(lambda sheet: not sheet.label == sheets[0].label == "1", sheets[1:_MOST_SHEETS])
    lines = list(islice(chain.from_iterable(sheet.lines for sheet in (sheets[0], *later)), _MOST_LINES))
    if not lines or not len(draft.odds.starts):
        return []
    chances = draft.odds.chances[draft.odds.rows_at([line.start for line in lines])]
    for line, chance in zip(lines, (chances[:, FRONT] + chances[:, TITLE]).tolist(), strict=True):
        row = CaptionRow(line, chance)
        balance += chance - (1 - chance) * row.is_prose * max(1, len(row.text) / _PROSE_LINE)
        if balance < best - most_prose or len(rows) > stop + _MOST_SHORT_LINES:
            break
        if len(rows) > 1 and chance < 0.9 and _opens_opinion(draft, row, rows[-1]):
            break
        rows.append(row)
        is_of_sides = row.text in _VERSUS or (row.has_role and (chance > 0.2 or balance > best - _NOTICE))
        most_prose = _NOTICE if is_of_sides or (" v. " in row.text and row.is_front) else most_prose
        if is_of_sides or (row.is_front and balance > best - _NOTICE * (not row.is_prose)):
            best, stop = balance if is_of_sides else max(best, balance), len(rows)
    short = rows[stop:]
    return rows[: stop + next((at for at, row in enumerate(short) if row.is_prose), len(short))]


def _opens_opinion(draft: Draft, row: CaptionRow, above: CaptionRow) -> bool:
    opening = opening_of(row.text, draft.courts)
    return bool(opening and not opening.is_bare and len(row.cells) == 1 and not prose.ends_in_names(above.text))
