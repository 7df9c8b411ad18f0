"""Structure that a document's markup declares. Where it declares some, the rules don't guess again."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lexchunk.layout.lines import Line, Sheet, blank_out
from lexchunk.layout.notes.footnotes import Note
from lexchunk.layout.notes.markers import first_marker
from lexchunk.layout.outline.headings import Heading
from lexchunk.layout.paragraphs.passages import Passage
from lexchunk.model.rows import Page
from lexchunk.model.source import Mark
from lexchunk.model.stages import Cut
from lexchunk.text.characters import final_text

_LINE = re.compile(r"\S(?:[^\n\f]*\S)?")


class Declared:
    def __init__(self, marks: Sequence[Mark], text: str) -> None:
        self._text = text
        self._marks: dict[str, list[Mark]] = defaultdict(list)
        for mark in marks:
            self._marks[mark.kind].append(mark)
        self.has_blocks = any(kind in self._marks for kind in ("paragraph", "row", "heading"))
        self.has_notes = "footnote" in self._marks
        self.has_outline = len(self._marks["heading"]) > 1
        """A single heading is only the document's title."""
        self.pages = [Page(mark.start, None, mark.label) for mark in self._marks["page"]]
        first_note = min((mark.start for mark in self._marks["footnote"]), default=len(text))
        self.pages_its_notes = "\f" in text or any(page.start_char > first_note for page in self.pages)

    def take_removed(self, sheets: Sequence[Sheet]) -> list[Cut]:
        cuts = blank_out(
            sheets, [Cut(*span, "star_page") for mark in self._marks["page"] for span in self._lines(mark)]
        )
        removed = (Cut(*span, mark.label or "markup") for mark in self._marks["removed"] for span in self._lines(mark))
        return cuts + blank_out(sheets, list(removed))

    def _lines(self, mark: Mark) -> Iterator[tuple[int, int]]:
        return (line.span() for line in _LINE.finditer(self._text, mark.start, mark.end))

    def take_notes(self, sheets: Sequence[Sheet]) -> tuple[list[Note], list[Cut]]:
        lines = [line for sheet in sheets for line in sheet.lines] if self.has_notes else []
        starts = [line.start for line in lines]
        notes, cuts = [], []
        taken: set[Line] = set()
        anchor = 0
        for mark in self._marks["footnote"]:
            own = [
                line
                for line in lines[bisect_left(starts, mark.start) : bisect_left(starts, mark.end)]
                if line not in taken
            ]
            taken.update(own)
            label = mark.label or ""
            if own and label and (printed := re.match(rf"[\[(]?{re.escape(label)}(?!\d)[.)\]]?", own[0].text)):
                cuts.append(own[0].drop_prefix(printed.end(), "footnote_label"))
            marker = first_marker(self._text, label, anchor, mark.start) if label else None
            anchor = marker or anchor
            if own := [line for line in own if line.text]:
                notes.append(Note(mark.label, marker, [own]))
        for sheet in sheets if taken else ():
            sheet.lines = [line for line in sheet.lines if line not in taken]
        return notes, cuts

    def passages(self, lines: Sequence[Line]) -> list[Passage]:
        """One passage a declared block, and one for each line outside them."""
        blocks = sorted(
            self._marks["paragraph"] + self._marks["row"] + self._marks["heading"], key=lambda mark: mark.start
        )
        passages: list[Passage] = []
        index, last = 0, None
        for line in lines:
            while index < len(blocks) and blocks[index].end <= line.start:
                index += 1
            block = blocks[index] if index < len(blocks) and blocks[index].start <= line.start else None
            if block and block is last:
                passages[-1].lines.append(line)
            else:
                passages.append(Passage([line], "row" if block and block.kind == "row" else "text"))
            last = block
        return passages

    def headings(self, passages: Sequence[Passage]) -> dict[int, Heading]:
        found = {}
        for mark in self._marks["heading"]:
            index = bisect_left(passages, mark.start, key=lambda passage: passage.start)
            if index < len(passages) and passages[index].end <= mark.end:
                lines = passages[index].lines
                title = final_text(" ".join(line.text for line in lines))
                found[index] = Heading.at_level(title, mark.level, lines)
        return found

    def parts(self) -> dict[int, str | None]:
        """The offsets at which the part changes."""
        changes: dict[int, str | None] = dict.fromkeys(mark.end for mark in self._marks["part"])
        return changes | {mark.start: mark.label for mark in self._marks["part"]}
