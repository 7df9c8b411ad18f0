"""A document while stage 2 reads it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.conventions.furniture import Furniture
from lexchunk.layout.conventions.naming import Naming
from lexchunk.layout.conventions.numbering import Numbering
from lexchunk.layout.declared import Declared
from lexchunk.layout.lines import Sheet
from lexchunk.layout.note import Note
from lexchunk.layout.odds import LineOdds
from lexchunk.layout.passage import Passage
from lexchunk.layout.style import UNWRAPPED, Typesetting
from lexchunk.model.rows import Page, Section, Span
from lexchunk.model.source import SourceDocument
from lexchunk.model.stages import Block, Caption, Cut, MarginLine, OwnHeader, Turn
from lexchunk.settings.chunking import ChunkSettings


@dataclass(slots=True)
class Draft:
    source: SourceDocument
    text: str
    declared: Declared
    settings: ChunkSettings
    furniture: Furniture
    courts: Courts
    numbering: Numbering
    naming: Naming
    sheets: list[Sheet]
    """Each pass takes the lines that it accounts for off the sheets, until the body is left."""

    # What the passes find, in the order that they do.
    margin_lines: Sequence[MarginLine] = ()
    headers: tuple[OwnHeader, ...] = ()
    pages: tuple[Page, ...] = ()
    style: Typesetting = UNWRAPPED
    notes: Sequence[Note] = ()
    caption: Caption = field(default_factory=Caption)
    caption_zones: Sequence[Span] = ()
    turns: Sequence[Turn] = ()
    passages: list[Passage] = field(default_factory=list)
    odds: LineOdds = field(default_factory=LineOdds)
    nesting: Mapping[tuple[int, int], float] = field(default_factory=dict)
    """For two stretches that may open headings, the log of the odds that the second lies under the first."""
    contents_ends: list[int] = field(default_factory=list)
    parts: dict[int, str | None] = field(default_factory=dict)
    """The `opinion_part` that starts at a passage, by the passage's index."""
    sections: Sequence[Section] = ()
    citations: Sequence[str | None] = ()
    confidence: float | None = None
    blocks: list[Block] = field(default_factory=list)


Pass = Callable[[Draft], Iterable[Cut] | None]
"""One step of stage 2. It returns the text that it removed, and sets the field of the draft that it is named for."""
