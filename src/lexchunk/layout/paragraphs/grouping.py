"""Groups wrapped lines into passages, by indent, spacing and how each line ends.

A doubtful break is made, not withheld: stage 3 rejoins a sentence that it cut, but nothing later finds a missed one.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence

from lexchunk.layout.labels import read_label
from lexchunk.layout.lines import FULL, LONG_LINE, PLAIN, Line, ends_citation
from lexchunk.layout.paragraphs.breaks import (
    Labels,
    by_type,
    is_heading_line,
    listed_items,
    may_be_item,
)
from lexchunk.layout.paragraphs.single_lines import divide, is_row, item_label
from lexchunk.layout.passage import Passage
from lexchunk.layout.style import Typesetting
from lexchunk.text import prose

_CODE_AT_END = re.compile(r"\d +(?:[A-Z]\. ?){3,4}$")
_LOWER = frozenset("abcdefghijklmnopqrstuvwxyz")
_UNFINISHED = tuple(f" {word}" for word in prose.words("a an the of to in by with under from for that its pursuant"))
_DEEPEST_HANG = _LONGEST_WORD = 20
# Shares of the text's width.
_FAR_IN, _LONG_HEADING, _MOST_OF_LINE, _NEAR_MARGIN, _AT_MARGIN = 0.25, 0.55, 0.8, 0.82, 0.92


def find_passages(
    pages: Iterable[Sequence[Line]], style: Typesetting, rows: Container[int], stretches: Container[int]
) -> list[Passage]:
    """`rows` holds the starts of the lines that are known to be a table's, and `stretches` those that open one."""
    if not style.wrapped:
        return [Passage([line], "row" if is_row(line.text) else "text") for page in pages for line in page]
    grouper = _Grouper(style, rows, stretches)
    for page in pages:
        if page:
            grouper.read(page)
    return grouper.passages


