"""A footnote or endnote that has been set apart from the body."""

from __future__ import annotations

from dataclasses import dataclass

from lexchunk.layout.lines import Line


@dataclass(slots=True)
class Note:
    label: str | None
    marker: int | None
    """Where the body refers to the note."""
    pages: list[list[Line]]
    is_endnote: bool = False
    """It stands at the end of the text, so where it stands says nothing of its section."""
