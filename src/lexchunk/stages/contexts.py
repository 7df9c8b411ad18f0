"""The words from elsewhere that a chunk needs: its list's lead-in, its table's header row, or its question."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from lexchunk.model.outline import ROOT, SectionIndex
from lexchunk.model.stages import Context, Paragraph, Place, TableRow
from lexchunk.sentences.splitter import Splitter
from lexchunk.stages.parts import Part
from lexchunk.stages.rows import chunk_text_of, rows_in
from lexchunk.stages.unwrap import origin
from lexchunk.text import prose
from lexchunk.text.characters import final_text

_LONGEST_CONTEXT = 400
"""Of a longer lead-in or question, only the end is kept."""
# An amendment opens each item that it sets out with a quotation mark.
_LABEL = re.compile(rf"""[“"‘`]{{0,2}} ({prose.LIST_LABEL.pattern})""", re.VERBOSE)
_ROMAN = re.compile(r"[ivx]+")
_FIRST_INLINE_LABEL = re.compile(r"(?<= )\([aAi1]\) ")
_LONGEST_INLINE_LIST = 20_000
_DEEPEST_LIST = 8
_LONGEST_HEADER = 1000


@dataclass(slots=True)
class _LeadIn:
    text: str
    section: int
    term: str | None
    own_style: str | None
    """That of its own label, if it is an item of an outer list."""
    item_style: str | None = None
    """That of its items' labels, once the first is seen."""
    words: str | None = None
    """Its last sentence, once an item needs it."""


class ContextFinder:
    """Takes a document's paragraphs in reading order, and sets their `contexts`."""

    def __init__(self, index: SectionIndex, questions: Mapping[int, Part | None], splitter: Splitter) -> None:
        self._index, self._questions, self._splitter = index, questions, splitter
        self._lead_ins: list[_LeadIn] = []
        self._question: str | None = None
        self._header, self._was_header = "", False
        self._place: Place | None = None

    def add(self, paragraph: Paragraph) -> None:
        text, items = paragraph.text, paragraph.items
        if paragraph.place != self._place:
            self._enter(paragraph.place)
        is_plain = not (self._lead_ins or self._questions or paragraph.rows or _introduces(text))
        if is_plain and not (items and any(_LABEL.match(text, item) for item in items)):
            return
        contexts = [Context(0, None)]
        is_in_table = False
        for start, end in pairwise(sorted({0, *items, *paragraph.breaks, len(text)})):
            if rows := paragraph.rows and rows_in(paragraph, start, end):
                words, is_in_table = self._header_of(paragraph, rows[0]), True
            elif self._questions:
                words = self._question_at(origin(paragraph, start))
            else:
                words = (is_in_table and self._header) or self._lead_in_of(paragraph, start, end)
            if (words or None) != contexts[-1].words:
                contexts.append(Context(start, words or None))
        if len(contexts) > 1:
            paragraph.contexts = contexts

    def _enter(self, place: Place) -> None:
        """A lead-in outlasts a heading only within its own provision, whose items may have titles."""
        self._place, self._question = place, None
        is_body = place.role == "body"
        self._lead_ins = [lead_in for lead_in in self._lead_ins if is_body and self._is_provision(lead_in)]

    def _is_provision(self, lead_in: _LeadIn) -> bool:
        return lead_in.section != ROOT and self._index.cited[lead_in.section] == lead_in.section

    def _header_of(self, paragraph: Paragraph, row: TableRow) -> str | None:
        """A table's header rows hold for all its later rows, also under a subheading that became a section."""
        while self._lead_ins and not self._lead_ins[-1].item_style:
            self._lead_ins.pop()  # it introduced this table, and no list
        if row.opens_table or (row.is_header and not self._was_header):
            self._header = ""
        self._was_header = row.is_header
        if not row.is_header:
            return self._header
        lines = self._header, chunk_text_of(paragraph, row.start_char, row.end_char)
        self._header = "\n".join(filter(None, lines))[:_LONGEST_HEADER]
        return None

    def _question_at(self, offset: int) -> str | None:
        if offset in self._questions:
            question = self._questions[offset]
            self._question = _tail(final_text(question.paragraph.text)) if question else None
        return self._question

    def _lead_in_of(self, paragraph: Paragraph, start: int, end: int) -> str | None:
        """Close the lists that this item is no part of, and open one if it is a lead-in itself."""
        text, lead_ins = paragraph.text[start:end].rstrip(), self._lead_ins
        section = self._index.at(origin(paragraph, start))
        label = _LABEL.match(text)
        style = label and _style(label[1])
        while lead_ins and not self._is_under(lead_ins[-1], section, label, text):
            lead_ins.pop()
        if lead_ins:
            lead_ins[-1].item_style = lead_ins[-1].item_style or style
            if start == 0:
                paragraph.defined_term = paragraph.defined_term or lead_ins[-1].term
        words = self._lead_in_words() if lead_ins else None
        if _introduces(text):
            lead_ins.append(_LeadIn(text, section, paragraph.defined_term, style))
            del lead_ins[:-_DEEPEST_LIST]
        return words

    def _is_under(self, lead_in: _LeadIn, section: int, label: re.Match[str] | None, text: str) -> bool:
        starts_low = text[label.end() if label else 0 :][:1].islower()
        if section != lead_in.section:
            # `Plaintiff alleges:` is no lead-in of every numbered paragraph and heading that follows.
            is_item = starts_low or (label is not None and not prose.ends_closed(text))
            return (is_item or self._is_provision(lead_in)) and self._index.holds(lead_in.section, section)
        if label is None:
            return starts_low and lead_in.own_style is None
        style = _style(label[1])
        if style == lead_in.item_style:
            return True
        opens_a_list = not lead_in.item_style or style == label[1].strip()
        return opens_a_list and style != lead_in.own_style

    def _lead_in_words(self) -> str | None:
        for lead_in in self._lead_ins:
            lead_in.words = lead_in.words or _last_sentence(lead_in.text, self._splitter)
        return _tail(" ".join([lead_in.words or "" for lead_in in self._lead_ins])) or None


