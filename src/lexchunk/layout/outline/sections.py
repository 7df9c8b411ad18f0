"""Gives each passage of the body its place: the opinion it is part of and the headings above it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from lexchunk.layout.lines import Line
from lexchunk.layout.outline.headings import LABEL, Heading, labelled
from lexchunk.layout.outline.nesting import Outline
from lexchunk.layout.passage import Passage
from lexchunk.model.stages import Block, Cut, Place


class Sections:
    """Takes headings and text in reading order. Gives blocks, and cuts for the headings with text under them."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.cuts: list[Cut] = []
        self.place = Place()
        self._outline = Outline()
        self._waiting: list[Heading] = []
        self._used: set[Heading] = set()

    def heading(self, heading: Heading) -> None:
        self._waiting.append(heading)

    def text(self, passage: Passage) -> None:
        if self._waiting:
            self._settle(text_follows=True)
        elif passage.kind != "row" and self._outline.leave_contents():
            self._move()
        last = passage.lines[-1]
        self.blocks.append(Block(passage.lines[0].start, last.start + len(last.text), self.place, passage.kind))

    def clause(self, text: str) -> None:
        """Text that starts with a clause number may end the open section."""
        label = None if self._waiting else LABEL.match(text)
        if label and not label["word"] and self._outline.leave_before(labelled(label, "")):
            self._move()

    def signatures(self) -> None:
        """A contract's signatures are no part of its last clause."""
        if not self._waiting and self._outline.leave_clauses():
            self._move()

    def part(self, part: str | None) -> None:
        """A new opinion starts. Headings that are waiting are its own."""
        self._outline = Outline()
        self.place = Place((), self.place.section + 1, part)

    def finish(self) -> None:
        self._settle(text_follows=False)

    def _settle(self, text_follows: bool) -> None:
        waiting, self._waiting = self._waiting, []
        parents = []
        for index, heading in enumerate(waiting):
            self._outline.enter(heading, under_heading=index > 0)
            parents.append(self._outline.open[:-1])
        if text_follows:
            self._used.update(self._outline.open)
        was_empty = False
        for heading, above in zip(waiting, parents, strict=True):
            is_empty = heading not in self._used
            if not is_empty:
                self.cuts += [line.cut("heading") for line in heading.lines]
            else:
                if not was_empty:
                    self._move([parent for parent in above if parent in self._used])
                self.blocks.append(Block(heading.lines[0].start, heading.lines[-1].end, self.place, "line"))
            was_empty = is_empty
        self._move()

    def _move(self, headings: Sequence[Heading] | None = None) -> None:
        path = tuple([heading.title for heading in (self._outline.open if headings is None else headings)])
        self.place = Place(path, self.place.section + 1, self.place.opinion_part)


def place_passages(
    passages: Sequence[Passage],
    headings: Mapping[int, Heading],
    parts: Mapping[int, str | None],
    closings: tuple[str, ...],
) -> Sections:
    """`headings` and `parts` are keyed by the index of the passage that starts them."""
    sections = Sections()
    for index, passage in enumerate(passages):
        if index in parts:
            sections.part(parts[index])
        if heading := headings.get(index):
            if heading.run_in:
                _split_run_in(passage, heading)
            if heading.lines:
                sections.heading(heading)
            if not heading.run_in:
                continue
        elif passage.lines[0].text[:50].lower().startswith(closings):
            sections.signatures()
        elif sections.place.section_path and not passage.lines[0].text[:3].isalpha() and passage.kind != "row":
            sections.clause(passage.lines[0].text)
        sections.text(passage)
    sections.finish()
    return sections


def _split_run_in(passage: Passage, heading: Heading) -> None:
    """Leave the title's lines to the heading and the rest to the passage."""
    left, lines = heading.run_in, passage.lines
    taken = []
    while left > len(lines[0].text):
        left -= len(lines[0].text) + 1
        taken.append(lines[0])
        lines = lines[1:]
    if left:
        first = lines[0]
        taken.append(Line(first.start, first.text[:left].rstrip(), first.indent, first.gap))
        first.drop_prefix(left, "heading")
    heading.lines, passage.lines = taken, lines