class _Grouper:
    def __init__(self, style: Typesetting, rows: Container[int], stretches: Container[int]) -> None:
        self._style, self._rows, self._stretches = style, rows, stretches
        self.passages: list[Passage] = []
        self._margin = 0
        self._labels = Labels()
        self._width = style.width

    def read(self, page: Sequence[Line]) -> None:
        """Indents and widths are measured page by page, since extractors scale each page on its own."""
        passages, spacing, count = self.passages, self._style.spacing, len(page)
        last_margin, last_width = self._margin, self._width
        self._margin = sorted([line.indent for line in page])[count // 8]
        width = sorted([line.right for line in page])[count * 2 // 3] if count > 5 else self._style.width
        self._width = max(width, int(_MOST_OF_LINE * self._style.width))
        lines = passages[-1].lines if passages and passages[-1].kind == "text" else None
        stretches, is_typed = self._stretches, page[0].look is not PLAIN
        items: set[Line] | None = None
        for index, line in enumerate(page):
            if lines and index and line.start not in stretches:
                lines.append(line)
                continue
            if is_typed and line.start in self._rows:
                passages.append(Passage([line], "row"))
                lines = None
                continue
            if lines and index and line.look.continues:
                lines.append(line)
                continue
            text, above = line.text, page[index - 1] if index else None
            below = page[index + 1] if index + 1 < count else None
            looks_like_row = is_row(text)
            if items is None and may_be_item(text):
                items = listed_items(page)
            if (
                not lines
                or (items and line in items)
                or (looks_like_row and not (above and self._is_amid_prose(above, below)))
            ):
                starts = True
            elif above and not is_typed and line.indent > above.indent + 1 and _follows_paragraph(lines, text):
                starts = True  # as most paragraphs do
            elif (verdict := self._is_settled(lines, line, is_typed, above is None)) is not None:
                starts = verdict
            elif above:
                starts = self._starts_passage(lines, line, below)
            elif not (starts := self._starts_page_anew(lines, line, below, last_margin, last_width)):
                line.gap = lines[-1].gap if len(lines) > 1 else spacing
            if starts:
                self._labels.note(text)
                if len(text) < LONG_LINE:
                    passages.append(Passage([line], "row" if looks_like_row else "text"))
                else:
                    passages += divide(line)
                lines = passages[-1].lines if passages[-1].kind == "text" else None
            elif lines:
                lines.append(line)

    def _is_settled(self, lines: Sequence[Line], line: Line, is_typed: bool, starts_page: bool) -> bool | None:
        text = line.text
        is_close = starts_page or line.gap <= self._style.spacing
        if text[0] in "§¶" and is_close and ends_citation(lines[-1], line, self._width):
            return False
        found = read_label(text)
        if found and self._labels.opens_provision(lines, text, *found):
            return True
        if text[0].isupper() and is_heading_line(lines[-1].text, text, self._width):
            return True
        if not is_typed:
            return None
        return by_type(lines, line, found is not None and not found[0].is_bare, is_close, self._width)

    def _is_amid_prose(self, above: Line, below: Line | None) -> bool:
        """A justified line may end in a gap and a number, as a row does. But a table has more rows than one."""
        is_open = above.right > FULL * self._width and not prose.ends_lead_in(above.text)
        is_open = is_open and not prose.ends_closed(above.text) and not prose.is_title(above.text)
        return is_open and below is not None and not is_row(below.text)

    def _starts_passage(self, lines: Sequence[Line], line: Line, below: Line | None) -> bool:
        above, text = lines[-1], line.text
        if text[0].isdigit() and _CODE_AT_END.search(above.text[-20:]):
            return False  # `18 U.S.C.` above `922(g)`, which a lost section sign left indented
        shift, closed = line.indent - above.indent, prose.ends_closed(above.text)
        is_unfinished = above.right > FULL * self._width and above.text.endswith(_UNFINISHED)
        if is_unfinished and line.gap <= self._style.spacing and text[0].isalpha():
            return False
        if _is_first_line(lines, line, below, closed):
            return True
        if len(lines) < 3 and (verdict := self._after_heading(lines, line, closed)) is not None:
            return verdict
        # A quotation in a double-spaced opinion is single-spaced, and there one blank line is a break.
        spacing = self._style.spacing if len(lines) == 1 or above.gap else 0
        spaced = line.gap > spacing or (len(lines) > 2 and line.gap > above.gap > 0 and above.gap == lines[-2].gap)
        apart = spaced or self._is_short(lines, line)
        if not apart and -2 < shift < 2 and above.text[-1] in _LOWER:
            return False
        label = item_label(text)
        if not closed and not prose.ends_lead_in(above.text):
            return _interrupts_sentence(lines, line, below, label, apart)
        if apart:
            return label is not None or not text[0].islower() or not closed
        if label and (shift or not closed or self._labels_a_passage(text, lines)):
            return True
        return not text[0].islower() and self._indent_opens_passage(lines, line, below, spacing)

    def _after_heading(self, lines: Sequence[Line], line: Line, closed: bool) -> bool | None:
        """Whether the line starts a passage, if the lines above are a heading that may wrap."""
        above, text, shift = lines[-1], line.text, line.indent - lines[-1].indent
        if not closed and text.isupper() and self._wraps_in_capitals(lines, line):
            return False
        is_full = above.right > _AT_MARGIN * self._width
        if not closed and shift > 1 and len(lines) == 1 and self._hangs_under_title(above, line, is_full):
            return False
        if len(lines) == 2 and text[0].isupper() and self._hangs_under_title(lines[0], above):
            return line.gap > 0 or abs(shift) > 1 or not prose.is_title(text)
        return None

    def _wraps_in_capitals(self, lines: Sequence[Line], line: Line) -> bool:
        """The lines of a long centred heading each have an indent of their own."""
        above = lines[-1]
        is_long = above.text.isupper() and len(above.text) > _LONG_HEADING * self._width
        return is_long and not line.gap and not item_label(line.text)

    def _hangs_under_title(self, above: Line, line: Line, is_full: bool = False) -> bool:
        """The second line of a numbered heading starts under the first word of its title."""
        wraps = above.right > FULL * self._width and line.gap <= self._style.spacing * is_full
        label = item_label(above.text) if wraps else None
        title = above.text[label.end() :].lstrip() if label else ""
        hang = len(above.text) - len(title)
        if not title or hang > _DEEPEST_HANG or abs(above.indent + hang - line.indent) > 2:
            return False
        return not item_label(line.text) and (is_full or prose.is_title(f"{title} {line.text}"))

    def _labels_a_passage(self, text: str, lines: Sequence[Line]) -> bool:
        """A label at the margin may also be the end of a wrapped citation, unless it heads a title or a series."""
        if text[0] in prose.BULLETS or prose.PARAGRAPH_NUMBER.match(text):
            return True
        if text[0].isupper() and len(text) < FULL * self._width and (len(text) < 6 or prose.is_title(text)):
            return True
        return text[0] != "(" and prose.LIST_LABEL.match(lines[0].text) is not None

    def _indent_opens_passage(self, lines: Sequence[Line], line: Line, below: Line | None, spacing: int) -> bool:
        """After a full line that ends a sentence, only a change of indent or spacing starts a passage."""
        above = lines[-1]
        shift = line.indent - above.indent
        if len(lines) > 1:
            tightens = not line.gap and above.gap > 0 and spacing > 0
            return abs(shift) > 1 or (tightens and self._is_short([line], below or line))
        hangs = shift > 1 and (above.indent <= self._margin or prose.LIST_LABEL.match(above.text) is not None)
        if shift < -1 or hangs:  # the second line, under a first-line or hanging indent
            return hangs and _outdents(below, line)
        return shift > 1 or (line.indent > self._margin + 1 and (below is None or _outdents(below, line)))

    def _is_short(self, lines: Sequence[Line], line: Line) -> bool:
        """The next word would easily have fitted."""
        above, width = lines[-1], self._width
        if len(lines) > 1:
            width = min(width, max(lines[-2].right, width // 2))  # a quotation is narrower, but not by half
        elif above.indent > self._margin + _FAR_IN * width and len(above.text) < 0.5 * width:
            return True  # centred, or flush right
        elif above.indent > self._margin + 3 and abs(line.indent - above.indent) < 2:
            width -= above.indent - self._margin  # a quotation is indented on the right as well
        return above.right + line.text.find(" ", 0, _LONGEST_WORD) < _NEAR_MARGIN * width

    def _starts_page_anew(self, lines: Sequence[Line], line: Line, below: Line | None, margin: int, width: int) -> bool:
        """The page's first line starts a passage. The page before had that margin and width."""
        above, text = lines[-1], line.text
        labelled = item_label(text) is not None
        if text[0].islower() and not labelled:
            return False
        if len(lines) > 1:
            width = min(width, lines[-2].right)
        short = above.right + text.find(" ", 0, _LONGEST_WORD) < _MOST_OF_LINE * width
        indented = line.indent > self._margin + 1
        if not prose.ends_closed(above.text) and not prose.ends_lead_in(above.text):
            centred = above.indent > margin + _FAR_IN * width
            next_item = labelled and prose.ends_list_item(above.text)
            return short or centred or next_item or (indented and _is_title(lines))
        in_quotation = len(lines) > 1 and above.indent > margin + 1
        if indented and in_quotation and not short and not labelled:
            return below is not None and abs(below.indent - line.indent) > 1
        if short or indented or labelled:
            return True
        return below is not None and below.gap > self._style.spacing and prose.is_title(text)


def _follows_paragraph(lines: Sequence[Line], text: str) -> bool:
    return len(lines) > 1 and lines[-1].text[-1] == "." and text[0].isupper()


def _is_first_line(lines: Sequence[Line], line: Line, below: Line | None, closed: bool) -> bool:
    """It is indented after the end of a sentence, or is the second of two first lines in a row."""
    shift, first = line.indent - lines[-1].indent, line.text[0]
    if len(lines) > 1:
        return closed and shift > 1 and not first.islower()
    return -2 < shift < 2 and first.isupper() and _outdents(below, line)


def _interrupts_sentence(
    lines: Sequence[Line], line: Line, below: Line | None, label: re.Match[str] | None, apart: bool
) -> bool:
    first = line.text[0]
    if label and (prose.ends_list_item(lines[-1].text) or first in prose.BULLETS):
        return True
    return (label is not None or not first.islower()) and (apart or _leaves_open_line(lines, line, below, label))


def _leaves_open_line(lines: Sequence[Line], line: Line, below: Line | None, label: re.Match[str] | None) -> bool:
    """A full line with no terminator ends a passage only as a long heading does: before a change of indent."""
    shift = line.indent - lines[-1].indent
    if shift > 1 and _outdents(below, line):
        return True
    if shift and label and len(lines) <= 3:  # but an initial only looks like a label
        return shift > 0 or not line.text[0].isupper() or item_label(lines[0].text) is not None
    if shift < -1:
        first = item_label(lines[0].text)
        return first is not None and lines[0].text[0] not in "(-*" and _is_title(lines) and " is " not in lines[0].text
    return shift > 1 and _is_title(lines)


def _outdents(below: Line | None, line: Line) -> bool:
    return below is not None and below.indent < line.indent - 1


def _is_title(lines: Sequence[Line]) -> bool:
    may_be_title = len(lines) <= 3 and lines[-1].text[-1] not in ",-"
    return may_be_title and prose.is_title(" ".join([line.text for line in lines]))
