"""What a reader hands to the text stages."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

MarkKind = Literal["paragraph", "row", "heading", "footnote", "page", "part", "removed"]


class Mark(NamedTuple):
    """Structure that a document's markup declares for a range of its text.

    | kind      | the range is                                              | label                 |
    |-----------|-----------------------------------------------------------|-----------------------|
    | paragraph | one paragraph, list item or block quote                   |                       |
    | row       | one row of a table                                        |                       |
    | heading   | one heading; `level` 1 is outermost                       |                       |
    | footnote  | a whole note, with the blocks in it, from its printed label | the note's label    |
    | page      | a page marker, to be removed; empty if nothing is printed | the page that starts  |
    | part      | a whole opinion, with the blocks in it                    | an `opinion_part`     |
    | removed   | text that is not content, such as a docket line           | the reason            |

    Paragraphs, rows and headings are the blocks: they never overlap one another.
    """

    kind: MarkKind
    start: int
    end: int
    label: str | None = None
    level: int = 0


@dataclass(frozen=True, slots=True)
class SourceDocument:
    """A document as read. A case field or `opinion_part` given here beats what the text suggests."""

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
    marks: tuple[Mark, ...] = ()
    """Sorted by start. With no blocks among them, the text is laid out like plain text."""
    type_sizes: tuple[tuple[int, float], ...] = ()
    """For a PDF: where each line starts, and the size of its type in points."""
    scanned_pages: int = 0
    """Pages that hold an image in place of text."""
