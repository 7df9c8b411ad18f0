"""What settles, whatever the indents, that a wrapped line starts a passage or doesn't: its label, form or type."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lexchunk.layout.labels import Label, read_label, read_opening
from lexchunk.layout.lines import FULL, Line
from lexchunk.layout.paragraphs.single_lines import item_label
from lexchunk.model.source import Look
from lexchunk.sentences.splitter import splitter_for
from lexchunk.text import prose

_INITIALS_OR_PAGES = re.compile(r"[A-Z]\.|\d|\(\d{4}")
_MOST_HEADING_LINES = 8
_LONGEST_ITEM = 12
# The label on the next line goes on with a reference: `subsection`, `paragraphs (a) and`.
_CITES = re.compile(r"(?i)(?:section|paragraph|clause|item|rule)s?$|\(\w{1,4}\)(?:,| and| or| to| through)?$")
_NUMBER_STARTS = frozenset("0123456789[¶{")


class Labels:
    """Follows the numbers that passages start with, so that the next is known when it comes."""

    def __init__(self) -> None:
        self._expected: set[tuple[str, str]] = set()

    def note(self, text: str) -> None:
        if text[0] in _NUMBER_STARTS and (found := read_label(text)) and (label := found[0]).name.isdecimal():
            self._expected.discard((label.punctuation, label.name))
            self._expected.add((label.punctuation, str(int(label.name) + 1)))

    def opens_provision(self, lines: Sequence[Line], text: str, label: Label, start: int) -> bool:
        """A label starts a passage after a sentence, a lead-in or an item, unless it reads as part of a citation."""
        above, rest = lines[-1].text, text[start : start + 8]
        is_sentence = rest[:1].isupper() or rest[:1] in '(“‘"'
        if label.word:
            is_set_apart = (text.isupper() and not above.isupper()) or (_is_heading(lines) and _may_end(above))
            return is_sentence and rest[:1] != "(" and (is_set_apart or above[-1] in ":])" or _ends_sentence(above))
        if _INITIALS_OR_PAGES.match(rest):
            return False
        if is_sentence and (label.punctuation, label.name) in self._expected:
            is_under_heading = len(lines) == 1 and prose.is_title(above) and _may_end(above) and above[-1].isalpha()
            return _ends_sentence(above) or above[-1] in ":;" or is_under_heading if label.is_bare else _may_end(above)
        if label.is_bare:
            return False
        if prose.ends_list_item(above) or prose.ends_lead_in(above) or (is_sentence and _ends_sentence(above)):
            return True
        return label.name in ("1", "a") and is_sentence and _is_heading(lines) and _may_end(above)


def starts_with_label(text: str, above: str) -> bool:
    """Or with a bullet. In mid-sentence, `F.` and `v.` are abbreviations."""
    if text[0].isalpha() and text[1:2] == "." and not ends_provision(above):
        return False
    label = read_opening(text)[0]
    return (label is not None and not label.is_bare) or item_label(text) is not None


def ends_provision(text: str) -> bool:
    return _ends_sentence(text) or prose.ends_list_item(text) or prose.ends_lead_in(text)


def may_be_item(text: str) -> bool:
    return text[0] == "(" and ") " in text[2:7]


def listed_items(page: Sequence[Line]) -> set[Line]:
    """The lines that open with `(a)` and with `(b)`. A list that runs on in a sentence seldom wraps so twice."""
    items: set[Line] = set()
    last: dict[str, tuple[int, int]] = {}
    for at in [at for at, line in enumerate(page) if may_be_item(line.text)]:
        found = read_label(page[at].text)
        if not found or (at and _CITES.search(page[at - 1].text[-16:])):
            continue
        for style, _, (value, *_) in found[0].readings:
            before, value_before = last.get(style, (at, value))
            if value == value_before + 1 and at - before <= _LONGEST_ITEM:
                items |= {page[before], page[at]}
            last[style] = at, value
    return items


def _is_heading(lines: Sequence[Line]) -> bool:
    """A label and a few words that make no sentence: `Part 4 Notices`, `4A. Service of notices`."""
    found = read_label(lines[0].text) if len(lines) <= 3 else None
    if not found or not (found[0].word or lines[0].text[0].isdigit()):
        return False
    words = " ".join(line.text for line in lines)[found[1] :]
    return not words[:1].islower() and ". " not in words and not prose.has_verb(words)


def _ends_sentence(text: str) -> bool:
    return prose.ends_closed(text) and not splitter_for(()).ends_in_abbreviation(text[-30:])


def _may_end(text: str) -> bool:
    """It doesn't end in a word, such as `paragraph` or `of`, that a number would complete."""
    return text[-1] not in ",-" and not prose.ends_in_reference(text)


def is_heading_line(above: str, text: str, width: int) -> bool:
    """The capitalised line is short and has no stop, and a sentence ends above it: `herein.` above `THE FACTS`."""
    is_short = 3 < len(text) < FULL * width - 10 and (text[-1].isalpha() or text[-1] == "?")
    return is_short and not above.isupper() and _ends_sentence(above) and (text[-1] != "?" or text.isupper())


def is_same_type(one: Look, other: Look) -> bool:
    """Italics are left out, since a case's name can fill a line."""
    return one.underlined == other.underlined and _is_same_face(one, other)


def _is_same_face(one: Look, other: Look) -> bool:
    return one.bold == other.bold and (one.size == other.size or round(one.size) == round(other.size))


def by_type(lines: Sequence[Line], line: Line, is_labelled: bool, is_close: bool, width: int) -> bool | None:
    """Whether the line starts a passage, if its type settles that. `is_close`: no space is left above it."""
    above, text = lines[-1], line.text
    goes_on = is_close and not is_labelled and not prose.ends_closed(above.text)
    is_open = above.text[-1] in ",-" or prose.last_word(above.text).lower() in prose.MINOR_WORDS
    if not is_same_type(line.look, above.look):
        if _is_same_face(line.look, above.look) and min(line.right, above.right) > FULL * width and not is_labelled:
            return None  # an underlined citation that fills a line
        ends_bold_heading = lines[0].look.bold and above.look.bold and not line.look.bold and not is_open
        is_emphasis = goes_on and above.right > FULL * width and not ends_bold_heading
        return None if is_emphasis or (text[0].islower() and not is_labelled) else True
    is_heading = (line.look.bold or line.look.underlined) and len(lines) < _MOST_HEADING_LINES
    is_wrapped = (is_open or len(above.text) > width / 2) and text.isupper() == above.text.isupper()
    goes_on = goes_on or (is_close and is_open and text.isupper())  # `EXCLUSIONS UNDER` above `SECTION C`
    return False if is_heading and goes_on and is_wrapped else None
