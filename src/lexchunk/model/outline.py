"""Looks up offsets in a document's outline. A section is its index in `Frame.sections`."""

from __future__ import annotations

from bisect import bisect_right

from lexchunk.model.stages import Frame

ROOT = -1
"""Stands for the document as a whole, which holds every section."""


class SectionIndex:
    def __init__(self, frame: Frame) -> None:
        self.sections = frame.sections
        self.parents: list[int] = []
        # From each edge up to the next, the text belongs to that owner and to none of its children.
        self._edges, self._owners = [0], [ROOT]
        self._cited: list[int] = []
        nest = [ROOT]
        for index, section in enumerate(self.sections):
            self._leave(nest, section.start_char)
            parent = nest[-1]
            self.parents.append(parent)
            self._cited.append(index if frame.citations and frame.citations[index] else self.cited(parent))
            self._edges.append(section.start_char)
            self._owners.append(index)
            nest.append(index)
        self._leave(nest, len(frame.source.text))

    def _leave(self, nest: list[int], offset: int) -> None:
        while nest[-1] != ROOT and (end := self.sections[nest[-1]].end_char) <= offset:
            nest.pop()
            self._edges.append(max(end, self._edges[-1]))
            self._owners.append(nest[-1])

    def at(self, offset: int) -> int:
        """The innermost section that holds that character."""
        return self._owners[bisect_right(self._edges, offset) - 1]

    def touched(self, start: int, end: int) -> list[int]:
        """The innermost section of each stretch of that range, in order."""
        return self._owners[bisect_right(self._edges, start) - 1 : bisect_right(self._edges, end - 1)]

    def cited(self, section: int) -> int:
        """The section itself if it has a citation, or else the nearest one above it that has."""
        return ROOT if section == ROOT else self._cited[section]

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
