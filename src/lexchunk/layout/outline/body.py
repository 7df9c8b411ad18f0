"""The passages of a document's body, with what is known of each before the outline is read."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from lexchunk.layout.captions.openings import opening_of
from lexchunk.layout.draft import Draft
from lexchunk.layout.lines import Line
from lexchunk.layout.outline.entries import UNDECLARED, Entry, Prominence
from lexchunk.layout.outline.quotations import declared_quotations, marked_quotations
from lexchunk.layout.passage import Passage
from lexchunk.model.source import Look, Mark
from lexchunk.text import prose
from lexchunk.text.characters import final_text
from lexchunk.text.dictionary import english

_MOST_TITLE_LINES = 8
_LONGEST_HEAD = 600
_LONGEST_LABEL = 9
_LONGEST_LINE = 150
_MOST_WORDS_OF_A_CELL = 14
_LARGER = 1.15
_BROKEN_WORD = re.compile(r"([A-Za-z]+)[-\xad] ([A-Za-z]+)")
_NOTE_MARKER = re.compile(r"\[\d{1,3}\]$")
_UNTYPED = Prominence(size=10), Prominence(size=10, capitals=True)
_POINTS_A_STEP, _SPACES_A_STEP = 9, 3


class Body:
    def __init__(self, draft: Draft) -> None:
        self.passages = passages = draft.passages
        self.text, self.style, self.listed = draft.text, draft.style, draft.listed
        self.listed_titles = draft.listed_titles
        self.reports = draft.numbering.sign == "¶"
        """The document discusses others, whose sections it quotes and names."""
        self.decides = draft.courts.decides
        self.is_typed = bool(draft.source.looks)
        self.may_report = draft.numbering.sign != "§"
        self.has_clauses = draft.numbering.cites_letters
        lasts = [passage.lines[-1] for passage in passages]
        self.starts = [passage.lines[0].start for passage in passages]
        self.ends = [line.start + len(line.text) for line in lasts]
        self.last_lines = [*[line.text for line in lasts], "."]
        """With one more, so that what stands above the first passage, at index -1, is the end of a sentence."""
        self.first_lines = [passage.lines[0].text for passage in passages]
        marks = draft.declared.marks
        self.set_out = declared_quotations(passages, marks["quotation"])
        """Markup declares these passages to be quoted."""
        self.quoted = marked_quotations(passages, self.first_lines, draft.text)
        self.judges = {at for at in draft.parts if at < len(passages) and opening_of(passages[at].head, draft.courts)}
        """These passages start with the name of the judge whose opinion they open."""
        self.headings = {index: found[0] for index, found in self._by_passage(marks["heading"]).items()}
        self.labels = self._by_passage(marks["label"])
        self.titles = self._by_passage(marks["title"])
        self.emphasis = self._by_passage(marks["emphasis"])
        self._usual = _usual_look(passages) if draft.source.looks else None

    def _by_passage(self, marks: Sequence[Mark]) -> dict[int, list[Mark]]:
        ends = self.ends
        found: dict[int, list[Mark]] = {}
        for mark in marks:
            index = bisect_left(ends, mark.start + 1)
            if index < len(ends) and self.starts[index] < mark.end:
                found.setdefault(index, []).append(mark)
        return found

    def head(self, index: int) -> str:
        """As much of the passage's start as a title can take, with single spaces for its line ends."""
        lines = self.passages[index].lines
        if len(lines) == 1:
            return lines[0].text[:_LONGEST_HEAD]
        return " ".join([line.text for line in lines[:_MOST_TITLE_LINES]])[:_LONGEST_HEAD]

    def is_short(self, index: int) -> bool:
        """The head is all of it."""
        lines = self.passages[index].lines
        return len(lines) <= _MOST_TITLE_LINES and sum([len(line.text) + 1 for line in lines]) < _LONGEST_HEAD

    def offset(self, index: int, position: int) -> int:
        """Where a position in the head lies in the document."""
        for line in self.passages[index].lines:
            if position <= len(line.text):
                return line.start + position
            position -= len(line.text) + 1
        return self.ends[index]

    def position(self, index: int, offset: int) -> int:
        """The reverse of `offset`."""
        position = 0
        for line in self.passages[index].lines:
            if offset <= line.end:
                return position + max(0, offset - line.start)
            position += len(line.text) + 1
        return position - 1

    def passages_of(self, entry: Entry) -> range:
        """Those that hold its label and title."""
        stop = entry.passage + 1
        while entry.title and stop < len(self.passages) and self.starts[stop] < entry.title.end:
            stop += 1
        return range(entry.passage, stop)

    def is_paragraph(self, index: int) -> bool:
        """It is running text, as an address, a signature or a cell of a table is not."""
        passage, head = self.passages[index], self.head(index)
        if passage.kind != "text":
            return False
        is_ended = prose.ends_closed(last := self.last_lines[index]) or prose.ends_lead_in(last)
        is_long = len(head) > _LONGEST_LINE or (is_ended and head.count(" ") > 2)
        if not is_long and self.has_clauses and (last[-1].islower() or last[-1] == ";"):  # it goes on below
            is_long = head.count(" ") > _MOST_WORDS_OF_A_CELL and prose.has_verb(head)
        return is_long and (not prose.is_title(head[:200]) or (is_ended and prose.has_verb(head)))

    def starts_afresh(self, index: int) -> bool:
        """It is a new paragraph: not the rest of a sentence, what a lead-in introduces, or a quotation."""
        is_prose = self.passages[index].kind == "text" and index not in self.quoted and index not in self.set_out
        above = self.last_lines[index - 1]
        is_under_label = len(above) < _LONGEST_LABEL and above == self.first_lines[index - 1]
        return is_prose and self.first_lines[index][0].isupper() and prose.ends_closed(above) and not is_under_label

    def indent(self, line: Line) -> float:
        """In steps, of which more than one is a difference that a reader sees."""
        if self._usual:
            return line.look.indent / _POINTS_A_STEP
        return line.indent / _SPACES_A_STEP if self.style.wrapped else 0

    def stands_out(self, index: int) -> bool:
        """All of it is in other type than the body."""
        usual, lines = self._usual, self.passages[index].lines
        return usual is not None and _differs(lines[0].look, usual) and _differs(lines[-1].look, usual)

    def prominence(self, index: int, words: str) -> Prominence:
        if not self._usual and index not in self.headings:
            return _UNTYPED[words.isupper()]
        look, mark = self.passages[index].lines[-1].look, self.headings.get(index)
        size = look.size / self._usual.size if self._usual and self._usual.size else 1
        tenths = round(10 * size) if size > _LARGER else 10
        outerness = -mark.level if mark and mark.level else UNDECLARED
        return Prominence(outerness, tenths, words.isupper(), look.bold, look.underlined, not look.italic)


def as_title(text: str) -> str:
    """Words as `section_path` shows them: a word that a line end broke is mended, and a note's marker left off."""
    text = final_text(text.replace("\t", " "))
    if "- " in text:
        text = _BROKEN_WORD.sub(
            lambda m: m[1] + m[2] if (m[1] + m[2]).lower() in english() else m[0].replace(" ", ""), text
        )
    return _NOTE_MARKER.sub("", text) or text if text[-1:] == "]" else text


def _differs(look: Look, usual: Look) -> bool:
    is_larger = bool(usual.size) and look.size > _LARGER * usual.size
    return is_larger or look.bold > usual.bold or look.italic > usual.italic or look.underlined > usual.underlined


def _usual_look(passages: Sequence[Passage]) -> Look:
    amounts: Counter[tuple[float, bool, bool, bool]] = Counter()
    for passage in passages:
        look = passage.lines[len(passage.lines) // 2].look
        amounts[look.size, look.bold, look.italic, look.underlined] += passage.end - passage.start
    return Look(0, 0, *max(amounts, key=amounts.__getitem__, default=()))
