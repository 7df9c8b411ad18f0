"""A passage: what the layout shows as one paragraph, list item, heading or table row."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexchunk.layout.labels import Label
from lexchunk.layout.lines import Line
from lexchunk.layout.run_in import RunIn
from lexchunk.text import prose

_LOWER_CASE_WORDS = re.compile(r"(?: [a-z]+\b.{0,40}?){4}")
HEAD_LINES, LONGEST_HEAD = 4, 400


def offset_in(lines: Sequence[Line], position: int) -> int:
    """Where a position in their head lies in the document."""
    for line in lines:
        if position <= len(line.text):
            return line.start + position
        position -= len(line.text) + 1
    return lines[-1].end


def position_in(lines: Sequence[Line], offset: int) -> int:
    """The reverse of `offset_in`."""
    position = 0
    for line in lines:
        if offset <= line.end:
            return position + max(0, offset - line.start)
        position += len(line.text) + 1
    return position - 1


class Opening(NamedTuple):
    """How a passage starts, if that is with a label or may be with a title. Positions are in its head."""

    stretch: int
    """Its number among the stretches that were scored."""
    label: Label | None
    first: int
    """Where the label starts."""
    start: int
    """Where the words after it do."""
    run_in: RunIn
    runs_in: bool
    """A title would more likely run in with the text than take the whole passage."""


class Passage:
    __slots__ = ("kind", "lines", "opening", "role", "titled")

    def __init__(self, lines: list[Line], kind: str = "text") -> None:
        self.lines = lines
        self.kind = kind
        self.role = "body"
        self.titled = 0.0
        """The probability that it starts with a title."""
        self.opening: Opening | None = None

    @property
    def start(self) -> int:
        return self.lines[0].start

    @property
    def end(self) -> int:
        line = self.lines[-1]
        return line.start + len(line.text)

    @property
    def head(self) -> str:
        """Its start, with single spaces for its line ends."""
        lines = self.lines
        return (lines[0].text if len(lines) == 1 else " ".join([line.text for line in lines[:HEAD_LINES]]))[
            :LONGEST_HEAD
        ]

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
