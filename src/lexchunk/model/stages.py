"""What each stage hands to the next.

No stage changes its input. The records made by the hundred thousand are not frozen only because that is slower.
"""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import accumulate, chain, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lexchunk.model.outline import SectionIndex
from lexchunk.model.ranges import Integers
from lexchunk.model.rows import Page, Section, Span
from lexchunk.model.source import SourceDocument
from lexchunk.model.words import Words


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
    cited_at: int | None = None
    """For a note that markup moved to the end, an offset on the page that it was printed on; -1 if that is unknown."""
    marker: int | None = None
    """For a note, the offset of the marker that refers to it, if one was found."""
    quote_depth: int | None = None
    """In mail, 0 for the sender's own words, 1 for what they quote, and so on."""


class Caption(NamedTuple):
    court: str | None = None
    docket_number: str | None = None
    case_name: str | None = None
    date_filed: date | None = None
    title: str | None = None
    parties: tuple[str, ...] = ()


class MarginLine(NamedTuple):
    """From this offset on, the text is on the line with that printed number, or on none."""

    start: int
    number: int | None


class Turn(NamedTuple):
    """From this offset of a transcript on, that person speaks, or no one."""

    start: int
    speaker: str | None


class OwnHeader(NamedTuple):
    """One of this document's running headers, less its page number."""

    opening: str
    rest: tuple[str, ...]
    """The words that follow."""
    is_docket: bool


class Habits(NamedTuple):
    """What the stages after the second need to know of a family."""

    quotes_definitions: bool = False
    """A definition with no number of its own is quoted matter, and stays in its paragraph."""
    cites_lines: bool = False
    """The pinpoint is the page and the line: `39:23`."""


@dataclass(slots=True)
class Block:
    """What the layout shows as one paragraph, list item or table row: the source from `start` to `end`, less holes."""

    start: int
    end: int
    place: Place
    kind: str = "text"
    """`text`, `row` (of a table), or `line` (no prose: part of a caption, or a heading with no text under it)."""


@dataclass(frozen=True, slots=True)
class Normalized:
    source: SourceDocument
    text: str
    """As long as the source's text, so that an offset means the same in both."""


@dataclass(frozen=True)
class Frame:
    """What stage 2 learnt of the whole document; the later stages carry it along."""

    source: SourceDocument
    caption: Caption
    pages: tuple[Page, ...]
    cuts: Sequence[Cut]
    headers: tuple[OwnHeader, ...]
    doc_type: str | None = None
    sections: Sequence[Section] = ()
    """In source order, each before its children."""
    citations: Sequence[str | None] = ()
    """For each section, how it is cited: `§ 4.2(b)`."""
    margin_lines: Sequence[MarginLine] = ()
    turns: Sequence[Turn] = ()
    habits: Habits = Habits()  # noqa: RUF009 - a tuple
    confidence: float | None = None

    @cached_property
    def outline(self) -> SectionIndex:
        return SectionIndex(self.sections, self.citations)


@dataclass(frozen=True, slots=True)
class Stripped:
    frame: Frame
    text: str
    blocks: Sequence[Block]
    """The body's blocks in order, then the footnotes'."""
    body_holes: Sequence[tuple[int, int]]
    note_holes: Sequence[tuple[int, int]]


class TableRow(NamedTuple):
    """A range of a paragraph's text that is one row of a table, with its cells still apart as in the source."""

    start_char: int
    end_char: int
    is_header: bool = False
    empty_cells: int = 0
    """How many cells before its first word are empty."""
    opens_table: bool = False


class Context(NamedTuple):
    """A chunk that starts at or after this offset of its paragraph needs those words from elsewhere, or none."""

    start: int
    words: str | None


@dataclass(slots=True)
class Paragraph:
    """Unwrapped text, with the way back to the source."""

    text: str
    """One line with no space at either end. Ellipses, ligatures and runs of spaces are still as in the source."""
    anchors: Sequence[int]
    origins: Sequence[int]
    """From `anchors[i]` up to the next anchor, `text` follows the source from `origins[i]`."""
    spans: tuple[Span, ...]
    place: Place
    breaks: Sequence[int] = ()
    """Where a merged paragraph starts in `text`: always a sentence start."""
    items: Sequence[int] = ()
    """Where a list item, quotation or row starts in `text`: the place to divide a sentence that is over the cap."""
    rows: Sequence[TableRow] = ()
    """No sentence starts inside one."""
    merged: bool = False
    defined_term: str | None = None
    contexts: Sequence[Context] = ()
    is_provision: bool = False
    """It starts a numbered provision or a definition, and so is complete however short it is."""


