"""What the walker knows of each element that is open."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from lexchunk.model.source import MarkKind
from lexchunk.readers.markup.css.computed import CssStyle
from lexchunk.readers.markup.layout import Range
from lexchunk.readers.markup.roles import Role

_LEVELS_A_DIVISION = 10


@dataclass(slots=True)
class Scope:
    """What holds for all that is inside an element. Its children share it, so it is replaced and never changed."""

    block: tuple[MarkKind, int] = ("paragraph", 0)
    unit: str | None = None
    """The kind of the innermost division."""
    depth: int = 0
    """How many divisions are open."""
    is_one_block: bool = False
    is_outside_outline: bool = False
    """In a quotation, a note, a row or removed text, nothing opens a section."""

    def outside_outline(self) -> Scope:
        return Scope(self.block, self.unit, self.depth, self.is_one_block, True)

    def as_one_block(self, block: tuple[MarkKind, int]) -> Scope:
        return Scope(block, self.unit, self.depth, True, self.is_outside_outline)

    def heading(self, level: int = 0) -> tuple[MarkKind, int]:
        """A heading here. Level 0 is that of the division's own heading."""
        return "heading", _LEVELS_A_DIVISION * self.depth + level


@dataclass(slots=True)
class OpenElement:
    role: Role
    style: CssStyle
    scope: Scope
    is_mixed: bool = False
    """Words have been written since its last block."""
    is_inline: bool = True
    holds_label: bool = False
    """A label or run-in title was written in it, and waits for its text."""
    opened: Range | None = None
    links: Sequence[Range] = ()
    after: str = ""
    has_words: bool | None = None
    """It has text of its own between its children; None until that is asked."""
