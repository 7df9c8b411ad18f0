"""The document model: what every reader fills, and every layout rule reads.

A document is one text. `marks` say what its markup declares of a range, and `looks` how a line or block is set.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from lexchunk.model.rows import Box

MarkKind = Literal[
    "paragraph", "row", "heading", "table", "division", "label", "title", "quotation",
    "footnote", "marker", "emphasis", "page", "part", "removed", "message", "link", "anchor",
]  # fmt: skip


class Mark(NamedTuple):
    """Structure that a document's markup declares, or that its page shows, for a range of its text.

    | kind      | the range is                                                  | label                         |
    |-----------|---------------------------------------------------------------|-------------------------------|
    | paragraph | one paragraph or list item                                    |                               |
    | row       | one row of a table, on one line, with a tab between cells     | `header` for a header row     |
    | heading   | one heading, with its label; `level` 1 is outermost, 0 unsaid |                               |
    | table     | a whole table, with its rows                                  |                               |
    | division  | a unit of the outline, with its label, text and children      | its kind, such as `section`   |
    | label     | the number or letter that opens a block; `level` 1 is outermost in its list, 0 unsaid |       |
    | title     | a heading's words, where they run in with the block's text    |                               |
    | quotation | quoted or amending matter, which opens no section             |                               |
    | footnote  | a whole note, with the blocks in it, from its printed label   | the note's label              |
    | marker    | a raised reference to a note, written `[1]`                   | the note's label              |
    | emphasis  | some words of a line that are set apart from the rest         | `bold`, `italic`, `underline` |
    | page      | a page marker, to be removed; empty if nothing is printed     | the page that starts          |
    | part      | a whole opinion, with the blocks in it                        | an `opinion_part`             |
    | removed   | text that is not content, such as struck words                | the reason                    |
    | message   | a stretch of a mail by one writer; `level` is how deeply it is quoted | `headers`, for those  |
    | link      | words that refer to another place in the document             | the name of that anchor       |
    | anchor    | a place that links refer to; it may be empty                  | its name                      |

    Paragraphs, rows and headings are the blocks: they never overlap one another. Divisions nest by containment.
    """

    kind: MarkKind
    start: int
    end: int
    label: str | None = None
    level: int = 0


def shifted(marks: Iterable[Mark], by: int) -> list[Mark]:
    return [Mark(kind, start + by, end + by, label, level) for kind, start, end, label, level in marks]


class Look(NamedTuple):
    """How a printed line, or a block of markup, is set. A flag holds for nearly all of its words."""

    start: int
    end: int
    size: float = 0
    """In points; 0 if unknown."""
    bold: bool = False
    italic: bool = False
    underlined: bool = False
    centred: bool = False
    indent: float = 0
    """In points, from the left edge of its column."""
    box: Box | None = None
    column: int = 0
    """Counts the columns, or other regions, of its page in reading order."""
    ruled: bool = False
    """It is the first line under a drawn rule, such as the one above a page's notes."""
    continues: bool = False
    """It carries on a sentence that the margin broke off at the end of the line above."""
    font: int = 0
    """Tells the document's typefaces apart, whatever their weight or slant; 0 if unknown."""
    colour: int = 0
    """`0xRRGGBB`."""
    tag: str | None = None
    """What a PDF's tags call it, such as `H2`, `P`, `TOCI` or `Artifact`."""


@dataclass(frozen=True, slots=True)
class SourceDocument:
    """A document as read. A field or `opinion_part` given here beats what the text suggests."""

    doc_id: str
    text: str
    source: str | None = None
    record: str | None = None
    encoding: str | None = None
    metadata: str | None = None
    court: str | None = None
    docket_number: str | None = None
    case_name: str | None = None
    date_filed: date | None = None
    opinion_part: str | None = None
    doc_type: str | None = None
    title: str | None = None
    parties: tuple[str, ...] = ()
    citation: str | None = None
    marks: tuple[Mark, ...] = ()
    """Sorted by start. With no paragraphs or headings among them, the text is laid out like plain text."""
    looks: tuple[Look, ...] = ()
    """Sorted by start, and never overlapping."""
    scanned_pages: int = 0
    """Pages that hold an image in place of text, and were not read."""
    ocr_pages: tuple[int, ...] = ()
    translated_pages: tuple[int, ...] = ()
    """The pages of a bilingual PDF whose second language is written after the last page, each as one more page."""
    bookmarks: tuple[tuple[int, str], ...] = ()
    """The level and title of each of a PDF's bookmarks, in order. Level 1 is outermost."""

    @property
    def has_boxes(self) -> bool:
        """Its lines have places on printed pages, as a PDF's do."""
        return bool(self.looks) and self.looks[0].box is not None