@dataclass(frozen=True, slots=True)
class Rescued:
    frame: Frame
    paragraphs: Sequence[Paragraph]


class Repaired:
    """The paragraphs as one text with a line for each, so that each kind of thing is found in one pass.

    A *position* is in this text. An *offset* is in the source.
    """

    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        texts = [paragraph.text for paragraph in paragraphs]
        self.paragraphs, self.text = paragraphs, "\n".join([*texts, ""])
        self.starts = [0, *accumulate([len(text) + 1 for text in texts])]
        """Of each paragraph, and then the text's length."""
        pairs = zip(self.starts, paragraphs, strict=False)
        self._anchors = [start + anchor for start, paragraph in pairs for anchor in paragraph.anchors]
        self._origins = [*chain.from_iterable([paragraph.origins for paragraph in paragraphs])]
        points = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        self.wide = (points > 127).nonzero()[0]
        """The positions of the characters that are not ASCII. They are `unusual`, and their codes are `points`."""
        self.points = points[self.wide]
        self.unusual = str(self.points.data, "utf-32-le", "surrogatepass")
        self.codes = points.astype(np.uint8)
        """A byte for each character: its code in Latin-1, or else that of `?`."""
        self.codes[self.wide[self.points > 255]] = ord("?")

    @cached_property
    def words(self) -> Words:
        return Words(self.codes.tobytes())

    @cached_property
    def _pieces(self) -> Integers:
        return np.array([self._anchors, self._origins])

    def places_of(self, character: str) -> Integers:
        """Of a character that is not ASCII."""
        return self.wide[self.points == ord(character) if character in self.unusual else slice(0)]

    def matches(self, pattern: re.Pattern[str], positions: Integers) -> list[re.Match[str]]:
        """Those that start at one of the positions."""
        return list(filter(None, map(pattern.match, repeat(self.text), positions.tolist())))

    def paragraph_at(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def offset(self, position: int) -> int:
        piece = bisect_right(self._anchors, position) - 1
        return self._origins[piece] + position - self._anchors[piece]

    def offsets(self, positions: Integers) -> Integers:
        anchors, origins = self._pieces
        return np.asarray(positions + (origins - anchors)[anchors.searchsorted(positions, "right") - 1])

    def positions(self, offsets: ArrayLike) -> Integers:
        """An offset that is in no paragraph gives the last position before it, or -1."""
        anchors, origins = self._pieces
        order = origins.argsort(kind="stable")  # notes lie between the pieces of a paragraph
        places = origins[order].searchsorted(offsets, "right") - 1
        pieces, lasts = order[places], np.append(anchors[1:], len(self.text)) - 1
        return np.where(places < 0, -1, np.minimum((anchors - origins)[pieces] + offsets, lasts[pieces]))


@dataclass(frozen=True, slots=True)
class Split:
    frame: Frame
    paragraphs: Sequence[Paragraph]
    starts: Sequence[Sequence[int]]
    """For each paragraph, where its sentences start: ascending, 0 first, never on a space."""
    split_by: Sequence[str]
    """For each paragraph: `rules`, `llm` or `hybrid`."""
    language: str | None
    repaired: Repaired = field(compare=False, repr=False)


class Window(NamedTuple):
    """Some of a paragraph's units, which are its sentences and the pieces of those that are over the cap."""

    paragraph: int
    edges: Sequence[int]
    """Where each unit starts in the paragraph's text, then the text's length."""
    sentences: Sequence[int]
    """The sentence that each unit belongs to."""
    first: int
    stop: int
    text: str
    context: str | None = None
    embed_text: str | None = None
    token_count: int | None = None


@dataclass(frozen=True, slots=True)
class Windowed:
    frame: Frame
    split: Split
    windows: Sequence[Window]


@dataclass(frozen=True, slots=True)
class Validated:
    """A document's rows, a column at a time and in source order."""

    source: SourceDocument
    document: Mapping[str, Any]
    """Its row of `documents`."""
    chunks: Mapping[str, Sequence[Any]]
    """A column that is left out has the document's value if `documents` has that column too, and else is null."""
    removed: Mapping[str, Sequence[Any]]
    sections: Sequence[Section]

    @property
    def chunk_count(self) -> int:
        return len(self.chunks["text"])

    @property
    def issue_count(self) -> int:
        return sum(map(len, self.chunks["issues"]))
