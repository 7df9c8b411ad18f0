"""A passage: what the layout shows as one paragraph, list item, heading or table row."""

from __future__ import annotations

import re

from lexchunk.layout.lines import Line
from lexchunk.text import prose

_LOWER_CASE_WORDS = re.compile(r"(?: [a-z]+\b.{0,40}?){4}")


class Passage:
    __slots__ = ("clause", "is_parent", "kind", "lines")

    def __init__(self, lines: list[Line], kind: str = "text") -> None:
        self.lines = lines
        self.kind = kind
        self.clause: tuple[int, ...] = ()
        """The number it starts with, if that continues the document's count."""
        self.is_parent = False
        """It is no more than a number and a title, and its first clause comes next."""

    @property
    def start(self) -> int:
        return self.lines[0].start

    @property
    def end(self) -> int:
        line = self.lines[-1]
        return line.start + len(line.text)

    @property
    def head(self) -> str:
        """The first few lines, joined by single spaces."""
        lines = self.lines
        return lines[0].text[:400] if len(lines) == 1 else " ".join([line.text for line in lines[:4]])

    def cut_off(self, offset: int) -> Passage | None:
        """Take away what starts at that offset, as a passage of its own. None if no word of this one starts there."""
        for at, line in enumerate(self.lines):
            if line.start <= offset < line.end and offset > self.start and not line.text[offset - line.start].isspace():
                split = offset - line.start
                rest = [line.piece(split, len(line.text)), *self.lines[at + 1 :]]
                self.lines = [*self.lines[:at], line.piece(0, split)] if split else self.lines[:at]
                return Passage(rest, self.kind)
        return None

    @property
    def is_prose(self) -> bool:
        head = self.head
        if self.kind != "text":
            return False
        if len(head) > 150 or _LOWER_CASE_WORDS.search(head):
            return True
        return head.count(" ") > 1 and (prose.ends_closed(head) or head[-1] == ":") and not prose.is_title(head)
