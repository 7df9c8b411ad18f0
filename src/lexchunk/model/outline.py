"""Looks up offsets in a document's outline. A section is its index in `Frame.sections`."""

import sys
from bisect import bisect_right
from collections.abc import Sequence

from lexchunk.model.rows import Section

ROOT = -1
"""Stands for the document as a whole, which holds every section."""


class SectionIndex:
    def __init__(self, sections: Sequence[Section], citations: Sequence[str | None]) -> None:
        self.sections = sections
        self.parents: list[int] = []
        # From each edge up to the next, the text belongs to that owner and to none of its children.
        self._edges, self._owners = [0], [ROOT]
        self.cited = [ROOT] * (len(sections) + 1)
        """For each section, and last for `ROOT`: itself if it has a citation, or else the nearest above it that has."""
        parent = ROOT
        for index, section in enumerate(sections):
            parent = self._leave(parent, section.start_char)
            self.parents.append(parent)
            self.cited[index] = index if citations and citations[index] else self.cited[parent]
            self._edges.append(section.start_char)
            self._owners.append(parent := index)
        self._leave(parent, sys.maxsize)

    def _leave(self, section: int, offset: int) -> int:
        """Close the sections that end by that offset. Gives the innermost that is still open."""
        while section != ROOT and (end := self.sections[section].end_char) <= offset:
            self._edges.append(max(end, self._edges[-1]))
            self._owners.append(section := self.parents[section])
        return section

    def at(self, offset: int) -> int:
        """The innermost section that holds that character."""
        return self._owners[bisect_right(self._edges, offset) - 1]

    def touched(self, start: int, end: int) -> list[int]:
        """The innermost section of each stretch of that range, in order."""
        return self._owners[bisect_right(self._edges, start) - 1 : bisect_right(self._edges, end - 1)]

    def common(self, first: int, second: int) -> int:
        """The innermost section that holds both."""
        while first != second:
            # A parent comes before its children, so the later one can't hold the other.
            first, second = min(first, second), self.parents[max(first, second)]
        return first

    def holds(self, outer: int, inner: int) -> bool:
        while inner > outer:
            inner = self.parents[inner]
        return inner == outer
