"""The lines at the front of a court's paper, each divided into the columns that it crosses."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lexchunk.layout import cases
from lexchunk.layout.lines import Line, is_rule
from lexchunk.model.stages import Cut
from lexchunk.text import prose

# The brackets, colons or box-drawing glyphs that run down the middle of a caption, and rules that share a line.
_GUTTER = re.compile(
    r"""[-):§*|│>,}XxN_.]
    (?: (?<![_.]) (?<!\S.) (?: (?<=[):§]) | (?<!\S\s.) ) (?: $ | (?<![XxN])(?=\s\s) )    # one glyph, standing apart
      | (?<=[)|│]) (?<!\S.) (?<!\S\s.) (?=\s) | (?<=\s\s[*:]) (?=\s)
      | (?<=_) _{7,} /? | (?<=\.) \.{7,} )""",
    re.VERBOSE,
)
_CELL = re.compile(r"\S+(?: {1,3}\S+)*")
_DATE_IN_CORNER = re.compile(r"[A-Z][a-z]+ +\d\d?, +\d{4} +(?=\[|[A-Z]{2})")
_LONGEST_ROW = 700
_PAGE_COLUMNS = 100
RIGHT_HALF = 45
"""The column from which a line stands on the right of its page."""

ROLE_WORD = r"""(?: plaintiff | defendant | appellant | appellee | petitioner | respondent | interven[eo]r | debtor
    | claimant | complainant | applicant | movant | relator | pursuer | defender
        | cross(?=[-–\ ]+(?:app|pet|res|cl|def)) )"""
"""What a party is to a case. For a verbose pattern that ignores case."""
_ROLE = re.compile(
    rf"""[\W\d]* (?:(?:first|second|third|st|nd|rd|th|the|lead|counter|party|joint)\W+){{0,3}}
         (?: {ROLE_WORD} | employe[er] | accused | prosecution )
         (?: s?\W* (?: {ROLE_WORD} | and | interpleader | in | error | possession | below | no\b | s\b
             | \d ) ){{0,8}}+ s?\W*""",
    re.VERBOSE | re.IGNORECASE,
)


class Row:
    __slots__ = ("cells", "columns", "is_prose", "line", "text")

    def __init__(self, line: Line) -> None:
        self.line = line
        text = line.text[:_LONGEST_ROW].replace("\xad", "-")
        text = "" if is_rule(text) else _GUTTER.sub(lambda glyph: "\t" * len(glyph[0]), text)
        if stamped := _DATE_IN_CORNER.match(text):
            text = f"{stamped[0][:-1]}\t{text[stamped.end() :]}"
        found = list(_CELL.finditer(text))
        self.cells = [prose.squeeze(cell[0]) for cell in found]
        """Empty for a rule."""
        left = round(_PAGE_COLUMNS * line.look.box.left) if line.look.box else line.indent
        self.columns = [left + cell.start() for cell in found]
        self.text = " ".join(self.cells)
        self.is_prose = cases.is_prose(self.text)

    def gutters(self) -> Iterator[Cut]:
        start = self.line.start
        return (Cut(start + glyph.start(), start + glyph.end(), "rule") for glyph in _GUTTER.finditer(self.line.text))

    def __repr__(self) -> str:
        return f"Row({self.cells})"


def is_role(text: str) -> bool:
    """`Defendants - Appellees.`"""
    return len(text) < 70 and _ROLE.fullmatch(text) is not None