def context_at(paragraph: Paragraph, start: int, splitter: Splitter) -> str | None:
    """The context of a chunk that starts there."""
    contexts, text = paragraph.contexts, paragraph.text
    words = contexts[bisect_right(contexts, start, key=lambda context: context.start) - 1].words if contexts else None
    if text[start] != "(" or not start or paragraph.rows or not (label := _LABEL.match(text, start)):
        return words
    # A list may also run on in one line: `The seller shall (a) ship the goods; (b) insure them`.
    item = bisect_right(paragraph.items, start)
    floor = max(paragraph.items[item - 1] if item else 0, start - _LONGEST_INLINE_LIST)
    style = _style(label[1])
    firsts = [label.start() for label in _FIRST_INLINE_LABEL.finditer(text, floor + 1, start + 4)]
    for first in reversed(firsts):
        if text[first : first + 3] == style and _introduces(lead_in := text[floor:first].rstrip()):
            return _tail(" ".join(filter(None, [words, _last_sentence(lead_in, splitter)])))
    return words


def _introduces(text: str) -> bool:
    """`as follows:`, `if—`, `In this Act,` or `the seller shall`, but not an item's `; and`."""
    last = text[-1:]
    if last == "," or last.islower():
        return prose.last_word(text) not in ("and", "or", "and/or")
    return last != "." and prose.ends_lead_in(text)


@lru_cache(maxsize=4096)
def _style(label: str) -> str:
    """The first label of the list that this one belongs to: `(a)` for `(c)`, and `(i)` for `(iv)`."""
    label = label.strip()
    value = label.strip("(). ")
    if not value.isalnum():
        return re.sub(r"\d+", "1", label)
    first = "1" if value.isdigit() else "i" if _ROMAN.fullmatch(value) else "a" if value.islower() else "A"
    return label.replace(value, "I" if len(value) > 1 and first == "A" else first)


def _last_sentence(text: str, splitter: Splitter) -> str:
    text = final_text(text[-2 * _LONGEST_CONTEXT :])
    return text[splitter.starts(text)[-1] :] if ". " in text else text


def _tail(words: str) -> str:
    if len(words) <= _LONGEST_CONTEXT:
        return words
    return "… " + words[-_LONGEST_CONTEXT:].split(" ", 1)[-1]
