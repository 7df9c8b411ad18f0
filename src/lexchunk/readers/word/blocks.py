"""What a DOCX shows, with its styles, numbers and fields worked out, before it is written as text."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from lexchunk.model.source import SourceDocument
from lexchunk.readers.markup.fonts import FLUSH, PLAIN, Font, Setting

PhraseKind = Literal["text", "raised", "lowered", "marker", "note_label", "break"]


@dataclass(slots=True)
class Phrase:
    """Words that are set in one way. A `marker` refers to a note, and a `note_label` opens one."""

    text: str
    font: Font = PLAIN
    kind: PhraseKind = "text"
    link: str | None = None
    """The bookmark that the words refer to."""


class ListLabel(NamedTuple):
    """What a list prints before a paragraph."""

    text: str
    level: int | None
    """From 1, or 0 if it is typed. None for a bullet, or for words that count nothing."""
    font: Font = PLAIN


@dataclass(slots=True)
class WordParagraph:
    spans: list[Phrase]
    label: ListLabel | None = None
    style: str = ""
    """The style's name, in lower case."""
    outline_level: int = 0
    """From 1, if its style or its own formatting puts it in Word's outline."""
    setting: Setting = FLUSH
    anchors: list[str] = field(default_factory=list)
    """The bookmarks that start in it."""
    title_spans: int = 0
    """How many of the spans are a heading that runs in with the rest."""
    is_heading: bool = False
    """A table lays it out as one."""

    @property
    def text(self) -> str:
        return "".join([span.text for span in self.spans]).strip()


@dataclass(slots=True)
class Cell:
    blocks: list[Block] = field(default_factory=list)
    columns: int = 1
    is_shaded: bool = False


class WordRow(NamedTuple):
    cells: list[Cell]
    is_header: bool


class WordTable(NamedTuple):
    rows: list[WordRow]
    styles_first_row: bool
    """The table's style sets its first row apart."""


Block = WordParagraph | WordTable | SourceDocument
