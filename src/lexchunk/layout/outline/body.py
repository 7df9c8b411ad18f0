"""The passages of a document's body, with what is known of each before the outline is read."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence

from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Line
from lexchunk.layout.outline.quotations import declared_quotations, marked_quotations
from lexchunk.model.source import Mark
from lexchunk.text import prose

_LONGEST_LABEL = 9
_POINTS_A_STEP, _SPACES_A_STEP = 9, 3
_DEFINITION = re.compile(
    r"""(?: (?:[Tt]he\ terms?\ |An?\ )? ["“‘] [^"“”]{1,90} ["”’] [^.;:]{0,80}? | [\w-]+ (?:\ [\w-]+){0,4}? ) \ +
    (?:shall\ )? (?: means? | ha(?:s|ve)\ the\ (?:same\ )?meanings? | is\ defined )\b""",
    re.VERBOSE,
)


class Body:
    def __init__(self, draft: Draft) -> None:
        self.passages = passages = draft.passages
        self.text, self.numbering, self.parts = draft.text, draft.numbering, draft.parts
        self.cites_paragraphs = draft.numbering.sign == "¶"
        """It is an opinion, a filing or a letter, so the sections that it names are another document's."""
        self._is_typed, self._is_wrapped = bool(draft.source.looks), draft.style.wrapped
        lasts = [passage.lines[-1] for passage in passages]
        self.starts = [passage.lines[0].start for passage in passages]
        self.ends = [line.start + len(line.text) for line in lasts]
        self.last_lines = [*[line.text for line in lasts], "."]
        """With one more, so that what stands above the first passage, at index -1, is the end of a sentence."""
        self.first_lines = [passage.lines[0].text for passage in passages]
        marks = draft.declared.marks
        self.contents_ends = [
            *draft.contents_ends,
            *(mark.end for mark in marks["removed"] if mark.label == "contents"),
        ]
        self.set_out = declared_quotations(passages, marks["quotation"])
        """Markup declares these passages to be quoted."""
        self.quoted = marked_quotations(passages, self.first_lines, draft.text)
        self.headings = self._by_passage(marks["heading"])
        self.labels = self._by_passage(marks["label"])
        self.titles = self._by_passage(marks["title"])

    def _by_passage(self, marks: Sequence[Mark]) -> dict[int, list[Mark]]:
        ends = self.ends
        found: dict[int, list[Mark]] = {}
        for mark in marks:
            index = bisect_left(ends, mark.start + 1)
            if index < len(ends) and self.starts[index] < mark.end:
                found.setdefault(index, []).append(mark)
        return found

    def starts_afresh(self, index: int) -> bool:
        """It is a new paragraph: not the rest of a sentence, what a lead-in introduces, or a quotation."""
        is_prose = self.passages[index].kind == "text" and index not in self.quoted and index not in self.set_out
        above = self.last_lines[index - 1]
        is_under_label = len(above) < _LONGEST_LABEL and above == self.first_lines[index - 1]
        return is_prose and self.first_lines[index][0].isupper() and prose.ends_closed(above) and not is_under_label

    def title_passages(self, index: int, end: int) -> range:
        """Those that hold a label at `index` and its title, which runs to `end`."""
        return range(index, index + 1 + (self.ends[index] < end))

    def is_definition(self, index: int) -> bool:
        head = self.first_lines[index][:200]
        return "mean" in head and not self.cites_paragraphs and _DEFINITION.match(head) is not None

    def indent(self, line: Line) -> float:
        """In steps, of which more than one is a difference that a reader sees."""
        if self._is_typed:
            return line.look.indent / _POINTS_A_STEP
        return line.indent / _SPACES_A_STEP if self._is_wrapped else 0
