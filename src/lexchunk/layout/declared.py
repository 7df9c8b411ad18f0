"""Structure that a document's markup declares. Where it declares some, the rules don't guess again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from lexchunk.model.rows import Page
from lexchunk.model.source import Mark


class Declared:
    def __init__(self, marks: Sequence[Mark], text: str) -> None:
        self.marks: dict[str, list[Mark]] = defaultdict(list)
        for mark in marks:
            self.marks[mark.kind].append(mark)
        self.blocks = [mark for mark in marks if mark.kind in ("paragraph", "row", "heading")]
        self.has_blocks = "paragraph" in self.marks or "heading" in self.marks
        """Rows alone don't count: a PDF declares its tables, and nothing else."""
        self.row_starts = {mark.end - len(text[mark.start : mark.end].lstrip()) for mark in self.marks["row"]}
        self.has_notes = "footnote" in self.marks
        self.references = [mark for mark in self.marks["marker"] if not mark.level]
        """The raised markers that refer to notes. One with a level is the label that opens a note."""
        self.pages = [Page(mark.start, None, mark.label) for mark in self.marks["page"]]
        first_note = min((mark.start for mark in self.marks["footnote"]), default=len(text))
        self.pages_its_notes = "\f" in text or any(page.start_char > first_note for page in self.pages)
