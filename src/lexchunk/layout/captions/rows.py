"""The lines at the front of a court's paper, each divided into the columns that it crosses."""

from __future__ import annotations

import re
from itertools import filterfalse

from lexchunk.layout import cases
from lexchunk.layout.lines import Line, is_rule
from lexchunk.layout.odds import SURE
from lexchunk.model.stages import Cut
from lexchunk.text import prose
from lexchunk.text.roles import ROLE_WORD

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

_ROLE = re.compile(
    rf"""[\W\d]* (?:(?:first|second|third|st|nd|rd|th|the|lead|counter|party|joint)\W+){{0,3}}
         (?: {ROLE_WORD} | employe[er] | accused | prosecution )
         (?: s?\W* (?: {ROLE_WORD} | and | interpleader | in | error | possession | below | no\b | s\b
             | \d ) ){{0,8}}+ s?\W*""",
    re.VERBOSE | re.IGNORECASE,
)


class CaptionRow:
    __slots__ = ("cells", "columns", "gutters", "has_role", "is_front", "is_prose", "line", "text")

    def __init__(self, line: Line, chance_of_front: float = 0) -> None:
        self.line = line
        text = "" if is_rule(line.text) else line.text[:_LONGEST_ROW].replace("\xad", "-")
        left = round(_PAGE_COLUMNS * line.look.box.left) if line.look.box else line.indent
        self.gutters: list[Cut] = []
        self.cells = [text] if text else []
        """Empty for a rule."""
        self.columns = [left] if text else []
        if "  " in text or "\t" in text or not (text[:2].isalpha() and text[-2:-1].isalnum()) or "," in text[:13]:
            self._divide(text, left)
        self.text = " ".join(self.cells)
        self.has_role = any(map(is_role, filterfalse(str.islower, self.cells)))
        self.is_prose = not self.has_role and cases.is_prose(self.text)
        self.is_front = chance_of_front > (SURE if self.is_prose else 0.5)
        """The scorer takes it for front matter."""

    @property
    def is_on_right(self) -> bool:
        """It has words where a caption puts what is not a party."""
        return len(self.cells) > 1 or max(self.columns, default=0) >= RIGHT_HALF

    def _divide(self, text: str, left: int) -> None:
        for glyph in _GUTTER.finditer(text):
            self.gutters.append(Cut(self.line.start + glyph.start(), self.line.start + glyph.end(), "rule"))
            text = text[: glyph.start()] + "\t" * len(glyph[0]) + text[glyph.end() :]
        if stamped := _DATE_IN_CORNER.match(text):
            text = f"{stamped[0][:-1]}\t{text[stamped.end() :]}"
        found = list(_CELL.finditer(text))
        self.cells = [prose.squeeze(cell[0]) for cell in found]
        self.columns = [left + cell.start() for cell in found]


def is_role(text: str) -> bool:
    """`Defendants - Appellees.`"""
    return len(text) < 70 and _ROLE.fullmatch(text) is not None
