"""What each stage hands to the next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from lexchunk.records import Page, Span
from lexchunk.source import SourceDocument


class Cut(NamedTuple):
    """A range of the source that is in no chunk."""

    start: int
    end: int
    reason: str


class Place(NamedTuple):
    """Where in the document's structure some text belongs. Text is only ever joined within one place."""

    section_path: tuple[str, ...] = ()
    section: int = 0
    """Tells apart two sections that have the same title."""
    opinion_part: str | None = None
    role: str = "body"
    footnote_label: str | None = None


class Caption(NamedTuple):
    court: str | None = None
    docket_number: str | None = None
    case_name: str | None = None
    date_filed: date | None = None


class Block(NamedTuple):
    """What the layout shows as one paragraph, list item or table row: the source from `start` to `end`, less holes."""

    start: int
    end: int
    place: Place
    kind: str = "text"
    """`text`, `row` (of a table or an address), or `title` (a heading with no text under it)."""


@dataclass(frozen=True, slots=True)
class Normalized:
    source: SourceDocument
    text: str
    """As long as the source's text, so that an offset means the same in both."""


@dataclass(frozen=True, slots=True)
class Frame:
    """What stage 2 learnt of the whole document; the later stages carry it along."""

    source: SourceDocument
    caption: Caption
    pages: tuple[Page, ...]
    cuts: Sequence[Cut]
    furniture: tuple[str, ...]
    """This document's running headers, to recognise one that was left behind."""


@dataclass(frozen=True, slots=True)
class Stripped:
    frame: Frame
    text: str
    blocks: Sequence[Block]
    """The body's blocks in order, then the footnotes'."""
    body_holes: Sequence[Span]
    note_holes: Sequence[Span]


class Paragraph(NamedTuple):
    """Unwrapped text, with the way back to the source."""

    text: str
    """One line with no space at either end. Ellipses, ligatures and runs of spaces are still as in the source."""
    anchors: Sequence[int]
    origins: Sequence[int]
    """From `anchors[i]` up to the next anchor, `text` follows the source from `origins[i]`."""
    spans: Sequence[Span]
    place: Place
    breaks: Sequence[int] = ()
    """Where a merged paragraph or table row starts in `text`: always a sentence start."""
    items: Sequence[int] = ()
    """Where a list item starts in `text`: the best place to divide a sentence that is over the cap."""
    merged: bool = False


@dataclass(frozen=True, slots=True)
class Rescued:
    frame: Frame
    paragraphs: Sequence[Paragraph]


@dataclass(frozen=True, slots=True)
class Split:
    frame: Frame
    paragraphs: Sequence[Paragraph]
    starts: Sequence[Sequence[int]]
    """For each paragraph, where its sentences start: ascending, 0 first, never on a space."""
    split_by: Sequence[str]
    """For each paragraph: `rules`, `llm` or `hybrid`."""
